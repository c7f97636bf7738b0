"""Connections to the upstream, reused in such a way that no request is ever sent twice.

An upstream may close an idle connection just as we reuse it. Afterwards that looks the same as an
upstream that read the request and then failed, and a retry could run the model twice. So on a
reused connection, the body's last byte waits for one round trip. A close that crossed the request
arrives in that time, and then the upstream cannot have a whole request: a new connection gets it.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

import aiohttp
from yarl import URL

from .settings import Upstream

_CONNECT_SECONDS = 10
# aiohttp refuses a reply with a header past 8 KB, which a cookie or a trace can be.
_MAX_HEADER_BYTES = 64 * 1024
# Timers are no finer than the first, and no path to a provider is slower than the second.
_SHORTEST_WAIT, _LONGEST_WAIT = 0.002, 0.3
# A close that has reached the socket takes so many turns of the event loop to end the request.
_TURNS_TO_NOTICE = 4
_FIRST_RETIMED = 8


class _Attempt:
    """One try to send a body on whichever connection the pool gives.

    Attributes:
        connecting_since: When a new connection was begun for it, or None if one is reused.
        may_be_whole: Whether the upstream may have all of the request.
    """

    def __init__(self) -> None:
        self.connecting_since: float | None = None
        self.may_be_whole = False
        self.is_abandoned = False

    async def pieces(self, body: bytes, wait: float) -> AsyncIterator[bytes]:
        if self.connecting_since is None:
            yield body[:-1]
            body = body[-1:]
            await asyncio.sleep(wait)
            for _ in range(_TURNS_TO_NOTICE):
                await asyncio.sleep(0)
        if not self.is_abandoned:
            self.may_be_whole = True
            yield body


class Sender:
    """Sends requests to one upstream, while `connected()` is open."""

    _single_use: aiohttp.ClientSession
    _pooled: aiohttp.ClientSession
    _timed: aiohttp.ClientSession

    def __init__(self, upstream: Upstream, timeout: float) -> None:
        self._upstream = upstream
        self._timeout = timeout
        self._trips_to_connect = 2 if URL(upstream.url).scheme == "https" else 1
        # By the quickest handshake so far. A slower one was waiting for something else as well.
        self._round_trip = _LONGEST_WAIT
        self._requests = 0

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        session = partial(
            aiohttp.ClientSession,
            # With trust_env, aiohttp would find this itself, but also add logins from .netrc.
            proxy=self._upstream.outbound_proxy,
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=self._timeout),
            # One session serves every client, so it must remember and add nothing.
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )
        trace = aiohttp.TraceConfig()
        trace.on_connection_create_start.append(_start_clock)
        trace.on_dns_resolvehost_end.append(_start_clock)
        trace.on_connection_create_end.append(self._stop_clock)
        pool = aiohttp.TCPConnector(limit=0, keepalive_timeout=self._upstream.keep_alive)
        no_pool = partial(aiohttp.TCPConnector, limit=0, force_close=True)
        async with (
            session(connector=no_pool(), trace_configs=[trace]) as self._timed,
            session(connector=no_pool()) as self._single_use,
            session(connector=pool, trace_configs=[trace]) as self._pooled,
        ):
            yield

    async def send(
        self,
        method: str,
        url: URL,
        headers: list[tuple[str, str]],
        body: bytes | AsyncIterator[bytes],
    ) -> aiohttp.ClientResponse:
        """Return the reply as soon as it begins. The names in `headers` are in lower case."""
        # A stream could not be sent again, and aiohttp retries other methods of its own accord.
        if self._upstream.keep_alive and method == "POST" and body and isinstance(body, bytes):
            attempt = _Attempt()
            others = [header for header in headers if header[0] != "content-length"]
            try:
                return await self._session_for_next().post(
                    url,
                    headers=[*others, ("content-length", str(len(body)))],
                    data=attempt.pieces(body, max(self._round_trip, _SHORTEST_WAIT)),
                    allow_redirects=False,
                    trace_request_ctx=attempt,
                )
            except aiohttp.ClientError:
                attempt.is_abandoned = True
                if attempt.may_be_whole or attempt.connecting_since is not None:
                    raise
        return await self._single_use.request(
            method, url, headers=headers, data=body or None, allow_redirects=False
        )

    def _session_for_next(self) -> aiohttp.ClientSession:
        """Time a new handshake ever more rarely, or one slow first one would set every wait."""
        self._requests += 1
        is_due = self._requests >= _FIRST_RETIMED and self._requests.bit_count() == 1
        return self._timed if is_due else self._pooled

    async def _stop_clock(self, _session: object, context: SimpleNamespace, _event: object) -> None:
        seconds = time.monotonic() - context.trace_request_ctx.connecting_since
        self._round_trip = min(seconds / self._trips_to_connect, self._round_trip)


async def _start_clock(_session: object, context: SimpleNamespace, _event: object) -> None:
    context.trace_request_ctx.connecting_since = time.monotonic()
