"""The values that some items have in each field, read when first asked for."""

from __future__ import annotations

from snugjson._pure.scan.document import Value
from snugjson._pure.table.fields import Field, Step

# The most values of a repeated field that one cell shows.
MOST_IN_CELL = 4


class Grid:
    def __init__(self, items: list[Value]) -> None:
        self.items = items
        self._cells: dict[Field, list[list[Value]]] = {}

    def cells(self, field: Field) -> list[list[Value]]:
        """For each item, all of its values in `field`."""
        if field not in self._cells:
            if field.step is Step.ROOT:
                self._cells[field] = [[item] for item in self.items]
            else:
                self._cells[field] = list(map(field.read, self.cells(field.parent)))
        return self._cells[field]

    def first(self, row: int, field: Field) -> Value | None:
        """A cell's first value."""
        values = self.cells(field)[row]
        return values[0] if values else None
