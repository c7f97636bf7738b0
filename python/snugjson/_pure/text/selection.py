"""The lines chosen so far, what they cost, and the text that they make."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from snugjson._pure.job import divide
from snugjson._pure.rank.search import Syntax, within
from snugjson._pure.render.markers import counted
from snugjson._pure.render.passage import Passage
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.anchors import Anchor
from snugjson._pure.text.line import Line, count_lines, numbered_words, signature

if TYPE_CHECKING:
    from snugjson._pure.text import Lines

# A run of near-identical lines is collapsed from this length on.
_SHORTEST_RUN = 4
# A number that was the same on this many lines in a row is expected on the next.
_STEADY = 8
# How many lines one fit compares in search of runs.
_MOST_COMPARED = 20_000
# After so many anchors that did not fit, the rest are not tried.
_MOST_MISSES = 4


@dataclass(slots=True)
class _Window:
    """The first and last line around an anchor, each while it can still move outward."""

    first: Line | None
    last: Line | None


@dataclass(slots=True)
class _End:
    """One end of the text, growing toward the middle."""

    line: Line | None
    downward: bool
    spent: int = 0
    signature: bytes = b""
    alike: int = 0


class Selection:
    def __init__(self, lines: Lines, budget: int) -> None:
        self._lines = lines
        self._job = lines.job
        self._text = lines.text
        self._budget = budget
        self._gap_price = self._job.size(self._gap(lines.count, "line"))
        # Includes the marker of each gap.
        self.spent = self._gap_price
        # Each kept line as it is written: whole, or with its middle cut.
        self._kept: dict[Line, bytes] = {}
        # Where a gap would open no new marker: beside a kept line, or at an end of the text.
        self._ends = {0}
        self._starts = {len(self._text)}
        # The stretches that were found to be runs of near-identical lines.
        self._runs: list[Line] = []
        self._compared = 0

    def _gap(self, count: int, noun: str) -> bytes:
        return self._lines.markers.note(counted(count, noun) + b" not shown") + b"\n"

    def _gap_change(self, line: Line) -> int:
        """What keeping `line` does to the cost of markers: it splits, narrows or closes a gap."""
        return self._gap_price * (1 - (line.start in self._ends) - (line.end in self._starts))

    def _keep(self, line: Line, written: bytes, spent: int) -> None:
        self._kept[line] = written
        self._starts.add(line.start)
        self._ends.add(line.end)
        self.spent = spent

    def take(self, line: Line, until: int) -> bool:
        """Keeps `line` whole if the total then is at most `until`. Says whether it is kept."""
        if line in self._kept:
            return True
        spent, whole = self.spent + self._gap_change(line), self._text[line.start : line.end]
        size = self._job.size_within(whole, min(until, self._budget) - spent)
        if size is not None:
            self._keep(line, whole, spent + size)
        return size is not None

    def _take_or_cut(self, line: Line, until: int) -> bool:
        """Keeps `line` whole if it can be, and cut inside if it is too long for the budget."""
        if self.take(line, until):
            return True
        job, found, whole = self._job, self._lines.found, self._text[line.start : line.end]
        if job.fits(whole, self._budget - 2 * self._gap_price):
            return False
        spent = self.spent + self._gap_change(line) + 1
        room = min(until, self._budget) - spent
        is_last = len(self._kept) + 1 == self._lines.count
        room = self._budget - spent if is_last else min(room, max(room // 2, job.tokens(60)))
        hits = within(found.matches, *line) or within(found.alarms, *line)
        body = whole.removesuffix(b"\n")
        excerpt = Passage(body, Syntax.PLAIN).excerpt(job, hits, line.start, room)
        if not excerpt or (excerpt.is_blank and not is_last):
            return False
        self._keep(line, excerpt.text + whole[len(body) :], spent + excerpt.size)
        return True

    def take_anchors(self, anchors: list[Anchor], until: int, early_rounds: int) -> None:
        """Keeps anchors, best first, and the lines around them, until the total is `until`.

        The leading ones get `early_rounds` of context before any other is taken.
        """
        share = until - self.spent
        leading = [anchor for anchor in anchors if anchor.is_leading]
        others = [anchor for anchor in anchors if not anchor.is_leading]
        windows: list[_Window] = []
        self._take_each(leading, until - divide(share, 5), windows)
        self._add_context(windows, early_rounds, until)
        self._take_each(others, until - divide(share, 2), windows)
        self._add_context(windows, 40, until)

    def _take_each(self, anchors: list[Anchor], until: int, windows: list[_Window]) -> None:
        misses = repeats = 0
        for line, earlier, _, _ in anchors:
            # The best line may have the whole budget, since half of it would be no answer.
            is_best = not windows and until > self.spent
            is_kept = (is_best and self.take(line, self._budget)) or self._take_or_cut(line, until)
            misses += not is_kept
            repeats += earlier > 0
            if is_kept and not earlier:
                windows.append(_Window(line, line))
                if len(windows) <= rules.CONTEXT_COUNT and (heading := line.heading(self._text)):
                    self.take(heading, until)
            if misses == _MOST_MISSES or repeats == rules.REPEAT_COUNT:
                break

    def _add_context(self, windows: list[_Window], rounds: int, until: int) -> None:
        """Widens all windows a little, the first few more, and the first most."""
        for turn in range(rounds):
            widened = len(windows) if turn < 2 else rules.CONTEXT_COUNT if turn < 10 else 1
            for rank, window in enumerate(windows[:widened]):
                # What a heading announces follows it, so the best line reaches further down.
                for _ in range(3 if rank == 0 else 1):
                    window.last = self._widen(window.last, until, downward=True)
                window.first = self._widen(window.first, until, downward=False)

    def _widen(self, line: Line | None, until: int, *, downward: bool) -> Line | None:
        """Keeps the neighbour of `line` as its context, unless look-alikes start there."""
        text = self._text
        if not line or not (neighbour := line.neighbour(text, downward)):
            return None
        own, onward = signature(text, *neighbour), neighbour.neighbour(text, downward)
        is_run = own and onward and signature(text, *line) == own == signature(text, *onward)
        return neighbour if not is_run and self.take(neighbour, until) else None

    def grow_ends(self, *, collapse: bool) -> None:
        """Spends the rest on lines from both ends, evenly. `collapse` steps over look-alikes."""
        text = self._text
        top = _End(Line.around(text, 0), downward=True)
        bottom = _End(Line.around(text, len(text) - 1), downward=False)
        while True:
            end = bottom if not top.line or (bottom.line and bottom.spent < top.spent) else top
            if not (line := end.line):
                return
            if collapse:
                own = signature(text, *line)
                end.alike = end.alike + 1 if own == end.signature else 0
                end.signature = own
                if end.alike >= 2:
                    line = self._end_of_run(line, end)
            before = self.spent
            goes_on = self._take_or_cut(line, self._budget) and len(self._kept) < self._lines.count
            end.spent += max(self.spent - before, 0)
            end.line = line.neighbour(text, end.downward) if goes_on else None

    def _end_of_run(self, first: Line, end: _End) -> Line:
        """The last line of the run that goes on from `first`, or `first` if that run is short.

        A run ends with a line that alone departs from a steady number, such as a status code.
        """
        text = self._text
        streaks = [(word, 1) for word in numbered_words(text, *first)]
        last, length, stands_out = first, 1, False
        while (
            self._compared < _MOST_COMPARED
            and not stands_out
            and (following := last.neighbour(text, end.downward))
            and signature(text, *following) == end.signature
        ):
            for place, word in enumerate(numbered_words(text, *following)[: len(streaks)]):
                usual, times = streaks[place]
                streaks[place] = (word, times + 1 if word == usual else 1)
                if word != usual and times >= _STEADY:
                    after = following.neighbour(text, end.downward)
                    returned = numbered_words(text, *after) if after else []
                    stands_out |= returned[place : place + 1] == [usual]
            last, length = following, length + 1
            self._compared += 1
        run = Line(min(first.start, last.start), max(first.end, last.end))
        if length < _SHORTEST_RUN or self._job.guess(run.end - run.start) < self._gap_price * 2:
            return first
        self._runs.append(run)
        # The marker of a run has one more word.
        self.spent += self._job.guess(len(" similar"))
        return last

    def render(self) -> tuple[bytes, int]:
        parts: list[bytes] = []
        shown_until = 0
        for line in sorted(self._kept):
            parts += (self._marker(shown_until, line.start), self._kept[line])
            shown_until = line.end
        parts.append(self._marker(shown_until, len(self._text)).removesuffix(b"\n"))
        return b"".join(parts), len(self._kept)

    def _marker(self, start: int, end: int) -> bytes:
        if start == end:
            return b""
        is_run = any(run.start <= start and end <= run.end for run in self._runs)
        return self._gap(count_lines(self._text[start:end]), "similar line" if is_run else "line")
