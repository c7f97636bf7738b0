"""Decide which results of a conversation are old, from their sizes alone.

The boundary is told of the requests of a conversation in the order in which they were sent. So
where it stands follows from the history, with nothing stored, and it never moves back.
"""

from collections.abc import Callable
from enum import Enum

# The short forms together get this fraction of the budget. Older ones become lines.
_SHORT_FORMS_DIVISOR = 6


class Stage(Enum):
    """How far an old result has shrunk."""

    SHORT = "a short form"
    LINE = "one line"


class Boundary:
    """Parts results into three runs: the settled, the short, and the recent.

    The settled are lines, or can no longer change. Every move breaks a provider's prompt cache, so
    one is made only when the budget is passed, and it frees half of the room that there is.

    Args:
        size_at: Gives the most that the result at a position takes at a stage.
        total, settled: Those of earlier results. With them it can tell when it is due, and no more.

    Attributes:
        sizes: The most that each result takes now.
        total: Their sum.
        settled: The sum for the settled.
    """

    def __init__(
        self, budget: int, size_at: Callable[[int, Stage], int], total: int = 0, settled: int = 0
    ) -> None:
        self.sizes: list[int] = []
        self.total, self.settled = total, settled
        self._budget = budget
        self._size_at = size_at
        self._first_short = self._first_recent = self._short_size = 0

    def add(self, sizes: list[int]) -> None:
        self.sizes += sizes
        self.total += sum(sizes)

    def freeze(self) -> None:
        """Leave all results so far as they are, for good."""
        self._first_short = self._first_recent = len(self.sizes)
        self.settled, self._short_size = self.total, 0

    def is_due(self, unseen: int) -> bool:
        """Tell whether it must move for a request whose last `unseen` results are new."""
        if self.total <= self._budget:
            return False
        fixed = self.settled + sum(self.sizes[len(self.sizes) - unseen :])
        # Where the budget cannot be met, moving on every turn would only cost the cache.
        return fixed <= self._budget or 2 * (self.total - fixed) >= self._budget

    def move(self, unseen: int) -> dict[int, Stage]:
        """Make room for such a request. Return the results that shrink, by position."""
        moved: dict[int, Stage] = {}
        end = len(self.sizes) - unseen
        unseen_size = sum(self.sizes[end:])
        while self._first_short < end:
            fixed = self.settled + unseen_size
            if 2 * (self.total - fixed) <= self._budget - fixed:
                break
            has_room = self._short_size * _SHORT_FORMS_DIVISOR <= self._budget
            if has_room and self._first_recent < end:
                position, stage = self._first_recent, Stage.SHORT
            else:
                position, stage = self._first_short, Stage.LINE
            before = self.sizes[position]
            self.sizes[position] = after = min(before, self._size_at(position, stage))
            if after < before:
                moved[position] = stage
                self.total -= before - after
            if stage is Stage.SHORT:
                self._first_recent += 1
                self._short_size += after
            else:
                self._first_short += 1
                self._short_size -= before
                self.settled += after
        return moved
