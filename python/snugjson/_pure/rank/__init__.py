"""Rank: finds the query's terms in the text, and scores whatever holds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from snugjson._pure.rank.search import Hit
from snugjson._pure.rank.term import MAX_TERMS
from snugjson._pure.rules import search as rules

# For each of a hit's traits, the terms that a stretch of text holds with that trait: one lane of
# `MAX_TERMS` bits for each. Repeating a word adds nothing, so length alone is no advantage.
Evidence: TypeAlias = int

# The weight of evidence that only one rival has.
UNIQUE = 100

# What each trait is worth, in the order of their bits.
_WORTH = (rules.ANYWHERE_WORTH, rules.SHORT_WORTH, rules.EXACT_WORTH, rules.PHRASE_WORTH, 0)
_ALL_TERMS = (1 << MAX_TERMS) - 1
# For each set of traits, the first term's bit in each of their lanes.
_LANES = [
    sum(1 << lane * MAX_TERMS for lane in range(len(_WORTH)) if traits >> lane & 1)
    for traits in range(1 << len(_WORTH))
]


def evidence_of(hits: Iterable[Hit]) -> Evidence:
    evidence = 0
    for hit in hits:
        evidence |= _LANES[hit.traits] << hit.term
    return evidence


def terms_with(evidence: Evidence, trait: int) -> int:
    return evidence // _LANES[trait] & _ALL_TERMS


def only(evidence: Evidence, terms: int) -> Evidence:
    return evidence & (terms & _ALL_TERMS) * _LANES[-1]


def having(evidence: Evidence, traits: int) -> Evidence:
    """The part that has one of `traits`."""
    return evidence & _ALL_TERMS * _LANES[traits]


def _bits(evidence: Evidence) -> Iterator[int]:
    while evidence:
        bit = evidence.bit_length() - 1
        evidence ^= 1 << bit
        yield bit


class Rarity:
    """How rare each piece of evidence is among a set of rivals: items, fields or lines."""

    def __init__(self, rivals: int, evidence: Iterable[Evidence]) -> None:
        self._rivals = rivals
        self._holders: Counter[int] = Counter()
        self._scores = {0: 0}
        for held, times in Counter(evidence).items():
            for bit in _bits(held):
                self._holders[bit] += times

    def common(self, trait: int, percent: int) -> int:
        """The terms that at least `percent` of the rivals have with `trait`."""
        least = max(self._rivals, 3) * percent
        common = sum(1 << bit for bit, count in self._holders.items() if count * 100 >= least)
        return terms_with(common, trait)

    def lone(self) -> int:
        """The terms that only one rival has."""
        return sum(1 << term for term in range(MAX_TERMS) if self._holders[term] == 1)

    def score(self, evidence: Evidence) -> int:
        """Inverse document frequency, scaled so that evidence of a single rival weighs `UNIQUE`."""
        if evidence not in self._scores:
            most = log2(self._rivals + 1)
            total = sum(
                _WORTH[bit // MAX_TERMS] * (most - log2(self._holders[bit]))
                for bit in _bits(evidence)
            )
            self._scores[evidence] = total * UNIQUE // max(most, 1)
        return self._scores[evidence]


def log2(number: int) -> int:
    """Sixteen times the binary logarithm, linear between powers of two."""
    if number <= 1:
        return 0
    whole = number.bit_length() - 1
    return whole * 16 + (number * 16 >> whole) - 16
