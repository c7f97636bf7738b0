"""An ASGI application that relays every request to one upstream."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable

import aiohttp
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send
from yarl import URL

from .._http import HttpError, Upload
from .sender import Sender
from .settings import Upstream

logger = logging.getLogger("snugjson.proxy")

# These describe one connection and not the message (RFC 9110, section 7.6.1).
_PER_CONNECTION = frozenset(
    {
        b"connection",
        b"expect",
        b"host",
        b"keep-alive",
        b"proxy-authenticate",
        b"proxy-authorization",
        b"proxy-connection",
        b"te",
        b"trailer",
        b"transfer-encoding",
        b"upgrade",
    }
)


class Forwarder:
    """Relays requests and replies as they arrive, while `sender.connected()` is open."""

    def __init__(self, upstream: Upstream, timeout: float, policy_header: str | None) -> None:
        self.sender = Sender(upstream, timeout)
        self._upstream = URL(upstream.url)
        self._timeout = timeout
        self._policy_header = (policy_header or "").lower().encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client = _Client(receive, self._timeout)
        relay = asyncio.create_task(self._relay(scope, client, send))
        departure = asyncio.create_task(client.departure())
        try:
            await asyncio.wait((relay, departure), return_when=asyncio.FIRST_COMPLETED)
        finally:
            # Cancelling the relay closes its upstream connection, which ends the generation.
            relay.cancel()
            departure.cancel()
        if relay.done():
            relay.result()

    async def _relay(self, scope: Scope, client: "_Client", send: Send) -> None:
        try:
            reply = await self._ask(scope, await client.body())
        except (ClientDisconnect, HttpError, aiohttp.ClientError, TimeoutError) as error:
            # aiohttp wraps what the client's upload raised, which is no fault of the upstream's.
            failure = client.failure or self._upstream_failure(error)
            if isinstance(failure, HttpError):
                logger.warning("%s", failure)
                await client.refuse(failure, send)
            return

        async with reply:
            headers = _end_to_end(reply.raw_headers)
            await send({"type": "http.response.start", "status": reply.status, "headers": headers})
            try:
                async for chunk in reply.content.iter_any():
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            except (aiohttp.ClientError, TimeoutError) as error:
                # Left unfinished, the reply is cut off for the client too and cannot look whole.
                logger.warning("the upstream's reply broke off (%s)", type(error).__name__)
                return
        await client.end_reply(send)

    def _upstream_failure(self, error: Exception) -> HttpError:
        # aiohttp's messages quote the URL, which may hold a key, so only their type is told.
        upstream, cause = f"the upstream {self._upstream.origin()}", type(error).__name__
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return HttpError(502, f"the outbound proxy answered {error.status} for {upstream}")
        if isinstance(error, aiohttp.ClientResponseError | aiohttp.ServerDisconnectedError):
            return HttpError(502, f"{upstream} gave no valid reply ({cause})")
        if isinstance(error, TimeoutError) and not isinstance(
            error, aiohttp.ConnectionTimeoutError
        ):
            return HttpError(504, f"{upstream} did not answer within {self._timeout:g} seconds")
        return HttpError(502, f"{upstream} could not be reached ({cause})")

    async def _ask(
        self, scope: Scope, body: bytes | AsyncIterator[bytes]
    ) -> aiohttp.ClientResponse:
        # Built from parts, so that no request target can name another host.
        url = URL.build(
            scheme=self._upstream.scheme,
            authority=self._upstream.raw_authority,
            path=self._upstream.raw_path.rstrip("/") + scope["raw_path"].decode("latin-1"),
            query_string=scope["query_string"].decode("latin-1"),
            encoded=True,
        )
        headers = [
            (name.decode("latin-1"), value.decode(errors="replace"))
            for name, value in _end_to_end(scope["headers"])
            if name != self._policy_header
        ]
        # The upload and the reply each have a timeout. This ends an upstream that never reads.
        async with asyncio.timeout(2 * self._timeout):
            return await self.sender.send(scope["method"], url, headers, body)


class _Client(Upload):
    """The client's side of one request: first its body, then its departure."""

    def __init__(self, receive: Receive, timeout: float) -> None:
        super().__init__(receive, timeout)
        self._all_read = asyncio.Event()

    async def body(self) -> bytes | AsyncIterator[bytes]:
        """The whole body if it has already arrived, and a stream of it otherwise."""
        first = await self.read()
        return first if self.is_complete else self._stream(first)

    async def read(self) -> bytes:
        chunk = await super().read()
        if self.is_complete:
            self._all_read.set()
        return chunk

    async def departure(self) -> None:
        await self._all_read.wait()
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def _stream(self, first: bytes) -> AsyncIterator[bytes]:
        yield first
        while not self.is_complete:
            yield await self.read()


def _end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    lowered = [(name.lower(), value) for name, value in headers]
    dropped = _PER_CONNECTION.union(
        option.strip().lower()
        for name, value in lowered
        if name == b"connection"
        for option in value.split(b",")
    )
    if any(name == b"transfer-encoding" for name, _ in lowered):
        dropped |= {b"content-length"}  # The chunks, not this, gave the length (RFC 9112, 6.3).
    return [(name, value) for name, value in lowered if name not in dropped]
