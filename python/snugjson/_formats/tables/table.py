"""A table as its readers give it, and its JSON."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias

from ..form import (
    LITERAL,
    Form,
    Format,
    array_of,
    distinct,
    is_aside,
    is_literal,
    object_of,
    quote,
    scalar,
)
from ..work import Work
from .header import is_placeholder

# A row's cells or, where they do not match the header, its text.
Row: TypeAlias = Sequence[str] | str

# Fewer rows than this may agree by chance.
FEWEST_ROWS = 3
# How many rows a header is compared with.
SAMPLE = 50
# A table may have one odd row in this many.
_ROWS_PER_ODD_ROW = 10
# With this many more odd rows than whole ones, the rest is not read.
_MOST_ODD_ROWS_AHEAD = 20
# Cells are kept in strings of about this many, since a string of its own takes fifty bytes. A zero
# stands between them, so a text that has one is no table.
_CELLS_PER_PACK = 4096
# About what is kept for a table and for a column, in bytes. Writing a column takes more, which
# counts only where there are many at once.
_TABLE_COST, _COLUMN_COST, _COST_OF_WRITING = 600, 100, 300
_MANY_COLUMNS = 200
_LITERALS = re.compile(rf"(?:(?:{LITERAL})\0)*+")
_FRACTION = re.compile(r"\.([0-9]++)(?![eE])")
_DECIMAL_COMMA = re.compile(r"\0-?[0-9.]++,[0-9]{1,2}\0")


class Table:
    """Names and rows. Odd rows after the last whole one are its footer.

    Attributes:
        sample: The first whole rows, and fewer if they are very wide.
        odd: The text of each odd row, under the number of whole rows above it.
    """

    def __init__(self, names: Sequence[str], rows: Iterable[Row], work: Work) -> None:
        cost = _COLUMN_COST + _COST_OF_WRITING * (len(names) > _MANY_COLUMNS)
        work.spend(_TABLE_COST + len(names) * cost, "the table's columns")
        self.names = names
        self.title = "rows"
        self.sample: list[Sequence[str]] = []
        self.odd: dict[int, list[str]] = {}
        self.whole_count = 0
        self._packs: list[str] = []
        self._is_hopeless = False
        whole, step = self._whole_rows(rows), _CELLS_PER_PACK // len(names) + 1
        while pack := list(islice(whole, step)):
            self.sample += pack[: min(SAMPLE, step * 2) - len(self.sample)]
            self._packs.append("\0".join(chain.from_iterable(pack)))
        self.footer = self.odd.pop(self.whole_count, [])
        self.odd_count = sum(map(len, self.odd.values()))

    def _whole_rows(self, rows: Iterable[Row]) -> Iterator[Sequence[str]]:
        odd_count = 0
        for row in rows:
            if isinstance(row, str):
                self.odd.setdefault(self.whole_count, []).append(row)
                odd_count += 1
                if odd_count > self.whole_count + _MOST_ODD_ROWS_AHEAD:
                    self._is_hopeless = True
                    return
            else:
                self.whole_count += 1
                yield row

    def is_regular(self) -> bool:
        count = self.whole_count + self.odd_count
        return not self._is_hopeless and count > self.odd_count * (_ROWS_PER_ODD_ROW - 1)

    def has_decimal_comma(self) -> bool:
        return any(_DECIMAL_COMMA.search(f"\0{pack}\0") for pack in self._packs)

    def has_rows_in_a_cell(self) -> bool:
        """Whether some cell has both a tab and a line break."""
        packs = (pack for pack in self._packs if "\t" in pack)
        return any("\t" in cell and "\n" in cell for pack in packs for cell in pack.split("\0"))

    def columns(self) -> Iterator[list[list[str]]]:
        """The cells of each column, for some rows at a time."""
        width = len(self.names)
        for pack in self._packs:
            cells = pack.split("\0")
            yield [cells[at::width] for at in range(width)]


class _Notation:
    """Whether a column's numbers may be written bare, where they would be taken for decimals."""

    __slots__ = (
        "_decimals",
        "_has_integers",
        "_has_last_zero",
        "_is_text",
        "has_placeholders",
        "is_blank",
    )

    def __init__(self) -> None:
        self.is_blank = True
        self.has_placeholders = False
        self._is_text = self._has_integers = self._has_last_zero = False
        self._decimals: set[int] = set()

    def add(self, cells: list[str]) -> None:
        self.is_blank = self.is_blank and not any(cells)
        if self._is_text:
            return
        if not _LITERALS.fullmatch(joined := "\0".join(cells) + "\0"):
            self.has_placeholders = True
            # In a column of text, the first cell nearly always shows that.
            if not (is_literal(cells[0]) or is_placeholder(cells[0].strip())):
                self._is_text = True
                return
            cells = [cell for cell in set(cells) if not is_placeholder(cell.strip())]
            joined = "".join(f"{cell}\0" for cell in cells)
            if not _LITERALS.fullmatch(joined):
                self._is_text = True
                return
        fractions = _FRACTION.findall(joined) if "." in joined else []
        self._has_integers |= len(fractions) < len(cells)
        self._decimals.update(map(len, fractions))
        self._has_last_zero |= any(it[-1] == "0" and it != "0" for it in set(fractions))

    def is_numeric(self, table: Table, *, has_semicolons: bool) -> bool:
        """`3.10` beside `3.9` may be a version, and `9.450` beside `998` may have thousands."""
        if self._is_text or (self._has_last_zero and len(self._decimals) > 1):
            return False
        return self._decimals != {3} or not (
            (self._has_last_zero and self._has_integers)
            or has_semicolons
            or table.has_decimal_comma()
        )


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def form_of(
    parts: Sequence[Table | str], text: str, work: Work, separator: str | None = None
) -> Form | None:
    """The form of tables and the lines around them, or None if the lines are too much of `text`.

    A table alone is a list of objects. Anything more is an object with the parts in their order.
    """
    parts = list(_with_footers(parts))
    rows = sum(part.whole_count + part.odd_count for part in parts if isinstance(part, Table))
    outside = sum(len(part) for part in parts if isinstance(part, str))
    if rows < FEWEST_ROWS or not is_aside(outside, len(text)) or "\0" in text:
        return None
    titles, values, lines = [], [], []
    for part in [*parts, None]:
        if isinstance(part, str):
            lines.append(part.rstrip())
            continue
        if (between := "\n".join(lines)).strip():
            titles.append("text")
            values.append(quote(between.strip("\n")))
        lines.clear()
        if part:
            titles.append(part.title)
            values.append(_json(part, work, has_semicolons=separator == ";"))
    value = (
        values[0] if titles == ["rows"] else object_of(zip(distinct(titles), values, strict=True))
    )
    kind: Format = "csv" if separator else "table"
    name = "table" if not separator else "TSV" if separator == "\t" else "CSV"
    return Form(kind, value, f"{name} shown as JSON", text)


