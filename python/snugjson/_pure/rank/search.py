"""Finds where terms stand in a text: the query's, and the words that tell of a failure."""

from __future__ import annotations

import re
import string
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from snugjson._pure.rank.accents import accented_words
from snugjson._pure.rank.term import Ending, Term
from snugjson._pure.rules import search as rules
from snugjson._pure.scan.string import BACKSLASH, QUOTE, is_escaped
from snugjson._pure.strings.letters import char_at, fold, is_hump, is_letter, upper

if TYPE_CHECKING:
    from snugjson._pure.rank.query import Query

# The traits of a hit. Every hit has the first.
ANYWHERE = 1
# In a short string or a number, and so likely in a name, title or id.
SHORT = 2
# The whole of a value or key, or its last path segment. For an alarm: written as a verdict.
EXACT = 4
# Straight after the term before it in the query.
PHRASE = 8
# In a key.
KEY = 16

# A term keeps this many of its first hits and as many of its last, which bounds memory. A term
# with more is too common to tell items apart.
_HITS_PER_END = 4096
# A term with this many hits is simply a common one.
_MOST_COUNTED = 64
_LONGEST_SUFFIX = 6

_ALARM_WORDS = tuple(sorted(rules.ALARM_WORDS))
_ALARMS = [
    *(Term(word, Ending.ENGLISH) for word in _ALARM_WORDS),
    *(Term(word, Ending.INFLECTED) for word in sorted(rules.INFLECTED_ALARM_WORDS)),
    *(Term(word, Ending.ANY) for word in sorted(rules.UNSPACED_ALARM_WORDS)),
]
_WARNINGS = [Term(word, Ending.ENGLISH) for word in sorted(rules.WARNING_WORDS)]
_CUTS = [Term(word, Ending.NONE) for word in sorted(rules.CUT_WORDS)]
_DIGITS = frozenset(string.digits.encode())
_LETTERS = frozenset(string.ascii_letters.encode())
_ALPHANUMERIC = _LETTERS | _DIGITS
_IN_NAME = _ALPHANUMERIC | frozenset(b"-_")
_HOLDS_NOTHING = re.compile(rb'(?:\\?":|[:=]) ?(?:0|false|null|""|\[]|\{})')
_start_of = attrgetter("start")


@dataclass(slots=True)
class Hit:
    """One place where a term stands."""

    start: int
    end: int
    term: int
    traits: int


class Found(NamedTuple):
    """All hits in one text, in order of place and then of term."""

    matches: list[Hit]
    alarms: list[Hit]
    warnings: list[Hit]
    # The words with which an earlier layer may have marked a cut.
    cuts: list[Hit]
    # The query's terms that may have more hits than were kept.
    overflowed: int


class Syntax(Enum):
    """Whether a text is canonical JSON, in which quotes and escapes have a meaning."""

    JSON = auto()
    PLAIN = auto()


def alarm_terms(query: Query) -> int:
    """The query's terms that only say that something failed."""
    return query.bits(
        lambda term: term.ending is Ending.ENGLISH and term.lower.startswith(_ALARM_WORDS)
    )


def within(hits: list[Hit], start: int, end: int) -> list[Hit]:
    """The hits that start from `start` and before `end`, out of hits in order."""
    first = bisect_left(hits, start, key=_start_of)
    if first == len(hits) or hits[first].start >= end:
        return []
    return hits[first : bisect_left(hits, end, first, key=_start_of)]


def search(text: bytes, syntax: Syntax, query: Query) -> Found:
    reader = _Reader(text, syntax)
    matches = reader.find_all(query.terms, reader.match_traits, _HITS_PER_END)
    _mark_phrases(matches, query)
    counts = Counter(hit.term for hit in matches)
    overflowed = sum(1 << term for term, count in counts.items() if count == 2 * _HITS_PER_END)
    alarms, warnings, cuts = (
        reader.find_all(terms, reader.alarm_traits, _HITS_PER_END)
        for terms in (_ALARMS, _WARNINGS, _CUTS)
    )
    return Found(matches, alarms, warnings, cuts, overflowed)


def every_match(text: bytes, syntax: Syntax, query: Query) -> list[Hit]:
    """All of the query's hits, however many, in order of place and then of term."""
    reader = _Reader(text, syntax)
    matches = reader.find_all(query.terms, reader.match_traits, len(text))
    _mark_phrases(matches, query)
    return matches


