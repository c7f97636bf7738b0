"""Sorts a text's lines into kinds, and finds those that are news."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from snugjson._pure.rules import lines as rules
from snugjson._pure.text.line import Line
from snugjson._pure.text.shape import Kind, Shape

# So many lines are surveyed from each end of a text, which bounds time and memory.
SURVEYED_PER_END = 20_000


def surveyed_lines(text: bytes) -> list[Line]:
    top: list[Line] = []
    bottom: list[Line] = []
    start, end = 0, len(text)
    while start < end and len(top) < SURVEYED_PER_END:
        top.append(Line.around(text, start))
        start = top[-1].end
    while start < end and len(bottom) < SURVEYED_PER_END:
        bottom.append(Line.around(text, end - 1))
        end = bottom[-1].start
    return top + bottom[::-1]


class Survey:
    def __init__(self, text: bytes, lines: list[Line]) -> None:
        shapes = {line: shape for line in lines if (shape := Shape.of(line.head(text)))}
        odd = _odd_numbers(shapes)
        # The lines that have an odd number, and so are not similar to their neighbours.
        self.odd = set(odd)
        # The lines of a rare kind, rarest first, and then one of each routine kind.
        self.samples = _samples(shapes, odd)


def _odd_numbers(shapes: dict[Line, Shape]) -> dict[Line, int]:
    """The lines whose number departs from a steady one, or is many times the usual.

    Each has its odds: one in how many lines of its kind is odd in that place.
    """
    columns: dict[tuple[Kind, int], list[tuple[Line, int]]] = defaultdict(list)
    for line, (kinds, numbers) in shapes.items():
        for position, number in numbers:
            columns[kinds[2], position].append((line, number))
    odds: dict[Line, int] = {}
    for column in columns.values():
        usual = sorted(number for _, number in column)[len(column) // 2]
        odd = [line for line, number in column if number != usual]
        if len(odd) * rules.RARE_COUNT > len(column):
            odd = [line for line, number in column if number > (usual + 1) * rules.OUTLIER_COUNT]
        if len(odd) * rules.RARE_COUNT <= len(column):
            odds |= {line: max(odds.get(line, 0), len(column) // len(odd)) for line in odd}
    return odds


def _samples(shapes: dict[Line, Shape], odd: dict[Line, int]) -> list[Line]:
    """Lines are grouped by their first word, each group by its second, and those by the rest.

    All are also grouped by their second word alone, since the first may be a name.
    A line is news if its group is rare among the groups beside it. The second line of a group is
    half the news.
    """
    news = dict(odd)
    for level, above in enumerate((None, 0, 1, None)):
        groups = [shape.kinds[level] for shape in shapes.values()]
        parents = [() if above is None else shape.kinds[above] for shape in shapes.values()]
        odds, turns = _odds(zip(parents, groups, strict=True)), Counter[Kind]()
        for line, group in zip(shapes, groups, strict=True):
            turns[group] += 1
            news[line] = max(news.get(line, 0), odds[group] // turns[group])
    rare = sorted((it for it in shapes if news[it] >= rules.RARE_COUNT), key=lambda it: -news[it])
    rare = [line for rank, line in enumerate(rare) if news[line] >= rank * rules.CROWD_COUNT]
    kinds: dict[Kind, list[Line]] = defaultdict(list)
    for line, shape in shapes.items():
        kinds[shape.kinds[2]].append(line)
    return rare + [lines[0] for lines in kinds.values() if len(lines) >= rules.ROUTINE_COUNT]


def _odds(memberships: Iterable[tuple[Kind, Kind]]) -> dict[Kind, int]:
    """For each group: one in how many of its parent's lines is in a group so small.

    It is zero if no group beside it is far larger. Where most lines differ, as in prose, none is
    thus rare.
    """
    sizes: dict[Kind, Counter[Kind]] = defaultdict(Counter)
    for parent, group in memberships:
        sizes[parent][group] += 1
    odds: dict[Kind, int] = {}
    for groups in sizes.values():
        as_small, total = {}, 0
        for size in sorted(groups.values()):
            as_small[size] = total = total + size
        most = max(as_small) // rules.RARE_COUNT
        odds |= {it: total // as_small[size] * (size <= most) for it, size in groups.items()}
    return odds
