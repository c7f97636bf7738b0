"""The line view, for text that is not JSON.

Each reason to keep a line is a queue, best line first. The queues share the budget by weights that
depend on the text's genre, and what one does not need goes to the others.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from snugjson._pure.fit.lines.blocks import blocks, walk
from snugjson._pure.fit.lines.notices import commonest_notice, noise_notice
from snugjson._pure.fit.lines.seeds import errors_of, related_of
from snugjson._pure.fit.lines.sheet import Sheet
from snugjson._pure.job import Job
from snugjson._pure.lines import Text
from snugjson._pure.lines.clean import JOBS, TIMES
from snugjson._pure.lines.genre import Genre
from snugjson._pure.lines.marks import Role
from snugjson._pure.rank.cuts import cut_marks
from snugjson._pure.rules import lines as rules
from snugjson._pure.rules import weights

# After so many lines that did not fit, a queue's others are not tried.
_MOST_MISSES = 6
# A lead that puts a queue before all others.
_FIRST = 1 << 20


@dataclass(slots=True)
class _Queue:
    weight: int
    lines: Iterator[int]
    # A line that costs more is cut inside.
    cap: int
    spent: int
    misses: int = 0


class Lines:
    """A text that was read, and can be fitted to one budget after another."""

    def __init__(self, job: Job, text: bytes) -> None:
        self._job = job
        self.text = Text(job, text)
        self._errors = errors_of(self.text)
        self._related = related_of(self.text, job.query)
        self._samples = _samples(self.text)
        self._outline = [] if self.text.genre.is_log else self.text.outline()

    def fit(self, budget: int) -> tuple[bytes, int]:
        """The text in about `budget`, and how many lines that shows."""
        job, text = self._job, self.text
        if not text.entries:
            return b"", 0
        noise = self._unwanted_noise()
        notices = noise_notice(text, noise)
        if job.size(notices) * rules.NOISE_NOTICE_DIVISOR > budget:
            noise, notices = 0, b""
        if job.size(commonest := commonest_notice(text)) * rules.COMMONEST_DIVISOR <= budget:
            notices += commonest
        room = budget - job.size(notices)
        sheet = Sheet(job, text, room, noise)
        _serve(sheet, self._queues(room))
        if text.genre is Genre.LOG and self._related.is_search:
            rest = (at for at, it in enumerate(text.entries) if it.marks.role is not Role.PASS)
            _serve(sheet, [_Queue(1, rest, room, 0)])
        sheet.widen_excerpts()
        body, shown = sheet.write()
        return notices + body, shown

    def _unwanted_noise(self) -> int:
        query = self._job.query
        asks_time = query.length <= rules.TIME_QUESTION_COUNT and query.bits(
            lambda term: term.lower in rules.TIME_WORDS
        )
        return self.text.noise & ~((TIMES | JOBS) * bool(asks_time)) if self._job.may_clean else 0

    def _queues(self, room: int) -> list[_Queue]:
        job, text, related = self._job, self.text, self._related
        genre, count = text.genre, len(text.entries)
        cap = max(room // rules.LINE_DIVISOR, job.tokens(rules.LEAST_EXCERPT_TOKENS))
        entry = job.tokens(rules.ENTRY_TOKENS)
        queues: list[_Queue] = []

        def add(weight: int, lines: Iterable[int], cap: int = cap, lead: int = 0) -> None:
            if weight:
                spent = entry - lead
                queues.append(_Queue(weight, iter(lines), cap, spent))

        def add_list(weight: int, lines: list[int]) -> None:
            """In content, a list that can be whole says what is there and what is not."""
            length = sum(text.entries[at].length for at in lines)
            price = job.guess(length) + len(lines) * job.tokens(rules.GAP_TOKENS)
            if price <= room and not genre.is_log:
                add(weight * weights.WHOLE_FACTOR, lines, lead=entry)
            else:
                add(weight, lines)

        share = job.options.related_share
        # The best match comes before all else, and whole, since half of it would be no answer.
        add(min(share, 1), [at for at, _ in related.strong[:1]], room, lead=_FIRST)
        # Without the marks of an earlier cut, our counts mislead.
        marked = (text.entry_at(mark.start) for mark in cut_marks(text.bytes, text.found))
        add(1, islice(marked, rules.NOTE_COUNT), lead=_FIRST // 2)
        last = next(walk(text, reversed(range(count)), 1), 0)
        is_brief = job.guess(text.entries[last].length) * rules.LAST_LINE_DIVISOR <= room
        if is_brief and not text.entries[last].indent and genre is not Genre.FAILURE:
            add(1, [last], lead=_FIRST // 4)
        last_first = reversed(range(count if genre.is_log else 0))
        summaries = (at for at in last_first if text.entries[at].marks.role is Role.SUMMARY)
        add(weights.SUMMARIES, islice(summaries, rules.NOTE_COUNT), lead=entry)
        for step in text.failed_steps:
            back = walk(text, reversed(step), rules.STEP_REPEAT_COUNT)
            add(weights.VERDICT // len(text.failed_steps), back, lead=entry)
        reach = rules.ERROR_REACH if genre.is_log else rules.CONTENT_ERROR_REACH
        add(weights.ERRORS[genre], blocks(text, self._errors.distinct, reach, 1))
        add(weights.REPEATS[genre], blocks(text, self._errors.repeats, reach // 2, 1))
        add(weights.LESSER[genre], blocks(text, self._errors.lesser, rules.LESSER_REACH, 1))
        strong = blocks(text, related.strong, rules.MATCH_REACH, 1)
        add(weights.STRONG * share // 500, strong, lead=entry)
        weak = blocks(text, related.weak, rules.MATCH_REACH, rules.WEAK_PACE)
        add(weights.RELATED[genre] * share // 500, weak)
        # Of a failure, the other commands are of little use.
        most = rules.ASIDE_COUNT if genre is Genre.FAILURE else count
        start = islice(walk(text, range(count), rules.END_REPEAT_COUNT), most)
        lead = min(job.tokens(weights.START_LEAD[genre]), room * weights.LEAD_PERCENT // 100)
        lead = max(lead, 0) // (weights.STRONG_LEAD_DIVISOR if related.strong else 1)
        add(weights.START[genre], start, cap if genre.is_log else room, lead)
        end = islice(walk(text, reversed(range(count)), rules.END_REPEAT_COUNT), most // 2 + 1)
        add(weights.END[genre], end)
        add_list(weights.RARE[genre], self._samples)
        add_list(weights.OUTLINE[genre], self._outline)
        return queues


def _samples(text: Text) -> list[int]:
    """The rare lines, rarest first, and then one of each common kind."""
    # The walk back from a bad exit status passes over what is routine, and so meets the others.
    if text.genre is Genre.FAILURE:
        return []
    rare = text.kinds.rare_lines(text.entries)
    rare = [at for at in rare if text.entries[at].marks.role is not Role.PASS]
    groups = () if text.genre is Genre.LISTING else text.kinds.groups
    return rare + [it.first for it in groups if it.is_common and it.shape.word_count]


def _serve(sheet: Sheet, queues: list[_Queue]) -> None:
    """The queue that has spent least for its weight gives the next line."""
    while queues:
        queue = min(queues, key=lambda it: (it.spent << 10) // it.weight)
        at, before = next((at for at in queue.lines if not sheet.has(at)), None), sheet.left
        if at is not None and not sheet.take(at, queue.cap):
            queue.misses += 1 if sheet.has_much_left() else _MOST_MISSES
        queue.spent += max(before - sheet.left, 1)
        if at is None or queue.misses >= _MOST_MISSES:
            queues.remove(queue)
