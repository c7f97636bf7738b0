"""Writes and prices the short form of a list's items, in either layout."""

from __future__ import annotations

from typing import TypeAlias

from snugjson._pure.job import Job
from snugjson._pure.render import join
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.markers import ABSENT
from snugjson._pure.render.project import Projection, Want
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.table import Table, has_fields
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import Grid

# The most values of a repeated field that one cell shows.
_MOST_IN_CELL = 4
_LONGEST_NAME = 256

# Columns in their order, each with the characters that its cells may take.
Shown: TypeAlias = dict[Column, int]


class Rows:
    def __init__(
        self,
        job: Job,
        cells: Cells,
        table: Table,
        items: list[Value],
        *,
        beside_arrays: bool = False,
    ) -> None:
        """`beside_arrays`: an array will be shown as it is, and would be taken for a row."""
        self._job = job
        self.cells = cells
        self.table = table
        self.items = items
        self.grid = Grid(items)
        self.projection = Projection(job, cells)
        self.as_objects = job.options.as_objects or table.holds_arrays or beside_arrays
        self._marks = table.usual_identity() if cells.copies_objects else []
        # Whether the columns apply to each row's item. If not, the item is its own one cell.
        self.has_columns = [self._has_columns(row, item) for row, item in enumerate(items)]
        self._absent_price = 0 if self.as_objects else job.price(ABSENT)

    def _has_columns(self, row: int, item: Value) -> bool:
        # Among rows, an array with its own keys would be read as one.
        if self.table.is_bare or not has_fields(item) or not (self.as_objects or item.is_object):
            return False
        # An item of another kind, such as a stream's last event, would be a row of gaps.
        return not self._marks or any(self.values(row, column) for column in self._marks)

    def values(self, row: int, column: Column) -> list[Value]:
        return self.grid.cells(column.field)[row]

    def id(self, row: int) -> bytes | None:
        """What a row's item is called in a marker."""
        column, name = self.table.columns.id, self.items[row].key
        if column and not column.is_dropped:
            value = self.grid.first(row, column.field)
            if value and not value.is_container and value.text != b"null":
                name = value.inside
        return name if 1 <= len(name) <= _LONGEST_NAME else None

    def frame_price(self, row: int, limit: int) -> tuple[int, bool]:
        """The price of all that a row has besides its columns, and whether that much is whole."""
        job, item = self._job, self.items[row]
        label = job.label_price(item.label)
        if self.has_columns[row]:
            return label + job.brackets + job.line_break(False), True
        cell, is_whole = self._write_bare(item, limit)
        line_break = job.line_break(item.has_key or cell.startswith(b'"'))
        return label + job.price(cell) + line_break, is_whole

    def key_prices(self, column: Column) -> tuple[int, int]:
        """What a column costs once, in the header, and in each row besides its cell."""
        name = self.table.column_name(column)
        price = self._job.size(name) + self._job.tokens(1)
        if not self.as_objects:
            return price, 0
        return 0, price + self._job.guess(4 * (name.count(b".") + name.count(b"[")))

    def cell_price(self, row: int, column: Column, limit: int, key_price: int) -> tuple[int, bool]:
        """The price of one cell, and whether it is whole. `key_price` is paid for each value."""
        if not self.has_columns[row]:
            return 0, True
        if not (values := self.values(row, column)):
            return self._absent_price, True
        if len(values) == 1 and self.cells.is_copied(values[0], limit):
            return key_price + self._job.price(values[0].text), True
        cell, is_whole = self._write_cell(row, column, limit)
        return key_price * min(len(values), _MOST_IN_CELL) + self._job.price(cell), is_whole

    def price(self, row: int, columns: Shown, bare_limit: int) -> int:
        """The price of what `write` writes."""
        price = self.frame_price(row, bare_limit)[0]
        for column, limit in columns.items():
            key_price = self.key_prices(column)[1] if self.as_objects else 0
            price += self.cell_price(row, column, limit, key_price)[0]
        return price

    def write(self, row: int, columns: Shown, bare_limit: int) -> bytes:
        """A row, less its key. `bare_limit` is for an item that has no columns."""
        item = self.items[row]
        if not self.has_columns[row]:
            return self._write_bare(item, bare_limit)[0]
        # Data that spells the sign for an absent cell is told apart by its key.
        firsts = (self.grid.first(row, column.field) for column in columns)
        if self.as_objects or any(value and value.starts_with(ABSENT) for value in firsts):
            wants = [
                Want(value.start, limit)
                for column, limit in columns.items()
                for value in self.values(row, column)[:_MOST_IN_CELL]
            ]
            return self.projection.write(item, wants)
        return join([self._write_cell(row, column, limit)[0] for column, limit in columns.items()])

    def _write_cell(self, row: int, column: Column, limit: int) -> tuple[bytes, bool]:
        values, is_atomic = self.values(row, column), column.field.name.is_atomic
        if not values:
            return ABSENT, True
        if len(values) == 1:
            return self.cells.write(values[0], limit, is_atomic)
        return self._write_several(values, _MOST_IN_CELL, limit, is_atomic)

    def _write_several(
        self, values: list[Value], most: int, limit: int, is_atomic: bool
    ) -> tuple[bytes, bool]:
        """A list of the first `most` values, and whether each of those is whole."""
        cells = [self.cells.write(value, limit, is_atomic) for value in values[:most]]
        elements = [text for text, _ in cells]
        if len(values) > most:
            elements.append(self.cells.markers.dropped(len(values) - most))
        return join(elements), all(is_whole for _, is_whole in cells)

    def _write_bare(self, item: Value, limit: int) -> tuple[bytes, bool]:
        if item.is_array:
            # Under a header, an array would be read as a row.
            if not self.table.is_bare:
                return self.cells.write(item, 0, False)
            text, is_whole = self._write_several(item.children, limit // 2, limit, False)
            return text, is_whole and len(item.children) <= limit // 2
        if item.is_object and self.cells.copies_objects and item.length > limit:
            return self._write_first_fields(item.children, limit)
        return self.cells.write(item, limit, False)

    def _write_first_fields(self, members: list[Value], limit: int) -> tuple[bytes, bool]:
        shown = members[: limit // 20]
        fields, is_whole = [], len(shown) == len(members)
        for member in shown:
            text, is_cell_whole = self.cells.write(member, limit, Name.of(member.key).is_atomic)
            fields.append(member.label + text)
            is_whole &= is_cell_whole
        if len(shown) < len(members):
            fields.append(self.cells.markers.hidden_fields(len(members) - len(shown)))
        return join(fields, is_object=True), is_whole
