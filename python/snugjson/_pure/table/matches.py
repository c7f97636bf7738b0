"""Ranks the items of one list against the query."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from operator import or_

from snugjson._pure.rank import Evidence, Rarity, evidence_of, having, log2, only, terms_with
from snugjson._pure.rank.search import ANYWHERE, EXACT, KEY, PHRASE, SHORT, Found, Hit, within
from snugjson._pure.rules import matches as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import Grid

# How many of an item's hits are compared to find its best.
_MOST_HITS = 64


@dataclass(slots=True)
class Match:
    item: Value
    score: int
    evidence: Evidence

    @property
    def terms(self) -> int:
        return terms_with(self.evidence, ANYWHERE)


def _best_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)


class Matches:
    @staticmethod
    def of_query(table: Table, found: Found, spent: int) -> Matches:
        """The items that the query singles out by its terms but those in `spent`, best first."""
        # The hits of a very common key were not all kept, but the sample shows that it is a key.
        keys = reduce(or_, (column.profile.terms for column in table.every_column), 0)
        # The list's own name says what every item is, not which is wanted.
        ignored = spent | table.sample.list_terms | found.overflowed & keys
        matches = Matches(table, found.matches, ignored, rules.LEAST_SCORE)
        matches.weigh_identity()
        return matches

    def __init__(self, table: Table, hits: list[Hit], ignored: int, least: int) -> None:
        """Scores each item that holds any of `hits`, and keeps those that reach `least`."""
        self._table = table
        self._hits = hits
        # The terms that count for nothing.
        self._ignored = ignored
        held: dict[Value, Evidence] = {}
        at = 0
        for hit in within(hits, table.collection.start, table.collection.end):
            while at < table.count and table.items[at].end <= hit.start:
                at += 1
            if at < table.count:
                held[table.items[at]] = held.get(table.items[at], 0) | evidence_of((hit,))
        self._held = held
        self._rarity = Rarity(table.count, held.values())
        # The terms that are keys in most items. They say which field is wanted, not which item.
        self._field_terms = self._rarity.common(KEY, 50)
        # The terms that nearly every item holds, such as the name of what was listed. One of them
        # counts only as a whole value or in a phrase.
        self._scope_terms = self._rarity.common(ANYWHERE, rules.SCOPE_PERCENT)
        twice_mean = log2(2 * table.collection.length // table.count)
        matches = []
        for item, evidence in held.items():
            # An item far larger than the rest holds rare words by its size alone.
            excess = max(log2(item.end - item.label_start) - twice_mean, 0)
            if (
                score := self._score(evidence)
                * rules.SIZE_TOLERANCE
                // (rules.SIZE_TOLERANCE + excess)
            ) >= least:
                matches.append(Match(item, score, evidence))
        self.ranked = _best_first(matches)

    def _score(self, evidence: Evidence) -> int:
        score, query = self._rarity.score, self._table.query
        passing = having(only(evidence, self._scope_terms), ANYWHERE | SHORT)
        # Among texts, a short one is no title.
        passing |= having(evidence, SHORT * self._table.is_prose)
        evidence = only(evidence & ~passing, ~self._ignored)
        of_items = only(evidence, ~self._field_terms)
        # A plural mostly names the kind of thing that is listed, and says less of any one of them.
        earlier = only(of_items, query.earlier)
        lesser = having(only(of_items, query.plural), ANYWHERE | SHORT) | only(of_items, query.weak)
        lesser &= ~earlier
        return (
            score(of_items & ~lesser & ~earlier)
            + score(earlier) // rules.EARLIER_TERM_DIVISOR
            + score(lesser) // rules.LESSER_TERM_DIVISOR
            + score(only(evidence, self._field_terms)) // rules.FIELD_TERM_DIVISOR
        )

    def weigh_identity(self) -> None:
        """Raises the matches by what their own key, id and label hold, and how fully.

        Only the best are looked at. The others get the least that any of those got, so that equals
        stay equal.
        """
        examined = self.ranked[: rules.EXAMINED_ITEMS]
        grid, bonuses = Grid([match.item for match in examined]), []
        for row, match in enumerate(examined):
            cells = filter(None, (grid.first(row, it.field) for it in self._table.roles.identity))
            spans = [
                (match.item.label_start, match.item.start),
                *((it.start, it.end) for it in cells),
            ]
            bonuses.append(max(self._identity_score(start, end) for start, end in spans))
        bonuses += [min(bonuses, default=0)] * (len(self.ranked) - len(examined))
        for match, bonus in zip(self.ranked, bonuses, strict=True):
            match.score += bonus
        self.ranked[: len(examined)] = _best_first(examined)

    def _identity_score(self, start: int, end: int) -> int:
        """A third of what the hits are worth, and all of it if they cover the whole value."""
        length = max(end - start - 2, 1)
        others = self._field_terms | self._ignored | self._table.query.weak
        own = [hit for hit in within(self._hits, start, end) if not others >> hit.term & 1]
        covered = min(
            sum(length if it.traits & EXACT else it.end - it.start + 1 for it in own), length
        )
        return self._score(evidence_of(own)) * (length + 2 * covered) // (3 * length)

    @property
    def equals(self) -> list[Match]:
        """Those that match about as well as the best."""
        least = self.ranked[0].score * rules.EQUAL_PERCENT if self.ranked else 0
        return list(takewhile(lambda match: match.score * 100 >= least, self.ranked))

    def score_without(self, match: Match, terms: int) -> int:
        return self._score(only(match.evidence, ~terms))

    def open_terms(self) -> int:
        """The words of the question that could narrow the items: no keys, and no bare numbers."""
        query = self._table.query
        in_keys = reduce(or_, (terms_with(it, KEY) for it in self._held.values()), 0)
        others = (
            query.weak | query.implied | query.bits(lambda it: it.is_joined or it.lower.isdigit())
        )
        return ~(others | in_keys | self._ignored)

    def lone_words(self) -> int:
        """The words of the question that just one item holds."""
        words = self._table.query.bits(lambda it: not (it.weak or it.implied or it.is_id))
        return self._rarity.lone() & ~self._ignored & words

    def telling_terms(self) -> int:
        """The few terms that say most for the best match."""
        held = self.ranked[0].evidence if self.ranked else 0
        scores = {
            it: self._score(only(held, 1 << it)) for it in range(len(self._table.query.terms))
        }
        terms = [term for term, score in scores.items() if score > 0]
        terms = [term for term in terms if not self._field_terms >> term & 1] or terms
        every = self._table.query.terms
        terms = [term for term in terms if not every[term].is_joined] or terms
        # The parts of a compound add nothing to it.
        ids = [every[term] for term in terms if every[term].is_id]
        terms = [
            at
            for at in terms
            if not any(it is not every[at] and every[at].lower in it.lower for it in ids)
        ]
        terms.sort(key=lambda term: -scores[term])
        return sum(1 << term for term in terms[: rules.TELLING_COUNT])

    def holders(self, terms: int) -> list[Value]:
        """Every item that holds all of `terms`, however low it scores."""
        return [
            it for it, held in self._held.items() if terms_with(held, ANYWHERE) & terms == terms
        ]

    def is_precise(self, apart_from: int) -> bool:
        """Whether the best match holds a rare id or whole value, besides the terms given."""
        own = only(self.ranked[0].evidence if self.ranked else 0, ~(self._field_terms | apart_from))
        precise = having(own, EXACT) | only(own, self._table.query.bits(lambda term: term.is_id))
        return self._score(precise) >= rules.PRECISE_SCORE

    def confidence(self) -> int:
        """How sure it is, in percent, that the best match is what the query is about.

        Any long message shares a few words with some item, so it takes an id, a whole value, or
        many of the words.
        """
        if not self.ranked:
            return 0
        if self.is_precise(0):
            return 100
        query, best = self._table.query, self.ranked[0]
        general = self._field_terms | self._scope_terms | self._ignored
        said = query.bits(lambda term: not term.weak and not term.implied)
        words = max(query.length - (said & general).bit_count(), 1)
        by_score = best.score * 100 // (rules.SCORE_PER_WORD * words)
        by_share = (best.terms & said & ~general).bit_count() * rules.HELD_WORDS_PERCENT // words
        return min(max(min(by_score, by_share), rules.LEAST_CONFIDENCE), 100)

    def is_survey(self, named_columns: list[Column]) -> bool:
        """Whether the query asks for a field of every item, and not for one item."""
        table, query = self._table, self._table.query
        if not named_columns:
            return False
        named = named_columns[0].profile
        terms = named.terms | named.terms_above
        if self.ranked:
            best = self.ranked[0].evidence
            keys = 0 if table.is_keyed else terms_with(best, KEY)
            of_fields = self._field_terms | terms | self._ignored | query.plural | query.weak | keys
            precise = having(only(best, ~of_fields), EXACT | PHRASE)
            if self._rarity.score(precise) >= rules.PRECISE_SCORE:
                return False
        return query.intent.is_about_all or bool(terms & query.plural) or not self.ranked

    def best_hits(self, item: Value) -> list[Hit]:
        """For each of the few terms that say most for `item`, its best hit. The best is first."""
        own = within(self._hits, item.start, item.end)[:_MOST_HITS]
        scored = [(self._score(evidence_of((hit,))), hit) for hit in own]
        best: dict[int, Hit] = {}
        for score, hit in sorted(scored, key=lambda it: -it[0]):
            if score >= rules.LEAST_SCORE and not (
                hit.traits & KEY and self._field_terms >> hit.term & 1
            ):
                best.setdefault(hit.term, hit)
        return list(best.values())[: rules.TELLING_COUNT]
