"""The places where short forms can be recorded, each behind a deadline."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, Protocol, runtime_checkable
from urllib.parse import parse_qsl, urlencode

from ..._fork import importing
from ..replay import Identity
from .workers import wait_for

_WANTED = 'store must be "sqlite:///PATH", "redis://HOST" or an object with get and put_if_absent'
_TTL_SECONDS = 7 * 24 * 3600
_TIMEOUT_SECONDS = 0.5
# A record in use is renewed this many times in its lifetime.
_RENEWALS = 10
# The lifetime of a record in a user's own store is not known, and is taken to be at least this.
_OWN_TTL_SECONDS = 3600


@runtime_checkable
class Store(Protocol):
    """What `Policy(store=...)` takes besides a URL. Any thread may call it."""

    def get(self, key: str, /) -> bytes | None:
        """Return the record under a key, if there is one."""

    def put_if_absent(self, key: str, record: bytes, /) -> bytes:
        """Keep a record unless the key has one, in one atomic step, and return the one kept.

        It is called again for a record that is in use, so that its expiry can be put off.
        """


class _BulkStore(Protocol):
    """The same two methods for all the steps of a request, in one round trip each."""

    def get_all(self, keys: Sequence[str]) -> Iterable[bytes | None]: ...

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> Iterable[bytes | None]: ...


class _OneByOne(NamedTuple):
    store: Store

    def get_all(self, keys: Sequence[str]) -> Iterable[bytes | None]:
        return map(self.store.get, keys)

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> Iterable[bytes]:
        return (self.store.put_if_absent(key, record) for key, record in records)


class Reply(NamedTuple):
    """The records that came in time, in order, and the type of the error that stopped the rest."""

    records: list[bytes | None]
    error: str | None


class GuardedStore:
    """A store whose calls never raise, and never take longer than its timeout.

    Attributes:
        identity: Equal for two policies that name the same store.
        renew_after: The seconds after which a record that is in use should be put again.
    """

    def __init__(self, store: _BulkStore, identity: object, ttl: float, timeout: float) -> None:
        self.identity = identity
        self.renew_after = ttl / _RENEWALS
        self._store = store
        self._timeout = timeout

    def get_all(self, keys: Sequence[str]) -> Reply:
        return self._in_time(lambda: self._store.get_all(keys))

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> Reply:
        return self._in_time(lambda: self._store.put_all(records))

    def _in_time(self, call: Callable[[], Iterable[bytes | None]]) -> Reply:
        """Make the call on a thread, since nothing else can bound a stuck disk or a user's code."""
        records: list[bytes | None] = []
        errors: list[str | None] = []

        def run() -> None:
            try:
                for record in call():
                    records.append(record)
                errors.append(None)
            except Exception as error:
                # The message could quote a record or a password, so only the type is kept.
                errors.append(type(error).__name__)

        try:
            wait_for(run, self._timeout)
        except RuntimeError:  # The process has no threads left.
            return Reply([], RuntimeError.__name__)
        error = errors[0] if errors else TimeoutError.__name__
        return Reply(records.copy(), error)


def open_store(store: object) -> GuardedStore:
    """Check a policy's setting. Nothing is connected to until the first request."""
    if isinstance(store, str):
        return _open_url(store)
    if not isinstance(store, Store):
        raise TypeError(f"{_WANTED}, not {type(store).__name__}")
    return GuardedStore(_OneByOne(store), Identity(store), _OWN_TTL_SECONDS, _TIMEOUT_SECONDS)


@cache
def _open_url(url: str) -> GuardedStore:
    """Policies that name one URL share its connections. No error quotes it, for its password."""
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query, keep_blank_values=True))
    ttl = _seconds("ttl", options.pop("ttl", _TTL_SECONDS))
    timeout = _seconds("timeout", options.pop("timeout", _TIMEOUT_SECONDS))
    store: _BulkStore
    if address.startswith("sqlite:///") and (path := address.removeprefix("sqlite:///")):
        if options:
            raise ValueError(f"store: unknown option {min(options)!r}; there are ttl and timeout")
        if path == ":memory:":
            raise ValueError("store: an SQLite store needs a file, which outlasts the process")
        with importing:
            from .sqlite import SqliteStore
        store = SqliteStore(path, ttl, timeout)
    elif address.startswith(("redis://", "rediss://")):
        # Not under `importing`, since the client makes loggers as it is imported.
        from .redis import RedisStore

        store = RedisStore(f"{address}?{urlencode(options)}", ttl, timeout)
    else:
        raise ValueError(_WANTED)
    return GuardedStore(store, url, ttl, timeout)


def _seconds(name: str, value: str | float) -> float:
    try:
        seconds = float(value)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 10**9:
        raise ValueError(f"store: {name} must be a positive number of seconds, got {value!r}")
    return seconds
