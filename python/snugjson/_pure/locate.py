"""Locate: tells collections from records, and finds a document's main list."""

from __future__ import annotations

from itertools import pairwise

from snugjson._pure.rules import locate as rules
from snugjson._pure.scan.document import Value

# A list with fewer items may be a mere wrapper, and is looked into.
FEW = 4


def is_collection(value: Value) -> bool:
    """Whether `value` is an array, or an object keyed by id and not by field name."""
    return value.is_array or (value.is_object and _is_keyed_by_id(value.children))


def _is_keyed_by_id(members: list[Value]) -> bool:
    """That is so if nearly all values are containers, and they are many or open with one key."""
    count = len(members)
    if not FEW <= count <= rules.WIDEST_RECORD_COUNT:
        return count > rules.WIDEST_RECORD_COUNT
    if sum(not member.is_container for member in members) * rules.STRAY_SCALAR_COUNT > count:
        return False
    if count >= rules.MANY_CONTAINERS_COUNT:
        return True
    openings = (
        member.children[0].label if member.is_object and member.children else b""
        for member in members
    )
    return sum(one == other != b"" for one, other in pairwise(openings)) * 2 >= count


def main_list(root: Value) -> Value | None:
    """The collection that holds the most bytes, at any depth.

    One with `FEW` items or more is not looked into. A shorter one counts for a quarter of its
    bytes, so that a real list inside wins.
    """
    best, most = None, 0
    pending = [root]
    while pending:
        value = pending.pop()
        if not value.is_container or value.length <= most:
            continue
        count = len(value.children) if is_collection(value) else 0
        weight = value.length // (
            1 if count >= FEW else rules.FEW_ITEMS_COUNT if count > 1 else rules.ONE_ITEM_COUNT
        )
        if count and weight > most:
            best, most = value, weight
        if count < FEW:
            pending += reversed(value.children)
    return best


def owner_of(root: Value, value: Value) -> Value:
    """The container that holds `value`, or the root for the root itself."""
    owner = root
    while holder := next((it for it in owner.children if it.start < value.start < it.end), None):
        owner = holder
    return owner
