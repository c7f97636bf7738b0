"""One value at one tier: whole, cut at a word, or named by its kind and size."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.markers import ELLIPSIS, Markers, counted
from snugjson._pure.render.passage import Passage
from snugjson._pure.rules import cells as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import WHITESPACE
from snugjson._pure.strings.texture import LONGEST_TOKEN, Texture
from snugjson._pure.table.profile import only_string

# The characters that a string keeps at the first tier, and at the second.
WIDE = 80
NARROW = 40
# A label counts as whole up to this length.
LONG = 160


class Cells(NamedTuple):
    """Writes values at a tier."""

    markers: Markers
    # Whether a short container that holds objects may be copied.
    copies_objects: bool
    # The JSON broke off, and was closed after its last whole value.
    is_broken: bool = False

    def is_copied(self, value: Value, limit: int) -> bool:
        """Whether `value` is so short that it is copied, whatever it is."""
        if value.is_string:
            return value.length - 2 <= limit
        if value.is_container and value.length == 2:
            return True
        return value.length <= limit and (self.copies_objects or not value.contains(b"{"))

    def is_unfinished(self, value: Value) -> bool:
        """Whether `value` may be one that was closed for the input, and so lack fields."""
        return self.is_broken and value.closes_the_document

    def write_apart(self, value: Value, limit: int, shared: int) -> tuple[bytes, bool]:
        """`write` for a text whose first `shared` bytes other items have too.

        If the cut would leave little else, it falls in the middle of those, so that the part which
        differs shows.
        """
        inside, half = value.inside, rules.OPENING_BYTES // 2
        opening = inside.find(b" ", rules.OPENING_BYTES, shared)
        resume = inside.rfind(b" ", opening + rules.SKIPPED_BYTES, shared)
        if min(opening, resume) < 0 or len(inside) <= limit or shared + half <= limit:
            return self.write(value, limit, False)
        # The first word is where the labels differ, so it is shown even if it is long.
        rest = inside[resume:]
        word = max(rest.find(b" ", 1, LONGEST_TOKEN), 0) or len(rest) * (len(rest) <= LONGEST_TOKEN)
        rest = _opening(rest, max(_opening_length(rest, limit - half), word))
        return b'"%b%b%b"' % (inside[:opening], ELLIPSIS, rest), False

    def write(self, value: Value, limit: int, is_atomic: bool) -> tuple[bytes, bool]:
        """`value` in about `limit` characters, and whether it is whole."""
        if limit > 0 and (only := only_string(value)):
            text, is_whole = self.write(only, limit, is_atomic)
            return b"[%b]" % text, is_whole
        if self.is_copied(value, limit):
            return value.text, True
        if value.is_container:
            form, noun = (b'"{%b}"', "field") if value.is_object else (b'"[%b]"', "item")
            return form % counted(len(value.children), noun), False
        if value.is_string:
            texture = Texture.of(value.inside, is_atomic)
        else:
            texture = Texture.BLOB if value.length > LONGEST_TOKEN else Texture.TOKEN
        if texture is Texture.PROSE and (end := _opening_length(value.inside, limit)):
            return b'"%b"' % _opening(value.inside, end), end == value.length - 2
        if texture is not Texture.TOKEN:
            return self.markers.blob(value), False
        return value.text, True


def _opening_length(inside: bytes, limit: int) -> int:
    """The bytes of a string up to the last good place to cut within `limit` characters."""
    opening = inside[: 4 * (limit + 1)].decode(errors="ignore")
    if len(opening) <= limit:
        return len(inside)
    return Passage(inside, Syntax.JSON).cut_back(len(opening[:limit].encode()), 0)


def _opening(inside: bytes, end: int) -> bytes:
    return inside if end == len(inside) else inside[:end].rstrip(WHITESPACE) + ELLIPSIS
