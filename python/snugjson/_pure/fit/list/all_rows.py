"""The plan when every item can have a row.

The core columns come first, then more of them, and longer text in turns with those.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import NamedTuple

from snugjson._pure.fit.list.facts import Facts
from snugjson._pure.fit.list.pick import Reason
from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.job import divide
from snugjson._pure.paths import Wish
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.rows import Style
from snugjson._pure.rules import share as rules
from snugjson._pure.table.columns import Column


class _Bill(NamedTuple):
    """What a column costs in all rows at its present limit."""

    limit: int
    price: int
    is_whole: bool


def show_all(planner: Planner) -> Plan | None:
    """A row for every item, with the best core of columns that fits and all that fits beside it."""
    if len(planner.rows.items) == planner.table.count:
        for core in planner.known.order.cores:
            growing = _Growing(planner, core)
            # Everything starts narrow, so that a core is refused only if no limit would let it fit.
            if all(growing.set_limit(column, NARROW) for column in (None, *core)):
                return growing.fill()
    return None


class _Growing:
    """In place of a column, None stands for the rows' frames and the items without columns."""

    def __init__(self, planner: Planner, core: list[Column]) -> None:
        self._planner = planner
        self._plan = planner.start(Fate.ROW, Style({}, NARROW))
        self._rows = self._plan.rows()
        self._bills: dict[Column | None, _Bill] = {}
        shortlist = planner.known.order.shortlist(planner.job, planner.room)
        # The columns that have not been tried yet, the best last.
        self._waiting = [column for column in reversed(shortlist) if column not in core]

    def fill(self) -> Plan:
        planner, plan, order = self._planner, self._plan, self._planner.known.order
        self._widen(sys.maxsize, lambda it: it is not None and it.wish is Wish.KEEP)
        self._widen(WIDE, lambda it: order.is_survey and it in order.asked)
        # These claims are settled last, when it is known which of them the columns have met.
        first_notable, notable = self._notable_prices()
        held = plan.hold(first_notable) + plan.hold(self._opening_price())
        self._add_while(lambda column: column in order.with_role)
        held += plan.hold(min(notable, self._notable_prices()[1]) - first_notable)
        facts = Facts(planner, plan)
        facts.state(divide(planner.room, rules.FACTS_DIVISOR))
        for_hidden = plan.hold(facts.hidden_share)

        self._widen(rules.LONG_CHARS, lambda it: it in (None, planner.table.roles.label))
        self._add_while(lambda column: column.priority >= rules.GOOD_PRIORITY)
        self._widen(WIDE, lambda _: True)
        self._add_while(lambda column: column.priority >= rules.USEFUL_PRIORITY)
        facts.state(divide(planner.room, rules.FACTS_DIVISOR))
        self._widen(sys.maxsize, lambda _: True)
        self._add_while(lambda _: True)

        plan.left += for_hidden
        facts.withdraw_shown()
        facts.name_hidden_fields()
        plan.left += held
        floor = plan.left - max(planner.notable_share, held)
        for row, pointed in planner.notable_rows:
            price = planner.rows.focus_price(row, plan.style, pointed.focus)
            if plan.left - price < floor or not plan.pay(price):
                break
            plan.focus[row] = pointed.focus
        return plan

    def _notable_prices(self) -> tuple[int, int]:
        """What it would cost now to point out the first few notable items, and all that matter."""
        planner, first, total = self._planner, 0, 0
        for rank, (row, notable) in enumerate(planner.notable_rows):
            is_first = rank < rules.FIRST_NOTABLE_ITEMS
            if is_first or notable.reason is not Reason.RARE:
                price = planner.rows.focus_price(row, self._plan.style, notable.focus)
                if total + price > planner.notable_share:
                    break
                first, total = first + price * is_first, total + price
        return first, total

    def _opening_price(self) -> int:
        """What it would cost to give the first rows their whole labels."""
        rows, style = self._planner.rows, self._plan.style
        long, first = self._planner.long(style), self._rows[: rules.OPENING_ITEMS]
        price = sum(rows.price(row, long) - rows.price(row, style) for row in first)
        return min(price, divide(self._planner.room, rules.OPENING_DIVISOR))

    def set_limit(self, column: Column | None, limit: int) -> bool:
        """Shows a column at `limit`, if that can be paid for in all rows."""
        plan, rows = self._plan, self._planner.rows
        most = plan.left + (self._bills[column].price if column in self._bills else 0)
        price, each = rows.key_prices(column) if column else (0, 0)
        is_whole = True
        for row in self._rows:
            if price > most:
                break
            cell = (
                rows.cell_price(row, column, limit, each)
                if column
                else rows.frame_price(row, limit)
            )
            price, is_whole = price + cell[0], is_whole and cell[1]
        if price > most:
            return False
        plan.left, self._bills[column] = most - price, _Bill(limit, price, is_whole)
        limits = {it: bill.limit for it, bill in self._bills.items() if it}
        plan.style = Style(limits, self._bills[None].limit)
        return True

    def _add_while(self, is_next: Callable[[Column], bool]) -> None:
        while self._waiting and is_next(self._waiting[-1]):
            if not self._repeats_a_column(column := self._waiting.pop()):
                self.set_limit(column, NARROW)

    def _repeats_a_column(self, column: Column) -> bool:
        """Whether a column that is shown already has the same value in every row."""
        if column.is_categorical or column in self._planner.known.order.with_role:
            return False

        def cell(row: int, column: Column) -> bytes | None:
            value = self._planner.rows.grid.first(row, column.field)
            return value.text if value else None

        return any(
            all(cell(row, shown) == cell(row, column) for row in self._rows)
            for shown in self._plan.style.columns
        )

    def _widen(self, most: int, is_chosen: Callable[[Column | None], bool]) -> None:
        """Doubles the chosen columns' limits in turns, up to `most`, while that can be paid for."""
        limit, most = (
            NARROW,
            min(most, max(self._planner.job.hopeless_length(self._plan.left), WIDE)),
        )
        while limit < most:
            for column, bill in list(self._bills.items()):
                if bill.limit == limit and not bill.is_whole and is_chosen(column):
                    self.set_limit(column, limit * 2)
            limit *= 2
