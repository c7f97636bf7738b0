"""Render: the written form of markers, rows and partial items."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from snugjson._pure import scan
from snugjson._pure.render.markers import Markers
from snugjson._pure.scan.string import quote

# A marker about the whole output, after the name that makes its key in an object.
Trailer: TypeAlias = tuple[bytes, bytes]


def join(members: Iterable[bytes], *, is_object: bool = False, one_a_line: bool = False) -> bytes:
    """A container of `members`, and if asked, each on a line of its own."""
    inside = (b",\n" if one_a_line else b",").join(members)
    if one_a_line and inside:
        inside = b"\n%b\n" % inside
    return (b"{%b}" if is_object else b"[%b]") % inside


def append_markers(value: bytes, markers: Markers, trailers: Iterable[Trailer]) -> bytes:
    """Adds markers about the whole output to the end of a JSON value."""
    for name, marker in trailers:
        body, closer = value[:-1], value[-1:]
        if closer == b'"':
            value = b"%b %b" % (body, quote(marker)[1:])
        elif closer in (b"]", b"}"):
            line_break = b"\n" if body.endswith(b"\n") else b""
            body = body.removesuffix(line_break)
            comma = b"," if len(body) > 1 else b""
            key = b'"%b%b":' % (markers.mark, name) if closer == b"}" else b""
            value = b"".join((body, comma, line_break, key, quote(marker), line_break, closer))
    return value


def as_json_lines(array: bytes) -> bytes:
    """The elements of a JSON array, one a line."""
    root = scan.parse(array)
    return b"\n".join(element.text for element in root.children) if root else array
