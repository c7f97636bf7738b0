"""A cache for results that a conversation sends again with every request."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

_Value = TypeVar("_Value")

_SAMPLE = 256
# An upper estimate of what an entry takes besides its texts: its tuples, key and table slot.
_ENTRY_OVERHEAD = 1024


class _Entry(NamedTuple, Generic[_Value]):
    texts: Sequence[str | bytes]
    value: _Value
    weight: int


class ReplayCache(Generic[_Value]):
    """Maps large texts and a small context to a value. Least recently used out first.

    Hashing a text costs about as much as parsing it, and comparing it a tenth of that. So an entry
    is found by a sample of its texts, and answers only if they are equal in full.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: OrderedDict[Hashable, _Entry[_Value]] = OrderedDict()
        self._weight = 0
        self._lock = threading.Lock()

    def get(self, context: Hashable, texts: Sequence[str | bytes]) -> _Value | None:
        key = _key(context, texts)
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
        return entry.value if entry.texts == texts else None

    def put(
        self, context: Hashable, texts: Sequence[str | bytes], value: _Value, *, weight: int
    ) -> None:
        """Store a value. `weight` is the bytes that it, the context and the texts take."""
        weight += _ENTRY_OVERHEAD
        if weight > self._capacity:
            return
        key = _key(context, texts)
        with self._lock:
            if replaced := self._entries.pop(key, None):
                self._weight -= replaced.weight
            self._entries[key] = _Entry(texts, value, weight)
            self._weight += weight
            while self._weight > self._capacity:
                self._weight -= self._entries.popitem(last=False)[1].weight


def footprint(texts: Sequence[str | bytes | None], utf8_bytes: int) -> int:
    """Return the bytes that texts hold on to, given their size in UTF-8."""
    # Python may later attach a UTF-8 copy to a string that is not ASCII.
    may_grow = any(isinstance(text, str) and not text.isascii() for text in texts)
    return sum(map(sys.getsizeof, texts)) + utf8_bytes * may_grow


def _key(context: Hashable, texts: Sequence[str | bytes]) -> Hashable:
    samples = tuple(
        (len(text), text[:_SAMPLE], text[:: len(text) // _SAMPLE + 1], text[-_SAMPLE:])
        for text in texts
    )
    return context, hash(samples)
