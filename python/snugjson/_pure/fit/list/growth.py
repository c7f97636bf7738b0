"""Makes the rows that there are longer: by whole labels, more columns, and whole items."""

from __future__ import annotations

import sys

from snugjson._pure.fit.list.view import View, try_each
from snugjson._pure.render.cells import LONG, NARROW, WIDE
from snugjson._pure.render.rows import Shape
from snugjson._pure.rules import spend as rules
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content

# About the length of a cell that only gives a size, such as `"[12 items]"`.
_COUNT_BYTES = 16


def lengthen_labels(view: View) -> None:
    """The first rows of a list that is all shown get their labels whole."""
    shape, floor = Shape(view.sheet.plain, NARROW, True), view.floor(rules.NOTABLE_PERCENT)
    first = range(min(view.table.count, rules.OPENING_ITEMS) * view.lists_all)
    try_each(first, lambda position: view.sheet.row(position, shape, floor))


def _rows_in_turn(view: View) -> list[int]:
    """The items that have a row: the matches, and then the rest in the list's order."""
    every = dict.fromkeys([*(it.position for it in view.asked.picks), *sorted(view.sheet.shown)])
    return list(filter(view.sheet.is_a_row, every))


def widen(view: View) -> None:
    """Gives all rows more columns and longer text, in rounds, each as much as seems to fit."""
    sheet, positions, width = view.sheet, _rows_in_turn(view), view.sheet.plain
    rounds = (
        (NARROW, rules.GOOD_PRIORITY),
        (WIDE, rules.USEFUL_PRIORITY),
        (LONG, 0),
        (rules.PROSE_CHARS, -sys.maxsize),
    )
    for limit, least_priority in rounds:
        wider = _affordable(view, Shape(width, limit), least_priority, len(positions))
        # The guess may have been too low by a column or more.
        tries = dict.fromkeys((wider, max(wider - 1, width), (wider + width) // 2, width))
        fitting = next((it for it in tries if sheet.grow_all(positions, Shape(it, limit))), None)
        if fitting is None:
            # The longer text goes to the first rows.
            all(sheet.row(it, Shape(width, limit), 0) for it in positions)
            return
        width = fitting


def _affordable(view: View, shape: Shape, least_priority: int, rows: int) -> int:
    """How many columns seem to fit in so many rows, which have the width of `shape`.

    One that is too dear gives its place to a later one, unless some row shows it already.
    """
    sheet, roles, width = view.sheet, view.table.roles, shape.width
    columns, room = sheet.rows.columns, sheet.writer.left
    for at in range(width, len(columns)):
        column = columns[at]
        price = _cell_price(view, column, shape.limit) * rows
        has_a_role = column in roles.statuses or column is roles.date or at < sheet.matched
        if price <= room and (column.priority >= least_priority or has_a_role):
            columns.insert(width, columns.pop(at))
            room, width = room - price, width + 1
        elif at < sheet.named:
            break
    return width


def _cell_price(view: View, column: Column, limit: int) -> int:
    """A guess. Digits and ids take more tokens for their length than words do."""
    length = column.profile.mean_bytes
    if length > limit and column.content in (Content.PROSE, Content.CONTAINER, Content.USELESS):
        length = limit if column.content is Content.PROSE else _COUNT_BYTES
    length *= 1 + (not column.is_single)
    length += (len(column.field.key) + len('"":')) * view.sheet.rows.as_objects
    is_dense = column.is_opaque or column.is_time or column.is_amount
    return (length // (2 if is_dense else 4) if view.job.in_tokens else length) + 1


def deepen(view: View) -> None:
    """Rows can show little of large items. What they leave goes to the inside of the first."""
    sheet, writer = view.sheet, view.sheet.writer
    if writer.left <= view.part(rules.UNSPENT_PERCENT):
        return
    positions, least = _rows_in_turn(view), view.job.tokens(rules.DEEPENED_TOKENS)
    for rank, position in enumerate(positions):
        each = max(writer.left // (len(positions) - rank), min(least, writer.left))
        if not sheet.whole(position, writer.left - each):
            if each < least:
                return
            # Lists inside items do not go deeper, or the work would multiply with each level.
            if not view.nesting.is_inline:
                sheet.shorten(position, writer.left - each)
