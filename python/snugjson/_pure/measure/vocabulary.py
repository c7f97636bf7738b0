"""Reads a vocabulary file, laid out as in src/measure/format.rs, and counts tokens with it."""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

from snugjson._pure.measure import bpe
from snugjson._pure.measure.split import Splitter

LONGEST_TOKEN = 128

_MAGIC = b"snugvoc1"
_HEADER = struct.Struct("<8s4I")
_BLOCK = 256
_CODE_POINTS = 0x110000
_PAIRS = 1 << 16
_BUCKET = 16
_CACHED_TEXTS = 1 << 15
_LONGEST_CACHED = 64


class _Cache(dict[bytes, int]):
    """A bounded cache. Threads may race to fill or clear it, since a count never changes."""

    def __init__(self, count: Callable[[bytes], int]) -> None:
        self._count = count

    def __missing__(self, text: bytes) -> int:
        count = self._count(text)
        if len(text) <= _LONGEST_CACHED:
            if len(self) >= _CACHED_TEXTS:
                self.clear()
            self[text] = count
        return count


class Vocabulary:
    """The tokens, split pattern and character classes of one tokenizer."""

    def __init__(self, splitter: Splitter, ranks: dict[bytes, int]) -> None:
        self._splitter = splitter
        self._count_piece = _Cache(partial(bpe.count, ranks)).__getitem__
        self._short_texts = _Cache(self._count_section)

    def count(self, text: bytes, limit: int = sys.maxsize) -> int:
        """The exact count, or any number above `limit` once that is passed."""
        if len(text) <= _LONGEST_CACHED:
            return self._short_texts[text]
        if len(text) <= Splitter.SECTION:
            return self._count_section(text)
        if self._splitter.surely_over(text, limit):
            return limit + 1
        count = 0
        for section in self._splitter.sections(text):
            count += self._count_section(section)
            if count > limit:
                break
        return count

    def _count_section(self, text: bytes) -> int:
        return sum(map(self._count_piece, self._splitter.pieces(text)))


@cache
def load(path: str) -> Vocabulary:
    with open(path, "rb") as file:
        content = file.read()
    try:
        return _parse(content)
    except (ValueError, IndexError, struct.error):
        raise OSError(f"{path} is not a snugjson vocabulary") from None


def _parse(content: bytes) -> Vocabulary:
    magic, pattern, token_count, block_count, bucket_count = _HEADER.unpack_from(content)
    blocks_at = _HEADER.size + _CODE_POINTS // _BLOCK
    offsets_at = blocks_at + block_count * _BLOCK
    offsets = struct.unpack_from(f"<{token_count + 1}I", content, offsets_at)
    tokens = content[offsets_at + 4 * (len(offsets) + _PAIRS) + _BUCKET * bucket_count :]
    if magic != _MAGIC or len(tokens) != offsets[-1]:
        raise ValueError
    blocks = [content[at : at + _BLOCK] for at in range(blocks_at, offsets_at, _BLOCK)]
    classes = b"".join([blocks[block] for block in content[_HEADER.size : blocks_at]])
    ranks = {tokens[start:end]: rank for rank, (start, end) in enumerate(pairwise(offsets))}
    return Vocabulary(Splitter(pattern, classes), ranks)
