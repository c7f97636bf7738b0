"""The marker that stands for lines that are not shown, and what it costs.

A gap is given as the entries between two kept ones. It also has any lines there that were not read.
"""

from __future__ import annotations

from itertools import accumulate

from snugjson._pure.job import Job
from snugjson._pure.lines import Text
from snugjson._pure.lines.line import HEAD_BYTES
from snugjson._pure.lines.marks import Alarm
from snugjson._pure.render.markers import counted


class Gaps:
    def __init__(self, job: Job, text: Text, room: int) -> None:
        self._text = text
        entries = text.entries
        # Before each entry: how many are errors, how many are warnings, and how many are unlike the
        # one before them.
        self._errors = [0, *accumulate(it.marks.alarm >= Alarm.ERROR for it in entries)]
        self._warnings = [0, *accumulate(it.marks.alarm is Alarm.WARNING for it in entries)]
        self._changes = [0, *accumulate(not self._is_like_last(at) for at in range(len(entries)))]
        self.least_price = job.size(text.markers.note(b"2 lines not shown") + b"\n")
        self._similar_price = job.size(b" similar")
        at_least = b"at least " * (len(entries) < text.count)
        price = job.size(b"; %b1 looks like a warning" % at_least)
        # Zero if the budget is too small to speak of alarms.
        self._remark_price = price if (self.least_price + price) * 2 <= room else 0
        self._digits_per_unit = 3 if job.in_tokens else 1

    def _is_like_last(self, at: int) -> bool:
        pair = self._text.entries[max(at - 1, 0) : at + 1]
        is_plain = all(0 < it.length <= HEAD_BYTES and not it.is_odd for it in pair)
        has_words = self._text.kinds.groups[pair[0].kind].shape.word_count > 0
        is_next = pair[0].number + 1 == pair[-1].number
        return is_next and is_plain and has_words and pair[0].kind == pair[-1].kind

    def line_count(self, gap: range) -> int:
        entries = self._text.entries
        end = entries[gap.stop].number if gap.stop < len(entries) else self._text.count
        return end - (entries[gap.start - 1].number + 1 if gap.start else 0)

    def surcharge(self, gap: range) -> int:
        """What the gap's marker costs beyond the least."""
        count = self.line_count(gap)
        more_digits = (len(str(count)) - 1) // self._digits_per_unit
        has_alarms = any(it[gap.stop] > it[gap.start] for it in (self._errors, self._warnings))
        similar = self._similar_price * self._is_similar(gap)
        return more_digits + self._remark_price * has_alarms + similar

    def marker(self, gap: range) -> bytes:
        lines = counted(self.line_count(gap), "similar line" if self._is_similar(gap) else "line")
        remark = self._remark(gap) if self._remark_price else b""
        return self._text.markers.note(lines + b" not shown" + remark)

    def _is_similar(self, gap: range) -> bool:
        """Whether all its lines are of the kind of a line beside it."""
        changes = self._changes
        if len(gap) < 2 or self.line_count(gap) != len(gap):
            return False
        is_like_next = (
            gap.stop + 1 < len(changes) and changes[gap.stop + 1] == changes[gap.start + 1]
        )
        return changes[gap.stop] == changes[gap.start] or is_like_next

    def _remark(self, gap: range) -> bytes:
        """What a gap says of its errors, or if it has none, of its warnings."""
        at_least = b"at least " * (self.line_count(gap) > len(gap))
        for counts, one, many in (
            (self._errors, b"an error", b"errors"),
            (self._warnings, b"a warning", b"warnings"),
        ):
            if count := counts[gap.stop] - counts[gap.start]:
                what = b"looks like " + one if count == 1 else b"look like " + many
                return b"; %b%d %b" % (at_least, count, what)
        return b""
