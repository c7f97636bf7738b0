"""Gives the ids of the items that have no line, where those are worth their price.

Ids that count up or down become ranges, which cost next to nothing. Others are given if all of
them fit, since only a whole list can show that something is not there, or if they are names and a
row would say little else.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import islice

from snugjson._pure.job import Job
from snugjson._pure.render.markers import ELLIPSIS
from snugjson._pure.rules import ids as rules
from snugjson._pure.table import Table

_PLAIN_NUMBER = re.compile(rb"0|[1-9][0-9]{0,17}")
_MORE = b", " + ELLIPSIS


@dataclass(slots=True)
class _Run:
    """One id, or the ids of several items in a row that go up or down by one."""

    positions: range
    first: bytes
    price: int
    number: int | None
    step: int = 0

    def part(self, gap: range) -> bytes:
        """Its ids that lie in `gap`, after a comma."""
        if self.number is None:
            return b", " + _spelled(self.first)
        ends = max(gap.start, self.positions.start), min(gap.stop, self.positions.stop) - 1
        first, last = (self.number + self.step * (at - self.positions.start) for at in ends)
        if first == last:
            return b", %d" % first
        return (b", %d, %d" if abs(first - last) == 1 else b", %d to %d") % (first, last)


class Ids:
    def __init__(self, job: Job, table: Table, most: int, takes_a_part: bool) -> None:
        """Reads ids from the start while they fit in `most`. Unless `takes_a_part`, all must."""
        self._job, self._takes_a_part = job, takes_a_part
        self._runs: list[_Run] = []
        # The position up to which the runs have every id.
        self._known_until = total = 0
        column, seen = table.roles.id, set[bytes]()
        share = rules.NAMED_PERCENT if takes_a_part else 100
        for name in table.ids() if column or table.is_keyed else ():
            if name and name not in seen:
                total += self._add(name)
                seen.update([name] if column and not column.is_unique else ())
            # A few ids show what the rest would cost.
            expected = total * table.count // (self._known_until + 1) * share
            is_hopeless = expected > most * rules.HOPE_PERCENT
            if total > most or (len(self._runs) >= rules.TRIED_COUNT and is_hopeless):
                break
            self._known_until += 1
        is_enough = self._known_until * 100 >= table.count * share
        # What is to be set aside for them.
        self.price = min(total, most) * is_enough

    def _add(self, name: bytes) -> int:
        """Adds the next item's id, and returns what that adds to the price."""
        index, number = self._known_until, int(name) if _PLAIN_NUMBER.fullmatch(name) else None
        run = self._runs[-1] if self._runs else None
        if run and run.positions.stop == index and run.number is not None and number is not None:
            step = run.step or number - run.number
            if abs(step) == 1 and number == run.number + step * len(run.positions):
                # The range's other end, and as much again for each gap that rows may split it into.
                extra = 0 if run.step else run.price * rules.RANGE_FACTOR
                run.positions, run.step = range(run.positions.start, index + 1), step
                run.price += extra
                return extra
        price = self._job.size(b", " + _spelled(name))
        self._runs.append(_Run(range(index, index + 1), name, price, number))
        return price

    def price_of(self, position: int) -> int:
        """What is set aside for one item's id alone."""
        at = bisect_left(self._runs, position, key=lambda run: run.positions.start)
        is_alone = at < len(self._runs) and self._runs[at].positions == range(
            position, position + 1
        )
        return min(self._runs[at].price, self.price) if is_alone else 0

    def of_gaps(self, gaps: list[range], room: int) -> dict[int, bytes]:
        """The ids for each gap, by its start, for `room` in all. The widest gap is served first."""
        size, found = self._job.size, {}
        for gap in sorted(gaps, key=lambda gap: (gap.stop > self._known_until, -len(gap))):
            first = bisect_right(self._runs, gap.start, key=lambda run: run.positions.stop)
            text, left, is_whole = b"", room - size(_MORE), gap.stop <= self._known_until
            for run in islice(self._runs, first, None):
                if run.positions.start >= gap.stop:
                    break
                part = run.part(gap)
                if (price := size(part) if run.step else run.price) > left:
                    is_whole = False
                    break
                text, left = text + part, left - price
            if text and (is_whole or self._takes_a_part):
                room = left + size(_MORE) * is_whole
                found[gap.start] = text[2:] + (b"" if is_whole else _MORE)
        return found


def _spelled(name: bytes) -> bytes:
    """An id with a space or a comma is quoted, so that it cannot be read as two or as a range."""
    return b'\\"%b\\"' % name if b" " in name or b"," in name else name
