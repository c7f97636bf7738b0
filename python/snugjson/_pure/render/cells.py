"""One value at one tier: whole, cut at a word, or named by its kind and size."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.markers import ELLIPSIS, Markers, counted
from snugjson._pure.render.passage import Passage
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import WHITESPACE
from snugjson._pure.strings.texture import LONGEST_TOKEN, Texture
from snugjson._pure.table.profile import only_string

# The characters that a string keeps at the first tier, and at the second.
WIDE = 80
NARROW = 40


class Cells(NamedTuple):
    """Writes values at a tier."""

    markers: Markers
    # Whether a short container that holds objects may be copied.
    copies_objects: bool

    def is_copied(self, value: Value, limit: int) -> bool:
        """Whether `value` is so short that it is copied, whatever it is."""
        if value.is_string:
            return value.length - 2 <= limit
        if value.is_container and value.length == 2:
            return True
        return value.length <= limit and (self.copies_objects or not value.contains(b"{"))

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
        if texture is Texture.PROSE:
            return self._write_opening(value, limit)
        if texture is Texture.BLOB:
            return self.markers.blob(value), False
        return value.text, True

    def _write_opening(self, string: Value, limit: int) -> tuple[bytes, bool]:
        inside = string.inside
        opening = inside[: 4 * (limit + 1)].decode(errors="ignore")
        if len(opening) <= limit:
            return string.text, True
        end = Passage(inside, Syntax.JSON).cut_back(len(opening[:limit].encode()), 0)
        if end == 0:
            return self.markers.blob(string), False
        return b'"%b%b"' % (inside[:end].rstrip(WHITESPACE), ELLIPSIS), False
