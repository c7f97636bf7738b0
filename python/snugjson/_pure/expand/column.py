"""The values of one field under one type, which `where`, `sort`, `stats` and `by` are made of."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from snugjson._pure.expand.route import Route
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import quote
from snugjson._pure.values import (
    ABSENT,
    UNREAD,
    Gap,
    Key,
    Kind,
    Span,
    Summary,
    Type,
    Typing,
    Within,
    category,
    contains,
    one_of,
)
from snugjson._records import Steps

_SAMPLED = 64
_ORDERINGS = {
    "<": (operator.lt, Span.below),
    "<=": (operator.le, Span.at_most),
    ">": (operator.gt, Span.above),
    ">=": (operator.ge, Span.at_least),
}


class _Cell(NamedTuple):
    # The position of its item.
    owner: int
    # Its JSON, which is empty where its scope has no value, and its place in the document.
    value: bytes
    start: int
    # The place of its item, or of the element of a nested list that it was read from.
    scope: tuple[int, int]


def read_column(
    listed: Value, key: str, within: Steps, paths: Sequence[Steps] | None, skipped: set[int]
) -> Column:
    """The values at `paths`, or with no paths the keys, of all items but the `skipped`.

    A list gives a value for each of its elements. The paths start at each element of the list
    `within`, if that is not empty.
    """
    outer, inner, cells = Route([within]), Route(paths or ()), []
    for item in listed.children:
        if item.index in skipped:
            continue
        if paths is None:
            start = item.label_start
            cells.append(_Cell(item.index, item.label[:-1], start, (start, item.end)))
            continue
        for source in _each_value(outer, item) if within else [item]:
            scope = (source.start if within else item.label_start), source.end
            found = [
                _Cell(item.index, it.text, it.start, scope) for it in _each_value(inner, source)
            ]
            cells += found or [_Cell(item.index, b"", scope[0], scope)]
    typing = Typing(key.encode())
    if all(typing.add(cell.value) for cell in cells):
        typing.settle_by(listed)
    typed = typing.finish()
    column = Column(cells, key, typed)
    # JSON's own numbers stay numbers, however many words stand among them.
    starts = (cell.value[:1] for cell in cells)
    if typed.kind is Kind.TEXT and any(start.isdigit() or start == b"-" for start in starts):
        return column.past_words()
    return column


def _each_value(route: Route, source: Value) -> Iterator[Value]:
    """The values at the ends of `route`, or their elements, in order."""
    pending = route.follow(source)[::-1]
    while pending:
        if (value := pending.pop()).is_array:
            pending += reversed(value.children)
        else:
            yield value


class Column:
    """Some or all values of a field, in the order of the document, and the type of all of them."""

    def __init__(self, cells: list[_Cell], key: str, typed: Type) -> None:
        self._cells = cells
        self._key = key
        self._typed = typed
        self.count = len(cells)
        self.kind = typed.kind.name.lower()
        self.cause = typed.cause

    @cached_property
    def _keys(self) -> list[Key]:
        known = {value: self._typed.key(value) for value in {cell.value for cell in self._cells}}
        return [known[cell.value] for cell in self._cells]

    def texts(self) -> list[str]:
        """Each value's JSON, which is empty where there is none."""
        return [cell.value.decode() for cell in self._cells]

    def sample(self) -> list[str]:
        """The first values that are not absent."""
        present = (cell for cell in self._cells if Type.TEXT.key(cell.value) is not ABSENT)
        return [cell.value.decode() for cell in islice(present, _SAMPLED)]

    def owners(self) -> list[int]:
        """The position of each item that has some of the values."""
        return list(dict.fromkeys(cell.owner for cell in self._cells))

    def past_words(self) -> Column:
        """The same values, under the type of those that have a digit."""
        typing = Typing(self._key.encode())
        for cell in self._cells:
            typing.add(cell.value)
        return Column(self._cells, self._key, typing.finish_past_words())

    def _with(self, cells: Iterable[_Cell]) -> Column:
        return Column(list(cells), self._key, self._typed)

    def only(self, places: Sequence[int]) -> Column:
        """The values at these places in the column, which ascend."""
        return self._with(map(self._cells.__getitem__, places))

    def of_items(self, positions: Sequence[int]) -> Column:
        """The values of the items at `positions`, which ascend."""
        wanted = set(positions)
        return self._with(cell for cell in self._cells if cell.owner in wanted)

    def near(self, other: Column) -> Column:
        """The values that lie in the scope of some value of `other`."""

        def place(at: int) -> int:
            return bisect_left(self._cells, at, key=lambda cell: cell.start)

        scopes = dict.fromkeys(cell.scope for cell in other._cells)
        return self._with(
            chain.from_iterable(self._cells[place(start) : place(end)] for start, end in scopes)
        )

    def passing(
        self, op: str, operands: Sequence[str], takes_absent: bool, is_negated: bool
    ) -> tuple[Column, int] | None:
        """The values that pass, or if `is_negated` those that do not, and how many are unread.

        `op` is an ordering, `has`, `=` for any of the operands, or `known` for all that the type
        reads. None if an operand has no place in the column's order.
        """
        holds = self._check(op, [operand.encode() for operand in operands], takes_absent)
        if holds is None:
            return None
        keyed = zip(self._cells, self._keys, strict=True)
        passed = (cell for cell, key in keyed if holds(cell.value, key) != is_negated)
        return self._with(passed), sum(key is UNREAD for key in self._keys)

    def _check(
        self, op: str, operands: list[bytes], takes_absent: bool
    ) -> Callable[[bytes, Key], bool] | None:
        if op == "known":
            return lambda _, key: not isinstance(key, Gap)
        if op == "=":
            test = one_of(self._typed, operands)
            return lambda value, key: test.holds(value, key) or (takes_absent and key is ABSENT)
        if op == "has":
            return contains(operands[0]).holds
        compare, widen = _ORDERINGS[op]
        if self._typed.kind is Kind.TEXT:
            limit = category(quote(operands[0]))
            return lambda value, key: _is_text(value, key) and compare(category(value), limit)
        span = self._typed.operand(operands[0])
        return Within(widen(span)).holds if span else None

    def ordered(self, most: int, is_descending: bool) -> tuple[list[int], int]:
        """The first `most` owners in the order of their values, and how many values are unread.

        What is read comes first, then other text, then all else. An owner of several values stands
        where the first of them does, and equals keep their order.
        """
        known: list[tuple[Any, int]] = []
        texts: list[tuple[Any, int]] = []
        for cell, key in zip(self._cells, self._keys, strict=True):
            if not isinstance(key, Gap):
                known.append((key, cell.owner))
            elif _is_text(cell.value, key):
                texts.append((category(cell.value), cell.owner))
        for ranks in (known, texts):
            ranks.sort(key=operator.itemgetter(0), reverse=is_descending)
        owners = dict.fromkeys(chain((owner for _, owner in known + texts), self.owners()))
        return list(islice(owners, most)), len(texts)

    def summary(self) -> tuple[int, int, list[str | None]]:
        """How many values are known and how many unread; and the least, greatest and sum."""
        summary = Summary()
        for place, key in enumerate(self._keys):
            summary.add(place, key)
        ends = (
            self._cells[it.position].value if it else None
            for it in (summary.least, summary.greatest)
        )
        figures = (*ends, summary.total(self._typed))
        return summary.known, summary.unread, [it.decode() if it else None for it in figures]


def _is_text(value: bytes, key: Key) -> bool:
    return key is UNREAD and not value.startswith(b"{")
