"""Records in an SQLite file, which the workers of one machine share."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from ..._fork import fork_safe_lock

# The table is a stored format, like the keys and records in it.
_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS snugjson_records (
    key TEXT PRIMARY KEY, expires REAL NOT NULL, record BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS snugjson_records_by_expiry ON snugjson_records (expires);
"""
# Python lets go of the GIL for each statement and each row, and a busy process takes milliseconds
# to hand it back. So one statement serves many keys, and gives one row.
_GET = """
SELECT group_concat(key || ' ' || hex(record), ' ') FROM snugjson_records
WHERE key IN ({}) AND +expires > ?
"""
_PUT = """
INSERT INTO snugjson_records VALUES {} ON CONFLICT (key) DO UPDATE
SET expires = excluded.expires, record = CASE WHEN expires > ? THEN record ELSE excluded.record END
"""
_SWEEP = """
DELETE FROM snugjson_records
WHERE key IN (SELECT key FROM snugjson_records WHERE expires <= ? LIMIT ?)
"""
# A write removes this many more expired records than it adds, so no one request pays for all.
_SWEPT_BESIDES = 32
_RETRY_SECONDS = 0.005
_MOST_ROWS = 1000

_T = TypeVar("_T")


class SqliteStore:
    """One connection for a process. It is closed before a fork, which SQLite's locks require."""

    def __init__(self, path: str, ttl: float, timeout: float) -> None:
        self._path = os.path.abspath(os.path.expanduser(path))
        self._ttl = ttl
        self._timeout = timeout
        self._connection: sqlite3.Connection | None = None
        self._lock = fork_safe_lock(before_fork=self._close)

    def get_all(self, keys: Sequence[str]) -> list[bytes | None]:
        with self._connected() as database:
            return _records(database, keys, time.time())

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> list[bytes | None]:
        with self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            now = time.time()
            database.execute(_SWEEP, (now, len(records) + _SWEPT_BESIDES))
            for some in _batches(database, records, 3):
                values = [value for key, record in some for value in (key, now + self._ttl, record)]
                database.execute(_PUT.format(",".join(["(?,?,?)"] * len(some))), (*values, now))
            return _records(database, [key for key, _ in records], now)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if not self._lock.acquire(timeout=self._timeout):
            raise TimeoutError
        try:
            yield self._connection or self._connect()
        except Exception:
            # The next call starts afresh, in case the file was mended or replaced.
            self._close()
            raise
        finally:
            self._lock.release()

    def _connect(self) -> sqlite3.Connection:
        # The file holds tool output, so only its owner may read it.
        with suppress(FileExistsError):
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
        deadline = time.monotonic() + self._timeout
        self._connection = sqlite3.connect(
            self._path, timeout=self._timeout, isolation_level=None, check_same_thread=False
        )
        while True:
            try:
                self._connection.executescript(_SET_UP)
                return self._connection
            except sqlite3.OperationalError as error:
                # SQLite does not wait by itself when two workers switch a new file to WAL at once.
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_SECONDS)

    def _close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()


def _records(database: sqlite3.Connection, keys: Sequence[str], now: float) -> list[bytes | None]:
    found: dict[str, bytes] = {}
    for some in _batches(database, keys, 1):
        (row,) = database.execute(_GET.format(",".join("?" * len(some))), (*some, now)).fetchone()
        words = row.split(" ") if row else []
        found.update(zip(words[::2], map(bytes.fromhex, words[1::2]), strict=True))
    return list(map(found.get, keys))


def _batches(
    database: sqlite3.Connection, items: Sequence[_T], width: int
) -> Iterator[Sequence[_T]]:
    """Yield as many items at a time as one statement takes, if each needs `width` parameters."""
    size = min((database.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) - 1) // width, _MOST_ROWS)
    return (items[start : start + size] for start in range(0, len(items), size))
