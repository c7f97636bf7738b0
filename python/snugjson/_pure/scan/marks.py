"""Finds the structure of JSON as it was sent, so that a request can be edited in place."""

from __future__ import annotations

import re
from array import array

from snugjson._pure.scan.string import mask

_STRING_OR_MARK = re.compile(rb'"[^"]*+"|([][{},:])')


def marks(document: bytes) -> bytes:
    """The offset of each bracket, comma and colon outside the strings of a valid JSON document.

    They are packed as native 64-bit integers.
    """
    found = _STRING_OR_MARK.finditer(mask(document))
    return array("q", [match.start() for match in found if match.lastindex]).tobytes()
