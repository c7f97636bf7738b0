"""The plan when every item can have a row: identity first, then more columns, then longer text."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from snugjson._pure.fit.list.pick import Notable
from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.job import divide
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.rules import share as rules
from snugjson._pure.table.columns import Column


class _Bill(NamedTuple):
    """What a column, or the rows without their columns, cost at one limit."""

    price: int
    is_whole: bool


class _Reserved(NamedTuple):
    """A notable item with its own keys, its price, and what that is beyond its row's."""

    notable: Notable
    text: bytes
    price: int
    extra: int


def show_all(planner: Planner) -> Plan | None:
    """A row for every item, with the best core of columns that fits and all that fits beside it."""
    if len(planner.rows.items) == planner.table.count:
        for core in planner.order.cores:
            tiers = _Tiers(planner)
            if all(map(tiers.add, (None, *core))):
                return tiers.fill()
    return None


class _Tiers:
    """In place of a column, None stands for the rows' frames and the items without columns."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._plan = planner.start(Fate.ROW)
        self._rows = self._plan.rows()
        self._bills: dict[Column | None, _Bill] = {}

    def add(self, column: Column | None) -> bool:
        """Everything starts narrow, so that it is refused only if no tier would hold it."""
        return self._set_limit(column, NARROW)

    def fill(self) -> Plan:
        planner, plan = self._planner, self._plan
        shortlist = planner.order.shortlist(planner.job, planner.room)
        waiting = deque(column for column in shortlist if column not in plan.columns)
        self._widen_fully([column for column in plan.columns if column.is_kept])
        if planner.order.is_survey and (asked := planner.table.columns.named[0]) in plan.columns:
            self._widen([asked], WIDE)
        # Held back from the columns with a role, so that the first notable items survive.
        firsts = min(
            sum(not notable.is_faint for notable in planner.notable), rules.FIRST_NOTABLE_ITEMS
        )
        held_back = min(
            planner.job.tokens(rules.FIRST_NOTABLE_TOKENS) * firsts,
            plan.left,
            planner.notable_share,
        )
        plan.left -= held_back
        self._add_while(waiting, lambda column: column in planner.order.with_role)
        plan.left += held_back
        reserved = self._reserve_notable()
        self._widen([it for it in self._bills if it in (None, planner.table.columns.label)], WIDE)
        self._add_while(waiting, lambda column: column.priority >= rules.GOOD_PRIORITY)
        self._widen(list(self._bills), WIDE)
        self._add_while(waiting, lambda column: column.priority >= rules.USEFUL_PRIORITY)
        self._widen_fully(list(self._bills))
        self._add_while(waiting, lambda _: True)
        self._point_out(reserved)
        return plan

    def _set_limit(self, column: Column | None, limit: int) -> bool:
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
        plan.left, self._bills[column] = most - price, _Bill(price, is_whole)
        if column:
            plan.columns[column] = limit
        else:
            plan.bare_limit = limit
        return True

    def _add_while(self, waiting: deque[Column], is_next: Callable[[Column], bool]) -> None:
        planner = self._planner
        while waiting and is_next(waiting[0]):
            column = waiting.popleft()
            is_constant = planner.say_once(
                self._plan, column, planner.room // rules.CONSTANT_DIVISOR
            )
            if not is_constant and not self._repeats_a_column(column):
                self.add(column)

    def _repeats_a_column(self, column: Column) -> bool:
        """Whether a column that is shown already has the same value in every row."""
        if column.is_categorical or column in self._planner.order.with_role:
            return False

        def cell(row: int, column: Column) -> bytes | None:
            value = self._planner.rows.grid.first(row, column.field)
            return value.text if value else None

        return any(
            all(cell(row, shown) == cell(row, column) for row in self._rows)
            for shown in self._plan.columns
        )

    def _widen_fully(self, columns: list[Column | None]) -> None:
        limit, most = WIDE, self._planner.job.hopeless_length(self._plan.left)
        while self._widen(columns, limit) and limit < most:
            limit *= 2

    def _widen(self, columns: list[Column | None], limit: int) -> bool:
        """Raises to `limit` whatever is cut at half of it and can be paid for.

        Says whether anything that has reached `limit` is still cut.
        """
        has_more = False
        for column in columns:
            if self._bills[column].is_whole:
                continue
            current = self._plan.columns[column] if column else self._plan.bare_limit
            if current == limit // 2 and self._set_limit(column, limit):
                has_more |= not self._bills[column].is_whole
            has_more |= current >= limit
        return has_more

    def _reserve_notable(self) -> list[_Reserved]:
        """Sets aside the price of own keys for the notable items whose value no column shows."""
        planner, plan = self._planner, self._plan
        floor = max(plan.left - planner.notable_share, 0)
        reserved = []
        for notable in planner.notable:
            if notable.is_faint or not (written := planner.with_own_keys(notable, plan.columns)):
                continue
            extra = max(written[1] - self._row_price(notable), 0)
            if plan.left - extra < floor:
                break
            plan.left -= extra
            reserved.append(_Reserved(notable, *written, extra))
        return reserved

    def _point_out(self, reserved: list[_Reserved]) -> None:
        """Replaces the rows of the notable items whose value still no column shows.

        They get the columns that were added since only if much of the budget is left.
        """
        planner, plan = self._planner, self._plan
        for notable, text, price, extra in reserved:
            plan.left += extra
            if planner.is_in_view(notable, plan.columns):
                continue
            plan.left += self._row_price(notable)
            if plan.left > divide(planner.room, rules.FULLER_NOTABLE_DIVISOR):
                fuller = planner.with_own_keys(notable, plan.columns)
                if fuller and fuller[1] <= plan.left:
                    text, price = fuller
            plan.left -= price
            plan.write(planner.row_of[notable.item], Fate.NOTABLE, text)

    def _row_price(self, notable: Notable) -> int:
        row = self._planner.row_of[notable.item]
        return self._planner.rows.price(row, self._plan.columns, self._plan.bare_limit)
