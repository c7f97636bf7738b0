"""Lists the fields that items have, and reads their values. Both look at every item."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from snugjson._pure.expand.route import DEEPEST, Route
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.strings.order import number_of
from snugjson._pure.table.fields import pair
from snugjson._records import FieldNode, Owned, Steps

# The node that stands for the item itself.
_ITEM = 0


class _Kind(NamedTuple):
    owners: list[int]
    texts: list[str]


def fields(items: Iterable[Value]) -> list[FieldNode]:
    """The tree of the items' fields, parents before children. A list is no level in the tree."""
    places: dict[tuple[int, bytes], int] = {}
    longest_lists: dict[int, int] = {}

    def child(parent: int, key: bytes) -> int:
        return places.setdefault((parent, key), len(places) + 1)

    def learn(node: int, value: Value, depth: int, reads_pairs: bool) -> None:
        """The value of an element like `{"Key": "env", "Value": …}` is learnt as `env` and `Value`.

        Pairs are not read again inside the first, or nested ones would double the work.
        """
        if depth >= DEEPEST:
            return
        if value.is_object:
            for member in value.children:
                learn(child(node, member.key), member, depth + 1, reads_pairs)
        elif value.is_array:
            for element in value.children:
                learn(node, element, depth + 1, reads_pairs)
                if reads_pairs and (paired := pair(element)):
                    learn(child(node, paired[0].inside), paired[1], depth + 1, False)
            longest_lists[node] = max(longest_lists.get(node, 0), len(value.children))

    for item in items:
        learn(_ITEM, item, 0, True)
    nodes = enumerate([(_ITEM, b""), *places])
    return [(parent, key.decode(), longest_lists.get(node, 0)) for node, (parent, key) in nodes]


def values(items: Iterable[Value], paths: Sequence[Steps] | None) -> tuple[Owned, Owned, Owned]:
    """The values at `paths`, or with no paths the keys: numbers, other strings, and all else.

    A list gives one for each of its elements. An item with no value at all has an empty one.
    """
    numbers, strings, others = (_Kind([], []) for _ in range(3))

    def add(item: Value, inside: bytes, is_string: bool) -> None:
        kind = numbers if number_of(inside) is not None else strings if is_string else others
        kind.owners.append(item.index)
        kind.texts.append((unescape(inside) if is_string else inside).decode())

    route = Route(paths or ())
    for item in items:
        if paths is None:
            add(item, item.key, True)
            continue
        found = list(_without_lists(route.follow(item)))
        for value in found:
            add(item, value.inside, value.is_string)
        if not found:
            add(item, b"", False)
    return numbers, strings, others


def _without_lists(found: list[Value]) -> Iterator[Value]:
    pending = found[::-1]
    while pending:
        if (value := pending.pop()).is_array:
            pending += reversed(value.children)
        else:
            yield value
