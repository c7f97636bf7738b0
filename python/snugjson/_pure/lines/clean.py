"""Takes the noise out of one line: terminal codes, overwritten progress, and a runner's prefix."""

from __future__ import annotations

import re
from typing import NamedTuple

from snugjson._pure.lines.line import HEAD_BYTES
from snugjson._pure.lines.shape import Kind, Shape

# The sorts of noise, as bits.
CODES, REDRAWS, TIMES, JOBS = 1, 2, 4, 8

# A longer line is left as it is, since cleaning copies it.
_LONGEST = 4 << 20
_CLOCK = rb"[0-9]{2}:[0-9]{2}:[0-9]{2}"
_DATE = rb"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T ]"
_ZONE = rb"Z|[-+][0-9]{2}:?[0-9]{2}"
_TIME = re.compile(
    rb"(?:\xef\xbb\xbf)?\[?(?:%b)?%b(?:[.,][0-9]{1,12}+)?+(?:%b)?+\]?+(?: |(?=\r)|\Z)"
    % (_DATE, _CLOCK, _ZONE)
)
_JOB = re.compile(rb"[^\t]{1,120}\t[^\t]{1,120}\t")
# Some tools print the escape of a colour code as `^[`.
_CODE = re.compile(rb"\x1b(?:\[[0-?]*+[@-~]|\([AB]|[=>78M])|\^\[\[[0-9;]*+m")
_ERASERS = (b"\x1b[K", b"\x1b[0K", b"\x1b[2K")
_DIGIT = re.compile(rb"[0-9]")


class Prefix(NamedTuple):
    """Where the names of a line's job and step end, and where the time after them does."""

    job_end: int
    end: int

    @staticmethod
    def of(line: bytes) -> Prefix:
        if time := _TIME.match(line):
            return Prefix(0, time.end())
        job = _JOB.match(line)
        # A table can have a time in its third column, but seldom one so fine.
        if job and (time := _TIME.match(line, job.end())) and b"." in time[0]:
            return Prefix(job.end(), time.end())
        return Prefix(0, 0)


def clean(body: bytes, may_redraw: bool) -> tuple[bytes, int]:
    """`body` without its noise, and the sorts that it had. Returns at its end stay."""
    if len(body) > _LONGEST:
        return body, 0
    noise, drawn = 0, body.rstrip(b"\r")
    if may_redraw and b"\r" in drawn:
        left = _without_redraws(drawn)
        noise, body = REDRAWS * (len(left) < len(drawn)), left + body[len(drawn) :]
    plain = _CODE.sub(b"", body)
    return plain, noise | CODES * (len(plain) < len(body))


def _without_redraws(line: bytes) -> bytes:
    """A part before a carriage return goes if it is erased, has no words, or is a count that a
    later part of its kind brings up to date. Any other may be a message."""
    kept: list[bytes] = []
    later: set[Kind] = set()
    is_erased = False
    for part in reversed(line.split(b"\r")):
        head = _CODE.sub(b"", part)[:HEAD_BYTES]
        shape = Shape.of(head)
        is_count = shape.kind in later and _DIGIT.search(head)
        later.add(shape.kind)
        if not kept or (shape.word_count and not is_count and not is_erased):
            kept.append(part)
        # A part that shows nothing leaves what is under it.
        is_erased = part.startswith(_ERASERS) or (is_erased and not part)
    return b"\r".join(reversed(kept))
