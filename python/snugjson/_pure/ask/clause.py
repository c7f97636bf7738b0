"""What a part of a question comes to: a set of items, and queues in which to show them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from snugjson._pure.rules import ask as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.columns import Column


class Pick(NamedTuple):
    """An item that the question may be about."""

    position: int
    # The value for which it was picked, or the column that holds it.
    value: Value | None = None
    column: Column | None = None


class Queue(NamedTuple):
    """The items that one reading of the question points to, best first."""

    # It has one turn in this many.
    stride: int
    picks: list[Pick]
    column: Column | None = None

    @staticmethod
    def of(stride: int, positions: Iterable[int], column: Column | None = None) -> Queue:
        return Queue(stride, list(map(Pick, positions)), column)


class Clause(NamedTuple):
    """A condition on one column, or a choice between such conditions."""

    column: Column
    # What a header says after the column's name, such as `> 120`. It is escaped already.
    wording: bytes
    # The positions of the items that meet it.
    items: set[int]
    # The query's terms that it was read from, if it was from any.
    terms: int = 0
    # Its items in a better order than the list's.
    ranked: Queue | None = None
    # Some items that fail it, in case that it was read the wrong way round.
    hedge: Queue | None = None
    # The stride that it gets as a second guess.
    stride: int = 1
    # The columns of its alternatives, which the wording goes on to name.
    other_columns: tuple[Column, ...] = ()

    def as_alternative(self, stride: int, met: set[int]) -> Queue:
        """A few of its items, for a less likely reading: those among `met`, if any are."""
        positions = sorted(self.items & met or self.items)[: rules.ALTERNATIVE_ITEMS]
        picks = (self.ranked or Queue.of(stride, positions)).picks
        return Queue(stride, picks[: rules.ALTERNATIVE_ITEMS], self.column)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.column, *self.other_columns
