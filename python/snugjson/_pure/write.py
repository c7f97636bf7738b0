"""Write: the one place where a view's lines are counted against the budget.

A view offers its candidate lines, best first. Each is counted once, and kept if it fits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snugjson._pure.job import Job


class Line(NamedTuple):
    """What is written for one position."""

    position: int
    text: bytes
    price: int


class Writer:
    """Holds at most one line for each of `count` positions. A run with none is a gap."""

    def __init__(self, job: Job, count: int, room: int, ending: bytes) -> None:
        """`ending` will follow each line, and is counted with it."""
        self._job, self._count, self._ending = job, count, ending
        self._lines: dict[int, Line] = {}
        self._gap_price = 0
        self.gap_count = int(count > 0)
        # The budget that is not yet spent.
        self.left = room

    def __len__(self) -> int:
        return len(self._lines)

    def has(self, position: int) -> bool:
        return position in self._lines

    def price_at(self, position: int) -> int:
        """What the line at `position` costs, or zero if there is none."""
        return self._lines[position].price if position in self._lines else 0

    def price_of(self, text: bytes) -> int:
        return self._job.size(text + self._ending)

    def charge_for_gaps(self, price: int) -> None:
        """From now on each gap costs `price`, and so do those that there are already."""
        self.left -= (price - self._gap_price) * self.gap_count
        self._gap_price = price

    def pay(self, price: int, floor: int) -> bool:
        """Spends `price` on something that has no position, if that leaves at least `floor`."""
        if price > 0 and self.left - price < floor:
            return False
        self.left -= price
        return True

    def offer(self, position: int, text: bytes, floor: int) -> bool:
        """Keeps a line if that leaves at least `floor`. It replaces any at the same position."""
        return self.offer_run(position, [text], floor)

    def offer_run(self, first: int, texts: Sequence[bytes], floor: int) -> bool:
        """`offer` for the lines of the positions from `first` on: all are kept, or none."""
        positions = range(first, first + len(texts))
        new_gaps = -self._gaps_starting_in(range(first, positions.stop + 1))
        new_gaps += positions.stop < self._count and not self.has(positions.stop)
        price = new_gaps * self._gap_price - sum(map(self.price_at, positions))
        lines = []
        for position, text in zip(positions, texts, strict=True):
            most = max(self.left - floor, 0) - price
            if (size := self._job.size_within(text + self._ending, most)) is None:
                return False
            lines.append(Line(position, text, size))
            price += size
        self._lines.update((line.position, line) for line in lines)
        self.gap_count += new_gaps
        self.left -= price
        return True

    def replace_all(self, texts: Sequence[tuple[int, bytes]], floor: int) -> bool:
        """Puts other texts at positions that have a line: all of them, or none."""
        left, lines = self.left + sum(self.price_at(position) for position, _ in texts), []
        for position, text in texts:
            if (size := self._job.size_within(text + self._ending, left - floor)) is None:
                return False
            lines.append(Line(position, text, size))
            left -= size
        self._lines.update((line.position, line) for line in lines)
        self.left = left
        return True

    def _gaps_starting_in(self, positions: range) -> int:
        return sum(
            at < self._count and not self.has(at) and (at == 0 or self.has(at - 1))
            for at in positions
        )

    def in_order(self) -> Iterator[Line | range]:
        """The lines and the gaps."""
        start = 0
        for position in sorted(self._lines):
            if start < position:
                yield range(start, position)
            yield self._lines[position]
            start = position + 1
        if start < self._count:
            yield range(start, self._count)
