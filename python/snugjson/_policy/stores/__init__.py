"""The places where short forms can be recorded."""

from typing import Protocol


class Store(Protocol):
    """What `Policy(store=...)` takes besides a URL. Any thread may call it."""

    def get(self, key: str, /) -> bytes | None:
        """Return the record under a key, if there is one."""

    def put_if_absent(self, key: str, record: bytes, /) -> bytes:
        """Keep a record unless the key has one, in one atomic step, and return the one kept."""
