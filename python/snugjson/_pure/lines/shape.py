"""What kind of line a line is, judged by its plain words.

A chunk is a stretch of letters and digits, with the marks that hold a name, a path or a time
together. A chunk of letters alone is a plain word. All other chunks vary from line to line.
"""

from __future__ import annotations

import re
from typing import NamedTuple, TypeAlias

# Words are compared by so many bytes of their start.
_WORD_BYTES = 8
_CHUNK = re.compile(rb"(?:[A-Za-z0-9\x80-\xff]++|[_./:-](?=[A-Za-z0-9\x80-\xff]))++")
_IS_WORD = re.compile(rb"[A-Za-z\x80-\xff]+").fullmatch
_IS_NUMBER = re.compile(rb"([0-9]{1,9})(?:\.[0-9]+)?[a-z]{0,2}").fullmatch

# Whether a line is indented and the mark that it opens with, then its plain words.
Kind: TypeAlias = tuple[bytes, ...]


class Shape(NamedTuple):
    kind: Kind
    # Wider kinds: by its first word, by its first two, and by its second alone.
    families: tuple[Kind, Kind, Kind]
    # Each number's position among the chunks, and its whole part.
    numbers: list[tuple[int, int]]
    word_count: int
    # It has nothing but blanks and marks.
    is_empty: bool

    @staticmethod
    def of(head: bytes) -> Shape:
        chunks, opening = _CHUNK.findall(head), head.lstrip(b" \t")
        mark = b"" if _CHUNK.match(opening) else opening[:1]
        words, numbers = [mark + b" " * (len(opening) < len(head))], []
        for position, chunk in enumerate(chunks):
            if _IS_WORD(chunk):
                words.append(chunk[:_WORD_BYTES])
            elif number := _IS_NUMBER(chunk):
                numbers.append((position, int(number[1])))
        kind = tuple(words)
        return Shape(kind, (kind[:2], kind[:3], kind[2:3]), numbers, len(kind) - 1, not chunks)

    def named_by(self, word: bytes) -> Shape:
        """The shape of a line whose kind is `word`, whatever else it says."""
        kind = (b"named", word)
        return Shape(kind, (kind, kind, kind), self.numbers, 1, False)


def first_word(head: bytes) -> int:
    """Where the first plain word starts."""
    return next((chunk.start() for chunk in _CHUNK.finditer(head) if _IS_WORD(chunk[0])), 0)
