"""Reads a version, and packs it into one number that has its order.

Each part becomes a tag and some bits, so that the first part in which two versions differ decides.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from snugjson._pure.rules import values as rules

_VERSION = re.compile(rb"([vV]?)([0-9]+(?:\.[0-9]+)*)([-+~_.A-Za-z][-+~_.0-9A-Za-z]*)?")
_PART = re.compile(rb"[0-9]+|[a-z]+|~")
# The tags, in their order: of a stage before all others, such as `dev`; of another word that makes
# a version an early one; of the end; of any other word; of a number in the ending; and of one
# before it.
_FIRST_STAGE, _EARLY, _END, _LATE, _STEP, _NUMBER = range(6)
_TAG_BITS = 3
_BITS = 126
_MOST_DIGITS = 18
# A word is told by so many letters, of five bits each.
_LETTERS = 3


def looks_like_version(text: bytes) -> bool:
    found = _VERSION.fullmatch(text)
    return found is not None and bool(found[1] or b"." in found[2])


def read_version(text: bytes) -> int | None:
    """None also for a version with too many parts, as one that ends in a hash may have."""
    # Debian's epoch, as in 2:1.4, outranks all else.
    has_epoch = text[1:2] == b":" and text[:1] in b"0123"
    if not (found := _VERSION.fullmatch(text[2:] if has_epoch else text)):
        return None
    if any(len(digits) > _MOST_DIGITS for digits in re.findall(rb"[0-9]+", text)):
        return None
    packed, length = int(text[:1]) if has_epoch else 0, 2
    for tag, bits, width in _parts(found[2], (found[3] or b"").lower()):
        packed, length = (packed << _TAG_BITS | tag) << width | bits, length + _TAG_BITS + width
    return packed << (_BITS - length) if length <= _BITS else None


def _parts(numbers: bytes, ending: bytes) -> Iterator[tuple[int, int, int]]:
    """Each part's tag, its bits, and how many those are."""
    values = list(map(int, numbers.split(b".")))
    # 1.2.0 is 1.2.
    while values and not values[-1]:
        values.pop()
    for value in values:
        yield _NUMBER, *_number(value)
    for found in _PART.finditer(ending):
        part = found[0]
        if part.isdigit():
            yield _STEP, *_number(int(part))
        elif part == b"~" or part in rules.FIRST_STAGES:
            yield _FIRST_STAGE, 0, 0
        elif part in rules.STAGES:
            yield _EARLY, *_word(rules.STAGES[part][0])
        else:
            # As semantic versions have it, 1.2.3-canary comes before 1.2.3.
            yield _EARLY if found.start() == 1 and ending.startswith(b"-") else _LATE, *_word(part)
    yield _END, 0, 0


def _number(value: int) -> tuple[int, int]:
    """The count of its hexadecimal digits, and then those."""
    width = (value.bit_length() + 3) // 4 * 4
    return width // 4 << width | value, 4 + width


def _word(word: bytes) -> tuple[int, int]:
    bits = 0
    for letter in word[:_LETTERS].ljust(_LETTERS, b"\0"):
        bits = bits << 5 | letter & 31
    return bits, 5 * _LETTERS
