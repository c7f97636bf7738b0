"""Turns a query, written as a sentence or as a call's JSON arguments, into search terms."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from snugjson._pure import scan
from snugjson._pure.rules import query as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import WHITESPACE, unescape
from snugjson._pure.strings.letters import NON_LETTERS, UNSPACED, lower, words

# One bit for each term.
MAX_TERMS = 32
_LONGEST_TERM = 200

# Characters that hold an id, version, path or address together.
_JOINERS = "-_./:@+"
_SPACED_LETTER = f"[^{NON_LETTERS}{UNSPACED}]"
_CHUNK = re.compile(
    f"(?P<unspaced>(?:(?![{NON_LETTERS}])[{UNSPACED}])+)"
    f"|{_SPACED_LETTER}(?:[{_JOINERS}]*+{_SPACED_LETTER}++)*"
)
# A joiner, unless it is a number's point, or a hump.
_PART_BREAK = re.compile(rf"(?!(?<=[0-9])\.[0-9])[{_JOINERS}]|(?<=[a-z])(?=[A-Z])")
_DIGIT = re.compile("[0-9]")
_VERSION = re.compile(r"v[0-9].*\.")
_CODE = re.compile("[A-Z]{2}")

# Each with the shortest stem that it may leave.
_SUFFIXES = {"ies": 4, "ied": 4, "ing": 4, "ed": 4, "es": 4, "s": 2, "e": 4, "y": 4}


class Ending(Enum):
    """What may follow a term in a word that matches it."""

    # Nothing: the term is an id, a number or a very short word.
    NONE = auto()
    # An English suffix.
    ENGLISH = auto()
    # Up to three letters, for languages that inflect more.
    INFLECTED = auto()
    # Anything, and anything may precede it: the script has no spaces.
    ANY = auto()


@dataclass(slots=True)
class Term:
    lower: bytes
    ending: Ending
    # The term came straight after the one before it, so that the two may form a phrase.
    follows: bool = False
    # The query implies this word without saying it, so it only counts in a key.
    implied: bool = False
    plural: bool = False


class Query:
    def __init__(self, query: str) -> None:
        reader = _Reader()
        text = query.encode()
        if text.lstrip(WHITESPACE).startswith(b"{") and (arguments := scan.parse(text)):
            reader.arguments(arguments)
        else:
            reader.sentence(query)
        terms = reader.terms
        joined = [term for term in reader.joined if term.lower not in reader.seen]
        terms += joined[: max(MAX_TERMS - len(terms), 0)]
        # A long query says what it wants at its start or its end.
        if len(terms) > MAX_TERMS:
            del terms[MAX_TERMS // 2 : -MAX_TERMS // 2]
            terms[MAX_TERMS // 2].follows = False
        self.terms = terms
        # The query speaks of every item.
        self.quantified = reader.quantified
        self.implied = self.bits(lambda term: term.implied)
        self.plural = self.bits(lambda term: term.plural)

    def bits(self, test: Callable[[Term], bool]) -> int:
        """The terms for which `test` holds, as bits."""
        return sum(1 << bit for bit, term in enumerate(self.terms) if test(term))


class _Reader:
    def __init__(self) -> None:
        self.terms: list[Term] = []
        # Each two words run together, as names often have them: `loadgenerator`.
        self.joined: list[Term] = []
        # The place of each term.
        self.seen: dict[bytes, int] = {}
        self.quantified = False
        self._in_phrase = False
        self._previous = ""

    def arguments(self, root: Value) -> None:
        """Reads the values of a call's arguments. Names and paging say nothing of the answer."""
        pending = [root]
        while pending:
            value = pending.pop()
            self._in_phrase = False
            if value.is_container:
                pending += reversed(value.children)
            elif value.is_string:
                self.sentence(unescape(value.inside).decode())
            elif value.text[:1].isdigit() and rules.PAGING_ARGUMENTS.isdisjoint(words(value.key)):
                self.sentence(value.text.decode())

    def sentence(self, text: str) -> None:
        for chunk in _CHUNK.finditer(text):
            if chunk["unspaced"]:
                self._letter_pairs(chunk[0])
            else:
                self._chunk(chunk[0])

    def _letter_pairs(self, run: str) -> None:
        for at in range(max(len(run) - 1, 1)):
            self._add(Term(run[at : at + 2].encode(), Ending.ANY))

    def _chunk(self, chunk: str) -> None:
        """A word, or a compound, which is sought both whole and by its parts."""
        parts = _PART_BREAK.split(chunk)
        if len(parts) > 1:
            self._add_alone(Term(lower(chunk).encode(), Ending.NONE))
            # The humps of an opaque id such as `4YpWdFAPE72z` are not words.
            if chunk.encode().isalnum() and _DIGIT.search(chunk):
                return
        for part in parts:
            self._word(lower(part), is_code=_CODE.fullmatch(part) is not None)

    def _word(self, word: str, *, is_code: bool) -> None:
        """`is_code` says that it was two capitals, as `IT` or `ON` are, and so is no stop word."""
        self.quantified |= word.encode() in rules.QUANTIFIERS
        for key in rules.IMPLIED_KEYS.get(word.encode(), ()):
            self._add_alone(Term(key, Ending.ENGLISH, implied=True))
        letters, previous, self._previous = len(word), self._previous, ""
        if _DIGIT.search(word):
            # `1.2.0` is found in `v1.2.0` too.
            self._add(Term((word[1:] if _VERSION.match(word) else word).encode(), Ending.NONE))
        elif letters < 2 or (word.encode() in rules.STOP_WORDS and not is_code):
            return
        elif word.isascii():
            ending = Ending.ENGLISH if letters > 2 else Ending.NONE
            stem = _english_stem(word)
            if 3 <= letters <= 40:
                if self._in_phrase and previous and len(self.joined) < MAX_TERMS:
                    self.joined.append(Term((previous + stem).encode(), ending))
                self._previous = word
            self._add(Term(stem.encode(), ending, plural=stem != word and word.endswith("s")))
        else:
            kept = letters - 2 if letters > 5 else max(letters - 1, 3)
            self._add(Term(word[:kept].encode(), Ending.INFLECTED if letters > 2 else Ending.NONE))

    def _add(self, term: Term) -> None:
        place = self.seen.get(term.lower)
        is_new = place is None and len(term.lower) <= _LONGEST_TERM
        if is_new:
            term.follows = self._in_phrase
            self.seen[term.lower] = len(self.terms)
            self.terms.append(term)
        elif place is not None and place < MAX_TERMS:
            self.terms[place].implied &= term.implied
            self.terms[place].plural |= term.plural
        self._in_phrase = is_new

    def _add_alone(self, term: Term) -> None:
        """Adds a term that is part of no phrase."""
        self._in_phrase = False
        self._add(term)
        self._in_phrase = False


def _english_stem(word: str) -> str:
    if word.endswith(("ss", "us")):
        return word
    for suffix, shortest in _SUFFIXES.items():
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) >= shortest:
            is_doubled = len(suffix) > 1 and stem[-1] == stem[-2] and stem[-1] not in "slf"
            return stem[:-1] if is_doubled else stem
    return word
