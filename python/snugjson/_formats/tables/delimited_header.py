"""Finds the headers in a file of separated values: the first, and those of further tables."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from ..sniff import TITLE_LINES
from ..work import Work
from .header import figure_columns, is_figure, is_header, is_placeholder, looks_like_names, votes
from .records import (
    Dialect,
    Record,
    filled_width,
    fits,
    is_blank,
    padded,
    possible_lengths,
    records,
)
from .table import FEWEST_ROWS

# How many rows a row is compared with, before it is taken for a header.
_TRIAL_ROWS = 12
_FINDING = "finding the CSV's headers"


class Header(NamedTuple):
    names: list[str]
    dialect: Dialect
    # Its first line, and the first line after it.
    start: int
    end: int
    # The first rows below it that have its width.
    trial: list[list[str]]


class HeaderFinder:
    def __init__(self, lines: list[str], work: Work) -> None:
        self._lines = lines
        self._work = work

    def first(self) -> Header | None:
        """The first line that heads a table, by the separator that gives it the most columns."""
        lines = self._lines
        # The last line of the comments may be the header.
        first = max(len(list(takewhile(lambda line: line.startswith("#"), lines))) - 1, 0)
        filled = (at for at in range(first, len(lines)) if lines[at].strip('\t,;| "\r\n'))
        for start in islice(filled, TITLE_LINES + 1):
            # A name may hold line breaks.
            line = "".join(lines[start : start + 1 + lines[start].count('"') % 2 * TITLE_LINES])
            for separator in sorted(filter(line.count, "\t,;|"), key=line.count, reverse=True):
                if start > first and _is_like(lines[start - 1], lines[start], separator):
                    continue
                is_spaced = lines[start].count(separator + " ") == lines[start].count(separator) > 0
                if header := self._header_at(start, Dialect(separator, is_spaced)):
                    return None if self._is_among_rows(header, first) else header
        return None

    def _is_among_rows(self, header: Header, first: int) -> bool:
        """Whether what seems a header is inside a cell, or is a row like those above it."""
        found = records(self._lines, first, header.dialect, self._work)
        above = list(takewhile(lambda record: record[1] < header.start, found))
        if above and above[-1][2] > header.start:
            return True
        has_alike = any(
            cells and filled_width(cells) == len(header.names) and not cells[0].startswith("#")
            for cells, _, _ in above
        )
        return has_alike and not votes(header.names, header.trial).header

    def _header_at(self, start: int, dialect: Dialect) -> Header | None:
        found = records(self._lines, start, dialect, self._work)
        names, _, end = next(found)
        if not names or sum(map(bool, names)) < 2:
            return None
        self._work.spend(len(names) * _TRIAL_ROWS, _FINDING)
        rows = list(_trial(names, found))
        trial = [padded(cells, len(names)) for cells, _, _ in rows if cells]
        if len(trial) * 2 <= len(rows):
            return None
        lower, _, below = rows[0]
        # Two rows of names, or a title over names, have blanks or repeats.
        may_be_upper = not all(names) or len(set(names)) < len(names) or not (lower and lower[0])
        is_enough = len(trial) > FEWEST_ROWS
        if len(trial) > FEWEST_ROWS + 1 and _names_an_index(names, rows):
            stacked = _stacked(_stacked(names, trial[0]), trial[1])
            return Header(stacked, dialect, start, rows[1][2], trial[2:])
        if lower and is_enough and may_be_upper and _names_too(names, trial[0], trial[1:]):
            are_groups = len(set(names)) < len(names) and len(set(lower)) < len(lower)
            if not lower[0] or are_groups or not (all(names) or all(lower)):
                return Header(_stacked(names, trial[0]), dialect, start, below, trial[1:])
            if not all(names):
                # A title that has several cells.
                return None
        return Header(names, dialect, start, end, trial) if heads(names, trial, dialect) else None

    def other(
        self, above: Header, cells: list[str], start: int, *, is_after_blank: bool
    ) -> Header | None:
        """The header of another table, if `cells` are one. A row of words can look like it."""
        names = [cell.strip() for cell in cells[: filled_width(cells)]]
        if not looks_like_names(names) or len(set(names)) < len(names):
            return None
        self._work.spend(sum(map(len, self._lines[start : start + _TRIAL_ROWS])), _FINDING)
        if not (header := self._header_at(start, above.dialect)):
            return None
        for_header, for_data = votes(header.names, header.trial)
        if for_data or any(
            name in column for name, *column in zip(names, *above.trial, strict=False) if name
        ):
            return None
        shares_a_name = any(map(str.__eq__, filter(None, names), above.names))
        has_other_rows = len(header.names) != len(above.names) or (
            figure_columns(header.trial) != figure_columns(above.trial)
        )
        # Words over figures may also be a row that has no values.
        is_set_apart = shares_a_name or is_after_blank or len(header.names) != len(above.names)
        signs = shares_a_name + is_after_blank + has_other_rows + (for_header > 0)
        return header if signs > 1 and (is_set_apart or _has_turned(above, header)) else None


def _is_like(above: str, line: str, separator: str) -> bool:
    """Whether the line above is a row with as many cells. Most of a title's cells are empty."""
    cells = above.rstrip("\r\n").split(separator)
    is_full = cells.count("") * 4 < len(cells)
    return len(cells) == line.count(separator) + 1 and is_full and not above.startswith("#")


