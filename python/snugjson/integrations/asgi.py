"""ASGI middleware that trims the tool results in requests to model providers."""

import gzip
import io
import os
import re
import zlib

from anyio import CapacityLimiter, Lock, to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .. import _backend
from .._notice import Notice
from .._policy import Policy
from .._policy.sizes import KB, byte_limit, parse_size
from .._request import Trimmed
from ._adapter import Adapter, OnNotice, logger
from ._http import error_response

__all__ = ["TrimMiddleware"]

# Only the end of a path is matched, since gateways and clouds put their own prefixes before it.
_PROVIDER_PATH = re.compile(
    r"""(?: /chat/completions
          | /responses (/compact | /input_tokens)?
          | (^ | /v1) /messages (/count_tokens | /batches)?
          | : (generateContent | streamGenerateContent | countTokens)
          | : (rawPredict | streamRawPredict)
          | /model (/[^/]+){1,2} / (converse(-stream)? | count-tokens)
          | /model (/[^/]+){1,2} / invoke(-with-response-stream)?
        ) /? \Z""",
    re.VERBOSE,
)
# An HTTP message signature covers a body through one of these.
_DIGEST_HEADERS = ("content-digest", "repr-digest", "digest", "content-md5", "x-amz-content-sha256")
_GZIP = ("gzip", "x-gzip")
# Up to these sizes, trimming takes a millisecond or two. On a thread it would hold the GIL for as
# long, and the trip there and back costs as much again.
_MAX_INLINE_BYTES = 256 * KB
_MAX_INLINE_BYTES_IN_PYTHON = 16 * KB


class _TooLargeError(Exception):
    pass


class TrimMiddleware(Adapter):
    """Rewrites POST bodies on the providers' paths, and passes everything else through.

    Args:
        app: The application to wrap.
        policy: The limits. None means `Policy()`.
        max_body: The largest body to read, after decompression. A larger one gets a 413.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init__(
        self,
        app: ASGIApp,
        policy: Policy | None = None,
        *,
        max_body: int | str = "64MB",
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, on_notice=on_notice)
        self.app = app
        self._max_body = byte_limit(parse_size("max_body", max_body, at_least=KB))
        is_native = _backend.BACKEND == "rust" and not callable(self.policy.tokenizer)
        self._max_inline = _MAX_INLINE_BYTES if is_native else _MAX_INLINE_BYTES_IN_PYTHON
        # Requests that arrive together take turns, so that the loop runs between their trims.
        self._turn = Lock()
        # More threads would add only memory, and take the places of the application's own.
        self._threads = CapacityLimiter(max(os.cpu_count() or 1, 2))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_trimmable(scope):
            await self.app(scope, receive, send)
            return

        request = Request(scope, receive)
        is_gzip = _encoding(request.headers) in _GZIP
        try:
            body = await self._read(request)
            if is_gzip or len(body) > self._max_inline:
                trimmed = await to_thread.run_sync(self._trim, body, is_gzip, limiter=self._threads)
            else:
                async with self._turn:
                    trimmed = self._trim(body, is_gzip)
        except ClientDisconnect:
            return
        except _TooLargeError:
            problem = f"the request body is larger than the limit of {self._max_body} bytes"
            logger.warning("%s", problem)
            await error_response(413, problem)(scope, receive, send)
            return

        self._report(trimmed.notices)
        if trimmed.body is not body:
            scope = _with_plain_body(scope, len(trimmed.body))
        receive = _replay(trimmed.body, receive)
        # A reply can stream for minutes, and neither body is needed that long.
        del body, trimmed
        await self.app(scope, receive, send)

    async def _read(self, request: Request) -> bytes:
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and float(declared) > self._max_body:
            raise _TooLargeError
        chunks = []
        size = 0
        async for chunk in request.stream():
            size += len(chunk)
            if size > self._max_body:
                raise _TooLargeError
            chunks.append(chunk)
        return b"".join(chunks)

    def _trim(self, body: bytes, is_gzip: bool) -> Trimmed[bytes]:
        """Give `body` itself back if nothing is cut, and a plain body otherwise."""
        try:
            plain = self._inflate(body) if is_gzip else body
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            return Trimmed(body, [Notice("malformed", error=type(error).__name__)])
        trimmed = self._apply_policy(plain)
        return Trimmed(body, trimmed.notices) if trimmed.body is plain else trimmed

    def _inflate(self, body: bytes) -> bytes:
        plain = io.BytesIO()
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as source:
            while chunk := source.read(256 * KB):
                if plain.tell() + len(chunk) > self._max_body:
                    raise _TooLargeError
                plain.write(chunk)
        return plain.getvalue()


def _is_trimmable(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "POST":
        return False
    if not _PROVIDER_PATH.search(scope["path"]):
        return False
    headers = Headers(scope=scope)
    if _is_signed(headers, scope.get("query_string", b"")):
        logger.info("left the body unchanged: a signature or a digest covers it")
        return False
    if _encoding(headers) not in ("identity", *_GZIP):
        logger.warning("left the body unchanged: its Content-Encoding is not gzip")
        return False
    return True


def _is_signed(headers: Headers, query: bytes) -> bool:
    return (
        headers.get("authorization", "").startswith("AWS4-")
        or b"X-Amz-Signature=" in query
        or any(name in headers for name in _DIGEST_HEADERS)
    )


def _encoding(headers: Headers) -> str:
    return headers.get("content-encoding", "").strip().lower() or "identity"


def _with_plain_body(scope: Scope, size: int) -> Scope:
    headers = MutableHeaders(raw=list(scope["headers"]))
    del headers["content-encoding"]
    del headers["transfer-encoding"]
    headers["content-length"] = str(size)
    return {**scope, "headers": headers.raw}


def _replay(body: bytes, receive: Receive) -> Receive:
    """Give the body once, and after it whatever the server says, such as a disconnect."""
    pending: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
