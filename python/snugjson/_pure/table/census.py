"""Reads some columns of every item, for what a sample cannot tell.

That is how many items have each value, what type a column has, and where its ends are. A column
is read when it is first asked about, so the question decides what is read in full.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.values import Gap, Key, Summary, Type, Typing, category, total_rows


class Cell(NamedTuple):
    """One value of a column, and the position of the item that has it."""

    position: int
    value: Value


@dataclass(slots=True)
class Count:
    """One of a column's values, as it first appears, and how many items have it."""

    value: Value
    times: int
    # The position of the last of those.
    last: int


class Tally(NamedTuple):
    # The commonest first, and equals in the order in which they appear.
    counts: list[Count]
    # How many items have any value.
    holders: int


class Ends(NamedTuple):
    """A column's summary, with the cells at its two ends and how many values equal each."""

    summary: Summary
    cells: tuple[Cell, Cell]
    ties: tuple[int, int]


class Census:
    def __init__(self, table: Table) -> None:
        self._table = table
        # The positions of the rows that total the others.
        self.totals = total_rows(table.collection)
        # No fact counts those, nor a row of headings.
        self._left_out = {*self.totals, *[0] * table.sample.has_headings}
        self.count = table.count - len(self._left_out)
        self._types: dict[Column, Type] = {}
        self._tallies: dict[tuple[Column, int], Tally | None] = {}

    def others(self, positions: set[int]) -> set[int]:
        """The items that are not among `positions`."""
        return set(range(self._table.count)) - self._left_out - positions

    def cells(self, field: Field) -> Iterator[Cell]:
        for position, values in enumerate(self._table.grid.cells(field)):
            if position not in self._left_out:
                for value in values:
                    yield Cell(position, value)

    def leaves(self, column: Column) -> Iterator[Cell]:
        """The cells, with each element of a list such as `["bug","ui"]` on its own."""
        for cell in self.cells(column.field):
            if cell.value.is_array and cell.value.length > 2:
                yield from (Cell(cell.position, it) for it in cell.value.children)
            else:
                yield cell

    def holders(self, column: Column, test: Callable[[Value], bool]) -> set[int]:
        """The positions of the items that have a value which passes `test`."""
        return {position for position, value in self.leaves(column) if test(value)}

    def type(self, column: Column) -> Type:
        """What all of a column's values are."""
        if column not in self._types:
            typing = Typing(column.field.typing_key)
            all(typing.add(cell.value.text) for cell in self.cells(column.field))
            typing.settle_by(self._table.collection)
            self._types[column] = typing.finish()
        return self._types[column]

    def keys(self, column: Column) -> Iterator[tuple[Cell, Key]]:
        key = self.type(column).key
        return ((cell, key(cell.value.text)) for cell in self.cells(column.field))

    def unread(self, column: Column) -> int:
        """How many values have no place in the column's order."""
        return sum(key is Gap.UNREAD for _, key in self.keys(column))

    def tally(self, column: Column, most: int, among: Container[int] | None = None) -> Tally | None:
        """How many items have each value, unless there are more than `most` spellings of those."""
        if among is not None:
            return _tally((it for it in self.leaves(column) if it.position in among), most)
        if (column, most) not in self._tallies:
            self._tallies[column, most] = _tally(self.leaves(column), most)
        return self._tallies[column, most]

    def constant(self, column: Column) -> Value | None:
        """The value that every item has in a column."""
        if not column.looks_constant:
            return None
        example = column.profile.example
        same = sum(cell.value.text == example.text for cell in self.cells(column.field))
        return example if same == self.count else None

    def ends(self, column: Column, among: Container[int] | None = None) -> Ends | None:
        """The least and the greatest, if the column has an order."""
        if not self.type(column).is_ordered():
            return None
        keyed = [it for it in self.keys(column) if among is None or it[0].position in among]
        summary = Summary()
        for cell, key in keyed:
            summary.add(cell.position, key)
        if not summary.least or not summary.greatest:
            return None
        low, high = (
            [it for it, key in keyed if key == end.key] for end in (summary.least, summary.greatest)
        )
        return Ends(summary, (low[0], high[0]), (len(low), len(high)))


def _tally(cells: Iterator[Cell], most: int) -> Tally | None:
    by_spelling: dict[bytes, Count] = {}
    by_meaning: dict[bytes, Count] = {}
    holders, last = 0, -1
    for position, value in cells:
        if not (count := by_spelling.get(value.text)):
            is_a_record = value.is_container and value.length > 2
            if len(by_spelling) == most or is_a_record or value.length > rules.COUNTED_BYTES:
                return None
            meaning = value.text if value.text == b"null" else b"=" + category(value.text)
            count = by_spelling[value.text] = by_meaning.setdefault(meaning, Count(value, 0, -1))
        count.times += count.last != position
        holders += last != position
        count.last = last = position
    return Tally(sorted(by_meaning.values(), key=lambda it: -it.times), holders)
