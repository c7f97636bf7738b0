"""Puts a table's cells in the columns where a browser draws them."""

from typing import NamedTuple

from ..work import Work

# As the HTML standard limits them.
_MOST_COLUMNS, _MOST_ROWS = 1000, 65534
# A cell that spans is shown again in each of its places, if it is no longer than this.
_LONGEST_REPEAT = 120
_SPANS = "the page's spanning cells"


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def span(value: str | None, *, of_rows: bool) -> int:
    """The number in a `rowspan` or a `colspan`. No rows at all means all that follow."""
    if not value:
        return 1
    written = value.lstrip()[:9]
    digits = written[: len(written) - len(written.lstrip("0123456789"))]
    number = int(digits or 1)
    return min(number or _MOST_ROWS, _MOST_ROWS) if of_rows else min(number or 1, _MOST_COLUMNS)


class Grid:
    """One group of rows, such as a table's body. No cell spans beyond it.

    Attributes:
        row_lengths: The numbers of columns in the rows that its whole table has shown on one line.
    """

    def __init__(self, work: Work, table: "Grid | None" = None) -> None:
        self._work = work
        self.row_lengths: set[int] = table.row_lengths if table else set()
        # For each column that a cell from above reaches into: its text, and its last row.
        self._reaching: dict[int, tuple[str, int]] = {}
        self._row = self._width = 0

    def skip_row(self) -> None:
        """A row with no cells still counts among those that a cell spans."""
        self._row += 1

    def place(self, cells: list[Cell]) -> list[str]:
        """The text in each column of the next row."""
        self._row += 1
        texts, all_columns, all_rows = zip(*cells, strict=True)
        if not self._reaching and max(all_columns + all_rows) == 1:
            self._width = max(self._width, len(texts) * (len(texts) > 1))
            return list(texts)
        above = {at: it for at, it in self._reaching.items() if it[1] >= self._row}
        self._reaching = above.copy()
        row: list[str] = []
        for count, (text, columns, rows) in enumerate(cells, 1):
            while len(row) in above:
                row.append(above[len(row)][0])
            is_short = len(text) <= _LONGEST_REPEAT
            if rows > 1:
                self._work.spend(columns, _SPANS)
                below = text if is_short else "(as above)", self._row + rows - 1
                self._reaching |= dict.fromkeys(range(len(row), len(row) + columns), below)
            row.append(text)
            repeats = columns - 1
            if count == len(cells):
                # A heading across the table is said once, and a last cell ends with the table.
                room = 0 if count == 1 and not above else (self._width or _MOST_COLUMNS) - len(row)
                repeats = min(repeats, room)
            if repeats > 0:
                again = text if is_short else "(as on the left)"
                self._work.add_text((len(again) + len(" | ")) * repeats, _SPANS)
                row += [again] * repeats
        if above:
            row += (above.get(at, ("",))[0] for at in range(len(row), max(above) + 1))
            added = sum(len(text) for text, _ in above.values()) + len(row) * len(" | ")
            self._work.add_text(added, _SPANS)
        if len(row) > 1:
            self._width = max(self._width, len(row))
        return row
