"""Finds the words that have accents, which a term's own bytes would not match."""

from __future__ import annotations

import re
from collections.abc import Iterator

# A longer run of letters is no word.
_LONGEST_WORD = 80
# A run of letters and accents, from Latin to Cyrillic, and the first that `fold` may change.
_WORD = re.compile(rb"(?:[0-9A-Za-z]|[\xc3-\xd1].)++", re.DOTALL)
_ACCENT = re.compile(rb"[\xc3-\xc5\xcc\xcd]|\xd0\x81|\xd1\x91")


def accented_words(text: bytes) -> Iterator[tuple[int, int, int]]:
    """The start and end of each such word, and the place of its first accent."""
    end = len(text) if text.isascii() else 0
    while accent := _ACCENT.search(text, end):
        start = accent.start()
        while start > 0:
            if text[start - 1 : start].isalnum():
                start -= 1
            elif start > 1 and 0xC3 <= text[start - 2] <= 0xD1:
                start -= 2
            else:
                break
        word = _WORD.match(text, start)
        end = word.end() if word else len(text)
        if end - start <= _LONGEST_WORD:
            yield start, end, accent.start()
