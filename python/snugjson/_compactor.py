"""`Compactor`: one set of options for many calls, with figures about each."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, AnyStr, Generic, Literal, NoReturn, cast, overload

from ._api.build import build
from ._api.engine import Engine
from ._api.options import (
    Layout,
    Parsed,
    Tokenizer,
    Unit,
    checked,
    integer,
    text_of,
    wrong_type,
)
from ._api.query import as_query
from ._api.shorten import Shortened, reconsider, shorten
from ._fork import importing
from ._formats import Format, may_convert

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Kind = Literal["unchanged", "json", "json_lines", "text"]

# From this length on a call takes longer than handing it to a thread does.
_LEAVES_THE_LOOP = 512 << 10
# The same for input that goes to the reader of another format.
_READER_LEAVES_THE_LOOP = 8 << 10


@dataclass(frozen=True, slots=True)
class Result(Generic[AnyStr]):
    """A compacted text, and figures about it."""

    text: AnyStr
    changed: bool
    size: int
    """Of `text`, in the budget's unit."""
    input_bytes: int
    items_total: int
    """The main list's items, or a text's lines. Zero for input that fits, which is not read."""
    items_shown: int
    kind: Kind
    reason: str | None
    """Why input that began like JSON was not, or not wholly, read as JSON, or the limit that kept
    another format from its reader."""
    format: Format = "text"
    """What the input was read as. Input that fits is not read, and is "text"."""


@dataclass(frozen=True, slots=True, eq=False)
class Batch(Generic[AnyStr]):
    """The texts of a batch in their order, and the figures of `Result` with one entry for each."""

    texts: list[AnyStr]
    changed: NDArray[np.bool_]
    size: NDArray[np.int64]
    input_bytes: NDArray[np.int64]
    items_total: NDArray[np.int64]
    items_shown: NDArray[np.int64]


class Compactor:
    """The options of `compact_json`, checked once. Immutable, picklable and thread-safe."""

    __slots__ = ("_engine",)
    _engine: Engine

    def __init__(
        self,
        budget: int,
        *,
        unit: Unit = "tokens",
        tokenizer: Tokenizer = "o200k_base",
        layout: Layout = "auto",
        related_share: float = 0.5,
        keep: Iterable[str] = (),
        drop: Iterable[str] = (),
        hint: str | None = None,
        detect_formats: bool = True,
    ) -> None:
        options = checked(
            budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
        )
        object.__setattr__(self, "_engine", build(options))

    @property
    def budget(self) -> int:
        return self._engine.options.budget

    @overload
    def compact(self, text: AnyStr, query: str | None = None) -> Result[AnyStr]: ...
    @overload
    def compact(self, text: Parsed, query: str | None = None) -> Result[str]: ...
    def compact(self, text: Any, query: str | None = None) -> Result[Any]:
        """`compact_json` with these options."""
        text = text_of(text)
        return _result(text, shorten(self._engine, text, as_query(query)))

    @overload
    async def acompact(self, text: AnyStr, query: str | None = None) -> Result[AnyStr]: ...
    @overload
    async def acompact(self, text: Parsed, query: str | None = None) -> Result[str]: ...
    async def acompact(self, text: Any, query: str | None = None) -> Result[Any]:
        """`compact` for asyncio. A large input is compacted on a thread."""
        import asyncio

        text = text_of(text)
        is_read = self._engine.options.detect_formats and may_convert(text)
        longest = _READER_LEAVES_THE_LOOP if is_read else _LEAVES_THE_LOOP
        if len(text) < longest and self._engine.is_quick:
            return self.compact(text, query)
        return await asyncio.to_thread(partial(self.compact, text, query))

    @overload
    def compact_many(
        self,
        texts: Iterable[AnyStr],
        queries: Iterable[str | None] | None = None,
        *,
        threads: int | None = None,
    ) -> Batch[AnyStr]: ...
    @overload
    def compact_many(
        self,
        texts: Iterable[Parsed],
        queries: Iterable[str | None] | None = None,
        *,
        threads: int | None = None,
    ) -> Batch[str]: ...
    def compact_many(
        self,
        texts: Iterable[Any],
        queries: Iterable[str | None] | None = None,
        *,
        threads: int | None = None,
    ) -> Batch[Any]:
        """Compact each text for its query, on `threads` or on every core.

        JSON and lines are cut without the GIL. The readers of other formats run on this thread.
        """
        with importing:
            import numpy as np

        inputs = [text_of(text, "each of texts") for text in _listed("texts", texts)]
        asked = [None] * len(inputs) if queries is None else _listed("queries", queries)
        if len(asked) != len(inputs):
            raise ValueError(f"queries has {len(asked)} entries for {len(inputs)} texts")
        wanted = [as_query(query, "each of queries") for query in asked]
        threads = _cores() if threads is None else integer("threads", threads, least=1)
        drafts = self._engine.compact_many(inputs, wanted, min(threads, 1024))
        answers = [
            reconsider(self._engine, text, query, draft).answer
            for text, query, draft in zip(inputs, wanted, drafts, strict=True)
        ]
        outputs = [answer.text for answer in answers]
        rows = [(a.size, a.input_bytes, a.items_total, a.items_shown) for a in answers]
        figures = np.array(rows, dtype=np.int64).reshape(-1, 4)
        return Batch(
            [old if new is None else new for old, new in zip(inputs, outputs, strict=True)],
            np.array([output is not None for output in outputs], dtype=np.bool_),
            *figures.T.copy(),
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Compactor is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Compactor is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Compactor, **self._engine.options._asdict()), ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Compactor) and self._engine.options == other._engine.options

    def __hash__(self) -> int:
        return hash(self._engine.options)

    def __repr__(self) -> str:
        return "Compactor" + repr(self._engine.options).removeprefix("Options")


def _result(text: AnyStr, shortened: Shortened) -> Result[AnyStr]:
    answer = shortened.answer
    changed = answer.text is not None
    return Result(
        text=answer.text if changed else text,
        changed=changed,
        size=answer.size,
        input_bytes=answer.input_bytes,
        items_total=answer.items_total,
        items_shown=answer.items_shown,
        kind=cast("Kind", answer.kind),
        reason=answer.reason,
        format=shortened.format,
    )


def _listed(name: str, values: object) -> list[Any]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise wrong_type(name, "a list", values)
    return list(values)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
