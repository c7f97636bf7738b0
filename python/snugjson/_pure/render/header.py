"""The object that opens a list and says what is true of all of it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from snugjson._pure.render import join
from snugjson._pure.render.markers import Markers

HIDDEN = b'"fields not shown":'


class Part(Enum):
    """A group of facts in a header, each fact being about one field. Its value is its label."""

    # The value that every item has.
    SAME = b'"same":'
    # How many items have each value.
    COUNTS = b'"counts":'
    # The least and the greatest value, and the sum.
    RANGES = b'"ranges":'
    # The sum of one field for each value of another, and how many values went into it.
    SUMS = b'"sums":'
    # The last three again, over the items that meet the conditions which the sentence states.
    MATCH_COUNTS = b'"counts of those":'
    MATCH_RANGES = b'"ranges of those":'
    MATCH_SUMS = b'"sums of those":'

    @property
    def is_of_matches(self) -> bool:
        return self in (Part.MATCH_COUNTS, Part.MATCH_RANGES, Part.MATCH_SUMS)


class Fact(NamedTuple):
    """One statement about one field."""

    part: Part
    name: bytes
    # As JSON.
    value: bytes


class Header(NamedTuple):
    """All texts are escaped already."""

    summary: bytes
    columns: Sequence[bytes]
    facts: Sequence[Fact]
    # The names of fields that no row shows, with commas between.
    hidden: bytes = b""

    def write(self, markers: Markers, is_keyed: bool) -> bytes:
        """The header as the first element of a list, or as its first member if `is_keyed`."""
        label = b'"%b":' % markers.mark
        members = [b'%b"%b"' % (label, self.summary)]
        if self.columns:
            members.append(b'"columns":' + join(b'"%b"' % name for name in self.columns))
        for part in Part:
            if facts := [b'"%b":%b' % fact[1:] for fact in self.facts if fact[0] is part]:
                members.append(part.value + join(facts, is_object=True))
        if self.hidden:
            members.append(b'%b"%b"' % (HIDDEN, self.hidden))
        return (label if is_keyed else b"") + join(members, is_object=True)
