"""Reads a question's limits against the columns that have an order."""

from __future__ import annotations

from snugjson._pure.ask.clause import Clause, Queue
from snugjson._pure.ask.extremes import measures, ranked
from snugjson._pure.ask.guess import guesses, stride
from snugjson._pure.rules import guess as rules
from snugjson._pure.strings.letters import words
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.columns import Column
from snugjson._pure.values import Gap, Kind, Span, Type
from snugjson._records import Limit


def clauses(table: Table, census: Census, limit: Limit) -> list[Clause]:
    """A clause for each column that `limit` may be about, the likeliest first.

    A column is likelier if the limit singles out a few of its items.
    """
    found: list[tuple[int, Clause]] = []
    ordered = (it for it in table.columns if measures(table, it) or it.kind is Kind.VERSION)
    for column, odds, is_hinted in guesses(table, ordered, limit.keys, limit.foreign):
        fit, clause = _best_reading(census, column, limit)
        # Of a column that the question names, "none" is an answer.
        if clause and (fit or is_hinted) and all(it.items != clause.items for _, it in found):
            found.append((odds + rules.FIT_BONUS * (fit + 3 * is_hinted), clause))
    found.sort(key=lambda it: -it[0])
    likeliest = found[: rules.SHOWN_COUNT]
    return [clause._replace(stride=stride(found[0][0], odds)) for odds, clause in likeliest]


def queue(census: Census, limit: Limit, clause: Clause, met: set[int], most: int) -> Queue:
    """The items of a limit's clause that are among `met` too, if that has any, from the far end."""
    both, is_greatest = clause.items & met if met else clause.items, bool(limit.bounds[0].low)
    # If none passes, a few show how near they come.
    among, count = (both, most) if both else (met or None, rules.HEDGE_ITEMS)
    picks, _ = ranked(census, clause.column, is_greatest, among, count)
    return Queue(1, picks, clause.column)


def _best_reading(census: Census, column: Column, limit: Limit) -> tuple[int, Clause | None]:
    """The limit in the unit in which it parts a column best, and how well it does from 0 to 3."""
    column_type = census.type(column)
    best: tuple[int, Clause | None] = 0, None
    for low, high in _readings(column.field.key, column_type, limit):
        if span := _span(column_type, low, high, limit.is_strict):
            keyed = ((cell, key) for cell, key in census.keys(column) if not isinstance(key, Gap))
            items = {cell.position for cell, key in keyed if span.holds(key)}
            fit = bool(items) * (1 + (len(items) < census.count) + (len(items) * 2 <= census.count))
            if not best[1] or fit > best[0]:
                best = fit, Clause(column, _wording(low, high, limit.is_strict), items)
    return best


def _readings(key: bytes, column_type: Type, limit: Limit) -> list[tuple[bytes, bytes]]:
    """The bounds in each unit that a column may be in."""
    last_word = words(key)[-1:]
    stated = [
        it
        for it in limit.bounds
        if any(word in it.unit.encode().lower().split() for word in last_word)
    ]
    if limit.has_unit and column_type.has_unit():
        names, low, high = (it.encode() for it in [*stated, *limit.bounds][0])
        unit = b" " + names.partition(b" ")[0]
        return [(low and low + unit, high and high + unit)]
    return [
        (it.low.encode(), it.high.encode()) for it in stated or limit.bounds[: limit.usual_count]
    ]


def _span(column_type: Type, low: bytes, high: bytes, is_strict: bool) -> Span | None:
    first, last = (column_type.operand(it) if it else None for it in (low, high))
    if low and high:
        return first.through(last) if first and last else None
    if first:
        return first.above() if is_strict else first.at_least()
    return (last.below() if is_strict else last.at_most()) if last else None


def _wording(low: bytes, high: bytes, is_strict: bool) -> bytes:
    if low and high:
        return b"is from %b to %b" % (low, high)
    return (b">" if low else b"<") + (b" " if is_strict else b"= ") + (low or high)
