"""ASGI middleware that trims the tool results in requests to model providers."""

import re
import time
from functools import partial
from typing import NamedTuple

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from .. import _backend
from .._notice import Notice
from .._policy import Policy
from .._policy.sizes import KB, byte_limit, parse_size
from .._request import Pending, Trimmed, begin
from ._adapter import Adapter, OnNotice, Outcome, PolicyChoice, attempt, logger
from ._compression import DAMAGE_ERRORS, ENCODINGS, content_encoding
from ._held_body import SMALL_BYTES, HeldBody, Room
from ._http import HttpError, Upload

__all__ = ["TrimMiddleware"]

# Only the end of a path is matched, since gateways and clouds put their own prefixes before it.
_PROVIDER_PATH = re.compile(
    r"""(?: /chat/completions
          | /responses (/compact | /input_tokens)?
          | (^ | /v1) /messages (/count_tokens | (?P<batch> /batches))?
          | : (generateContent | streamGenerateContent | countTokens)
          | : (rawPredict | streamRawPredict)
          | (/v\d\w* | /locations/[^/]+) /interactions
          | /model (/[^/]+){1,2} / (converse(-stream)? | count-tokens)
          | /model (/[^/]+){1,2} / invoke(-with-response-stream)?
          | /(api | v2) /chat
          | /agents/completions
          | /v1/conversations (/[^/]+ (/restart)?)?
        ) /? \Z""",
    re.VERBOSE,
)
# An HTTP message signature covers a body through one of these.
_DIGEST_HEADERS = ("content-digest", "repr-digest", "digest", "content-md5", "x-amz-content-sha256")
# A batch may be this many times `max_body`. By default that is 256 MB, the most Anthropic takes.
_BATCH_FACTOR = 4
# Up to these sizes, a few cuts of JSON or lines take a millisecond or two, and ten at worst. A trip
# to a thread would add much to that.
_MAX_INLINE_BYTES = 256 * KB
_MAX_INLINE_BYTES_IN_PYTHON = 16 * KB
# Of requests that arrive together, so many are trimmed before the loop runs again. A trim empties
# the CPU's caches, so the loop's own work costs more if it is done after every one.
_TRIMS_PER_TURN = 8
# More than there are cores, since a thread may be waiting for a store.
_THREADS = 16
# Readers take turns, so nearly all of these are asleep.
_READER_THREADS = 64


class _Unfinished(NamedTuple):
    pending: Pending
    queues_for_reader: bool
    seconds: float


