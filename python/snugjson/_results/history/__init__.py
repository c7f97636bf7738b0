"""Keep all results of a conversation within `history_budget`, by shrinking the oldest.

`boundary` says which are old, and `forms` what they become. Both follow from the history alone, so
every replica sends the same bytes, and `read_back` finds the originals in the request.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ..._notice import Notice
from ..._wire.call import Sequel, ToolResult
from ..content import bytes_at_most
from ..short import Short
from ..step_fitter import Step, StepFitter
from .boundary import Boundary, Stage
from .forms import Form, Forms, Sent

__all__ = ["Ageing", "Move", "Tally", "Trail"]


class Move(NamedTuple):
    """Results that shrank, by position, and the request that first had them so.

    Attributes:
        step: The last step of that request.
        is_resent: Whether an earlier request ended with that step too.
    """

    step: int
    is_resent: bool
    stages: dict[int, Stage]


class Tally(NamedTuple):
    """Where a conversation stands at the end of a step. It is enough to go on until the next move.

    Attributes:
        total, settled: The boundary's.
        unused: What the short forms leave of their share of `total`.
        signed: How many results precede signed thinking.
    """

    total: int = 0
    settled: int = 0
    unused: int = 0
    signed: int = 0


@dataclass
class Trail:
    """Lets a caller give only a conversation's new steps, and learn where it stands after each.

    Attributes:
        start: The tally of the steps before them, if there are any.
        sequel: What followed the last of those.
        tallies: By a number of the new steps. Only those since the last move have one.
        is_due: Whether the boundary must move, so that all steps have to be given.
    """

    start: Tally | None = None
    sequel: Sequel = Sequel.NONE
    tallies: dict[int, Tally] = field(default_factory=dict)
    is_due: bool = False


class Ageing:
    """Follows one conversation through the requests that led to it.

    Args:
        firsts: How each step's results were first sent. An empty entry says: as they came.
        first_index: The index in the request of the first of these results.

    Attributes:
        moves: Each move of the boundary, in order.
    """

    def __init__(
        self,
        fitter: StepFitter,
        steps: Sequence[Step],
        firsts: Sequence[Sequence[Short]],
        first_index: int = 0,
        trail: Trail | None = None,
    ) -> None:
        policy = fitter.prepared.policy
        assert policy.history_budget is not None
        self.moves: list[Move] = []
        self._budget, self._first_index = policy.history_budget, first_index
        self._steps, self._firsts = steps, firsts
        self._trail = trail or Trail()
        total, settled, self._unused, self._signed = self._trail.start or Tally()
        self._boundary = Boundary(self._budget, self._size_at, total, settled)
        self._forms = Forms(fitter, self._budget)
        self._sent: list[Sent | None] = []
        self._lines: dict[int, Form | None] = {}
        self._present: dict[int, Short] = {}
        self._failures: dict[int, Notice] = {}
        # No unit but a caller's own counts more than the bytes, which cost nothing to know.
        if trail or callable(policy.tokenizer) or self._bytes_at_most() > self._budget:
            self._follow()

    def shorts(self) -> Sequence[Sequence[Short]]:
        """Return `firsts`, with each result that has aged in its present form."""
        if not (present := self._present):
            return self._firsts
        by_step, end = list(self._firsts), 0
        for index, step in enumerate(self._steps):
            positions = range(end, end := end + len(step))
            if not present.keys().isdisjoint(positions):
                firsts = by_step[index]
                by_step[index] = [
                    present.get(position) or (firsts[offset] if firsts else _as_it_came(result))
                    for offset, (position, result) in enumerate(zip(positions, step, strict=True))
                ]
        return by_step

    def form(self, position: int, stage: Stage) -> Form:
        """Return the form of a result that a move has named."""
        line, forms = self._line(position), self._forms
        assert line is not None
        short = self._made(position, forms.short) if stage is Stage.SHORT else None
        return short if short and short.size <= line.size + forms.short_budget else line

    def notices(self) -> list[Notice]:
        """Tell of errors, and of a budget that is not met."""
        notices = list(self._failures.values())
        if self._boundary.total - self._unused > self._budget:
            notice = partial(Notice, limit="history_budget", limit_value=self._budget)
            if self._signed:
                notices.append(notice("signed_thinking", index=self._signed - 1))
            notices.append(
                notice("over_history", index=0 if self._trail.start else self._first_index)
            )
        return notices

    def _bytes_at_most(self) -> int:
        return sum(
            sum(short.bytes_after for short in firsts)
            if firsts
            else sum(bytes_at_most(slot) for result in step for slot in result.slots)
            for step, firsts in zip(self._steps, self._firsts, strict=True)
        )

    def _follow(self) -> None:
        boundary, trail = self._boundary, self._trail
        if trail.start:
            self._after(-1, trail.sequel)
        for index, (step, firsts) in enumerate(zip(self._steps, self._firsts, strict=True)):
            boundary.add(
                [self._measure(r, firsts[n] if firsts else None) for n, r in enumerate(step)]
            )
            self._send(index, unseen=len(step))
            trail.tallies[index + 1] = Tally(boundary.total, boundary.settled, 0, self._signed)
            if sequel := step[-1].sequel:
                self._after(index, sequel)

        stages = {position: stage for move in self.moves for position, stage in move.stages.items()}
        for position, stage in stages.items():
            self._present[position], size = self.form(position, stage)
            self._unused += boundary.sizes[position] - size
        if self._unused:
            trail.tallies = {
                n: one._replace(unused=self._unused) for n, one in trail.tallies.items()
            }

    def _send(self, step: int, *, unseen: int) -> None:
        """Follow one request."""
        if self._boundary.is_due(unseen):
            if self._trail.start:
                self._trail.is_due = True
            elif stages := self._boundary.move(unseen):
                self.moves.append(Move(step, not unseen, stages))
                self._trail.tallies.clear()

    def _after(self, step: int, sequel: Sequel) -> None:
        if Sequel.RESENT in sequel:
            self._send(step, unseen=0)
        # What had aged stays so, since that is the text which the thinking was signed for.
        if Sequel.SIGNED in sequel:
            self._boundary.freeze()
            self._signed = self._first_index + len(self._sent)

    def _measure(self, result: ToolResult, first: Short | None) -> int:
        """A result that cannot be measured counts for nothing, and never ages."""
        try:
            sent = self._forms.sent(result, first)
        except Exception as error:
            if not (first and first.error):
                self._fail(len(self._sent), result, error)
            self._sent.append(None)
            return 0
        self._sent.append(sent)
        return sent.size

    def _size_at(self, position: int, stage: Stage) -> int:
        """A short form is allowed for, and not made: it may be a line before it is ever sent."""
        if (line := self._line(position)) is None:
            return sys.maxsize
        return line.size + (self._forms.short_budget if stage is Stage.SHORT else 0)

    def _line(self, position: int) -> Form | None:
        if position not in self._lines:
            self._lines[position] = self._made(position, self._forms.line)
        return self._lines[position]

    def _made(self, position: int, make: Callable[[Sent], Form | None]) -> Form | None:
        if (sent := self._sent[position]) is None:
            return None
        try:
            return make(sent)
        except Exception as error:
            self._fail(position, sent.result, error)
            return None

    def _fail(self, position: int, result: ToolResult, error: Exception) -> None:
        call, index = result.call, self._first_index + position
        self._failures[index] = Notice(
            "failed", call.name, call.id, index, error=type(error).__name__
        )


def _as_it_came(result: ToolResult) -> Short:
    return Short((None,) * len(result.slots), 0, 0)
