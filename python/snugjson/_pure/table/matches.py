"""Ranks the items of one list against the query."""

from __future__ import annotations

from dataclasses import dataclass

from snugjson._pure.rank import (
    Evidence,
    Rarity,
    evidence_of,
    having,
    log2,
    only,
    terms_with,
)
from snugjson._pure.rank.query import Query
from snugjson._pure.rank.search import EXACT, KEY, PHRASE, Hit, within
from snugjson._pure.rules import matches as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.grid import Grid


@dataclass(slots=True)
class Match:
    item: Value
    score: int
    evidence: Evidence


def _best_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.score)


class Matches:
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
        self._rarity = Rarity(table.count, held.values())
        # The terms that are keys in most items. They say which field is wanted, not which item.
        self._field_terms = self._rarity.common(KEY)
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
        score, of_fields = self._rarity.score, self._field_terms
        evidence = only(evidence, ~self._ignored)
        return (
            score(only(evidence, ~of_fields))
            + score(only(evidence, of_fields)) // rules.FIELD_TERM_DIVISOR
        )

    def weigh_identity(self) -> None:
        """Raises the best matches by what their own key, id and label hold, and how fully."""
        examined, columns = self.ranked[: rules.EXAMINED_ITEMS], self._table.columns
        grid = Grid([match.item for match in examined])
        for row, match in enumerate(examined):
            spans = [(match.item.label_start, match.item.start)]
            for column in (columns.id, columns.label):
                if column and (value := grid.first(row, column.field)):
                    spans.append((value.start, value.end))
            match.score += max(self._identity_score(start, end) for start, end in spans)
        self.ranked[: rules.EXAMINED_ITEMS] = _best_first(examined)

    def _identity_score(self, start: int, end: int) -> int:
        length = max(end - start - 2, 1)
        others = self._field_terms | self._ignored
        own = [hit for hit in within(self._hits, start, end) if not others >> hit.term & 1]
        covered = length
        if not any(hit.traits & EXACT for hit in own):
            covered = min(sum(hit.end - hit.start + 1 for hit in own), length)
        return self._rarity.score(evidence_of(own)) * (length + 2 * covered) // (3 * length)

    @property
    def equals(self) -> int:
        """How many match about as well as the best."""
        return sum(
            match.score * 100 >= self.ranked[0].score * rules.EQUAL_PERCENT for match in self.ranked
        )

    def is_survey(self, query: Query) -> bool:
        """Whether the query asks for a field of every item, and not for one item."""
        table = self._table
        if not table.columns.named:
            return False
        named = table.columns.named[0].profile
        terms = named.terms | named.terms_above
        if self.ranked:
            best = self.ranked[0].evidence
            keys = 0 if table.is_keyed else terms_with(best, KEY)
            of_fields = self._field_terms | terms | table.list_terms | query.plural | keys
            if (
                self._rarity.score(having(only(best, ~of_fields), EXACT | PHRASE))
                >= rules.PRECISE_SCORE
            ):
                return False
        return query.quantified or bool(terms & query.plural)

    def best_hit(self, item: Value) -> Hit | None:
        """The hit in `item` that says the most."""
        own = within(self._hits, item.start, item.end)[:64]
        return max(own, key=lambda hit: self._score(evidence_of((hit,))), default=None)
