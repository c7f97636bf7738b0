"""The one loop that drafts again until something fits."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Each try after the first gives up one more part in this many, so there are never many.
_PARTS = 32


def tighten(
    draft: Callable[[int], T | None],
    measure: Callable[[T], int],
    limit: int,
    *,
    room: int | None = None,
) -> T | None:
    """The first draft that measures at most `limit`, or None if the room runs out or it gives up.

    The first draft is made for `room`, or else for `limit`. Each later one is made for as much less
    as the last was over, in proportion, so the room need not be in the unit of `measure`.
    """
    room, tries = limit if room is None else room, 0
    while room >= 1 and (drafted := draft(room)) is not None:
        if (size := measure(drafted)) <= limit:
            return drafted
        less = min(room * limit // size, room - 1 - room * tries // _PARTS)
        # The least room is always tried.
        room, tries = max(less, 1) if room > 1 else 0, tries + 1
    return None
