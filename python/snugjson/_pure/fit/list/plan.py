"""Decides what each item of a list shows: the first tier at which all fit, or who is dropped."""

from __future__ import annotations

from enum import Enum, auto

from snugjson._pure.fit.list.order import Order
from snugjson._pure.fit.list.pick import Notable, Related
from snugjson._pure.job import Job, divide
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.project import Want
from snugjson._pure.render.rows import Rows, Shown
from snugjson._pure.rules import share as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.columns import Column


class Fate(Enum):
    """What becomes of one item."""

    DROPPED = auto()
    # Dropped, with its id in the marker.
    NAMED = auto()
    ROW = auto()
    # As it is, though not related.
    WHOLE = auto()
    # Written with its own keys, to show a value that the columns do not.
    NOTABLE = auto()
    RELATED = auto()


_HIDDEN = (Fate.DROPPED, Fate.NAMED)


class Plan:
    def __init__(self, fates: list[Fate], room: int) -> None:
        self.fates = fates
        # By row, for the items that are shown and are no mere row.
        self.texts: dict[int, bytes] = {}
        self.columns: Shown = {}
        # The characters for an item that has no columns.
        self.bare_limit = WIDE
        self.same: list[tuple[bytes, bytes]] = []
        self.counts: list[tuple[bytes, bytes]] = []
        # The budget not yet spent.
        self.left = room

    @property
    def shown(self) -> int:
        return len(self.fates) - sum(map(self.fates.count, _HIDDEN))

    def is_shown(self, row: int) -> bool:
        return self.fates[row] not in _HIDDEN

    def rows(self) -> list[int]:
        return [row for row, fate in enumerate(self.fates) if fate is Fate.ROW]

    def write(self, row: int, fate: Fate, text: bytes) -> None:
        self.fates[row], self.texts[row] = fate, text

    def pay(self, price: int) -> bool:
        """Spends `price`, if that much is left."""
        if price > self.left:
            return False
        self.left -= price
        return True


class Planner:
    """What both kinds of plan start from, and the steps that they share."""

    def __init__(
        self,
        job: Job,
        rows: Rows,
        order: Order,
        related: Related,
        notable: list[Notable],
        room: int,
    ) -> None:
        self.job = job
        self.rows = rows
        self.table = rows.table
        self.order = order
        self.related = related
        self.notable = notable
        self.room = room
        self.row_of = {item: row for row, item in enumerate(rows.items)}
        # The part of the room that notable items may take.
        self.notable_share = divide(
            room,
            rules.SURVEY_NOTABLE_DIVISOR
            if order.is_survey
            else rules.LOG_NOTABLE_DIVISOR
            if self.table.is_log or related
            else rules.NOTABLE_DIVISOR,
        )

    def start(self, fate: Fate) -> Plan:
        """A plan in which every item but the related ones has `fate`."""
        plan = Plan([fate] * len(self.rows.items), self.room)
        for item, piece in self.related.items():
            plan.write(self.row_of[item], Fate.RELATED, piece.text)
        return plan

    def say_once(self, plan: Plan, column: Column, most: int) -> bool:
        """Says once, in the header, a value that every item has. Says if the column is such."""
        job, value = self.job, self.table.constant(column)
        if not value or self.rows.as_objects:
            return False
        name = self.table.column_name(column)
        cell, _ = self.rows.cells.write(value, 4 * WIDE, column.field.name.is_atomic)
        price = job.tokens(1 if plan.same else 4) + job.size(name) + job.price(cell)
        if price <= most and plan.pay(price):
            plan.same.append((name, cell))
        return True

    def _single_cells(self, item: Value, columns: Shown) -> list[tuple[Value, int]]:
        """The values that an item's row shows alone in a cell, each with its limit."""
        row = self.row_of[item]
        if not self.rows.has_columns[row]:
            return [(item, WIDE)]
        cells = ((self.rows.values(row, column), limit) for column, limit in columns.items())
        return [(values[0], limit) for values, limit in cells if len(values) == 1]

    def is_in_view(self, notable: Notable, columns: Shown) -> bool:
        """Whether a notable item's row shows all that makes it notable."""
        item = notable.item
        if item.is_container and not self.rows.has_columns[self.row_of[item]]:
            return True
        whole = [it for it, limit in self._single_cells(item, columns) if len(it.inside) <= limit]
        return all(any(value.spans(focus.at) for value in whole) for focus in notable.focus)

    def with_own_keys(self, notable: Notable, columns: Shown) -> tuple[bytes, int] | None:
        """A notable item with its own keys, and its price; nothing if its row would do."""
        if self.is_in_view(notable, columns):
            return None
        job, item = self.job, notable.item
        shown = [Want(value.start, limit) for value, limit in self._single_cells(item, columns)]
        text = self.rows.projection.write(item, shown + notable.focus)
        return text, job.label_price(item.label) + job.price(text) + job.line_break(True)
