"""The sentence that opens a header: how many items there are, which are shown, and why those."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from snugjson._pure.ask import Asked
from snugjson._pure.ask.clause import Clause
from snugjson._pure.fit.list.sheet import Extent, Sheet
from snugjson._pure.job import Job
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.query import Query
from snugjson._pure.rank.search import ANYWHERE, Found
from snugjson._pure.rank.term import Term
from snugjson._pure.render.markers import counted
from snugjson._pure.rules import facts as rules
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census

_EXTENTS = {
    Extent.WHOLE: b"whole",
    Extent.SHORTENED: b"shortened",
    Extent.ROW: b"with selected fields",
}


class _Reading(NamedTuple):
    """What the question was taken to mean."""

    text: bytes
    # The positions of the items that meet it.
    met: set[int]
    # The search stopped early, so more items may.
    is_bound: bool


class Sentence:
    def __init__(self, table: Table, census: Census, asked: Asked, found: Found) -> None:
        self._table, self._census, self._asked = table, census, asked
        self._reading = _conditions(table, asked) or _shared_words(table, asked, found)
        self._unmet = _unmet_condition(table, asked)
        self._words = _further_word(table, asked, found) + _words_in_no_item(table, asked, found)
        column = asked.extreme.column if asked.extreme else None
        # The likeliest extreme is by one value of each item, and no value was passed over.
        self._is_ranking_true = column and not (column.has_several or census.unread(column))

    def prices(self, job: Job) -> tuple[int, int]:
        """About what a header costs for the start of the sentence, and for the explanation."""
        count = self._table.count
        start = b"%b, %d shown with selected fields" % (counted(count, "item"), count)
        reading = self._reading.text if self._reading else b""
        explanation = self._unmet + reading + self._words + self._ranking(lambda _: True)
        return (
            job.size(start + self._totals()) + job.tokens(rules.HEADER_TOKENS),
            job.size(explanation) + job.tokens(rules.SHOWN_TOKENS) * bool(reading),
        )

    def write(self, sheet: Sheet, explains: bool) -> bytes:
        """`243 items, 80 shown: 1 whole, 79 with selected fields`, and if it `explains`, why."""
        count, shown, width = self._table.count, sheet.shown, sheet.width
        text = b"%b, %b shown" % (counted(count, "item"), _part_of(len(shown), count))
        extents = Counter(it.extent for it in shown.values() if not self._table.is_bare)
        kinds = [(extents[extent], name) for extent, name in _EXTENTS.items() if extents[extent]]
        if len(kinds) == 1:
            text += b" " + kinds[0][1]
        elif kinds:
            text += b": " + b", ".join(b"%d %b" % it for it in kinds)
        if any(0 < it.row.width < width for it in shown.values()):
            text += b"; a row may stop early"
        text += self._unmet * explains
        if explains and (reading := self._reading):
            met, of_those = len(reading.met), len(reading.met & shown.keys())
            text += reading.text
            if len(shown) < count and (met, of_those) != (1, 1):
                text += b" (%b shown)" % _part_of(of_those, met + reading.is_bound)
        if explains:
            text += self._ranking(shown.__contains__) * (len(shown) < count) + self._words
        return text + self._totals()

    def _ranking(self, is_shown: Callable[[int], bool]) -> bytes:
        """`; the 10 with the greatest 'price' of all are shown`."""
        extreme = self._asked.extreme
        picks = extreme.queue.picks if extreme and self._is_ranking_true else []
        count = len(list(takewhile(is_shown, (it.position for it in picks))))
        if not extreme or not count:
            return b""
        which, verb = (b"the one", b"is") if count == 1 else (b"the %d" % count, b"are")
        if count < extreme.ties:
            which = b"at least %d of the %d" % (count, extreme.ties)
        end = b"greatest" if extreme.is_greatest else b"least"
        name = self._table.column_name(extreme.column)
        scope = b"those" if self._asked.clauses else b"all"
        return b"; %b with the %b '%b' of %b %b shown" % (which, end, name, scope, verb)

    def _totals(self) -> bytes:
        count = len(self._census.totals)
        return b"; figures leave out %b of totals" % counted(count, "row") if count else b""


def _conditions(table: Table, asked: Asked) -> _Reading | None:
    """`; 17 where origin is 'ORD' and delay > 120`."""
    text = b"; %d where %b" % (len(asked.met), _spelled(table, asked.clauses))
    return _Reading(text, asked.met, False) if asked.clauses else None


def _unmet_condition(table: Table, asked: Asked) -> bytes:
    """`; 0 where origin is 'ORD' and delay > 900`."""
    return b"; 0 where " + _spelled(table, [*asked.clauses, asked.unmet]) if asked.unmet else b""


def _spelled(table: Table, clauses: list[Clause]) -> bytes:
    return b" and ".join(
        (b"(%b %b)" if it.other_columns else b"%b %b") % (table.column_name(it.column), it.wording)
        for it in clauses
    )


def _further_word(table: Table, asked: Asked, found: Found) -> bytes:
    """`; 7 of those contain 'Acme'`, or the count of the clauses would pass for the answer."""
    if not (asked.clauses and table.query.intent.counts):
        return b""
    bits = asked.matches.open_terms() & ~(asked.terms_in_clauses() | found.overflowed)
    fewest, word = len(asked.met), b""
    for bit, term in enumerate(table.query.terms):
        if bits >> bit & 1:
            count = sum(it.index in asked.met for it in asked.matches.holders(1 << bit))
            if 0 < count < fewest:
                fewest, word = count, term.word
    verb = b"contains" if fewest == 1 else b"contain"
    return word and b"; %d of those %b '%b'" % (fewest, verb, word)


def _shared_words(table: Table, asked: Asked, found: Found) -> _Reading | None:
    """`; 60 related to the call contain 'refund'`."""
    # A count of mere words would be taken for the answer to "how many".
    is_about_words = not (table.query.intent.counts or asked.extreme or asked.is_survey)
    if not is_about_words or asked.confidence < rules.STATED_CONFIDENCE:
        return None
    bits = asked.matches.telling_terms()
    met, is_bound = {it.index for it in asked.matches.holders(bits)}, bool(found.overflowed & bits)
    verb = b"contains" if len(met) == 1 else b"contain"
    words = _quoted(_terms_in(table.query, bits), b" and ")
    text = b"; %b%d related to the call %b %b" % (b"at least " * is_bound, len(met), verb, words)
    return _Reading(text, met, is_bound) if bits and len(met) < table.count else None


def _words_in_no_item(table: Table, asked: Asked, found: Found) -> bytes:
    """The question's names that stand nowhere, or all its words if it was not understood at all."""
    query, collection = table.query, table.collection
    if query.length > rules.NOWHERE_TERM_COUNT or collection.length * 2 < collection.root.length:
        return b""
    said = query.bits(lambda it: not (it.weak or it.implied or it.is_joined))
    said &= ~query.bits_of(f"{query.intent.time_words} {query.intent.denied or ''}")
    said &= ~query.bits(lambda it: it.is_whole_only or _is_a_turn_of_speech(it.lower))
    names = said & (query.bits_of(query.intent.names) | query.bits(lambda it: it.is_id))
    is_understood = asked.picks or asked.named
    sought = (
        names
        if names or is_understood or query.length > rules.NOWHERE_COUNT or table.is_prose
        else said
    )
    missing = _terms_in(query, sought & ~terms_with(evidence_of(found.matches), ANYWHERE))

    def is_inside(term: Term) -> bool:
        """Nor may it stand inside a longer word, where a reader would find it."""
        return any(map(collection.contains, (term.lower, term.lower.upper(), term.word)))

    words = _quoted((it for it in missing[: rules.NOWHERE_COUNT] if not is_inside(it)), b" or ")
    return words and b"; no item has the word " + words


def _is_a_turn_of_speech(word: bytes) -> bool:
    """As `404s`, `5xx`, `8-core` and `non-dev` are, which data would put in another way."""
    rest = word.lstrip(b"0123456789")
    is_a_number = rest != word and (
        rest in (b"s", b"xx") or (rest[:1] == b"-" and rest[1:].isalpha())
    )
    return is_a_number or word.startswith(b"non-")


def _terms_in(query: Query, bits: int) -> list[Term]:
    return [term for bit, term in enumerate(query.terms) if bits >> bit & 1]


def _quoted(terms: Iterable[Term], between: bytes) -> bytes:
    return between.join(b"'%b'" % term.word for term in terms)


def _part_of(count: int, total: int) -> bytes:
    return b"all" if count == total else b"%d" % count
