"""Ranks the columns that a date, a limit or an extreme may be about."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from snugjson._pure.rules import guess as rules
from snugjson._pure.strings.letters import words
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column


class Guess(NamedTuple):
    column: Column
    odds: int
    # The question says or implies a word of its key.
    is_hinted: bool


def guesses(table: Table, columns: Iterable[Column], keys: str, foreign: str = "") -> list[Guess]:
    """The likeliest few.

    `keys` are the openings of words that the question implies, and `foreign` are words of it that
    speak of something else.
    """
    openings, found = tuple(keys.encode().split()), []
    said = ~(table.sample.list_terms | table.query.implied | table.query.bits_of(foreign))
    for column in columns:
        profile = column.profile
        own, above = profile.terms & said & ~profile.terms_above, profile.terms_above & said
        key_words = [*words(column.field.key), *words(column.field.owner.key)]
        implied = sum(word.startswith(openings) for word in key_words)
        odds = (
            column.priority
            + rules.VARIETY_BONUS * profile.distinct // profile.present
            + rules.SAID_BONUS * own.bit_count()
            - rules.EXTRA_WORD_PENALTY * max(column.name.words - own.bit_count(), 0) * bool(own)
            + rules.IMPLIED_BONUS * min(implied + above.bit_count(), 2)
        )
        if not column.is_secret:
            found.append(Guess(column, odds, bool(own or implied)))
    return sorted(found, key=lambda it: -it.odds)[: rules.TRIED_COUNT]


def stride(best: int, odds: int) -> int:
    """A column gets the fewer turns, the less likely it is than the best."""
    return 2 + (best - odds) // rules.STRIDE_DIVISOR
