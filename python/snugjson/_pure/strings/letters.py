"""The little that ranking needs to know about scripts.

The rules are ranges of code points and not a Unicode table, so that they are the same in every
version of Python and in the extension.
"""

from __future__ import annotations

import re

# These two are the insides of character classes. The second has the scripts that do not mark where
# words end: Thai, Lao, Burmese, Khmer, Japanese, Chinese, and Korean, whose particles join words.
NON_LETTERS = (
    r"\x00-/:-@\[-`{-\xbf\xd7\xf7\u2000-\u2bff\u3000-\u303f\u30fb\ufe00-\uff20\ufff0-\uffff"
    r"\U0001f000-\U0001ffff"
)
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af"

_LETTER = re.compile(f"[^{NON_LETTERS}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ATTACHED = re.compile(r"[\u0300-\u036f\u200d\ufe0f\U0001f3fb-\U0001f3ff]")
_WORD = re.compile(rb"[A-Za-z0-9](?:[a-z0-9]++|(?<=[A-Z])[A-Z](?![a-z]))*")
_LOWER = {
    capital: capital + step
    for capitals, step in (
        (range(0x41, 0x5B), 0x20),
        (range(0xC0, 0xD7), 0x20),
        (range(0xD8, 0xDF), 0x20),
        (range(0x100, 0x130, 2), 1),
        (range(0x132, 0x138, 2), 1),
        (range(0x139, 0x149, 2), 1),
        (range(0x14A, 0x178, 2), 1),
        (range(0x179, 0x17F, 2), 1),
        (range(0x391, 0x3AA), 0x20),
        (range(0x400, 0x410), 0x50),
        (range(0x410, 0x430), 0x20),
    )
    for capital in capitals
}
_UPPER = {small: capital for capital, small in _LOWER.items()}
# The plain letter for each of U+00C0 to U+017F, or a dot where there is none.
_PLAIN_LETTERS = (
    "aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.llllllllllnnnnnn...oooooo.."
    "rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs"
)
_PLAIN = {
    **{point: plain for point, plain in enumerate(_PLAIN_LETTERS, 0xC0) if plain != "."},
    **dict.fromkeys(range(0x300, 0x370), ""),
    ord("ё"): "е",
}


def is_letter(character: str) -> bool:
    """Whether a character is part of a word."""
    return _LETTER.match(character) is not None


def has_unspaced(text: str) -> bool:
    return _UNSPACED.search(text) is not None


def is_attached(character: str) -> bool:
    """Whether a character belongs to the one before it: an accent, or a part of an emoji."""
    return _ATTACHED.match(character) is not None


def lower(text: str) -> str:
    """Lower case for Latin, Greek and Cyrillic. It never changes a length in UTF-8."""
    return text.translate(_LOWER)


def upper(text: str) -> str:
    return text.translate(_UPPER)


def is_continuation(byte: int) -> bool:
    return byte & 0xC0 == 0x80


def char_start(text: bytes, at: int) -> int:
    """Where the character that holds the byte at `at` starts."""
    while is_continuation(text[at]):
        at -= 1
    return at


def char_at(text: bytes, at: int) -> str:
    """The character that holds the byte at `at`."""
    start = char_start(text, at)
    return text[start : start + 4].decode(errors="ignore")[:1]


def is_hump(text: bytes, at: int) -> bool:
    """Whether a new word starts at `at` inside a camelCase or `HTTPServer` name."""
    return (
        at > 0
        and text[at : at + 1].isupper()
        and (not text[at - 1 : at].isupper() or text[at + 1 : at + 2].islower())
    )


def words(name: bytes) -> list[bytes]:
    """The ASCII words of a name in any case style, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


def fold(word: str) -> str:
    """A word in lower case and without accents, however they are encoded."""
    return lower(word).translate(_PLAIN)
