"""What the parts of fitting pass to one another."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.paths import FieldPath
from snugjson._pure.scan.document import Value


class Piece(NamedTuple):
    """A value as it will be written."""

    text: bytes
    # Includes the comma after it.
    price: int
    # How many of the main list's items it shows.
    shown: int = 0


class Nesting(NamedTuple):
    """Where a value stands in the output."""

    path: FieldPath = FieldPath()
    level: int = 0
    # It is inside an item or a string.
    is_inline: bool = False
    # It is inside a string, where a line break would be escaped.
    is_in_string: bool = False
    # The ids and labels of the items in it. Without them, the rest is nobody's.
    identity: tuple[Value, ...] = ()
    # The values in it that its row shows already.
    shown: tuple[Value, ...] = ()

    def item(self) -> Nesting:
        """The nesting of an item of the list that stands here."""
        return Nesting(self.path.item(), self.level + 1, True, self.is_in_string)
