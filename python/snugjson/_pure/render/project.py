"""Writes an item with only some of its values, each under its own keys."""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.rank.search import Hit, Syntax
from snugjson._pure.render import join
from snugjson._pure.render.cells import NARROW, WIDE, Cells
from snugjson._pure.render.passage import Passage
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name, is_pair_key
from snugjson._pure.strings.texture import Texture

# The limit of a value that is wanted whole.
UNLIMITED = sys.maxsize
# Containers below this depth are written as cells.
_DEEPEST = 16
_place_of = attrgetter("at")


class Want(NamedTuple):
    """A value to show, named by a place in it."""

    at: int
    # The characters that it may take.
    limit: int
    # What a long string must keep in view.
    hit: Hit | None = None
    # The hit is of a word of the query, and any other place that has the word would do.
    is_asked: bool = False

    @staticmethod
    def around(hit: Hit) -> Want:
        return Want(hit.start, 2 * WIDE, hit)


class Projection(NamedTuple):
    job: Job
    cells: Cells

    def write(self, item: Value, wants: Iterable[Want]) -> bytes:
        own = sorted((want for want in wants if item.spans(want.at)), key=_place_of)
        return self._value(item.keyless(), own, 0, in_list=False)

    def _value(self, value: Value, wants: list[Want], depth: int, *, in_list: bool) -> bytes:
        outer = bisect_left(wants, value.start + 1, key=_place_of)
        is_wanted_whole = (outer == len(wants) and depth > 0) or any(
            want.limit == UNLIMITED for want in wants[:outer]
        )
        # A marker would be longer than the rest of a point such as `[1770000000,"7.25"]`.
        is_short = value.is_array and value.length <= NARROW and not value.contains(b"{")
        if is_short and depth > 0 and all(want.limit != UNLIMITED for want in wants):
            return value.text
        if is_wanted_whole or depth == _DEEPEST or not value.is_container:
            return self._leaf(value, wants)
        is_array = value.is_array
        # An element of a nested list says what it is, or its value would belong to nothing.
        needs_name = in_list and not is_array and any(it.hit or it.limit > WIDE for it in wants)
        members: list[bytes] = []
        first, skipped = outer, 0
        for member in value.children:
            last = bisect_left(wants, member.end, first, key=_place_of)
            own, first = wants[first:last], last
            names_it = member.is_string and (
                (needs_name and Name.of(member.key).label >= 80)
                or (in_list and member.index == 0 and is_pair_key(member.key))
            )
            needs_name &= not names_it
            if own or names_it:
                if is_array and skipped:
                    members.append(self.cells.markers.dropped(skipped))
                members.append(member.label + self._value(member, own, depth + 1, in_list=is_array))
                skipped = 0
            else:
                skipped += 1
            if first == len(wants) and not needs_name and not is_array:
                break
        if is_array and skipped:
            members.append(self.cells.markers.dropped(skipped))
        return join(members, is_object=not is_array)

    def _leaf(self, value: Value, wants: list[Want]) -> bytes:
        limit = max((want.limit for want in wants), default=WIDE)
        is_long = value.length > limit
        is_atomic = is_long and Name.of(value.key).is_atomic
        hits = [want.hit for want in wants if want.hit and want.hit.start > value.start]
        if hits and is_long and value.is_string:
            passage = Passage(value.inside, Syntax.JSON)
            if Texture.of(passage.text, is_atomic) is Texture.PROSE and (
                excerpt := passage.excerpt(self.job, hits, value.start + 1, self.job.tokens(60))
            ):
                return b'"%b"' % excerpt.text
        return self.cells.write(value, limit, is_atomic)[0]
