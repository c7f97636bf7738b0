"""Cuts text into the pieces that tiktoken's patterns match.

The patterns here are for ASCII. Any other character is first replaced by one byte that stands for
its class, so that no Unicode table of Python's own has a say.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

_LONG_S = "ſ"
# For the classes in src/measure/format.rs: upper, lower, caseless, mark, number, blank, other.
_STAND_INS = bytes.maketrans(bytes([1, 2, 4, 8, 16, 32, 128]), b"Aa\x80\x810\t!")
_LONG_S_STAND_IN = ord("s")

_UPPER = rb"[A-Z\x80\x81]"
_LOWER = rb"[a-z\x80\x81]"
_LEAD = rb"[^\r\nA-Za-z\x800-9]"
_SYMBOL = rb"[^\sA-Za-z\x800-9]"
_CONTRACTION = rb"'(?i:[sdmt]|ll|ve|re)"
_CL100K = (
    _CONTRACTION,
    _LEAD + rb"?+[A-Za-z\x80]++",
    rb"[0-9]{1,3}+",
    rb" ?" + _SYMBOL + rb"++[\r\n]*+",
    rb"\s++\Z|\s*[\r\n]|\s+(?!\S)|\s",
)
_O200K = (
    # A mark is a letter here, so it need not be tried as the character that leads a word.
    rb"[^\r\nA-Za-z\x80\x810-9]?+(?:%s*%s++|%s++)(?:%s)?+" % (_UPPER, _LOWER, _UPPER, _CONTRACTION),
    rb"[0-9]{1,3}+",
    rb" ?" + _SYMBOL + rb"++[\r\n/]*+",
    rb"\s*[\r\n]|\s+(?!\S)|\s",
)

# Under either pattern a piece ends here, and the text on each side splits as it would alone.
_SEAM = re.compile(rb"[A-Za-z](?=[^A-Za-z'\x80-\xff])|[0-9](?=[^0-9\x80-\xff])")
# Each byte as a letter, a digit, a byte that may continue a word or number, or none of these.
_KINDS = b"".join(
    b"a" if byte.isalpha() else b"0" if byte.isdigit() else b"?" if doubtful else b" "
    for byte, doubtful in ((bytes([code]), code > 127 or code == ord("'")) for code in range(256))
)
_ALWAYS_APART = (b"a ", b"a0", b"0a", b"0 ", b" 0")


class Splitter:
    SECTION = 2048
    """About how many bytes `sections` yields at a time."""

    def __init__(self, pattern: int, classes: bytes) -> None:
        self._find_all = re.compile(b"|".join((_CL100K, _O200K)[pattern])).findall
        stand_ins = bytearray(classes.translate(_STAND_INS))
        stand_ins[:128] = range(128)
        stand_ins[ord(_LONG_S)] = _LONG_S_STAND_IN
        self._stand_ins = bytes(stand_ins)

    def pieces(self, text: bytes) -> list[bytes]:
        """A byte that is not UTF-8 is a symbol of its own."""
        if text.isascii():
            return self._find_all(text)
        characters = text.decode("utf-8", "surrogateescape")
        shapes = self._find_all(characters.translate(self._stand_ins).encode("latin-1"))
        return [
            characters[start:end].encode("utf-8", "surrogateescape")
            for start, end in pairwise(accumulate(map(len, shapes), initial=0))
        ]

    def sections(self, text: bytes) -> Iterator[bytes]:
        """Stretches of whole pieces, so that counting can stop early and stay in ASCII."""
        start = 0
        while seam := _SEAM.search(text, start + self.SECTION):
            yield text[start : seam.end()]
            start = seam.end()
        yield text[start:]

    def surely_over(self, text: bytes, limit: int) -> bool:
        """True only if `text` has more than `limit` pieces. False proves nothing."""
        if len(text) // 3 <= limit:
            return False
        pieces = 1
        for start in range(0, len(text), 4 * self.SECTION):
            kinds = text[start : start + 4 * self.SECTION].translate(_KINDS)
            pieces += sum(map(kinds.count, _ALWAYS_APART))
            if pieces > limit:
                return True
        return False
