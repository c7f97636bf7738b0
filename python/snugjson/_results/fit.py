"""Fit the pieces of one result into a budget and a byte cap."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from .._api import compact_json, compact_text, count_tokens
from .._api.tighten import tighten
from .._notice import Limit
from .._policy.verbatim.shapes import main_string
from .._wire.payload import dump_json
from .._wire.raw_value import RawDocument
from .appended import attach, detach, split_marks
from .piece import MARK, Piece

# However much a client appends, the tool's own output gets this fraction of each limit.
_OUTPUT_SHARE_DIVISOR = 8


class Limits(NamedTuple):
    """What applies to one call's result. `options` are those of `compact_json`, with the query."""

    budget: int
    max_bytes: int
    options: dict[str, Any]

    def in_bytes(self) -> "Limits":
        """Return the byte cap as a budget of its own."""
        return Limits(self.max_bytes, self.max_bytes, {**self.options, "unit": "bytes"})

    def size(self, data: bytes) -> int:
        """Measure in the budget's unit."""
        match self.options["unit"]:
            case "tokens":
                return count_tokens(data, self.options["tokenizer"])
            case "chars":
                return len(data.decode(errors="replace"))
        return len(data)

    def charge(self, pieces: Sequence[Piece]) -> int:
        """Return what the pieces take of the budget."""
        return sum(self.size(piece.data) for piece in pieces if not piece.is_verbatim)


class Fitted(NamedTuple):
    """A result's pieces within the limits, and the tightest limit that had to cut them."""

    pieces: Sequence[Piece]
    limit: Limit | None


def total_bytes(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.data) for piece in pieces)


def fair_shares(sizes: Sequence[int], floors: Sequence[int], total: int) -> list[int]:
    """Lower the largest sizes to one level so that they add up to `total`, none below its floor."""

    def shares(level: int) -> list[int]:
        return [min(size, max(level, floor)) for size, floor in zip(sizes, floors, strict=True)]

    levels = range(max(sizes, default=0) + 1)
    return shares(bisect_right(levels, total, key=lambda level: sum(shares(level))) - 1)


def fit(pieces: Sequence[Piece], limits: Limits) -> Fitted:
    """Shorten the pieces until together they meet both limits. Small ones stay as they are."""
    outputs, appended = detach(pieces)
    if any(appended) and (fitted := _fit_with_appended(pieces, outputs, appended, limits)):
        return fitted
    return _fit_outputs(pieces, limits)


def _fit_with_appended(
    pieces: Sequence[Piece], outputs: list[Piece], appended: list[list[bytes]], limits: Limits
) -> Fitted | None:
    """Give the appended text its room first. Return None if the limits are too tight for that."""
    over_budget = limits.charge(pieces) > limits.budget
    if not over_budget and total_bytes(pieces) <= limits.max_bytes:
        return Fitted(pieces, None)
    blocks = [block for of_piece in appended for block in of_piece]
    if over_budget:
        blocks = _fit_blocks(blocks, total_bytes(outputs), limits)
    blocks = _fit_blocks(blocks, total_bytes(outputs), limits.in_bytes())
    in_order = iter(blocks)
    tails = [b"".join(islice(in_order, len(of_piece))) for of_piece in appended]

    budget = limits.budget - (sum(map(limits.size, tails)) if over_budget else 0)
    max_bytes = limits.max_bytes - sum(map(len, tails))
    if min(budget, max_bytes) < 1:
        return None

    # Output and appended text can measure more together than apart. Their bytes add up exactly,
    # unless the text goes into a JSON string.
    def within_cap(room: int) -> Fitted | None:
        def draft(cap: int) -> Fitted:
            shorts, limit = _fit_outputs(outputs, Limits(room, cap, limits.options))
            joined = list(map(attach, shorts, tails, pieces))
            return Fitted(joined, limit or ("budget" if over_budget else "size_threshold"))

        return tighten(draft, lambda one: total_bytes(one.pieces), limits.max_bytes, room=max_bytes)

    return tighten(within_cap, lambda one: limits.charge(one.pieces), limits.budget, room=budget)


