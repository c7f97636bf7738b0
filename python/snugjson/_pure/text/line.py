"""One line of a text, and the way to its neighbours."""

from __future__ import annotations

import re
from typing import NamedTuple

_NUMBERED_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[0-9][A-Za-z0-9]*+")
_NUMBERED_WORD_OR_BLANK = re.compile(_NUMBERED_WORD.pattern + rb"|[ \t\n\f\r]++")
_DIFF = re.compile(rb"diff ")
_UNINDENTED = re.compile(rb"[^ \t\n\f\r]")
# How many lines above a line its heading may be.
_FARTHEST_HEADING = 2000
# How much of a line its signature covers.
_SIGNED_BYTES = 240


class Line(NamedTuple):
    """One line, with its line break if it has one."""

    start: int
    end: int

    @staticmethod
    def around(text: bytes, at: int) -> Line:
        """The line that holds the byte at `at`."""
        return Line(text.rfind(b"\n", 0, at) + 1, text.find(b"\n", at) + 1 or len(text))

    def neighbour(self, text: bytes, downward: bool) -> Line | None:
        at = self.end if downward else self.start - 1
        return Line.around(text, at) if 0 <= at < len(text) else None

    def heading(self, text: bytes) -> Line | None:
        """What a line belongs to: in a diff its file, else the unindented line above its block."""
        opening = _DIFF if _DIFF.match(text) else _UNINDENTED
        line: Line | None = self
        for _ in range(_FARTHEST_HEADING):
            if not line or opening.match(text, line.start):
                return line
            line = line.neighbour(text, downward=False)
        return None


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text[-1:] not in (b"", b"\n"))


def signature(text: bytes, start: int, end: int) -> bytes:
    """What is left of a line's start without the words that hold a digit: times, counters and ids.

    Lines with one signature are near-identical.
    """
    return _NUMBERED_WORD_OR_BLANK.sub(b"", text[start : min(end, start + _SIGNED_BYTES)])


def numbered_words(text: bytes, start: int, end: int) -> list[bytes]:
    """The words that `signature` leaves out."""
    return _NUMBERED_WORD.findall(text[start : min(end, start + _SIGNED_BYTES)])
