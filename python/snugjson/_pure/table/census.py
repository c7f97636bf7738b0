"""Reads a few fields of every item, for what a sample cannot tell.

That is what all items share, how many have each status, which few differ, and which have the least
and the greatest values.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from typing import NamedTuple, TypeAlias

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.order import OrderKey, exact_sum, order_key, rough_size
from snugjson._pure.strings.texture import is_date
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.profile import Content

# How many letters of a message tell which kind it is.
_OPENING = 12
_NON_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_DIGIT = re.compile(rb"[0-9]")
# The offset from UTC with which a time ends, if it is not zero.
_ZONE = re.compile(rb"(?s:.{10}.*)([+-](?=[^+-]*[1-9])[^+-]*)")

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


def by_null(value: Value) -> Hashable:
    """No other value is counted."""
    return True


def _holders(grid: Grid, field: Field) -> list[Holder]:
    cells = zip(grid.items, grid.cells(field), strict=True)
    return [(item, value) for item, values in cells for value in values]


def tally(grid: Grid, field: Field, by: By, most: int) -> list[Count]:
    """How often a field has each value, in order of first appearance. Empty past `most`."""
    counts: dict[Hashable, Count] = {}
    for item, value in _holders(grid, field):
        if by is by_null and value.text != b"null":
            continue
        if not (count := counts.get(key := by(value))):
            if len(counts) == most:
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
    """The span of a column that has an order. Values that have no place in it are passed over."""

    def __init__(self, grid: Grid, column: Column, most: tuple[int, int]) -> None:
        """`most` is how many values to remember at each end."""
        keyed = [(_key(column, it[1]), it) for it in _holders(grid, column.field)]
        ranked = [(key, it) for key, it in keyed if key]
        texts = [value.inside for _, (_, value) in ranked]
        self.sum = exact_sum(texts) if column.is_amount else None
        zones = {zone and zone[1] for zone in map(_ZONE.fullmatch, texts if column.is_time else ())}
        # The ends are the true ones. They are not for rough sizes, for times in different zones, or
        # if a value with a digit was passed over: `9.0.0` or `1,200` may lie beyond either end.
        self.is_exact = (column.is_amount or (column.is_time and len(zones) < 2)) and not any(
            _DIGIT.search(value.inside) for key, (_, value) in keyed if not key
        )
        # The least and the greatest.
        self.ends: list[End] = []
        for outermost, count in zip((nsmallest, nlargest), most, strict=True):
            best = outermost(count, ranked, key=lambda it: it[0])
            ties = sum(key == best[0][0] for key, _ in ranked)
            self.ends.append(End([holder for _, holder in best], ties))


def _key(column: Column, value: Value) -> OrderKey | None:
    if column.is_time:
        is_of_dates = column.content is Content.DATE
        is_time = is_date(value.inside) if is_of_dates else value.inside[:1].isdigit()
        return order_key(value.inside) if is_time else None
    if column.is_amount:
        return key if (key := order_key(value.inside))[0] == 0 else None
    size = len(value.children) if value.is_array else rough_size(value.inside)
    return None if size is None else (size, b"")
