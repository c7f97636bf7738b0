"""Fits a list: learns what its items are like, reads the question against that, and spends.

`_spend` is the order in which lines claim the budget. Each step offers its lines to the one sheet,
down to a floor that is left for the later steps.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from snugjson._pure.fit.list import describe, filler, growth, notable, picked
from snugjson._pure.fit.list.view import View
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.rules import spend as rules
from snugjson._pure.scan.document import Value

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter


def fit_list(fitter: Fitter, collection: Value, budget: int, nesting: Nesting) -> Piece | None:
    view = View(fitter, collection, budget, nesting)
    if view.room <= 0:
        return None
    view.list_every_item()
    _spend(view)
    return view.finish()


def _spend(view: View) -> None:
    asked, intent, sheet = view.asked, view.table.query.intent, view.sheet
    for_words = max(
        rules.MATCHES_PERCENT * asked.confidence // 100, rules.BRIEF_PERCENT * asked.is_brief
    )
    for_picks = rules.MATCHES_PERCENT if asked.is_read else for_words
    for_rare = rules.LEAST_PERCENT if asked.is_survey or asked.clauses else rules.NOTABLE_PERCENT
    picks, lesser = ([], []) if asked.is_survey else (asked.picks, asked.lesser_matches())
    watched = describe.watched_columns(view)
    unusual = notable.find(view, watched)
    urgent = [it for it in unusual if it.is_urgent]
    lookups, first, reserve = (
        asked.lookup_count,
        rules.FIRST_ITEMS,
        view.part(rules.RESERVE_PERCENT),
    )

    # The answer, if the question has a plain one, and the first failures.
    if view.table.sample.has_headings:
        sheet.whole(0, 0)
    # An item that stands alone may take half as much again as the related share.
    lookup_floor = max(sheet.writer.left - view.related_share() * (2 + (lookups == 1)) // 2, 0)
    picked.show(view, picks[:1], 0)
    notable.show(view, urgent[:1], view.floor(rules.NOTABLE_PERCENT) if picks else 0)
    if not lookups:
        growth.lengthen_labels(view)
    picked.show(view, picks[1 : lookups or first], lookup_floor)
    if len(asked.met) <= rules.FEW_ITEMS:
        met = [it for it in picks if it.position in asked.met]
        picked.show(view, met, reserve)
        picked.widen(view, met, view.room // 2)
    if intent.counts or intent.sums:
        describe.asked_columns(view)
    picked.feature(view, picks[:lookups], lookup_floor)
    notable.show(view, urgent[:first], view.floor(rules.NOTABLE_PERCENT))
    if lookups:
        growth.lengthen_labels(view)
    filler.set_all_names_aside(view)

    # More matches, and what is true of the whole list.
    picked.show(view, picks[: rules.MANY_ITEMS], max(view.floor(for_picks), reserve))
    if len(asked.met) <= rules.MANY_ITEMS:
        picked.widen_alike(view, picks, reserve)
    notable.show(view, unusual[:first], view.floor(for_rare))
    describe.other_columns(view, watched)
    describe.shared_values(view)
    picked.widen(view, picks[:first], view.floor(for_picks // 3))
    if asked.extreme or not asked.is_read:
        # The outermost item is the answer. Any other shows what all of them are like.
        picked.show_whole(view, picks[:1])

    # The remaining matches and failures.
    picked.show(view, picks, view.part(100 - for_picks))
    if not asked.is_survey:
        notable.show(view, urgent, view.floor(rules.URGENT_PERCENT))
        notable.feature_failures(view, unusual)
    if asked.is_read:
        picked.widen_alike(view, picks, reserve)
        picked.widen(view, picks, reserve)
    picked.show(view, lesser, view.part(100 - for_words))
    if not view.lists_all:
        picked.show(view, asked.onward(), view.floor(rules.ONWARD_PERCENT))
    if all(it.position in sheet.shown for it in picks):
        picked.show_whole(view, picks)
    notable.show(view, unusual, view.floor(for_rare if view.table.is_log else for_rare // 2))

    # Whatever else fits.
    filler.fill(view)
    growth.widen(view)
    growth.deepen(view)
