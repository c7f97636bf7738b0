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
    # Its kind at each level: by one word, by two, and by all. Then by the second word alone.
    kinds: tuple[Kind, Kind, Kind, Kind]
    # Each number's position among the chunks, and its whole part.
    numbers: list[tuple[int, int]]

    @staticmethod
    def of(head: bytes) -> Shape | None:
        """A line of blanks and marks alone has no shape."""
        if not (chunks := _CHUNK.findall(head)):
            return None
        opening = head.lstrip(b" \t")
        mark = b"" if _CHUNK.match(opening) else opening[:1]
        kind, numbers = [mark + b" " * (len(opening) < len(head))], []
        for position, chunk in enumerate(chunks):
            if _IS_WORD(chunk):
                kind.append(chunk[:_WORD_BYTES])
            elif number := _IS_NUMBER(chunk):
                numbers.append((position, int(number[1])))
        return Shape((tuple(kind[:2]), tuple(kind[:3]), tuple(kind), tuple(kind[2:3])), numbers)
