"""`snugjson report`: what trimming would have cost, saved and lost on recorded requests."""

import argparse
import io
import math
import os
import sys
import tempfile
import time
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

from .._policy import Policy
from .._report.bill import Rates
from .._report.entry import Entry
from .._report.page import as_page
from .._report.recording import READS, read_entries
from .._report.suggest import suggest
from .._report.tally import build_report
from .._report.terminal import as_json, as_table
from .._report.wording import bad_lines, visible
from ._output import write_output

_PROGRAM = "snugjson report"
_DEFAULT_BUDGETS = (1000, 2000, 4000, 8000)
_DEFAULT_HISTORY_BUDGET = 32_000
_PROGRESS_SECONDS = 0.1


def main(argv: list[str]) -> int:
    """Run the command. The status is 1 if no line is a request, and 2 for bad arguments."""
    arguments = _parser().parse_args(argv)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _fail(f"{error.filename or _source(arguments.files)}: {error.strerror}", 2)
    except ValueError as error:
        return _fail(str(error), 2)


def _run(arguments: argparse.Namespace) -> int:
    policy = Policy.from_toml(arguments.policy) if arguments.policy else Policy()
    budgets = arguments.budgets or ([policy.budget] if arguments.policy else _DEFAULT_BUDGETS)
    history_budgets = arguments.history_budgets or [
        policy.history_budget or _DEFAULT_HISTORY_BUDGET
    ]
    rates = Rates(arguments.price, arguments.cache_read, arguments.cache_write)
    page = Path(arguments.html) if arguments.html else None
    if page:
        _check_destination(page, *arguments.files, arguments.policy)
    with closing(_entries(arguments.files)) as entries:
        report = build_report(entries, policy, budgets, history_budgets, rates)
    if not report.requests:
        return _fail("\n".join([f"no request found. It reads {READS}.", *bad_lines(report)]), 1)
    suggestion = suggest(report)
    if page:
        _write_privately(page, as_page(report, suggestion, _source(arguments.files)))
    write_output((as_json if arguments.json else as_table)(report, suggestion).encode())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=_PROGRAM,
        description="Show what trimming would have done to recorded requests: the bill with prompt "
        "caching, the tokens saved, and the values lost that the model went on to use.",
    )
    parser.add_argument(
        "files", metavar="REQUESTS", nargs="+", help=f"{READS}. - is standard input"
    )
    parser.add_argument(
        "--budgets",
        type=int,
        nargs="+",
        metavar="N",
        help=f"the budgets to try (default: {' '.join(map(str, _DEFAULT_BUDGETS))}, "
        "or the budget of --policy)",
    )
    parser.add_argument(
        "--history-budgets",
        type=int,
        nargs="+",
        metavar="N",
        help="the history budgets to try with each budget (default: that of --policy, "
        f"or {_DEFAULT_HISTORY_BUDGET})",
    )
    rates = Rates()
    for flag, default, meaning in (
        ("--price", rates.price, "dollars for a million input tokens"),
        ("--cache-read", rates.cache_read, "what a cache read costs, as a multiple of --price"),
        ("--cache-write", rates.cache_write, "the same for a cache write"),
    ):
        described = f"{meaning} (default: {default:g})"
        parser.add_argument(flag, type=_rate, default=default, metavar="X", help=described)
    parser.add_argument("--policy", metavar="FILE", help="a policy in TOML, for the other settings")
    parser.add_argument(
        "--html", metavar="FILE", help="also write a web page, which only you may read"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    return parser


def _rate(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (rate := float(text)) < math.inf:
            return rate
    raise argparse.ArgumentTypeError(f"must be a number, 0 or more, got {text!r}")


def _check_destination(page: Path, *inputs: str | None) -> None:
    """Refuse a slip in `--html` before a long recording has been read."""
    if page.is_dir() or not page.parent.is_dir():
        raise ValueError(f"--html {page}: not a file in a folder that exists")
    if any(path and Path(path).resolve() == page.resolve() for path in inputs):
        raise ValueError(f"--html {page}: that would overwrite an input")


def _entries(paths: list[str]) -> Generator[Entry, None, None]:
    for path in paths:
        name = path if len(paths) > 1 else None
        with (
            open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file,
            closing(_with_progress(file, name)) as entries,
        ):
            yield from (entry._replace(file=name) for entry in entries)


def _with_progress(file: io.BufferedReader, name: str | None) -> Generator[Entry, None, None]:
    if not sys.stderr.isatty():
        yield from read_entries(file)
        return
    size = os.fstat(file.fileno()).st_size if file.seekable() else 0
    shown, due = "", 0.0
    try:
        for entry in read_entries(file):
            if time.monotonic() >= due:
                shown = f"Reading line {entry.line:,}"
                shown += f" of {visible(Path(name).name)}" if name else ""
                shown += f" ({file.tell() / size:.0%})" if size and not file.closed else ""
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
                due = time.monotonic() + _PROGRESS_SECONDS
            yield entry
    finally:
        print("\r" + " " * len(shown), end="\r", file=sys.stderr, flush=True)


def _source(paths: list[str]) -> str:
    if len(paths) > 1:
        return f"{len(paths):,} files"
    return "standard input" if paths[0] == "-" else Path(paths[0]).name


def _write_privately(page: Path, text: str) -> None:
    """The page quotes a recording. An older file there may be open to others, so it is replaced."""
    if page.exists() and not page.is_file():  # A pipe or a terminal keeps nothing.
        page.write_text(text, "utf-8")
        return
    page = page.resolve()
    descriptor, draft = tempfile.mkstemp(dir=page.parent, prefix=f".{page.name}.")
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(draft).replace(page)
    finally:
        Path(draft).unlink(missing_ok=True)


def _fail(message: str, status: int) -> int:
    print(f"{_PROGRAM}: {message}", file=sys.stderr)
    return status
