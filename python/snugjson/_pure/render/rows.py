"""Writes the short form of a list's items, in either layout."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.paths import Wish
from snugjson._pure.rank.search import Hit, within
from snugjson._pure.render import join
from snugjson._pure.render.cells import LONG, Cells
from snugjson._pure.render.markers import ABSENT
from snugjson._pure.render.project import Projection, Want
from snugjson._pure.rules import cells as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.table import Table, has_fields
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import MOST_IN_CELL
from snugjson._pure.table.profile import Content

# An item to which no columns apply shows one member for each so many characters of its limit.
_CHARS_PER_ELEMENT = 2
_CHARS_PER_FIELD = 20


class Shape(NamedTuple):
    """How much of one item a row shows."""

    # How many of the columns, from the first.
    width: int
    # The characters that a cell may take.
    limit: int
    # The label may take `LONG` characters, if that is more.
    has_long_label: bool = False
    # Values to show besides. Those that no cell holds follow the cells, under their own keys.
    wants: Sequence[Want] = ()


class Row(NamedTuple):
    text: bytes
    # How many cells it has, which is zero if the item keeps its own keys.
    width: int
    # It lacks no part of any value in it for the sake of the limit.
    is_uncut: bool


class Rows:
    def __init__(
        self, job: Job, cells: Cells, table: Table, columns: list[Column], hits: list[Hit]
    ) -> None:
        """`hits` are those of the query."""
        self._hits = hits
        self._cells, self._table, self.columns = cells, table, columns
        self._projection = Projection(job, cells)
        # Each item keeps its own keys, and there is no header of columns.
        self.as_objects = job.options.as_objects
        sample, label = table.sample.items, table.roles.label
        self._usual = [
            it for it in table.roles.identity if it.profile.present * 8 >= len(sample) * 7
        ]
        # The sample's labels, from which a cut label has to differ.
        self._labels: list[bytes] = []
        if label and label.content is Content.PROSE:
            self._labels = [value.inside for it in sample if (value := label.field.first_in(it))]

    def has_columns(self, item: Value) -> bool:
        """Whether the columns apply to an item. If not, it is its own one cell."""
        # An item without the usual id and label, such as a stream's last event, is of another kind.
        is_odd = self._usual and not any(it.field.first_in(item) for it in self._usual)
        stands_apart = self._cells.copies_objects and (is_odd or self._cells.is_unfinished(item))
        return not self._table.is_bare and has_fields(item) and not stands_apart

    def write(self, item: Value, shape: Shape, more: bytes = b"") -> Row:
        """A row, less its key. `more` is a short form of the item, in place of the wants."""
        if not self.has_columns(item):
            return self._write_bare(item, shape)
        cells = [(it, it.field.values_in(item)) for it in self.columns[: shape.width]]
        wants, texts, is_uncut = list(shape.wants), [], True
        # Data that spells the sign for an absent cell is told apart by its key.
        if self.as_objects or any(values and values[0].text == ABSENT for _, values in cells):
            for column, values in cells:
                limit = self._limit(column, shape)
                wants += [Want(it.start, limit) for it in values[:MOST_IN_CELL]]
            return Row(more or self._projection.write(item, wants), 0, False)
        for column, values in cells:
            limit = self._limit(column, shape)
            for value in values[:MOST_IN_CELL] if wants else ():
                # A cell grows to hold a wanted value, if it can hold all of it.
                own = [it.limit for it in wants if value.spans(it.at)]
                if own and self._cells.is_copied(value, max(limit, *own)):
                    limit = max(limit, len(value.inside))
                    wants = [it for it in wants if not value.spans(it.at)]
            text, is_whole = self._write_cell(column, values, limit)
            texts.append(text)
            # A word that a cell shows need not be shown again.
            for value in values[:MOST_IN_CELL] if wants and is_whole else ():
                terms = {it.term for it in within(self._hits, value.start, value.end)}
                wants = [
                    it for it in wants if not (it.hit and it.is_asked and it.hit.term in terms)
                ]
            is_uncut &= is_whole
        if more := more or (self._projection.write(item, wants) if wants else b""):
            texts.append(b'{"[]":%b}' % more if item.is_array else more)
        elif texts and texts[-1].startswith(b"{"):
            # An object that ends a row is more of the item, and so cannot be a cell.
            texts.append(b"{}")
        return Row(join(texts), len(cells), is_uncut)

    def copied(self, item: Value, shape: Shape) -> tuple[Value, ...]:
        """The values that the cells of a row show as they are."""
        cells = (it.field.values_in(item) for it in self.columns[: shape.width])
        return tuple(
            it[0] for it in cells if len(it) == 1 and self._cells.is_copied(it[0], shape.limit)
        )

    def _limit(self, column: Column, shape: Shape) -> int:
        is_long = shape.has_long_label and column is self._table.roles.label
        return max(shape.limit, LONG * is_long, rules.KEPT_CHARS * (column.wish is Wish.KEEP))

    def _write_cell(self, column: Column, values: list[Value], limit: int) -> tuple[bytes, bool]:
        roles = self._table.roles
        # An id is of use only whole.
        is_atomic = column.name.is_atomic or column is roles.id
        if not values:
            return ABSENT, True
        if len(values) > 1:
            return self._write_several(values, MOST_IN_CELL, limit, is_atomic)
        value = values[0]
        if column is roles.label and not is_atomic and value.is_string and value.length > limit:
            own = value.inside
            shared = (len(commonprefix([own, other])) for other in self._labels if other != own)  # noqa: RUF071
            return self._cells.write_apart(value, limit, max(shared, default=0))
        return self._cells.write(value, limit, is_atomic)

    def _write_several(
        self, values: list[Value], most: int, limit: int, is_atomic: bool
    ) -> tuple[bytes, bool]:
        """A list of the first `most` values, and whether each of those is whole."""
        cells = [self._cells.write(value, limit, is_atomic) for value in values[:most]]
        elements = [text for text, _ in cells]
        if len(values) > most:
            elements.append(self._cells.markers.dropped(len(values) - most))
        return join(elements), all(is_whole for _, is_whole in cells)

    def _write_bare(self, item: Value, shape: Shape) -> Row:
        cells, limit = (
            self._cells,
            max([shape.limit, LONG * shape.has_long_label, *(it.limit for it in shape.wants)]),
        )
        if item.is_array and not self._table.is_bare:
            # Under a header, an array would be read as a row.
            return Row(cells.write(item, 0, False)[0], 0, True)
        if shape.wants and not item.is_container:
            return Row(self._projection.write(item, shape.wants), 0, item.length <= limit)
        if item.is_array:
            most = limit // _CHARS_PER_ELEMENT
            text, is_whole = self._write_several(item.children, most, limit, False)
            is_whole &= len(item.children) <= most
        elif item.is_object and cells.copies_objects and item.length > limit:
            text, is_whole = self._write_first_fields(item.children, limit)
        else:
            text, is_whole = cells.write(item, limit, False)
        return Row(text, 0, is_whole)

    def _write_first_fields(self, members: list[Value], limit: int) -> tuple[bytes, bool]:
        shown = members[: limit // _CHARS_PER_FIELD]
        fields, is_whole = [], len(shown) == len(members)
        for member in shown:
            text, is_cell_whole = self._cells.write(member, limit, Name.of(member.key).is_atomic)
            fields.append(member.label + text)
            is_whole &= is_cell_whole
        if len(shown) < len(members):
            fields.append(self._cells.markers.hidden_fields(len(members) - len(shown)))
        return join(fields, is_object=True), is_whole
