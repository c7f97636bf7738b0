"""Gives the ids of dropped items, where they are worth their price.

Ids that count up or down become ranges, which cost next to nothing. Others are given if all of
them fit a small share, since only a whole list can show that something is not there. They get more
only if they are names, and the question is what there is or a row would say little else.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import islice

from snugjson._pure.fit.list.plan import Plan, Planner
from snugjson._pure.job import divide
from snugjson._pure.render.markers import ELLIPSIS
from snugjson._pure.rules import share as rules
from snugjson._pure.table.profile import Content

_PLAIN_NUMBER = re.compile(rb"0|[1-9][0-9]{0,17}")
_MORE = b", " + ELLIPSIS


@dataclass(slots=True)
class _Run:
    """One id, or the ids of several items in a row that go up or down by one."""

    indexes: range
    first: bytes
    price: int
    number: int | None
    step: int = 0

    def part(self, gap: range) -> bytes:
        """Its ids that lie in `gap`, after a comma."""
        if self.number is None:
            return b", " + _spelled(self.first)
        ends = max(gap.start, self.indexes.start), min(gap.stop, self.indexes.stop) - 1
        first, last = (self.number + self.step * (at - self.indexes.start) for at in ends)
        if first == last:
            return b", %d" % first
        return (b", %d, %d" if abs(first - last) == 1 else b", %d to %d") % (first, last)


class Ids:
    def __init__(self, planner: Planner, plan: Plan, *, all_names: bool) -> None:
        """Sets aside what the ids may take. With `all_names`, only if all are names and fit."""
        self._planner, self._plan = planner, plan
        table, order, column = planner.table, planner.known.order, planner.table.roles.id
        are_names = table.is_keyed or (
            column is not None and column.content is not Content.INTEGER and not column.is_opaque
        )
        # The ids are names, and say most of what a row would.
        self.stand_for_rows = (
            are_names and not table.roles.label and all(it is column for it in order.asked)
        )
        are_wanted = self.stand_for_rows or all_names
        most = divide(plan.left * (rules.NAMES_PERCENT if are_wanted else rules.IDS_PERCENT), 100)
        # From the start of the list, as far as the budget could reach.
        self._runs: list[_Run] = []
        # The index up to which the runs have every id.
        self._known_until = total = 0
        seen: set[bytes] = set()
        for name in table.ids() if are_names or (column and not all_names) else ():
            if name and name not in seen:
                total += self._add(name)
                seen.update([name] if column and not column.is_unique else ())
            if total > most:
                break
            self._known_until += 1
        coverage = self._known_until * 100 // table.count
        is_enough = self.stand_for_rows and not all_names and coverage >= rules.NAMED_PERCENT
        self.held = plan.hold(total if coverage == 100 else most * is_enough)
        if not self.held:
            self._runs.clear()

    def _add(self, name: bytes) -> int:
        """Adds the next item's id, and returns what that adds to the price."""
        index, number = self._known_until, int(name) if _PLAIN_NUMBER.fullmatch(name) else None
        run = self._runs[-1] if self._runs else None
        if run and run.indexes.stop == index and run.number is not None and number is not None:
            step = run.step or number - run.number
            if abs(step) == 1 and number == run.number + step * len(run.indexes):
                # The range's other end, and as much again for each gap that rows may split it into.
                extra = 0 if run.step else run.price * rules.RANGE_FACTOR
                run.indexes, run.step = range(run.indexes.start, index + 1), step
                run.price += extra
                return extra
        price = self._planner.job.size(b", " + _spelled(name))
        self._runs.append(_Run(range(index, index + 1), name, price, number))
        return price

    def price_of(self, index: int) -> int:
        """What is set aside for one item's id alone."""
        at = bisect_left(self._runs, index, key=lambda run: run.indexes.start)
        is_alone = at < len(self._runs) and self._runs[at].indexes == range(index, index + 1)
        return min(self._runs[at].price, self.held) if is_alone else 0

    def release(self, price: int) -> None:
        self.held -= price
        self._plan.left += price

    def name_gaps(self) -> None:
        """Spends what was set aside on the gaps' ids, the widest gap first."""
        plan, size = self._plan, self._planner.job.size
        plan.left += self.held
        gaps = self._planner.gaps(plan)
        for gap in sorted(gaps, key=lambda gap: (gap.stop > self._known_until, -len(gap))):
            first = bisect_right(self._runs, gap.start, key=lambda run: run.indexes.stop)
            text, left, is_whole = b"", plan.left - size(_MORE), gap.stop <= self._known_until
            for run in islice(self._runs, first, None):
                if run.indexes.start >= gap.stop:
                    break
                part = run.part(gap)
                if (price := size(part) if run.step else run.price) > left:
                    is_whole = False
                    break
                text, left = text + part, left - price
            if text and (is_whole or self.stand_for_rows):
                plan.left = left + size(_MORE) * is_whole
                plan.gap_ids[gap.start] = text[2:] + (b"" if is_whole else _MORE)


def _spelled(name: bytes) -> bytes:
    """An id with a space or a comma is quoted, so that it cannot be read as two or as a range."""
    return b'\\"%b\\"' % name if b" " in name or b"," in name else name
