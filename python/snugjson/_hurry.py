"""Lets an event loop try a call itself, and give up before any part of it that is slow.

Whether a request needs a slow part is known only deep inside the call. Most need none, and a trip
to a thread would then add a third to their cost.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")

# Even a small result takes a tenth of a millisecond to cut.
_MOST_CUTS = 8

# None where there is no hurry.
_cuts_left: ContextVar[int | None] = ContextVar("snugjson_cuts_left", default=None)


class _TooSlow(BaseException):
    """It is no Exception, so that nothing on its way out takes it for a failure."""


def if_quick(call: Callable[[], _Result]) -> _Result | None:
    """Return what `call` does, or None if it came to a slow part. It must be safe to repeat."""
    token = _cuts_left.set(_MOST_CUTS)
    try:
        return call()
    except _TooSlow:
        return None
    finally:
        _cuts_left.reset(token)


def before_cuts(count: int) -> None:
    """End the call here if it runs under `if_quick`, and these would be too many in all."""
    if (left := _cuts_left.get()) is not None:
        if count > left:
            raise _TooSlow
        _cuts_left.set(left - count)


def before_slow_work() -> None:
    """End the call here if it runs under `if_quick`."""
    before_cuts(_MOST_CUTS + 1)
