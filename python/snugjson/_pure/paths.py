"""The `keep` and `drop` options: dotted field paths in which `*` stands for any text."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple


class Wish(Enum):
    """What the caller asked for a field. It holds for everything inside the field too."""

    NONE = auto()
    KEEP = auto()
    DROP = auto()


class FieldPath(NamedTuple):
    """The keys that lead to a value. List positions are no part of it."""

    dotted: bytes = b""
    # A pattern may start at the root, or where any enclosing list's item begins in `dotted`.
    starts: tuple[int, ...] = (0,)
    wish: Wish = Wish.NONE

    def item(self) -> FieldPath:
        """The path of an item of the list at this path."""
        if not self.dotted:
            return self
        return FieldPath(self.dotted, (*self.starts, len(self.dotted) + 1), self.wish)


class Patterns:
    def __init__(self, keep: Iterable[str], drop: Iterable[str]) -> None:
        self._keep = [spelling for pattern in keep for spelling in _spellings(pattern)]
        self._drop = [spelling for pattern in drop for spelling in _spellings(pattern)]
        self.is_empty = not self._keep and not self._drop
        # A container may then hold a field to leave out, and so cannot be copied unread.
        self.drops_any = bool(self._drop)

    def field(self, parent: FieldPath, key: bytes) -> FieldPath:
        """The path of the field `key` at `parent`. The deepest match decides; `keep` wins a tie."""
        if self.is_empty:
            return parent
        dotted = parent.dotted + b"." + key if parent.dotted else key
        tails = [dotted[start:] for start in parent.starts]
        for patterns, wish in ((self._keep, Wish.KEEP), (self._drop, Wish.DROP)):
            if any(_matches(parts, tail) for parts in patterns for tail in tails):
                return FieldPath(dotted, parent.starts, wish)
        return FieldPath(dotted, parent.starts, parent.wish)


def _spellings(pattern: str) -> list[list[bytes]]:
    """People write a list's positions as `[]`, `[*]` or `.*`, or not at all."""
    plain = pattern.encode().replace(b"[*]", b"").replace(b"[]", b"")
    return [plain.removeprefix(b"*.").replace(b".*.", b".").split(b"*"), plain.split(b"*")]


def _matches(parts: list[bytes], path: bytes) -> bool:
    """Whether `path` is `parts` with any text between them."""
    if len(parts) == 1:
        return path == parts[0]
    first, *middle, last = parts
    if not path.startswith(first):
        return False
    at = len(first)
    for part in middle:
        if (at := path.find(part, at)) < 0:
            return False
        at += len(part)
    return path.endswith(last, at)
