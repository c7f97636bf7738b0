"""`snugjson FILE`: shrink one tool's output."""

import argparse
import codecs
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from .._api.build import engine_for
from .._api.query import as_query
from .._api.shorten import Shortened, shorten_chunks
from .._api.stream import chunks_of
from .._backend import BACKEND, FORMAT_VERSION
from .._decoding import decoded
from ._output import write_output

_PROGRESS_EVERY_SECONDS = 0.25


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    try:
        shortened = _compact(arguments)
        output = shortened.answer.text
        # The budget counts every byte, so only a terminal gets a closing line break.
        write_output(output + b"\n" * (sys.stdout.isatty() and not output.endswith(b"\n")))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"snugjson: {where}{error.strerror or error}", file=sys.stderr)
        return 1
    except ValueError as error:
        print(f"snugjson: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if arguments.stats:
        print(_stats(shortened, arguments.budget, arguments.unit), file=sys.stderr)
    return 0


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"snugjson {version('snugjson')} ({BACKEND} backend, format {FORMAT_VERSION})")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="snugjson",
        description="Shrink a tool's output to a budget, and write it to standard output.",
        epilog="Other commands, each with its own --help: snugjson request, snugjson proxy, "
        "snugjson serve, snugjson report, snugjson mcp",
    )
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="standard input if absent or -")
    add("--budget", type=int, required=True, metavar="N", help="the most that the output measures")
    add("--query", metavar="Q", help="what the tool was called for")
    add("--unit", choices=("tokens", "chars", "bytes"), default="tokens", help="default: tokens")
    add("--encoding", type=_encoding, metavar="NAME", help="of the input; default: UTF-8")
    add(
        "--no-detect-formats",
        dest="detect_formats",
        action="store_false",
        help="cut tables, YAML, XML, HTML and Python reprs by lines",
    )
    add("--stats", action="store_true", help="report sizes and item counts on standard error")
    add("--version", action=_Version, nargs=0, help="show the version and exit")
    return parser


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a known text encoding") from None
    return name


def _compact(arguments: argparse.Namespace) -> Shortened:
    budget, unit, detect_formats = arguments.budget, arguments.unit, arguments.detect_formats
    engine = engine_for(budget, unit, "o200k_base", "auto", 0.5, (), (), None, detect_formats)
    chunks = chunks_of(sys.stdin.buffer if arguments.file == "-" else Path(arguments.file))
    shows_progress = sys.stderr.isatty() and not (arguments.file == "-" and sys.stdin.isatty())
    stray = _StrayBytes()
    codecs.register_error("snugjson.show", stray.show)
    # An encoding that was named has to be right.
    errors = "strict" if arguments.encoding else "snugjson.show"
    try:
        chunks = _with_progress(chunks) if shows_progress else chunks
        utf8 = map(str.encode, decoded(chunks, arguments.encoding, errors))
        return stray.restored(shorten_chunks(engine, utf8, as_query(arguments.query)))
    except UnicodeError as error:
        why = getattr(error, "reason", error)
        raise ValueError(f"the input is not {arguments.encoding}: {why}") from None
    finally:
        if shows_progress:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class _StrayBytes:
    """Shows each byte that is no letter by its value, where a decoder would lose it."""

    # No format gives these marks a meaning, whereas a backslash would break JSON.
    _SHOWN = re.compile("«0x([0-9a-f]{2})»".encode())

    def __init__(self) -> None:
        self._encoding: str | None = None

    def show(self, error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        shown = "".join(f"«0x{byte:02x}»" for byte in error.object[error.start : error.end])
        if not self._encoding:
            self._encoding = error.encoding
            print(
                f"snugjson: the input is not {error.encoding.upper()}, at {shown}; "
                "name its encoding, as in --encoding cp1252",
                file=sys.stderr,
            )
        return shown, error.end

    def restored(self, shortened: Shortened) -> Shortened:
        """Input that fits is passed on with the bytes that it had."""
        answer = shortened.answer
        if answer.kind != "unchanged" or self._encoding != "utf-8":
            return shortened
        text = self._SHOWN.sub(lambda shown: bytes([int(shown[1], 16)]), answer.text)
        return shortened._replace(answer=answer._replace(text=text))


def _with_progress(chunks: Iterator[bytes]) -> Iterator[bytes]:
    read, shown_at, is_long = 0, time.monotonic(), False
    for chunk in chunks:
        read += len(chunk)
        if time.monotonic() - shown_at > _PROGRESS_EVERY_SECONDS:
            shown_at, is_long = time.monotonic(), True
            print(f"\rread {read // 10**6:,} MB", end="", file=sys.stderr, flush=True)
        yield chunk
    if is_long:
        print(f"\rread {read // 10**6:,} MB, compacting", end="", file=sys.stderr, flush=True)


def _stats(shortened: Shortened, budget: int, unit: str) -> str:
    output, size, input_bytes, total, shown, kind, reason = shortened.answer
    kind = shortened.format if kind == "text" else kind
    counted = {"text": "lines or items", "html": "lines"}.get(kind, "items")
    parts = [
        f"{kind}: {input_bytes} bytes in, {len(output)} bytes out",
        f"{size} of {budget} {unit}",
    ]
    if kind != "unchanged":
        parts.append(f"{shown} of {total} {counted} shown")
    return "; ".join([*parts, reason] if reason else parts)
