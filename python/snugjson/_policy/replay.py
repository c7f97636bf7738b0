"""A cache for the work on a conversation, which is sent again with every request."""

import random
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from .._fork import fork_safe_lock

# An upper estimate of what an entry takes besides its value: its key, tuples and table slots.
_ENTRY_OVERHEAD = 640

_writing = fork_safe_lock()


@dataclass(slots=True)
class _Entry:
    value: object
    weight: int
    # Of its key in the list from which one is drawn.
    position: int


class ReplayCache:
    """Maps keys to values, in bounded memory. Reading takes no lock.

    A full cache drops entries at random. Conversations take turns, so dropping the least recently
    used would drop each entry just before its turn, and nothing would ever be found.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._entries: dict[Hashable, _Entry] = {}
        self._keys: list[Hashable] = []
        self._weight = 0
        self._random = random.Random(0)

    def get(self, key: Hashable) -> Any:
        entry = self._entries.get(key)
        return entry and entry.value

    def put(self, key: Hashable, value: object, *, weight: int) -> None:
        """Keep a value that takes `weight` bytes."""
        weight += _ENTRY_OVERHEAD
        if weight > self.capacity:
            return
        with _writing:
            if replaced := self._entries.get(key):
                self._weight -= replaced.weight
            else:
                self._keys.append(key)
            position = replaced.position if replaced else len(self._keys) - 1
            self._entries[key] = _Entry(value, weight, position)
            self._weight += weight
            while self._weight > self.capacity:
                self.remove(self._random.choice(self._keys))

    def remove(self, key: Hashable) -> None:
        with _writing:
            if entry := self._entries.pop(key, None):
                self._weight -= entry.weight
                last = self._keys.pop()
                if entry.position < len(self._keys):
                    self._keys[entry.position] = last
                    self._entries[last].position = entry.position


class Identity:
    """Stands for a user's object in a key. It need not be hashable, and is kept alive."""

    __slots__ = ("_object",)

    def __init__(self, value: object) -> None:
        self._object = value

    def __hash__(self) -> int:
        return id(self._object)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and self._object is other._object
