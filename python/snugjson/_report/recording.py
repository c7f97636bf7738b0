"""Read a file of JSON records, one at a time, and find the requests in them."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator

from .._decoding import decoded
from .._wire import find_histories
from . import litellm
from .entry import Entry
from .transcripts import ClaudeCode, Codex

READS = (
    "JSON Lines of request bodies, as `snugjson proxy --record` writes them; LiteLLM's logging "
    "payloads; Claude Code's transcripts (~/.claude/projects); and Codex's (~/.codex/sessions). "
    "Each may be gzipped"
)

_CHUNK = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_WRAPPER_KEYS = ("body", "request")
_VERSION = 1  # Of what `snugjson proxy --record` writes.
_NO_REQUEST = "not a request in a known format"
# Indented JSON opens with one of these alone on a line, and closes in the first column.
_CLOSERS = {"{": "}", "[": "]"}


def read_entries(file: io.BufferedReader) -> Iterator[Entry]:
    """Yield a file's requests and its bad lines. A transcript gives each conversation whole."""
    claude_code, codex = ClaudeCode(), Codex()
    # A transcript also has lines of bookkeeping, of ever new types. Elsewhere they are bad lines.
    typed_lines = []
    for entry in _records(file):
        record = entry.body
        if entry.problem:
            yield entry
        elif litellm.is_payload(record):
            yield litellm.read(entry)
        elif find_histories(record):
            yield entry
        elif isinstance(record, dict) and isinstance(record.get("type"), str):
            typed_lines.append(entry.line)
            claude_code.add(entry.line, record)
            yield from codex.add(entry.line, record)
        else:
            yield Entry(entry.line, problem=_NO_REQUEST)
    yield from claude_code.conversations()
    yield from codex.conversation()
    if not claude_code.has_messages and not codex.has_messages:
        yield from (Entry(line, problem=_NO_REQUEST) for line in typed_lines)


def _records(file: io.BufferedReader) -> Iterator[Entry]:
    """Yield each JSON value, or each item of a list. Damage to a gzip file ends it."""
    last_line = 0
    try:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
        # Bytes that do not decode become surrogates, so that they spoil only their own line.
        pieces = decoded(iter(lambda: stream.read1(_CHUNK), b""), errors="surrogateescape")
        for number, text in _values(_lines(pieces)):
            yield from _parse(number, text)
            last_line = number + text.count("\n")
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeDecodeError):
        yield Entry(last_line + 1, problem="the file is damaged or cut off here")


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


def _values(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number. The lines of indented JSON are joined."""
    start = 0
    indented: list[str] = []
    for number, raw in enumerate(lines, 1):
        # Files that were joined have a byte order mark at the start of each part.
        line = raw.lstrip("\ufeff").rstrip()
        if indented:
            is_last = line == _CLOSERS[indented[0]]
            if is_inside := is_last or not line or line[0].isspace():
                indented.append(line)
            if is_last or not is_inside:
                yield start, "\n".join(indented)
                indented = []
            if is_inside:
                continue
        if line in _CLOSERS:
            start, indented = number, [line]
        elif line:
            yield number, line
    if indented:
        yield start, "\n".join(indented)


def _parse(number: int, text: str) -> list[Entry]:
    try:
        value = json.loads(text.encode())
        records = value if isinstance(value, list) and value else [value]
        return [_entry(number, record) for record in records]
    except UnicodeError:
        return [Entry(number, problem="not valid UTF-8")]
    except RecursionError:
        return [Entry(number, problem="nested too deeply")]
    except ValueError:
        return [Entry(number, problem="not JSON")]


def _entry(number: int, record: object) -> Entry:
    if isinstance(record, dict) and record.get("snugjson_recording", _VERSION) != _VERSION:
        return Entry(number, problem="recorded by a newer snugjson")
    return Entry(number, _unwrap(record))


def _unwrap(record: object) -> object:
    """Take a body out of a log record, which may hold it as JSON or as the text of its JSON."""
    if isinstance(record, dict):
        for inner in map(record.get, _WRAPPER_KEYS):
            if isinstance(inner, dict):
                return _unwrap(inner)
            if isinstance(inner, str) and inner.lstrip().startswith("{"):
                return _unwrap(json.loads(inner))
    return record
