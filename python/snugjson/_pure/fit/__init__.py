"""Fit: spends a budget on a JSON value.

A record shares its budget among its members, a list among its items, and a string among its
passages; each member is fitted in the same way.
"""

from __future__ import annotations

from snugjson._pure.fit import lossless
from snugjson._pure.fit.list import fit_list
from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.fit.record import fit_record
from snugjson._pure.fit.string import fit_string
from snugjson._pure.job import Job
from snugjson._pure.locate import FEW, is_collection, main_list
from snugjson._pure.rank.search import Syntax, search
from snugjson._pure.render import join
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.markers import Markers
from snugjson._pure.rules import nested as rules
from snugjson._pure.scan.document import Value

# How many fitted values may enclose one another. It bounds the stack.
_MOST_LEVELS = 24


class Fitter:
    """A document that was searched, and can be fitted to one budget after another."""

    def __init__(self, job: Job, root: Value, markers: Markers, *, is_broken: bool = False) -> None:
        self.job = job
        self.root = root
        self.text = root.text
        self.markers = markers
        self.cells = Cells(markers, not job.patterns.drops_any, is_broken)
        self.found = search(self.text, Syntax.JSON, job.query)
        self._main = main_list(root)
        # How many items the main list has.
        self.total = len(self._main.children) if self._main else 0

    def is_main(self, value: Value) -> bool:
        return self._main is not None and self._main.start == value.start

    def holds_main(self, value: Value) -> bool:
        return self._main is not None and value.spans(self._main.start)

    def _complete(self, value: Value, text: bytes, budget: int) -> Piece | None:
        """`value` with nothing lost, if `text` spells it within `budget`."""
        if (price := self.job.price_within(text, budget)) is None:
            return None
        return Piece(text, price, shown=self.total * self.holds_main(value))

    def whole(self, value: Value, budget: int) -> Piece | None:
        """`value` as it is, if it fits and holds nothing that the caller wants left out."""
        if not self.cells.is_copied(value, value.length):
            return None
        return self._complete(value, value.text, budget)

    def fit(self, value: Value, budget: int, nesting: Nesting) -> Piece | None:
        """`value` within `budget`, in the best form that fits."""
        piece = self.whole(value, budget)
        if not piece and not self.job.patterns.drops_any:
            rows = lossless.as_rows(self.job, self.cells, value, budget, nesting.is_inline)
            piece = self._complete(value, rows, budget) if rows else None
        return piece or self.shrink(value, budget, nesting)

    def shrink(self, value: Value, budget: int, nesting: Nesting) -> Piece | None:
        """A value that is known not to fit whole."""
        piece = None
        if nesting.level <= _MOST_LEVELS:
            if value.is_string:
                piece = fit_string(self, value, budget, nesting)
            elif self._is_table(value, budget, nesting):
                piece = fit_list(self, value, budget, nesting)
            elif value.is_container:
                piece = fit_record(self, value, budget, nesting)
        return piece or self.stub(value, budget)

    def _is_table(self, value: Value, budget: int, nesting: Nesting) -> bool:
        """Whether a value is worth a header. A short list in a tight place is not."""
        is_tight = nesting.is_inline and budget < self.job.tokens(rules.TIGHT_TOKENS)
        return is_collection(value) and len(value.children) >= (
            rules.TIGHT_ITEMS if is_tight else FEW
        )

    def stub(self, value: Value, budget: int) -> Piece | None:
        """Only the kind and size of `value`."""
        if value.is_container:
            count, markers = len(value.children), self.markers
            marker = markers.hidden_fields(count) if value.is_object else markers.dropped(count)
            text = join([marker] if count else [], is_object=value.is_object)
        else:
            text = self.markers.blob(value)
        price = self.job.price_within(text, budget)
        return None if price is None else Piece(text, price)
