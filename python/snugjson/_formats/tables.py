"""What the readers of tables share: which rows are believed, and how they are written."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from .form import LONGEST_FORM, LimitError, array_of, distinct, object_of, quote, scalar

# A row's cells or, where they do not match the header, its text.
Row: TypeAlias = Sequence[str] | str

# Fewer rows than this may agree by chance.
FEWEST_ROWS = 3
# A table may have one odd row in this many.
_ROWS_PER_ODD_ROW = 10
# Tables are at least this many fifths of an input that is read as tables.
_LEAST_FIFTHS = 4
# Names such as `id`, `Price (USD)`, `%CPU`, `52 Week Low` and `count(*)`, but no date, URL or code.
_NAME = re.compile(
    r"(?=.{1,80}\Z)(?!\d++[-/:.]\d)(?!.*://)(?=.*[^\W\d_]|[#%]\Z)"
    r"(?:[^(){}\[\]=;\"]|\([^()]*+\)|\[[^\[\]]*+\])++",
    re.DOTALL,
)
_PERIOD = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")


class Table(NamedTuple):
    names: Sequence[str]
    rows: list[Row]
    title: str = "rows"

    def is_regular(self) -> bool:
        odd = sum(isinstance(row, str) for row in self.rows)
        return odd * _ROWS_PER_ODD_ROW <= len(self.rows)


def is_header(cells: Sequence[str]) -> bool:
    """Whether the cells could name columns. Some may be blank, or years after a first name."""
    named = [cell for cell in map(str.strip, cells) if cell]
    return (
        len(cells) > 1
        and len(named) * 2 >= len(cells) + (cells[0].strip() != "")
        and _NAME.fullmatch(named[0]) is not None
        and all(_NAME.fullmatch(name) or _PERIOD.fullmatch(name) for name in named)
    )


def repeats_header(table: Table) -> bool:
    """Whether a name comes again in its own column, which makes the header a row like any other."""
    return any(
        name == cell != ""
        for row in table.rows[:50]
        if not isinstance(row, str)
        for name, cell in zip(table.names, row, strict=True)
    )


def write(parts: Sequence[Table | str], input_length: int) -> str | None:
    """The JSON of tables and the lines around them, or None if the lines are too much of it.

    A table alone is a list of objects. Anything more is an object with the parts in their order.
    """
    members: list[tuple[str, str]] = []
    lines: list[str] = []
    outside = rows = room = 0
    for part in [*parts, None]:
        if isinstance(part, str):
            lines.append(part)
            continue
        if text := "\n".join(lines).strip("\n"):
            members.append(("text", quote(text)))
            outside += len(text)
        lines.clear()
        if part:
            rows += len(part.rows)
            room += len(part.rows) * sum(len(name) + 12 for name in part.names)
            if room > LONGEST_FORM:
                raise LimitError(f"the table is larger than {LONGEST_FORM >> 20} MiB as JSON")
            members.append((part.title, _items(part)))
    if rows < FEWEST_ROWS or (input_length - outside) * 5 < input_length * _LEAST_FIFTHS:
        return None
    titles, values = zip(*members, strict=True)
    return (
        values[0] if titles == ("rows",) else object_of(zip(distinct(titles), values, strict=True))
    )


def _items(table: Table) -> str:
    names = distinct(name.strip() or f"column{at}" for at, name in enumerate(table.names, 1))
    template = object_of((name.replace("%", "%%"), "%s") for name in names)
    return array_of(
        quote(row) if isinstance(row, str) else template % tuple(map(scalar, row))
        for row in table.rows
    )
