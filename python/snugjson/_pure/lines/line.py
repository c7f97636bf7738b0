"""One line of a text, and the way to its neighbours."""

from __future__ import annotations

import re
from typing import NamedTuple

# A line is judged by so many bytes of its start.
HEAD_BYTES = 240
_NUMBERED_WORD_OR_BLANK = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[0-9][A-Za-z0-9]*+|[ \t\n\f\r]++")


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


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text[-1:] not in (b"", b"\n"))


def signature(text: bytes, start: int, end: int) -> bytes:
    """What is left of a line's start without the words that hold a digit: times, counters and ids.

    Lines with one signature are near-identical.
    """
    return _NUMBERED_WORD_OR_BLANK.sub(b"", text[start : min(end, start + HEAD_BYTES)])
