"""Counts words by a lossy digest, so that the counts take little memory.

A word is a run of letters and digits. Texts are UTF-8, in which `surrogatepass` may have written.
"""

import re
from collections import Counter

# Spaces, punctuation and the lines of boxes outside ASCII: U+0080 to U+00BF, U+1680, U+2000 to
# U+2BFF, U+3000 and U+FEFF. All else there counts as a letter.
_WIDE_MARKS = re.compile(rb"\xc2.|\xe1\x9a\x80|\xe2[\x80-\xaf].|\xe3\x80\x80|\xef\xbb\xbf")
_JSON_ESCAPE = re.compile(rb"\\(?:u00[01].|.)[\x80-\xbf]*+")


def _digest_table(backslash: bytes) -> bytes:
    """Turns each letter and digit into one of four, and all else into a space."""

    def digest(byte: bytes) -> bytes:
        if byte.isdigit():
            return b"01"[byte[0] % 2 :][:1]
        if byte.isalpha() or not byte.isascii():
            return b"ab"[byte[0] % 2 :][:1]
        return backslash if byte == b"\\" else b" "

    return b"".join(digest(bytes([code])) for code in range(256))


_WITH_BACKSLASH, _WITHOUT_BACKSLASH = _digest_table(b"\\"), _digest_table(b" ")


class WordCounts:
    def __init__(self) -> None:
        self._counts: Counter[bytes] = Counter()

    def add(self, text: bytes, is_json: bool) -> None:
        """Count the words of a text. In JSON an escape parts words, and is in none."""
        plain = _JSON_ESCAPE.sub(b" ", text) if is_json else text
        self._counts.update(_words(plain, _WITHOUT_BACKSLASH))

    def take(self, text: bytes) -> bool:
        """Take off the words of a text that touch no backslash, and tell whether all were there.

        If not, the counts are of no further use.
        """
        for word, count in Counter(_words(text, _WITH_BACKSLASH)).items():
            if b"\\" not in word:
                if self._counts[word] < count:
                    return False
                self._counts[word] -= count
        return True


def _words(text: bytes, table: bytes) -> list[bytes]:
    plain = text if text.isascii() else _WIDE_MARKS.sub(b" ", text)
    return plain.translate(table).split()
