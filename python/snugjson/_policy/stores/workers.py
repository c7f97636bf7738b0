"""Threads that call a store, and are kept for the next call.

The standard library's pool would not do: a program cannot exit while one of its threads is stuck.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import TypeAlias

# A store that hangs holds on to a thread for each call, up to this many.
_MAX_THREADS = 64

# A worker's jobs, each with a lock that it releases at the job's end.
_Inbox: TypeAlias = "SimpleQueue[tuple[Callable[[], None], threading.Lock]]"


class _Workers:
    def __init__(self) -> None:
        self._places = threading.Semaphore(_MAX_THREADS)
        self._idle: list[_Inbox] = []

    def wait_for(self, job: Callable[[], None], timeout: float) -> None:
        deadline = time.monotonic() + timeout
        if not self._places.acquire(timeout=timeout):
            return
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = self._start()
        unfinished = threading.Lock()
        unfinished.acquire()
        inbox.put((job, unfinished))
        unfinished.acquire(timeout=max(deadline - time.monotonic(), 0))

    def _start(self) -> _Inbox:
        inbox: _Inbox = SimpleQueue()

        def work() -> None:
            while True:
                job, unfinished = inbox.get()
                try:
                    job()
                    self._idle.append(inbox)
                finally:
                    self._places.release()
                    unfinished.release()
                del job  # It holds records.

        try:
            threading.Thread(target=work, name="snugjson-store", daemon=True).start()
        except RuntimeError:
            self._places.release()
            raise
        return inbox


def wait_for(job: Callable[[], None], timeout: float) -> None:
    """Run a job on another thread, and return when it has ended or the time is up.

    Raises:
        RuntimeError: No thread could be started.
    """
    _workers_of(os.getpid()).wait_for(job, timeout)


@cache
def _workers_of(process: int) -> _Workers:
    """A forked child has none of its parent's threads, and so starts its own."""
    return _Workers()
