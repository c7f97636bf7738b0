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
    is_whole: bool = False
    # How many of the main list's items it shows.
    shown: int = 0


class Nesting(NamedTuple):
    """Where a value stands in the output."""

    path: FieldPath = FieldPath()
    level: int = 0
    # It is inside an item or a string, and so must stay on one line.
    is_inline: bool = False
    # The ids and labels of the items in it. Without them, the rest is nobody's.
    identity: tuple[Value, ...] = ()

    def item(self) -> Nesting:
        """The nesting of an item of the list that stands here."""
        return Nesting(self.path.item(), self.level + 1, is_inline=True)
