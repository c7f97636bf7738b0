"""The one place that reads what a slot holds."""

import sys
from collections.abc import Callable

from .. import _backend
from .._api.options import without_surrogates
from .._wire.payload import Slot, dump_json
from .._wire.raw_value import RawValue

# Up to here, encoding a text costs less than planning it would.
_MOST_CHARS_TO_ENCODE = 8192


def holds_json(slot: Slot) -> bool:
    value = slot.value
    return value.is_json if isinstance(value, RawValue) else not isinstance(value, str | bytes)


def bytes_at_most(slot: Slot) -> int:
    """Bound the size of `decoded` at little cost."""
    value = slot.value
    if not isinstance(value, str):
        return value.size if isinstance(value, RawValue) else sys.maxsize
    if value.isascii():
        return len(value)
    is_short = len(value) <= _MOST_CHARS_TO_ENCODE
    return len(value.encode(errors="surrogatepass")) if is_short else 4 * len(value)


def identity(slot: Slot, json_of: Callable[[object], bytes] = dump_json) -> str:
    """Return the name of an encoding and a digest of the content in it, at the least cost."""
    value, digest = slot.value, _backend.core.digest
    if isinstance(value, RawValue):
        return "raw " + value.digest().hex()
    if holds_json(slot):
        return "json " + digest(json_of(value)).hex()
    try:
        return "text " + digest(value).hex()
    except UnicodeEncodeError:
        return "surrogates " + digest(value.encode(errors="surrogatepass")).hex()


def decoded(slot: Slot) -> bytes:
    """Return the text or the minified JSON in UTF-8, however the client encoded it."""
    value = slot.value
    if isinstance(value, RawValue):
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
    value = slot.value
    if isinstance(value, RawValue) and not value.is_json:
        # It goes back into JSON text, so making a str of it would be wasted.
        return _backend.core.Outline.encode(short)
    return short.decode() if isinstance(value, str) else short
