"""Reads back what a short form left out, a page at a time, from the original text.

A `Target` is what a path leads to: a JSON value or a text. The Python layer asks it for its items'
fields and values, chooses items by them, and then asks for a page of those items.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence

from snugjson._pure import scan
from snugjson._pure.error import check_length
from snugjson._pure.expand import fields, find, items
from snugjson._pure.expand.column import Column, read_column
from snugjson._pure.expand.lines import page_of_lines
from snugjson._pure.expand.pager import Listing, Pager
from snugjson._pure.expand.pointer import beside_main, resolve
from snugjson._pure.expand.search import matching_lines
from snugjson._pure.fit.parallel import JOINED, join_parallel_lists
from snugjson._pure.job import Job
from snugjson._pure.locate import is_collection
from snugjson._pure.options import Options
from snugjson._pure.scan import Form
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._pure.values import total_rows
from snugjson._records import FieldNode, NoPageError, Query, Request, Steps

# How many strings deep JSON inside a string is followed.
_MOST_STRINGS = 8


class Target:
    """What a path leads to in a text. A text has only `is_text`, `is_collection` and `text`."""

    def __init__(self, text: str | bytes, path: str | None, wants_items: bool) -> None:
        """Follows a JSON Pointer, or with none finds the main list.

        If `wants_items`, a string at the end of the path is read as JSON where it can be.
        """
        data = text.encode() if isinstance(text, str) else text
        check_length(len(data))
        data = scan.repair(data)
        check_length(len(data))
        self._content = _open(data, path, wants_items)

    @property
    def is_text(self) -> bool:
        return isinstance(self._content, bytes)

    @property
    def is_collection(self) -> bool:
        return not self.is_text and is_collection(self._listing.value)

    @property
    def is_keyed(self) -> bool:
        return self._listing.value.is_object

    @property
    def count(self) -> int:
        return len(self._listing.value.children)

    @property
    def pointer(self) -> str:
        return self._listing.pointer

    def fields(self, of_items: bool) -> list[FieldNode]:
        value = self._listing.value
        return fields.fields(value.children if of_items else [value])

    def text(self) -> str:
        """The text, or the whole document that holds the value."""
        content = self._content
        return (content if isinstance(content, bytes) else content.root.text).decode()

    def headings(self) -> tuple[list[str], bool]:
        return fields.headings(self._listing.value)

    def beside_main(self) -> tuple[str, list[tuple[str, str]]]:
        return beside_main(self._listing.root)

    def total_rows(self) -> list[int]:
        return total_rows(self._listing.value)

    def column(
        self, key: str, within: Steps, paths: Sequence[Steps] | None, skipped: Sequence[int]
    ) -> Column:
        return read_column(self._listing.value, key, within, paths, set(skipped))

    def find(self, ids: Sequence[str], query: str) -> tuple[list[int], int, str]:
        return find.find(self._listing, ids, query)

    def limited_to(self, paths: Sequence[Steps]) -> Target:
        limited = copy.copy(self)
        limited._content = items.limited_to(self._listing, paths)
        return limited

    def page(self, request: Request, options: Options) -> bytes:
        content, query = self._content, Query(request.query)
        if isinstance(content, Listing):
            pager = Pager(Job(options, query, content.root.text), request)
            return items.page_of_items(pager, content)
        pager = Pager(Job(options, query, content), request)
        return (matching_lines if request.query else page_of_lines)(pager, content)

    @property
    def _listing(self) -> Listing:
        if isinstance(self._content, bytes):
            raise ValueError("a text has no items")
        return self._content


def _open(text: bytes, path: str | None, wants_items: bool) -> Listing | bytes:
    form, root, reason, _, _ = scan.read(text)
    # The root of JSON with text around it is that text.
    if root is None or (form is Form.FRAMED and path == ""):
        if path:
            raise NoPageError("this result is text, not JSON; leave out path")
        return text
    if reason and form is Form.FRAMED:
        reason += "; an empty path pages the whole text"
    content = _follow(root, path, wants_items)
    if isinstance(content, bytes):
        return content
    return content._replace(is_lines=form is Form.LINES and not content.pointer, broken=reason)


def _follow(root: Value, path: str | None, wants_items: bool) -> Listing | bytes:
    """Follows `path` from `root`, and on through the JSON that strings hold."""
    root = _as_shown(root, path)
    value, pointer, rest = resolve(root, path, "")
    strings = 0
    while value.is_string:
        text = unescape(value.inside)
        goes_inside = strings < _MOST_STRINGS and (path is None or rest or wants_items)
        if goes_inside and (inner := scan.read(text).root):
            root, path, strings = _as_shown(inner, rest or None), rest or None, strings + 1
            value, pointer, rest = resolve(root, path, pointer)
        elif rest:
            raise NoPageError(f"the value at path {pointer} is a string, with nothing at {rest}")
        else:
            return text
    return Listing(root, value, pointer)


def _as_shown(root: Value, path: str | None) -> Value:
    """Lists that the short form joins are read as it shows them, unless a path names one."""
    joined = join_parallel_lists(root) if path is None or JOINED in path else None
    return (scan.read(joined).root if joined else None) or root
