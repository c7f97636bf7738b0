"""A cache for the short forms of steps, which a conversation sends again with every request."""

import random
from collections.abc import Hashable
from typing import Any

from .._fork import fork_safe_lock

# An upper estimate of what an entry takes besides its value: its key, tuples and table slots.
_ENTRY_OVERHEAD = 640

_writing = fork_safe_lock()


class ReplayCache:
    """Maps keys to values, in bounded memory. Reading takes no lock.

    A full cache drops entries at random. Conversations take turns, so dropping the least recently
    used would drop each entry just before its turn, and nothing would ever be found.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self._keys: list[Hashable] = []
        self._weight = 0
        self._random = random.Random(0)

    def get(self, key: Hashable) -> Any:
        entry = self._entries.get(key)
        return entry and entry[0]

    def put(self, key: Hashable, value: object, *, weight: int) -> None:
        """Keep a value that takes `weight` bytes."""
        weight += _ENTRY_OVERHEAD
        if weight > self.capacity:
            return
        with _writing:
            if replaced := self._entries.get(key):
                self._weight -= replaced[1]
            else:
                self._keys.append(key)
            self._entries[key] = (value, weight)
            self._weight += weight
            while self._weight > self.capacity:
                self._drop_one()

    def _drop_one(self) -> None:
        keys = self._keys
        index = self._random.randrange(len(keys))
        keys[index], keys[-1] = keys[-1], keys[index]
        self._weight -= self._entries.pop(keys.pop())[1]


class Identity:
    """Stands for a user's object in a key. It need not be hashable, and is kept alive."""

    __slots__ = ("_object",)

    def __init__(self, value: object) -> None:
        self._object = value

    def __hash__(self) -> int:
        return id(self._object)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and self._object is other._object
