"""The sentence that opens a header: how many items there are, how many are shown, and why those."""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile

from snugjson._pure.fit.list.learn import List
from snugjson._pure.fit.list.pick import Picks
from snugjson._pure.render.markers import counted
from snugjson._pure.rules import facts as rules
from snugjson._pure.scan.document import Value


def summary(known: List, picks: Picks, others_whole: int, rows: int) -> bytes:
    """`243 items, 80 shown: 1 whole, 79 with selected fields`."""
    whole = sum(piece.is_whole for piece in picks.featured.values())
    counts = (whole + others_whole, len(picks.featured) - whole, rows)
    names = (b"whole", b"shortened", b"with selected fields")
    kinds = [(count, name) for count, name in zip(counts, names, strict=True) if count]
    how = b""
    if kinds and not known.table.is_bare:
        how = (
            b" " + kinds[0][1]
            if len(kinds) == 1
            else b": " + b", ".join(b"%d %b" % it for it in kinds)
        )
    count = known.table.count
    return b"%b, %b shown%b" % (counted(count, "item"), _part_of(sum(counts), count), how)


def summary_price(known: List, picks: Picks) -> int:
    """The price of a header that has only its summary."""
    text = summary(known, picks, 0, known.table.count - len(picks.featured))
    return known.job.size(text) + known.job.tokens(rules.HEADER_TOKENS)


def explanation(known: List, is_shown: Callable[[Value], bool], is_dropping: bool) -> bytes:
    """The clauses that say why items were picked."""
    is_stated = known.confidence >= rules.STATED_CONFIDENCE
    related = _related_clause(known, is_shown, is_dropping) if is_stated else b""
    return related + (_sorted_clause(known, is_shown) if is_dropping else b"")


def _related_clause(known: List, is_shown: Callable[[Value], bool], is_dropping: bool) -> bytes:
    """`; 60 related to the call contain 'refund' (19 shown)`."""
    if not (bits := known.matches.telling_terms()):
        return b""
    holders, is_exact = known.matches.holders(bits), not known.fitter.found.overflowed & bits
    # Words that every item holds say nothing of why any was picked.
    if len(holders) == known.table.count:
        return b""
    text = b"; %b%d related to the call " % (b"" if is_exact else b"at least ", len(holders))
    text += b"contains " if len(holders) == 1 else b"contain "
    terms = enumerate(known.job.query.terms)
    text += b" and ".join(b"'%b'" % it.word for bit, it in terms if bits >> bit & 1)
    shown = sum(map(is_shown, holders))
    if is_dropping and (shown, len(holders)) != (1, 1):
        text += b" (%b shown)" % (_part_of(shown, len(holders)) if is_exact else b"%d" % shown)
    return text


def _sorted_clause(known: List, is_shown: Callable[[Value], bool]) -> bytes:
    """`; the 10 with the greatest 'price' of all are shown`."""
    table = known.table
    for column, is_greatest, _ in table.roles.sortings[:1]:
        span = table.spans.get(column)
        holders, ties = span.ends[is_greatest] if span and span.is_exact else ([], 0)
        count = len(list(takewhile(is_shown, (item for item, _ in holders))))
        if count and not column.is_repeated:
            end = b"greatest" if is_greatest else b"least"
            which, verb = (b"the one", b"is") if count == 1 else (b"the %d" % count, b"are")
            if count < ties:
                which = b"at least %d of the %d" % (count, ties)
            name = table.column_name(column)
            return b"; %b with the %b '%b' of all %b shown" % (which, end, name, verb)
    return b""


def _part_of(count: int, total: int) -> bytes:
    return b"all" if count == total else b"%d" % count
