"""Records in an SQLite file, which the workers of one machine share."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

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
_GET = "SELECT record FROM snugjson_records WHERE key = ? AND expires > ?"
_PUT = """
INSERT INTO snugjson_records VALUES (:key, :expires, :record) ON CONFLICT (key) DO UPDATE
SET expires = :expires, record = CASE WHEN expires > :now THEN record ELSE :record END
"""
_SWEEP = """
DELETE FROM snugjson_records
WHERE key IN (SELECT key FROM snugjson_records WHERE expires <= ? LIMIT ?)
"""
# A write removes this many more expired records than it adds, so no one request pays for all.
_SWEPT_BESIDES = 32
_RETRY_SECONDS = 0.005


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
            now = time.time()
            rows = [database.execute(_GET, (key, now)).fetchone() for key in keys]
        return [row and row[0] for row in rows]

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> list[bytes]:
        with self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            now = time.time()
            times = {"now": now, "expires": now + self._ttl}
            database.execute(_SWEEP, (now, len(records) + _SWEPT_BESIDES))
            database.executemany(_PUT, ({"key": k, "record": r, **times} for k, r in records))
            return [database.execute(_GET, (key, now)).fetchone()[0] for key, _ in records]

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
