"""Reads a vocabulary file, laid out as in src/measure/format.rs, and counts tokens with it."""

from __future__ import annotations

import struct
import sys
from functools import cache
from itertools import pairwise

from snugjson._pure.measure import bpe
from snugjson._pure.measure.split import Splitter

LONGEST_TOKEN = 128

_MAGIC = b"snugvoc1"
_HEADER = struct.Struct("<8s4I")
_BLOCK = 256
_CODE_POINTS = 0x110000
_PAIRS = 1 << 16
_CACHED_PIECES = 1 << 15
_LONGEST_CACHED = 64


class _PieceCounts(dict[bytes, int]):
    """A bounded cache. Threads may race to fill or clear it, since a count never changes."""

    def __init__(self, ranks: dict[bytes, int]) -> None:
        self._ranks = ranks

    def __missing__(self, piece: bytes) -> int:
        count = 1 if piece in self._ranks else bpe.count(self._ranks, piece)
        if len(piece) <= _LONGEST_CACHED:
            if len(self) >= _CACHED_PIECES:
                self.clear()
            self[piece] = count
        return count


class Vocabulary:
    """The tokens, split pattern and character classes of one tokenizer."""

    def __init__(self, splitter: Splitter, ranks: dict[bytes, int]) -> None:
        self._splitter = splitter
        self._count_piece = _PieceCounts(ranks).__getitem__

    def count(self, text: bytes, limit: int = sys.maxsize) -> int:
        """The exact count, or any number above `limit` once that is passed."""
        splitter = self._splitter
        if len(text) <= splitter.SECTION:
            return sum(map(self._count_piece, splitter.pieces(text)))
        if splitter.surely_over(text, limit):
            return limit + 1
        count = 0
        for section in splitter.sections(text):
            count += sum(map(self._count_piece, splitter.pieces(section)))
            if count > limit:
                break
        return count


@cache
def load(path: str) -> Vocabulary:
    with open(path, "rb") as file:
        content = file.read()
    try:
        return _parse(content)
    except (ValueError, IndexError, struct.error):
        raise OSError(f"{path} is not a snugjson vocabulary") from None


def _parse(content: bytes) -> Vocabulary:
    magic, pattern, token_count, block_count, slot_count = _HEADER.unpack_from(content)
    blocks_at = _HEADER.size + _CODE_POINTS // _BLOCK
    offsets_at = blocks_at + block_count * _BLOCK
    offsets = struct.unpack_from(f"<{token_count + 1}I", content, offsets_at)
    tokens = content[offsets_at + 4 * (len(offsets) + _PAIRS + slot_count) :]
    if magic != _MAGIC or len(tokens) != offsets[-1]:
        raise ValueError
    blocks = [content[at : at + _BLOCK] for at in range(blocks_at, offsets_at, _BLOCK)]
    classes = b"".join([blocks[block] for block in content[_HEADER.size : blocks_at]])
    ranks = {tokens[start:end]: rank for rank, (start, end) in enumerate(pairwise(offsets))}
    return Vocabulary(Splitter(pattern, classes), ranks)
