"""Fit: spends a budget on a JSON value.

A record shares its budget among its members, a list among its items, and a string among its
passages; each member is fitted in the same way.
"""

from __future__ import annotations

from snugjson._pure.fit import lossless
from snugjson._pure.fit.collection import fit_list
from snugjson._pure.fit.piece import Piece, Place
from snugjson._pure.fit.record import fit_record
from snugjson._pure.fit.string import fit_string
from snugjson._pure.job import Job
from snugjson._pure.locate import FEW, is_collection, main_list
from snugjson._pure.rank.search import Syntax, search
from snugjson._pure.render import join
from snugjson._pure.render.notices import Notices
from snugjson._pure.scan.document import Value
from snugjson._pure.tier.cell import Cells

# How many fitted values may enclose one another. It bounds the stack.
_MOST_LEVELS = 12


class Fitter:
    """A document that was searched, and can be fitted to one budget after another."""

    def __init__(self, job: Job, root: Value, notices: Notices) -> None:
        self.job = job
        self.root = root
        self.text = root.text
        self.notices = notices
        self.cells = Cells(notices, copies_objects=not job.patterns.drops_any)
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
        return Piece(text, price, is_whole=True, shown=self.total * self.holds_main(value))

    def whole(self, value: Value, budget: int) -> Piece | None:
        """`value` as it is, if it fits and holds nothing that the caller wants left out."""
        if not self.cells.is_copied(value, value.length):
            return None
        return self._complete(value, value.text, budget)

    def fit(self, value: Value, budget: int, place: Place) -> Piece | None:
        """`value` within `budget`, in the best form that fits."""
        piece = self.whole(value, budget)
        if not piece and not self.job.patterns.drops_any:
            rows = lossless.as_rows(self.job, self.notices, value, budget, place.is_inline)
            piece = self._complete(value, rows, budget) if rows else None
        return piece or self.shrink(value, budget, place)

    def shrink(self, value: Value, budget: int, place: Place) -> Piece | None:
        """A value that is known not to fit whole."""
        piece = None
        if place.level <= _MOST_LEVELS:
            if value.is_string:
                piece = fit_string(self, value, budget, place)
            elif self._is_table(value, budget, place):
                piece = fit_list(self, value, budget, place)
            elif value.is_container:
                piece = fit_record(self, value, 1, budget, place)
        return piece or self.stub(value, budget)

    def _is_table(self, value: Value, budget: int, place: Place) -> bool:
        """Whether a value is worth a header. A short list in a tight place is not."""
        is_tight = place.is_inline and budget < self.job.tokens(120)
        return is_collection(value) and len(value.children) >= (12 if is_tight else FEW)

    def stub(self, value: Value, budget: int) -> Piece | None:
        """Only the kind and size of `value`."""
        if value.is_container:
            count, notices = len(value.children), self.notices
            notice = notices.hidden_fields(count) if value.is_object else notices.dropped(count)
            text = join([notice] if count else [], is_object=value.is_object)
        else:
            text = self.notices.blob(value)
        price = self.job.price_within(text, budget)
        return None if price is None else Piece(text, price)
