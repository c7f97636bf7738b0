"""The application that each worker of `snugjson proxy` runs.

prometheus_client decides on import whether to share its counters between processes, so this module
is imported only after the command has set PROMETHEUS_MULTIPROC_DIR.
"""

import os
import pickle
from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .._notice import Notice
from ._forward import Forwarder
from .asgi import TrimMiddleware
from .proxy import RUN_DIRECTORY_VARIABLE, SETTINGS_FILE

_REQUESTS = Counter("snugjson_requests", "Replies begun, by status code.", ["status"])
_NOTICES = Counter("snugjson_notices", "Cuts and problems, by kind.", ["kind"])
_BYTES_BEFORE = Counter("snugjson_result_bytes_before", "Size of trimmed results before the cut.")
_BYTES_AFTER = Counter("snugjson_result_bytes_after", "Size of trimmed results after the cut.")


def create_app() -> ASGIApp:
    settings = pickle.loads(Path(os.environ[RUN_DIRECTORY_VARIABLE], SETTINGS_FILE).read_bytes())
    forwarder = Forwarder(settings.upstream, settings.timeout)
    relay = TrimMiddleware(forwarder, settings.policy, max_body=settings.max_body, on_notice=_count)
    routes = {"/health": _health, "/metrics": _metrics}
    own = Starlette(
        routes=[Route(path, endpoint) for path, endpoint in routes.items()],
        lifespan=lambda _: forwarder.connected(),
    )
    # An alert on the rate of failures needs the series to exist before the first one.
    _NOTICES.labels("failed")

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                _REQUESTS.labels(message["status"]).inc()
            await send(message)

        if scope["type"] != "http" or scope["path"] in routes:
            await own(scope, receive, send)
        else:
            await relay(scope, receive, counting_send)

    return app


def _count(notice: Notice) -> None:
    _NOTICES.labels(notice.kind).inc()
    if notice.kind == "trimmed":
        _BYTES_BEFORE.inc(notice.bytes_before or 0)
        _BYTES_AFTER.inc(notice.bytes_after or 0)


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


def _metrics(_: Request) -> Response:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