def _with_footers(parts: Iterable[Table | str]) -> Iterator[Table | str]:
    for part in parts:
        yield part
        yield from part.footer if isinstance(part, Table) else ()


def _json(table: Table, work: Work, *, has_semicolons: bool) -> str:
    notations = [_Notation() for _ in table.names]
    for columns in table.columns():
        for notation, cells in zip(notations, columns, strict=True):
            notation.add(cells)
    # Separators at the end of every line make no columns.
    while len(notations) > 1 and notations[-1].is_blank and not table.names[len(notations) - 1]:
        notations.pop()
    names = distinct(
        name.strip() or f"column{at}" for at, name in enumerate(table.names[: len(notations)], 1)
    )
    writers = [
        (scalar if it.has_placeholders else str)
        if it.is_numeric(table, has_semicolons=has_semicolons)
        else quote
        for it in notations
    ]
    # Where the names cannot be afforded in every row, they stand once, as a database gives them.
    added = table.whole_count * sum(len(name) + len('"":""') for name in names)
    has_keys = work.has_room_for_text(added)
    if has_keys:
        template = object_of((name.replace("%", "%%"), "%s") for name in names)
    else:
        template, added = array_of(["%s"] * len(names)), table.whole_count * len(names) * len('""')
    work.add_text(added, "the table")
    pieces, count = [], 0
    for columns in table.columns():
        values = (map(write, cells) for write, cells in zip(writers, columns, strict=False))
        items = list(map(template.__mod__, zip(*values, strict=True)))
        for at in range(len(items)) if table.odd else ():
            if count + at in table.odd:
                items[at] = ",".join([*map(quote, table.odd[count + at]), items[at]])
        count += len(items)
        pieces.append(",".join(items))
    rows = array_of(pieces)
    return (
        rows if has_keys else object_of([("columns", array_of(map(quote, names))), ("rows", rows)])
    )
