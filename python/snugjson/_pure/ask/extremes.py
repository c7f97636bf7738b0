"""Finds the items at the end of an order that a question may mean."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from snugjson._pure.ask.clause import Pick, Queue
from snugjson._pure.ask.guess import guesses, stride
from snugjson._pure.rules import guess as rules
from snugjson._pure.strings.letters import words
from snugjson._pure.table import Table
from snugjson._pure.table.census import Cell, Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content
from snugjson._pure.values import Gap, Kind, Number
from snugjson._records import Extreme


class Outermost(NamedTuple):
    """The items at one end of a column's order."""

    column: Column
    is_greatest: bool
    queue: Queue
    # How many items equal the outermost.
    ties: int


class Pools(NamedTuple):
    """Where an extreme is sought before it is among all items."""

    sets: list[set[int]]
    # The first is surely the one that is meant.
    is_filtered: bool


def measures(table: Table, column: Column) -> bool:
    """Whether a column may be an amount. A number under a key such as `code` is if it is named."""
    is_named = bool(column.profile.terms & ~table.sample.list_terms)
    return column.is_amount or (is_named and column.kind is Kind.NUMBER)


def is_a_year(column: Column) -> bool:
    return column.is_amount and b"year" in words(column.field.key)


def _may_be_meant(table: Table, column: Column, extreme: Extreme) -> bool:
    # Every series runs to about the same time, which so tells none of them apart.
    if column.looks_constant or (column.is_time and column.is_repeated and column.is_keyless):
        return False
    is_named = bool(column.profile.terms & ~table.sample.list_terms & ~table.query.implied)
    if extreme.is_time:
        # Where nothing says when items were made, their numbers do.
        if column is table.roles.id and column.content is Content.INTEGER:
            return not table.roles.date and bool(extreme.keys)
        # An address looks like a version, and says nothing of age.
        is_a_release = is_named or column in table.roles.identity or not table.roles.date
        return column.is_time or is_a_year(column) or (column.kind is Kind.VERSION and is_a_release)
    if column.is_amount and column.field.key.lower() in rules.CALENDAR_WORDS:
        return False
    has_an_order = column.kind is not Kind.TEXT or column.profile.example.is_array
    return measures(table, column) or (is_named and has_an_order)


def outermost(
    table: Table, census: Census, extreme: Extreme, pools: Pools, may_guess: bool
) -> list[Outermost]:
    """The ends that `extreme` may mean: by each likely column, in each pool and then in all."""
    columns = (it for it in table.columns if _may_be_meant(table, it, extreme))
    likely = guesses(table, columns, extreme.keys, extreme.foreign)
    likely = [it for it in likely if may_guess or it.is_hinted]
    found: list[Outermost] = []
    for rank, (column, odds, is_hinted) in enumerate(likely[: rules.SHOWN_COUNT]):
        if rank:
            pace, many = stride(likely[0].odds, odds), rules.HEDGE_ITEMS
        # Among texts, a word such as "first" or "most" is more often a part of the subject.
        elif table.is_prose and not is_hinted and table.query.length > 2:
            pace, many = rules.DOUBTFUL_STRIDE, rules.HEDGE_ITEMS
        else:
            pace, many = 1, max(extreme.items, rules.EXTREME_ITEMS)
        # Words can turn an order round: what has gone longest without a push has the least date.
        # And the biggest expense may be the one that is furthest below zero.
        has_two_ends = extreme.is_either_end or (column.is_time and not extreme.is_time)
        has_two_ends |= column.profile.example.inside.startswith(b"-")
        for is_greatest in (extreme.is_greatest, not extreme.is_greatest)[: 1 + has_two_ends]:
            for depth, pool in enumerate([*pools.sets, None]):
                count = rules.HEDGE_ITEMS if depth and pools.is_filtered else many
                picks, ties = ranked(census, column, is_greatest, pool, count)
                queue = Queue(pace * (1 + depth), picks, column)
                found.append(Outermost(column, is_greatest, queue, ties))
    return found if any(it.queue.picks for it in found) else []


def of_each_group(
    table: Table, census: Census, end: Outermost, named: list[Column]
) -> Queue | None:
    """The outermost item for each value of a category, which other words than its own may mean."""

    def is_a_category(it: Column) -> bool:
        is_shared = it.profile.distinct < it.profile.present and not it.looks_constant
        is_word = it.kind is Kind.TEXT and it.content in (Content.TOKEN, Content.PROSE)
        return is_shared and is_word and not (it.is_repeated or it.is_secret)

    by = next(filter(is_a_category, [*named, *table.columns]), None)
    has_an_order = not end.column.profile.example.is_array and census.type(end.column).is_ordered()
    if not (by and has_an_order and census.tally(by, rules.GROUP_COUNT)):
        return None
    groups = {position: value.text for position, value in census.cells(by.field)}
    first = list(dict.fromkeys(groups.values()))[: rules.GROUP_COUNT]
    groups = {position: text for position, text in groups.items() if text in first}
    best: dict[bytes, Pick] = {}
    for pick in ranked(census, end.column, end.is_greatest, groups, table.count)[0]:
        best.setdefault(groups[pick.position], pick)
    return Queue(1 if by in named else rules.DOUBTFUL_STRIDE, list(best.values()), by)


def ranked(
    census: Census, column: Column, is_greatest: bool, among: Container[int] | None, most: int
) -> tuple[list[Pick], int]:
    """The outermost items, equals in the list's order, and how many equal the first."""
    keyed: list[tuple[Cell, Number]]
    if column.profile.example.is_array:
        keyed = [
            (it, len(it.value.children)) for it in census.cells(column.field) if it.value.is_array
        ]
    elif census.type(column).is_ordered():
        keyed = [(cell, key) for cell, key in census.keys(column) if not isinstance(key, Gap)]
    else:
        return [], 0
    keyed.sort(key=lambda it: it[1], reverse=is_greatest)
    best: dict[int, tuple[Cell, Number]] = {}
    for cell, key in keyed:
        if among is None or cell.position in among:
            best.setdefault(cell.position, (cell, key))
    in_order = list(best.values())
    ties = sum(key == in_order[0][1] for _, key in in_order)
    return [Pick(*cell) for cell, _ in in_order[:most]], ties
