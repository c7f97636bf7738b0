"""The one place that reads what a slot holds."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from .._api.options import without_surrogates
from .._wire.payload import Slot, dump_json


class JsonSource(NamedTuple):
    """How to get at a slot that holds JSON.

    Attributes:
        read: Gives bytes that identify the value. It runs on every request.
        minify: Turns those into minified JSON. It runs when the cache has no answer.
    """

    read: Callable[[Slot], bytes] = lambda slot: dump_json(slot.value)
    minify: Callable[[bytes], bytes] = bytes


def holds_json(slot: Slot) -> bool:
    return not isinstance(slot.value, str | bytes)


def bytes_at_most(slot: Slot) -> int:
    """Bound the size of `decoded` without reading the slot."""
    if isinstance(slot.value, str):
        return len(slot.value) * (1 if slot.value.isascii() else 4)
    return sys.maxsize


def as_sent(slot: Slot, source: JsonSource) -> tuple[str, bytes | memoryview]:
    """Return the name of an encoding and the content in it, at the least cost."""
    if holds_json(slot):
        return "json", source.read(slot)
    if isinstance(slot.value, str):
        return "str", slot.value.encode(errors="surrogatepass")
    return "bytes", slot.value


def decoded(slot: Slot, source: JsonSource) -> bytes:
    """Return the text or the minified JSON in UTF-8, however the client encoded it."""
    if holds_json(slot):
        return source.minify(source.read(slot))
    if isinstance(slot.value, bytes):
        return slot.value
    try:
        return str.encode(slot.value)
    except UnicodeEncodeError:
        return without_surrogates(slot.value, join_pairs=True).encode()


def replacement(slot: Slot, short: bytes) -> str | bytes:
    """Return a short form in the type that an edit of this slot takes."""
    return short.decode() if isinstance(slot.value, str) else short
