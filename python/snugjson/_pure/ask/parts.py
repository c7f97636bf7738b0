"""The parts of a question that set conditions, and how an "or" makes one part of two."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.ask.clause import Clause
from snugjson._pure.table import Table
from snugjson._records import Limit


class Part(NamedTuple):
    """Some words of a question, read against each column that they may mean."""

    # The likeliest first. There is at least one.
    guesses: list[Clause]
    # The query's terms that say it, or that name its likeliest column.
    terms: int
    # The limit that it was read from, if it was from just that.
    limit: Limit | None = None

    @staticmethod
    def of(guesses: list[Clause], terms: int, limit: Limit | None = None) -> Part | None:
        return Part(guesses, terms | guesses[0].column.profile.terms, limit) if guesses else None


def join_alternatives(table: Table, parts: list[Part]) -> None:
    """Joins the two parts that stand nearest to each "or", one on either side of it."""

    def nearest(side: str) -> int | None:
        each_word = map(table.query.bits_of, side.split(" "))
        places = (at for terms in each_word for at, part in enumerate(parts) if part.terms & terms)
        return next(places, None)

    for sides in table.query.intent.alternatives:
        before, after = map(nearest, sides)
        if before is not None and after is not None and before != after:
            other, at = parts.pop(max(before, after)), min(before, after)
            likeliest = _with_alternative(table, parts[at].guesses[0], other.guesses[0])
            guesses = [likeliest, *parts[at].guesses[1:], *other.guesses[1:]]
            parts[at] = Part(guesses, parts[at].terms | other.terms)


def _with_alternative(table: Table, clause: Clause, other: Clause) -> Clause:
    return clause._replace(
        wording=b"%b or %b %b" % (clause.wording, table.column_name(other.column), other.wording),
        items=clause.items | other.items,
        terms=clause.terms | other.terms,
        other_columns=(*clause.other_columns, *other.columns),
    )