def _trial(names: list[str], found: Iterator[Record]) -> Iterator[Record]:
    """The first rows below `names`, up to what may be another table. Odd ones have no cells."""
    count, has_figures = 0, False
    for cells, start, end in found:
        if is_blank(cells) or cells == names:
            if count >= FEWEST_ROWS:
                return
            continue
        is_suspect = cells and count > 1 and (has_figures or cells[0] == names[0])
        if cells and is_suspect and _are_words(cells):
            return
        is_whole = cells and fits(cells, len(names), possible_lengths(len(names)))
        yield cells if is_whole else None, start, end
        count += 1
        has_figures = has_figures or any(map(is_figure, cells or ()))
        if count == _TRIAL_ROWS:
            return


def _are_words(cells: list[str]) -> bool:
    return looks_like_names(cells) and not any(is_figure(it) or is_placeholder(it) for it in cells)


def _has_turned(above: Header, below: Header) -> bool:
    """Whether a column that had only figures has none, or one that had none has only figures."""
    return any(
        {bool(is_figure(cell)) for cell in before if cell}
        ^ {bool(is_figure(cell)) for cell in after if cell}
        == {True, False}
        for before, after in zip(
            zip(*above.trial, strict=True), zip(*below.trial, strict=True), strict=True
        )
    )


def _names_too(upper: list[str], lower: list[str], rows: list[list[str]]) -> bool:
    """Whether the row below some names is names as well."""
    for_header, for_data = votes(lower, rows)
    is_whole = all(top or bottom for top, bottom in zip(upper[1:], lower[1:], strict=True))
    if for_data or not is_whole:
        return False
    return (for_header > 1 or _are_units(lower, rows)) and not votes(upper, rows).data


def _names_an_index(upper: list[str], rows: list[Record]) -> bool:
    """Whether two rows of names stand over a third, which names only a first column of figures."""
    lower, index, *below = (padded(cells or [], len(upper)) for cells, _, _ in rows)
    return (
        filled_width(index) == 1
        and all(filled_width(row) > 1 for row in below)
        and votes(index, below).header > 0
        and _names_too(upper, lower, below)
    )


def _are_units(cells: list[str], rows: list[list[str]]) -> bool:
    if cells[0] or not all(row[0] for row in rows):
        return False
    figures = figure_columns(rows)
    return all(at in figures and not is_figure(it) for at, it in enumerate(cells) if it)


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Names from two rows. One that spans columns stands only over the first of them."""
    names, group = [], ""
    for top, bottom in zip(map(str.strip, upper), map(str.strip, lower), strict=True):
        group = top or group * (lower.count(bottom) > 1)
        names.append(bottom if group == bottom else f"{group} {bottom}".strip())
    return names


def heads(names: list[str], rows: Sequence[Sequence[str]], dialect: Dialect) -> bool:
    width = max(map(filled_width, [names, *rows]))
    is_open_ended = width < len(names)
    names, rows = names[:width], [row[:width] for row in rows]
    if not is_header(names, rows):
        return False
    columns = list(zip(names, *rows, strict=True))
    # Indented code has tabs, and a list in code ends its lines with commas.
    if dialect.is_spaced or not any(columns[0]) or is_open_ended or not names[-1].strip():
        return width > 2 and votes(names, rows).header > 0
    # Two columns of words, with few values twice, may as well have no header.
    has_repeats = any(len(set(it)) * 2 <= len(it) for it in columns)
    return width > 2 or has_repeats or votes(names, rows).header > 0
