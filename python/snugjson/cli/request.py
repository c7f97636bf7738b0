"""`snugjson request`: trim the tool results in a request body."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from .._decoding import decoded
from .._policy import Policy
from .._request import trim_request
from ._output import write_output

_PROGRAM = "snugjson request"


def main(argv: list[str]) -> int:
    """Run the command. The status is 1 if the body is no request, and 2 for bad arguments."""
    arguments = _parser().parse_args(argv)
    try:
        policy = None if arguments.policy is None else Policy.from_toml(arguments.policy)
        body = _read(arguments.file)
    except OSError as error:
        return _fail(f"{error.filename or 'standard input'}: {error.strerror}")
    except ValueError as error:
        return _fail(str(error))

    if arguments.dry_run and policy is not None:
        # Nothing is sent, so nothing may be recorded as sent.
        policy = replace(policy, store=None)
    trimmed = trim_request(body, policy, dry_run=arguments.dry_run)
    report = "".join(f"{notice}\n" for notice in trimmed.notices)
    try:
        if not arguments.dry_run:
            sys.stderr.write(report)
        write_output(report.encode() if arguments.dry_run else trimmed.body)
    except OSError as error:
        return _fail(f"standard output: {error.strerror}")
    return int(any(notice.kind in ("malformed", "unknown_format") for notice in trimmed.notices))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=_PROGRAM,
        description="Trim the tool results in a request to a model provider. "
        "The body goes to standard output, and a line for each cut to standard error.",
    )
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="the body (default: standard input)"
    )
    parser.add_argument("--policy", metavar="P", help="a policy file in TOML")
    parser.add_argument(
        "--dry-run", action="store_true", help="print only the notices, to standard output"
    )
    return parser


def _read(file: str) -> bytes:
    """Return the body in UTF-8 with no byte order mark, which is all that providers take."""
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        return "".join(decoded([data], errors="surrogatepass")).encode(errors="backslashreplace")
    except UnicodeDecodeError:
        return data


def _fail(message: str) -> int:
    print(f"{_PROGRAM}: {message}", file=sys.stderr)
    return 2
