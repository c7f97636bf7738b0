"""The application that each worker of `snugjson proxy` runs."""

from importlib.metadata import version

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from ..._backend import FORMAT_VERSION
from ..._policy import Policy
from .._adapter import Outcome
from .._http import HttpError, Upload
from ..asgi import TrimMiddleware
from . import metrics
from .forward import Forwarder
from .settings import shared_settings


class Proxy:
    """Answers its own two routes, and trims and relays all other requests."""

    def __init__(self) -> None:
        self._settings = settings = shared_settings()
        self._version = version("snugjson")
        forwarder = Forwarder(settings)
        self._relay = _MeasuredMiddleware(
            forwarder,
            self._choose_policy,
            max_body=settings.max_body,
            max_in_flight=settings.max_in_flight,
            upload_timeout=settings.timeout,
            shadow=settings.shadow,
        )
        self._own_routes = {"/health": self._health, "/metrics": _metrics}
        self._own = Starlette(
            routes=[Route(path, endpoint) for path, endpoint in self._own_routes.items()],
            lifespan=lambda _: forwarder.connected(),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.count_reply(message["status"])
            await send(message)

        if scope["type"] != "http" or scope["path"] in self._own_routes:
            await self._own(scope, receive, send)
        elif error := self._objection(scope):
            await Upload(receive, self._settings.timeout).refuse(error, counting_send)
        else:
            await self._relay(scope, receive, counting_send)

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

    async def _health(self, _: Request) -> Response:
        return JSONResponse(
            {
                "status": "ok",
                "version": self._version,
                "format_version": FORMAT_VERSION,
                "shadow": self._settings.shadow,
            }
        )


class _MeasuredMiddleware(TrimMiddleware):
    def _report(self, outcome: Outcome) -> None:
        super()._report(outcome)
        metrics.count_outcome(outcome)


def _metrics(_: Request) -> Response:
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
