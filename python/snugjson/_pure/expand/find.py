"""Finds items by their ids or by the words that they hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from snugjson._pure.expand.pager import Listing, mention, plain_job
from snugjson._pure.job import Job
from snugjson._pure.paths import FieldPath
from snugjson._pure.rank import Evidence, terms_with
from snugjson._pure.rank.search import ANYWHERE, Hit, Syntax, every_match
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.matches import Matches
from snugjson._records import NoPageError

T = TypeVar("T")

# How many columns besides the id and the label are searched for an id.
_MOST_OTHER_IDS = 4
# How many ids a message lists.
_IDS_LISTED = 3


def find(listing: Listing, ids: Sequence[str], query: str) -> tuple[list[int], int, str]:
    """The items with these ids or, if there are no ids, those that match `query`, best first.

    The answer is their positions, how many are the best, and a note of the ids that no item has.
    """
    job = plain_job(query, listing.root.text)
    if ids:
        return _by_id(Table(job, listing.value, FieldPath(), []), ids)
    found = hits(job, listing.root.text, Syntax.JSON)
    matches = Matches(Table(job, listing.value, FieldPath(), found), found, 0, 0)
    matches.weigh_identity()
    best = put_best_first(matches.ranked, lambda match: match.evidence)
    return [match.item.index for match in matches.ranked], best, ""


def hits(job: Job, text: bytes, syntax: Syntax) -> list[Hit]:
    """Every place where a word of the query stands."""
    if not job.query.terms:
        raise NoPageError("the query has no word to search for; try others, or leave it out")
    return every_match(text, syntax, job.query)


def put_best_first(ranked: list[T], evidence: Callable[[T], Evidence]) -> int:
    """Moves to the front the matches that hold every word that the first does, and counts them."""
    wanted = terms_with(evidence(ranked[0]), ANYWHERE) if ranked else 0

    def lacks_a_word(match: T) -> bool:
        return terms_with(evidence(match), ANYWHERE) & wanted != wanted

    ranked.sort(key=lacks_a_word)
    return len(ranked) - sum(map(lacks_a_word, ranked))


def _by_id(table: Table, ids: Sequence[str]) -> tuple[list[int], int, str]:
    """An id is an item's key, its id column or the item itself.

    Failing those it is a value of another column that a model could take for the id.
    """
    grid = Grid(table.items)

    def cell(item: Value, column: Column | None) -> bytes | None:
        value = grid.first(item.index, column.field) if column else None
        return unescape(value.inside) if value and not value.is_container else None

    def own_id(item: Value) -> bytes | None:
        if item.has_key:
            return unescape(item.key)
        return cell(item, table.roles.id) if item.is_container else unescape(item.inside)

    own_ids = list(map(own_id, table.items))
    missing = {_comparable(wanted.encode()) for wanted in ids}
    positions: set[int] = set()

    def take(names: list[bytes | None]) -> None:
        known = [(at, _comparable(name)) for at, name in enumerate(names) if name is not None]
        positions.update(at for at, name in known if name in missing)
        missing.difference_update(name for _, name in known)

    take(own_ids)
    for column in (*table.other_ids()[:_MOST_OTHER_IDS], table.roles.label):
        if missing:
            take([cell(item, column) for item in table.items])
    unknown = [mention(wanted) for wanted in ids if _comparable(wanted.encode()) in missing]
    more = ", …" if len(unknown) > _IDS_LISTED else ""
    note = f"no item has the id {', '.join(unknown[:_IDS_LISTED])}{more}" if unknown else ""
    if positions:
        return sorted(positions), len(positions), note
    examples = [mention(name.decode()) for name in own_ids if name is not None][:_IDS_LISTED]
    advice = f"ids here look like {', '.join(examples)}" if examples else "these items have no ids"
    raise NoPageError(f"{note}; {advice}. Try query, or page with offset")


def _comparable(name: bytes) -> bytes:
    """`name`, less the `.0` with which some writers end a whole number."""
    return name[:-2] if name.endswith(b".0") and name[:-2].isdigit() else name
