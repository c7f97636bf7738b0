"""Fit the parts of one result into a budget and a byte cap."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .._api import compact_json, compact_text
from .._compactor import Compactor
from .._notice import Limit
from .._wire.payload import dump_json

_MARK = "[Trimmed]"
_SMALLEST_OBJECT = f'{{"…":"{_MARK}"}}'.encode()
_SMALLEST_LIST = f'["{_MARK}"]'.encode()


class Part(NamedTuple):
    """A text, or a JSON object or list in UTF-8 that has to remain one."""

    data: Any  # str or bytes; a shorter form has the same type.
    is_json: bool = False

    @property
    def size(self) -> int:
        """Its UTF-8 bytes."""
        if isinstance(self.data, bytes) or self.data.isascii():
            return len(self.data)
        return len(self.data.encode(errors="surrogatepass"))

    @property
    def smallest(self) -> str | bytes:
        """The shortest form that still says that something was cut."""
        if self.is_json:
            return _SMALLEST_OBJECT if self.data.startswith(b"{") else _SMALLEST_LIST
        return _MARK if isinstance(self.data, str) else _MARK.encode()


class Limits(NamedTuple):
    """What applies to one call's result. `budget` is None for a verbatim one."""

    budget: int | None
    max_bytes: int
    query: str | None
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    hint: str | None


class Fitted(NamedTuple):
    """A result's shorter parts (None where one is unchanged), and its sizes in bytes."""

    shorts: tuple[str | bytes | None, ...]
    bytes_before: int
    bytes_after: int
    smallest: int
    limit: Limit | None


def fair_shares(sizes: Sequence[int], floors: Sequence[int], total: int) -> list[int]:
    """Lower the largest sizes to one level so that they add up to `total`, none below its floor."""

    def shares(level: int) -> list[int]:
        return [min(size, max(level, floor)) for size, floor in zip(sizes, floors, strict=True)]

    levels = range(max(sizes, default=0) + 1)
    return shares(bisect_right(levels, total, key=lambda level: sum(shares(level))) - 1)


def fit(parts: Sequence[Part], limits: Limits, options: dict[str, Any]) -> Fitted:
    """Shorten the parts until together they meet both limits. Small ones stay as they are."""
    options = {**options, "keep": limits.keep, "drop": limits.drop, "hint": limits.hint}
    sizes = [part.size for part in parts]
    floors = [len(part.smallest) for part in parts]
    limit: Limit | None = None

    budgets = _share_budget(parts, limits.budget, options)
    shorts = [
        part if budget is None else _shorten(part, budget, limits.query, options)
        for part, budget in zip(parts, budgets, strict=True)
    ]
    if shorts != list(parts):
        limit = "budget"

    after = [short.size for short in shorts]
    if sum(after) > limits.max_bytes:
        limit = "size_threshold"
        for index, cap in enumerate(fair_shares(after, floors, limits.max_bytes)):
            if cap < after[index]:
                shorts[index] = _cap(parts[index], cap, budgets[index], limits.query, options)
                after[index] = shorts[index].size

    return Fitted(
        tuple(None if new == old else new.data for new, old in zip(shorts, parts, strict=True)),
        sum(sizes),
        sum(after),
        sum(map(min, after, floors)),
        limit,
    )


def _share_budget(
    parts: Sequence[Part], budget: int | None, options: dict[str, Any]
) -> Sequence[int | None]:
    if budget is None or len(parts) == 1:
        return [budget] * len(parts)
    compactor = Compactor(budget, **options)
    results = (compactor.compact(part.data) for part in parts)
    sizes = [budget + 1 if result.changed else result.size for result in results]
    return [max(share, 1) for share in fair_shares(sizes, [1] * len(parts), budget)]


def _shorten(part: Part, budget: int, query: str | None, options: dict[str, Any]) -> Part:
    short = compact_json(part.data, budget, query, **options)
    if not part.is_json or short == part.data:
        return Part(short, part.is_json)
    # The provider gets a value, not a text, so the budget has to hold without the line breaks.
    room = budget
    while short[:1] == part.data[:1] and _is_container(short):
        if _fits(minified := short.replace(b"\n", b""), budget, options):
            return Part(minified, is_json=True)
        if not (room := room * 15 // 16):
            break
        short = compact_json(part.data, room, query, **options)
    return Part(min(part.data, part.smallest, key=len), is_json=True)


def _cap(
    part: Part, cap: int, budget: int | None, query: str | None, options: dict[str, Any]
) -> Part:
    """Shorten a part to `cap` bytes, from the original so that its marks count the original."""
    in_bytes = {**options, "unit": "bytes"}
    if budget is None:
        return _by_lines(part, cap, options["hint"]) or _shorten(part, cap, query, in_bytes)
    # Fewer bytes can be more tokens, since another layout may be chosen for them.
    while True:
        short = _shorten(part, cap, query, in_bytes)
        if cap == 1 or _fits(short.data, budget, options):
            return short
        cap = max(min(cap, short.size) * 7 // 8, 1)


def _by_lines(part: Part, cap: int, hint: str | None) -> Part | None:
    """Cut a file by whole lines. Return None for JSON, unless it only wraps such a file."""
    if not part.is_json:
        if _is_json_file(part.data):
            return None
        return Part(compact_text(part.data, cap, unit="bytes", hint=hint))

    # Some formats take only objects, so a file travels in one, as in {"output": "..."}.
    text = max(_strings(json.loads(part.data, parse_int=float)), key=len, default="")
    before, found, after = part.data.partition(dump_json(text))
    room = cap - len(before) - len(after)
    if not found or room < cap // 2 or _is_json_file(text):
        return None
    unescaped = room
    while unescaped >= len(_MARK):
        short = dump_json(compact_text(text, unescaped, unit="bytes", hint=hint))
        if len(short) <= room:
            return Part(before + short + after, is_json=True)
        unescaped = unescaped * room // len(short)
    return None


def _strings(value: object) -> Iterator[str]:
    pending = [value]
    for member in pending:
        if isinstance(member, str):
            yield member
        elif isinstance(member, dict | list):
            pending += member.values() if isinstance(member, dict) else member


def _fits(text: Any, budget: int, options: dict[str, Any]) -> bool:
    return bool(compact_json(text, budget, **options) == text)


def _is_json_file(text: str | bytes) -> bool:
    """Tell JSON and JSON Lines from a file that only has some JSON in it."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return _is_container(data) or all(map(_is_container, data.strip().splitlines() or [b""]))


def _is_container(data: bytes) -> bool:
    try:
        return isinstance(json.loads(data, parse_int=str), dict | list)
    except (ValueError, RecursionError):
        return False
