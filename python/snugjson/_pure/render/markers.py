"""The wording of every marker."""

from __future__ import annotations

import re

from snugjson._pure.rank.search import Syntax
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import count_unescaped_chars

# What a budget too small for any other marker gets as much of as fits.
TRIMMED = b"[Trimmed]"
# A row's cell for a field that its item does not have.
ABSENT = b'"(absent)"'
ELLIPSIS = "…".encode()

_ELLIPSES = re.compile(b"(?:%b)++" % ELLIPSIS)
_LONGEST_RUN = 63
_BLOB_KINDS = (
    (b"data URL", re.compile(rb"data:")),
    (b"hex", re.compile(rb"[0-9A-Fa-f]*+\Z")),
    (b"base64", re.compile(rb"[A-Za-z+/=\\_-]*+[0-9][A-Za-z0-9+/=\\_-]*+\Z")),
)


def counted(count: int, noun: str) -> bytes:
    """`3 items`, `1 item`."""
    return f"{count} {noun}{'' if count == 1 else 's'}".encode()


class Markers:
    """Writes markers that cannot be taken for data."""

    def __init__(self, text: bytes, syntax: Syntax) -> None:
        opener = b'"' if syntax is Syntax.JSON else b"\n"
        taken = {
            min(len(run[0]) // len(ELLIPSIS), _LONGEST_RUN)
            for run in (_ELLIPSES.finditer(text) if ELLIPSIS in text else ())
            if run.start() == 0 or text.startswith(opener, run.start() - 1)
        }
        # A run of ellipses with which no string or line of the input opens. Nearly always one.
        self.mark = ELLIPSIS * min(set(range(1, len(taken) + 2)) - taken)

    def note(self, what: bytes) -> bytes:
        """`… [what]`."""
        return b"%b [%b]" % (self.mark, what)

    def dropped(self, count: int, names: bytes = b"", gap_number: int | None = None) -> bytes:
        """Stands for dropped items. `names` are escaped and joined already.

        It is an element or, in an object, a member whose key has the gap's number.
        """
        key = b"" if gap_number is None else b'"%bgap%d":' % (self.mark, gap_number)
        what = counted(count, "more item") + b" not shown" + (b": " + names if names else b"")
        return b'%b"%b"' % (key, self.note(what))

    def dropped_in_gaps(self, count: int, gaps: int, is_keyed: bool) -> bytes:
        """Ends a list, and stands for the items that were dropped all over it."""
        what = b"%b not shown, in %d gaps" % (counted(count, "more item"), gaps)
        return b'%b"%b"' % (b'"%bgaps":' % self.mark if is_keyed else b"", self.note(what))

    def hidden_fields(self, count: int) -> bytes:
        """The member that stands for an object's hidden fields."""
        return b'"%b":"%b"' % (self.mark, counted(count, "more field"))

    def blob(self, value: Value) -> bytes:
        """Stands for a string or number of which no part is shown."""
        inside, kind = value.inside, b"number"
        if value.is_string:
            kinds = (kind for kind, pattern in _BLOB_KINDS if pattern.match(inside[:256]))
            kind = next(kinds, b"text")
        size = counted(count_unescaped_chars(inside), "char")
        return b'"%b"' % self.note(b"%b, %b not shown" % (kind, size))
