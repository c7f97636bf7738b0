"""Fits a list in four steps.

It learns what the items are like, picks those that must not be lost, plans what becomes of each,
and writes that down.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from snugjson._pure.fit.list.all_rows import show_all
from snugjson._pure.fit.list.learn import List
from snugjson._pure.fit.list.pick import Picks, feature_the_start, pick
from snugjson._pure.fit.list.plan import Planner
from snugjson._pure.fit.list.some_rows import show_some
from snugjson._pure.fit.list.write import write
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.fit.record import fit_record
from snugjson._pure.rules import share as rules
from snugjson._pure.scan.document import Value

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter


def fit_list(fitter: Fitter, collection: Value, budget: int, nesting: Nesting) -> Piece | None:
    known = List(fitter, collection, nesting)
    picks = pick(known, budget)
    if not (piece := _fit_picked(known, collection, picks, budget)):
        return None
    # Rows can show little of very large items. What they leave goes to the inside of the first.
    # Lists inside items get no second try, or the work would double with each level.
    spare = budget - piece.price
    is_unspent = spare * 100 > budget * rules.UNSPENT_PERCENT and not nesting.is_inline
    if is_unspent and (more := feature_the_start(known, picks, spare)):
        return _fit_picked(known, collection, more, budget) or piece
    return piece


def _fit_picked(known: List, collection: Value, picks: Picks, budget: int) -> Piece | None:
    fitter, nesting = known.fitter, known.nesting
    planner = Planner(known, picks, budget)
    if not (plan := show_all(planner) or show_some(planner)):
        return None
    # If the rows of a short list leave much of the budget, its items are large and unlike. Sharing
    # the budget among them, as among the fields of a record, then shows more.
    is_sharing = (
        plan.left * 100 > budget * rules.UNSPENT_PERCENT
        and not picks.related
        and budget // known.table.count >= fitter.job.tokens(rules.SHARING_TOKENS)
        and plan.shown == known.table.count <= rules.SHARING_ITEMS
    )
    if is_sharing:
        nesting = nesting._replace(identity=known.table.identity(known.table.items))
        if piece := fit_record(fitter, collection, plan.shown, budget, nesting):
            return piece
    planner.spend_the_rest(plan)
    return Piece(
        write(planner, plan), budget - plan.left, shown=plan.shown * fitter.is_main(collection)
    )
