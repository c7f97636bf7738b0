"""Splits a query's texts into terms, and notes what they ask of the list as a whole."""

from __future__ import annotations

import re
from typing import NamedTuple

from snugjson._pure.rank.term import MAX_TERMS, Ending, Term, english_stem
from snugjson._pure.rules import query as rules
from snugjson._pure.strings.letters import NON_LETTERS, UNSPACED, fold, lower

_LONGEST_TERM = 200
# Characters that hold an id, version, path or address together.
_JOINERS = "-_./:@+"
_SPACED_LETTER = f"[^{NON_LETTERS}{UNSPACED}]"
_CHUNK = re.compile(
    f"(?P<unspaced>(?:(?![{NON_LETTERS}])[{UNSPACED}])+)"
    r"|(?P<grouped>[0-9]{1,3}(?:,[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?)"
    rf"|[0-9A-Za-z](?P<sharp>#)|(?:{_SPACED_LETTER}(?:[{_JOINERS}]*+{_SPACED_LETTER}++)*+)(?P<plus>\+\+)?"
)
# A joiner, unless it is a number's point, or a hump.
_PART_BREAK = re.compile(rf"(?!(?<=[0-9])\.[0-9])[{_JOINERS}]|(?<=[a-z])(?=[A-Z])")
_DIGIT = re.compile("[0-9]")
_VERSION = re.compile(r"v[0-9].*\.")
_CODE = re.compile("[A-Z]{2}")


class Extreme(NamedTuple):
    """A request for the items at one end of an order."""

    is_greatest: bool
    is_time: bool
    # It asks for all items past a limit, and not for the few at the very end.
    has_limit: bool


_EXTREMES = {
    word: Extreme(bool(bits & 1), bool(bits & 2), bool(bits & 4))
    for bits, words in enumerate(
        (
            *(rules.LEAST_WORDS, rules.GREATEST_WORDS, rules.OLDEST_WORDS, rules.NEWEST_WORDS),
            *(rules.BELOW_WORDS, rules.ABOVE_WORDS, rules.BEFORE_WORDS, rules.AFTER_WORDS),
        )
    )
    for word in words
}


class Reader:
    def __init__(self, *, is_weak: bool) -> None:
        self.terms: list[Term] = []
        # Each two words run together, as names often have them: `loadgenerator`.
        self.joined: list[Term] = []
        # Each term by its stem, or None for one that is to be left out.
        self.seen: dict[bytes, Term | None] = {}
        self.extremes: list[Extreme] = []
        # A number or a word such as `than` was read.
        self.has_number = False
        self.quantified = False
        # How many items are asked for, as in "the top 20".
        self.count = 0
        # The text being read is weaker evidence.
        self.is_weak = is_weak
        self._in_phrase = False
        # The last word, if it could be the first half of a name.
        self._previous = ""
        # The last word was one such as `top` or `than`, so a number now is a count or a limit.
        self._awaits_limit = False

    def read(self, text: str) -> None:
        self._in_phrase = self._awaits_limit = False
        for chunk in _CHUNK.finditer(text):
            if chunk["unspaced"]:
                for at in range(max(len(chunk[0]) - 1, 1)):
                    self._add(Term(chunk[0][at : at + 2].encode(), Ending.ANY))
            elif chunk["grouped"]:
                self._number(chunk[0])
                self._number(chunk[0].replace(",", ""))
                self._awaits_limit = False
            elif chunk["sharp"] or chunk["plus"]:
                # The symbols are part of a name such as `C++` or `F#`.
                self._add(Term(lower(chunk[0]).encode(), Ending.NONE))
            else:
                self._chunk(chunk[0])

    def _chunk(self, chunk: str) -> None:
        """A word, or a compound, which is sought both whole and by its parts."""
        parts = _PART_BREAK.split(chunk)
        if len(parts) > 1:
            self._add_alone(Term(lower(chunk).encode(), Ending.NONE))
            # The humps of an opaque id such as `4YpWdFAPE72z` are not words, and an argument is
            # given whole.
            if self.is_weak or (chunk.encode().isalnum() and _DIGIT.search(chunk)):
                return
        for part in parts:
            self._word(part, is_code=_CODE.fullmatch(part) is not None)

    def _word(self, typed: str, *, is_code: bool) -> None:
        """`is_code` says that it was two capitals, as `IT` or `ON` are, and so is no stop word."""
        word, previous, self._previous = fold(typed), self._previous, ""
        if _DIGIT.search(word):
            self._number(word)
            self._awaits_limit = False
            return
        extreme, letters = _EXTREMES.get(word.encode()), len(word)
        if not self.is_weak:
            self._note_intent(word.encode(), extreme)
        if letters < 2 or (word.encode() in rules.STOP_WORDS and not is_code):
            return
        if typed.isascii():
            stem, ending = english_stem(word), Ending.ENGLISH if letters > 2 else Ending.NONE
            if 3 <= letters <= 40:
                if self._in_phrase and previous and len(self.joined) < MAX_TERMS:
                    self.joined.append(Term((previous + stem).encode(), ending, weak=self.is_weak))
                self._previous = word
        elif letters > 2 and "\u0590" <= word[0] < "\u0700":
            # Hebrew and Arabic join articles and prepositions to the front of a word.
            stem, ending = word.removeprefix("\u0627\u0644") if letters > 4 else word, Ending.ANY
        else:
            stem = word[: letters - 2 if letters > 5 else max(letters - 1, 3)]
            ending = Ending.INFLECTED if letters > 2 else Ending.NONE
        plural = typed.isascii() and stem != word and word.endswith("s")
        sorts = extreme is not None
        self._add(
            Term(stem.encode(), ending, typed.encode(), weak=sorts, sorts=sorts, plural=plural)
        )

    def _note_intent(self, word: bytes, extreme: Extreme | None) -> None:
        self.quantified |= word in rules.QUANTIFIERS
        self.has_number |= word in rules.LIMIT_WORDS
        self._awaits_limit = word in rules.LIMIT_WORDS or bool(extreme)
        if extreme:
            self.extremes.append(extreme)
            # In "the 5 largest", the number is how many.
            if self._in_phrase and len(last := self.terms[-1].lower) < 3 and last[:1].isdigit():
                del self.seen[self.terms.pop().lower]
                self.count = int(last) if last.isdigit() else self.count
                self._in_phrase = False
        for key in rules.IMPLIED_KEYS.get(word, ()):
            self._add_alone(Term(key, Ending.ENGLISH, implied=True, sorts=extreme is not None))

    def _number(self, word: str) -> None:
        """A word with a digit in it."""
        is_amount = "0" <= word[0] <= "9"
        self.has_number |= is_amount and not self.is_weak
        if is_amount and self._awaits_limit:
            self.count = int(word) if len(word) < 3 and word.encode().isdigit() else self.count
        else:
            # `1.2.0` is found in `v1.2.0` too.
            self._add(Term((word[1:] if _VERSION.match(word) else word).encode(), Ending.NONE))

    def _add(self, term: Term) -> None:
        term.weak |= self.is_weak
        term.follows, self._in_phrase = self._in_phrase, False
        if term.lower not in self.seen and len(term.lower) <= _LONGEST_TERM:
            self.seen[term.lower] = term
            self.terms.append(term)
            self._in_phrase = True
        elif (earlier := self.seen.get(term.lower)) and not term.weak and not term.implied:
            earlier.implied, earlier.weak, earlier.repeated = False, False, True
            earlier.plural |= term.plural

    def _add_alone(self, term: Term) -> None:
        """Adds a term that is part of no phrase."""
        self._in_phrase = False
        self._add(term)
        self._in_phrase = False
