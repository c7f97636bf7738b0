"""What `snugjson proxy` and `snugjson serve` share: their common options, and running uvicorn."""

import argparse
import logging
import signal
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, cast

from .._policy import Policy
from .._policy.sizes import KB, parse_size
from ..integrations._server.settings import Settings, share_settings

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_REQUIRED_MODULES = ("aiohttp", "prometheus_client", "starlette", "uvicorn", _ZSTD)
# Longer than clients and load balancers keep an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 75
_SHUTDOWN_SECONDS = 30


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    add("--port", type=int, default=8787, metavar="N", help="default: %(default)s")
    add("--policy", metavar="FILE", help="a policy in TOML")
    add("--workers", type=int, default=1, metavar="N", help="processes (default: %(default)s)")
    add(
        "--timeout",
        type=float,
        default=600,
        metavar="SECONDS",
        help="how long an upload may take, and an upstream stay silent (default: %(default)s)",
    )
    add(
        "--max-body",
        default="64MB",
        metavar="SIZE",
        help="largest body to trim, after decompression (default: %(default)s)",
    )
    add(
        "--max-in-flight",
        default="128MB",
        metavar="SIZE",
        help="most bytes of large bodies that a worker holds at once (default: %(default)s)",
    )
    add(
        "--log-level",
        choices=("info", "warning", "error"),
        default="warning",
        help="info adds a line for each cut (default: %(default)s)",
    )


def common_settings(args: argparse.Namespace) -> Settings:
    """Check the common options. A bad one raises OSError or ValueError."""
    if not 0 <= args.port <= 65535:
        raise ValueError(f"--port must be from 0 to 65535, got {args.port}")
    if args.workers < 1:
        raise ValueError(f"--workers must be at least 1, got {args.workers}")
    if not 0 < args.timeout < float("inf"):
        raise ValueError(f"--timeout must be a positive number of seconds, got {args.timeout}")
    return Settings(
        Policy() if args.policy is None else Policy.from_toml(args.policy),
        args.timeout,
        parse_size("--max-body", args.max_body, at_least=KB),
        parse_size("--max-in-flight", args.max_in_flight, at_least=KB),
    )


def run(
    parser: argparse.ArgumentParser,
    argv: list[str],
    settings_from: Callable[[argparse.Namespace], Settings],
) -> int:
    """Serve until told to stop, and return the exit status."""
    args = parser.parse_args(argv)
    try:
        if missing := next((name for name in _REQUIRED_MODULES if not _is_installed(name)), None):
            raise ValueError(f"{missing} is not installed; install the extra snugjson[proxy]")
        settings = settings_from(args)
    except (OSError, ValueError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2

    import uvicorn

    from ..integrations._server.connection import Connection

    # uvicorn raises the signal again once it has shut down. Exiting lets the directory be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with tempfile.TemporaryDirectory(prefix="snugjson-") as directory:
        share_settings(settings, directory)
        uvicorn.run(
            "snugjson.integrations._server.app:worker",
            factory=True,
            host=args.host,
            port=args.port,
            workers=args.workers,
            lifespan="on",
            http=cast(type[Connection], partial(Connection, timeout=settings.timeout)),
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


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # The package above it is missing.
        return False


def _log_config(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "snugjson": {"level": level.upper()},
            "uvicorn.error": {"level": "INFO", "filters": [_is_not_about_upgrades]},
        },
    }


def _is_not_about_upgrades(record: logging.LogRecord) -> bool:
    """uvicorn advises installing a WebSocket library, which cannot help."""
    return not str(record.msg).startswith(("Unsupported upgrade", "No supported WebSocket"))
