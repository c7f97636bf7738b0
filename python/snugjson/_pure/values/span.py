"""A range of keys, which is what an operand means: `2001-03` is a month of instants."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.values.exact import Number


class Span(NamedTuple):
    # None is no limit.
    low: Number | None
    high: Number | None
    has_low: bool = True
    has_high: bool = True
    # Whether it is of times as they are written, each in its own zone, and not of instants.
    is_local: bool = False

    @staticmethod
    def point(key: Number) -> Span:
        return Span(key, key)

    def below(self) -> Span:
        return self._replace(low=None, high=self.low, has_low=True, has_high=not self.has_low)

    def at_most(self) -> Span:
        return self._replace(low=None)

    def above(self) -> Span:
        return self._replace(low=self.high, high=None, has_low=not self.has_high, has_high=True)

    def at_least(self) -> Span:
        return self._replace(high=None)

    def through(self, last: Span) -> Span:
        return self._replace(high=last.high, has_high=last.has_high)

    def holds(self, key: Number) -> bool:
        low, high, has_low, has_high, _ = self
        return (low is None or (low <= key if has_low else low < key)) and (
            high is None or (key <= high if has_high else key < high)
        )
