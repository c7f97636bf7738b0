"""Keep all results of a conversation within `history_budget`, by shrinking the oldest.

`boundary` says which are old, and `forms` what they become. Both follow from the history alone, so
every replica sends the same bytes, and `read_back` finds the originals in the request.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ... import _backend
from ..._notice import Notice
from ..._wire.call import Sequel, ToolResult
from ..content import bytes_at_most, decoded, identity
from ..fit import Limits, total_bytes
from ..piece import Piece
from ..short import Short, weight
from ..step_fitter import Step, StepFitter
from . import forms
from .boundary import Boundary, Stage

__all__ = ["Ageing", "Move", "Stage"]

# A short form gets this fraction of the history budget, within these numbers of tokens.
_SHORT_FORM_DIVISOR = 80
_SHORT_FORM_TOKENS = (150, 500)
_CHARS_IN_A_TOKEN = 4


class Move(NamedTuple):
    """Results that shrank, by position, and the request that first had them so.

    Attributes:
        step: The last step of that request.
        is_resent: Whether an earlier request ended with that step too.
    """

    step: int
    is_resent: bool
    stages: dict[int, Stage]


class _Aged(NamedTuple):
    """A result's form at one stage, and its size in the policy's unit."""

    short: Short
    size: int


class Ageing:
    """Follows one conversation through the requests that led to it.

    Args:
        firsts: How each step's results were first sent. An empty entry says: as they came.

    Attributes:
        moves: Each move of the boundary, in order.
    """

    def __init__(
        self, fitter: StepFitter, steps: Sequence[Step], firsts: Sequence[Sequence[Short]]
    ) -> None:
        prepared = fitter.prepared
        assert prepared.policy.history_budget is not None
        self.moves: list[Move] = []
        self._fitter = fitter
        self._budget = prepared.policy.history_budget
        self._size = Limits(self._budget, self._budget, prepared.options).size
        scale = 1 if prepared.policy.unit == "tokens" else _CHARS_IN_A_TOKEN
        least, most = (tokens * scale for tokens in _SHORT_FORM_TOKENS)
        self._short_budget = min(max(self._budget // _SHORT_FORM_DIVISOR, least), most)
        self._steps, self._first_steps = steps, firsts
        self._results = list(chain.from_iterable(steps))
        self._firsts: list[Short | None] = []
        for step, shorts in zip(steps, firsts, strict=True):
            self._firsts += shorts or [None] * len(step)
        self._boundary = Boundary(self._budget, self._size_at)
        self._lines: dict[int, _Aged | None] = {}
        self._errors: dict[int, str] = {}
        self._signed_end = 0
        if not self._surely_fits():
            self._follow(steps)

    def shorts(self) -> Sequence[Sequence[Short]]:
        """Return `firsts`, with each result that has aged in its present form."""
        if not (present := self._present()):
            return self._first_steps
        by_step, start = list(self._first_steps), 0
        for index, step in enumerate(self._steps):
            positions = range(start, start := start + len(step))
            if not present.keys().isdisjoint(positions):
                by_step[index] = [
                    present[p].short if p in present else self._first(p) for p in positions
                ]
        return by_step

    def form(self, position: int, stage: Stage) -> Short:
        return self._aged(position, stage).short

    def notices(self, first_index: int) -> list[Notice]:
        """Tell of errors, and of a budget that is not met. Results count from `first_index`."""
        notices = []
        for position, error in self._errors.items():
            call = self._results[position].call
            notices.append(
                Notice("failed", call.name, call.id, first_index + position, error=error)
            )
        total, sizes = self._boundary.total, self._boundary.sizes
        if total > self._budget:
            # The boundary allows a short form all that it may take, and it often takes less.
            total -= sum(sizes[position] - aged.size for position, aged in self._present().items())
        if total > self._budget:
            limit = Notice("over_history", limit="history_budget", limit_value=self._budget)
            if self._signed_end:
                index = first_index + self._signed_end - 1
                notices.append(replace(limit, kind="signed_thinking", index=index))
            notices.append(replace(limit, index=first_index))
        return notices

    def _surely_fits(self) -> bool:
        """No unit but a caller's own counts more than the bytes, which cost nothing to know."""
        sizes = (
            first.bytes_after if first else sum(map(bytes_at_most, result.slots))
            for result, first in zip(self._results, self._firsts, strict=True)
        )
        return not callable(self._fitter.prepared.policy.tokenizer) and sum(sizes) <= self._budget

    def _follow(self, steps: Sequence[Step]) -> None:
        boundary = self._boundary
        for index, step in enumerate(steps):
            start = len(boundary.sizes)
            boundary.add([self._first_size(start + offset) for offset in range(len(step))])
            if stages := boundary.advance(unseen=len(step)):
                self.moves.append(Move(index, False, stages))
            if sequel := step[-1].sequel:
                if Sequel.RESENT in sequel and (stages := boundary.advance(unseen=0)):
                    self.moves.append(Move(index, True, stages))
                # What had aged stays so, since that is the text which the thinking was signed for.
                if Sequel.SIGNED in sequel:
                    boundary.freeze()
                    self._signed_end = len(boundary.sizes)

    def _present(self) -> dict[int, _Aged]:
        stages = {position: stage for move in self.moves for position, stage in move.stages.items()}
        return {position: self._aged(position, stage) for position, stage in stages.items()}

    def _first(self, position: int) -> Short:
        return self._firsts[position] or Short((None,) * len(self._results[position].slots), 0, 0)

    def _first_size(self, position: int) -> int:
        """Measure a result as it was first sent. One that cannot be read has its notice already."""
        slots, first = self._results[position].slots, self._firsts[position]
        cache, size = self._fitter.prepared.cache, 0
        contents = first.contents if first else [None] * len(slots)
        try:
            for slot, content in zip(slots, contents, strict=True):
                name = identity(slot) if content is None else _backend.core.digest(content)
                key = (self._fitter.prepared.fingerprint, name)
                if (known := cache.get(key)) is None:
                    known = self._size(decoded(slot) if content is None else content)
                    cache.put(key, known, weight=0)
                size += known
        except Exception as error:
            if not (first and first.error):
                self._errors[position] = type(error).__name__
            self._lines[position] = None
        return size

    def _size_at(self, position: int, stage: Stage) -> int:
        """A short form is allowed for, and not made: it may be a line before it is ever sent."""
        if (line := self._line(position)) is None:
            return sys.maxsize
        return line.size + (self._short_budget if stage is Stage.SHORT else 0)

    def _line(self, position: int) -> _Aged | None:
        if position not in self._lines:
            self._lines[position] = self._made(position, forms.line)
        return self._lines[position]

    def _aged(self, position: int, stage: Stage) -> _Aged:
        line = self._line(position)
        assert line is not None
        if stage is Stage.LINE:
            return line
        short = self._made(position, forms.short_form, self._short_budget)
        return short if short and short.size <= line.size + self._short_budget else line

    def _made(
        self, position: int, make: Callable[..., list[Piece] | None], *arguments: int
    ) -> _Aged | None:
        """Make a form of a result, or recall it from the cache."""
        fitter, result = self._fitter, self._results[position]
        first = self._first(position)
        cache, key = fitter.prepared.cache, (*fitter.key(fitter.digest([result])), make, first)
        known: tuple[_Aged | None] | None = cache.get(key)
        if known:
            return known[0]
        try:
            pieces = make(fitter, result, first, *arguments)
            aged = self._described(result, pieces) if pieces else None
        except Exception as error:
            self._errors[position] = type(error).__name__
            return None
        cache.put(key, (aged,), weight=weight([first, aged.short] if aged else [first]))
        return aged

    def _described(self, result: ToolResult, pieces: list[Piece]) -> _Aged:
        originals = list(map(decoded, result.slots))
        pairs = zip(pieces, originals, strict=True)
        contents = tuple(None if piece.data == old else piece.data for piece, old in pairs)
        sizes = sum(map(len, originals)), total_bytes(pieces)
        size = sum(self._size(piece.data) for piece in pieces)
        return _Aged(Short(contents, *sizes, "history_budget", self._budget), size)
