"""The items of a list that have a line so far. A line only ever grows."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from snugjson._pure.fit.list.order import Layout
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.render.rows import Row, Rows, Shape
from snugjson._pure.rules import spend as rules
from snugjson._pure.table import Table, has_fields
from snugjson._pure.write import Writer

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

# The most values that are pointed out in one item.
_MOST_WANTS = 6
# So many rows show what growing all would cost.
_TRIED_ROWS = 4


class Extent(Enum):
    """How much of its item a line shows."""

    WHOLE = auto()
    # It is cut from inside, and counts what it leaves out.
    SHORTENED = auto()
    ROW = auto()


class Shown(NamedTuple):
    extent: Extent
    shape: Shape
    row: Row


class Sheet:
    def __init__(
        self, fitter: Fitter, table: Table, layout: Layout, room: int, nesting: Nesting
    ) -> None:
        self._fitter, self._table, self._nesting = fitter, table, nesting
        self.rows = Rows(fitter.job, fitter.cells, table, layout.columns, fitter.found.matches)
        self.plain, self.matched = layout.plain, layout.matched
        is_plain = table.is_bare and not fitter.is_main(table.collection)
        # Mere values inside something else stay together, as does all that is inside a string.
        self.one_a_line = not (
            nesting.is_in_string or (is_plain and not has_fields(table.items[0]))
        )
        self.writer = Writer(
            fitter.job,
            table.count,
            room,
            b",\n" if self.one_a_line else b",",
        )
        self.shown: dict[int, Shown] = {}
        # The items whose rows say why the question picked them.
        self.explained: set[int] = set()
        # How many columns' names have been paid for.
        self.named = 0

    def is_a_row(self, position: int) -> bool:
        return position in self.shown and self.shown[position].extent is Extent.ROW

    def has_every_value(self, position: int) -> bool:
        """Whether an item's row lacks nothing but its keys."""
        if not self.is_a_row(position):
            return False
        item, row = self._table.items[position], self.shown[position].row
        is_flat = item.is_container and not any(it.is_container for it in item.children)
        return is_flat and row.is_uncut and len(item.children) <= row.width

    def row(self, position: int, shape: Shape, floor: int) -> bool:
        """Shows at least `shape` of an item, if that leaves `floor`. Says whether it now does."""
        grown = self._grown(position, shape)
        return not grown or self._keep(position, grown, floor)

    def grow_all(self, positions: list[int], shape: Shape, floor: int = 0) -> bool:
        """`row` for items that have one: for all of them, or for none."""
        if not self._may_all_grow(positions, shape, floor):
            return False
        grown = [(at, it) for at in positions if (it := self._grown(at, shape))]
        width = max((it.row.width for _, it in grown), default=0)
        naming, items = self._naming_price(width), self._table.items
        if grown and not self.writer.replace_all(
            [(at, items[at].label + it.row.text) for at, it in grown], floor + naming
        ):
            return False
        self.writer.left -= naming
        self.shown.update(grown)
        self.named = max(self.named, width)
        return True

    def _may_all_grow(self, positions: list[int], shape: Shape, floor: int) -> bool:
        """Whether a few of the rows leave hope for all, which are then worth writing."""
        if len(positions) < _TRIED_ROWS * 4:
            return True
        more, step = 0, len(positions) // _TRIED_ROWS
        for at in positions[step // 2 :: step][:_TRIED_ROWS]:
            if grown := self._grown(at, shape):
                text = self._table.items[at].label + grown.row.text
                more += self.writer.price_of(text) - self.writer.price_at(at)
        room = max(self.writer.left - floor, 0)
        return more * len(positions) * 100 <= room * _TRIED_ROWS * rules.HOPE_PERCENT

    def _grown(self, position: int, shape: Shape) -> Shown | None:
        """An item's row with at least `shape`, unless its line has that much already."""
        if was := self.shown.get(position):
            shape = _union(was.shape, shape)
            is_no_longer = was.row.is_uncut or shape[1:3] == was.shape[1:3]
            is_no_wider = shape.width == was.shape.width and len(shape.wants) == len(
                was.shape.wants
            )
            if was.extent is not Extent.ROW or (is_no_longer and is_no_wider):
                return None
        return Shown(Extent.ROW, shape, self.rows.write(self._table.items[position], shape))

    def whole(self, position: int, floor: int) -> bool:
        """Shows an item as it is, if that leaves `floor`."""
        item, was = self._table.items[position], self.shown.get(position)
        if was and was.extent is Extent.WHOLE:
            return True
        room = self.writer.left - floor + self.writer.price_at(position)
        if item.length > self._fitter.job.hopeless_length(room) or not self._fitter.cells.is_copied(
            item, item.length
        ):
            return False
        row = Row(self._apart_from_rows(item.text), 0, True)
        return self._keep(position, Shown(Extent.WHOLE, Shape(0, 0), row), floor)

    def shorten(self, position: int, floor: int) -> bool:
        """Adds to an item's row as much of its inside as leaves `floor`."""
        item, was, job = self._table.items[position], self.shown.get(position), self._fitter.job
        if not was or was.extent is not Extent.ROW:
            return False
        shape = was.shape._replace(wants=())
        # The line's own cells come first, so that it shows no less than it did.
        nesting = self._nesting.item()
        if has_cells := was.row.width > 0:
            spent = job.size(self.rows.write(item, shape).text)
            nesting = nesting._replace(shown=self.rows.copied(item, shape))
        else:
            spent, nesting = 0, nesting._replace(identity=self._table.identity(item))
        room = self.writer.left - floor + self.writer.price_at(position) - spent
        room -= job.label_price(item.label) + job.tokens(4) + max(room, 0) // 32
        piece = self._fitter.shrink(item, room, nesting)
        if not piece:
            return False
        row = (
            self.rows.write(item, shape, piece.text)
            if has_cells
            else Row(self._apart_from_rows(piece.text), 0, True)
        )
        return self._keep(position, Shown(Extent.SHORTENED, shape, row), floor)

    def _apart_from_rows(self, text: bytes) -> bytes:
        """An item that is a list would be read as a row, unless it opens with an object."""
        looks_like_a_row = text.startswith(b"[") and not text.startswith(b"[{")
        is_among_rows = not (self._table.is_bare or self.rows.as_objects)
        return b'[{"[]":%b}]' % text if looks_like_a_row and is_among_rows else text

    def _naming_price(self, width: int) -> int:
        """What it costs the header to name the columns of a row of `width`."""
        job, columns = self._fitter.job, self.rows.columns[self.named : width]
        return sum(job.size(self._table.column_name(it)) + job.tokens(1) for it in columns)

    def _keep(self, position: int, shown: Shown, floor: int) -> bool:
        naming, label = self._naming_price(shown.row.width), self._table.items[position].label
        if not self.writer.offer(position, label + shown.row.text, floor + naming):
            return False
        self.writer.left -= naming
        self.shown[position], self.named = shown, max(self.named, shown.row.width)
        return True

    @property
    def width(self) -> int:
        """How many cells the widest row has."""
        return max((it.row.width for it in self.shown.values()), default=0)


def _union(one: Shape, other: Shape) -> Shape:
    wants = [*one.wants, *(it for it in other.wants if it not in one.wants)][:_MOST_WANTS]
    return Shape(
        max(one.width, other.width),
        max(one.limit, other.limit),
        one.has_long_label or other.has_long_label,
        wants,
    )
