"""One value at one tier: whole, cut at a word, or named by its kind and size."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from snugjson._pure.rank.letters import char_at, has_unspaced
from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.notices import ELLIPSIS, Notices, counted
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import WHITESPACE, mask
from snugjson._pure.text.passage import CLAUSE_ENDS, Passage

# The characters that a string keeps at the first tier, and at the second.
WIDE = 80
NARROW = 40
# The longest URL or path, and the longest other unbroken string that is not a blob.
_LONGEST_ADDRESS = 2048
_LONGEST_TOKEN = 256
_WRAPPED_BASE64 = re.compile(rb"[A-Za-z0-9+/=]{60}[A-Za-z0-9+/=\\]*+")
_DATE = re.compile(rb"[12]...-[01].-[0-3].")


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
            if len(inside) > _LONGEST_TOKEN or has_unspaced(letters):
                return Texture.PROSE
        if len(inside) <= _LONGEST_TOKEN or (is_short and is_address):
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
    first_words = 3 if has_extension and len(text) <= _LONGEST_TOKEN else 1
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
    return len(head) > _LONGEST_TOKEN and is_mixed and _WRAPPED_BASE64.fullmatch(head) is not None


def _has_slash(word: bytes) -> bool:
    return b"/" in word or b"\\\\" in word


def only_string(value: Value) -> Value | None:
    """The string in a list of one string, which is a common way to write a title."""
    if value.is_array and value.starts_with(b'["') and len(value.children) == 1:
        return value.children[0]
    return None


class Cells(NamedTuple):
    """Writes values at a tier."""

    notices: Notices
    # Whether a short container that holds objects may be copied.
    copies_objects: bool

    def is_copied(self, value: Value, limit: int) -> bool:
        """Whether `value` is so short that it is copied, whatever it is."""
        if value.is_string:
            return value.length - 2 <= limit
        if value.is_container and value.length == 2:
            return True
        return value.length <= limit and (self.copies_objects or not value.contains(b"{"))

    def write(self, value: Value, limit: int, is_atomic: bool) -> tuple[bytes, bool]:
        """`value` in about `limit` characters, and whether it is whole."""
        if limit > 0 and (only := only_string(value)):
            text, is_whole = self.write(only, limit, is_atomic)
            return b"[%b]" % text, is_whole
        if self.is_copied(value, limit):
            return value.text, True
        if value.is_container:
            form, noun = (b'"{%b}"', "field") if value.is_object else (b'"[%b]"', "item")
            return form % counted(len(value.children), noun), False
        if value.is_string:
            texture = Texture.of(value.inside, is_atomic)
        else:
            texture = Texture.BLOB if value.length > _LONGEST_TOKEN else Texture.TOKEN
        if texture is Texture.PROSE:
            return self._write_opening(value, limit)
        if texture is Texture.BLOB:
            return self.notices.blob(value), False
        return value.text, True

    def _write_opening(self, string: Value, limit: int) -> tuple[bytes, bool]:
        inside = string.inside
        opening = inside[: 4 * (limit + 1)].decode(errors="ignore")
        if len(opening) <= limit:
            return string.text, True
        end = Passage(inside, Syntax.JSON).cut_back(len(opening[:limit].encode()), 0)
        if end == 0:
            return self.notices.blob(string), False
        return b'"%b%b"' % (inside[:end].rstrip(WHITESPACE), ELLIPSIS), False
