"""One word or id that is looked for."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

# One bit for each term.
MAX_TERMS = 32
# Each with the shortest stem that it may leave.
_SUFFIXES = {"ally": 6, "ions": 6, "ies": 4, "ied": 4, "ing": 4, "ed": 4, "es": 4, "s": 2}
_SUFFIXES |= {"e": 4, "y": 4, "ion": 6, "ful": 5}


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
    # What is looked for: a stem, in lower case.
    lower: bytes
    ending: Ending
    # The word that it was made from, for a header to quote.
    word: bytes = b""
    # The term came straight after the one before it, so that the two may form a phrase.
    follows: bool = False
    # The query implies this word without saying it, so it only counts in a key.
    implied: bool = False
    # It comes from the arguments, or only says how to sort. It counts for less.
    weak: bool = False
    # It is one letter or a word such as `latest`, and counts only in a key or as a whole value.
    is_whole_only: bool = False
    plural: bool = False
    # It is not from the person's last turn, which has terms of its own.
    is_earlier: bool = False
    # It is two words of the query run together.
    is_joined: bool = False
    # The query says it more than once.
    repeated: bool = False

    def __post_init__(self) -> None:
        self.word = self.word or self.lower

    @property
    def is_id(self) -> bool:
        """It is an id, a number or a compound, which few things share by chance."""
        return self.ending is Ending.NONE and len(self.lower) > 2


def english_stem(word: str) -> str:
    if word.endswith(("ss", "us")):
        return word
    for suffix, shortest in _SUFFIXES.items():
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) >= shortest:
            is_doubled = len(suffix) > 1 and stem[-1] == stem[-2] and stem[-1] not in "slf"
            return stem[:-1] if is_doubled else stem
    return word
