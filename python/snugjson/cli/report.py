"""`snugjson report`: what trimming would have saved and lost on recorded requests."""

import argparse
import io
import os
import sys
import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from .._policy import Policy
from .._report.page import as_page
from .._report.recording import Line, read_lines
from .._report.tally import Report, build_report
from .._report.terminal import as_json, as_table
from .._report.wording import bad_lines
from ._output import write_output

_PROGRAM = "snugjson report"
_DEFAULT_BUDGETS = (1000, 2000, 4000, 8000)
_PROGRESS_SECONDS = 0.1


def main(argv: list[str]) -> int:
    """Run the command. The status is 1 if no line is a request, and 2 for bad arguments."""
    arguments = _parser().parse_args(argv)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _fail(f"{error.filename or arguments.file}: {error.strerror}", 2)
    except ValueError as error:
        return _fail(str(error), 2)


def _run(arguments: argparse.Namespace) -> int:
    policy = Policy.from_toml(arguments.policy) if arguments.policy else Policy()
    budgets = arguments.budgets or ([policy.budget] if arguments.policy else _DEFAULT_BUDGETS)
    page = Path(arguments.html) if arguments.html else None
    if page:
        _check_destination(page, arguments.file, arguments.policy)
    from_stdin = arguments.file == "-"
    with (
        open(
            sys.stdin.fileno() if from_stdin else arguments.file, "rb", closefd=not from_stdin
        ) as file,
        closing(_lines_with_progress(file)) as lines,
    ):
        report = build_report(lines, policy, budgets)
    if not report.requests:
        return _fail(_why_empty(report), 1)
    if page:
        source = "standard input" if from_stdin else Path(arguments.file).name
        page.write_text(as_page(report, source), "utf-8")
    write_output((as_json(report) if arguments.json else as_table(report)).encode())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=_PROGRAM,
        description="Show what trimming would have done to recorded requests: for each tool and "
        "budget, the tokens saved, and the values lost that the model went on to use.",
    )
    parser.add_argument(
        "file",
        metavar="REQUESTS",
        help="JSON Lines, plain or gzipped, or - for standard input. Each line is a request "
        'body, or holds one under "body" or "request"',
    )
    parser.add_argument(
        "--budgets",
        type=int,
        nargs="+",
        metavar="N",
        help=f"the budgets to try (default: {' '.join(map(str, _DEFAULT_BUDGETS))}, "
        "or the budget of --policy)",
    )
    parser.add_argument("--policy", metavar="FILE", help="a policy in TOML, for the other settings")
    parser.add_argument("--html", metavar="FILE", help="also write the report as one web page")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    return parser


def _check_destination(page: Path, *inputs: str | None) -> None:
    """Refuse a slip in `--html` before a long recording has been read."""
    if page.is_dir() or not page.parent.is_dir():
        raise ValueError(f"--html {page}: not a file in a folder that exists")
    if any(path and Path(path).resolve() == page.resolve() for path in inputs):
        raise ValueError(f"--html {page}: that would overwrite an input")


def _lines_with_progress(file: io.BufferedReader) -> Generator[Line, None, None]:
    if not sys.stderr.isatty():
        yield from read_lines(file)
        return
    size = os.fstat(file.fileno()).st_size if file.seekable() else 0
    shown, due = "", 0.0
    try:
        for line in read_lines(file):
            if time.monotonic() >= due:
                shown = f"Reading line {line.number:,}"
                shown += f" ({file.tell() / size:.0%})" if size else ""
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
                due = time.monotonic() + _PROGRESS_SECONDS
            yield line
    finally:
        print("\r" + " " * len(shown), end="\r", file=sys.stderr, flush=True)


def _why_empty(report: Report) -> str:
    advice = (
        "no request found. Each line must hold one whole request body. "
        "To get that, use `jq -c .` on indented JSON, or `jq -c '.[]'` on an array."
    )
    return "\n".join([advice, *bad_lines(report)])


def _fail(message: str, status: int) -> int:
    print(f"{_PROGRAM}: {message}", file=sys.stderr)
    return status
