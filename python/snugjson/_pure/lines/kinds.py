"""Sorts a text's lines into kinds, and finds those that are news."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from snugjson._pure.lines.entry import Entry
from snugjson._pure.lines.shape import Kind, Shape
from snugjson._pure.rules import kinds as rules


@dataclass(slots=True)
class Group:
    """The lines of one kind."""

    shape: Shape
    # Its first entry.
    first: int
    count: int = 0

    @property
    def is_common(self) -> bool:
        return self.count >= rules.COMMON_COUNT


class Kinds:
    def __init__(self) -> None:
        # In the order of their first lines.
        self.groups: list[Group] = []
        self._places: dict[Kind, int] = {}
        # For a kind and a position in its lines: each number there, after its entry.
        self._columns: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        # For each entry with an odd number: one in how many lines of its kind is odd in that place.
        self.odd: dict[int, int] = {}

    def add(self, at: int, shape: Shape) -> int:
        """Counts the entry at `at`, and gives the place of its kind."""
        place = self._places.setdefault(shape.kind, len(self.groups))
        if place == len(self.groups):
            self.groups.append(Group(shape, at))
        self.groups[place].count += 1
        for position, number in shape.numbers:
            self._columns[place, position].append((at, number))
        return place

    def find_odd_numbers(self) -> None:
        """A number is odd if it departs from a steady one, or is many times the usual."""
        for column in self._columns.values():
            if len(column) < rules.RARE_COUNT:
                continue
            usual = sorted(number for _, number in column)[len(column) // 2]
            odd = [at for at, number in column if number != usual]
            if len(odd) * rules.RARE_COUNT > len(column):
                odd = [at for at, number in column if number > (usual + 1) * rules.OUTLIER_COUNT]
            for at in odd if len(odd) * rules.RARE_COUNT <= len(column) else ():
                self.odd[at] = max(self.odd.get(at, 0), len(column) // len(odd))

    def rare_lines(self, entries: list[Entry]) -> list[int]:
        """The lines of a rare kind or with an odd number, rarest first.

        The second line of a kind is half the news. Too many that are as rare are chance.
        """
        odds = self._odds()
        leads = [(group.first, odds[place]) for place, group in enumerate(self.groups)]
        leads = [lead for lead in (*leads, *self.odd.items()) if lead[1] >= rules.RARE_COUNT]
        leads.sort(key=lambda lead: (-lead[1], lead[0]))
        news = {
            at: worth
            for rank, (at, worth) in reversed(list(enumerate(leads)))
            if worth >= rank * rules.CROWD_COUNT
        }
        turns: Counter[int] = Counter()
        for at, entry in enumerate(entries):
            group = self.groups[entry.kind]
            if group.first in news and not group.is_common:
                turns[entry.kind] += 1
                news[at] = news[group.first] // turns[entry.kind]
        return sorted(news, key=lambda at: (-news[at], at))

    def _odds(self) -> list[int]:
        """For each kind, how rare it or one of its families is beside the others.

        Lines are grouped by their first word, each group by its second, and those by the rest. All
        are also grouped by their second word alone, since the first may be a name.
        """
        best = [0] * len(self.groups)
        paths = {
            place: ((), *group.shape.families[:2], group.shape.kind, (), group.shape.families[2])
            for place, group in enumerate(self.groups)
            if not group.shape.is_empty
        }
        for level in (1, 2, 3, 5):
            sizes: dict[Kind, Counter[Kind]] = defaultdict(Counter)
            for place, path in paths.items():
                sizes[path[level - 1]][path[level]] += self.groups[place].count
            odds = {parent: _odds_by_size(list(it.values())) for parent, it in sizes.items()}
            for place, path in paths.items():
                parent = path[level - 1]
                best[place] = max(best[place], odds[parent][sizes[parent][path[level]]])
        return best


def _odds_by_size(sizes: list[int]) -> dict[int, int]:
    """One in how many lines is in a group so small.

    It is zero if no group is far larger. Where most lines differ, as in prose, none is thus rare.
    """
    as_small, total = {}, 0
    for size in sorted(sizes):
        as_small[size] = total = total + size
    most = max(sizes) // rules.RARE_COUNT
    return {size: total // lines * (size <= most) for size, lines in as_small.items()}
