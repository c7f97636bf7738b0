"""Writes a list as its plan says: the header, the items, and a marker for each gap."""

from __future__ import annotations

from functools import partial

from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.fit.list.summary import explanation, summary
from snugjson._pure.render import join
from snugjson._pure.render.header import Header


def write(planner: Planner, plan: Plan) -> bytes:
    table, rows, fitter = planner.table, planner.rows, planner.known.fitter
    # Each member, by the index of its first item.
    members: dict[int, bytes] = {}
    if planner.explains or plan.facts or plan.hidden or (not table.is_bare and plan.shown):
        members[-1] = _header(planner, plan).write(fitter.markers, table.is_keyed)
    for number, gap in enumerate(planner.gaps(plan), 1):
        ids = plan.gap_ids.get(gap.start, b"")
        members[gap.start] = fitter.markers.dropped(
            len(gap), ids, number if table.is_keyed else None
        )
    styles = {Fate.ROW: plan.style, Fate.LONG_ROW: planner.long(plan.style)}
    for row, (item, fate) in enumerate(zip(rows.items, plan.fates, strict=True)):
        if fate in styles:
            members[item.index] = item.label + rows.write(
                row, styles[fate], plan.focus.get(row, ())
            )
        elif fate is not Fate.DROPPED:
            text = item.text if fate is Fate.WHOLE else planner.picks.featured[item].text
            members[item.index] = item.label + text
    is_apart = not table.is_bare or fitter.is_main(table.collection)
    one_a_line = is_apart and not planner.known.nesting.is_inline
    return join(
        map(members.__getitem__, sorted(members)), is_object=table.is_keyed, one_a_line=one_a_line
    )


def _header(planner: Planner, plan: Plan) -> Header:
    table = planner.table
    rows = [row for row, fate in enumerate(plan.fates) if fate in (Fate.ROW, Fate.LONG_ROW)]
    text = summary(planner.known, planner.picks, plan.fates.count(Fate.WHOLE), len(rows))
    if planner.explains:
        text += explanation(
            planner.known, partial(planner.is_shown, plan), plan.shown < table.count
        )
    has_rows = not planner.rows.as_objects and any(planner.rows.has_columns[row] for row in rows)
    names = [table.column_name(column) for column in plan.style.columns] if has_rows else []
    return Header(text, names, [(it.part, it.name, it.value) for it in plan.facts], plan.hidden)
