"""What the middleware and the proxy share: reading a request under a deadline, and refusing one."""

from contextlib import suppress

import anyio
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import Receive, Send

# How long a client may pause in the middle of a request. It is shorter than the proxy's wait at
# shutdown, so a stalled client cannot use that up.
STALL_SECONDS = 20

_ERROR_TYPES = {
    400: "invalid_request_error",
    404: "not_found_error",
    405: "invalid_request_error",
    408: "timeout_error",
    413: "request_too_large",
    426: "invalid_request_error",
    502: "api_error",
    503: "overloaded_error",
    504: "timeout_error",
}


class HttpError(Exception):
    """A request that we answer ourselves, with this status and this problem."""

    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status


class Upload:
    """A request's body as it arrives.

    Attributes:
        deadline: When the whole body must have arrived, on the event loop's clock.
        is_complete: Whether it has all been read.
        failure: What `read` raised, if the client left or was too slow.
    """

    def __init__(self, receive: Receive, timeout: float) -> None:
        self._receive = receive
        self._timeout = timeout
        self.deadline = anyio.current_time() + timeout
        self.is_complete = False
        self.failure: ClientDisconnect | HttpError | None = None

    async def read(self) -> bytes:
        """Return the next chunk, or raise `ClientDisconnect` or a 408."""
        stalled_at = anyio.current_time() + STALL_SECONDS
        with anyio.CancelScope(deadline=min(self.deadline, stalled_at)):
            message = await self._receive()
            if message["type"] == "http.disconnect":
                self.failure = ClientDisconnect()
                raise self.failure
            self.is_complete = not message.get("more_body")
            chunk: bytes = message.get("body", b"")
            return chunk
        if self.deadline > stalled_at:
            problem = f"no more of the request body came for {STALL_SECONDS} seconds"
        else:
            problem = f"the request body did not arrive within {self._timeout:g} seconds"
        self.failure = HttpError(408, problem)
        raise self.failure

    async def end_reply(self, send: Send) -> None:
        """End a reply once the client has stopped sending.

        The server may close the connection next. Closing it with bytes unread resets it, and then
        a client that reads only after it has sent everything never sees the reply.
        """
        with suppress(ClientDisconnect, HttpError):
            while not (self.is_complete or self.failure):
                await self.read()
        await send({"type": "http.response.body"})

    async def refuse(self, error: HttpError, send: Send) -> None:
        """Answer at once, in a shape that the OpenAI, Anthropic and Google clients all read."""
        detail = {"type": _ERROR_TYPES[error.status], "message": f"snugjson: {error}"}
        headers = {} if self.is_complete else {"connection": "close"}
        reply = JSONResponse({"type": "error", "error": detail}, error.status, headers)
        await send(
            {"type": "http.response.start", "status": error.status, "headers": reply.raw_headers}
        )
        await send({"type": "http.response.body", "body": reply.body, "more_body": True})
        await self.end_reply(send)
