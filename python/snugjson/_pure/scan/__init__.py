"""Scan: decides what an input is, and turns its JSON into a tree of values."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from enum import Enum, auto
from typing import NamedTuple

from snugjson._pure.scan.document import Document, Value
from snugjson._pure.scan.scanner import MAX_DEPTH, Cause, Fault, Scanner, past_blanks
from snugjson._pure.scan.string import WHITESPACE, count_chars, quote

# The most that may follow the point where JSON broke off, for the input to still count as JSON.
_BROKEN_TAIL = 400
_OPENER = re.compile(rb"[{[]")
# Tells JSON from a log line such as `[INFO] …` or `[2026-01-02] …`.
_OPENS_LIKE_JSON = re.compile(rb'\{|\[[ \t\r\n]*+[{["/]')


class Form(Enum):
    # One value.
    JSON = auto()
    # Values one after another, as an array. A line that is not JSON is a string in it.
    LINES = auto()
    # JSON that broke off just before the end, closed after its last whole value.
    CUT_OFF = auto()
    # JSON with text around it, which may have broken off too.
    FRAMED = auto()
    TEXT = auto()


class Reading(NamedTuple):
    """What an input turned out to be."""

    form: Form
    root: Value | None
    # Why input that began like JSON is not, or not wholly.
    reason: str | None = None
    before: bytes = b""
    # For JSON that was cut off, what followed the fault, such as an earlier layer's marker.
    after: bytes = b""


def repair(text: bytes) -> bytes:
    """`text` with U+FFFD for each invalid sequence."""
    return text if text.isascii() else text.decode(errors="replace").encode()


def parse(text: bytes) -> Value | None:
    """The root of `text`, if that is exactly one JSON value."""
    end = Scanner(text).value(0)
    if isinstance(end, Fault) or past_blanks(text, end) < len(text):
        return None
    return Document(text).root


def read(text: bytes) -> Reading:
    """Reads valid UTF-8."""
    text = text.removeprefix(BOM_UTF8)
    scanner, start = Scanner(text), past_blanks(text, 0)
    scanned = scanner.value(start)
    if isinstance(scanned, Fault):
        fault = scanned
    elif (end := past_blanks(text, scanned)) < len(text):
        fault = Fault(Cause.CHARACTER, end)
    else:
        return Reading(Form.JSON, Document(text).root)
    if fault.cause is Cause.TOO_DEEP:
        return Reading(Form.TEXT, None, _explain(text, fault))
    if reading := _read_lines(text, scanner) or _read_framed(text, scanner):
        return reading
    return Reading(
        Form.TEXT, None, _explain(text, fault) if _OPENS_LIKE_JSON.match(text, start) else None
    )


def _line_start(text: bytes, at: int) -> int:
    return text.rfind(b"\n", 0, at) + 1


def _explain(text: bytes, fault: Fault) -> str:
    if fault.cause is Cause.END:
        return "the JSON ends early"
    if fault.cause is Cause.TOO_DEEP:
        return f"the JSON is nested more than {MAX_DEPTH} deep"
    before = text[: fault.at]
    if text[fault.at] in b"/#":
        what = "a comment"
    elif text[fault.at] in b"]}" and before.rstrip(WHITESPACE).endswith(b","):
        what = "a trailing comma"
    else:
        what = "an unexpected character"
    line = before.count(b"\n") + 1
    column = count_chars(before[_line_start(text, fault.at) :]) + 1
    return f"the JSON has {what} at line {line}, column {column}"


def _read_lines(text: bytes, scanner: Scanner) -> Reading | None:
    """Scans the input as values in a row.

    That holds if most of it is in objects, arrays or strings that start and end lines, and no one
    value is most of an input that also has other text.
    """
    elements: list[bytes] = []
    count = json_bytes = largest = stray_bytes = stray_from = 0
    # Lines that were copied out of an array still have their commas. After a bracket, though, they
    # are still in one.
    takes_commas, line = True, past_blanks(text, 0)
    while line < len(text) and stray_bytes * 2 <= len(text):
        values, end = _values_on_line(text, line, takes_commas, scanner)
        if values:
            elements += _stray_strings(text[stray_from:line])
            elements += values
            count += len(values)
            json_bytes += end - line if text[line] in b'{["' else 0
            largest = max(largest, *map(len, values))
            stray_from = end
        else:
            line_end = text.find(b"\n", line)
            # Lines that the failed scan passed are not tried again: time stays linear.
            end = len(text) if line_end < 0 else max(line_end, _line_start(text, end))
            stray_bytes += end - line
            takes_commas &= text.find(b"[", line, end) < 0
        line = past_blanks(text, end)
    if count < 2 or json_bytes * 2 < len(text) or (stray_bytes and largest * 2 > len(text)):
        return None
    elements += _stray_strings(text[stray_from:])
    return Reading(Form.LINES, Document(b"[%b]" % b",".join(elements)).root)


def _values_on_line(
    text: bytes, at: int, takes_commas: bool, scanner: Scanner
) -> tuple[list[bytes], int]:
    """The values until one ends a line, and that end; or none, and where the JSON stopped."""
    values = []
    while not isinstance(end := scanner.value(at), Fault):
        values.append(text[at:end])
        at = end + (takes_commas and text.startswith(b"},", end - 1))
        while text.startswith((b" ", b"\t", b"\r"), at):
            at += 1
        if text[at : at + 1] in (b"", b"\n"):
            return values, at
        if text[at] not in b"{[" or text[end - 1] not in b"}]":
            return [], at
    return [], end.at


def _stray_strings(lines: bytes) -> list[bytes]:
    return [
        quote(line.removesuffix(b"\r")) for line in lines.split(b"\n") if line.strip(WHITESPACE)
    ]


def _read_framed(text: bytes, scanner: Scanner) -> Reading | None:
    """Scans the first container that is a third of the input or more, whole or broken off."""
    enough = len(text) // 3 + 1
    at = 0
    while opener := _OPENER.search(text, at, len(text) - enough + 1):
        start = opener.start()
        scanned = scanner.value(start)
        if not isinstance(scanned, Fault):
            at = scanned
            if at - start >= enough:
                root = Document(text[start:at]).root
                return Reading(Form.FRAMED, root, None, text[:start], text[at:])
        elif scanned.cause is Cause.TOO_DEEP:
            break
        elif scanned.whole_until - start >= enough:
            return _read_broken(text, start, scanned)
        else:
            at = scanned.at
    return None


def _read_broken(text: bytes, start: int, fault: Fault) -> Reading:
    root = Document(text[start : fault.whole_until] + fault.closers).root
    reason = _explain(text, fault)
    if start == past_blanks(text, 0) and len(text) - fault.whole_until <= _BROKEN_TAIL:
        return Reading(Form.CUT_OFF, root, reason, after=text[fault.at :].strip(WHITESPACE))
    return Reading(Form.FRAMED, root, reason, text[:start], text[fault.whole_until :])
