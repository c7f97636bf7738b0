"""Reads values that are separated by commas, tabs, semicolons or bars."""

import csv
import io
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from .form import Form
from .sniff import TITLE_LINES
from .tables import Row, Table, is_header, write

# The header is chosen by this many records, in at most this many characters, so that a wrong guess
# costs little.
_TRIAL_RECORDS = 12
_TRIAL = 32 << 10


class _Dialect(NamedTuple):
    separator: str
    # Programs that print tabs seldom quote, and a cell may then open with a quotation mark.
    is_quoted: bool
    # Whether a space follows each separator, as it does in prose and code.
    is_spaced: bool


def read(text: str) -> Form | None:
    if not (found := _find_header(_lines(text[:_TRIAL]))):
        return None
    start, separator = found
    lines = _lines(text)
    if not (table := _table(lines[start:], separator)):
        return None
    above = [line.rstrip("\r\n" + separator) for line in lines[:start]]
    form = write([*above, *_without_empty_end(table).with_footer()], len(text))
    name = "TSV" if separator == "\t" else "CSV"
    return Form("csv", form, f"{name} shown as JSON") if form else None


def _without_empty_end(table: Table) -> Table:
    """A separator at the end of every line makes no column."""
    rows = table.rows
    if table.names[-1] or any(row[-1] for row in rows if not isinstance(row, str)):
        return table
    return Table(table.names[:-1], [row if isinstance(row, str) else row[:-1] for row in rows])


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The first line that heads a table, and the separator that gives it the most columns."""
    # The last line of the comments may be the header.
    first = max(len(list(takewhile(lambda line: line.startswith("#"), lines))) - 1, 0)
    for start, line in enumerate(lines[first : first + TITLE_LINES + 1], first):
        for separator in sorted((it for it in "\t,;|" if it in line), key=line.count, reverse=True):
            trial = _parse(lines[start:], _dialect(line, separator), _TRIAL_RECORDS)
            if trial and _share_of_whole_rows(trial) > 0.5 and not trial.header_is_a_row():
                follows_a_row = start and _is_like(lines[start - 1], line, separator)
                return None if follows_a_row else (start, separator)
    return None


def _is_like(above: str, header: str, separator: str) -> bool:
    """Whether the line above has as many cells. A spreadsheet's title has only empty ones."""
    cells = above.rstrip("\r\n" + separator).count(separator)
    return cells == header.count(separator) and not above.startswith("#")


def _dialect(header: str, separator: str) -> _Dialect:
    return _Dialect(separator, True, header.count(separator + " ") == header.count(separator))


def _table(lines: list[str], separator: str) -> Table | None:
    dialect = _dialect(lines[0], separator)
    table = _parse(lines, dialect)
    if table and separator == "\t" and any(isinstance(row, str) for row in table.rows):
        unquoted = _parse(lines, dialect._replace(is_quoted=False))
        table = max(table, unquoted or table, key=_share_of_whole_rows)
    if not table or not table.is_regular() or table.header_is_a_row():
        return None
    # Indented code has tabs, and a list in code ends its lines with commas.
    is_doubtful = dialect.is_spaced or not any(table.sample()[0]) or not table.names[-1].strip()
    if is_doubtful and not (len(table.names) > 2 and table.has_column_of_figures()):
        return None
    # Two columns of words, with few values twice, may as well have no header.
    is_pairs = len(table.names) == 2 and all(len(set(it)) * 2 > len(it) for it in table.sample())
    return None if is_pairs and not table.has_column_of_figures() else table


def _share_of_whole_rows(table: Table) -> float:
    return sum(not isinstance(row, str) for row in table.rows) / max(len(table.rows), 1)


def _parse(lines: list[str], dialect: _Dialect, limit: int | None = None) -> Table | None:
    records = _records(lines, dialect)
    names, source = next(records, ([], ""))
    if not is_header(names) or not source.startswith(lines[0]):
        return None
    width = len(names)
    # Files that were joined repeat their header.
    found = [record for record in islice(records, limit) if record[0] != names]
    # Some programs pad their cells, so that the columns line up.
    if any(name.endswith("  ") for name in names):
        found = [([cell.rstrip(" ") for cell in cells], source) for cells, source in found]
    # Others leave out a row's last cells if they are empty. Only a habit is taken for that.
    short = sum(width // 2 < len(cells) < width for cells, _ in found)
    fewest = width // 2 + 1 if width > 3 and short > 2 and short * 10 > len(found) else width

    def odd_row(cells: list[str], source: str) -> Row:
        if len(cells) >= fewest and not any(cells[width:]) and not dialect.is_spaced:
            return (cells + [""] * width)[:width]
        return source.rstrip("\r\n")

    return Table(names, [it[0] if len(it[0]) == width else odd_row(*it) for it in found])


def _records(lines: list[str], dialect: _Dialect) -> Iterator[tuple[list[str], str]]:
    """The cells and the text of each record that is not empty. A broken one has no cells."""
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.is_spaced,
        strict=True,
    )
    start = 0
    while start < len(lines):
        try:
            cells = next(reader)
            is_empty = not "".join(cells).strip()
        except csv.Error:
            cells, is_empty = [], False
        if not is_empty:
            yield cells, "".join(lines[start : reader.line_num])
        start = reader.line_num
