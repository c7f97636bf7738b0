"""Lines: all that is known of a text that is not JSON, before any budget is spent."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from snugjson._pure.job import Job
from snugjson._pure.lines.clean import CODES, JOBS, REDRAWS, TIMES, Prefix, clean
from snugjson._pure.lines.entry import Entry
from snugjson._pure.lines.form import Form, form_of, indent_of
from snugjson._pure.lines.genre import judge
from snugjson._pure.lines.kinds import Kinds
from snugjson._pure.lines.line import HEAD_BYTES, Line, count_lines
from snugjson._pure.lines.marks import Alarm, Role, read_marks
from snugjson._pure.lines.outline import path_openings, set_headings
from snugjson._pure.lines.shape import Shape
from snugjson._pure.lines.window import lines_to_read
from snugjson._pure.rank.search import EXACT, Hit, Syntax, search
from snugjson._pure.render.markers import ELLIPSIS, Markers
from snugjson._pure.render.secrets import private_keys

# Of a long line, marks are sought in its head and in so many bytes of its end.
_TAIL_BYTES = 120
# No budget in use shows a longer outline.
_MOST_PARTS = 2000


class Text:
    def __init__(self, job: Job, text: bytes) -> None:
        self.bytes = text
        self.found = search(text, Syntax.PLAIN, job.query)
        self.count = count_lines(text)
        self.kinds = Kinds()
        # The lines that were read, in order: all of them, unless the text is very long.
        self.entries: list[Entry] = []
        # The sorts of noise that they have.
        self.noise = 0
        # The ellipses that open them, which no marker may look like.
        self._ellipses = b""
        end_bytes = job.hopeless_length(job.options.budget)
        for number, line in lines_to_read(text, self.count, self.found, end_bytes):
            self._read(number, line)
        self.markers = Markers(self._ellipses, Syntax.PLAIN)
        self._private_keys = private_keys(text)
        self._add_unseen_alarms()
        self._find_runner()
        is_terminal = self.noise & (CODES | REDRAWS) == CODES | REDRAWS
        self.genre, self.failed_steps = judge(self.entries, self.kinds, is_terminal)
        self._find_routine()
        self._openings = set_headings(self.entries, self.kinds, self.genre.is_log)

    def _read(self, number: int, line: Line) -> None:
        raw = self.bytes[line.start : line.end].removesuffix(b"\n")
        prefix = Prefix.of(raw)
        body, noise = clean(raw[prefix.end :], self.count > 1)
        self.noise |= noise
        for shown in (raw, body):
            if shown.startswith(ELLIPSIS):
                self._ellipses += shown[:HEAD_BYTES] + b"\n"
        body = body.rstrip(b" \t\r")
        head = body[:HEAD_BYTES]
        is_long = len(body) > HEAD_BYTES + _TAIL_BYTES
        marks = read_marks(b"%b %b" % (head, body[-_TAIL_BYTES:]) if is_long else body)
        shape = Shape.of(head)
        form = form_of(head, shape.is_empty)
        if prefix.job_end and not self._goes_on(raw[: prefix.job_end]):
            form = Form.JOB
        if marks.role in (Role.PASS, Role.PROGRESS):
            shape = shape.named_by(marks.topic)
        kind = self.kinds.add(len(self.entries), shape)
        self.entries.append(
            Entry(line, number, prefix, len(body), marks, form, indent_of(head), kind)
        )

    def _goes_on(self, job: bytes) -> bool:
        """Whether the line that was read last is of the same job and step."""
        return bool(self.entries) and self.bytes.startswith(job, self.entries[-1].line.start)

    def entry_at(self, offset: int) -> int:
        """The last entry that starts at or before `offset`."""
        return bisect_right(self.entries, offset, key=lambda entry: entry.line.start) - 1

    def lines_with(self, hits: list[Hit]) -> Iterator[tuple[int, list[Hit]]]:
        """Each entry that has some of `hits`, and those."""
        first = 0
        for at, entry in enumerate(self.entries if hits else ()):
            while first < len(hits) and hits[first].start < entry.line.start:
                first += 1
            end = first
            while end < len(hits) and hits[end].start < entry.line.end:
                end += 1
            if first < end:
                yield at, hits[first:end]
            first = end

    def _add_unseen_alarms(self) -> None:
        """The search also knows other scripts, and has read the middle of long lines."""
        for at, hits in self.lines_with(self.found.alarms):
            entry = self.entries[at]
            is_long = entry.length > HEAD_BYTES + _TAIL_BYTES and entry.marks.role is not Role.PASS
            for hit in hits:
                if is_long or self.bytes[hit.start] >= 0x80:
                    alarm = Alarm.ERROR if hit.traits & EXACT else Alarm.MENTION
                    entry.marks.alarm = max(entry.marks.alarm, alarm)

    def _find_runner(self) -> None:
        """A runner stamps each line of the commands that it runs. A service runs none."""
        timed = [entry for entry in self.entries if entry.prefix.end]
        has_jobs = any(entry.prefix.job_end for entry in timed)
        has_commands = any(entry.marks.role is Role.COMMAND for entry in timed)
        if len(timed) * 2 > len(self.entries) and (has_jobs or has_commands):
            self.noise |= TIMES | JOBS * has_jobs

    def _find_routine(self) -> None:
        self.kinds.find_odd_numbers()
        for at in self.kinds.odd:
            self.entries[at].is_odd = True
        for entry in self.entries if self.genre.is_log else ():
            group, marks = self.kinds.groups[entry.kind], entry.marks
            is_usual = group.is_common and group.shape.word_count > 0
            is_quiet = marks.alarm <= Alarm.WARNING and marks.role <= Role.PROGRESS
            entry.is_routine = (
                (is_usual or marks.role is Role.PASS) and is_quiet and not entry.is_odd
            )

    def shown(self, at: int, noise: int) -> bytes:
        """The line of the entry at `at`, without its line break and without `noise`.

        That is none of the text's noise, or all of it, or all but the times and jobs.
        """
        entry = self.entries[at]
        raw = self.bytes[entry.line.start : entry.line.end].removesuffix(b"\n")
        if not noise:
            return raw
        job_end, end = entry.prefix
        kept = end if not noise & TIMES else job_end if entry.form is Form.JOB else 0
        body = clean(raw[end:], self.count > 1)[0]
        return raw[:kept] + (body.rstrip(b"\r") if noise & REDRAWS else body)

    def head(self, at: int) -> bytes:
        """The start of a clean line, after its prefix."""
        entry = self.entries[at]
        body = self.bytes[entry.line.start + entry.prefix.end : entry.line.end].removesuffix(b"\n")
        return clean(body, self.count > 1)[0][: min(entry.length, HEAD_BYTES)]

    def outline(self) -> list[int]:
        """The first line of each part, outermost parts first. Parts of one name count once."""
        paths = path_openings(self.entries, self.head)
        titles = (it for it in self._openings if self.entries[it[1]].form is not Form.FOLDER)
        firsts: dict[bytes, int] = {}
        for _, at in sorted([*paths, *titles])[:_MOST_PARTS]:
            firsts.setdefault(self.head(at), at)
        return list(firsts.values())

    def is_inside_key(self, offset: int) -> bool:
        """Whether a private key lies on both sides of `offset`."""
        before = bisect_left(self._private_keys, offset, key=lambda key: key.start)
        return before > 0 and offset < self._private_keys[before - 1].stop

    def is_in_failed_step(self, at: int) -> bool:
        """Whether the entry at `at` is of a command that failed."""
        return any(at in step for step in self.failed_steps)
