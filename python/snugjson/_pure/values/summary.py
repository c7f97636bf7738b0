"""What is true of all the keys of a column. The header and `stats` both print it."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.values.column import ABSENT, Gap, Key, Type
from snugjson._pure.values.exact import Number, is_infinite, plus, written


class End(NamedTuple):
    """The least or greatest key, and the position of the first item that has it."""

    key: Number
    position: int


class Summary:
    def __init__(self) -> None:
        self.known = self.unread = self.absent = 0
        self.least: End | None = None
        self.greatest: End | None = None
        # None once a key is infinite.
        self._sum: Number | None = 0

    def add(self, position: int, key: Key) -> None:
        if isinstance(key, Gap):
            self.absent += key is ABSENT
            self.unread += key is not ABSENT
            return
        self.known += 1
        if self.least is None or key < self.least.key:
            self.least = End(key, position)
        if self.greatest is None or key > self.greatest.key:
            self.greatest = End(key, position)
        self._sum = None if self._sum is None or is_infinite(key) else plus(self._sum, key)

    def total(self, column: Type) -> bytes | None:
        """The exact sum of the known keys as JSON, which is a string if it has a unit."""
        if not column.has_sum or not self.known or self._sum is None:
            return None
        if column.shows_unit and column.unit:
            return b'"%b %b"' % (written(self._sum), column.unit)
        return written(self._sum)
