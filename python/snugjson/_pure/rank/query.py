"""What a result is wanted for, as terms to look for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from snugjson._pure.rank import log2
from snugjson._pure.rank.search import count_hits
from snugjson._pure.rank.sentence import Reader
from snugjson._pure.rank.term import MAX_TERMS, Term
from snugjson._pure.rules import query as rules
from snugjson._records import Query as Wording


class Query:
    def __init__(self, wording: Wording, text: bytes) -> None:
        """`text` is the result, which decides what is kept of a query that has too many terms."""
        scope, reader = Reader(is_weak=True), Reader(is_weak=False)
        scope.read(wording.applied)
        reader.seen = dict.fromkeys(scope.seen)
        last_turn, _, earlier_turns = wording.question.partition("\f")
        reader.read(last_turn)
        of_last_turn = len(reader.terms)
        reader.read(earlier_turns)
        for term in reader.terms[of_last_turn:] if of_last_turn else ():
            term.is_earlier = True
        self.intent = intent = wording.intent
        for term in reader.terms:
            if _is_among(term, intent.operators):
                term.weak = term.is_whole_only = True
        # How many terms the question itself gave, however many of them were kept.
        self.length = sum(not term.weak and not term.implied for term in reader.terms)
        said_count = len(reader.terms)
        for word in intent.meant.split():
            reader.read(word)
        for term in reader.terms[said_count:]:
            term.is_whole_only = True
        reader.is_weak = True
        # Each line is one argument, and no phrase runs across two.
        for argument in wording.arguments.split("\n"):
            reader.read(argument)

        terms = reader.terms
        if len(terms) > MAX_TERMS:
            terms = _most_telling(terms, text)
        joined = [term for term in reader.joined if term.lower not in reader.seen]
        self.terms = terms + joined[: MAX_TERMS - len(terms)]
        self.implied = self.bits(lambda term: term.implied)
        self.weak = self.bits(lambda term: term.weak)
        self.earlier = self.bits(lambda term: term.is_earlier)
        self.plural = self.bits(lambda term: term.plural)

    def bits(self, test: Callable[[Term], bool]) -> int:
        """The terms for which `test` holds, as bits."""
        return sum(1 << bit for bit, term in enumerate(self.terms) if test(term))

    def bits_of(self, words: str) -> int:
        """The terms that were made from any of `words`, which have spaces between them."""
        return self.bits(lambda term: _is_among(term, words))


def _is_among(term: Term, words: str) -> bool:
    return not term.implied and term.word.lower() in words.encode().lower().split(b" ")


def _most_telling(terms: list[Term], text: bytes) -> list[Term]:
    """The terms that best tell one part of `text` from another, in their order.

    One that is not in the text tells nothing.
    """
    last_said = max((index for index, term in enumerate(terms) if not term.weak), default=0)

    def promise(index: int) -> int:
        term = terms[index]
        length = min(len(term.lower), rules.TELLING_LENGTH_COUNT)
        return (
            length
            + rules.TELLING_EDGE_BONUS * (0 <= min(index, last_said - index) < rules.EDGE_COUNT)
            + rules.TELLING_ID_BONUS * term.is_id
            + rules.TELLING_REPEAT_BONUS * term.repeated
            - rules.TELLING_WEAK_PENALTY * (term.weak or term.implied)
        )

    candidates = sorted(range(len(terms)), key=promise, reverse=True)[: rules.CANDIDATE_COUNT]
    hits = dict(zip(candidates, count_hits(text, [terms[at] for at in candidates]), strict=True))
    found = [index for index in candidates if hits[index]]
    found.sort(key=lambda index: log2(hits[index]) // rules.TELLING_HIT_DIVISOR - promise(index))
    kept = sorted(found[:MAX_TERMS])
    return [replace(terms[at], follows=terms[at].follows and at - 1 in kept) for at in kept]
