"""Reads the days and hours that a question names against the columns of times."""

from __future__ import annotations

import re
from collections.abc import Sequence

from snugjson._pure.ask.clause import Clause, Queue
from snugjson._pure.ask.extremes import is_a_year
from snugjson._pure.ask.guess import guesses, stride
from snugjson._pure.rules import ask
from snugjson._pure.rules import guess as rules
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.columns import Column
from snugjson._pure.values import Gap, Kind
from snugjson._records import UNSAID, Parts, Period

# A number that is longer than a day such as `20260131` is an epoch.
_HAS_A_CLOCK = re.compile(rb"[0-9]{9}|[^:]*:")


def clauses(table: Table, census: Census) -> list[list[Clause]]:
    """The guesses for the days and hours together.

    Where dates have no time of day, those for the days, and then those for the hours in columns of
    clocks.
    """
    days, hours, every = table.query.intent.days, table.query.intent.hours, table.columns
    ends = [end for period in days for end in period[:2] if end]
    are_years = not hours and all(end[1:] == (UNSAID, UNSAID) for end in ends)
    dated = [it for it in every if it.is_time or (are_years and is_a_year(it))]
    timed = [it for it in every if it.is_time and _HAS_A_CLOCK.match(it.profile.example.inside)]
    if hours and timed:
        found = [_in_columns(table, census, timed, days, hours)]
    else:
        clocks = [it for it in every if it.kind is Kind.CLOCK]
        found = [
            _in_columns(table, census, dated, days, ()),
            _in_columns(table, census, clocks, (), hours),
        ]
    return list(filter(None, found))


def _in_columns(
    table: Table,
    census: Census,
    columns: list[Column],
    days: Sequence[Period],
    hours: Sequence[Period],
) -> list[Clause]:
    """One for each likely column in which any item lies in the periods, the likeliest first.

    If there is no such column, the likeliest gets one that no item meets.
    """
    if not days and not hours:
        return []
    wording = b"is " + b" and ".join(filter(None, (_wording(days, b"-"), _wording(hours, b":"))))
    found: list[Clause] = []
    loose_days = [it._replace(is_strict=False) for it in days]
    likely = guesses(table, columns, "")
    for column, odds, _ in likely:
        column_type, items, near = census.type(column), set(), set()
        if column_type.kind is not (Kind.TIME if column.is_time else column.kind):
            continue
        for cell, key in census.keys(column):
            if isinstance(key, Gap):
                continue
            if column.is_time:
                year, month, day, second = column_type.civil(cell.value.text, key)
            elif column_type.kind is Kind.CLOCK:
                year, month, day, second = 0, 0, 0, int(key)
            elif len(digits := cell.value.inside) == 4 and digits.isdigit():
                year, month, day, second = int(digits), 1, 1, 0
            else:
                continue
            clock = second // 3600, second // 60 % 60, second % 60
            if _lies_in((year, month, day), days) and _lies_in(clock, hours):
                items.add(cell.position)
            elif days and _lies_in((year, month, day), loose_days):
                near.add(cell.position)
        if all(items != it.items for it in found):
            # The other hours of a day, or the day that "after" left out, may be meant too.
            hedge = Queue.of(
                ask.DENIED_STRIDE, sorted(near - items)[: ask.ALTERNATIVE_ITEMS], column
            )
            pace = stride(likely[0].odds, odds)
            found.append(Clause(column, wording, items, hedge=hedge, stride=pace))
    return ([it for it in found if it.items] or found)[: rules.SHOWN_COUNT]


def _lies_in(parts: Parts, periods: Sequence[Period]) -> bool:
    def beyond(bound: Parts) -> int:
        """The sign of the first difference in a part that was said."""
        return next(
            (own - it for own, it in zip(parts, bound, strict=True) if it not in (UNSAID, own)), 0
        )

    def holds(period: Period) -> bool:
        is_late_enough = not period.first or beyond(period.first) >= period.is_strict
        is_early_enough = not period.last or -beyond(period.last) >= period.is_strict
        # From November to February, or from ten at night to six, the two ends have changed places.
        if period.first and period.last and period.first > period.last:
            return is_late_enough or is_early_enough
        return is_late_enough and is_early_enough

    return not periods or any(map(holds, periods))


def _wording(periods: Sequence[Period], separator: bytes) -> bytes:
    """`in 2018-03`, `after *-02-14`, `from 05:* to 11:*`."""

    def spelled(parts: Parts) -> bytes:
        said = max(
            at for at, part in enumerate(parts) if part != UNSAID or at == (separator == b":")
        )
        return separator.join(b"*" if it == UNSAID else b"%02d" % it for it in parts[: said + 1])

    def said(period: Period) -> bytes:
        first, last, is_strict = period
        if first and first == last:
            return b"in " + spelled(first)
        leads = (b"after ", b"before ") if is_strict else (b"from ", b"up to ")
        return b" ".join(
            lead + spelled(it) for lead, it in zip(leads, (first, last), strict=True) if it
        )

    return b" or ".join(map(said, periods))
