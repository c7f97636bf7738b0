"""Reads what a question asks of a list, before anything is known of the list.

The result is an `Intent`: days, limits, extremes and denials, which name no column yet. The engine
tries them against the columns that a list turns out to have. The wording that is understood is
English, but for dates.
"""

import re
from functools import lru_cache

from .._records import Intent, Query
from . import amounts, codes, dates, words

# A longer line is something that was pasted, and its dates and numbers ask for nothing.
_LONGEST_LINE = 400
# What is asked stands before or after whatever was pasted: within this many lines of an end.
_LINES_AT_AN_END = 3
_WORD = re.compile(r"[a-z\xe0-\xfc]+")
_DIGIT = re.compile(r"[0-9]")
# The only words that are looked up. Most questions have none, which makes every look-up quick.
_CUES = dates.CUES | amounts.CUES | codes.CUES | words.CUES
# The results of one step share a question, and so do the drafts of one result.
_REMEMBERED_QUESTIONS = 4


def with_intent(query: Query) -> Query:
    return Query(*query[:3], intent_of(query.question)) if query.question else query


def intent_of(question: str) -> Intent:
    typed = _asking_part(question)
    return _read(typed) if typed else Intent()


@lru_cache(maxsize=_REMEMBERED_QUESTIONS)
def _read(typed: str) -> Intent:
    text = typed.lower() if typed.isascii() else typed.translate(words.LOWER)
    said = _CUES.intersection(_WORD.findall(text))
    when = dates.When(text)
    has_a_digit = _DIGIT.search(text) is not None
    if not said.isdisjoint(dates.CUES) or (has_a_digit and dates.may_be_in_digits(text)):
        when.read()
    how_much = amounts.HowMuch(when.rest, said)
    how_much.read()
    opposites = words.opposites(how_much.rest)
    denied = [words.denied(how_much.rest)] if words.denies(how_much.rest, said) else []
    numbers = amounts.digits_for(said.difference(how_much.words), text)
    numbers += words.singular_numbers(how_much.rest) if has_a_digit else ()
    abbreviations = [] if said.isdisjoint(codes.CUES) else codes.codes_for(text)
    return Intent(
        days=tuple(when.days),
        hours=tuple(when.hours),
        limits=tuple(how_much.limits),
        extremes=tuple(how_much.extremes),
        time_words=" ".join(when.words),
        operators=" ".join(how_much.words),
        denied=" ".join([*denied, *opposites]) if denied or opposites else None,
        meant=" ".join([*opposites, *numbers, *abbreviations]),
        names=words.names(typed),
        alternatives=words.alternatives(text, how_much.rest) if "or" in said else (),
        wants_both="both" in said,
        counts=not said.isdisjoint(words.COUNTING),
        sums=not said.isdisjoint(words.SUMMING) or "how much did" in text,
        is_about_all=not said.isdisjoint(words.QUANTIFIERS),
        wants_neighbours=not said.isdisjoint(words.NEIGHBOURING)
        and not (when.words or how_much.limits),
    )


def _asking_part(question: str) -> str:
    """The turns of a question, the last one last, less whatever was pasted into them."""
    if len(question) <= _LONGEST_LINE and "\n" not in question and "\f" not in question:
        return question.strip()
    return "\f".join(map(_typed_lines, reversed(question.split("\f")))).strip()


def _typed_lines(turn: str) -> str:
    lines = turn.strip().split("\n")
    if len(lines) > 2 * _LINES_AT_AN_END:
        lines = lines[:_LINES_AT_AN_END] + lines[-_LINES_AT_AN_END:]
    return "\n" + "\n".join(line for line in lines if len(line) <= _LONGEST_LINE) + "\n"
