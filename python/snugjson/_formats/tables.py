"""What the readers of tables share: which headers and rows to believe, and how to write them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from .form import LONGEST_FORM, LimitError, array_of, distinct, is_aside, object_of, quote, scalar

# A row's cells or, where they do not match the header, its text.
Row: TypeAlias = Sequence[str] | str

# Fewer rows than this may agree by chance.
_FEWEST_ROWS = 3
# A table may have one odd row in this many.
_ROWS_PER_ODD_ROW = 10
# How many rows a header is compared with.
_SAMPLE = 50
# Names such as `id`, `Price (USD)`, `%CPU`, `52 Week Low` and `count(*)`, but no date, URL or code.
_NAME = re.compile(
    r"(?=.{1,120}\Z)(?![0-9]++[-/:.][0-9])(?!.*://)(?=.*[A-Za-z\x80-\U0010ffff]|[#%]\Z)"
    r"(?:[^(){}\[\]=;\"]|\([^()]*+\)|\[[^\[\]]*+\])++",
    re.DOTALL,
)
_PERIOD = re.compile(r"(?:19|20)[0-9]{2}(?:-[0-9]{2}){0,2}")
_DIGITS = re.compile(r"[0-9]+")
_LETTERS = re.compile(r"[A-Za-z]+")


class Table(NamedTuple):
    names: Sequence[str]
    rows: list[Row]
    title: str = "rows"

    def body(self) -> list[Row]:
        """The rows up to the last that matches the header. Those after it are a footer."""
        end = len(self.rows)
        while end and isinstance(self.rows[end - 1], str):
            end -= 1
        return self.rows[:end]

    def is_regular(self) -> bool:
        body = self.body()
        return len(body) > sum(isinstance(row, str) for row in body) * (_ROWS_PER_ODD_ROW - 1)

    def with_footer(self) -> list["Table | str"]:
        """The table without its footer, and then the footer's lines."""
        body = self.body()
        return [self._replace(rows=body), *map(str, self.rows[len(body) :])]

    def sample(self) -> list[tuple[str, ...]]:
        """Each column's name and first cells."""
        rows = (row for row in self.rows[:_SAMPLE] if not isinstance(row, str))
        return list(zip(self.names, *rows, strict=True))

    def header_is_a_row(self) -> bool:
        """Whether a name comes again in its column, or is numbered as its cells are."""
        for name, *cells in self.sample():
            # `top` has a column named S, where S stands for sleeping.
            if len(name) > 1 and name in cells:
                return True
            if _DIGITS.search(name) and not _PERIOD.fullmatch(name):
                shapes = list(map(_shape, cells))
                if shapes.count(_shape(name)) * 2 > len(cells):
                    return True
        return False

    def has_column_of_figures(self) -> bool:
        """Whether a name with no digit heads cells that have one: the mark of a true header."""
        return any(
            name and not _DIGITS.search(name) and cells and all(map(_DIGITS.search, cells))
            for name, *column in self.sample()
            for cells in [list(filter(None, column))]
        )


def _shape(text: str) -> str:
    return _LETTERS.sub("a", _DIGITS.sub("0", text))


def is_header(cells: Sequence[str]) -> bool:
    """Whether the cells could name columns. Some may be blank, and several may be years."""
    named = [cell for cell in map(str.strip, cells) if cell]
    if len(named) < 2 or len(named) * 2 < len(cells) or not _NAME.fullmatch(named[0]):
        return False
    others = [name for name in named if not _NAME.fullmatch(name)]
    return len(others) != 1 and all(map(_PERIOD.fullmatch, others))


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def write(parts: Sequence[Table | str], input_length: int) -> str | None:
    """The JSON of tables and the lines around them, or None if the lines are too much of it.

    A table alone is a list of objects. Anything more is an object with the parts in their order.
    """
    tables = [part for part in parts if isinstance(part, Table)]
    outside = sum(len(part) for part in parts if isinstance(part, str))
    if sum(len(table.rows) for table in tables) < _FEWEST_ROWS or not is_aside(
        outside, input_length
    ):
        return None
    if sum(len(it.rows) * sum(len(name) + 4 for name in it.names) for it in tables) > LONGEST_FORM:
        raise LimitError(f"the table is larger than {LONGEST_FORM >> 20} MiB as JSON")
    titles, values, lines = [], [], []
    for part in [*parts, None]:
        if isinstance(part, str):
            lines.append(part.rstrip())
            continue
        if (text := "\n".join(lines)).strip():
            titles.append("text")
            values.append(quote(text.strip("\n")))
        lines.clear()
        if part:
            titles.append(part.title)
            values.append(_items(part))
    if titles == ["rows"]:
        return values[0]
    return object_of(zip(distinct(titles), values, strict=True))


def _items(table: Table) -> str:
    names = distinct(name.strip() or f"column{at}" for at, name in enumerate(table.names, 1))
    template = object_of((name.replace("%", "%%"), "%s") for name in names)
    return array_of(
        quote(row) if isinstance(row, str) else template % tuple(map(scalar, row))
        for row in table.rows
    )
