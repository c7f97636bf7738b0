"""A request as it was sent: parsed for reading, and edited in place for writing."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import orjson

from .._wire.payload import Edit, Slot, dump_json

if TYPE_CHECKING:
    from .spans import Spans

_STRING_OR_SPACE = re.compile(rb'("(?:[^"\\]++|\\.)*+")|[ \t\r\n]+')


class RawBody:
    """Any bytes that Python's `json` accepts. Others raise ValueError or RecursionError."""

    def __init__(self, body: bytes) -> None:
        self._encoding = _encoding(body)
        self._utf8 = _transcode(body, self._encoding, "utf-8")
        try:
            # It alters huge integers, so nothing that is written back comes from this value.
            self.value = orjson.loads(self._utf8)
        except orjson.JSONDecodeError:  # Perhaps only a lone surrogate, a NaN or a BOM.
            self.value = json.loads(self._utf8, parse_int=_read_int)

    def read(self, slot: Slot) -> bytes:
        """Return a slot's JSON as it was sent."""
        start, end = self._spans.find(slot.path)
        return self._utf8[start:end]

    def splice(self, edits: Iterable[Edit]) -> bytes:
        """Return the body with the edits, and every other byte as it was."""
        view = memoryview(self._utf8)
        pieces: list[bytes | memoryview] = []
        done = 0
        for start, end, replacement in sorted(self._replacements(edits)):
            pieces += (view[done:start], replacement)
            done = end
        return _transcode(b"".join((*pieces, view[done:])), "utf-8", self._encoding)

    def _replacements(self, edits: Iterable[Edit]) -> Iterator[tuple[int, int, bytes]]:
        find = self._spans.find
        for slot, short in edits:
            yield *find(slot.path), short if isinstance(short, bytes) else dump_json(short)
            if slot.joined:
                kept_start, kept_end = find(slot.path[:-1])
                yield find((*slot.path[:-2], slot.joined[0]))[0], kept_start, b""
                yield kept_end, find((*slot.path[:-2], slot.joined[-1]))[1], b""

    @cached_property
    def _spans(self) -> "Spans":
        # Most requests have nothing to edit, and so no need of numpy.
        from .spans import Spans

        return Spans(self._utf8)


def minify(sent: bytes) -> bytes:
    """Undo a client's spacing and escapes, which the model never sees. Numbers keep their text."""
    exact = orjson.Fragment
    try:
        return orjson.dumps(
            json.loads(sent, parse_int=exact, parse_float=exact, parse_constant=exact)
        )
    except (TypeError, RecursionError):  # A lone surrogate, or very deep nesting.
        return _STRING_OR_SPACE.sub(_minify_token, sent)


def _minify_token(token: re.Match[bytes]) -> bytes:
    return dump_json(json.loads(token[1].decode(errors="surrogatepass"))) if token[1] else b""


def _read_int(digits: str) -> int | float:
    """Read an integer as orjson does, which also avoids Python's limit on its length."""
    return int(digits) if len(digits) <= 20 else float(digits)


def _encoding(body: bytes) -> str:
    """Name a codec that treats a byte order mark as a character, so that it is written back."""
    encoding = json.detect_encoding(body)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if body.startswith(codecs.BOM_LE) else "-be")
    return encoding.removesuffix("-sig")


def _transcode(data: bytes, source: str, target: str) -> bytes:
    if source == target:
        return data
    return data.decode(source, "surrogatepass").encode(target, "surrogatepass")
