"""What is known of a list, and of what the query wants from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snugjson._pure.fit.list.order import Order
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.scan.document import Value
from snugjson._pure.table import Table
from snugjson._pure.table.matches import Matches
from snugjson._pure.table.watch import take_census

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter


class List:
    def __init__(self, fitter: Fitter, collection: Value, nesting: Nesting) -> None:
        self.fitter, self.job, self.nesting = fitter, fitter.job, nesting
        self.table = Table(fitter.job, collection, nesting.path, fitter.found.matches)
        take_census(self.table)
        self.matches = Matches.of_query(self.table, fitter.found)
        # How sure it is, in percent, that the best match is what the query is about.
        self.confidence = self.matches.confidence()
        self.order = Order(self.table, self.matches, fitter.found.matches, self.confidence)
