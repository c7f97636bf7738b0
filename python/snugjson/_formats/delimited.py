"""Reads values that are separated by commas, tabs, semicolons or bars."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from .form import Form
from .sniff import TITLE_LINES
from .tables import FEWEST_ROWS, Row, Table, is_header, repeats_header, write

# The header is chosen by this many lines, so that a wrong guess costs little.
_TRIAL_LINES = 200


def read(text: str) -> Form | None:
    lines = io.StringIO(text, newline="").readlines()
    if not (found := _find_header(lines)):
        return None
    start, separator = found
    if not (table := _table(lines[start:], separator)):
        return None
    below: list[str] = []
    while isinstance(last := table.rows[-1], str):
        below.append(last)
        table.rows.pop()
    above = [line.rstrip("\r\n" + separator) for line in lines[:start]]
    form = write([*above, table, *reversed(below)], len(text))
    name = "TSV" if separator == "\t" else "CSV"
    return Form("csv", form, f"{name} shown as JSON") if form else None


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The first line that heads a table, and the separator that gives it the most columns."""
    for start, line in enumerate(lines[: TITLE_LINES + 1]):
        for separator in sorted("\t,;|", key=line.count, reverse=True):
            if separator in line and _table(lines[start : start + _TRIAL_LINES], separator):
                return start, separator
    return None


def _table(lines: list[str], separator: str) -> Table | None:
    records = _records(lines, separator)
    names, _ = next(records, ([], ""))
    if not is_header(names):
        return None
    rows: list[Row] = [
        cells if len(cells) == len(names) else source.rstrip("\r\n")
        for cells, source in records
        if cells != names
    ]
    table = Table(names, rows)
    whole = list(islice((row for row in rows if not isinstance(row, str)), FEWEST_ROWS))
    if len(whole) < FEWEST_ROWS or not table.is_regular() or repeats_header(table):
        return None
    return table


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str], str]]:
    """The cells and the text of each record that is not empty. A broken one has no cells."""
    reader = csv.reader(lines, delimiter=separator, strict=True)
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
