"""A plan says what becomes of each item of a list. Here is what both ways to make one share."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from snugjson._pure.fit.list.learn import List
from snugjson._pure.fit.list.pick import Picks
from snugjson._pure.fit.list.summary import explanation, summary_price
from snugjson._pure.job import Job, divide
from snugjson._pure.render.header import Part
from snugjson._pure.render.project import Want
from snugjson._pure.render.rows import Rows, Style
from snugjson._pure.rules import share as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table, has_fields
from snugjson._pure.table.columns import Column


class Fate(Enum):
    """What becomes of one item."""

    DROPPED = auto()
    ROW = auto()
    # A row whose label is cut only if it is very long.
    LONG_ROW = auto()
    # As it is, though not picked.
    WHOLE = auto()
    FEATURED = auto()


class Fact(NamedTuple):
    """One statement about one column."""

    part: Part
    column: Column
    name: bytes
    # As JSON.
    value: bytes
    # What was paid for it.
    price: int


class Plan:
    def __init__(self, fates: list[Fate], style: Style, room: int) -> None:
        # For each of the planner's rows.
        self.fates = fates
        # By row, the values that it points out.
        self.focus: dict[int, list[Want]] = {}
        self.style = style
        self.facts: list[Fact] = []
        # The names of fields that no row shows.
        self.hidden = b""
        # The ids that a gap's marker gives, by the index of the gap's first item.
        self.gap_ids: dict[int, bytes] = {}
        # The budget not yet spent.
        self.left = room

    @property
    def shown(self) -> int:
        return len(self.fates) - self.fates.count(Fate.DROPPED)

    def is_shown(self, row: int) -> bool:
        return self.fates[row] is not Fate.DROPPED

    def rows(self) -> list[int]:
        """The rows that are written in the plain style."""
        return [row for row, fate in enumerate(self.fates) if fate is Fate.ROW]

    def pay(self, price: int) -> bool:
        """Spends `price`, if that much is left."""
        if price > max(self.left, 0):
            return False
        self.left -= price
        return True

    def hold(self, amount: int) -> int:
        """Sets aside up to `amount`, and returns how much that is."""
        held = max(min(amount, self.left), 0)
        self.left -= held
        return held


class Planner:
    def __init__(self, known: List, picks: Picks, budget: int) -> None:
        job, table, pieces = known.job, known.table, picks.featured.values()
        self.job, self.known, self.table, self.picks = job, known, table, picks
        room = budget - job.brackets - job.line_break(False) - sum(it.price for it in pieces)
        price = job.size(explanation(known, lambda _: True, True))
        # The header also says how many items are related, and which were picked from an order.
        self.explains = 0 < price * rules.EXPLANATION_DIVISOR <= budget
        # Values inside an item may be a row, whose positions a header would shift.
        self.explains &= not (table.is_bare and known.nesting.is_inline)
        room -= price * self.explains
        if not table.is_bare or self.explains:
            room -= summary_price(known, picks)
        # The budget less the brackets, the header's sentence and the featured items.
        self.room = room
        beside_arrays = any(it.text.startswith(b"[") and it.text[1:2] != b"{" for it in pieces)
        items = _window(job, table, picks, room)
        # The items that have a chance to be shown.
        self.rows = Rows(job, known.fitter.cells, table, items, beside_arrays=beside_arrays)
        self.notable_rows = [(self.rows.row_of[it.item], it) for it in picks.notable]
        if known.order.is_survey:
            part = rules.SURVEY_NOTABLE_DIVISOR
        else:
            part = rules.LOG_NOTABLE_DIVISOR if table.is_log or pieces else rules.NOTABLE_DIVISOR
        # The part of the room that notable items may take, unless they were asked for.
        self.notable_share = divide(room, part)

    def start(self, fate: Fate, style: Style) -> Plan:
        """A plan in which every item but the featured ones has `fate`."""
        featured = self.picks.featured
        return Plan(
            [Fate.FEATURED if it in featured else fate for it in self.rows.items], style, self.room
        )

    def long(self, style: Style) -> Style:
        """The style of a long row."""
        label = self.table.roles.label
        columns = {
            it: max(limit, rules.LONG_CHARS * (it is label)) for it, limit in style.columns.items()
        }
        return Style(columns, max(style.bare_limit, rules.LONG_CHARS))

    def gaps(self, plan: Plan) -> Iterator[range]:
        """The indexes of each run of dropped items."""
        start = 0
        shown = (item.index for row, item in enumerate(self.rows.items) if plan.is_shown(row))
        for end in (*shown, self.table.count):
            if start < end:
                yield range(start, end)
            start = end + 1

    def is_shown(self, plan: Plan, item: Value) -> bool:
        return item in self.rows.row_of and plan.is_shown(self.rows.row_of[item])

    def spend_the_rest(self, plan: Plan) -> None:
        """Spends what is left on whole labels, and if much remains, on whole items.

        Notable items get them first, and then the start of the list, which is what a ranked result
        is read for.
        """
        job, rows, table, long = self.job, self.rows, self.table, self.long(plan.style)
        in_turn = [*(row for row, _ in self.notable_rows), *range(len(rows.items))]
        for row in in_turn if table.is_bare or table.roles.label else ():
            if plan.fates[row] is Fate.ROW:
                if not plan.pay(rows.price(row, long) - rows.price(row, plan.style)):
                    return
                plan.fates[row] = Fate.LONG_ROW
        if plan.left * rules.UNSPENT_DIVISOR <= self.room or plan.shown < table.count:
            return
        for row in in_turn:
            item = rows.items[row]
            is_clear = rows.as_objects or table.is_bare or has_fields(item)
            if plan.fates[row] in (Fate.ROW, Fate.LONG_ROW) and is_clear:
                frame = job.label_price(item.label) + job.line_break(item.has_key)
                room = plan.left + rows.price(row, long) - frame
                if not (piece := self.known.fitter.whole(item, room)):
                    return
                plan.left, plan.fates[row] = room - piece.price, Fate.WHOLE


def _window(job: Job, table: Table, picks: Picks, room: int) -> list[Value]:
    """The items that could be shown: those that were picked, and enough from each end."""
    shortest = 0
    if table.is_bare:
        shortest = min(table.collection.length // table.count, rules.SHORTEST_ROW_BYTES)
    elif table.roles.id and not table.is_log:
        shortest = table.roles.id.profile.mean_bytes
    most = max(room, 0) // (job.guess(shortest) // 2 + job.tokens(1 if table.is_bare else 2)) + 2
    items = {*table.items[:most], *table.items[-(most // 2) :], *picks.featured}
    items.update(notable.item for notable in picks.notable)
    return sorted(items, key=lambda item: item.index)
