"""The application that each worker runs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..._backend import FORMAT_VERSION
from ..._policy import Policy
from .._http import HttpError, Upload
from . import metrics
from .connection import connection_of
from .forward import Forwarder
from .recording import Recorder
from .settings import Settings, Upstream, shared_settings
from .trimming import Compressing, Relaying, objection_to_compress


def worker() -> ASGIApp:
    settings = shared_settings()
    return _Service(settings) if settings.upstream is None else _Proxy(settings, settings.upstream)


class _Server:
    """Answers its own two routes, and hands every other request that it accepts to `_app`."""

    _app: ASGIApp

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._version = version("snugjson")
        self._own_routes = {"/health": self._health, "/metrics": _metrics}
        self._own = Starlette(
            routes=[Route(path, endpoint) for path, endpoint in self._own_routes.items()],
            lifespan=self._lifespan,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.count_reply(message["status"])
            await send(message)

        if scope["type"] != "http":
            await self._own(scope, receive, send)
            return
        with connection_of(scope).serving():
            if scope["path"] in self._own_routes:
                await self._own(scope, receive, send)
            elif error := self._objection(scope):
                await Upload(receive, self._settings.timeout).refuse(error, counting_send)
            else:
                await self._app(scope, receive, counting_send)

    def _objection(self, scope: Scope) -> HttpError | None:
        raise NotImplementedError

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        yield

    async def _health(self, _: Request) -> Response:
        return JSONResponse(
            {
                "status": "ok",
                "version": self._version,
                "format_version": FORMAT_VERSION,
                "shadow": self._settings.shadow,
            }
        )


class _Service(_Server):
    """`snugjson serve`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._app = Compressing(settings, lambda _: settings.policy)

    def _objection(self, scope: Scope) -> HttpError | None:
        return objection_to_compress(scope)


class _Proxy(_Server):
    """`snugjson proxy`."""

    def __init__(self, settings: Settings, upstream: Upstream) -> None:
        super().__init__(settings)
        self._forwarder = Forwarder(upstream, settings.timeout, settings.policy_header)
        self._recorder = settings.recording and Recorder(settings.recording, metrics.count_record)
        self._app = relaying = Relaying(self._forwarder, settings, self._choose_policy)
        relaying.recorder = self._recorder

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with self._forwarder.sender.connected():
            yield
        if self._recorder is not None:
            self._recorder.close()

    def _objection(self, scope: Scope) -> HttpError | None:
        path, headers = scope["path"], Headers(scope=scope)
        if not path.startswith("/") or ".." in path.split("/"):
            return HttpError(400, "the path must start with '/' and hold no '..'")
        if "websocket" in headers.get("upgrade", "").lower():
            # On this status, and on no other, Codex turns to HTTP at once.
            return HttpError(426, "WebSockets are not relayed; send the request over HTTP")
        name = self._policy_name(headers)
        if name and name not in self._settings.named_policies:
            return HttpError(400, f"the {self._settings.policy_header} header names no policy")
        return None

    def _choose_policy(self, request: Request) -> Policy:
        name = self._policy_name(request.headers)
        return self._settings.named_policies[name] if name else self._settings.policy

    def _policy_name(self, headers: Headers) -> str:
        # Repeated headers are joined, so that a client's own cannot outrank a gateway's.
        header = self._settings.policy_header
        return ", ".join(headers.getlist(header)) if header else ""


def _metrics(_: Request) -> Response:
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
