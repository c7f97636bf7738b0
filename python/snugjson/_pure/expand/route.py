"""Follows many field paths through an item in one walk."""

from __future__ import annotations

from collections.abc import Iterable

from snugjson._pure.scan.document import Value
from snugjson._pure.table.fields import pair
from snugjson._records import Steps

# How many containers deep in an item a field can be. It bounds the stack.
DEEPEST = 32


class Route:
    """A tree of paths, in which those that begin alike share their first steps.

    In a list, a key stands for that member of every element, and for the value of an element like
    `{"Key": key, "Value": …}`. The step None is every element of a list, or any other value.
    """

    def __init__(self, paths: Iterable[Steps] = ()) -> None:
        self._is_end = False
        self._keys: dict[bytes, Route] = {}
        self._elements: dict[int | None, Route] = {}
        for path in paths:
            route = self
            for step in path:
                if isinstance(step, str):
                    route = route._keys.setdefault(step.encode(), Route())
                else:
                    route = route._elements.setdefault(step, Route())
            route._is_end = True

    def follow(self, item: Value) -> list[Value]:
        """The values in `item` at which a path ends, in the order of the text."""
        found: list[Value] = []
        self._enter(item, 0, found)
        return sorted(found, key=lambda value: value.start)

    def _enter(self, value: Value, depth: int, found: list[Value]) -> None:
        if self._is_end:
            found.append(value)
        if not value.is_array:
            if each := self._elements.get(None):
                each._enter(value, depth, found)
        elif self._elements and depth < DEEPEST:
            for element in value.children:
                for step in (element.index, None):
                    if route := self._elements.get(step):
                        route._enter(element, depth + 1, found)
        if self._keys:
            self._enter_keys(value, depth, found)

    def _enter_keys(self, value: Value, depth: int, found: list[Value]) -> None:
        if depth >= DEEPEST:
            return
        if value.is_array:
            for element in value.children:
                if (paired := pair(element)) and (route := self._keys.get(paired[0].inside)):
                    route._enter(paired[1], depth + 1, found)
                self._enter_keys(element, depth + 1, found)
            return
        # Of a key that an object repeats, the last counts.
        last_members = {member.key: member for member in value.children if member.key in self._keys}
        for key, member in last_members.items():
            self._keys[key]._enter(member, depth + 1, found)
