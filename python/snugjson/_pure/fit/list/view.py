"""All that the steps of fitting one list share, and how its lines are put together at the end."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from snugjson._pure.ask import Asked
from snugjson._pure.fit.list.heading import Heading
from snugjson._pure.fit.list.ids import Ids
from snugjson._pure.fit.list.order import Order
from snugjson._pure.fit.list.sheet import Sheet
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.render import join
from snugjson._pure.render.cells import NARROW
from snugjson._pure.render.rows import Shape
from snugjson._pure.rules import spend as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

T = TypeVar("T")

# No row takes less than this.
_LEAST_ROW_TOKENS = 2


def try_each(candidates: Iterable[T], show: Callable[[T], bool]) -> None:
    """A line that does not fit is passed over, and a few of those end the step."""
    misses = 0
    for candidate in candidates:
        if not show(candidate) and (misses := misses + 1) == rules.MISS_COUNT:
            return


class View:
    def __init__(self, fitter: Fitter, collection: Value, budget: int, nesting: Nesting) -> None:
        self.fitter, self.job, self.budget, self.nesting = fitter, fitter.job, budget, nesting
        job, found = fitter.job, fitter.found
        self.table = table = Table(job, collection, nesting.path, found.matches)
        self.census = census = Census(table)
        most = max(budget, 0) // job.tokens(2 * _LEAST_ROW_TOKENS) + 1
        self.asked = asked = Asked(table, census, found, most, fitter.is_main(collection))
        self.order = Order(table, census, asked)
        self.heading = Heading(job, table, census, asked, found, budget)
        marker = fitter.markers.dropped(table.count, b"", 1 if table.is_keyed else None)
        self.gap_price = job.price(marker) + job.line_break(True)
        # The budget less the brackets and the header's sentence.
        self.room = budget - job.brackets - job.line_break(False) - self.heading.price
        self.sheet = Sheet(
            fitter, table, self.order.layout([]), self.room - self.gap_price, nesting
        )
        # Every item had a row before any other step was taken.
        self.lists_all = False
        # What is set aside for the ids of dropped items, and for the names of hidden fields.
        self.ids: Ids | None = None
        self.hidden_share = 0
        # Each gap has a marker of its own. Otherwise one marker counts them all.
        self.marks_each_gap = False

    def part(self, percent: int) -> int:
        return self.room * percent // 100

    def floor(self, percent: int) -> int:
        """What is left if a step takes at most this much of the room."""
        return max(self.sheet.writer.left - self.part(percent), 0)

    def related_share(self) -> int:
        confidence = 100 if self.asked.is_read else self.asked.confidence
        return self.budget * self.job.options.related_share // 1000 * confidence // 100

    def unpicked_width(self) -> int:
        """The width of a row that the question did not pick.

        Beside the items that meet its clauses, such a row has to show whether it does too, or it
        would be taken for one of them.
        """
        return self.sheet.matched if self.asked.clauses else self.sheet.plain

    def list_every_item(self) -> None:
        """Gives every item a row, if any columns that would do leave room for the matches."""
        table, job, asked = self.table, self.job, self.asked
        if job.tokens(_LEAST_ROW_TOKENS) * table.count > self.room:
            return
        wanted = sum(table.items[it.position].length for it in asked.picks[: asked.lookup_count])
        spare = max(
            min(job.guess(wanted), self.related_share()),
            self.part(rules.SPARE_PERCENT)
            * (asked.is_read or (table.is_log and bool(self.fitter.found.alarms))),
        )
        for columns in self.order.least:
            sheet = Sheet(self.fitter, table, self.order.layout(columns), self.room, self.nesting)
            shape, sample = Shape(sheet.plain, NARROW), [it.index for it in table.sample.items]
            if not all(sheet.row(it, shape, spare) for it in sample):
                continue
            # The sample's rows show whether the rest is worth counting.
            expected = sum(map(sheet.writer.price_at, sample)) * table.count // len(sample)
            has_hope = expected * 100 <= (self.room - spare) * rules.HOPE_PERCENT
            if has_hope and all(sheet.row(it, shape, spare) for it in range(table.count)):
                self.sheet, self.lists_all = sheet, True
                return

    def finish(self) -> Piece | None:
        table, sheet, markers = self.table, self.sheet, self.fitter.markers
        if not sheet.shown:
            return None
        entries = list(sheet.writer.in_order())
        gaps = [it for it in entries if isinstance(it, range)]
        ids = self.ids.of_gaps(gaps, self.ids.price + sheet.writer.left) if self.ids else {}
        members, number = [], 0
        if self.heading.is_needed:
            header = self.heading.header(sheet, self.hidden_share)
            members.append(header.write(markers, table.is_keyed))
        for entry in entries:
            if not isinstance(entry, range):
                members.append(entry.text)
            elif self.marks_each_gap or len(gaps) == 1:
                number += 1
                key = number if table.is_keyed else None
                members.append(markers.dropped(len(entry), ids.get(entry.start, b""), key))
        if gaps and not number:
            dropped = table.count - len(sheet.shown)
            members.append(markers.dropped_in_gaps(dropped, len(gaps), table.is_keyed))
        text = join(members, is_object=table.is_keyed, one_a_line=sheet.one_a_line)
        # Ids spend whatever is left.
        price = self.budget - (0 if ids else sheet.writer.left)
        return Piece(text, price, shown=len(sheet.shown) * self.fitter.is_main(table.collection))
