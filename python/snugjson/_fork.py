"""Locks that a forked child never inherits in the locked state.

A child has only the thread that forked. A lock that another thread held at that moment would stay
held for good, and what it guards might be half changed.
"""

import os
import threading
from collections.abc import Callable


def fork_safe_lock(before_fork: Callable[[], object] = lambda: None) -> threading.RLock:
    """Return a lock that every fork waits for, and holds while it calls `before_fork`.

    Such a lock lasts as long as the process. Take no other lock while holding it.
    """
    lock = threading.RLock()

    def prepare() -> None:
        lock.acquire()
        before_fork()

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=prepare, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


# Held around an import inside a function, since Python locks a module while it is imported.
importing = fork_safe_lock()
