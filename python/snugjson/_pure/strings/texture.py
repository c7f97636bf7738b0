"""What a string looks like, which decides where it may be cut."""

from __future__ import annotations

import re
from enum import Enum, auto

from snugjson._pure.scan.string import mask
from snugjson._pure.strings.letters import char_at, has_unspaced

# What ends a clause in Chinese and Japanese, as a space does in other scripts.
CLAUSE_ENDS = tuple(mark.encode() for mark in "。，、")
# The longest URL or path, and the longest other unbroken string that is not a blob.
_LONGEST_ADDRESS = 2048
LONGEST_TOKEN = 256
_WRAPPED_BASE64 = re.compile(rb"[A-Za-z0-9+/=]{60}[A-Za-z0-9+/=\\]*+")
_DATE = re.compile(rb"[12]...[-/][01].[-/][0-3].")


class Texture(Enum):
    """How a string may be shortened."""

    # It may be cut between words.
    PROSE = auto()
    # An id, hash, URL or path: it is whole or absent.
    TOKEN = auto()
    # Too long to be of use: it is whole or replaced by its kind and size.
    BLOB = auto()

    @staticmethod
    def of(inside: bytes, is_atomic: bool) -> Texture:
        """Judges the inside of a string. `is_atomic` says that its key calls it a path or id."""
        head = inside[:_LONGEST_ADDRESS]
        if head.startswith((b"{", b"[")) or b"\\n" in mask(head):
            return Texture.BLOB if _is_wrapped_blob(head) else Texture.PROSE
        if is_url(head) and b",http" in head:
            return Texture.PROSE
        is_short = len(inside) <= _LONGEST_ADDRESS
        if b" " in head:
            is_path = is_short and (is_atomic or _is_spaced_path(head))
            return Texture.TOKEN if is_path else Texture.PROSE
        is_address = (
            is_atomic or is_url(head) or head.startswith(b"/") or (b"/" in head and b"." in head)
        )
        has_clauses = not is_atomic and any(mark in head for mark in CLAUSE_ENDS)
        if not head.isascii() and (has_clauses or not is_address):
            # The head may end inside its last character.
            letters = head.decode(errors="ignore") + char_at(inside, len(head) - 1)
            if len(inside) > LONGEST_TOKEN or has_unspaced(letters):
                return Texture.PROSE
        if len(inside) <= LONGEST_TOKEN or (is_short and is_address):
            return Texture.TOKEN
        return Texture.BLOB


def is_url(inside: bytes) -> bool:
    return inside.find(b"://", 0, 12) >= 0


def is_date(inside: bytes) -> bool:
    """Starts like `2026-01-31`."""
    return _DATE.match(inside) is not None


def _is_spaced_path(text: bytes) -> bool:
    """Starts with a folder and ends with one or with an extension, as `docs/My Notes.md` does.

    In a short path to a file, the first folder may have a few words too.
    """
    last_word = text.rpartition(b" ")[2]
    has_extension = b"." in last_word[-6:-1]
    first_words = 3 if has_extension and len(text) <= LONGEST_TOKEN else 1
    return (
        (has_extension or _has_slash(last_word))
        and any(map(_has_slash, text.split(b" ", first_words)[:first_words]))
        and not (is_url(text) or b"<" in text or b'"' in text)
    )


def _is_wrapped_blob(head: bytes) -> bool:
    """Base64 in long lines, bare or as in a PEM file."""
    if head.startswith(b"-----BEGIN "):
        return True
    is_mixed = head[:60].lower() != head[:60] != head[:60].upper()
    return len(head) > LONGEST_TOKEN and is_mixed and _WRAPPED_BASE64.fullmatch(head) is not None


def _has_slash(word: bytes) -> bool:
    return b"/" in word or b"\\\\" in word
