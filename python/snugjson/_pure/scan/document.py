"""Scanned JSON: canonical text, and a tree of spans that grows only where it is read."""

from __future__ import annotations

import re

from snugjson._pure.scan.string import QUOTE, mask, respell

_OBJECT, _ARRAY = b"{["
_BRACKET = re.compile(rb"[][{}]")
_CLOSERS = re.compile(rb"[]}]++")


class Document:
    """Valid JSON, minified and in the canonical spelling."""

    __slots__ = ("ends", "masked", "root", "text")

    def __init__(self, valid: bytes) -> None:
        self.text = respell(_minify(mask(valid)))
        self.masked = mask(self.text)
        # Where each container ends, by where it starts.
        self.ends = _container_ends(self.masked)
        self.root: Value = Value(self, 0, None, 0, len(self.text))


def _minify(masked: bytes) -> bytes:
    parts = masked.split(b'"')
    between_strings = b'"'.join(parts[::2])
    minified = between_strings.translate(None, b" \t\r\n")
    if len(minified) == len(between_strings):
        return masked
    parts[::2] = minified.split(b'"')
    return b'"'.join(parts)


def _container_ends(masked: bytes) -> dict[int, int]:
    ends = {}
    starts = []
    quotes = counted_until = 0
    for bracket in _BRACKET.finditer(masked):
        at = bracket.start()
        quotes += masked.count(QUOTE, counted_until, at)
        counted_until = at
        if quotes % 2:
            continue
        if masked[at] in b"{[":
            starts.append(at)
        else:
            ends[starts.pop()] = at + 1
    return ends


class Value:
    """The span of one value, with its place among its siblings and its key, if it has one."""

    __slots__ = ("_children", "_document", "_key", "_members", "end", "index", "opener", "start")

    def __init__(
        self, document: Document, index: int, key: bytes | None, start: int, end: int
    ) -> None:
        self._document = document
        self._key = key
        self._children: list[Value] | None = None
        self._members: dict[bytes | None, Value] | None = None
        self.index = index
        self.start = start
        self.end = end
        self.opener = document.text[start]

    def keyless(self) -> Value:
        """This value on its own, as if it were an element."""
        alone = Value(self._document, self.index, None, self.start, self.end)
        alone._children = self._children
        return alone

    @property
    def root(self) -> Value:
        return self._document.root

    @property
    def is_object(self) -> bool:
        return self.opener == _OBJECT

    @property
    def is_array(self) -> bool:
        return self.opener == _ARRAY

    @property
    def is_string(self) -> bool:
        return self.opener == QUOTE

    @property
    def is_container(self) -> bool:
        return self.opener in b"{["

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def text(self) -> bytes:
        return self._document.text[self.start : self.end]

    @property
    def inside(self) -> bytes:
        """The text, less the quotes if it is a string."""
        if self.opener == QUOTE:
            return self._document.text[self.start + 1 : self.end - 1]
        return self._document.text[self.start : self.end]

    def starts_with(self, opening: bytes | tuple[bytes, ...]) -> bool:
        return self._document.text.startswith(opening, self.start, self.end)

    def contains(self, part: bytes) -> bool:
        return self._document.text.find(part, self.start, self.end) >= 0

    @property
    def closes_the_document(self) -> bool:
        """Whether it ends with a bracket, and only brackets follow."""
        return _CLOSERS.fullmatch(self._document.text, self.end - 1) is not None

    def spans(self, at: int) -> bool:
        return self.start <= at < self.end

    @property
    def has_key(self) -> bool:
        return self._key is not None

    @property
    def key(self) -> bytes:
        """The inside of a member's key; empty for an element."""
        return self._key or b""

    @property
    def label(self) -> bytes:
        """What is written before a member's value, `"key":`; empty for an element."""
        return b"" if self._key is None else b'"%b":' % self._key

    @property
    def label_start(self) -> int:
        return self.start if self._key is None else self.start - len(self._key) - 3

    @property
    def children(self) -> list[Value]:
        """The members or elements of a container; none for any other value."""
        if self._children is None:
            self._children = self._read_children() if self.is_container else []
        return self._children

    def member(self, key: bytes) -> Value | None:
        """An object's last member with this key."""
        if self._members is None:
            members = self.children if self.is_object else []
            self._members = {member._key: member for member in members}
        return self._members.get(key)

    def _read_children(self) -> list[Value]:
        document, is_keyed = self._document, self.is_object
        text, find = document.text, document.masked.find
        children: list[Value] = []
        at, closer, key = self.start + 1, self.end - 1, None
        while at < closer:
            if is_keyed:
                key_end = find(QUOTE, at + 1)
                key, at = text[at + 1 : key_end], key_end + 2
            if text[at] == QUOTE:
                end = find(QUOTE, at + 1) + 1
            elif at in document.ends:
                end = document.ends[at]
            elif (end := find(b",", at, closer)) < 0:
                end = closer
            children.append(Value(document, len(children), key, at, end))
            at = end + 1
        return children