class TrimMiddleware(Adapter):
    """Rewrites POST bodies on the providers' paths, and passes everything else through.

    Args:
        app: The application to wrap.
        policy: The limits, or a function that chooses them. It gets Starlette's `Request`, without
            the body, on the event loop. None means `Policy()`.
        max_body: The largest body to read, after decompression. A larger one gets a 413.
        max_in_flight: The most bytes of bodies over 1 MB to hold at once. Others wait their turn.
        upload_timeout: The seconds in which a body must arrive. A slower one gets a 408.
        shadow: Send every body on unchanged, and report what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init__(
        self,
        app: ASGIApp,
        policy: PolicyChoice[Request] = None,
        *,
        max_body: int | str = "64MB",
        max_in_flight: int | str = "128MB",
        upload_timeout: float = 600,
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, shadow=shadow, on_notice=on_notice)
        if not (isinstance(upload_timeout, int | float) and upload_timeout > 0):
            raise ValueError(f"upload_timeout must be a positive number, got {upload_timeout!r}")
        self.app = app
        self._max_body = byte_limit(parse_size("max_body", max_body, at_least=KB))
        self._room = Room(byte_limit(parse_size("max_in_flight", max_in_flight, at_least=KB)))
        self._upload_timeout = upload_timeout
        self._turn = anyio.Semaphore(_TRIMS_PER_TURN)
        # These threads are counted apart from the application's own, and each kind of work apart
        # from the others, so that an ordinary request never queues behind slow ones.
        self._threads = anyio.CapacityLimiter(_THREADS)
        self._large_threads = anyio.CapacityLimiter(_THREADS)
        self._reader_threads = anyio.CapacityLimiter(_READER_THREADS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = self._limit_for(scope)
        policy = self._policy_for(Request(scope)) if limit else None
        if limit is None or policy is None:
            await self.app(scope, receive, send)
            return

        upload = Upload(receive, self._upload_timeout)
        body = HeldBody(Headers(scope=scope), upload, self._room, limit)
        try:
            try:
                await body.read()
                if await self._trim(scope, body, policy):
                    scope = _with_plain_body(scope, len(body.content))
            except ClientDisconnect:
                return
            except HttpError as error:
                logger.warning("%s", error)
                # Shadow mode turns away no request that the application could have served.
                if upload.failure or not self.shadow:
                    body.release()
                    await upload.refuse(error, send)
                    return
            await self.app(scope, body.replay(receive), send)
        finally:
            body.release()

    def _limit_for(self, scope: Scope) -> int | None:
        """Return the most of a request's body to read, or None if it is to pass unread."""
        is_post = scope["type"] == "http" and scope["method"] == "POST"
        route = _PROVIDER_PATH.search(scope["path"]) if is_post else None
        if route is None or not _may_change(scope):
            return None
        return self._max_body * (_BATCH_FACTOR if route["batch"] else 1)

    async def _trim(self, scope: Scope, body: HeldBody, policy: Policy) -> bool:
        """Replace the body's content if anything is cut, and say whether it was."""
        try:
            plain = await body.decompressed(self._threads)
        except DAMAGE_ERRORS as error:
            plain = body.content
            outcome = Outcome(plain, [Notice("malformed", error=type(error).__name__)])
        else:
            outcome = await self._trim_bytes(plain, policy)
        self._report(outcome)
        sent = await self._to_send(scope, plain, outcome, policy)
        if sent is plain:
            return False
        body.content = sent
        return True

    async def _trim_bytes(self, plain: bytes, policy: Policy) -> Outcome:
        """Read the body, and choose by what it holds where the rest of the work is done."""
        start = partial(self._start, plain, policy)
        threads = self._threads_for(plain)
        if len(plain) <= _max_inline_bytes(policy):
            async with self._turn:
                begun = start()
        else:
            begun = await anyio.to_thread.run_sync(start, limiter=threads)
        if isinstance(begun, Outcome):
            return begun
        pending = begun.pending
        finish = partial(attempt, lambda: Trimmed(*pending.finish()), plain)
        threads = self._reader_threads if begun.queues_for_reader else threads
        outcome = await anyio.to_thread.run_sync(finish, limiter=threads)
        last_step = pending.steps[-1] if pending.steps else ()
        return outcome._replace(seconds=begun.seconds + outcome.seconds, last_step=last_step)

    def _start(self, plain: bytes, policy: Policy) -> Outcome | _Unfinished:
        """Do as much as is quick."""
        start = time.perf_counter()
        try:
            pending = begin(plain, policy, dry_run=self.shadow)
            if not pending.is_quick:
                return _Unfinished(pending, pending.queues_for_reader, time.perf_counter() - start)
            body, notices = pending.finish()
        except Exception as error:
            body, notices = plain, [Notice("failed", error=type(error).__name__)]
        return Outcome(body, notices, time.perf_counter() - start)

    def _threads_for(self, plain: bytes) -> anyio.CapacityLimiter:
        return self._large_threads if len(plain) > SMALL_BYTES else self._threads

    async def _to_send(self, scope: Scope, plain: bytes, outcome: Outcome, policy: Policy) -> bytes:
        """Return what the application gets in place of `plain`. The servers add their work here."""
        sent: bytes = outcome.body
        return sent


def _may_change(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if _is_signed(headers, scope.get("query_string", b"")):
        logger.info("left the body unchanged: a signature or a digest covers it")
        return False
    if content_encoding(headers) not in ("identity", *ENCODINGS):
        logger.warning("left the body unchanged: its Content-Encoding is neither gzip nor zstd")
        return False
    return True


def _is_signed(headers: Headers, query: bytes) -> bool:
    return (
        headers.get("authorization", "").startswith("AWS4-")
        or b"X-Amz-Signature=" in query
        or any(name in headers for name in _DIGEST_HEADERS)
    )


def _max_inline_bytes(policy: Policy) -> int:
    is_native = _backend.BACKEND == "rust" and not callable(policy.tokenizer)
    return _MAX_INLINE_BYTES if is_native else _MAX_INLINE_BYTES_IN_PYTHON


def _with_plain_body(scope: Scope, size: int) -> Scope:
    headers = MutableHeaders(raw=list(scope["headers"]))
    del headers["content-encoding"]
    del headers["transfer-encoding"]
    headers["content-length"] = str(size)
    return {**scope, "headers": headers.raw}
