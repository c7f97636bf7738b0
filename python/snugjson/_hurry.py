"""Lets an event loop try a call itself, and give up before any part of it that is slow.

Whether a request needs a slow part is known only deep inside the call. Most need none, and a trip
to a thread would then add a third to their cost.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")

_is_hurried: ContextVar[bool] = ContextVar("snugjson_is_hurried", default=False)


class _TooSlow(BaseException):
    """It is no Exception, so that nothing on its way out takes it for a failure."""


def if_quick(call: Callable[[], _Result]) -> _Result | None:
    """Return what `call` does, or None if it came to a slow part. It must be safe to repeat."""
    token = _is_hurried.set(True)
    try:
        return call()
    except _TooSlow:
        return None
    finally:
        _is_hurried.reset(token)


def before_slow_work() -> None:
    """End the call here if it runs under `if_quick`."""
    if _is_hurried.get():
        raise _TooSlow
