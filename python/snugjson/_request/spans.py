"""Find where a value lies in a JSON document that is known to be valid.

A request is mostly long strings full of escaped quotes. numpy finds the real quotes at memory
speed, and all later work is on the few bytes between strings.
"""

import json
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .._payload import Path

_QUOTE, _BACKSLASH = b'"\\'
_WHITESPACE = b" \t\r\n"
# Small enough for the masks to stay in the CPU's cache.
_BLOCK = 1 << 17

_IS_MARK = np.zeros(256, dtype=np.bool_)
_IS_MARK[list(b"{}[],:")] = True
_DEPTH_CHANGE = np.zeros(256, dtype=np.int8)
_DEPTH_CHANGE[list(b"{[")] = 1
_DEPTH_CHANGE[list(b"}]")] = -1


# A value, as the indexes of the marks on either side of it.
_Between = tuple[int, int]


class Spans:
    """An index of the marks of a UTF-8 document: its brackets, commas and colons."""

    def __init__(self, document: bytes) -> None:
        data = np.frombuffer(document, dtype=np.uint8)
        outside = _outside_strings(_real_quotes(data), len(data))
        self._document = document
        self._marks = outside[np.flatnonzero(_IS_MARK.take(data.take(outside)))]
        change = _DEPTH_CHANGE.take(data.take(self._marks))
        # A container's brackets and its own separators share one level.
        self._levels = np.cumsum(change, dtype=np.int32) + (change < 0)
        self._members: dict[Path, dict[str | int, _Between]] = {}

    def find(self, path: Path) -> tuple[int, int]:
        """Return the start and end of the value at a path. Of duplicate keys, the last counts."""
        before, after = self._locate(path)
        start, end = int(self._marks[before]) + 1, int(self._marks[after])
        while self._document[start] in _WHITESPACE:
            start += 1
        while self._document[end - 1] in _WHITESPACE:
            end -= 1
        return start, end

    def _locate(self, path: Path) -> _Between:
        if not path:
            return -1, len(self._marks)
        parent = path[:-1]
        if parent not in self._members:
            self._members[parent] = self._read_members(self._locate(parent), len(path))
        return self._members[parent][path[-1]]

    def _read_members(self, container: _Between, level: int) -> dict[str | int, _Between]:
        before, after = container
        own = (self._levels[before + 1 : after] == level).nonzero()[0] + (before + 1)
        gaps = list(pairwise(own.tolist()))
        offsets = self._marks[own].tolist()
        if self._document[offsets[0]] == ord("["):
            return dict(enumerate(gaps))
        return {
            _read_key(self._document[offsets[index - 1] + 1 : offsets[index]]): gaps[index]
            for index in range(1, len(gaps), 2)
        }


def _read_key(literal: bytes) -> str:
    text = literal.decode(errors="surrogatepass")
    return json.loads(text) if "\\" in text else text.strip()[1:-1]


def _real_quotes(data: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Return the offsets of the quotes that open and close strings. Offset 0 is never one."""
    unescaped, doubled = [], []
    for start in range(0, len(data), _BLOCK):
        block = data[start : start + _BLOCK + 1]
        is_backslash = block == _BACKSLASH
        unescaped.append(((block[1:] == _QUOTE) > is_backslash[:-1]).nonzero()[0] + (start + 1))
        doubled.append((is_backslash[1:] & is_backslash[:-1]).nonzero()[0] + start)
    quotes, pairs = np.concatenate(unescaped), np.concatenate(doubled)
    if not pairs.size:
        return quotes
    # A quote is also real after an even run of backslashes, since those escape each other.
    breaks = np.diff(pairs) != 1
    run_starts = pairs[np.concatenate(([True], breaks))]
    run_ends = pairs[np.concatenate((breaks, [True]))] + 2
    after_even = run_ends[((run_ends - run_starts) % 2 == 0) & (data[run_ends] == _QUOTE)]
    return np.insert(quotes, np.searchsorted(quotes, after_even), after_even)


def _outside_strings(quotes: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    """Return the offset of every byte that is in no string."""
    starts = np.concatenate(([0], quotes[1::2] + 1))
    lengths = np.concatenate((quotes[::2], [size])) - starts
    ends = np.cumsum(lengths)
    offsets = np.repeat(starts - ends + lengths, lengths)
    offsets += np.arange(len(offsets))
    return offsets
