"""Finds the words of a question that are values of a column, or that ask whether it has one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from snugjson._pure.ask.clause import Clause, Queue
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import ANYWHERE, EXACT, PHRASE, SHORT, Found, Hit, within
from snugjson._pure.rank.term import Ending
from snugjson._pure.rules import ask as rules
from snugjson._pure.rules import census as census_rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import EMPTY, Content
from snugjson._pure.values import Kind, category

_LETTER = re.compile(rb"[0-9A-Za-z\x80-\xff]")


class _Said(NamedTuple):
    """A value of a column that holds some of the question's words."""

    column: Column
    value: Value
    terms: int
    # Those are all of the value.
    is_whole: bool

    @property
    def fit(self) -> int:
        """A whole value is worth a word and a half. It helps if it is an item's own, or if the
        question has a word of its key."""
        is_named = bool(self.column.profile.terms & ~self.terms)
        is_own = not self.column.is_repeated
        return 4 * self.terms.bit_count() + 6 * self.is_whole + 2 * is_named + is_own


@dataclass(slots=True)
class _Choice:
    """The values of one column that the question asks for, or that it denies."""

    column: Column
    is_denied: bool
    values: dict[Value, None]
    terms: int = 0


def clauses(
    table: Table, census: Census, found: Found, named: list[Column], spent: int
) -> list[list[Clause]]:
    """Those with a name or a denial first, then the narrowest. `spent` terms are passed over.

    After each clause come its rivals: the same words as values of other columns.
    """
    query = table.query
    denied = query.bits_of(query.intent.denied or "")
    joined = query.bits(lambda it: it.is_joined)
    wanted = ~(spent | joined | query.weak | query.implied | table.sample.list_terms)
    hits = within(found.matches, table.collection.start, table.collection.end)
    columns = _columns_hit(table, hits, wanted)
    said = []
    for column in columns:
        # Words that name one field together are no value of another.
        free = wanted
        for terms in (it.profile.terms & wanted for it in named if it is not column):
            free &= ~terms if terms.bit_count() > 1 else free
        said += _values_said(table, census, column, hits, free)
    choices = _choose(table, said, denied)
    left = wanted & ~sum(it.terms for it in choices)
    every = [_one_of(table, census, it) for it in choices]
    taken = [it.column for it in choices]
    every += [it for it in _presence(table, census, named, left, denied) if it.column not in taken]
    every = [it for it in every if it.items]
    strong = denied | query.bits_of(query.intent.names)
    every.sort(key=lambda it: (not it.terms & strong, len(it.items)))

    def with_rivals(clause: Clause) -> list[Clause]:
        rivals = (_one_of(table, census, it) for it in _rivals(said, choices, clause))
        return [clause, *(it._replace(stride=rules.ALTERNATIVE_STRIDE) for it in rivals)]

    return list(map(with_rivals, every))


def _rivals(said: list[_Said], choices: list[_Choice], clause: Clause) -> list[_Choice]:
    """The other columns that have a clause's words as whole values, unless its own is named."""
    its = [it for it in said if it.is_whole and it.terms & clause.terms]
    own = [it.fit for it in its if it.column is clause.column]
    if not own or any(it.terms == clause.terms and it.is_denied for it in choices):
        return []
    found: dict[Column, _Choice] = {}
    for it in its:
        if it.fit >= min(own) and all(choice.column is not it.column for choice in choices):
            found.setdefault(it.column, _Choice(it.column, False, {})).values[it.value] = None
    return list(found.values())


def _columns_hit(table: Table, hits: list[Hit], wanted: int) -> list[Column]:
    """The columns in which each term's first few hits stand, whole values counted apart."""
    looked_at = [0] * 2 * len(table.query.terms)
    whole_hits: dict[Column, int] = {}
    for hit in hits:
        lane = 2 * hit.term + bool(hit.traits & EXACT)
        if wanted >> hit.term & 1 and hit.traits & SHORT and looked_at[lane] < rules.LOCATED_COUNT:
            looked_at[lane] += 1
            if column := table.column_at(hit.start):
                whole_hits[column] = whole_hits.get(column, 0) + bool(hit.traits & (EXACT | PHRASE))

    def may_be_a_category(it: Column) -> bool:
        is_a_link = it.content in (Content.URL, Content.USELESS)
        # A sample can miss that items share their values, but then one is found more than once.
        least = rules.LOCATED_COUNT if it in table.roles.identity else 2
        is_a_name = it.is_unique and whole_hits[it] < least
        return not (it.is_secret or it.is_time or it.is_amount or is_a_link or is_a_name)

    found = [it for it in table.columns if it in whole_hits and may_be_a_category(it)]
    return found[: rules.CATEGORY_COUNT]


