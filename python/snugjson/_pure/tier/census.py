"""Counts the values of a few fields over every item, which a sample cannot stand in for.

It shows what all items share, how many have each status, and which few differ.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from snugjson._pure.scan.document import Value
from snugjson._pure.tier.fields import Field
from snugjson._pure.tier.grid import Grid

# A field with more values than this is no category, and is not counted further.
_MOST_VALUES = 12
# How many items are remembered for each value.
_MOST_HOLDERS = 16


@dataclass(slots=True, eq=False)
class Count:
    value: Value
    times: int
    # The first items that have the value, and where.
    holders: list[tuple[Value, Value]]


# In order of first appearance. Empty if there were too many.
Tally: TypeAlias = list[Count]


def _magnitude(value: Value) -> int:
    """How many digits it opens with."""
    return value.length - len(value.text.lstrip(b"0123456789"))


def census(grid: Grid, field: Field, *, by_magnitude: bool = False) -> Tally:
    counts: dict[bytes | int, Count] = {}
    for item, values in zip(grid.items, grid.cells(field), strict=True):
        for value in values:
            key = _magnitude(value) if by_magnitude else value.text
            if not (count := counts.get(key)):
                if len(counts) == _MOST_VALUES:
                    return []
                count = counts[key] = Count(value, 0, [])
            count.times += 1
            if count.times <= _MOST_HOLDERS:
                count.holders.append((item, value))
    return list(counts.values())


def rare(tally: Tally, one_in: int) -> Tally:
    """The values that at most one in `one_in` has."""
    total = sum(count.times for count in tally)
    return [count for count in tally if count.times * one_in <= total]


def spikes(tally: Tally, one_in: int) -> Tally:
    """Of a tally by magnitude, those that are rare and far above the usual."""
    few = rare(tally, one_in)
    usual = max((_magnitude(count.value) for count in tally if count not in few), default=0)
    return [count for count in few if _magnitude(count.value) >= usual + 2]
