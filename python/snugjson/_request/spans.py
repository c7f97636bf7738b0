"""Find where a value lies in a JSON document that is known to be valid."""

import json
from itertools import pairwise

import numpy as np

from .. import _backend
from .._wire.payload import Path

_WHITESPACE = b" \t\r\n"
_DEPTH_CHANGE = np.zeros(256, dtype=np.int8)
_DEPTH_CHANGE[list(b"{[")] = 1
_DEPTH_CHANGE[list(b"}]")] = -1


# A value, as the indexes of the marks on either side of it.
_Between = tuple[int, int]


class Spans:
    """An index of the marks of a UTF-8 document: its brackets, commas and colons."""

    def __init__(self, document: bytes) -> None:
        data = np.frombuffer(document, dtype=np.uint8)
        self._document = document
        self._marks = np.frombuffer(_backend.core.marks(document), dtype=np.int64)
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
