"""The marker that stands for lines that are not shown, and what it costs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

from snugjson._pure.render.markers import counted
from snugjson._pure.text.line import Line, count_lines

if TYPE_CHECKING:
    from snugjson._pure.text import Lines


class Gaps:
    def __init__(self, lines: Lines, budget: int) -> None:
        self._lines = lines
        # The runs of similar lines that were stepped over, in order, and their lines.
        self.runs: list[Line] = []
        self.stepped_over = 0
        # Both are priced with the largest counts that the text allows.
        self.least_price = lines.job.size(self._marker(lines.count, "line", b""))
        price = lines.job.size(self._alarms(0, len(lines.text)))
        # Zero if the budget is too small to speak of alarms.
        self._alarms_price = price if (self.least_price + price) * 2 <= budget else 0

    def run_at(self, offset: int) -> Line | None:
        at = bisect_right(self.runs, offset, key=lambda run: run.start)
        return self.runs[at - 1] if at and offset < self.runs[at - 1].end else None

    def price(self, start: int, end: int) -> int:
        if start == end:
            return 0
        return self.least_price + self._alarms_price * any(self._count_alarms(start, end))

    def write(self, start: int, end: int) -> bytes:
        if start == end:
            return b""
        is_run = (run := self.run_at(start)) and end <= run.end
        count = count_lines(self._lines.text[start:end])
        alarms = self._alarms(start, end) if self._alarms_price else b""
        return self._marker(count, "similar line" if is_run else "line", alarms)

    def _marker(self, count: int, noun: str, alarms: bytes) -> bytes:
        return self._lines.markers.note(counted(count, noun) + b" not shown" + alarms) + b"\n"

    def _count_alarms(self, start: int, end: int) -> list[int]:
        """How many lines look like errors, and how many like warnings."""
        both = (self._lines.alarms.error_starts, self._lines.alarms.warning_starts)
        return [bisect_left(starts, end) - bisect_left(starts, start) for starts in both]

    def _alarms(self, start: int, end: int) -> bytes:
        """What a gap says of its errors, or if it has none, of its warnings."""
        errors, warnings = self._count_alarms(start, end)
        if not errors and not warnings:
            return b""
        if errors:
            what = b"1 looks like an error" if errors == 1 else b"%d look like errors" % errors
        else:
            what = (
                b"1 looks like a warning" if warnings == 1 else b"%d look like warnings" % warnings
            )
        return b"; " + b"at least " * self._lines.found.has_more_alarms + what