def _values_said(
    table: Table, census: Census, column: Column, hits: list[Hit], wanted: int
) -> list[_Said]:
    """Nothing, unless items share the column's values."""
    query, tally = table.query, census.tally(column, census_rules.ASKED_VALUE_COUNT)
    if not tally or len(tally.counts) * 3 > tally.holders * 2:
        return []
    codes = query.bits(lambda it: it.ending is Ending.NONE and not it.lower.isalpha())
    names, said = query.bits_of(query.intent.names) | codes, []
    for value in (count.value for count in tally.counts):
        own = [it for it in within(hits, value.start, value.end) if wanted >> it.term & 1]
        if not own or _is_nothing(value):
            continue
        terms = terms_with(evidence_of(own), ANYWHERE)
        covered = {at - value.start for it in own for at in range(it.start, it.end)}
        is_whole = all(letter.start() in covered for letter in _LETTER.finditer(value.text))
        # A part of a value stands for it only if that part is a name, or half of it.
        is_much = len(covered) * 2 + 2 >= value.length
        if is_whole or terms & names or (is_much and not terms & query.plural):
            said.append(_Said(column, value, terms, is_whole))
    if len(said) > rules.SAID_VALUE_COUNT:
        said = [it for it in said if it.is_whole]
    # A word that stands only inside values which no two items share is a word of some text.
    shared = {count.value for count in tally.counts if count.times > 1}
    if not any(it.is_whole or it.value in shared for it in said):
        return []
    return said[: 2 * rules.SAID_VALUE_COUNT]


def _choose(table: Table, said: list[_Said], denied: int) -> list[_Choice]:
    """Each word goes to the column where it fits a value best, and names all that fit as well."""
    # A value in the last turn replaces one that an earlier turn gave for the same column.
    renewed = {it.column for it in said if it.terms & ~table.query.earlier}
    said = [it for it in said if it.terms & ~table.query.earlier or it.column not in renewed]
    said.sort(key=lambda it: -it.fit)
    choices: dict[tuple[Column, bool, int], _Choice] = {}
    taken = 0
    for best in said:
        if own := best.terms & ~taken:
            column, is_denied = best.column, bool(own & denied)
            # An item can have both of two values only if it has several. Each is then a clause.
            is_apart = table.query.intent.wants_both and column.has_several and not is_denied
            key = column, is_denied, own * is_apart
            choice = choices.setdefault(key, _Choice(column, is_denied, {}))
            alike = (it for it in said if it.column is best.column and it.fit == best.fit)
            choice.values |= dict.fromkeys(it.value for it in alike if it.terms & own)
            choice.terms |= own
            taken |= own
    return list(choices.values())


def _one_of(table: Table, census: Census, choice: _Choice) -> Clause:
    column, is_denied = choice.column, choice.is_denied
    wanted = {category(value.text) for value in choice.values}
    holders = census.holders(column, lambda value: category(value.text) in wanted)
    has_several = column.has_several
    verb = ((b"is", b"is not"), (b"has", b"lacks"))[has_several][is_denied]
    others = census.others(holders)
    if is_denied and not has_several:
        # An item with no value is hardly what "not this one" asks for.
        filled = others & census.holders(column, lambda value: value.text not in EMPTY)
        if 0 < len(filled) < len(others):
            others, verb = filled, b"has a value other than"
    wording = b"%b %b" % (verb, b" or ".join(b"'%b'" % it.inside for it in choice.values))
    items, rest = (others, holders) if is_denied else (holders, others)
    clause = Clause(column, wording, items, choice.terms)
    if table.query.intent.denied is None:
        return clause
    if is_denied and has_several:
        # Of a list, "not this" may also ask for the elements that are something else.
        rest = rest & census.holders(column, lambda value: category(value.text) not in wanted)
    # What a "not" applies to is unsure, so a few items of the other side are shown too.
    stride = rules.DENIED_STRIDE if is_denied else rules.ALTERNATIVE_STRIDE
    return clause._replace(hedge=Queue.of(stride, sorted(rest)[: rules.ALTERNATIVE_ITEMS], column))


def _is_nothing(value: Value) -> bool:
    text = category(value.text).strip(b"()<>")
    return not text or text in rules.NOTHING_WORDS


def _presence(
    table: Table, census: Census, named: list[Column], terms: int, denied: int
) -> list[Clause]:
    """Clauses for words such as "archived", "not verified" and "without a licence"."""
    found, columns = [], (it for it in table.columns if it.profile.terms & terms)
    for column in sorted(columns, key=lambda it: it not in named):
        own, profile = column.profile.terms & terms, column.profile
        if not own or own.bit_count() * 2 < column.name.words or column.is_secret:
            continue
        # One value cannot tell: `NO` is also Norway.
        is_flag = column.content is Content.FLAG or (
            column.kind is Kind.FLAG and census.type(column).kind is Kind.FLAG
        )
        is_sparse = profile.filled * 2 < profile.present and own.bit_count() >= column.name.words
        if own & denied or is_flag or is_sparse:
            terms &= ~own
            items = census.holders(column, lambda it: not _is_nothing(it))
            if own & denied:
                found.append(Clause(column, b"is empty, false or 0", census.others(items)))
            elif len(items) * 2 <= census.count or column in named:
                found.append(
                    Clause(column, b"is true" if is_flag else b"is not empty, false or 0", items)
                )
    return found
