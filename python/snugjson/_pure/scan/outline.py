"""Checks a request as it was sent and finds where its values lie."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from snugjson._pure.scan.string import quote

# A longer integer is read as a float, as its digits could take quadratic time.
_MAX_INTEGER_CHARS = 20
_BEFORE_ROOT = re.compile(r"(?:\xef\xbb\xbf)?[ \t\r\n]*")
_BEFORE_VALUE = re.compile(r"[ \t\r\n,:]*")
_STRING_OR_SPACE = re.compile(rb'("(?:[^"\\]++|\\.)*+")|[ \t\r\n]+')


def _read_integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= _MAX_INTEGER_CHARS else float(digits)


_READER = json.JSONDecoder(parse_int=_read_integer)
# For finding where a value ends. It keeps no object and converts no number.
_SKIPPER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)


class Outline:
    """A document in UTF-8 that `json.loads` accepts. Any other raises ValueError.

    Objects and lists are opaque if they lie under one of `opaque_keys`, spelled without escapes,
    or inside `depth` others.
    """

    def __init__(self, body: bytes, opaque_keys: Sequence[str], depth: int) -> None:
        try:
            _SKIPPER.decode(body.decode("utf-8-sig", "surrogatepass"))
        except (ValueError, RecursionError):
            raise ValueError("the body is not JSON") from None
        self._body = body
        # One character for each byte, so that offsets are those of the body.
        self._text = body.decode("latin-1")
        self._opaque_keys = {f'"{key}"'.encode() for key in opaque_keys}
        self._depth = depth
        self._members: dict[int, dict[str | int, tuple[int, int]]] = {}
        self._root = _end_of(_BEFORE_ROOT, self._text, 0)

    def value(self, span: Callable[[int, int], Any], longest_string: int, start: int | None) -> Any:
        """A value as Python values, with `span(start, end)` for what is left undecoded.

        Args:
            longest_string: A string that takes more bytes is left undecoded, as opaque values are.
            start: Where the value starts, or None for the root.
        """
        place = self._root if start is None else start
        return self._reader(span, longest_string, 0)(place, *self._setting(place))[0]

    def items(
        self,
        span: Callable[[int, int], Any],
        longest_string: int,
        start: int,
        indexes: tuple[int, int],
        shortest_item: int,
    ) -> list[Any]:
        """The same for the items of a list from one index up to another.

        Args:
            shortest_item: An object that takes fewer bytes is left out, in this list and any other.
        """
        read, depth = self._reader(span, longest_string, shortest_item), self._setting(start)[0] + 1
        return [
            read(at, depth, False)[0]
            for at, end in list(self.members(start).values())[slice(*indexes)]
            if end - at >= shortest_item or self._text[at] != "{"
        ]

    def ends(self, start: int) -> list[int]:
        """Where each item of a list ends."""
        return [end for _, end in self.members(start).values()]

    def count_to_last_longer(self, start: int, size: int) -> int:
        """How many items a list has up to its last that takes more than `size` bytes."""
        extents = enumerate(self.members(start).values(), 1)
        return max((count for count, (at, end) in extents if end - at > size), default=0)

    def has(self, text: bytes, start: int, end: int) -> bool:
        """Whether a stretch of the document holds these very bytes."""
        return self._body.find(text, start, end) >= 0

    def _setting(self, place: int) -> tuple[int, bool]:
        """How many values lie around the one at `place`, and whether its key is an opaque one."""
        depth, parent, has_opaque_key = 0, self._root, False
        while parent != place:
            inside = (
                (key, at) for key, (at, end) in self.members(parent).items() if at <= place < end
            )
            key, parent = next(inside)
            depth, has_opaque_key = (
                depth + 1,
                f'"{key}"'.encode(errors="replace") in self._opaque_keys,
            )
        return depth, has_opaque_key

    def _reader(
        self, span: Callable[[int, int], Any], longest_string: int, shortest_item: int
    ) -> Callable[[int, int, bool], tuple[Any, int]]:
        text = self._text

        def read(start: int, depth: int, has_opaque_key: bool) -> tuple[Any, int]:
            first = text[start]
            if first not in "{[":
                scalar, end = _READER.raw_decode(text, start)
                if first != '"':
                    return scalar, end
                is_long = end - start > longest_string
                return span(start, end) if is_long else self._string(start, end), end
            if has_opaque_key or depth >= self._depth:
                end = self._end(start)
                return span(start, end), end
            return (read_object if first == "{" else read_list)(start, depth + 1)

        def read_object(start: int, depth: int) -> tuple[Any, int]:
            members = {}
            at = self._next(start + 1)
            while text[at] != "}":
                key_end = self._end(at)
                has_opaque_key = self._body[at:key_end] in self._opaque_keys
                member, end = read(self._next(key_end), depth, has_opaque_key)
                members[self._string(at, key_end)] = member
                at = self._next(end)
            return members, at + 1

        def read_list(start: int, depth: int) -> tuple[Any, int]:
            items = []
            at = self._next(start + 1)
            while text[at] != "]":
                is_object = shortest_item and text[at] == "{"
                if not is_object or (end := self._end(at)) - at >= shortest_item:
                    item, end = read(at, depth, has_opaque_key=False)
                    items.append(item)
                at = self._next(end)
            return items, at + 1

        return read

    def members(self, start: int | None) -> dict[str | int, tuple[int, int]]:
        """Where each member of an object or a list starts and ends, by its key or index.

        Args:
            start: Where the object or list starts, or None for the root. It may be opaque.
        """
        start = self._root if start is None else start
        if start in self._members:
            return self._members[start]
        members = self._members[start] = {}
        at = self._next(start + 1)
        while self._text[at] not in "}]":
            key: str | int = len(members)
            if self._text[start] == "{":
                key_end = self._end(at)
                key, at = self._string(at, key_end), self._next(key_end)
            members[key] = at, self._end(at)
            at = self._next(members[key][1])
        return members

    def decode(self, start: int, end: int) -> bytes:
        """The text of a string, as `surrogatepass` encodes it, or any other value minified.

        Minifying undoes the sender's spacing and needless escapes, which no model sees. Numbers
        keep their text, and a lone surrogate is escaped.
        """
        if self._text[start] == '"':
            return self._string(start, end).encode(errors="surrogatepass")
        return _STRING_OR_SPACE.sub(_minify_token, self._body[start:end])

    @staticmethod
    def encode(text: bytes) -> bytes:
        """A text in UTF-8 as a JSON string."""
        return quote(text)

    def _string(self, start: int, end: int) -> str:
        return _unescape(self._body[start:end])

    def _end(self, start: int) -> int:
        return _SKIPPER.raw_decode(self._text, start)[1]

    def _next(self, at: int) -> int:
        """Where the next key, value or closing bracket is."""
        return _end_of(_BEFORE_VALUE, self._text, at)


class Prefixes:
    """Digests of the bytes from `start` on. A longer prefix costs only what it adds to the last."""

    def __init__(self, data: bytes, start: int) -> None:
        self._data, self._start = memoryview(data), start
        self._hasher, self._hashed_to = hashlib.sha256(), start

    def digest(self, end: int) -> bytes:
        if end < self._hashed_to:
            self._hasher, self._hashed_to = hashlib.sha256(), self._start
        self._hasher.update(self._data[self._hashed_to : end])
        self._hashed_to = end
        return self._hasher.digest()


def digest(text: str | bytes, start: int = 0, end: int | None = None) -> bytes:
    """A digest of a text's UTF-8, or of a part of that. No one can make two texts share one.

    The extension's depends on a secret of the process, so a digest must never leave that.
    A lone surrogate raises `UnicodeEncodeError`.
    """
    utf8 = text.encode() if isinstance(text, str) else text
    return hashlib.sha256(memoryview(utf8)[start:end]).digest()


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _unescape(string: bytes) -> str:
    text = string.decode(errors="surrogatepass")
    return _READER.raw_decode(text)[0] if "\\" in text else text[1:-1]


def _minify_token(token: re.Match[bytes]) -> bytes:
    string = token[1] or b""
    # Every surrogate begins with the byte ED.
    if b"\\" not in string and b"\xed" not in string:
        return string
    return json.dumps(_unescape(string), ensure_ascii=False).encode(errors="backslashreplace")
