"""Counts the values of a few fields over every item, which a sample cannot stand in for.

It shows what all items share, how many have each status, and which few differ.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.fields import Field
from snugjson._pure.table.grid import Grid


@dataclass(slots=True, eq=False)
class Count:
    value: Value
    times: int
    # The first items that have the value, and where.
    holders: list[tuple[Value, Value]]


# In order of first appearance. Empty if there were too many.
Tally: TypeAlias = list[Count]


def magnitude(value: Value) -> int:
    """How many digits it opens with."""
    number = value.text.removeprefix(b"-")
    return len(number) - len(number.lstrip(b"0123456789"))


def width(value: Value) -> int:
    return len(value.children)


def census(grid: Grid, field: Field, by: Callable[[Value], Hashable] = attrgetter("text")) -> Tally:
    """Values count as one if they agree in `by`."""
    counts: dict[Hashable, Count] = {}
    for item, values in zip(grid.items, grid.cells(field), strict=True):
        for value in values:
            if not (count := counts.get(key := by(value))):
                if len(counts) == rules.VALUE_COUNT:
                    return []
                count = counts[key] = Count(value, 0, [])
            count.times += 1
            if count.times <= rules.HOLDER_ITEMS:
                count.holders.append((item, value))
    return list(counts.values())


def rare(tally: Tally, one_in: int) -> Tally:
    """The values that at most one in `one_in` has."""
    total = sum(count.times for count in tally)
    return [count for count in tally if count.times * one_in <= total]


def outsized(
    grid: Grid, field: Field, size: Callable[[Value], int], margin: int, one_in: int
) -> Tally:
    """The sizes that are rare, and above the usual by `margin` or more."""
    tally = census(grid, field, size)
    few = rare(tally, one_in)
    usual = max((size(count.value) for count in tally if count not in few), default=0)
    return [count for count in few if size(count.value) >= usual + margin]
