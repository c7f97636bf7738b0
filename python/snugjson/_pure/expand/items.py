"""Pages through the items of a list, or the members of any other container."""

from __future__ import annotations

from snugjson._pure import scan
from snugjson._pure.expand.pager import NoPageError, Pager
from snugjson._pure.expand.pointer import Target, step
from snugjson._pure.expand.selection import no_such_fields, project, select
from snugjson._pure.fit import Fitter
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.paths import FieldPath, Patterns
from snugjson._pure.render import Trailer, append_markers, as_json_lines, join
from snugjson._pure.render.markers import counted
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import quote
from snugjson._pure.table import Table
from snugjson._pure.table.grid import Grid


def page_of_items(pager: Pager, fitter: Fitter, target: Target, *, is_lines: bool) -> bytes:
    """A page of a container that has children."""
    page = _Page(pager, fitter, target)
    if is_lines:
        return pager.tighten(lambda budget: (text := page.draft(budget)) and as_json_lines(text))
    return pager.tighten(page.draft)


class _Page:
    def __init__(self, pager: Pager, fitter: Fitter, target: Target) -> None:
        job, offset, note = pager.job, pager.offset, fitter.markers.note
        self._fitter = fitter
        self._target = target
        self._offset = offset
        self._fields = Patterns(pager.fields, ())
        table = Table(job, target.value, FieldPath(), fitter.found.matches)
        items, unknown = select(pager, fitter, table)
        if offset >= len(items):
            total = counted(len(items), "item").decode()
            raise NoPageError(f"offset {offset} is past the end of {total}")
        if pager.fields and not any(project(fitter, self._fields, item, None) for item in items):
            raise no_such_fields(items[0])
        self._total = len(items)
        self._grid = Grid(items[offset : offset + job.options.budget])
        self._id_column = table.columns.id
        self._unknown = [(b"unknown", note(unknown.encode()))] if unknown else []
        self._broken = [(b"input", note(pager.broken.encode()))] if pager.broken else []
        self._reserved = (
            max(map(self._price, (self._onward(offset), *self._broken)))
            + sum(map(self._price, self._unknown))
            + job.tokens(2)
        )

    def _onward(self, following: int) -> Trailer:
        left = counted(self._total - following, "more item")
        return b"next", self._fitter.markers.note(left + b" not shown; next offset=%d" % following)

    def _price(self, trailer: Trailer) -> int:
        return self._fitter.job.price(quote(trailer[1])) + self._fitter.job.tokens(4)

    def _projected(self, row: int) -> bytes | None:
        """What `fields` leaves of an item, if there are any."""
        if self._fields.is_empty:
            return None
        id_value = self._grid.first(row, self._id_column.field) if self._id_column else None
        return project(self._fitter, self._fields, self._grid.items[row], id_value) or b"{}"

    def draft(self, budget: int) -> bytes | None:
        job, markers = self._fitter.job, self._fitter.markers
        left, trailers = budget - self._reserved, list(self._unknown)
        members = []
        for row, item in enumerate(self._grid.items):
            projected = self._projected(row)
            left -= job.label_price(item.label) + job.line_break(True)
            if (price := job.price_within(text := projected or item.text, left)) is not None:
                members.append(item.label + text)
                left -= price
                continue
            if row == 0:
                where = f"shortened; the rest is at path {self._target.pointer}/{step(item)}"
                trailer = (b"path", markers.note(where.encode()))
                if self._price(trailer) * 2 <= left:
                    left -= self._price(trailer)
                    trailers.append(trailer)
                if not (piece := self._shrink(item, projected, left)):
                    return None
                members.append(item.label + piece.text)
            break
        following = self._offset + len(members)
        trailers += [self._onward(following)] if following < self._total else self._broken
        page = join(members, is_object=self._target.value.is_object, one_a_line=True)
        return append_markers(page, markers, trailers)

    def _shrink(self, item: Value, projected: bytes | None, budget: int) -> Piece | None:
        """An item too large for a page, or what `fields` left of it, within `budget`."""
        fitter, nesting = self._fitter, Nesting().item()
        if projected is None:
            return fitter.fit(item, budget, nesting)
        root = scan.parse(projected)
        return Fitter(fitter.job, root, fitter.markers).fit(root, budget, nesting) if root else None
