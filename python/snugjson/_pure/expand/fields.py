"""Lists the fields that items have, from every item."""

from __future__ import annotations

from collections.abc import Iterable

from snugjson._pure.expand.route import DEEPEST
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.table.fields import pair
from snugjson._pure.table.sample import headings_of
from snugjson._records import FieldNode

# The node that stands for the item itself.
_ITEM = 0


def fields(items: Iterable[Value]) -> list[FieldNode]:
    """The tree of the items' fields, parents before children. A list is no level in the tree."""
    places: dict[tuple[int, bytes], int] = {}
    longest_lists: dict[int, int] = {}
    paired_nodes: set[int] = set()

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
                    paired_nodes.add(paired_node := child(node, paired[0].inside))
                    learn(paired_node, paired[1], depth + 1, False)
            longest_lists[node] = max(longest_lists.get(node, 0), len(value.children))

    for item in items:
        learn(_ITEM, item, 0, True)
    nodes = enumerate([(_ITEM, b""), *places])
    return [
        (parent, key.decode(), longest_lists.get(node, 0), node in paired_nodes)
        for node, (parent, key) in nodes
    ]


def headings(listed: Value) -> tuple[list[str], bool]:
    """For a list of rows, the names of their positions, and whether those are its own first row."""
    items = listed.children
    if not items or not (row := headings_of(listed, items)):
        return [], False
    texts = ((heading.children or [heading])[0] for heading in row.children)
    return [
        unescape(text.inside).decode() if text.is_string else "" for text in texts
    ], row is items[0]
