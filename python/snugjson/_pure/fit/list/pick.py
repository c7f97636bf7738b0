"""Picks the items that must not be lost: what the query is about, and the rare and failing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple

from snugjson._pure.fit.list.learn import List
from snugjson._pure.fit.piece import Piece
from snugjson._pure.job import divide
from snugjson._pure.lines.line import signature
from snugjson._pure.rank import terms_with
from snugjson._pure.rank.search import ANYWHERE, EXACT
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.project import Want
from snugjson._pure.render.rows import Rows, Style
from snugjson._pure.rules import matches as matches_rules
from snugjson._pure.rules import pick as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.matches import Matches
from snugjson._pure.table.rare import changed_values, rare_values
from snugjson._pure.table.watch import sort

# The most failing items that are compared.
_MOST_FAILING = 200
# The most values that are pointed out in one item.
_MOST_IN_FOCUS = 4


class Reason(IntEnum):
    """Why an item is notable, the strongest reason first."""

    # The query matches it, or asks about a field in which it stands out.
    ASKED = auto()
    # It failed, or changed.
    FAILING = auto()
    # It is merely unusual.
    RARE = auto()


@dataclass(slots=True)
class Notable:
    """An item that gets a row for the sake of a value or two in it."""

    item: Value
    focus: list[Want]
    reason: Reason
    # How many earlier items are there for the very same thing.
    turn: int
    # Lower is better.
    rank: int = 0
    # It says that it failed, or that it is not well.
    has_failed: bool = False


class Picks(NamedTuple):
    # Items that are whole or shrunk from inside: the related ones, and then those that failed.
    featured: dict[Value, Piece]
    # How many of those are related.
    related: int
    # Best first.
    notable: list[Notable]


def pick(known: List, budget: int) -> Picks:
    related = _fit_related_items(known, budget) if known.matches.ranked else {}
    room = budget - sum(piece.price for piece in related.values())
    notable = _notable_items(known, related, room)
    failed = (
        {}
        if known.order.is_survey
        else _fit_failed_items(known, notable, divide(room, rules.FAILURES_DIVISOR))
    )
    return Picks(related | failed, len(related), [it for it in notable if it.item not in failed])


def feature_the_start(known: List, picks: Picks, spare: int) -> Picks | None:
    """`picks` with the first items featured too, for `spare` in all, if any of them fits."""
    count = min(max(spare // known.job.tokens(rules.CONTENDER_TOKENS), 1), known.table.count)
    added = {
        item: piece
        for item in known.table.items[:count]
        if item not in picks.featured
        and (piece := _fit_item(known, item, spare // count, spare // count))
    }
    notable = [it for it in picks.notable if it.item not in added]
    return Picks(picks.featured | added, picks.related, notable) if added else None


def _fit_item(known: List, item: Value, most: int, shrunk: int | None) -> Piece | None:
    """An item within `most` if it is whole, and else shrunk. Its price includes its key."""
    fitter, table = known.fitter, known.table
    frame = known.job.label_price(item.label) + known.job.line_break(True)
    piece = fitter.whole(item, most - frame)
    if not piece and shrunk is not None:
        nesting = known.nesting.item()._replace(identity=table.identity([item]))
        piece = fitter.shrink(item, shrunk - frame, nesting)
    return piece._replace(price=piece.price + frame) if piece else None


def _fit_related_items(known: List, budget: int) -> dict[Value, Piece]:
    """The best matches, each whole if it fits and else shrunk from inside."""
    job, ranked, equals = known.job, known.matches.ranked, len(known.matches.equals)
    for_equals, for_lesser = _allowances(known, budget)
    contenders = max(
        min(equals, rules.CONTENDERS, for_equals // job.tokens(rules.CONTENDER_TOKENS)), 1
    )
    related: dict[Value, Piece] = {}
    spent = 0
    # If much of the list matches, one whole item shows what they all are like.
    is_common = equals > rules.CONTENDERS and equals * rules.COMMON_DIVISOR >= known.table.count
    for rank, match in enumerate(
        ranked[:1] if is_common and not _fit_whole(known, for_equals) else ranked
    ):
        if match.score * 100 < ranked[0].score * rules.RELATED_PERCENT:
            break
        left = (for_equals if rank < equals else for_lesser) - spent
        # A match that beats the next gets two shares.
        shares = 1 + (rank == 0 and len(ranked) > 1 and ranked[1].score < match.score)
        share = divide(left * shares, contenders - rank - 1 + shares if rank < contenders else 2)
        is_surely_meant = rank == 0 and known.confidence == 100 and not known.order.is_survey
        least = rules.BEST_SHRUNK_TOKENS if is_surely_meant else rules.SHRUNK_TOKENS
        may_shrink = share >= job.tokens(least) and rank < rules.SHRUNK_MATCHES
        if not (piece := _fit_item(known, match.item, left, share if may_shrink else None)):
            break
        related[match.item] = piece
        # Each item but the first may open a gap, whose marker has to be paid for too.
        spent += piece.price + job.tokens(rules.GAP_TOKENS)
    return related


def _fit_whole(known: List, share: int) -> bool:
    """Whether the best match and all its equals could be whole within `share`."""
    return known.job.guess(sum(match.item.length for match in known.matches.equals)) <= share


def _allowances(known: List, budget: int) -> tuple[int, int]:
    """What the best match and its equals may spend, and up to what total lesser ones are added.

    Those get only what is left by rows that identify every item; in a survey, so does the best.
    """
    job, table, order, ranked = known.job, known.table, known.order, known.matches.ranked
    equals = known.matches.equals
    share = divide(divide(budget * job.options.related_share, 1000) * known.confidence, 100)
    # If many match, rows for all of them say more than a few whole ones.
    if len(equals) > rules.CONTENDERS and not _fit_whole(known, share):
        share = divide(share, rules.COMMON_MATCH_DIVISOR)
    columns = order.cores[0] if order.is_survey else order.with_role
    rows = Rows(job, known.fitter.cells, table, table.sample.items)
    style = Style({column: WIDE for column in columns if not table.constant(column)}, WIDE)
    sample_price = sum(rows.price(row, style) for row in range(len(rows.items)))
    most = budget - job.tokens(rules.BARE_FRAME_TOKENS if table.is_bare else rules.FRAME_TOKENS)
    unclaimed = most - sample_price * table.count // len(rows.items) * rules.ROWS_PERCENT // 100
    if order.is_survey:
        return min(unclaimed, share), min(unclaimed, share)
    is_clear = len(ranked) == 1 or ranked[1].score * rules.CLEAR_PERCENT <= ranked[0].score * 100
    for_best = divide(share * rules.CLEAR_SHARE_PERCENT, 100) if is_clear else share
    return min(for_best, most), min(min(unclaimed, share) if unclaimed > 0 else share, most)


def _fit_failed_items(known: List, notable: list[Notable], share: int) -> dict[Value, Piece]:
    """The failed items, each fitted like a related one, so that it shows why it failed.

    That is done only if `share` has enough for every one of them.
    """
    failed = [it.item for it in notable if it.has_failed]
    if (each := share // max(len(failed), 1)) < known.job.tokens(rules.FAILURE_TOKENS):
        return {}
    return {item: piece for item in failed if (piece := _fit_item(known, item, each, each))}


def _notable_items(known: List, related: dict[Value, Piece], room: int) -> list[Notable]:
    """Every kind gets a few items before any gets more, so that none crowds out the rest."""
    most = max(room, 0) // known.job.tokens(rules.GAP_TOKENS) + 1
    every = [
        *_extreme_items(known),
        *_other_matches(known, len(related), most),
        *_rare_items(known),
    ]
    for turn, (item, values) in enumerate(islice(changed_values(known.table), most)):
        every.append(Notable(item, [Want(it.start, WIDE) for it in values], Reason.FAILING, turn))
    # A survey needs its budget for rows.
    if not known.order.is_survey:
        every += _failed_items(known)
    every.sort(key=lambda it: (it.turn >= rules.FIRST_ROUND_ITEMS, it.reason, it.turn, it.rank))
    is_answered = bool(related) and known.confidence == 100
    picked: dict[Value, Notable] = {}
    for notable in every:
        if notable.item in related or (is_answered and notable.reason is Reason.RARE):
            continue
        if (earlier := picked.setdefault(notable.item, notable)) is not notable:
            earlier.has_failed |= notable.has_failed
            earlier.focus = (earlier.focus + notable.focus)[:_MOST_IN_FOCUS]
    return list(picked.values())[:most]


def _extreme_items(known: List) -> Iterator[Notable]:
    """The items at the end of an order.

    If the query also matches some, as "the dearest of the blue ones" does, the outermost of those
    come too.
    """
    spans, sortings = known.table.spans, known.table.roles.sortings
    groups = [
        spans[it.column].ends[it.is_greatest].holders for it in sortings if it.column in spans
    ]
    if sortings and sortings[0].column in spans and (telling := known.matches.telling_terms()):
        groups.insert(0, sort(known.matches.holders(telling), sortings[0]))
    for group in groups:
        for turn, (item, value) in enumerate(group):
            yield Notable(item, [Want(value.start, WIDE)], Reason.ASKED, turn)


def _other_matches(known: List, related: int, most: int) -> Iterator[Notable]:
    """The matches that are not featured.

    Those that alone hold a word of the question come first, whatever their score. The first few
    show where they match.
    """
    matches, pointed = known.matches, 0 if known.order.is_survey else rules.RUNNER_UP_ITEMS
    reason = Reason.ASKED if known.confidence >= rules.ASKED_CONFIDENCE else Reason.RARE
    telling, lone = matches.telling_terms(), matches.lone_words()
    close = (
        match
        for match in matches.ranked[related:]
        if match.score * 100 >= matches.ranked[0].score * rules.RUNNER_UP_PERCENT
        or terms_with(match.evidence, ANYWHERE) & telling == telling
        or terms_with(match.evidence, ANYWHERE) & lone
    )
    in_turn = sorted(close, key=lambda match: not terms_with(match.evidence, ANYWHERE) & lone)
    for turn, match in enumerate(in_turn[:most]):
        hit = matches.best_hit(match.item) if turn < pointed else None
        yield Notable(match.item, [Want.around(hit)] if hit else [], reason, turn)


def _rare_items(known: List) -> Iterator[Notable]:
    for column, is_named, times, holders in rare_values(known.table):
        is_verdict = column is not None and column.is_verdict
        reason = Reason.ASKED if is_named else Reason.RARE
        reason = Reason.FAILING if is_verdict else reason
        rank = times - (column.status if column else 0)
        for turn, (item, value) in enumerate(holders):
            has_failed = is_verdict and value.text == b"false"
            yield Notable(item, [Want(value.start, WIDE + 1)], reason, turn, rank, has_failed)
    # A mere value has nothing else by which to stand out than its size.
    for span in known.table.spans.values() if known.table.is_bare else ():
        for end in span.ends:
            if end.ties == 1:
                yield Notable(end.holders[0][0], [], Reason.RARE, 0)


def _failed_items(known: List) -> Iterator[Notable]:
    text, is_log = known.fitter.text, known.table.is_log
    failing = Matches(known.table, known.fitter.found.alarms, 0, matches_rules.LEAST_SCORE)
    turns: Counter[bytes] = Counter()
    for match in failing.ranked[:_MOST_FAILING]:
        if not (hit := failing.best_hit(match.item)):
            continue
        is_stated = bool(hit.traits & EXACT) and match.score >= rules.STATED_FAILURE_SCORE
        # Outside a log, a failure in passing is only a subject, such as a bug's title.
        if not is_stated and not is_log:
            continue
        rest = text[hit.start : min(match.item.end, hit.start + rules.FAILURE_BYTES)]
        # What follows says which failure it is, unless so many have it that they are one kind.
        if not is_log and match.score < rules.DISTINCT_FAILURE_SCORE:
            rest = rest.partition(b'"')[0]
        what = signature(rest, 0, len(rest))
        has_failed = is_stated and (is_log or text.startswith(b'"', hit.end))
        reason = Reason.FAILING if has_failed else Reason.RARE
        yield Notable(match.item, [Want.around(hit)], reason, turns[what], -match.score, has_failed)
        turns[what] += 1
