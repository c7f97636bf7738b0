"""Reads a few fields of every item, for what a sample cannot tell.

That is what all items share, how many have each status, which few differ, and which have the least
and the greatest values.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from typing import NamedTuple, TypeAlias

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.order import exact_sum, order_key
from snugjson._pure.table.fields import Field
from snugjson._pure.table.grid import Grid

# How many letters of a message tell which kind it is.
_OPENING = 12
_NON_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())

# An item, and the value in it that is of interest.
Holder: TypeAlias = tuple[Value, Value]
# Values count as one if they agree in this.
By: TypeAlias = Callable[[Value], Hashable]


@dataclass(slots=True)
class Count:
    """One of a field's values."""

    value: Value
    times: int
    # The first items that have it.
    holders: list[Holder]


def by_text(value: Value) -> Hashable:
    return value.text


def by_opening(value: Value) -> Hashable:
    """Messages of one kind open with the same letters."""
    return value.text.translate(None, _NON_LETTERS)[:_OPENING]


def by_width(value: Value) -> Hashable:
    return len(value.children)


def _holders(grid: Grid, field: Field) -> list[Holder]:
    cells = zip(grid.items, grid.cells(field), strict=True)
    return [(item, value) for item, values in cells for value in values]


def tally(grid: Grid, field: Field, by: By) -> list[Count]:
    """How often a field has each value, in order of first appearance. Empty if it has too many."""
    counts: dict[Hashable, Count] = {}
    for item, value in _holders(grid, field):
        if not (count := counts.get(key := by(value))):
            if len(counts) == rules.VALUE_COUNT:
                return []
            count = counts[key] = Count(value, 0, [])
        count.times += 1
        if count.times <= rules.HOLDER_ITEMS:
            count.holders.append((item, value))
    return list(counts.values())


class End(NamedTuple):
    """The values at one end of a field's order."""

    # The outermost first, and equal ones in the list's order.
    holders: list[Holder]
    # How many values equal the outermost.
    ties: int


class Span:
    """The span of a field that holds amounts or times. Its other values are passed over."""

    def __init__(self, grid: Grid, field: Field, is_time: bool, most: tuple[int, int]) -> None:
        """`most` is how many values to remember at each end."""
        every = _holders(grid, field)
        self.nulls = [holder for holder in every if holder[1].text == b"null"]
        keyed = ((order_key(holder[1].inside), holder) for holder in every)
        ranked = [
            it for it in keyed if it[0][0] == 0 or (is_time and it[1][1].inside[:1].isdigit())
        ]
        self.sum = None if is_time else exact_sum(holder[1].inside for _, holder in ranked)
        # The least and the greatest.
        self.ends: list[End] = []
        for outermost, count in zip((nsmallest, nlargest), most, strict=True):
            best = outermost(count, ranked, key=lambda it: it[0])
            ties = sum(key == best[0][0] for key, _ in ranked)
            self.ends.append(End([holder for _, holder in best], ties))
