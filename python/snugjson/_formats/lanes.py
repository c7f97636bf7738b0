"""Lets few readers run at once.

A reader holds the GIL, so two finish no sooner than one after the other, and each makes every other
thread wait a turn longer: small requests, and the replies of a store.
"""

import os
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache

# An input up to this long is read in a few milliseconds, and waits for no other.
NEVER_WAITS = 32 << 10
# One past this can take seconds, and keeps only others of its kind waiting.
_LONG = 256 << 10


def lane_for(length: int) -> AbstractContextManager[object]:
    """Return what to hold while an input of this length is read."""
    return nullcontext() if length <= NEVER_WAITS else _locks_of(os.getpid())[length > _LONG]


@cache
def _locks_of(process: int) -> "tuple[threading.RLock, threading.RLock]":
    """A forked child has none of the threads that held its parent's locks, and makes its own."""
    return threading.RLock(), threading.RLock()
