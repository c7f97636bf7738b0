"""Finds where an earlier layer says that it cut the text, as in `[... 200 lines truncated ...]`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from snugjson._pure.rank.search import Found

# How far a mark reaches on each side of its word.
_REACH = 48
# The opening nearest to the word, with nothing but words and numbers after it.
_OPENING = re.compile(rb"(?s:.*)(\[|<|\.\.\.|\xe2\x80\xa6|\([0-9])[A-Za-z0-9 ,.:(>]*\Z")
_MORE_LINES = re.compile(rb'\\n[^"]')
_CLOSING = re.compile(rb"[A-Za-z0-9 ,.:(]*(?:[])>]|\xe2\x80\xa6)?")


def cut_marks(text: bytes, found: Found) -> Iterator[slice]:
    """A word such as "truncated" is a mark if a bracket or an ellipsis opens its phrase."""
    for hit in found.cuts:
        if opening := _OPENING.match(text, max(hit.start - _REACH, 0), hit.start):
            closing = _CLOSING.match(text, hit.end, hit.end + _REACH)
            yield slice(opening.start(1), closing.end() if closing else hit.end)


def earlier_cut(text: bytes, found: Found) -> slice | None:
    """The first mark that gives a count. It holds nothing that JSON escapes.

    One with more lines after it in its string is part of that string's text, and cut no JSON.
    """
    counted = (mark for mark in cut_marks(text, found) if re.search(rb"\d", text[mark]))
    return next((mark for mark in counted if not _MORE_LINES.match(text, mark.stop)), None)
