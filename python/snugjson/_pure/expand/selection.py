"""Finds the items, and the fields of them, that a request asks for."""

from __future__ import annotations

from snugjson._pure.expand.pager import NoPageError, Pager, mention
from snugjson._pure.fit import Fitter
from snugjson._pure.paths import FieldPath, Patterns, Wish
from snugjson._pure.render.project import UNLIMITED, Projection, Want
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.matches import Matches

# How deep in an item `fields` can reach.
_DEEPEST_FIELD = 12
# How many columns besides the id and the label are searched for an id.
_MOST_OTHER_IDS = 4
# How many ids a message lists.
_IDS_LISTED = 3


def select(pager: Pager, fitter: Fitter, table: Table) -> tuple[list[Value], str | None]:
    """The items that were asked for, and a message if some ids name none."""
    if pager.ids:
        return _by_id(pager.ids, table)
    if not pager.job.query.terms:
        return table.items, None
    matches = Matches(table, fitter.found.matches, 0, 0)
    matches.weigh_identity()
    if not matches.ranked:
        raise NoPageError("no item matches the query; try other words, or page with offset")
    return [match.item for match in matches.ranked], None


def _by_id(ids: tuple[str, ...], table: Table) -> tuple[list[Value], str | None]:
    """An id is an item's key, its id column or the item itself.

    Failing those it is a value of another column that a model could take for the id.
    """
    grid = Grid(table.items)

    def cell(item: Value, column: Column | None) -> bytes | None:
        value = grid.first(item.index, column.field) if column else None
        return unescape(value.inside) if value and not value.is_container else None

    def own_id(item: Value) -> bytes | None:
        if item.has_key:
            return unescape(item.key)
        return cell(item, table.columns.id) if item.is_container else unescape(item.inside)

    own_ids = list(map(own_id, table.items))
    missing: set[bytes | None] = {wanted.encode() for wanted in ids}
    found = {item for item, name in zip(table.items, own_ids, strict=True) if name in missing}
    missing.difference_update(own_ids)
    for column in (*table.other_ids()[:_MOST_OTHER_IDS], table.columns.label):
        if missing:
            names = [cell(item, column) for item in table.items]
            found |= {it for it, name in zip(table.items, names, strict=True) if name in missing}
            missing.difference_update(names)
    unknown = [mention(wanted) for wanted in ids if wanted.encode() in missing]
    more = ", …" if len(unknown) > _IDS_LISTED else ""
    message = f"no item has the id {', '.join(unknown[:_IDS_LISTED])}{more}" if unknown else None
    if found:
        return sorted(found, key=lambda item: item.index), message
    known = [name for name in own_ids if name is not None]
    examples = ", ".join(mention(name.decode()) for name in known[:_IDS_LISTED])
    advice = f"ids here look like {examples}" if known else "these items have no ids"
    raise NoPageError(f"{message}; {advice}. Try query, or page with offset")


def project(fitter: Fitter, fields: Patterns, item: Value, id_value: Value | None) -> bytes | None:
    """`item` with only the fields that `fields` keeps and its id, if it has any of those."""
    wants = [Want(id_value.start, UNLIMITED)] if id_value else []
    pending = [(item, FieldPath(), 0)]
    while pending:
        value, above, depth = pending.pop()
        for child in value.children:
            path = fields.field(above, child.key) if child.has_key else above
            if path.wish is Wish.KEEP:
                wants.append(Want(child.start, UNLIMITED))
            elif depth < _DEEPEST_FIELD and child.is_container:
                pending.append((child, path, depth + 1))
    return Projection(fitter.job, fitter.cells).write(item, wants) if wants else None


def no_such_fields(item: Value) -> NoPageError:
    members = item.children[:20] if item.is_object else []
    if not members:
        return NoPageError("these items have no fields; leave out fields")
    keys = ", ".join(mention(unescape(member.key).decode()) for member in members)
    return NoPageError(f"no such fields; there are fields such as {keys}")
