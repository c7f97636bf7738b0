"""Spends what is left on the items that nothing singles out: on rows, or on their ids alone."""

from __future__ import annotations

from snugjson._pure.fit.list.ids import Ids
from snugjson._pure.fit.list.view import View, try_each
from snugjson._pure.rank.search import within
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.rows import Shape
from snugjson._pure.rules import spend as rules
from snugjson._pure.table.profile import Content


def _names_would_do(view: View) -> bool:
    """Whether the ids are names, and no other field is asked for."""
    table, column = view.table, view.table.roles.id
    is_a_name = (
        column is not None and column.content is not Content.INTEGER and not column.is_opaque
    )
    return (table.is_keyed or is_a_name) and all(it is column for it in view.order.wanted)


def set_all_names_aside(view: View) -> None:
    """If the question is what there is, a whole list of names answers it."""
    query, asked = view.table.query, view.asked
    is_for_all = (query.intent.is_about_all or query.plural != 0) and asked.is_a_question
    is_open = not (view.lists_all or asked.lookup_count or asked.is_read)
    if is_open and is_for_all and _names_would_do(view):
        _set_ids_aside(view, rules.NAMES_PERCENT, False)


def _set_ids_aside(view: View, percent: int, takes_a_part: bool) -> None:
    writer = view.sheet.writer
    ids = Ids(view.job, view.table, max(writer.left, 0) * percent // 100, takes_a_part)
    if ids.price and writer.pay(ids.price, 0):
        view.ids = ids


def fill(view: View) -> None:
    table, sheet, writer = view.table, view.sheet, view.sheet.writer
    if view.lists_all:
        return
    # If a field of every item is asked for and many lack it, those that have it come first.
    column = view.order.wanted[0] if view.order.wanted and view.asked.is_survey else None
    if column and column.profile.present * 4 < table.sample.records * 3:
        narrow, floor = Shape(view.unpicked_width(), NARROW), view.part(rules.LEAST_PERCENT)
        try_each(view.census.cells(column.field), lambda it: sheet.row(it.position, narrow, floor))
    # In a log, any word of failure is worth more than the routine around it.
    if table.is_log:
        wide, floor = Shape(view.unpicked_width(), WIDE), max(writer.left, 0) // 2
        alarms = within(view.fitter.found.alarms, table.collection.start, table.collection.end)
        try_each(alarms, lambda hit: sheet.row(table.item_at(hit.start).index, wide, floor))
    # The two ends show what items are like and how far the list runs, which no id does.
    for position in (0, table.count - 1):
        sheet.row(position, Shape(view.unpicked_width(), WIDE), max(writer.left, 0) * 2 // 3)
    _choose_markers(view)
    stand_for_rows = _names_would_do(view) and not table.roles.label
    if view.marks_each_gap and not view.ids:
        percent = rules.NAMES_PERCENT if stand_for_rows else rules.IDS_PERCENT
        _set_ids_aside(view, percent, stand_for_rows)
    # More of the very same would tell nothing.
    if table.is_bare or not all(map(view.census.constant, table.columns)):
        _fill_from_the_ends(view, 0 if stand_for_rows else rules.OPENING_ITEMS)


def _choose_markers(view: View) -> None:
    """One marker has been paid for. Each gap gets its own if that is cheap, or has ids to give."""
    writer = view.sheet.writer
    allowance = min(writer.left, max(view.part(rules.GAPS_PERCENT), 2 * view.gap_price))
    more = (writer.gap_count - 1) * view.gap_price
    view.marks_each_gap = more <= max(allowance, 0) or view.ids is not None
    if view.marks_each_gap:
        writer.left += view.gap_price
        writer.charge_for_gaps(view.gap_price)
    else:
        writer.left -= view.job.tokens(rules.GAPS_TOKENS)


def _fill_from_the_ends(view: View, long_labels: int) -> None:
    """Results are mostly ranked, so the start gets more turns, except in a log."""
    table, sheet, ids = view.table, view.sheet, view.ids
    limit = WIDE if table.is_log or table.is_bare else NARROW
    turns = 1 if table.is_log else rules.START_TURN_COUNT
    taken, is_open = [0, 0], [True, True]
    while any(is_open) and sum(taken) < table.count:
        side = int(not is_open[0] or (is_open[1] and taken[0] > taken[1] * turns))
        position = table.count - 1 - taken[1] if side else taken[0]
        if position not in sheet.shown:
            # An item that gets a row no longer needs its id in a marker.
            saved = ids.price_of(position) if ids else 0
            shape = Shape(view.unpicked_width(), limit, position < long_labels)
            is_open[side] = sheet.row(position, shape, -saved)
            if ids and is_open[side]:
                ids.price -= saved
                sheet.writer.left += saved
        taken[side] += is_open[side]
