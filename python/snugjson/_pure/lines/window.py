"""Chooses the lines of a very long text that are read, which bounds time and memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from snugjson._pure.lines.line import Line
from snugjson._pure.rank.search import Found

# A text of so many lines is read whole.
_WHOLE_LINES = 40_000
# Of a longer one, so many are read at each end.
_END_LINES = 16_000
# Between the ends, so many are read above the rare matches, all told, to find their headings.
_HEADING_LINES = 8_000
# A word with no more hits is rare. The lines around so many last hits of any word are read.
_FEW_HITS = 16
_LINES_ABOVE, _LINES_BELOW = 4, 24


def lines_to_read(
    text: bytes, count: int, found: Found, end_bytes: int
) -> Iterator[tuple[int, Line]]:
    """Each with its number. At least `end_bytes` are read at each end."""
    number = at = 0
    for start, end in _stretches(text, count, found, end_bytes):
        number, at = number + text.count(b"\n", at, start), max(at, start)
        while at < end:
            line = Line(at, text.find(b"\n", at) + 1 or len(text))
            yield number, line
            number, at = number + 1, line.end


def _stretches(text: bytes, count: int, found: Found, end_bytes: int) -> list[Line]:
    """Runs of whole lines, in order of their starts. They can overlap."""
    if count <= _WHOLE_LINES or len(text) // 2 <= end_bytes:
        return [Line(0, len(text))]
    top = max(_below(text, 0, _END_LINES), Line.around(text, end_bytes).end)
    bottom = min(
        _above(text, len(text), _END_LINES), Line.around(text, len(text) - end_bytes - 1).start
    )
    stretches = [Line(0, top), Line(bottom, len(text))]
    for hits in (found.matches, found.alarms, found.warnings, found.cuts):
        between = [hit for hit in hits if top <= hit.start < bottom]
        totals = Counter(hit.term for hit in between)
        rare = sum(total for total in totals.values() if total <= _FEW_HITS)
        left, line = totals.copy(), Line(0, 0)
        for hit in between:
            left[hit.term] -= 1
            if hit.start < line.end:
                continue
            line = Line.around(text, hit.start)
            above, below = (_LINES_ABOVE, _LINES_BELOW) if left[hit.term] < _FEW_HITS else (0, 0)
            if hits is found.matches and totals[hit.term] <= _FEW_HITS:
                above = _HEADING_LINES // rare
            stretches.append(Line(_above(text, line.start, above), _below(text, line.end, below)))
    return sorted(stretches)


def _below(text: bytes, at: int, count: int) -> int:
    for _ in range(count):
        at = text.find(b"\n", at) + 1 or len(text)
    return at


def _above(text: bytes, at: int, count: int) -> int:
    for _ in range(count):
        at = text.rfind(b"\n", 0, max(at - 1, 0)) + 1
    return at
