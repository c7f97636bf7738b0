"""A client's connection, with the deadline for a request's headers that uvicorn lacks."""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from .._http import STALL_SECONDS


class Connection(H11Protocol):
    """Closes if a request's headers take too long. Between requests, uvicorn's own limit applies.

    It builds on h11 because, with httptools, uvicorn drops the body of a request that offers to
    upgrade to HTTP/2.
    """

    def __init__(self, *, timeout: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._header_seconds = min(timeout, STALL_SECONDS)
        self._header_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def data_received(self, data: bytes) -> None:
        earlier_request = self.cycle
        super().data_received(data)
        if self.cycle is not earlier_request:
            self._stop_timer()
        elif self.cycle is None or self.cycle.response_complete:
            self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _unsupported_upgrade_warning(self) -> None:
        """Say nothing: uvicorn would advise installing a WebSocket library, which cannot help."""

    def _start_timer(self) -> None:
        if self._header_timer is None:
            self._header_timer = self.loop.call_later(self._header_seconds, self.transport.close)

    def _stop_timer(self) -> None:
        if self._header_timer is not None:
            self._header_timer.cancel()
            self._header_timer = None
