"""The lines of the items that the question picks out."""

from __future__ import annotations

from itertools import takewhile

from snugjson._pure.ask.clause import Pick
from snugjson._pure.fit.list.view import View, try_each
from snugjson._pure.rank.search import SHORT
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.project import Want
from snugjson._pure.render.rows import Shape
from snugjson._pure.rules import spend as rules


def show(view: View, picks: list[Pick], floor: int) -> None:
    """Rows that say why they are there. Prose that matches is whole, if it is not very long."""
    sheet, longest = view.sheet, view.job.hopeless_length(view.room) // rules.PROSE_DIVISOR
    prose = max(min(longest, rules.PROSE_CHARS), WIDE)

    def show_one(pick: Pick) -> bool:
        if pick.position in sheet.explained:
            return True
        shape = Shape(sheet.matched, WIDE, True, _why(view, pick, prose))
        if sheet.row(pick.position, shape, floor):
            sheet.explained.add(pick.position)
            return True
        return sheet.row(pick.position, Shape(sheet.matched, NARROW), floor)

    try_each(picks, show_one)


def _why(view: View, pick: Pick, limit: int) -> list[Want]:
    """The values for which an item was picked."""
    asked, item = view.asked, view.table.items[pick.position]
    value = pick.value or (pick.column and pick.column.field.first_in(item))
    # Words that may well match by chance are worth no passage of a long text.
    is_meant = asked.confidence >= rules.PASSAGE_CONFIDENCE or asked.is_brief
    hits = (it for it in asked.matches.best_hits(item) if is_meant or it.traits & SHORT)
    wants = [Want(value.start, WIDE)] if value else []
    return wants + [Want(it.start, limit, it, True) for it in hits]


def _wider_by(view: View, extra: int) -> int:
    """The width of a match with so many more columns, but for links and such at their end."""
    columns, least = view.sheet.rows.columns, view.sheet.matched
    more = takewhile(
        lambda it: it.priority >= rules.USEFUL_PRIORITY or it.status or it.is_time,
        columns[least : least + extra],
    )
    return least + len(list(more))


def widen(view: View, picks: list[Pick], floor: int) -> None:
    """A few more columns, since the question may want one that it does not name."""
    sheet = view.sheet
    shape = Shape(_wider_by(view, rules.EXTRA_COUNT), WIDE)
    shown = (it.position for it in picks if it.position in sheet.shown)
    try_each(shown, lambda position: sheet.row(position, shape, floor))


def widen_alike(view: View, picks: list[Pick], floor: int) -> None:
    """The same further columns for all the items that meet the clauses, as many as fit."""
    sheet = view.sheet
    met = [
        it.position for it in picks if it.position in view.asked.met and sheet.is_a_row(it.position)
    ]
    for extra in (rules.EXTRA_COUNT, rules.EXTRA_COUNT // 2, 1):
        if sheet.grow_all(met, Shape(_wider_by(view, extra), NARROW), floor):
            return


def feature(view: View, picks: list[Pick], floor: int) -> None:
    """The few items that the question is about: whole, or else wide and shortened from inside."""
    sheet, writer, job = view.sheet, view.sheet.writer, view.job
    each = max(writer.left - floor, 0) // max(len(picks), 1)
    picks = [it for it in picks if not sheet.whole(it.position, max(writer.left - each, floor))]
    widen(view, picks, floor)
    contenders = min(len(picks), max(writer.left - floor, 0) // job.tokens(rules.DEEPENED_TOKENS))
    for rank, pick in enumerate(picks):
        own = max(writer.left - floor, 0) // max(contenders - rank, 1)
        if not sheet.whole(pick.position, floor) and own >= job.tokens(rules.SHORTENED_TOKENS):
            sheet.shorten(pick.position, writer.left - own)


def show_whole(view: View, picks: list[Pick]) -> None:
    """The best matches are whole, while all of their lines stay within the related share."""
    sheet, writer, share = view.sheet, view.sheet.writer, view.related_share()
    for rank, (position, *_) in enumerate(picks):
        # A few items with their keys show what a row stands for. More would say nothing new.
        if rank >= rules.FIRST_ITEMS and sheet.has_every_value(position):
            continue
        sheet.whole(position, max(writer.left + writer.price_at(position) - share, 0))
        if position not in sheet.shown or sheet.is_a_row(position):
            return
        share -= writer.price_at(position)
