"""The validating scanner. With an explicit stack, it finds where a JSON value ends or fails."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, cast

from snugjson._pure.scan.string import mask

# The deepest nesting that is read as JSON.
MAX_DEPTH = 512

_BAD_ESCAPE = re.compile(rb"\\(?![/bfnrt]|u[0-9a-fA-F]{4})")
_BLANKS = rb"[ \t\r\n]*+"
_OPEN_STRING = rb'"[^"\x00-\x1f]*+'
# Python's `json` writes `NaN` and `Infinity`, so they count too.
_WORD = rb"true|false|null|NaN|-?Infinity"
_INTEGER = rb"(?:0|[1-9][0-9]*+)"
_KEY = rb'%b%b"%b:' % (_BLANKS, _OPEN_STRING, _BLANKS)
_ATOM = rb'(?:%b"|(?:-?%b(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?|%b)(?=[], \t\r\n}]))' % (
    _OPEN_STRING,
    _INTEGER,
    _WORD,
)


def _matcher(pattern: bytes) -> Callable[[bytes, int], re.Match[bytes]]:
    """For a pattern that matches anywhere, if only the empty string."""
    return cast("Callable[[bytes, int], re.Match[bytes]]", re.compile(pattern).match)


_blanks = _matcher(_BLANKS)
# As much as could be the start of a string, number or literal, and whether that is all of one.
_atom = _matcher(
    rb'%b(?P<string>")?|(?P<word>%b)|-?(?:%b(?:\.(?![0-9])|(?:\.[0-9]++)?(?:[eE][+-]?[0-9]*+)?))?'
    % (_OPEN_STRING, _WORD, _INTEGER)
)
_key = re.compile(_KEY + _BLANKS).match
# The flat members that follow a value, taken in one step. The bound limits the matcher's memory.
_FLAT_RUNS = {
    closer: _matcher(rb"((?:%b,%b%b%b){0,256})%b" % (_BLANKS, key, _BLANKS, _ATOM, _BLANKS))
    for closer, key in ((b"}", _KEY), (b"]", b""))
}
_CLOSERS = {b"{": b"}", b"[": b"]"}


class Cause(Enum):
    """Why text stopped being JSON."""

    END = auto()
    CHARACTER = auto()
    TOO_DEEP = auto()


class Fault(NamedTuple):
    cause: Cause
    at: int
    # Where the last whole value before the fault ended, and what closes all that was open there.
    whole_until: int = 0
    closers: bytes = b""


def past_blanks(text: bytes, at: int) -> int:
    return _blanks(text, at).end()


class Scanner:
    """Checks any number of values in one input."""

    def __init__(self, text: bytes) -> None:
        # A bad escape becomes a control character, so a string is valid if it has none of those.
        self._text = _BAD_ESCAPE.sub(b"\0", mask(text))

    def value(self, start: int) -> int | Fault:
        """Where the value that starts at `start` ends, or why it does not."""
        text = self._text
        closers: list[bytes] = []
        at = whole_until = start
        whole_depth = 0

        def fault(at: int, cause: Cause = Cause.CHARACTER) -> Fault:
            closing = b"".join(reversed(closers[:whole_depth]))
            return Fault(cause if at < len(text) else Cause.END, at, whole_until, closing)

        while True:
            if closers and closers[-1] == b"}":
                if not (key := _key(text, at)):
                    return fault(self._key_fault(at))
                at = key.end()
            else:
                at = _blanks(text, at).end()
            if closer := _CLOSERS.get(text[at : at + 1]):
                if len(closers) == MAX_DEPTH:
                    return fault(at, Cause.TOO_DEEP)
                at = _blanks(text, at + 1).end()
                if not text.startswith(closer, at):
                    closers.append(closer)
                    continue
                at += 1
            else:
                atom = _atom(text, at)
                is_string, at = text.startswith(b'"', at), atom.end()
                if not atom.lastgroup and (is_string or not atom[0][-1:].isdigit()):
                    return fault(at)
                # A number that the input's end touches may have lost digits.
                if closers and not is_string and at == len(text):
                    return fault(at)
            while closers:
                run = _FLAT_RUNS[closers[-1]](text, at)
                whole_until, whole_depth, at = run.end(1), len(closers), run.end() + 1
                mark = text[at - 1 : at]
                if mark == b",":
                    break
                if mark != closers[-1]:
                    return fault(at - 1)
                closers.pop()
            else:
                return at

    def _key_fault(self, at: int) -> int:
        """Where the text from `at` stops being a key and its colon."""
        at = past_blanks(self._text, at)
        if not self._text.startswith(b'"', at):
            return at
        key = _atom(self._text, at)
        return past_blanks(self._text, key.end()) if key.lastgroup else key.end()
