"""`snugjson proxy`: the ASGI middleware in front of one upstream, on uvicorn and aiohttp."""

import argparse
import os
import re
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies_environment, proxy_bypass

from .._policy import Policy
from .._policy.sizes import KB, byte_limit, parse_size
from ..integrations._server.recording import Recording
from ..integrations._server.settings import Settings, Upstream
from ._server import add_common_options, common_settings, run

__all__ = ["main"]

# The characters that a header's name may have (RFC 9110, section 5.6.2).
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Longer than most tools take, and shorter than a router remembers an idle connection. Without
# TLS, a new connection costs too little to be worth avoiding.
_TLS_KEEP_ALIVE_SECONDS = 30


def main(argv: list[str]) -> int:
    """Run the proxy until it is told to stop, and return the exit status."""
    return run(_parser(), argv, _settings)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="snugjson proxy",
        description="Relay requests to one model provider, with their tool results trimmed.",
    )
    add = parser.add_argument
    add("--upstream", required=True, metavar="URL", help="each request's path is added to this")
    add_common_options(parser)
    add("--policy-header", metavar="NAME", help="the request header that picks a named policy")
    add(
        "--named-policy",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="the policy for requests whose policy header is NAME; may be repeated",
    )
    add("--shadow", action="store_true", help="cut nothing, and report what would have been cut")
    add("--record", metavar="FILE", help="append each request's body, for snugjson report")
    add(
        "--max-record",
        default="1GB",
        metavar="SIZE",
        help="the most that this file may grow to (default: %(default)s)",
    )
    add(
        "--keep-alive",
        type=float,
        metavar="SECONDS",
        help="reuse upstream connections that were idle for up to this long "
        f"(default: {_TLS_KEEP_ALIVE_SECONDS} for https, and 0 for http)",
    )
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    if (args.policy_header is None) != (not args.named_policy):
        raise ValueError("--policy-header and --named-policy must be given together")
    if args.policy_header is not None and not _TOKEN.fullmatch(args.policy_header):
        raise ValueError(f"--policy-header must be a header's name, got {args.policy_header!r}")
    return common_settings(args)._replace(
        upstream=_upstream(args),
        shadow=args.shadow,
        policy_header=args.policy_header,
        named_policies=_named_policies(args.named_policy),
        # Last, so that a mistake in another option leaves no file behind.
        recording=_recording(args),
    )


def _upstream(args: argparse.Namespace) -> Upstream:
    # The URL is never quoted back, since a mistaken one may hold a key.
    url = urlsplit(args.upstream)
    if not _is_http_url(url):
        raise ValueError("--upstream must be a URL that starts with http:// or https://")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError("--upstream must hold no credentials, query or fragment")
    if args.keep_alive is None:
        args.keep_alive = _TLS_KEEP_ALIVE_SECONDS if url.scheme == "https" else 0
    if not 0 <= args.keep_alive < float("inf"):
        raise ValueError(f"--keep-alive must be 0 or more seconds, got {args.keep_alive}")
    return Upstream(args.upstream, args.keep_alive, _outbound_proxy(url))


def _recording(args: argparse.Namespace) -> Recording | None:
    max_bytes = byte_limit(parse_size("--max-record", args.max_record, at_least=KB))
    if args.record is None:
        return None
    recording = Recording(os.path.abspath(args.record), max_bytes)
    recording.check()
    return recording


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
