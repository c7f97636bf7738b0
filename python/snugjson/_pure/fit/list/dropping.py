"""The plan when not every item can have a row.

It keeps the notable and both ends, names as many of the rest as fit, and counts them all.
"""

from __future__ import annotations

from snugjson._pure.fit.list.plan import Fate, Plan, Planner
from snugjson._pure.job import divide
from snugjson._pure.render import join
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.markers import ELLIPSIS
from snugjson._pure.rules import share as rules


def drop_some(planner: Planner) -> Plan | None:
    job, rows, table, order = planner.job, planner.rows, planner.table, planner.order
    plan = planner.start(Fate.DROPPED)
    marker = rows.cells.markers.dropped(table.count, b" ", table.count if table.is_keyed else None)
    gap_price = job.price(marker) + job.line_break(True) + job.guess(len(b", " + ELLIPSIS))
    gaps = 1 + sum(0 < item.index < table.count - 1 for item in planner.related)
    plan.left -= gap_price * gaps
    if plan.left < -job.tokens(rules.OVERDRAFT_TOKENS):
        return None
    for column in order.when_dropping:
        plan.columns[column] = 4 * WIDE if column.is_kept else WIDE if table.is_log else NARROW
        plan.left -= rows.key_prices(column)[0]
    _count_statuses(planner, plan, divide(planner.room, rules.COUNTS_DIVISOR))
    floor = plan.left - divide(planner.room, rules.SAME_DIVISOR)
    for column in order.all:
        if column in order.with_role or column.profile.holds_match:
            planner.say_once(plan, column, plan.left - floor)

    _keep_notable(planner, plan, gap_price)
    # The two ends show what items are like and how far the list runs, which no name does.
    for row in (0, len(plan.fates) - 1):
        price = rows.price(row, plan.columns, WIDE)
        if not plan.is_shown(row) and price * rules.END_DIVISOR <= plan.left and plan.pay(price):
            plan.fates[row] = Fate.ROW
    _share_among_rows_and_names(planner, plan)
    return plan


def _count_statuses(planner: Planner, plan: Plan, allowance: int) -> None:
    """Counts status-like fields over all items, so that nobody counts from the rows shown."""
    job, table = planner.job, planner.table
    statuses = [
        column
        for column in table.columns.all
        if (column.status >= rules.COUNTED_RANK or table.is_bare or column in table.columns.named)
        and 1 < len(table.tallies.get(column, ())) <= table.count // 2
    ]
    for column in sorted(statuses, key=lambda column: -column.status)[: rules.COUNTED_COUNT]:
        tally = table.tallies[column]
        times = {count.value.inside: count.times for count in tally}
        # Values become keys, under which `1` and `"1"` could not be told apart.
        if len(times) < len(tally) or any(
            count.value.is_container or count.value.length > WIDE for count in tally
        ):
            continue
        name = table.column_name(column)
        counts = join((b'"%b":%d' % pair for pair in times.items()), is_object=True)
        opening = 1 if plan.counts else 24 if table.is_bare else 5
        price = job.tokens(opening) + job.size(name) + job.price(counts)
        if price <= allowance and plan.pay(price):
            allowance -= price
            plan.counts.append((name, counts))


def _keep_notable(planner: Planner, plan: Plan, gap_price: int) -> None:
    rows, table, share = planner.rows, planner.table, planner.notable_share
    start = plan.left

    def needs_no_gap(index: int) -> bool:
        if not 0 <= index < table.count:
            return True
        row = planner.row_of.get(table.items[index])
        return row is not None and plan.is_shown(row)

    for rank, notable in enumerate(planner.notable):
        row, index = planner.row_of[notable.item], notable.item.index
        written = planner.with_own_keys(notable, plan.columns)
        price = written[1] if written else rows.price(row, plan.columns, WIDE)
        price += gap_price * (1 - needs_no_gap(index - 1) - needs_no_gap(index + 1))
        is_urgent = notable.is_match or (notable.has_failed and not planner.order.is_survey)
        if is_urgent and not table.is_log:
            most = divide(planner.room * rules.URGENT_PERCENT, 100)
        elif notable.is_faint:
            most = share if table.is_log else divide(share, 2)
        else:
            most = share * 2 if rank < 2 else share
        # The top match or failure may overdraw. The final count still holds the budget.
        is_slack = (
            rank == 0 and is_urgent and price <= plan.left + planner.job.tokens(rules.SLACK_TOKENS)
        )
        if not is_slack and (start - plan.left + price > most or price > plan.left):
            return
        plan.left -= price
        if written:
            plan.write(row, Fate.NOTABLE, written[0])
        else:
            plan.fates[row] = Fate.ROW


def _share_among_rows_and_names(planner: Planner, plan: Plan) -> None:
    names, count = _name_prices(planner, plan), planner.table.count
    total = sum(names)
    names_all = len(names) == count and total <= divide(plan.left * _percent(planner, 100), 100)
    if names_all:
        plan.left -= total
        # While every name is paid for, a row costs only what it adds to its name.
        _keep_ends(planner, plan, names)
    else:
        coverage = min(len(names) * 100 // count, 99)
        for_names = min(total, divide(plan.left * _percent(planner, coverage), 100))
        plan.left -= for_names
        _keep_ends(planner, plan, [0] * len(plan.fates))
        plan.left += for_names
    for row, price in enumerate(names):
        if price and not plan.is_shown(row):
            if not names_all and not plan.pay(price):
                return
            plan.fates[row] = Fate.NAMED


def _name_prices(planner: Planner, plan: Plan) -> list[int]:
    """What it costs to name each row, as far as the budget reaches; zero if it needs no name."""
    rows, id_column = planner.rows, planner.table.columns.id
    every_row = range(len(plan.fates))
    has_repeats = id_column is not None and not id_column.is_unique
    seen = {rows.id(row) for row in every_row if has_repeats and plan.is_shown(row)}
    prices, total = [], 0
    for row in every_row:
        price = 0
        if not plan.is_shown(row) and (name := rows.id(row)) and name not in seen:
            price = planner.job.size(b", " + name)
            if has_repeats:
                seen.add(name)
        if (total := total + price) > plan.left:
            break
        prices.append(price)
    return prices


def _percent(planner: Planner, coverage: int) -> int:
    """The most that names may take of what is left, if they cover `coverage` percent of the items.

    Names that cover little are worth less than rows, which show what items are like.
    """
    if planner.order.is_survey:
        return 0
    if planner.table.is_log:
        return rules.LOG_NAMES_PERCENT
    return (
        rules.ALL_NAMES_PERCENT
        if coverage == 100
        else rules.MANY_NAMES_PERCENT
        if coverage >= 10
        else rules.FEW_NAMES_PERCENT
    )


def _keep_ends(planner: Planner, plan: Plan, paid: list[int]) -> None:
    """Gives rows to items from both ends in turn, while what is not yet `paid` can be."""
    rows, last_row, last_index = planner.rows, len(plan.fates) - 1, planner.table.count - 1

    def keep(row: int, index: int) -> bool:
        if rows.items[row].index != index:
            return False
        if not plan.is_shown(row):
            if not plan.pay(rows.price(row, plan.columns, WIDE) - paid[row]):
                return False
            plan.fates[row] = Fate.ROW
        return True

    is_top_open = is_bottom_open = True
    for step in range(len(plan.fates)):
        is_top_open = is_top_open and keep(step, step)
        is_bottom_open = is_bottom_open and keep(last_row - step, last_index - step)
        if not is_top_open and not is_bottom_open:
            return
