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
        self._root = _end_of(_BEFORE_ROOT, self._text, 0)

    def value(
        self, span: Callable[[int, int], Any], longest_string: int, shortest_item: int
    ) -> Any:
        """The document as Python values, with `span(start, end)` for what is left undecoded.

        Args:
            longest_string: A string that takes more bytes is left undecoded, as opaque values are.
            shortest_item: In each list, one empty object at the end stands for all the objects
                that take fewer bytes.
        """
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
            has_short_objects = False
            at = self._next(start + 1)
            while text[at] != "]":
                if (
                    shortest_item
                    and text[at] == "{"
                    and (end := self._end(at)) - at < shortest_item
                ):
                    has_short_objects = True
                else:
                    item, end = read(at, depth, has_opaque_key=False)
                    items.append(item)
                at = self._next(end)
            return [*items, {}] if has_short_objects else items, at + 1

        return read(self._root, 0, has_opaque_key=False)[0]

    def members(self, start: int | None) -> dict[str | int, tuple[int, int]]:
        """Where each member of an object or a list starts and ends, by its key or index.

        Args:
            start: Where the object or list starts, or None for the root. It may be opaque.
        """
        start = self._root if start is None else start
        members: dict[str | int, tuple[int, int]] = {}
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


def digest(text: str | bytes, start: int = 0, end: int | None = None) -> bytes:
    """A cryptographic digest of a text's UTF-8, or of a part of that.

    Each backend uses the quickest that it has, so a digest is only for keys within one process.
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
