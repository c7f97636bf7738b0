"""The orders in which lines are offered: along the text, and outward from seeds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from snugjson._pure.lines import Text
from snugjson._pure.lines.entry import Entry
from snugjson._pure.lines.marks import Role
from snugjson._pure.rules import blocks as rules

# An entry, and its handicap: how far behind the best seed its block starts.
Seed: TypeAlias = tuple[int, int]


def walk(text: Text, places: Iterable[int], most: int) -> Iterator[int]:
    """The lines in turn, but only the first few passes, and `most` of any other routine kind."""
    met: Counter[int] = Counter()
    for at in places:
        entry = text.entries[at]
        met[entry.kind] += entry.is_routine
        limit = rules.EXAMPLE_COUNT if _is_calm(entry) else most
        if entry.length and (not entry.is_routine or met[entry.kind] <= limit):
            yield at


def _is_calm(entry: Entry) -> bool:
    return entry.is_routine and entry.marks.role in (Role.PASS, Role.PROGRESS)


def blocks(text: Text, seeds: Iterable[Seed], reach: int, pace: int) -> Iterator[int]:
    """Seeds and the lines around them, by the seed's handicap plus the distance from it.

    A byte between a line and its seed counts `pace` times, and more unless the line stands under
    the seed. No block goes further than `reach`.
    """
    entries, divisor = text.entries, rules.SEED_DIVISOR if text.genre.is_log else 1
    # Each way in which a block can grow: its place in the order, its seed, its step, its line, and
    # the seed's handicap.
    edges = [(late // divisor, seed, 0, seed, late) for seed, late in seeds]
    heapify(edges)
    while edges:
        place, seed, step, at, handicap = heappop(edges)
        entry = entries[at]
        is_inside = step > 0 and entry.depth > entries[seed].depth
        if entry.length and (
            not step or not entry.is_routine or (is_inside and not _is_calm(entry))
        ):
            yield at
        for way in (step,) if step else (1, -1):
            if 0 <= at + way < len(entries):
                distance = _distance(entries[seed], entry, entries[at + way], way)
                if (
                    distance
                    and (further := max(place, handicap) + distance * pace) < handicap + reach
                ):
                    heappush(edges, (further, seed, way, at + way, handicap))


def _distance(seed: Entry, last: Entry, entry: Entry, way: int) -> int | None:
    """How much further from its seed `entry` is than `last`, unless the block ends between them."""
    if entry.number != last.number + way or entry.marks.role is Role.COMMAND:
        return None
    length = min(entry.length, rules.LONGEST_BYTES) + 1
    if way > 0 and entry.depth > seed.depth:
        return length
    is_apart = _is_calm(entry) or not last.length
    factor = rules.BELOW_FACTOR if way > 0 else rules.ABOVE_FACTOR
    return length * factor + rules.BREAK_PENALTY * is_apart
