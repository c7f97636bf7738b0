"""Values of a raw request that are decoded only when something needs them.

Most of a request is results that an earlier request had too. Their short forms are found by the
bytes as sent, so they are never decoded again.
"""

import json
from functools import partial
from typing import Any

from .. import _backend

# A result that is an object or a list lies under one of these. As Python values it would take up
# to fifty times its size.
_OPAQUE_KEYS = ("response", "json", "data", "result")
# No format has a result's text deeper than this.
_OPAQUE_DEPTH = 16
# A string of up to this many bytes costs no more to decode than a `RawValue` does to make.
_LONGEST_STRING = 512
_MAX_INTEGER_CHARS = 20
_QUOTE = ord('"')


class RawDocument:
    """JSON in UTF-8 that `json.loads` accepts. Other bytes raise ValueError."""

    def __init__(self, data: bytes, *, opaque_depth: int = _OPAQUE_DEPTH) -> None:
        self.data = data
        self.outline = _backend.core.Outline(data, _OPAQUE_KEYS, opaque_depth)

    def value(self, start: int | None = None) -> Any:
        """Return the value at `start`, or the root, with a `RawValue` for each long string and
        each object result."""
        return self.outline.value(partial(RawValue, self), _LONGEST_STRING, start)

    def items(self, start: int, indexes: tuple[int, int], shortest: int = 0) -> list[Any]:
        """Return the same for some items of a list. At any depth, the objects in a list that take
        fewer than `shortest` bytes are left out."""
        make = partial(RawValue, self)
        items: list[Any] = self.outline.items(make, _LONGEST_STRING, start, indexes, shortest)
        return items


class RawValue:
    """A string, an object or a list, as its place in a document.

    Attributes:
        size: The bytes that it takes there.
        is_json: Whether it is an object or a list.
    """

    __slots__ = ("_document", "_end", "_start", "is_json", "size")

    def __init__(self, document: RawDocument, start: int, end: int) -> None:
        self._document, self._start, self._end = document, start, end
        self.size = end - start
        self.is_json = document.data[start] != _QUOTE

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RawValue) and self.digest() == other.digest()

    def __hash__(self) -> int:
        return hash(self.digest())

    @property
    def is_list(self) -> bool:
        return self._document.data[self._start] == ord("[")

    def digest(self) -> bytes:
        """Identify its bytes as they were sent, within this process."""
        return _backend.core.digest(self._document.data, self._start, self._end)

    def decode(self) -> bytes:
        """Return a string's text, as `surrogatepass` encodes it, or else minified JSON."""
        return self._document.outline.decode(self._start, self._end)

    def has(self, text: str) -> bool:
        """Tell whether it holds a text in which no sender escapes anything."""
        return bool(self._document.outline.has(text.encode(), self._start, self._end))


def is_text(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, RawValue) and not value.is_json)


def opened(value: Any) -> Any:
    """Return a raw value as a Python value, and any other value as it is."""
    if not isinstance(value, RawValue):
        return value
    text = value.decode().decode(errors="surrogatepass")
    return json.loads(text, parse_int=_read_integer) if value.is_json else text


def fully_opened(value: object) -> object:
    """Return a value of a document with every raw value in it opened."""
    if isinstance(value, dict):
        return {key: fully_opened(member) for key, member in value.items()}
    return list(map(fully_opened, value)) if isinstance(value, list) else opened(value)


def _read_integer(digits: str) -> int | float:
    """Read an integer as the outline does, which avoids Python's limit on its length."""
    return int(digits) if len(digits) <= _MAX_INTEGER_CHARS else float(digits)
