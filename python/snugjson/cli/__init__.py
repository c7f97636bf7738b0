"""The `snugjson` command. Each subcommand is a module with a `main`, imported only when used."""

import sys
from collections.abc import Sequence
from importlib import import_module

__all__ = ["main"]

_SUBCOMMANDS = {
    "request": "snugjson.cli.request",
    "report": "snugjson.cli.report",
    "proxy": "snugjson.cli.proxy",
    "serve": "snugjson.cli.serve",
    "mcp": "snugjson.cli.mcp",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    module = _SUBCOMMANDS[words.pop(0)] if words and words[0] in _SUBCOMMANDS else None
    status: int = import_module(module or "snugjson.cli.compact").main(words)
    return status
