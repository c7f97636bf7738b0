"""Read JSON Lines of request bodies, one line at a time."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from .._decoding import decoded

_CHUNK = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_WRAPPER_KEYS = ("body", "request")


class Line(NamedTuple):
    """One line of a recording, numbered from 1: its body, or why it has none."""

    number: int
    body: object = None
    problem: str | None = None


def read_lines(file: io.BufferedReader) -> Iterator[Line]:
    """Yield every line that is not blank. Damage to a gzip file ends it with a problem."""
    number = 0
    try:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
        # Bytes that do not decode become surrogates, so that they spoil only their own line.
        pieces = decoded(iter(lambda: stream.read1(_CHUNK), b""), errors="surrogateescape")
        for number, text in enumerate(_lines(pieces), 1):
            # Files that were joined have a byte order mark at the start of each part.
            if text := text.lstrip("\ufeff").strip():
                yield _parse(number, text)
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeDecodeError):
        yield Line(number + 1, problem="the file is damaged or cut off here")


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    """The lines of a text that comes in pieces, whichever line breaks it has."""
    line_breaks = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    for piece in pieces:
        *ends, rest = line_breaks.decode(piece).split("\n")
        for end in ends:
            yield "".join([*unfinished, end])
            unfinished.clear()
        unfinished.append(rest)
    yield "".join(unfinished)


def _parse(number: int, text: str) -> Line:
    try:
        return Line(number, _unwrap(json.loads(text.encode())))
    except UnicodeError:
        return Line(number, problem="not valid UTF-8")
    except RecursionError:
        return Line(number, problem="nested too deeply")
    except ValueError:
        return Line(number, problem="not JSON")


def _unwrap(record: object) -> object:
    """Take a body out of a log record, which may hold it as JSON or as the text of its JSON."""
    if isinstance(record, dict):
        for inner in map(record.get, _WRAPPER_KEYS):
            if isinstance(inner, dict):
                return _unwrap(inner)
            if isinstance(inner, str) and inner.lstrip().startswith("{"):
                return _unwrap(json.loads(inner))
    return record
