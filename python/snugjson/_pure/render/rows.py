"""Writes and prices the short form of a list's items, in either layout."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.render import join
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.markers import ABSENT
from snugjson._pure.render.project import Projection, Want
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.table import Table, has_fields
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import MOST_IN_CELL, Grid
from snugjson._pure.table.profile import Content

# An item to which no columns apply shows one member for each so many characters of its limit.
_CHARS_PER_ELEMENT = 2
_CHARS_PER_FIELD = 20


class Style(NamedTuple):
    """How rows are written."""

    # In their order, each with the characters that its cells may take.
    columns: dict[Column, int]
    # The characters for an item to which no columns apply.
    bare_limit: int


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
        """`beside_arrays`: an array of other things than objects will be shown as it is.

        It would be taken for a row.
        """
        self._job = job
        self.cells = cells
        self.table = table
        self.items = items
        self.row_of = {item: row for row, item in enumerate(items)}
        self.grid = Grid(items)
        self._projection = Projection(job, cells)
        # Each item keeps its own keys, and there is no header of columns.
        self.as_objects = job.options.as_objects or beside_arrays
        sample, label = table.sample.items, table.roles.label
        self._usual = [
            it for it in table.roles.identity if it.profile.present * 8 >= len(sample) * 7
        ]
        # Whether the columns apply to each row's item. If not, the item is its own one cell.
        self.has_columns = [self._has_columns(row, item) for row, item in enumerate(items)]
        # The sample's labels, from which a cut label has to differ.
        self._labels: list[bytes] = []
        if label and label.content is Content.PROSE:
            self._labels = [
                values[0].inside for values in Grid(sample).cells(label.field) if values
            ]
        self._absent_price = 0 if self.as_objects else job.price(ABSENT)

    def _has_columns(self, row: int, item: Value) -> bool:
        # An item without the usual id and label, such as a stream's last event, is of another kind.
        is_odd = self._usual and not any(self._values(row, column) for column in self._usual)
        stands_apart = self.cells.copies_objects and (is_odd or self.cells.is_unfinished(item))
        return not self.table.is_bare and has_fields(item) and not stands_apart

    def _values(self, row: int, column: Column) -> list[Value]:
        return self.grid.cells(column.field)[row]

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
        return 0, price + self._job.guess(len(b'"":{}') * (name.count(b".") + name.count(b"[")))

    def cell_price(self, row: int, column: Column, limit: int, key_price: int) -> tuple[int, bool]:
        """The price of one cell, and whether it is whole. `key_price` is paid for each value."""
        if not self.has_columns[row]:
            return 0, True
        if not (values := self._values(row, column)):
            return self._absent_price, True
        if len(values) == 1 and self.cells.is_copied(values[0], limit):
            return key_price + self._job.price(values[0].text), True
        cell, is_whole = self._write_cell(row, column, limit)
        return key_price * min(len(values), MOST_IN_CELL) + self._job.price(cell), is_whole

    def price(self, row: int, style: Style) -> int:
        """The price of a row that has nothing to point out."""
        price = self.frame_price(row, style.bare_limit)[0]
        for column, limit in style.columns.items():
            key_price = self.key_prices(column)[1] if self.as_objects else 0
            price += self.cell_price(row, column, limit, key_price)[0]
        return price

    def _out_of_view(self, row: int, style: Style, focus: Sequence[Want]) -> list[Want]:
        """The parts of `focus` that a row does not show."""
        item = self.items[row]
        if not focus or (item.is_container and not self.has_columns[row]):
            return []
        cells = [([item], style.bare_limit)]
        if self.has_columns[row]:
            cells = [(self._values(row, column), limit) for column, limit in style.columns.items()]
        whole = [it[0] for it, limit in cells if len(it) == 1 and len(it[0].inside) <= limit]
        return [want for want in focus if not any(value.spans(want.at) for value in whole)]

    def focus_price(self, row: int, style: Style, focus: Sequence[Want]) -> int:
        """What it adds to a row's price to point out `focus`."""
        if not (wants := self._out_of_view(row, style, focus)):
            return 0
        replaced = 0 if self.has_columns[row] else self.frame_price(row, style.bare_limit)[0]
        text = self._projection.write(self.items[row], wants)
        return max(self._job.price(text) + self._job.line_break(True) - replaced, 0)

    def write(self, row: int, style: Style, focus: Sequence[Want]) -> bytes:
        """A row, less its key. What its cells do not show of `focus` follows, under its keys."""
        item, wants = self.items[row], self._out_of_view(row, style, focus)
        if not self.has_columns[row]:
            return (
                self._projection.write(item, wants)
                if wants
                else self._write_bare(item, style.bare_limit)[0]
            )
        # Data that spells the sign for an absent cell is told apart by its key.
        firsts = (self.grid.first(row, column.field) for column in style.columns)
        if self.as_objects or any(value and value.starts_with(ABSENT) for value in firsts):
            for column, limit in style.columns.items():
                wants += [Want(it.start, limit) for it in self._values(row, column)[:MOST_IN_CELL]]
            return self._projection.write(item, wants)
        cells = [self._write_cell(row, column, limit)[0] for column, limit in style.columns.items()]
        return join([*cells, self._projection.write(item, wants)] if wants else cells)

    def _write_cell(self, row: int, column: Column, limit: int) -> tuple[bytes, bool]:
        values, roles = self._values(row, column), self.table.roles
        # An id is of use only whole.
        is_atomic = column.name.is_atomic or column is roles.id
        if not values:
            return ABSENT, True
        if len(values) > 1:
            return self._write_several(values, MOST_IN_CELL, limit, is_atomic)
        if (
            column is roles.label
            and not is_atomic
            and values[0].is_string
            and values[0].length > limit
        ):
            own = values[0].inside
            shared = (len(commonprefix([own, other])) for other in self._labels if other != own)  # noqa: RUF071
            return self.cells.write_apart(values[0], limit, max(shared, default=0))
        return self.cells.write(values[0], limit, is_atomic)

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
            text, is_whole = self._write_several(
                item.children, limit // _CHARS_PER_ELEMENT, limit, False
            )
            return text, is_whole and len(item.children) <= limit // _CHARS_PER_ELEMENT
        if item.is_object and self.cells.copies_objects and item.length > limit:
            return self._write_first_fields(item.children, limit)
        return self.cells.write(item, limit, False)

    def _write_first_fields(self, members: list[Value], limit: int) -> tuple[bytes, bool]:
        shown = members[: limit // _CHARS_PER_FIELD]
        fields, is_whole = [], len(shown) == len(members)
        for member in shown:
            text, is_cell_whole = self.cells.write(member, limit, Name.of(member.key).is_atomic)
            fields.append(member.label + text)
            is_whole &= is_cell_whole
        if len(shown) < len(members):
            fields.append(self.cells.markers.hidden_fields(len(members) - len(shown)))
        return join(fields, is_object=True), is_whole
