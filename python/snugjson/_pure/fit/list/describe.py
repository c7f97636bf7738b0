"""Chooses the columns that the header states facts about."""

from __future__ import annotations

from collections.abc import Iterator

from snugjson._pure.ask.guess import guesses
from snugjson._pure.fit.list.facts import Facts
from snugjson._pure.fit.list.view import View
from snugjson._pure.render.cells import NARROW, WIDE
from snugjson._pure.render.header import Fact
from snugjson._pure.rules import spend as rules
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content
from snugjson._pure.values import Kind


def watched_columns(view: View) -> list[Column]:
    """The columns that are worth reading from every item, best first."""
    table, asked, counts = view.table, view.asked, view.table.query.intent.counts

    def is_telling(it: Column) -> bool:
        profile = it.profile
        # Looking into nested lists costs a pass over most of the text, which few fields repay.
        is_cheap = not it.is_repeated or it.is_verdict or it.is_keyless
        has_an_order = (it.is_time or it.is_amount) and it is not table.roles.id
        is_a_category = profile.distinct < profile.present and profile.mean_bytes <= WIDE
        is_a_path = it in table.roles.identity and it.name.is_path
        # A sample cannot show that items share the values of a column that has very many.
        is_brief = it.content in (Content.TOKEN, Content.PROSE) and profile.mean_bytes <= NARROW
        is_usable = is_cheap and profile.filled * 4 >= table.sample.records and not it.is_opaque
        return is_usable and (has_an_order or is_a_category or is_a_path or (counts and is_brief))

    telling = list(filter(is_telling, table.columns))
    if counts:
        # Words that items share are what people count by.
        telling.sort(
            key=lambda it: (it.kind is not Kind.TEXT, it.looks_constant, not it.is_categorical)
        )
    every = dict.fromkeys([*asked.named, *asked.used, *table.roles.statuses, *telling])
    return [it for it in every if it in table.columns and not it.is_secret][: _most_columns(view)]


def _most_columns(view: View) -> int:
    return rules.WATCHED_COUNT // (1 + (view.table.count > rules.HUGE_ITEMS))


def _constant_columns(view: View) -> list[Column]:
    """The columns that seem to have one value, the most telling first."""
    constant = [it for it in view.table.columns if it.looks_constant and view.table.can_show(it)]
    constant.sort(key=lambda it: not (it.status or it.profile.terms or it.profile.holds_match))
    return constant[: _most_columns(view)]


def asked_columns(view: View) -> None:
    """For a question that asks for a count or a sum: over the items that it means, and over all."""
    asked, facts = view.asked, Facts(view.table, view.census, view.fitter.cells)
    stated = [it.column for it in asked.clauses]
    columns = [it for it in asked.named if it not in stated and not it.is_secret]
    summed = next((it for it in columns if it.is_amount and view.table.query.intent.sums), None)
    if view.table.query.intent.sums and not summed:
        amounts = guesses(view.table, (it for it in view.table.columns if it.is_amount), "")
        summed = amounts[0].column if amounts else None
        columns += filter(None, [summed])
    is_many = rules.FIRST_ITEMS < len(asked.met) < view.census.count

    def each_fact() -> Iterator[Fact | None]:
        for among in (asked.met, None) if is_many else (None,):
            yield from (facts.about(it, True, among) for it in columns)
            groups = (it for it in columns if not (it.is_amount or it.is_time))
            yield from (facts.sums(summed, it, among) for it in groups if summed)

    view.heading.state(view.sheet, each_fact(), view.floor(rules.ASKED_FACTS_PERCENT))


def other_columns(view: View, watched: list[Column]) -> None:
    asked, table, sheet = view.asked, view.table, view.sheet
    facts, in_rows = Facts(table, view.census, view.fitter.cells), sheet.rows.columns[: sheet.plain]

    def is_news(it: Column) -> bool:
        """Rows of all items show most things themselves."""
        is_shown = not it.is_repeated if table.is_bare else it in in_rows
        matters = it in asked.named or it.status > 0 or it.is_keyless or table.query.intent.counts
        return not view.census.constant(it) and (not view.lists_all or (matters and not is_shown))

    can_show_matches = 0 < len(asked.met) <= rules.MANY_ITEMS
    rows_matter_more = (
        can_show_matches or asked.is_survey or asked.lookup_count or view.lists_all or view.ids
    )
    share = view.part(rules.LEAST_PERCENT if rows_matter_more else rules.FACTS_PERCENT)
    if not (view.lists_all or can_show_matches) or table.is_bare:
        share = max(share, min(view.job.tokens(rules.LEAST_FACTS_TOKENS), view.room // 3))
    floor = max(sheet.writer.left - share * (1 + table.query.intent.counts), 0)
    # Of many matches, what they are like says more than what all items are like.
    among = asked.met if len(asked.met) > rules.MANY_ITEMS else None
    stated = [it.column for it in asked.clauses]
    each_fact = (
        facts.about(it, it in asked.named, None if it in stated else among)
        for it in watched
        if is_news(it)
    )
    view.heading.state(sheet, each_fact, floor)


def shared_values(view: View) -> None:
    """What all items share. It also sets aside room to name the fields that stay hidden."""
    table, sheet, job = view.table, view.sheet, view.job
    if table.is_bare or sheet.rows.as_objects:
        return
    facts, share = Facts(table, view.census, view.fitter.cells), view.part(rules.LEAST_PERCENT)
    constant = [it for it in _constant_columns(view) if it not in sheet.rows.columns]
    floor = sheet.writer.left - max(share, max(sheet.writer.left, 0) // 8 * view.lists_all)
    view.heading.state(sheet, map(facts.same, constant), max(floor, 0))
    share = min(share, job.tokens(rules.HIDDEN_TOKENS))
    if share >= job.tokens(rules.LEAST_HIDDEN_TOKENS) and sheet.writer.pay(share, 0):
        view.hidden_share = share
