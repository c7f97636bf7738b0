"""Spreads a selection to neighbouring lines: around its anchors, and inward from both ends."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from snugjson._pure.render.passage import MARKER_BYTES
from snugjson._pure.rules import lines as rules
from snugjson._pure.text.line import HEAD_BYTES, Line, signature
from snugjson._pure.text.selection import MOST_MISSES, Selection
from snugjson._pure.text.survey import SURVEYED_PER_END

if TYPE_CHECKING:
    from snugjson._pure.text import Lines

# In so many rounds all anchors get context, then the best few, and then the best alone.
_ROUNDS_FOR_ALL, _ROUNDS_FOR_FEW, MOST_ROUNDS = 2, 10, 40
# What a heading announces follows it, so the best anchor reaches this many times as far down.
_BEST_REACH = 3
# A run of similar lines is stepped over if it has so many, and is as long as so many markers.
_SHORTEST_RUN = 4


def add_context(kept: Selection, anchors: list[Line], rounds: int, until: int) -> None:
    """Each round keeps one more line on each side of an anchor."""
    above: list[Line | None] = [*anchors]
    below: list[Line | None] = [*anchors]
    for turn in range(rounds):
        few = rules.CONTEXT_COUNT if turn < _ROUNDS_FOR_FEW else 1
        for rank in range(len(anchors) if turn < _ROUNDS_FOR_ALL else min(few, len(anchors))):
            for _ in range(1 if rank else _BEST_REACH):
                below[rank] = _widen(kept, below[rank], until, downward=True)
            above[rank] = _widen(kept, above[rank], until, downward=False)


def _widen(kept: Selection, line: Line | None, until: int, *, downward: bool) -> Line | None:
    """Keeps the neighbour of `line`, unless a run of similar lines starts there."""
    if not line or any(islice(_similar(kept.lines, line, downward), 1, 2)):
        return None
    neighbour = line.neighbour(kept.lines.text, downward)
    return neighbour if neighbour and kept.take(neighbour, until) else None


def _similar(lines: Lines, line: Line, downward: bool) -> Iterator[Line]:
    """The lines in a row after `line` that differ from it only in numbers, none of them odd."""

    def comparable(line: Line) -> bytes:
        is_plain = line.end - line.start <= HEAD_BYTES and line not in lines.survey.odd
        return signature(lines.text, *line) if is_plain else b""

    own = comparable(line)
    while own and (other := line.neighbour(lines.text, downward)) and comparable(other) == own:
        yield (line := other)


def _end_line(text: bytes, downward: bool) -> Line:
    return Line.around(text, 0 if downward else len(text) - 1)


def grow_over_runs(kept: Selection, until: int, downward: bool) -> None:
    """Keeps lines from one end. Of a run of similar lines it keeps the first and the last."""
    text = kept.lines.text
    line: Line | None = _end_line(text, downward)
    while line and kept.take_or_cut(line, until):
        line = _end_of_run(kept, line, downward) or line.neighbour(text, downward)


def grow(kept: Selection, until: int, downward: bool) -> None:
    """Keeps every line from one end. Rather than leave much unused, it passes over a long one."""
    text, misses = kept.lines.text, 0
    line: Line | None = _end_line(text, downward)
    while line and misses < MOST_MISSES:
        if not kept.take_or_cut(line, until):
            misses = misses + 1 if until == kept.budget and kept.has_much_left() else MOST_MISSES
        line = line.neighbour(text, downward)


def _end_of_run(kept: Selection, first: Line, downward: bool) -> Line | None:
    """The last of the similar lines that go on from `first`, if they are worth a marker."""
    if run := kept.gaps.run_at(first.start):
        last = Line.around(kept.lines.text, run.end - 1 if downward else run.start)
        return None if last == first else last
    most = SURVEYED_PER_END - kept.gaps.stepped_over
    alike = [first, *islice(_similar(kept.lines, first, downward), most)]
    last = alike[-1]
    run = Line(min(first.start, last.start), max(first.end, last.end))
    if len(alike) < _SHORTEST_RUN or run.end - run.start < _SHORTEST_RUN * MARKER_BYTES:
        return None
    insort(kept.gaps.runs, run)
    kept.gaps.stepped_over += len(alike) - 1
    # The marker of a run has one more word.
    kept.spent += kept.lines.job.guess(len(" similar"))
    return last
