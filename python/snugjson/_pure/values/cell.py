"""The text of a value, as the readers of numbers and times take it, and as it is counted."""

from __future__ import annotations

import re

from snugjson._pure.rules import values as rules
from snugjson._pure.scan.string import unescape
from snugjson._pure.strings.letters import lower

# Typeset numbers have these for a space, a minus and an apostrophe.
_PLAIN_SIGNS = str.maketrans("\xa0\u2009\u202f\u2212\u2019", "   -'")
has_digit = re.compile(rb"[0-9]").search


def is_absent(value: bytes) -> bool:
    return (
        value in (b"", b"null") or (value.startswith(b'" ') and not inside(value)) or value == b'""'
    )


def is_placeholder(value: bytes) -> bool:
    """Whether it is a word such as `n/a`, which says nothing of what its column holds."""
    return inside(value).lower() in rules.PLACEHOLDERS


def inside(value: bytes) -> bytes:
    """`value` without its quotes, and without the spaces that pad it."""
    return value[1:-1].strip(b" ") if value.startswith(b'"') else value


def plain(text: bytes) -> bytes:
    """`text` with ASCII for the signs that have it."""
    return text if text.isascii() else text.decode().translate(_PLAIN_SIGNS).encode().strip(b" ")


def small(text: bytes) -> bytes:
    """`text` in small letters."""
    return text.lower() if text.isascii() else lower(text.decode()).encode()


def text_of(value: bytes) -> bytes:
    """What a string stands for, or the JSON of another value."""
    return unescape(value[1:-1]) if value.startswith(b'"') else value


def category(value: bytes) -> bytes:
    """The text by which values are counted together: `Open`, `OPEN` and `open ` are one."""
    return small(text_of(value).strip(b" "))
