"""The ASGI middleware as each server runs it: measured, and with that server's own ending."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import anyio
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ..._api.options import Tokenizer
from ..._notice import Notice
from ..._policy import Policy
from ..._policy.names import is_read_back
from ..._request import trim_request
from ..._results.content import decoded
from ..._results.read_back.tool import PLACEHOLDER_START
from ..._wire.call import Sequel, ToolResult
from .._adapter import Outcome, logger
from .._compression import ENCODINGS, content_encoding
from .._http import HttpError
from ..asgi import TrimMiddleware
from . import metrics
from .recording import Recorder
from .settings import Settings
from .tokens import estimated_tokens_in, tokens_in

COMPRESS_PATH = "/v1/compress"

# These ask for a count, and no model reads them.
_COUNTING_PATH = re.compile(r"(count-?tokens|_tokens)/?\Z", re.IGNORECASE)


class Measured(TrimMiddleware):
    def __init__(
        self, app: ASGIApp, settings: Settings, choose_policy: Callable[[Request], Policy]
    ) -> None:
        super().__init__(
            app,
            choose_policy,
            max_body=settings.max_body,
            max_in_flight=settings.max_in_flight,
            upload_timeout=settings.timeout,
            shadow=settings.shadow,
        )

    def _report(self, outcome: Outcome) -> None:
        super()._report(outcome)
        metrics.count_outcome(outcome)
        with suppress(Exception):  # A result that cannot be decoded has its notice.
            metrics.count_read_backs(_new_read_backs(outcome.last_step))


class Relaying(Measured):
    """Hands each request on to the forwarder, and to the recorder if there is one."""

    recorder: Recorder | None = None

    async def _to_send(self, scope: Scope, plain: bytes, outcome: Outcome, policy: Policy) -> bytes:
        sent: bytes = outcome.body
        if _unreadable(outcome) or _COUNTING_PATH.search(scope["path"]):
            return sent
        if self.recorder is not None:
            self.recorder.add(plain)
        if self.shadow:
            threads = self._threads_for(plain)
            await anyio.to_thread.run_sync(self._measure, plain, outcome, policy, limiter=threads)
        else:
            self._measure(plain, outcome, policy)
        return sent

    def _measure(self, plain: bytes, outcome: Outcome, policy: Policy) -> None:
        try:
            if self.shadow:
                # A store knows only that each result was sent whole, as in shadow mode it was.
                fresh = policy if policy.store is None else replace(policy, store=None)
                outcome = outcome._replace(body=trim_request(plain, fresh).body)
            _count(plain, outcome, policy, estimated_tokens_in)
        except Exception as error:
            logger.warning("measuring a request failed with %s", type(error).__name__)


class Compressing(Measured):
    """Answers a request with its own body, trimmed and with its size in tokens added."""

    def __init__(self, settings: Settings, choose_policy: Callable[[Request], Policy]) -> None:
        super().__init__(_answer_with_the_body, settings, choose_policy)

    def _limit_for(self, scope: Scope) -> int:
        return self._max_body

    async def _to_send(self, scope: Scope, plain: bytes, outcome: Outcome, policy: Policy) -> bytes:
        if notice := _unreadable(outcome):
            if notice.kind == "malformed":
                raise HttpError(400, f"the body cannot be read as JSON ({notice.error})")
            raise HttpError(400, "the body has no list under messages, input or contents")
        threads = self._threads_for(plain)
        return await anyio.to_thread.run_sync(_answer, plain, outcome, policy, limiter=threads)


def objection_to_compress(scope: Scope) -> HttpError | None:
    """Return why `Compressing` cannot take a request, before any of its body is read."""
    if scope["path"] != COMPRESS_PATH:
        return HttpError(404, f"the only route for requests is POST {COMPRESS_PATH}")
    if scope["method"] != "POST":
        return HttpError(405, f"{COMPRESS_PATH} takes only POST")
    if content_encoding(Headers(scope=scope)) not in ("identity", *ENCODINGS):
        return HttpError(400, "the body's Content-Encoding is neither gzip nor zstd")
    return None


def _answer(plain: bytes, outcome: Outcome, policy: Policy) -> bytes:
    before, after = _count(plain, outcome, policy, tokens_in)
    trimmed: bytes = outcome.body
    members = trimmed[trimmed.index(b"{") : trimmed.rindex(b"}")]
    return b'%b,"tokens_before":%d,"tokens_after":%d}' % (members, before, after)


def _count(
    plain: bytes, outcome: Outcome, policy: Policy, count: Callable[[bytes, Tokenizer], int]
) -> tuple[int, int]:
    """Add a request to the metrics, and return its tokens before and after trimming."""
    sent, before = outcome.body, count(plain, policy.tokenizer)
    tokens = before, before if sent is plain else count(sent, policy.tokenizer)
    metrics.count_request((len(plain), len(sent)), tokens)
    return tokens


async def _answer_with_the_body(scope: Scope, receive: Receive, send: Send) -> None:
    length = Headers(scope=scope)["content-length"].encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", length)]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    has_more = True
    while has_more:
        piece = await receive()
        has_more = piece["more_body"]
        await send({"type": "http.response.body", "body": piece["body"], "more_body": has_more})


def _unreadable(outcome: Outcome) -> Notice | None:
    kinds = ("malformed", "unknown_format")
    return next((notice for notice in outcome.notices if notice.kind in kinds), None)


def _new_read_backs(last_step: Sequence[ToolResult]) -> int:
    """Count those that the model has yet to see. Others were counted when that was so."""
    if not last_step or last_step[-1].sequel & Sequel.RESENT:
        return 0
    return sum(
        is_read_back(result.call.name or "")
        or any(PLACEHOLDER_START.encode() in decoded(slot) for slot in result.slots)
        for result in last_step
    )
