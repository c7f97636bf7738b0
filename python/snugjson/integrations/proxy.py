"""`snugjson proxy`: the ASGI middleware in front of one upstream, on uvicorn and aiohttp."""

import argparse
import os
import pickle
import signal
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from .._policy import Policy
from .._policy.sizes import KB, parse_size

__all__ = ["main"]

# Workers find their settings in this directory, and keep their counters there.
RUN_DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
SETTINGS_FILE = "settings.pickle"

_REQUIRED_MODULES = ("aiohttp", "prometheus_client", "starlette", "uvicorn")
# Longer than clients and load balancers keep an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 75
_SHUTDOWN_SECONDS = 30


class Settings(NamedTuple):
    """Read once by the command, so that a worker started later cannot see an edited policy."""

    upstream: str
    policy: Policy
    timeout: float
    max_body: int | str


def main(argv: list[str]) -> int:
    """Run the proxy until it is told to stop, and return the exit status."""
    parser = _parser()
    args = parser.parse_args(argv)
    if missing := [name for name in _REQUIRED_MODULES if find_spec(name) is None]:
        return _refuse(f"{missing[0]} is not installed; install the extra snugjson[proxy]")
    try:
        settings = _settings(args)
    except (OSError, ValueError) as error:
        return _refuse(str(error))

    import uvicorn

    # uvicorn raises the signal again once it has shut down. Exiting lets the directory be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with tempfile.TemporaryDirectory(prefix="snugjson-proxy-") as directory:
        Path(directory, SETTINGS_FILE).write_bytes(pickle.dumps(settings))
        os.environ[RUN_DIRECTORY_VARIABLE] = directory
        uvicorn.run(
            f"{__package__}._proxy_app:create_app",
            factory=True,
            host=args.host,
            port=args.port,
            workers=args.workers,
            lifespan="on",
            # With httptools, uvicorn drops the body of a request that offers to upgrade to HTTP/2.
            http="h11",
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            # The upstream's own headers go through.
            server_header=False,
            date_header=False,
            proxy_headers=False,
            # A request line can hold a key.
            access_log=False,
            log_config=_log_config(args.log_level),
        )
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="snugjson proxy",
        description="Relay requests to one model provider, with their tool results trimmed.",
    )
    add = parser.add_argument
    add("--upstream", required=True, metavar="URL", help="each request's path is added to this")
    add("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    add("--port", type=int, default=8787, metavar="N", help="default: %(default)s")
    add("--policy", metavar="FILE", help="a policy in TOML")
    add("--workers", type=int, default=1, metavar="N", help="processes (default: %(default)s)")
    add(
        "--timeout",
        type=float,
        default=600,
        metavar="SECONDS",
        help="how long the upstream may stay silent (default: %(default)s)",
    )
    add(
        "--max-body",
        default="64MB",
        metavar="SIZE",
        help="largest body to trim, after decompression (default: %(default)s)",
    )
    add(
        "--log-level",
        choices=("info", "warning", "error"),
        default="warning",
        help="info adds a line for each cut (default: %(default)s)",
    )
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    # The URL is never quoted back, since a mistaken one may hold a key.
    url = urlsplit(args.upstream)
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("--upstream must be a URL that starts with http:// or https://")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError("--upstream must hold no credentials, query or fragment")
    if not 0 <= args.port <= 65535:
        raise ValueError(f"--port must be from 0 to 65535, got {args.port}")
    if args.workers < 1:
        raise ValueError(f"--workers must be at least 1, got {args.workers}")
    if not 0 < args.timeout < float("inf"):
        raise ValueError(f"--timeout must be a positive number of seconds, got {args.timeout}")
    return Settings(
        args.upstream,
        Policy() if args.policy is None else Policy.from_toml(args.policy),
        args.timeout,
        parse_size("--max-body", args.max_body, at_least=KB),
    )


def _log_config(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"snugjson": {"level": level.upper()}, "uvicorn.error": {"level": "INFO"}},
    }


def _refuse(problem: str) -> int:
    print(f"snugjson proxy: {problem}", file=sys.stderr)
    return 2
