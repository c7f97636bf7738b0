"""Picks the items that must not be lost: those related to the query, and the rare and failing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.job import divide
from snugjson._pure.rank.search import EXACT
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.project import Want
from snugjson._pure.rules import matches as matches_rules
from snugjson._pure.rules import pick as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.columns import is_verdict
from snugjson._pure.table.matches import Matches
from snugjson._pure.text.line import signature

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

# The most failing items that are compared, and the most notable items of all kinds.
_MOST_NOTABLE = 200

# The related items, best first, as they will be written.
Related: TypeAlias = dict[Value, Piece]


@dataclass(slots=True)
class Notable:
    """An item that is shown for the sake of a value or two in it."""

    item: Value
    focus: list[Want]
    # It is worth a place only where other items are dropped.
    is_faint: bool
    # The query matches it.
    is_match: bool
    # It says that it failed, or that it is not well.
    has_failed: bool = False


class Allowance(NamedTuple):
    """What the related items may spend."""

    # For the best match and its equals.
    best: int
    # The total up to which lesser matches are added.
    lesser: int
    # The least that is worth giving to a best match that must be shrunk.
    least: int


class _Class(IntEnum):
    MATCH = auto()
    FAILING = auto()
    FAINT = auto()


class _Candidate(NamedTuple):
    """One reason to show an item."""

    kind: _Class
    # How many earlier items have the same reason.
    turn: int
    # Lower is better.
    rank: int
    item: Value
    focus: Want | None
    has_failed: bool = False


def related_items(
    fitter: Fitter, matches: Matches, allowance: Allowance, nesting: Nesting
) -> Related:
    """The best matches, each whole if it fits and else shrunk from inside."""
    job, ranked = fitter.job, matches.ranked
    best, equals = ranked[0].score, matches.equals
    contenders = max(
        min(equals, rules.CONTENDERS, allowance.best // job.tokens(rules.CONTENDER_TOKENS)), 1
    )
    related: Related = {}
    spent = 0
    for rank, match in enumerate(ranked):
        if match.score * 100 < best * rules.RELATED_PERCENT:
            break
        frame = _frame_price(fitter, match.item)
        left = (allowance.best if rank < equals else allowance.lesser) - spent - frame
        share = divide(left, contenders - rank if rank < contenders else 2)
        least = max(allowance.least, job.tokens(rules.SHRUNK_TOKENS)) if rank else allowance.least
        piece = fitter.whole(match.item, left)
        if not piece and share >= least and rank < rules.SHRUNK_MATCHES:
            piece = fitter.shrink(match.item, share, nesting.item())
        if not piece:
            break
        related[match.item] = piece._replace(price=piece.price + frame)
        spent += piece.price + frame
    return related


def notable_items(
    fitter: Fitter, table: Table, matches: Matches | None, related: Related
) -> list[Notable]:
    """Items worth a line for one value each, best first.

    They are the next best matches, rare statuses, failures, and other rare values. Each kind takes
    turns, so that no one value crowds out the rest. A survey, which has no `matches`, needs its
    budget for rows and gets only the rare values.
    """
    candidates = list(_rare(table))
    if matches:
        candidates = [
            *_runners_up(matches, len(related)),
            *candidates,
            *_find_failed_items(fitter, table),
        ]
    # Every reason gets a few items before any gets more.
    candidates.sort(key=lambda it: (it.turn >= rules.FIRST_ROUND_ITEMS, it.kind, it.turn, it.rank))
    notable: dict[Value, Notable] = {}
    for kind, _, _, item, focus, has_failed in candidates:
        if item in related or (related and kind is _Class.FAINT):
            continue
        is_faint = kind is _Class.FAINT and len(notable) >= rules.NEVER_FAINT_ITEMS
        own = notable.setdefault(item, Notable(item, [], is_faint, kind is _Class.MATCH))
        own.has_failed |= has_failed
        if focus and len(own.focus) < 2:
            own.focus.append(focus)
    return list(notable.values())[:_MOST_NOTABLE]


def fit_failed_items(
    fitter: Fitter, notable: list[Notable], share: int, nesting: Nesting
) -> Related:
    """The failed items, each fitted like a related one, so that it shows why it failed.

    That is done only if `share` has enough for every one of them.
    """
    failed = [own.item for own in notable if own.has_failed]
    each = share // max(len(failed), 1)
    pieces: Related = {}
    for item in failed if each >= fitter.job.tokens(rules.FAILURE_TOKENS) else ():
        frame = _frame_price(fitter, item)
        room = each - frame
        if piece := fitter.whole(item, room) or fitter.shrink(item, room, nesting.item()):
            pieces[item] = piece._replace(price=piece.price + frame)
    return pieces


def _frame_price(fitter: Fitter, item: Value) -> int:
    return fitter.job.label_price(item.label) + fitter.job.line_break(True)


def _runners_up(matches: Matches, related: int) -> Iterator[_Candidate]:
    for match in matches.ranked[related : related + rules.RUNNER_UP_ITEMS]:
        if match.score * 100 < matches.ranked[0].score * rules.RUNNER_UP_PERCENT:
            return
        hit = matches.best_hit(match.item)
        yield _Candidate(_Class.MATCH, 0, 0, match.item, Want.around(hit) if hit else None)


def _rare(table: Table) -> Iterator[_Candidate]:
    for status, count in table.rare_values():
        kind = _Class.FAILING if is_verdict(status) else _Class.FAINT
        for turn, (item, value) in enumerate(count.holders):
            focus, has_failed = (
                Want(table.telling_part(item, value).start, WIDE + 1),
                is_verdict(status) and value.text == b"false",
            )
            yield _Candidate(kind, turn, count.times - status, item, focus, has_failed)


def _find_failed_items(fitter: Fitter, table: Table) -> Iterator[_Candidate]:
    failing = Matches(table, fitter.found.alarms, 0, matches_rules.LEAST_SCORE)
    turns: Counter[bytes] = Counter()
    for match in failing.ranked[:_MOST_NOTABLE]:
        if not (hit := failing.best_hit(match.item)):
            continue
        is_stated = bool(hit.traits & EXACT) and match.score >= rules.STATED_FAILURE_SCORE
        # Outside a log, a failure in passing is only a subject, such as a bug's title.
        if not is_stated and not table.is_log:
            continue
        rest = fitter.text[hit.start : min(match.item.end, hit.start + rules.FAILURE_BYTES)]
        # What follows says which failure it is, unless so many have it that they are one kind.
        if not table.is_log and match.score < rules.DISTINCT_FAILURE_SCORE:
            rest = rest.partition(b'"')[0]
        what = signature(rest, 0, len(rest))
        is_a_value = fitter.text.startswith(b'"', hit.end)
        kind = _Class.FAILING if is_stated and (table.is_log or is_a_value) else _Class.FAINT
        has_failed = kind is _Class.FAILING
        yield _Candidate(kind, turns[what], -match.score, match.item, Want.around(hit), has_failed)
        turns[what] += 1