def _fit_blocks(blocks: list[bytes], output_bytes: int, limits: Limits) -> list[bytes]:
    """Cut the longest appended blocks by lines, until they leave the output its share."""
    room = limits.budget - min(output_bytes, limits.budget // _OUTPUT_SHARE_DIVISOR)
    shares = fair_shares(list(map(limits.size, blocks)), [1] * len(blocks), room)
    return [_cut_block(b, max(n, 1), limits) for b, n in zip(blocks, shares, strict=True)]


def _cut_block(block: bytes, share: int, limits: Limits) -> bytes:
    """Cut between its marks. With no room for both, nothing of it is shown.

    Read-back gives only the tool's own output, so the cut gets no hint.
    """
    if limits.size(block) <= share:
        return block
    opening, inside, closing = split_marks(block)

    def draft(room: int) -> bytes:
        return opening + compact_text(inside, room, **limits.options) + closing

    short = tighten(draft, limits.size, share, room=share - limits.size(opening + closing))
    return short or compact_text(MARK, share, **limits.options)


def _fit_outputs(pieces: Sequence[Piece], limits: Limits) -> Fitted:
    own_limits = [limits._replace(budget=budget) for budget in _share_budget(pieces, limits)]
    shorts = [
        piece if piece.is_verbatim else _shorten(piece, own)
        for piece, own in zip(pieces, own_limits, strict=True)
    ]
    if total_bytes(shorts) <= limits.max_bytes:
        return Fitted(shorts, None if shorts == list(pieces) else "budget")

    sizes = [len(short.data) for short in shorts]
    caps = fair_shares(sizes, [len(piece.smallest) for piece in pieces], limits.max_bytes)
    for index, cap in enumerate(caps):
        if cap < sizes[index]:
            shorts[index] = _cap(pieces[index], own_limits[index]._replace(max_bytes=cap))
    return Fitted(shorts, "size_threshold")


def _share_budget(pieces: Sequence[Piece], limits: Limits) -> list[int]:
    if len(pieces) == 1:
        return [limits.budget]
    sizes = [0 if piece.is_verbatim else limits.size(piece.data) for piece in pieces]
    return [max(share, 1) for share in fair_shares(sizes, [1] * len(pieces), limits.budget)]


def _shorten(piece: Piece, limits: Limits) -> Piece:
    def compacted(room: int) -> bytes:
        return compact_json(piece.data, room, hint=piece.hint, **limits.options)

    first = compacted(limits.budget)
    if not piece.is_json or first == piece.data:
        return piece._replace(data=first)

    # The provider gets a value, not a text, so the budget has to hold without the line breaks.
    def as_value(room: int) -> bytes | None:
        short = first if room == limits.budget else compacted(room)
        is_value = short[:1] == piece.data[:1] and _is_container(short)
        return short.replace(b"\n", b"") if is_value else None

    value = tighten(as_value, limits.size, limits.budget)
    return piece._replace(data=value or min(piece.data, piece.smallest, key=len))


def _cap(piece: Piece, limits: Limits) -> Piece:
    """Shorten a piece to the byte cap, from the original so that its marks count the original."""
    if piece.is_verbatim:
        limits = limits._replace(options={**limits.options, "detect_formats": False})
        return _by_lines(piece, limits) or _shorten(piece, limits.in_bytes())

    # Fewer bytes can be more tokens, since another layout may be chosen for them.
    def draft(cap: int) -> Piece:
        return _shorten(piece, limits._replace(max_bytes=cap).in_bytes())

    short = tighten(draft, lambda one: limits.size(one.data), limits.budget, room=limits.max_bytes)
    return short or draft(1)


def _by_lines(piece: Piece, limits: Limits) -> Piece | None:
    """Cut a file by whole lines. Return None for JSON, unless it only wraps such a file."""
    cap, hint = limits.max_bytes, piece.hint
    if not piece.is_json:
        if _is_json_file(piece.data):
            return None
        return piece._replace(data=compact_text(piece.data, cap, unit="bytes", hint=hint))

    # Some formats take only objects, so a file travels in one, as in {"output": "..."}.
    if (text := main_string(piece.data)) is None:
        return None
    before, found, after = piece.data.partition(dump_json(text))
    room = cap - len(before) - len(after)
    if not found or room < cap // 2 or _is_json_file(text.encode(errors="replace")):
        return None

    def escaped(size: int) -> bytes | None:
        is_marked = size >= len(MARK)
        return dump_json(compact_text(text, size, unit="bytes", hint=hint)) if is_marked else None

    short = tighten(escaped, len, room)
    return None if short is None else piece._replace(data=before + short + after)


def _is_json_file(data: bytes) -> bool:
    """Tell JSON and JSON Lines from a file that only has some JSON in it."""
    return _is_container(data) or all(map(_is_container, data.strip().splitlines() or [b""]))


def _is_container(data: bytes) -> bool:
    try:
        RawDocument(data, opaque_depth=0)
    except (ValueError, RecursionError):
        return False
    return data.lstrip()[:1] in (b"{", b"[")
