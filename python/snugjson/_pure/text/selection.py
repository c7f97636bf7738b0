"""The lines chosen so far, what they cost, and the text that they make."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable
from typing import TYPE_CHECKING

from snugjson._pure.rank.search import Syntax, within
from snugjson._pure.render.passage import MARKER_BYTES, Passage
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.gaps import Gaps
from snugjson._pure.text.line import Line

if TYPE_CHECKING:
    from snugjson._pure.text import Lines

# After so many lines that did not fit, the rest are not tried.
MOST_MISSES = 6
# A shorter excerpt is mostly its markers.
_LEAST_EXCERPT_TOKENS = 60


class Selection:
    def __init__(self, lines: Lines, budget: int) -> None:
        self.lines = lines
        self.budget = budget
        self.gaps = Gaps(lines, budget)
        # Includes the marker of each gap.
        self.spent = self.gaps.price(0, len(lines.text))
        self._job = lines.job
        self._text = lines.text
        # In the order of the text.
        self._kept: list[Line] = []
        # What is written for each kept line that could not be whole, in the order of choice.
        self._excerpts: dict[Line, bytes] = {}

    def share(self, percent: int) -> int:
        """The total after `percent` more of the budget is spent."""
        return min(self.spent + max(self.budget, 0) * percent // 100, self.budget)

    def has_much_left(self) -> bool:
        return (self.budget - self.spent) * rules.UNUSED_DIVISOR > self.budget

    def _gap_around(self, line: Line) -> Line | None:
        """None if the line is kept."""
        kept, at = self._kept, bisect_left(self._kept, line)
        end = kept[at].start if at < len(kept) else len(self._text)
        return None if end == line.start else Line(kept[at - 1].end if at else 0, end)

    def _spent_with(self, start: int, end: int, gap: Line) -> int:
        """The total, less the lines' own price, once they split, narrow or close their gap."""
        price = self.gaps.price
        return self.spent + price(gap.start, start) + price(end, gap.end) - price(*gap)

    def take(self, line: Line, until: int) -> bool:
        """Keeps `line` whole if the total then is at most `until`. Says whether it is kept."""
        if not (gap := self._gap_around(line)):
            return True
        # What would be left of the gap is taken too, if it is no longer than its marker.
        start = gap.start if line.start - gap.start <= MARKER_BYTES else line.start
        end = gap.end if gap.end - line.end <= MARKER_BYTES else line.end
        spent = self._spent_with(start, end, gap)
        size = self._job.size_within(self._text[start:end], until - spent)
        if size is None:
            return False
        self.spent = spent + size
        while start < end:
            insort(self._kept, line := Line.around(self._text, start))
            start = line.end
        return True

    def take_or_cut(self, line: Line, until: int) -> bool:
        """Keeps `line` whole if it can be, and cut inside if it is too long for the budget."""
        if self.take(line, until) or not (gap := self._gap_around(line)):
            return True
        if self._job.fits(self._text[slice(*line)], self.budget - 2 * self.gaps.least_price):
            return False
        spent = self._spent_with(*line, gap)
        # It leaves half for what else may come, unless nothing else is left.
        room = min(
            until - spent, max((until - spent) // 2, self._job.tokens(_LEAST_EXCERPT_TOKENS))
        )
        if len(self._kept) + 1 == self.lines.count:
            room = self.budget - spent
        if not (excerpt := self._excerpt(line, room)):
            return False
        insort(self._kept, line)
        self._excerpts[line] = excerpt
        self.spent = spent + self._job.size(excerpt)
        return True

    def take_each(self, lines: Iterable[Line], until: int, *, headed: bool = False) -> list[Line]:
        """Keeps lines in order until the total is `until`, and returns those that are kept."""
        kept, misses = [], 0
        for line in lines:
            if self.take_or_cut(line, until):
                kept.append(line)
                for heading in self.lines.outline.headings(line) if headed else ():
                    self.take(heading, until)
            elif (misses := misses + 1) == MOST_MISSES:
                break
        return kept

    def _excerpt(self, line: Line, room: int) -> bytes | None:
        found, whole = self.lines.found, self._text[slice(*line)]
        sorts = (within(hits, *line) for hits in (found.matches, found.cuts, found.alarms))
        body = whole.removesuffix(b"\n")
        passage = Passage(body, Syntax.PLAIN)
        excerpt = passage.excerpt(self._job, next(filter(None, sorts), []), line.start, room - 1)
        return excerpt.text + whole[len(body) :] if excerpt and not excerpt.is_blank else None

    def widen_excerpts(self) -> None:
        """Shares what is left among the lines that were cut inside."""
        for done, line in enumerate(self._excerpts if self.has_much_left() else ()):
            size = self._job.size(self._excerpts[line])
            more = (self.budget - self.spent) // (len(self._excerpts) - done)
            if excerpt := self._excerpt(line, size + more):
                self._excerpts[line] = excerpt
                self.spent += self._job.size(excerpt) - size

    def render(self) -> tuple[bytes, int]:
        parts: list[bytes] = []
        shown_until = 0
        for line in self._kept:
            written = self._excerpts.get(line) or self._text[slice(*line)]
            parts += (self.gaps.write(shown_until, line.start), written)
            shown_until = line.end
        parts.append(self.gaps.write(shown_until, len(self._text)).removesuffix(b"\n"))
        return b"".join(parts), len(self._kept)
