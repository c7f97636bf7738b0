"""The file of `snugjson proxy --record`. It is a stored format, described in docs/gateways.md."""

import json
import logging
import os
import queue
import re
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO
from typing import TYPE_CHECKING, Literal, NamedTuple

from ... import _backend

if TYPE_CHECKING:
    from ..._native import Outline
if sys.platform != "win32":
    import fcntl

logger = logging.getLogger("snugjson.proxy")

_VERSION = 1
_OWNER_ONLY = 0o600
# Bodies wait in memory for the disk. One that would take them past this is left out.
_MOST_WAITING_BYTES = 32 * 1024 * 1024
_FLUSH_SECONDS = 3

# Some APIs take credentials in the body, as for a remote MCP server. A URL can hold one too.
# A key is searched in snake case, for a word that ends as one of these, or is one.
_CREDENTIAL_KEY = re.compile(
    r"(?:key|key_?id|token|secret|passw(?:or)?d|passphrase|credential|authorization|authentication"
    r"|cookie|header|url|api_?base|connection_?string"
    r"|(?<![a-z])(?:o?auth|bearer|dsn|endpoint|env|jwt|pwd|uri))s?(?![a-z])"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# Such a key holds a limit or a switch if its value is no text, as `max_tokens` does.
_SETTING_KEY = re.compile(r"tokens|token_|^(?:include|return|use)_")
# The conversation is what is being recorded, and a schema only names its fields.
_CONVERSATION_KEY = re.compile(r"messages|inputs?|contents")
_CONTENT_KEY = re.compile(r"system|\w*schema|\w*cache_key")
# These are schemas beside a function's name. A data source has its login under `parameters`.
_SCHEMA_KEYS = frozenset({"parameters", "parameter_definitions", "response"})
_BEFORE_A_VALUE = re.compile(rb'\s*+,?\s*+"(?:[^"\\]++|\\.)*+"\s*+:\s*+')
_REMOVED = b'"[removed]"'
_LINE_BREAKS_TO_SPACES = bytes.maketrans(b"\r\n", b"  ")

Fate = Literal["written", "file_full", "disk_slow", "failed"]


class Recording(NamedTuple):
    """A file that any number of processes append to, up to `max_bytes`."""

    path: str
    max_bytes: int

    def check(self) -> None:
        """Make the file if it is new.

        Raises:
            OSError: It cannot be written, or be made private.
            ValueError: It holds something else, which appending would spoil.
        """
        if os.path.isfile(self.path):
            with open(self.path, "rb") as existing:
                if existing.read(64).lstrip()[:1] not in (b"", b"{"):
                    raise ValueError(f"{self.path} is not JSON Lines, so it cannot be added to")
        self._open().close()

    def append(self, line: bytes) -> bool:
        """Add a whole line or none of it. Return False if the file has no room for it."""
        with self._open() as file:
            # Until the file is closed, or this process dies.
            if sys.platform != "win32":
                fcntl.flock(file, fcntl.LOCK_EX)
            if size := os.fstat(file.fileno()).st_size:
                file.seek(size - 1)
                if file.read(1) != b"\n":  # A process died as it wrote.
                    line = b"\n" + line
            if size + len(line) > self.max_bytes:
                return False
            try:
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                with suppress(OSError):
                    file.truncate(size)
                raise
        return True

    def _open(self) -> FileIO:
        """It is opened for each line, so it can be moved away while the proxy runs."""
        file = FileIO(self.path, "a+", opener=lambda path, flags: os.open(path, flags, _OWNER_ONLY))
        mode = os.fstat(file.fileno()).st_mode
        if stat.S_ISREG(mode) and stat.S_IMODE(mode) != _OWNER_ONLY:
            try:
                os.chmod(self.path, _OWNER_ONLY)
            except OSError:
                file.close()
                raise
        return file


class Recorder:
    """Writes on a thread of its own, so that no request waits for the disk or fails with it."""

    def __init__(self, recording: Recording, on_fate: Callable[[Fate], object]) -> None:
        self._recording = recording
        self._on_fate = on_fate
        self._waiting: queue.SimpleQueue[tuple[bytes, float] | None] = queue.SimpleQueue()
        # Each is changed by one thread only.
        self._bytes_added = self._bytes_done = 0
        self._warned: set[Fate] = set()
        self._writer = threading.Thread(target=self._write_all, daemon=True)
        self._writer.start()

    def add(self, body: bytes) -> None:
        """Record a request's JSON, unless the disk is too far behind. It never blocks."""
        backlog = self._bytes_added - self._bytes_done
        if backlog and backlog + len(body) > _MOST_WAITING_BYTES:
            self._left_out("disk_slow", "the disk is too slow")
            return
        self._bytes_added += len(body)
        self._waiting.put((body, time.time()))

    def close(self) -> None:
        """Give what is still waiting a moment to be written."""
        self._waiting.put(None)
        self._writer.join(_FLUSH_SECONDS)

    def _write_all(self) -> None:
        while self._write_next():
            pass

    def _write_next(self) -> bool:
        if (entry := self._waiting.get()) is None:
            return False
        body, arrival = entry
        try:
            if self._recording.append(line_for(body, arrival)):
                self._on_fate("written")
            else:
                self._left_out("file_full", "it has reached --max-record")
        except Exception as error:
            cause = error.strerror if isinstance(error, OSError) else type(error).__name__
            self._left_out("failed", f"writing failed ({cause})")
        self._bytes_done += len(body)
        return True

    def _left_out(self, fate: Fate, cause: str) -> None:
        self._on_fate(fate)
        if fate not in self._warned:
            self._warned.add(fate)
            logger.warning("requests are being left out of %s: %s", self._recording.path, cause)


def line_for(body: bytes, arrival: float) -> bytes:
    """Return the line for a body, which must be a JSON object in UTF-8."""
    body = body[body.index(b"{") :]
    pieces = [b'{"snugjson_recording":%d,"time":%.3f,"body":' % (_VERSION, arrival)]
    done = 0
    for start, end, new in _removals(body, _backend.core.Outline(body, (), 0), None):
        pieces += (body[done:start], new)
        done = end
    pieces += (body[done:], b"}")
    # In JSON, a raw line break can only stand between tokens.
    return b"".join(pieces).translate(_LINE_BREAKS_TO_SPACES) + b"\n"


def _removals(
    body: bytes, outline: "Outline", container: int | None
) -> Iterator[tuple[int, int, bytes]]:
    """Yield, in order, the start and end of what may be a credential, and what takes its place."""
    members = outline.members(container)
    done = first = (container or 0) + 1
    for key, (start, end) in sorted(members.items(), key=lambda member: member[1]):
        # Of a key that comes twice only the last value counts, so the others are left out unread.
        if isinstance(key, str) and not _BEFORE_A_VALUE.fullmatch(body, done, start):
            yield done, start, b"," * (done > first) + json.dumps(key).encode() + b":"
        done = end
        name = _CAMEL_HUMP.sub("_", str(key)).lower()
        if _CONVERSATION_KEY.fullmatch(name):
            for tools in _tool_lists(body, outline, start):
                yield from _removals(body, outline, tools)
        elif _CONTENT_KEY.fullmatch(name) or (name in _SCHEMA_KEYS and "name" in members):
            continue
        elif _CREDENTIAL_KEY.search(name):
            if body[start] in b'"{[' or not _SETTING_KEY.search(name):
                yield start, end, _REMOVED
        elif body[start] in b"{[":
            yield from _removals(body, outline, start)


def _tool_lists(body: bytes, outline: "Outline", conversation: int) -> Iterator[int]:
    """Yield where items of a conversation declare tools, which may be remote and have logins."""
    if body[conversation] in b"[":
        for item, _ in outline.members(conversation).values():
            tools = outline.members(item).get("tools") if body[item] in b"{" else None
            if tools and body[tools[0]] in b"[":
                yield tools[0]
