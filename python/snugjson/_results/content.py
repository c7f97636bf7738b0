"""The one place that reads what a slot holds."""

import sys

from .. import _backend
from .._api.options import without_surrogates
from .._wire.payload import Slot, dump_json
from .._wire.span import Span, is_text


def holds_json(slot: Slot) -> bool:
    value = slot.value
    return value.is_json if isinstance(value, Span) else not isinstance(value, str | bytes)


def bytes_at_most(slot: Slot) -> int:
    """Bound the size of `decoded` without reading the slot."""
    if isinstance(slot.value, str):
        return len(slot.value) * (1 if slot.value.isascii() else 4)
    return slot.value.size if isinstance(slot.value, Span) else sys.maxsize


def as_sent(slot: Slot) -> tuple[str, bytes]:
    """Return the name of an encoding and a digest of the content in it, at the least cost."""
    value, digest = slot.value, _backend.core.digest
    if isinstance(value, Span):
        return "raw", value.digest()
    if holds_json(slot):
        return "json", digest(dump_json(value))
    if isinstance(value, bytes):
        return "bytes", digest(value)
    try:
        return "str", digest(value)
    except UnicodeEncodeError:
        return "str", digest(value.encode(errors="surrogatepass"))


def decoded(slot: Slot) -> bytes:
    """Return the text or the minified JSON in UTF-8, however the client encoded it."""
    value = slot.value
    if isinstance(value, Span):
        data = value.decode()
        # Every surrogate begins with this byte.
        if value.is_json or b"\xed" not in data:
            return data
        value = data.decode(errors="surrogatepass")
    if not isinstance(value, str):
        return value if isinstance(value, bytes) else dump_json(value)
    try:
        return str.encode(value)
    except UnicodeEncodeError:
        return without_surrogates(value, join_pairs=True).encode()


def replacement(slot: Slot, short: bytes) -> str | bytes:
    """Return a short form in the type that an edit of this slot takes."""
    return short.decode() if is_text(slot.value) else short
