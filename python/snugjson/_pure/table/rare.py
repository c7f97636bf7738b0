"""Finds the values that stand out in a list: those that few items have, and those that change."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.census import Holder, by_null, by_opening, by_text, by_width
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.table.profile import EMPTY, Content

# How many changed values are pointed out in one item, and how deep they are looked for.
_MOST_CHANGES = 2
_DEEPEST_CHANGE = 6


class Rare(NamedTuple):
    """A value that few items have where most agree."""

    # The column that it stands in, if that is a category.
    column: Column | None
    # The query names its field.
    is_named: bool
    times: int
    # The first items that have it, each with the part that shows it.
    holders: list[Holder]


def rare_values(table: Table) -> Iterator[Rare]:
    by_field = {column.field: column for column in table.columns}
    for (field, by), counts in table.tallies.items():
        is_named = by_field.get(field) in table.roles.named
        column, one_in = by_field[field] if by is by_text else None, rules.RARE_ITEMS
        is_few = column and (column.status > 0 or len(counts) <= rules.CATEGORY_COUNT)
        if column and (column.content is Content.CONTAINER or not is_few):
            continue
        if by is by_width:
            one_in = min(one_in, max(table.count, rules.RARE_KEY_ITEMS))
        elif by is not by_opening and (is_named or (column and column.is_verdict)):
            one_in = rules.MINORITY_ITEMS
        total = table.count if by is by_null else sum(count.times for count in counts)
        for count in (count for count in counts if count.times * one_in <= total):
            if by is by_width:
                parts = ((item, _unusual_member(table, item)) for item, _ in count.holders)
                holders = [(item, member) for item, member in parts if member]
            else:
                holders = [it for it in count.holders if it[1].text not in EMPTY - {b"null"}]
            yield Rare(column, is_named, count.times, holders)


def _unusual_member(table: Table, item: Value) -> Value | None:
    """The value of the first key that most items lack."""
    sample = table.sample
    fields = sample.fields.root.children
    usual = {it.key for it in fields if sample.profiles[it].present * 2 > len(sample.items)}
    return next((it for it in item.children if it.has_key and it.key not in usual), None)


def changed_values(table: Table) -> Iterator[tuple[Value, list[Value]]]:
    """Where items have an object such as `before` beside one such as `after`.

    Gives the items in which they differ, each with the values that do.
    """

    def named(fields: list[Field], names: frozenset[bytes]) -> Iterator[Field]:
        objects = (field for field in fields if table.sample.profiles[field].example.is_object)
        return (field for field in objects if field.key.lower() in names)

    for old in named(table.sample.fields.all, rules.OLD_KEYS):
        for new in named(old.parent.children, rules.NEW_KEYS):
            for row, item in enumerate(table.items):
                differing: list[Value] = []
                if (was := table.grid.first(row, old)) and (now := table.grid.first(row, new)):
                    _compare(was, now, 0, differing)
                if differing:
                    yield item, differing
            return


def _compare(old: Value, new: Value, depth: int, differing: list[Value]) -> None:
    """Adds the old and the new value of each member that both objects have, and that differs."""
    if old.text == new.text or len(differing) == 2 * _MOST_CHANGES:
        return
    if old.is_object and new.is_object and depth < _DEEPEST_CHANGE:
        # Both sides list their keys in one order, though either may lack some.
        start = 0
        for member in new.children[: rules.COMPARED_COUNT]:
            if earlier := next((it for it in old.children[start:] if it.key == member.key), None):
                _compare(earlier, member, depth + 1, differing)
                start = earlier.index + 1
    elif depth > 0:
        differing += [old, new]
