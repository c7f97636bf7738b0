"""Locks that a forked child never inherits in the locked state.

A child has only the thread that forked. A lock that another thread held at that moment would stay
held for good, and what it guards might be half changed.
"""

import os
import threading
from collections.abc import Callable

_guarded: list[tuple[threading.RLock, Callable[[], object]]] = []
_held_for_fork: list[threading.RLock] = []


def fork_safe_lock(before_fork: Callable[[], object] = lambda: None) -> threading.RLock:
    """Return a lock that every fork waits for, and holds while it calls `before_fork`.

    Such a lock lasts as long as the process. While holding it, take none that is older.
    """
    lock = threading.RLock()
    _guarded.append((lock, before_fork))
    return lock


def _acquire_all() -> None:
    # The list can grow meanwhile, since an import that the fork waits for can make a lock.
    for lock, before_fork in _guarded:
        lock.acquire()
        _held_for_fork.append(lock)
        before_fork()


def _release_all() -> None:
    # The oldest lock goes last, and keeps any other fork away from the list until then.
    for _ in range(len(_held_for_fork)):
        _held_for_fork.pop().release()


# Held around an import inside a function, since Python locks a module while it is imported.
# It must not be held around one that makes a logger: a fork may already hold `logging`'s lock.
importing = fork_safe_lock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_acquire_all, after_in_parent=_release_all, after_in_child=_release_all
    )