def count_hits(text: bytes, terms: list[Term]) -> list[int]:
    """How often each term stands in `text`, up to `_MOST_COUNTED`."""
    reader = _Reader(text, Syntax.JSON)
    return [len(list(islice(reader.words(term, is_asked=True), _MOST_COUNTED))) for term in terms]


def _mark_phrases(hits: Iterable[Hit], query: Query) -> None:
    reach: dict[int, int] = {}
    for hit in hits:
        term = query.terms[hit.term]
        if term.follows and not term.weak and hit.start <= reach.get(hit.term - 1, -1):
            hit.traits |= PHRASE
        reach[hit.term] = hit.end + rules.PHRASE_GAP_BYTES


class _Reader:
    def __init__(self, text: bytes, syntax: Syntax) -> None:
        # Just outside the text there are line breaks, also at negative indexes.
        self._text = text + b"\n\n"
        self._lowered = text.lower()
        self._is_json = syntax is Syntax.JSON

    def find_all(
        self, terms: list[Term], judge: Callable[[int, int, Term], int], per_end: int
    ) -> list[Hit]:
        """The words that match any of `terms`, less those to which `judge` gives no traits."""
        kept: list[Hit] = []
        for number, term in enumerate(terms):
            hits = (
                Hit(start, end, number, traits)
                for start, end in self.words(term, is_asked=terms is not _ALARMS)
                if (traits := judge(start, end, term))
            )
            kept += islice(hits, per_end)
            kept += deque(hits, per_end)
        return sorted(kept, key=_start_of)

    def words(self, term: Term, *, is_asked: bool) -> Iterator[tuple[int, int]]:
        """Each word that matches. For a query's term, words with accents follow the others."""
        for start in self._occurrences(term):
            if end := self._word_end(start, term):
                yield start, end
        for start, end, folded in self._accented if is_asked else ():
            if not folded.startswith(term.lower):
                continue
            rest = folded[len(term.lower) :]
            may_follow = (term.ending is Ending.INFLECTED and len(rest.decode()) <= 3) or (
                term.ending is Ending.ENGLISH and _is_suffix(term.lower, rest)
            )
            if (not rest or may_follow) and not self._is_literal(start, term):
                yield start, end

    @cached_property
    def _accented(self) -> list[tuple[int, int, bytes]]:
        found = []
        for start, end, accent in accented_words(self._text):
            start += self._is_json and start < accent and is_escaped(self._text, start)
            found.append((start, end, fold(self._text[start:end].decode()).encode()))
        return found

    def _is_literal(self, start: int, term: Term) -> bool:
        """Whether the word at `start` matches without its accents being taken off."""
        word = self._text[start : start + len(term.lower)]
        spellings = zip(word, term.lower, upper(term.lower.decode()).encode(), strict=False)
        is_spelled = all(byte in either for byte, *either in spellings)
        return is_spelled and len(word) == len(term.lower) and bool(self._word_end(start, term))

    def _occurrences(self, term: Term) -> Iterator[int]:
        """Each place at which every byte is the term's own, in one case or the other."""
        lowered, capitals = self._lowered, upper(term.lower.decode()).encode().lower()
        at = -1
        if capitals == term.lower:
            while (at := lowered.find(capitals, at + 1)) >= 0:
                yield at
            return
        either = (rb"[\x%02x\x%02x]" % pair for pair in zip(term.lower, capitals, strict=True))
        pattern = re.compile(b"".join(either))
        while found := pattern.search(lowered, at + 1):
            at = found.start()
            yield at

    def _word_end(self, start: int, term: Term) -> int | None:
        """If a word that matches `term` starts at `start`, where it ends."""
        text, end = self._text, start + len(term.lower)
        if term.ending is Ending.ANY:
            return end
        if not self._starts_word(start, term.lower):
            return None
        if term.ending is Ending.INFLECTED:
            for _ in range(4):
                if not is_letter(following := char_at(text, end)):
                    return end
                end += len(following.encode())
            return None
        if text[end - 1] in _DIGITS:
            return end if text[end] not in _ALPHANUMERIC or len(term.lower) > 6 else None
        stem_end = end
        while text[end] in _LETTERS and end < stem_end + _LONGEST_SUFFIX and not is_hump(text, end):
            end += 1
        is_word = end == stem_end or (
            term.ending is Ending.ENGLISH and _is_suffix(term.lower, self._lowered[stem_end:end])
        )
        if is_word:
            return end
        # A long word also finds the names that it opens, as `postgres` does `postgresql`.
        opens = len(term.word) >= rules.OPENING_WORD_BYTES and term.ending is Ending.ENGLISH
        return end if opens and self._lowered.startswith(term.word.lower(), start) else None

    def _starts_word(self, start: int, term: bytes) -> bool:
        text = self._text
        previous, is_number = text[start - 1], term[0] in _DIGITS
        if previous == BACKSLASH and self._is_json:
            return not is_escaped(text, start)
        if previous >= 0x80:
            return term[0] < 0x80 or not is_letter(char_at(text, start - 1))
        if previous not in _ALPHANUMERIC:
            return not (is_number and previous in b"." and text[start - 2] in _DIGITS)
        after_escape = self._is_json and is_escaped(text, start - 1)
        # A terminal's colour code, such as `[31m`, ends in a letter but is no word.
        after_colour = previous in b"m" and text[start - 2] in _DIGITS
        is_version = is_number and previous in _LETTERS and (previous in b"v" or b"." in term)
        return after_escape or after_colour or is_version or is_hump(text, start)

    def match_traits(self, start: int, end: int, term: Term) -> int:
        """A weak term counts as a whole value or a key, but no more for standing in a title."""
        traits = (self._json_traits if self._is_json else self._plain_traits)(start, end, term)
        if term.is_whole_only and not traits & (EXACT | KEY):
            return 0
        return traits & ~SHORT if term.weak else traits

    def _plain_traits(self, start: int, end: int, term: Term) -> int:
        text = self._text
        if term.implied:
            return 0
        if text[start - 1] in _IN_NAME or text[end] in _IN_NAME:
            return ANYWHERE
        # A table's cell, or the key of a `key: value` line.
        is_cell = text.startswith((b": ", b"=", b"\t", b"  ", b" ="), end)
        return ANYWHERE | SHORT | EXACT * is_cell

    def _json_traits(self, start: int, end: int, term: Term) -> int:
        text = self._text
        previous, following = text[start - 1], text[end]
        is_number = (
            following in b",]}"
            and text[start] in _DIGITS
            and text.endswith((b",", b"[", b'":'), 0, start)
        )
        if is_number:
            return ANYWHERE | SHORT | EXACT
        closing = text.find(QUOTE, end, end + rules.SHORT_STRING_BYTES)
        if closing < 0:
            return 0 if term.implied else ANYWHERE
        ends_string = closing == end or (closing == end + 1 and following == BACKSLASH)
        opener = text[start - 2] if previous in b"v" else previous
        exact = EXACT * (ends_string and opener in b'"/')
        if text[closing + 1] in b":":
            return ANYWHERE | KEY | exact
        if term.implied:
            return 0
        opening = text.rfind(QUOTE, max(closing - rules.SHORT_STRING_BYTES, 0), start)
        if opening < 0 or text.startswith(b"http", opening + 1):
            return ANYWHERE
        return ANYWHERE | SHORT | exact

    def alarm_traits(self, start: int, end: int, _: Term) -> int:
        """Tells a report of failure from a name such as `on_error` or a denial like `0 failed`."""
        text = self._text
        previous, following = text[start - 1], text[end]
        in_name = (
            previous in b"_-/"
            or following in _IN_NAME
            or following in b"/("
            or (following in b"." and text[end + 1] in _LETTERS)
        )
        is_denied = text.endswith((b" 0 ", b"no ", b"No "), 0, start)
        ends_key = text.startswith((b'":', b'\\":'), end)
        if in_name or is_denied or _HOLDS_NOTHING.match(text, end):
            return 0
        if ends_key:
            return ANYWHERE | EXACT if previous == QUOTE else 0
        word = text[start:end]
        is_verdict = (
            following in b":[]"
            or previous == following == QUOTE
            or (word.isalpha() and word.isupper())
        )
        return ANYWHERE | EXACT * is_verdict


def _is_suffix(stem: bytes, suffix: bytes) -> bool:
    if len(suffix) > 2 and suffix[0] == stem[-1]:
        suffix = suffix[1:]
    return suffix in rules.INFLECTIONS or (len(stem) > 3 and suffix in rules.DERIVATIONS)
