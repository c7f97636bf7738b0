"""What becomes of one result."""

from collections.abc import Sequence
from typing import NamedTuple

from .._notice import Limit

# Upper estimates of what a short form and each of its slots take in memory, besides the text.
_SHORT_OVERHEAD = 256
_SLOT_OVERHEAD = 48


class Short(NamedTuple):
    """A result as it is sent on.

    Attributes:
        contents: The new content of each slot in UTF-8, or None where it stays.
        bytes_before: The size of all its slots as they came.
        bytes_after: The same, going out.
        limit: The setting that cut it, if one did.
        limit_value: That setting's value.
        error: The type of an unexpected exception, after which the result goes on as it was.
    """

    contents: tuple[bytes | None, ...]
    bytes_before: int
    bytes_after: int
    limit: Limit | None = None
    limit_value: int | None = None
    error: str | None = None

    def unchanged(self) -> "Short":
        return Short((None,) * len(self.contents), self.bytes_before, self.bytes_before)


def weight(shorts: Sequence[Short]) -> int:
    """Return the bytes of memory that the short forms hold on to."""
    sizes = (len(content or b"") for short in shorts for content in short.contents)
    return _SHORT_OVERHEAD * len(shorts) + sum(_SLOT_OVERHEAD + size for size in sizes)
