"""Locate: tells collections from records, and finds a document's main list."""

from __future__ import annotations

from itertools import pairwise

from snugjson._pure.scan.document import Value

# A list with fewer items may be a mere wrapper, and is looked into.
FEW = 4
# An object with more members is a collection, whatever they are.
_WIDEST_RECORD = 200


def is_collection(value: Value) -> bool:
    """Whether `value` is an array, or an object keyed by id and not by field name."""
    return value.is_array or (value.is_object and _is_keyed_by_id(value.children))


def _is_keyed_by_id(members: list[Value]) -> bool:
    """That is so if nearly all values are containers, and they are many or open with one key."""
    count = len(members)
    if not FEW <= count <= _WIDEST_RECORD:
        return count > _WIDEST_RECORD
    if sum(not member.is_container for member in members) * 10 > count:
        return False
    if count >= 16:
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
        weight = value.length // (1 if count >= FEW else 4 if count > 1 else 8)
        if count and weight > most:
            best, most = value, weight
        if count < FEW:
            pending += reversed(value.children)
    return best
