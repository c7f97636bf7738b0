"""Chooses the columns that are worth reading from every item."""

from __future__ import annotations

from snugjson._pure.paths import Wish
from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.census import (
    By,
    Holder,
    Span,
    by_null,
    by_opening,
    by_text,
    by_width,
    tally,
)
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.profile import Content
from snugjson._pure.table.roles import Sorting


def take_census(table: Table) -> None:
    roles, kept = table.roles, (column for column in table.columns if column.wish is Wish.KEEP)
    asked = {*roles.named, *kept, *(sorting.column for sorting in roles.sortings)}
    wanted = {(it.column, it.is_greatest): it.items for it in roles.sortings}
    for column in _spanned(table, asked):
        most = wanted.get((column, False), 1), wanted.get((column, True), 1)
        table.spans[column] = Span(table.grid, column, most)
    named = {column.field for column in roles.named}
    for field, by in _tallied(table, asked):
        values = rules.NAMED_VALUE_COUNT if field in named and by is by_text else rules.VALUE_COUNT
        table.tallies[field, by] = tally(table.grid, field, by, values)


def _tallied(table: Table, asked: set[Column]) -> list[tuple[Field, By]]:
    """The columns that look constant or categorical, a log's messages, and the items' widths.

    Nulls are counted in those that were named or have a span.
    """
    roles = table.roles

    def is_countable(it: Column) -> bool:
        varies = it.is_unique or it.is_amount or it.is_time or it.content is Content.CONTAINER
        # Looking into nested lists costs a pass over most of the text, which few fields repay.
        is_cheap = it.is_verdict or not it.is_repeated
        return (it in roles.named and not varies) or (
            (it.looks_constant or it.is_categorical) and is_cheap
        )

    counted = list(filter(is_countable, table.columns))
    counted.sort(key=lambda it: (it not in asked and it not in roles.statuses, not it.is_verdict))
    del counted[rules.WATCHED_COUNT :]
    watched: list[tuple[Field, By]] = [(column.field, by_text) for column in counted]
    texts = (it for it in (roles.label, *table.columns) if it and it.content is Content.PROSE)
    if table.is_log and (message := next((it for it in texts if it not in counted), None)):
        watched.append((message.field, by_opening))
    if not table.is_bare:
        watched.append((table.sample.fields.root, by_width))
    return watched + [
        (it.field, by_null) for it in table.columns if it in roles.named or it in table.spans
    ]


def _spanned(table: Table, asked: set[Column]) -> list[Column]:
    """The columns that the query may sort by, and then the best others with amounts or times."""
    sorted_by = [sorting.column for sorting in table.roles.sortings]

    def has_a_span(it: Column) -> bool:
        is_informative = not it.looks_constant and it.profile.filled * 4 >= table.sample.records
        is_worth_it = it in asked or (it.is_keyless if it.is_repeated else is_informative)
        has_an_order = it.is_time or (it.is_amount and it is not table.roles.id)
        return it in sorted_by or (has_an_order and is_worth_it)

    spanned = list(filter(has_a_span, table.columns))
    spanned.sort(key=lambda it: ([*sorted_by, it].index(it), it not in asked))
    return spanned[: max(rules.SPAN_COUNT, len(sorted_by))]


def sort(items: list[Value], sorting: Sorting) -> list[Holder]:
    """The outermost of some items in a sorting."""
    span = Span(Grid(items), sorting.column, (sorting.items, sorting.items))
    return span.ends[sorting.is_greatest].holders
