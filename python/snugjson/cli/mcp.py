"""`snugjson mcp`: wrap an MCP server in a policy, or be the stub for a gateway's read-back."""

import argparse
import logging
import shutil
import sys
from importlib.util import find_spec

from .._policy import Policy
from .._policy.sizes import KB, parse_size

__all__ = ["main"]

# The statuses that a shell gives for these faults.
_BAD_USAGE, _CANNOT_RUN, _NOT_FOUND = 2, 126, 127


def main(argv: list[str]) -> int:
    """Serve until the client or the wrapped server ends, and return the exit status."""
    args = _parser().parse_args(argv)
    if find_spec("mcp_types") is None or find_spec("mcp") is None:
        return _refuse("version 2 of the MCP SDK is not installed; install the extra snugjson[mcp]")
    return _wrap(args) if args.action == "wrap" else _stub()


def _stub() -> int:
    from ..integrations._mcp_stub import run

    run()
    return 0


def _wrap(args: argparse.Namespace) -> int:
    from ..integrations._mcp_wrapper import Wrapper

    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        return _refuse("give the server's command after --")
    try:
        policy = None if args.policy is None else Policy.from_toml(args.policy)
        max_originals = parse_size("--max-originals", args.max_originals, at_least=KB)
    except (OSError, ValueError) as error:
        return _refuse(str(error))

    # Clients keep a server's standard error as its log.
    logging.basicConfig(format="snugjson: %(message)s", level=logging.INFO)
    wrapper = Wrapper(policy, max_originals=max_originals, shadow=args.shadow)
    try:
        # Windows finds a script such as npx.cmd only through `which`.
        return wrapper.run([shutil.which(command[0]) or command[0], *command[1:]])
    except OSError as error:
        status = _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN
        return _refuse(f"cannot run {command[0]!r}: {error.strerror}", status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="snugjson mcp", description="MCP servers that speak on standard input and output."
    )
    actions = parser.add_subparsers(dest="action", required=True)
    about = "give a client the read_back tool, whose results a gateway fills in"
    actions.add_parser("stub", help=about, description=about)
    about = "run a server with its results trimmed, and add a tool that reads them back"
    usage = "%(prog)s [options] -- COMMAND [ARGUMENT ...]"
    add = actions.add_parser("wrap", help=about, description=about, usage=usage).add_argument
    add("--policy", metavar="FILE", help="a policy in TOML")
    add("--shadow", action="store_true", help="change nothing, and log what would have been cut")
    add(
        "--max-originals",
        default="256MB",
        metavar="SIZE",
        help="memory for the originals of cut results (default: %(default)s)",
    )
    add("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the server and its arguments")
    return parser


def _refuse(problem: str, status: int = _BAD_USAGE) -> int:
    print(f"snugjson mcp: {problem}", file=sys.stderr)
    return status
