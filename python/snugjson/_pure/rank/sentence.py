"""Splits a query's texts into terms."""

from __future__ import annotations

import re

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
_CODE = re.compile("[A-Z]{2}|[B-HJ-Z]")


class Reader:
    def __init__(self, *, is_weak: bool) -> None:
        self.terms: list[Term] = []
        # Each two words run together, as names often have them: `loadgenerator`, `RFC7251`.
        self.joined: list[Term] = []
        # Each term by its stem, or None for one that is to be left out.
        self.seen: dict[bytes, Term | None] = {}
        # The text being read is weaker evidence.
        self.is_weak = is_weak
        self._in_phrase = False
        # The last word, if it could be the first half of a name.
        self._previous = ""

    def read(self, text: str) -> None:
        self._in_phrase = False
        for chunk in _CHUNK.finditer(text):
            if chunk["unspaced"]:
                for at in range(max(len(chunk[0]) - 1, 1)):
                    self._add(Term(chunk[0][at : at + 2].encode(), Ending.ANY))
            elif chunk["grouped"]:
                self._number(chunk[0])
                self._number(chunk[0].replace(",", ""))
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
            self._word(part, is_code=bool(_CODE.fullmatch(part)) and len(part) >= len(parts[:2]))

    def _word(self, typed: str, *, is_code: bool) -> None:
        """`is_code` says that it was in capitals, as `IT` or `R` are, and so is no stop word."""
        word, previous, self._previous = fold(typed), self._previous, ""
        if _DIGIT.search(word):
            if self._in_phrase and previous and word.isascii() and word.isdigit():
                self._join(previous + word, Ending.NONE)
            self._number(word)
            return
        letters = len(word)
        for key in () if self.is_weak else rules.IMPLIED_KEYS.get(word.encode(), ()):
            self._add_alone(Term(key, Ending.ENGLISH, implied=True))
        if not is_code and (letters < 2 or word.encode() in rules.STOP_WORDS):
            return
        if typed.isascii():
            stem, ending = english_stem(word), Ending.ENGLISH if letters > 2 else Ending.NONE
            if 3 <= letters <= 40:
                if self._in_phrase and previous:
                    self._join(previous + stem, ending)
                self._previous = word
        elif letters > 2 and "\u0590" <= word[0] < "\u0700":
            # Hebrew and Arabic join articles and prepositions to the front of a word.
            stem, ending = word.removeprefix("\u0627\u0644") if letters > 4 else word, Ending.ANY
        else:
            stem = word[: letters - 2 if letters > 5 else max(letters - 1, 3)]
            ending = Ending.INFLECTED if letters > 2 else Ending.NONE
        plural = typed.isascii() and stem != word and word.endswith("s")
        self._add(
            Term(stem.encode(), ending, typed.encode(), is_whole_only=letters < 2, plural=plural)
        )

    def _join(self, text: str, ending: Ending) -> None:
        if len(self.joined) < MAX_TERMS and len(text) <= _LONGEST_TERM:
            self.joined.append(Term(text.encode(), ending, weak=self.is_weak, is_joined=True))

    def _number(self, word: str) -> None:
        """A word with a digit in it. `1.2.0` is found in `v1.2.0` too."""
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
