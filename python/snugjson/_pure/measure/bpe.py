"""Counts the tokens of one piece by byte-pair merging: lowest rank first, then leftmost."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache, partial
from heapq import heapify, heappop, heappush

_NO_RANK = 1 << 18
_SHORT = 63
_FIRST_SPAN = 1024
_MERGED = -1


def count(ranks: dict[bytes, int], piece: bytes) -> int:
    """Takes O(n log n) time at worst."""
    if piece in ranks:
        return 1
    if len(piece) <= _SHORT:
        return _count_short(ranks, piece)
    span = _FIRST_SPAN
    while (total := _count_by_spans(ranks, piece, span)) is None:
        span *= 4
    return total


def _count_short(ranks: dict[bytes, int], piece: bytes) -> int:
    rank = ranks.get
    edges = list(range(len(piece) + 1))
    candidates = [rank(piece[at : at + 2], _NO_RANK) for at in range(len(piece) - 1)]
    while len(candidates) > 1 and (best := min(candidates)) != _NO_RANK:
        part = candidates.index(best)
        del candidates[part], edges[part + 1]
        if part < len(candidates):
            candidates[part] = rank(piece[edges[part] : edges[part + 2]], _NO_RANK)
        if part:
            candidates[part - 1] = rank(piece[edges[part - 1] : edges[part + 1]], _NO_RANK)
    return len(candidates) + 1


def _count_by_spans(ranks: dict[bytes, int], piece: bytes, span: int) -> int | None:
    """Merges `span` bytes at a time, and keeps the tokens that are well clear of the span's end.

    A row of tokens is the encoding of its bytes exactly when every two neighbours, merged alone,
    come out as themselves. That is checked at each seam; None means that one failed.
    """
    # A long piece is most often one character repeated, so its spans and seams repeat too.
    token_ends = lru_cache(maxsize=8)(partial(_token_ends, ranks))
    total = last_token = start = 0
    while True:
        ends = token_ends(piece[start : start + span])
        if start:
            neighbours = piece[last_token : start + ends[0]]
            if token_ends(neighbours) != [start - last_token, len(neighbours)]:
                return None
        if start + span >= len(piece):
            return total + len(ends)
        kept = bisect_right(ends, span // 4 * 3)
        total += kept
        last_token, start = start + ends[kept - 2], start + ends[kept - 1]


def _token_ends(ranks: dict[bytes, int], data: bytes) -> list[int]:
    size = len(data)
    # The parts form a linked list, by the offset at which each starts.
    following = list(range(1, size + 2))
    previous = list(range(-1, size))
    queue = [
        (rank, at, at + 2)
        for at in range(size - 1)
        if (rank := ranks.get(data[at : at + 2])) is not None
    ]
    heapify(queue)
    while queue:
        _, start, end = heappop(queue)
        middle = following[start]
        if middle == _MERGED or following[middle] != end:
            continue
        following[start], following[middle], previous[end] = end, _MERGED, start
        for left, right in ((start, following[end]), (previous[start], end)):
            if left >= 0 and right <= size and (rank := ranks.get(data[left:right])) is not None:
                heappush(queue, (rank, left, right))
    return [end for end in following[:size] if end != _MERGED]
