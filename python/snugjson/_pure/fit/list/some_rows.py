"""The plan when not every item can have a row.

It gives the most notable item, facts about them all, the other notable items, and then the start
of the list and a little of its end.
"""

from __future__ import annotations

from snugjson._pure.fit.list.facts import Facts
from snugjson._pure.fit.list.ids import Ids
from snugjson._pure.fit.list.pick import Reason
from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.job import divide
from snugjson._pure.paths import Wish
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.rows import Style
from snugjson._pure.rules import share as rules

# Markers are priced for a gap of at most this many items, since few gaps are wider.
_TYPICAL_GAP = 999


def show_some(planner: Planner) -> Plan | None:
    rows, order, limit = planner.rows, planner.known.order, WIDE if planner.table.is_log else NARROW
    columns = {
        it: 2 * rules.LONG_CHARS if it.wish is Wish.KEEP else limit for it in order.when_dropping()
    }
    plan = planner.start(Fate.DROPPED, Style(columns, WIDE))
    keeper = _Keeper(planner, plan)
    plan.left -= keeper.gap_price * len(list(planner.gaps(plan)))
    if plan.left < -planner.job.tokens(rules.OVERDRAFT_TOKENS):
        return None
    plan.left -= sum(rows.key_prices(column)[0] for column in columns)
    facts, wants_all = Facts(planner, plan), order.is_survey or order.wants_all_names
    keeper.keep_notable(1)
    # If the question is what there is, a whole list of names answers it, and so comes first.
    all_names = Ids(planner, plan, all_names=True) if order.wants_all_names else None
    least = min(planner.job.tokens(rules.LEAST_FACTS_TOKENS), divide(planner.room, 3))
    usual = max(least, divide(planner.room, rules.DROPPING_FACTS_DIVISOR))
    facts.state(divide(planner.room, rules.SURVEY_FACTS_DIVISOR) if wants_all else usual)
    facts.name_hidden_fields()
    keeper.keep_notable(None)
    # The two ends show what items are like and how far the list runs, which no id does.
    for row in (0, len(rows.items) - 1):
        floor = plan.left - divide(plan.left, rules.END_DIVISOR)
        keeper.keep(row, Fate.ROW if row else Fate.LONG_ROW, floor)
    ids = all_names if all_names and all_names.held else Ids(planner, plan, all_names=False)
    keeper.keep_ends(ids)
    ids.name_gaps()
    return plan


class _Keeper:
    def __init__(self, planner: Planner, plan: Plan) -> None:
        self._planner, self._plan = planner, plan
        job, table = planner.job, planner.table
        marker = planner.rows.cells.markers.dropped(
            min(table.count, _TYPICAL_GAP), b"", 1 if table.is_keyed else None
        )
        self.gap_price = job.price(marker) + job.line_break(True)

    def keep(self, row: int, fate: Fate, floor: int) -> bool:
        """Gives a row to an item, if at least `floor` is left after it. Says if it is shown."""
        planner, plan, rows, table = (
            self._planner,
            self._plan,
            self._planner.rows,
            self._planner.table,
        )
        if plan.is_shown(row):
            return True
        index = rows.items[row].index
        # The row splits a gap, shortens it, or closes it.
        joins = sum(
            not 0 <= at < table.count or planner.is_shown(plan, table.items[at])
            for at in (index - 1, index + 1)
        )
        style = planner.long(plan.style) if fate is Fate.LONG_ROW else plan.style
        price = rows.price(row, style) + rows.focus_price(row, style, plan.focus.get(row, ()))
        price += self.gap_price * (1 - joins)
        if plan.left - price < floor:
            return False
        plan.left, plan.fates[row] = plan.left - price, fate
        return True

    def keep_notable(self, count: int | None) -> None:
        """Gives rows to the first `count` notable items, as far as their shares allow."""
        planner, plan = self._planner, self._plan
        start, share, is_log = plan.left, planner.notable_share, planner.table.is_log
        closed: set[Reason] = set()
        for rank, (row, notable) in enumerate(planner.notable_rows[:count]):
            is_asked = notable.reason is Reason.ASKED
            is_urgent = is_asked or (notable.has_failed and not planner.known.order.is_survey)
            if is_asked and planner.known.confidence == 100:
                most = divide(planner.room * rules.ASKED_PERCENT, 100)
            elif is_asked or (is_urgent and not is_log):
                most = divide(planner.room * rules.URGENT_PERCENT, 100)
            elif rank < rules.FIRST_NOTABLE_ITEMS // 2:
                most = share * 2
            else:
                most = divide(share, 2) if notable.reason is Reason.RARE and not is_log else share
            # Markers are priced high, so the top match or failure may overdraw a little. The final
            # count still holds the budget.
            slack = -planner.job.tokens(rules.SLACK_TOKENS)
            floor = slack if rank == 0 and is_urgent else max(start - most, 0)
            fate = Fate.LONG_ROW if rank < rules.OPENING_ITEMS else Fate.ROW
            plan.focus[row] = notable.focus
            if notable.reason in closed or not self.keep(row, fate, floor):
                closed.add(notable.reason)
                del plan.focus[row]

    def keep_ends(self, ids: Ids) -> None:
        """Gives rows to items from both ends while they can be paid for.

        Results are mostly ranked, so the start gets more turns, except in a log.
        """
        items, table = self._planner.rows.items, self._planner.table
        turns = 1 if table.is_log else rules.START_TURN_COUNT
        taken, is_open = [0, 0], [True, True]
        while any(is_open) and sum(taken) < len(items):
            side = int(not is_open[0] or (is_open[1] and taken[0] > taken[1] * turns))
            row = len(items) - 1 - taken[1] if side else taken[0]
            index = table.count - 1 - taken[1] if side else taken[0]
            fate = (
                Fate.LONG_ROW
                if index < rules.OPENING_ITEMS and not ids.stand_for_rows
                else Fate.ROW
            )
            # An item that gets a row no longer needs its id in a marker.
            saved = 0 if self._plan.is_shown(row) else ids.price_of(index)
            is_open[side] = items[row].index == index and self.keep(row, fate, -saved)
            if is_open[side]:
                ids.release(saved)
                taken[side] += 1
