"""`snugjson FILE`: shrink one tool's output."""

import argparse
import codecs
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from .._api.build import engine_for
from .._api.query import as_query
from .._api.shorten import Shortened, shorten_chunks
from .._api.stream import chunks_of
from .._backend import BACKEND, FORMAT_VERSION
from ._output import write_output

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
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
        "snugjson report, snugjson mcp",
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
    try:
        chunks = _as_utf8(_with_progress(chunks) if shows_progress else chunks, arguments.encoding)
        return shorten_chunks(engine, chunks, as_query(arguments.query))
    except UnicodeError as error:
        why = getattr(error, "reason", error)
        raise ValueError(f"the input is not {arguments.encoding}: {why}") from None
    finally:
        if shows_progress:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    if encoding:
        return (text.encode() for text in codecs.iterdecode(chunks, encoding))
    first = next(chunks, b"")
    whole = chain([first], chunks)
    for mark, marked in _MARKS.items():
        if first.startswith(mark):
            return (text.encode() for text in codecs.iterdecode(whole, marked, "replace"))
    return _with_warning(whole)


def _with_warning(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Passes all bytes on, and says once if some are not UTF-8."""
    decoder, read = codecs.getincrementaldecoder("utf-8")(), 0
    for chunk in chain(filter(None, chunks), [b""]):
        yield chunk
        read += len(chunk)
        try:
            decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            at = read - len(error.object) + error.start
            print(
                f"snugjson: the input is not UTF-8 (byte 0x{error.object[error.start]:02x} at "
                f"offset {at}), so letters may be lost; name its encoding, as in --encoding cp1252",
                file=sys.stderr,
            )
            yield from chunks
            return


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
