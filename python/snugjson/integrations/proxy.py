"""`snugjson proxy`: the ASGI middleware in front of one upstream, on uvicorn and aiohttp."""

import argparse
import re
import signal
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from typing import Any, cast
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies_environment, proxy_bypass

from .._policy import Policy
from .._policy.sizes import KB, parse_size
from ._proxy.settings import Settings, share_settings

__all__ = ["Settings", "main"]

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_REQUIRED_MODULES = ("aiohttp", "prometheus_client", "starlette", "uvicorn", _ZSTD)
# The characters that a header's name may have (RFC 9110, section 5.6.2).
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Longer than clients and load balancers keep an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 75
_SHUTDOWN_SECONDS = 30


def main(argv: list[str]) -> int:
    """Run the proxy until it is told to stop, and return the exit status."""
    parser = _parser()
    args = parser.parse_args(argv)
    if missing := next((name for name in _REQUIRED_MODULES if not _is_installed(name)), None):
        return _refuse(f"{missing} is not installed; install the extra snugjson[proxy]")
    try:
        settings = _settings(args)
    except (OSError, ValueError) as error:
        return _refuse(str(error))

    import uvicorn

    from ._proxy.connection import Connection

    # uvicorn raises the signal again once it has shut down. Exiting lets the directory be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with tempfile.TemporaryDirectory(prefix="snugjson-proxy-") as directory:
        share_settings(settings, directory)
        uvicorn.run(
            f"{__package__}._proxy.app:Proxy",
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
    add("--policy-header", metavar="NAME", help="the request header that picks a named policy")
    add(
        "--named-policy",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="the policy for requests whose policy header is NAME; may be repeated",
    )
    add("--shadow", action="store_true", help="cut nothing, and report what would have been cut")
    add("--workers", type=int, default=1, metavar="N", help="processes (default: %(default)s)")
    add(
        "--timeout",
        type=float,
        default=600,
        metavar="SECONDS",
        help="how long an upload may take, and the upstream stay silent (default: %(default)s)",
    )
    add(
        "--keep-alive",
        type=float,
        default=Settings._field_defaults["keep_alive"],
        metavar="SECONDS",
        help="reuse upstream connections that were idle for up to this long (default: never)",
    )
    add(
        "--max-body",
        default="64MB",
        metavar="SIZE",
        help="largest body to trim, after decompression (default: %(default)s)",
    )
    add(
        "--max-in-flight",
        default=Settings._field_defaults["max_in_flight"],
        metavar="SIZE",
        help="most bytes of large bodies that a worker holds at once (default: %(default)s)",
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
    if not _is_http_url(url):
        raise ValueError("--upstream must be a URL that starts with http:// or https://")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError("--upstream must hold no credentials, query or fragment")
    if not 0 <= args.port <= 65535:
        raise ValueError(f"--port must be from 0 to 65535, got {args.port}")
    if args.workers < 1:
        raise ValueError(f"--workers must be at least 1, got {args.workers}")
    if not 0 < args.timeout < float("inf"):
        raise ValueError(f"--timeout must be a positive number of seconds, got {args.timeout}")
    if not 0 <= args.keep_alive < float("inf"):
        raise ValueError(f"--keep-alive must be 0 or more seconds, got {args.keep_alive}")
    if (args.policy_header is None) != (not args.named_policy):
        raise ValueError("--policy-header and --named-policy must be given together")
    if args.policy_header is not None and not _TOKEN.fullmatch(args.policy_header):
        raise ValueError(f"--policy-header must be a header's name, got {args.policy_header!r}")
    return Settings(
        args.upstream,
        Policy() if args.policy is None else Policy.from_toml(args.policy),
        args.timeout,
        parse_size("--max-body", args.max_body, at_least=KB),
        max_in_flight=parse_size("--max-in-flight", args.max_in_flight, at_least=KB),
        keep_alive=args.keep_alive,
        outbound_proxy=_outbound_proxy(url),
        shadow=args.shadow,
        policy_header=args.policy_header,
        named_policies=_named_policies(args.named_policy),
    )


def _named_policies(options: list[str]) -> dict[str, Policy]:
    policies = {}
    for option in options:
        name, _, file = option.partition("=")
        if not (_TOKEN.fullmatch(name) and file):
            raise ValueError(f"--named-policy must be like small=small.toml, got {option!r}")
        if name in policies:
            raise ValueError(f"--named-policy gives {name!r} twice")
        policies[name] = Policy.from_toml(file)
    return policies


def _outbound_proxy(upstream: SplitResult) -> str | None:
    """The proxy that HTTPS_PROXY names for an https upstream, unless NO_PROXY exempts the host."""
    proxies = getproxies_environment()
    if upstream.scheme != "https" or "https" not in proxies or proxy_bypass(upstream.netloc):
        return None
    proxy = proxies["https"] if "://" in proxies["https"] else f"http://{proxies['https']}"
    if not _is_http_url(urlsplit(proxy)):
        raise ValueError("HTTPS_PROXY must be a URL that starts with http:// or https://")
    return proxy


def _is_http_url(url: SplitResult) -> bool:
    try:
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:  # The port is no number. The message would quote it, and it may be a key.
        return False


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
        "loggers": {"snugjson": {"level": level.upper()}, "uvicorn.error": {"level": "INFO"}},
    }


def _refuse(problem: str) -> int:
    print(f"snugjson proxy: {problem}", file=sys.stderr)
    return 2
