"""A client's connection, with the deadline for a request's headers that uvicorn lacks."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.types import Scope
from uvicorn.protocols.http.h11_impl import H11Protocol

from .._http import STALL_SECONDS

_STATE_KEY = "snugjson.connection"


class Connection(asyncio.Protocol):
    """Stands before uvicorn's protocol, and closes if a request's headers take too long.

    It reads none of uvicorn's state. Bytes that arrive while the application is serving
    nothing on this connection are headers.
    """

    _transport: asyncio.BaseTransport

    def __init__(self, *, timeout: float, app_state: dict[str, Any], **arguments: Any) -> None:
        # With httptools, uvicorn drops the body of a request that offers to upgrade to HTTP/2.
        self._http: asyncio.Protocol = H11Protocol(
            app_state={**app_state, _STATE_KEY: self}, **arguments
        )
        self._header_seconds = min(timeout, STALL_SECONDS)
        self._idle_seconds: float = arguments["config"].timeout_keep_alive
        self._timer: asyncio.TimerHandle | None = None
        self._is_idle = False
        self._requests = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._close_in(self._header_seconds)
        self._http.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self._is_idle:
            self._is_idle = False
            self._close_in(self._header_seconds)
        self._http.data_received(data)

    def eof_received(self) -> bool | None:
        return self._http.eof_received()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._close_in(None)
        self._http.connection_lost(exc)

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Suspend the deadline, from when a request's headers are in until it has been served."""
        self._requests += 1
        self._is_idle = False
        self._close_in(None)
        try:
            yield
        finally:
            self._requests -= 1
            if not (self._requests or self._transport.is_closing()):
                # Part of the next request may be here already, which stops uvicorn's own timer.
                self._is_idle = True
                self._close_in(self._idle_seconds)

    def _close_in(self, seconds: float | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = None if seconds is None else loop.call_later(seconds, self._transport.close)


def connection_of(scope: Scope) -> Connection:
    connection: Connection = scope["state"][_STATE_KEY]
    return connection
