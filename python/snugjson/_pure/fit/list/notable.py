"""The items that are owed a row whatever the question: those that failed, or are rare."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from snugjson._pure.fit.list.view import View, try_each
from snugjson._pure.lines.line import signature
from snugjson._pure.rank.search import EXACT, Hit
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.project import Want
from snugjson._pure.render.rows import Shape
from snugjson._pure.rules import matches as matches_rules
from snugjson._pure.rules import notable as rules
from snugjson._pure.rules import spend
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.matches import Matches
from snugjson._pure.table.rare import changed_values, rare_values

# The most failing items that are compared.
_MOST_FAILING = 200


class Notable(NamedTuple):
    """An item that gets a row for the sake of a value or two in it."""

    position: int
    wants: list[Want]
    # It failed or changed, or its status is rare. Any other is merely unusual.
    is_urgent: bool
    # It says in so many words that it failed.
    has_failed: bool
    # How many earlier items are there for the very same thing.
    turn: int
    # Lower is better.
    rank: int


def find(view: View, watched: list[Column]) -> list[Notable]:
    """Best first. Every kind gets a few items before any gets more, so none crowds out the rest."""
    table, census, named = view.table, view.census, view.asked.named
    # Beside a sure answer, only trouble is worth a row.
    is_answered = view.asked.lookup_count > 0 and view.asked.confidence == 100
    columns = [it for it in watched if not is_answered or it in table.roles.statuses]
    every = [Notable(at, [], True, False, 0, 0) for at in census.totals]
    for column, times, cells in rare_values(table, census, columns, named):
        is_verdict = column is not None and column.is_verdict
        is_urgent, rank = is_verdict or column in named, times - (column.status if column else 0)
        for turn, (position, value) in enumerate(cells):
            has_failed = is_verdict and value.text == b"false"
            every.append(
                Notable(position, [Want(value.start, WIDE + 1)], is_urgent, has_failed, turn, rank)
            )
    # A mere value has nothing else by which to stand out than its size.
    for ends in filter(None, (census.ends(it) for it in columns if table.is_bare and it.is_amount)):
        lone = (cell for cell, ties in zip(ends.cells, ends.ties, strict=True) if ties == 1)
        every += (Notable(it.position, [], False, False, 0, 0) for it in lone)
    for turn, (position, values) in enumerate(islice(changed_values(table), _MOST_FAILING)):
        every.append(
            Notable(position, [Want(it.start, WIDE) for it in values], True, False, turn, 0)
        )
    every += _failed_items(table, view.fitter.found.alarms)
    every.sort(
        key=lambda it: (it.turn >= rules.FIRST_ROUND_ITEMS, not it.is_urgent, it.turn, it.rank)
    )
    return [it for it in every if it.is_urgent or not is_answered]


def show(view: View, notable: list[Notable], floor: int) -> None:
    sheet, width = view.sheet, view.unpicked_width()
    try_each(notable, lambda it: sheet.row(it.position, Shape(width, WIDE, False, it.wants), floor))


def feature_failures(view: View, notable: list[Notable]) -> None:
    """The failed items show why they failed, if there is enough for every one of them."""
    # In a log, a rare level is how a line says that it failed.
    failing = (it for it in notable if it.has_failed or (it.is_urgent and view.table.is_log))
    sheet, failed = view.sheet, dict.fromkeys(it.position for it in failing)
    each = max(sheet.writer.left - view.floor(spend.NOTABLE_PERCENT), 0) // max(len(failed), 1)
    for position in failed if each >= view.job.tokens(spend.SHORTENED_TOKENS) else ():
        if not sheet.whole(position, floor := max(sheet.writer.left - each, 0)):
            sheet.shorten(position, floor)


def _failed_items(table: Table, alarms: list[Hit]) -> Iterator[Notable]:
    text, is_log = table.collection.root.text, table.is_log
    failing = Matches(table, alarms, 0, matches_rules.LEAST_SCORE)
    turns: Counter[bytes] = Counter()
    for match in failing.ranked[:_MOST_FAILING]:
        for hit in failing.best_hits(match.item)[:1]:
            is_stated = bool(hit.traits & EXACT) and match.score >= rules.STATED_FAILURE_SCORE
            # Outside a log, a failure in passing is only a subject, such as a bug's title.
            if not is_stated and not is_log:
                continue
            rest = text[hit.start : min(match.item.end, hit.start + rules.FAILURE_BYTES)]
            # What follows says which failure it is, unless so many have it that they are one kind.
            if not is_log and match.score < rules.DISTINCT_FAILURE_SCORE:
                rest = rest.partition(b'"')[0]
            what = signature(rest, 0, len(rest))
            has_failed = is_stated and (is_log or text.startswith(b'"', hit.end))
            wants = [Want.around(hit)]
            yield Notable(
                match.item.index, wants, has_failed, has_failed, turns[what], -match.score
            )
            turns[what] += 1
