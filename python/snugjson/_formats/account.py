"""The one test that every form must pass: it has each word of its input, as often as the input.

The test reads the finished form, and knows nothing of how a reader made it. A form may have more
words than its input, such as a column's name in each row, but a lost row, a lost page or a word
that was cut in two leaves some missing.
"""

import re
from collections import Counter

from .form import Form, chunks

# Where a chunk may end: in no word, and in no escape of JSON.
_BREAK = re.compile(r"[ ,;:|\t\n]")
# Spaces, punctuation and the lines of boxes outside ASCII. All else there counts as a letter.
_WIDE_MARKS = re.compile("[\x80-\xbf\u1680\u2000-\u2bff\u3000\ufeff]")
_JSON_ESCAPE = re.compile(r"\\(?:u00[01].|.)")


def _digest_table(backslash: bytes) -> bytes:
    """Turns each letter and digit into one of four, and all else into a space.

    Words are counted by what is left of them, so that the counts take little memory.
    """

    def digest(byte: bytes) -> bytes:
        if byte.isdigit():
            return b"01"[byte[0] % 2 :][:1]
        if byte.isalpha() or not byte.isascii():
            return b"ab"[byte[0] % 2 :][:1]
        return backslash if byte == b"\\" else b" "

    return b"".join(digest(bytes([code])) for code in range(256))


_OF_INPUT, _OF_FORM = _digest_table(b"\\"), _digest_table(b" ")


def accounts_for_its_input(form: Form) -> bool:
    shown: Counter[bytes] = Counter()
    for chunk in chunks(form.text, _BREAK):
        plain = _JSON_ESCAPE.sub(" ", chunk) if form.is_json and "\\" in chunk else chunk
        shown.update(_words(plain, _OF_FORM))
    for chunk in chunks(form.repeats, _BREAK):
        shown.update(_words(chunk, _OF_FORM))
    owed: Counter[bytes] = Counter()
    for chunk in chunks(form.source, _BREAK):
        owed.update(_words(chunk, _OF_INPUT))
    # A word with an escape in it is spelled another way in the form.
    return all(count <= shown[word] or b"\\" in word for word, count in owed.items())


def _words(text: str, table: bytes) -> list[bytes]:
    plain = text if text.isascii() else _WIDE_MARKS.sub(" ", text)
    return plain.encode(errors="surrogatepass").translate(table).split()
