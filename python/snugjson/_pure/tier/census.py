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


@dataclass(slots=True)
class Count:
    value: Value
    times: int
    # The first items that have the value, and where.
    holders: list[tuple[Value, Value]]


# In order of first appearance. Empty if there were too many.
Tally: TypeAlias = list[Count]


def census(grid: Grid, field: Field) -> Tally:
    counts: dict[bytes, Count] = {}
    for item, values in zip(grid.items, grid.cells(field), strict=True):
        for value in values:
            if not (count := counts.get(text := value.text)):
                if len(counts) == _MOST_VALUES:
                    return []
                count = counts[text] = Count(value, 0, [])
            count.times += 1
            if count.times <= _MOST_HOLDERS:
                count.holders.append((item, value))
    return list(counts.values())
