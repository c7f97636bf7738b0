"""Where a history's old items end."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from .._wire.responses import is_from_model


def boundary(starts: Iterator[int], recent: int, advance_every: int) -> int:
    """Return the index of the first recent item, given where turns or steps start, last first."""
    if advance_every == 1:
        return next(islice(starts, recent - 1, None), 0)
    # Counted from the history's start, so that the boundary stays put as the history grows.
    in_order = list(starts)[::-1]
    old = (len(in_order) - recent) // advance_every * advance_every
    return in_order[old] if old > 0 else 0


def turn_starts(items: Sequence[Any]) -> Iterator[int]:
    """Yield the index of each user message, last first."""
    for index in reversed(range(len(items))):
        if isinstance(item := items[index], dict) and item.get("role") == "user":
            yield index


def step_starts(items: Sequence[Any]) -> Iterator[int]:
    """Yield the index of each run of the model's own items, last first."""
    for index in reversed(range(len(items))):
        if _is_from_model(items[index]) and not (index and _is_from_model(items[index - 1])):
            yield index


def unseen_start(items: Sequence[Any]) -> int:
    """Return an index from which on every result is new to the model."""
    return next(step_starts(items), 0)


def _is_from_model(item: object) -> bool:
    return isinstance(item, dict) and is_from_model(item)
