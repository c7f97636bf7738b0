"""Fits a list: related items first, then a short form of every other, and only then drops."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snugjson._pure.fit.list.dropping import drop_some
from snugjson._pure.fit.list.order import Order
from snugjson._pure.fit.list.pick import (
    Allowance,
    Notable,
    Related,
    fit_failed_items,
    notable_items,
    related_items,
)
from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.fit.list.tiers import show_all
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.fit.record import fit_record
from snugjson._pure.job import Job, divide
from snugjson._pure.render import Header, join
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.markers import ELLIPSIS, counted
from snugjson._pure.render.rows import Rows
from snugjson._pure.rules import matches as matches_rules
from snugjson._pure.rules import share as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.matches import Matches

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter


def fit_list(fitter: Fitter, collection: Value, budget: int, nesting: Nesting) -> Piece | None:
    job, hits = fitter.job, fitter.found.matches
    table = Table(job, collection, nesting.path, hits)
    table.take_census()
    # The list's own name says what every item is, not which is wanted.
    matches = Matches(table, hits, table.list_terms, matches_rules.LEAST_SCORE)
    matches.weigh_identity()
    order = Order(table, matches.is_survey(job.query))

    related: Related = {}
    if matches.ranked:
        allowance = _allowance(fitter, table, matches, order, budget)
        related = related_items(fitter, matches, allowance, nesting)
    room = budget - job.brackets - job.line_break(False)
    room -= sum(piece.price for piece in related.values())
    if not table.is_bare:
        room -= job.size(_summary(table, related, matches.equals, 0, table.count - 1)) + job.tokens(
            8
        )

    notable = notable_items(fitter, table, None if order.is_survey else matches, related)
    failed = fit_failed_items(
        fitter, notable, 0 if order.is_survey else room // rules.FAILURES_DIVISOR, nesting
    )
    room -= sum(piece.price for piece in failed.values())
    notable = [own for own in notable if own.item not in failed]
    # The failures are planned for like the items that were asked for.
    featured = related | failed
    items = _window(job, table, room, featured, notable)
    has_array = any(piece.text.startswith(b"[") for piece in featured.values())
    rows = Rows(job, fitter.cells, table, items, beside_arrays=has_array)
    planner = Planner(job, rows, order, featured, notable, room)
    if not (plan := show_all(planner) or drop_some(planner)):
        return None

    if plan.shown == table.count and plan.left * rules.UNSPENT_DIVISOR > budget:
        is_sharing = (
            plan.left * 100 > budget * rules.UNSPENT_PERCENT
            and not related
            and table.count <= rules.SHARING_ITEMS
        )
        if is_sharing and (piece := fit_record(fitter, collection, table.count, budget, nesting)):
            return piece
        _make_whole(fitter, rows, matches, plan)
    is_main = fitter.is_main(collection)
    text = join(
        [*_header(rows, plan, related, failed, matches.equals, nesting), *_members(rows, plan)],
        is_object=table.is_keyed,
        one_a_line=not nesting.is_inline and (is_main or not table.is_bare),
    )
    return Piece(text, budget - plan.left, shown=plan.shown * is_main)


def _allowance(
    fitter: Fitter, table: Table, matches: Matches, order: Order, budget: int
) -> Allowance:
    """The related share, which one clear best match may pass.

    Lesser matches get only what the rows that identify every item leave; in a survey, so does the
    best.
    """
    job, ranked = fitter.job, matches.ranked
    share = divide(budget * job.options.related_share, 1000)
    rows = Rows(job, fitter.cells, table, table.sample)
    columns = dict.fromkeys(order.identity, WIDE)
    sample_price = sum(rows.price(row, columns, WIDE) for row in range(len(table.sample)))
    unclaimed = (
        budget
        - job.tokens(rules.HEADER_TOKENS)
        - sample_price * table.count // len(table.sample) * 21 // 20
    )
    if order.is_survey:
        best = min(unclaimed, share) if unclaimed > 0 else 0
        return Allowance(best, best, job.tokens(rules.SURVEY_TOKENS))
    best = share
    if len(ranked) == 1 or ranked[1].score * rules.CLEAR_PERCENT <= ranked[0].score * 100:
        best = max(
            min(
                divide(share * rules.CLEAR_SHARE_PERCENT, 100),
                divide(budget * rules.CLEAR_BUDGET_PERCENT, 100),
            ),
            share,
        )
    most = budget - job.tokens(rules.BARE_FRAME_TOKENS if table.is_bare else rules.FRAME_TOKENS)
    lesser = min(unclaimed, share) if unclaimed > 0 else share
    return Allowance(min(best, most), min(lesser, most), job.tokens(rules.LEAST_MATCH_TOKENS))


def _window(
    job: Job, table: Table, room: int, related: Related, notable: list[Notable]
) -> list[Value]:
    """The items that could be shown or named: the featured, and enough from each end."""
    if table.is_keyed:
        shortest = sum(len(item.label) for item in table.sample) // len(table.sample)
    elif table.columns.id and not table.is_log:
        shortest = table.columns.id.profile.mean_bytes
    elif not table.columns.id and table.is_bare:
        shortest = min(table.collection.length // table.count, 20)
    else:
        shortest = 8
    most = max(room, 0) // (job.guess(shortest) // 2 + 1) + 2
    items = {*table.items[:most], *table.items[-(most // 2) :], *related}
    items.update(own.item for own in notable)
    return sorted(items, key=lambda item: item.index)


def _make_whole(fitter: Fitter, rows: Rows, matches: Matches, plan: Plan) -> None:
    """Spends what no further column could use on whole items: the matches, then from the start."""
    job = fitter.job
    plan.left -= job.tokens(8)
    for item in (*(match.item for match in matches.ranked), *rows.items):
        if plan.fates[item.index] is not Fate.ROW or not item.is_object:
            continue
        frame = job.label_price(item.label) + job.line_break(item.has_key)
        room = plan.left + rows.price(item.index, plan.columns, plan.bare_limit) - frame
        if not (piece := fitter.whole(item, room)):
            return
        plan.left = room - piece.price
        plan.write(item.index, Fate.WHOLE, piece.text)


def _header(
    rows: Rows, plan: Plan, related: Related, failed: Related, equals: int, nesting: Nesting
) -> list[bytes]:
    """The header, if the list needs one."""
    table, others = rows.table, plan.shown - len(related)
    is_explained = not table.is_bare and (others > 0 or (bool(related) and not nesting.is_inline))
    if not (is_explained or plan.counts or plan.same):
        return []
    has_rows = not rows.as_objects and any(rows.has_columns[row] for row in plan.rows())
    names = [table.column_name(column) for column in plan.columns] if has_rows else []
    whole = plan.fates.count(Fate.WHOLE) + sum(piece.is_whole for piece in failed.values())
    summary = _summary(table, related, equals, whole, others - whole)
    header = Header(summary, names, plan.same, plan.counts)
    return [header.write(rows.cells.markers, table.is_keyed)]


def _members(rows: Rows, plan: Plan) -> list[bytes]:
    """The items that are shown, with a marker for each gap between them."""
    table = rows.table
    members: list[bytes] = []
    names: list[bytes] = []

    def close_gap(start: int, end: int) -> None:
        if start < end:
            if 0 < len(names) < end - start:
                names.append(ELLIPSIS)
            keyed_at = start if table.is_keyed else None
            members.append(rows.cells.markers.dropped(end - start, b", ".join(names), keyed_at))
            names.clear()

    shown_until = 0
    for row, (item, fate) in enumerate(zip(rows.items, plan.fates, strict=True)):
        if plan.is_shown(row):
            close_gap(shown_until, item.index)
            shown_until = item.index + 1
            text = plan.texts.get(row) or rows.write(row, plan.columns, plan.bare_limit)
            members.append(item.label + text)
        elif fate is Fate.NAMED and (name := rows.id(row)):
            names.append(name)
    close_gap(shown_until, table.count)
    return members


def _summary(table: Table, related: Related, equals: int, others_whole: int, short: int) -> bytes:
    """`243 items: 1 related to the call is whole, 79 show short fields`."""
    whole = sum(piece.is_whole for piece in related.values())
    parts: list[str] = []
    for count, state in ((whole, "whole"), (len(related) - whole, "shortened")):
        if count:
            among = f" of {equals}" if equals > len(related) else ""
            what = "" if parts else f"{among} related to the call"
            parts.append(f"{count}{what} {'is' if count == 1 else 'are'} {state}")
    if others_whole:
        more = " more" if parts else ""
        parts.append(f"{others_whole}{more} {'is' if others_whole == 1 else 'are'} whole")
    if short == table.count:
        parts.append("all show short fields")
    elif short:
        parts.append(f"{short} {'shows' if short == 1 else 'show'} short fields")
    return counted(table.count, "item") + (f": {', '.join(parts)}" if parts else "").encode()
