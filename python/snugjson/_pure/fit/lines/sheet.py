"""The lines chosen so far, each under its headings, and the text that they make."""

from __future__ import annotations

from bisect import bisect_left

from snugjson._pure.fit.lines.gaps import Gaps
from snugjson._pure.job import Job
from snugjson._pure.lines import Text
from snugjson._pure.lines.clean import TIMES
from snugjson._pure.rank.search import Syntax, search, within
from snugjson._pure.render.passage import MARKER_BYTES, Passage
from snugjson._pure.rules import lines as rules
from snugjson._pure.write import Writer


class Sheet:
    def __init__(self, job: Job, text: Text, room: int, noise: int) -> None:
        """Lines are shown without `noise`."""
        self._job, self._text, self._room, self._noise = job, text, room, noise
        self._gaps = Gaps(job, text, room)
        self._writer = Writer(job, text.count, room, b"\n")
        self._writer.charge_for_gaps(self._gaps.least_price)
        self._writer.left -= self._gaps.surcharge(range(len(text.entries)))
        # The entries that are kept, in order.
        self._kept: list[int] = []
        # Those that are cut inside, in the order of choice.
        self._cut: list[int] = []

    @property
    def left(self) -> int:
        return self._writer.left

    def has(self, at: int) -> bool:
        return self._writer.has(self._text.entries[at].number)

    def has_much_left(self) -> bool:
        return self.left * rules.UNUSED_DIVISOR > self._room

    def take(self, at: int, cap: int) -> bool:
        """Keeps a line and its headings. One that costs more than `cap` is cut inside."""
        job, entries = self._job, self._text.entries
        headings, heading = [], entries[at].heading
        while heading is not None and not self.has(heading):
            headings.append(heading)
            heading = entries[heading].heading
        least = job.tokens(rules.LEAST_EXCERPT_TOKENS)
        # A heading is of little use without the line that it was kept for.
        guesses = (min(job.guess(entries[it].length), least) for it in (*headings, at))
        if headings and sum(guesses) + self._gaps.least_price > self.left:
            return False
        return all(
            self._put(it, least, is_heading=True) for it in reversed(headings)
        ) and self._put(at, cap)

    def _put(self, at: int, cap: int, *, is_heading: bool = False) -> bool:
        if self.has(at):
            return True
        job, text = self._job, self._text
        place = bisect_left(self._kept, at)
        gap = self._gap_before(place)
        if (unit := self._unit(at)) is None:
            return False
        # What would be left of the gap is taken too, if it is no longer than its marker.
        start = gap.start if self._is_slight(range(gap.start, unit.start)) else unit.start
        stop = gap.stop if self._is_slight(range(unit.stop, gap.stop)) else unit.stop
        surcharge = self._gaps.surcharge
        extra = (
            surcharge(range(gap.start, start)) + surcharge(range(stop, gap.stop)) - surcharge(gap)
        )
        lines = [text.shown(it, self._noise) for it in range(start, stop)]
        first, line = text.entries[start].number, lines[at - start]
        may_cut = len(unit) == 1 and self._may_cut(line)
        is_whole = not may_cut or self._fits(line, cap)
        if not (is_whole and self._writer.offer_run(first, lines, extra)):
            room = self.left - extra - self._gaps.least_price * (len(text.entries) > 1)
            # It leaves a part for what else may come, and gets more in the end if nothing does.
            if stop - start < len(text.entries):
                least = job.tokens(rules.LEAST_EXCERPT_TOKENS)
                room = min(room, cap, max(room * rules.EXCERPT_PERCENT // 100, least))
            if not may_cut or not (excerpt := self._excerpt(at, line, room, is_heading)):
                return False
            lines[at - start] = excerpt
            if not self._writer.offer_run(first, lines, extra):
                return False
            self._cut.append(at)
        self._writer.left -= extra
        self._kept[place:place] = range(start, stop)
        return True

    def _gap_before(self, place: int) -> range:
        """The entries between the kept one at `place` and the one before it."""
        kept = self._kept
        stop = kept[place] if place < len(kept) else len(self._text.entries)
        return range(kept[place - 1] + 1 if place else 0, stop)

    def _fits(self, line: bytes, limit: int) -> bool:
        """No byte costs more than one, so a short line needs no count."""
        return len(line) <= limit or self._job.fits(line, limit)

    def _may_cut(self, line: bytes) -> bool:
        """Where lines must be exact, only one that is too long for the whole budget is cut."""
        job = self._job
        longest = self._room - 2 * self._gaps.least_price
        if job.may_clean:
            longest = min(longest, job.tokens(rules.LEAST_EXCERPT_TOKENS))
        return not self._fits(line, longest)

    def _unit(self, at: int) -> range | None:
        """The entries that are kept or dropped with the one at `at`: all lines of a private key.

        None if some of them were not read.
        """
        entries = self._text.entries
        start, stop = at, at + 1
        while start and self._text.is_inside_key(entries[start].line.start):
            start -= 1
        while stop < len(entries) and self._text.is_inside_key(entries[stop - 1].line.end):
            stop += 1
        is_read = entries[stop - 1].number - entries[start].number == stop - 1 - start
        return range(start, stop) if is_read else None

    def _is_slight(self, places: range) -> bool:
        """Whether these entries are all the lines between their neighbours, and are short."""
        if len(places) > MARKER_BYTES or self._gaps.line_count(places) != len(places):
            return False
        length = 0
        for entry in self._text.entries[places.start : places.stop]:
            clean = entry.length + 1 + entry.prefix.end * (not self._noise & TIMES)
            length += clean if self._noise else entry.line.end - entry.line.start
        return length <= MARKER_BYTES

    def _excerpt(self, at: int, line: bytes, room: int, is_heading: bool) -> bytes | None:
        """A heading keeps its ends. Even its bare marker will do, since lines wait for it."""
        passage = Passage(line, Syntax.PLAIN)
        if is_heading:
            excerpt = passage.excerpt(self._job, [], 0, room - 1)
            return excerpt.text if excerpt else None
        span, found, offset = self._text.entries[at].line, self._text.found, 0
        if span.end - span.start <= len(line) + 1 and self._text.bytes.startswith(line, span.start):
            offset = span.start
        else:
            found = search(line, Syntax.PLAIN, self._job.query)
        sorts = (found.matches, found.cuts, found.alarms)
        hits = next(filter(None, (within(it, offset, offset + len(line)) for it in sorts)), [])
        excerpt = passage.excerpt(self._job, hits, offset, room - 1)
        return excerpt.text if excerpt and not excerpt.is_blank else None

    def widen_excerpts(self) -> None:
        """Shares what is left among the lines that were cut inside."""
        for done, at in enumerate(self._cut if self.has_much_left() else ()):
            number, line = self._text.entries[at].number, self._text.shown(at, self._noise)
            more = self.left // (len(self._cut) - done)
            room = self._writer.price_at(number) + more
            if self._fits(line, room) and self._writer.offer(number, line, self.left - more):
                continue
            if excerpt := self._excerpt(at, line, room, False):
                self._writer.offer(number, excerpt, 0)

    def write(self) -> tuple[bytes, int]:
        """The text, and how many lines it shows."""
        parts, done, kept = [], 0, self._kept
        for part in self._writer.in_order():
            if isinstance(part, range):
                parts.append(self._gaps.marker(self._gap_before(done)))
            else:
                parts.append(part.text)
                done += 1
        # A last line that cleaning left empty shows only by its line break.
        has_break = self._text.bytes.endswith(b"\n") or not parts[-1]
        line_break = b"\n" * (has_break and self.has(len(self._text.entries) - 1))
        return b"\n".join(parts) + line_break, len(kept)
