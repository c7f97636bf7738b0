"""Finds the values that stand out in a list: those that few items have, and those that change."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.census import Cell, Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.table.profile import EMPTY, Content
from snugjson._pure.values import category

# How many changed values are pointed out in one item, and how deep they are looked for.
_MOST_CHANGES = 2
_DEEPEST_CHANGE = 6
# How many letters of a message tell which kind it is.
_OPENING = 12
_NON_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())


class Rare(NamedTuple):
    """A value that few items have where most agree."""

    # The column that it stands in, if that is a category.
    column: Column | None
    times: int
    # The first items that have it, each with the part that shows it.
    cells: list[Cell]


def rare_values(
    table: Table, census: Census, columns: list[Column], named: list[Column]
) -> list[Rare]:
    """What stands out in `columns`, in a log's messages, and among the items' keys."""
    found: list[Rare] = []
    for column in columns:
        if column.is_categorical or column.looks_constant:
            found += _rare_categories(census, column, column in named)
        elif column.profile.filled == column.profile.present:
            nulls = [it for it in census.cells(column.field) if it.value.text == b"null"]
            if nulls and len(nulls) * rules.RARE_ITEMS <= census.count:
                found.append(Rare(None, len(nulls), nulls[: rules.HOLDER_ITEMS]))
    texts = (it for it in (table.roles.label, *table.columns) if it and it.content is Content.PROSE)
    if table.is_log and (message := next((it for it in texts if not it.is_categorical), None)):
        found += _rare_kinds(census, message.field, _opening, rules.RARE_ITEMS)
    if not table.is_bare:
        one_in = min(rules.RARE_ITEMS, max(table.count, rules.RARE_KEY_ITEMS))
        for _, times, cells in _rare_kinds(census, table.sample.fields.root, _width, one_in):
            members = ((at, _unusual_member(table, item)) for at, item in cells)
            found.append(Rare(None, times, [Cell(at, member) for at, member in members if member]))
    return found


def _rare_categories(census: Census, column: Column, is_named: bool) -> Iterator[Rare]:
    tally = census.tally(column, rules.VALUE_COUNT)
    if not tally or (not column.status and len(tally.counts) > rules.CATEGORY_COUNT):
        return
    one_in = rules.MINORITY_ITEMS if is_named or column.is_verdict else rules.RARE_ITEMS
    for count in tally.counts:
        if count.times * one_in <= tally.holders and count.value.text not in EMPTY - {b"null"}:
            wanted = category(count.value.text)
            cells = [it for it in census.leaves(column) if category(it.value.text) == wanted]
            yield Rare(column, count.times, cells[: rules.HOLDER_ITEMS])


def _opening(message: Value) -> Hashable:
    """Messages of one kind open with the same letters."""
    return message.text.translate(None, _NON_LETTERS)[:_OPENING]


def _width(item: Value) -> Hashable:
    return len(item.children)


def _rare_kinds(
    census: Census, field: Field, kind_of: Callable[[Value], Hashable], one_in: int
) -> list[Rare]:
    kinds: dict[Hashable, list[Cell]] = {}
    for cell in census.cells(field):
        kinds.setdefault(kind_of(cell.value), []).append(cell)
        if len(kinds) > rules.VALUE_COUNT:
            return []
    total = sum(map(len, kinds.values()))
    rare = (cells for cells in kinds.values() if len(cells) * one_in <= total)
    return [Rare(None, len(cells), cells[: rules.HOLDER_ITEMS]) for cells in rare]


def _unusual_member(table: Table, item: Value) -> Value | None:
    """The value of the first key that most items lack, or an item that has no fields at all."""
    if not item.is_container:
        return item
    sample = table.sample
    fields = sample.fields.root.children
    usual = {it.key for it in fields if sample.profiles[it].present * 2 > len(sample.items)}
    return next((it for it in item.children if it.has_key and it.key not in usual), None)


def changed_values(table: Table) -> Iterator[tuple[int, list[Value]]]:
    """Where items have an object such as `before` beside one such as `after`.

    Gives the positions of the items in which they differ, each with the values that do.
    """

    def named(fields: list[Field], names: frozenset[bytes]) -> Iterator[Field]:
        objects = (field for field in fields if table.sample.profiles[field].example.is_object)
        return (field for field in objects if field.key.lower() in names)

    for old in named(table.sample.fields.all, rules.OLD_KEYS):
        for new in named(old.parent.children, rules.NEW_KEYS):
            for row in range(table.count):
                differing: list[Value] = []
                if (was := table.grid.first(row, old)) and (now := table.grid.first(row, new)):
                    _compare(was, now, 0, differing)
                if differing:
                    yield row, differing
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
