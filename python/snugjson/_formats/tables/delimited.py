"""Reads values that are separated by commas, tabs, semicolons or bars."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from ..form import Form
from ..sniff import TITLE_LINES
from ..work import Work
from .header import figure_columns, is_figure, is_header, is_placeholder, looks_like_names, votes
from .records import Dialect, Record, records
from .table import FEWEST_ROWS, SAMPLE, Row, Table, form_of

# The first header is looked for in this many characters, so that a wrong guess costs little.
_START = 64 << 10
# How many rows a row is compared with, before it is taken for a header.
_TRIAL_ROWS = 12
# Two columns and no more rows than this, above a wider table, are facts about that table.
_MOST_FACTS = 12
# The line by which a file tells Excel its separator.
_DIRECTIVE = re.compile(r"\Asep=.\r?\n")
# A table can hold no zero, and no input has a surrogate, so one stands in for the other.
_ZERO = "\udfff"


class _Header(NamedTuple):
    names: list[str]
    dialect: Dialect
    # Its first line, and the first line after it.
    start: int
    end: int
    # The first rows below it that have its width.
    trial: list[list[str]]


def read(text: str, work: Work) -> Form | None:
    cells = _DIRECTIVE.sub("", text).replace("\0", _ZERO)
    header = _Sheet(cells[:_START], work).first_header()
    if not header or _ZERO in "".join(header.names):
        return None
    parts, repeats = _best_reading(_Sheet(cells, work), header, cells)
    if not (form := form_of(parts, cells, work, header.dialect.separator)):
        return None
    if "\0" in text:
        work.add_text(text.count("\0") * len("u0000"), "the table")
        written, source = form.text.replace(_ZERO, "\\u0000"), cells.replace(_ZERO, " ")
        return form._replace(text=written, source=source, repeats=repeats.replace(_ZERO, " "))
    return form._replace(repeats=repeats)


def _best_reading(sheet: "_Sheet", header: _Header, text: str) -> tuple[list[Table | str], str]:
    """Other ways to quote are tried only if the usual one leaves odd rows."""
    dialect = header.dialect
    others = [dialect._replace(is_escaped=True)] * ('\\"' in text)
    others += [dialect._replace(is_quoted=False)] * (dialect.separator == "\t" and '"' in text)
    best = sheet.parts(header)
    for other in others:
        if odd := _odd_length(best[0]):
            reading = sheet.parts(header._replace(dialect=other))
            best = reading if _odd_length(reading[0]) < odd else best
    return best


def _odd_length(parts: list[Table | str]) -> int:
    return sum(
        len(part)
        if isinstance(part, str)
        else sum(len(row) for run in [*part.odd.values(), part.footer] for row in run)
        for part in parts
    )


class _Sheet:
    """A file's lines, read as tables with titles and notes between them."""

    def __init__(self, text: str, work: Work) -> None:
        self._lines = io.StringIO(text, newline="").readlines()
        self._work = work
        self._repeats: list[str] = []
        self._next: _Header | None = None

    def first_header(self) -> _Header | None:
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
                    return None if self._follows_rows(header, first) else header
        return None

    def _follows_rows(self, header: _Header, first: int) -> bool:
        """Whether what seems a header is a row like those above it, for all that shows."""
        separator = header.dialect.separator
        above = [line.rstrip("\r\n" + separator) for line in self._lines[first : header.start]]
        has_alike = any(
            line.count(separator) == len(header.names) - 1 and not line.startswith("#")
            for line in above
        )
        is_inside_quotes = sum(line.count('"') for line in above) % 2 == 1
        return (has_alike or is_inside_quotes) and not votes(header.names, header.trial).header

    def _header_at(self, start: int, dialect: Dialect) -> _Header | None:
        found = records(self._lines, start, dialect, self._work)
        names, _, end = next(found)
        if not names or sum(map(bool, names)) < 2:
            return None
        self._work.spend(len(names) * _TRIAL_ROWS, "finding the CSV's headers")
        rows = list(_trial(names, found))
        trial = [_padded(cells, len(names)) for cells, _, _ in rows if cells]
        if len(trial) * 2 <= len(rows):
            return None
        lower, _, below = rows[0]
        if lower and len(trial) > FEWEST_ROWS and _names_too(names, trial[0], trial[1:]):
            are_groups = len(set(names)) < len(names) and len(set(lower)) < len(lower)
            if not lower[0] or are_groups or not (all(names) or all(lower)):
                return _Header(_stacked(names, trial[0]), dialect, start, below, trial[1:])
            if not all(names):
                # A title that has several cells.
                return None
        return _Header(names, dialect, start, end, trial) if _heads(names, trial, dialect) else None

    def parts(self, first: _Header) -> tuple[list[Table | str], str]:
        """The tables and the lines around them, and the headers that came again."""
        separator = first.dialect.separator
        parts: list[Table | str] = []
        header: _Header | None = first
        self._repeats, done = [], 0
        while header:
            parts += (line.rstrip("\r\n" + separator) for line in self._lines[done : header.start])
            self._next = None
            table = Table(header.names, self._rows(header), self._work)
            following = self._next
            done = following.start if following else len(self._lines)
            is_facts = (
                following is not None
                and _filled_width(header.names) == 2 < _filled_width(following.names)
                and table.whole_count <= _MOST_FACTS
            )
            if (
                table.is_regular()
                and _heads(header.names, table.sample, header.dialect)
                and not is_facts
            ):
                parts.append(table)
            else:
                done = header.start
            header = following
        parts += (line.rstrip("\r\n" + separator) for line in self._lines[done:])
        return parts, "\n".join(self._repeats)

    def _rows(self, header: _Header) -> Iterator[Row]:
        """The rows below `header`. If another table ends them, it is left in `_next`."""
        names, dialect = header.names, header.dialect
        width = len(names)
        # Some programs pad their cells, so that the columns line up.
        is_padded = any(name.endswith("  ") for name in names)
        lengths = self._usual_lengths(header)
        # A word in this column is the cheap sign of a row that may be another header.
        figures = figure_columns(header.trial)
        watched = figures[0] if figures else None
        is_after_blank = False
        for cells, start, end in records(self._lines, header.end, dialect, self._work):
            if not (cells and cells[0].strip()) and _is_blank(cells):
                is_after_blank = True
                continue
            if cells == names:
                # Files that were joined repeat their header.
                self._repeats += cells
                continue
            is_odd = not cells or len(cells) != width
            is_marked = not cells or is_odd or is_after_blank or cells[0] == names[0] != ""
            if cells and (is_marked or (watched is not None and cells[watched][:1].isalpha())):
                self._next = self._other_header(header, cells, start, is_after_blank=is_after_blank)
                if self._next:
                    return
            # A note below a table is padded to its width, as a title is.
            is_note = is_after_blank and width > 2 and not any((cells or [])[1:])
            if cells and is_odd and not dialect.is_spaced and _fits(cells, width, lengths):
                cells = _padded(cells, width)
                is_odd = not all(
                    is_figure(cells[at]) or is_placeholder(cells[at]) for at in figures
                )
            # A header that comes again may differ a little.
            is_names = (
                cells and is_marked and sum(map(str.__eq__, filter(None, cells), names)) * 2 > width
            )
            if not cells or is_note or is_odd or is_names:
                yield "".join(self._lines[start:end]).rstrip("\r\n" + dialect.separator * is_note)
            else:
                yield [cell.rstrip(" ") for cell in cells] if is_padded else cells
            is_after_blank = is_note

    def _usual_lengths(self, header: _Header) -> range:
        """Some programs leave out a row's last cells if they are empty, and some add empty ones.

        Only a habit counts. A lone row may have lost or gained a separator anywhere.
        """
        width = len(header.names)
        found = records(self._lines, header.end, header.dialect, self._work)
        first = (cells for cells, _, _ in islice(found, SAMPLE * 4))
        lengths = [len(cells or ()) for cells in takewhile(lambda it: it != [], first)]
        possible = _possible_lengths(width)

        def is_habit(count: int) -> bool:
            return count > 2 and count * 10 > len(lengths)

        # A blank name among the others may be what makes the rows seem short.
        leaves_out = is_habit(sum(possible.start <= it < width for it in lengths))
        return range(
            possible.start if leaves_out and all(header.names[:-1]) else width,
            possible.stop if is_habit(sum(it > width for it in lengths)) else width + 1,
        )

    def _other_header(
        self, above: _Header, cells: list[str], start: int, *, is_after_blank: bool
    ) -> _Header | None:
        """The header of another table, if `cells` are one. A row of words can look like it."""
        names = [cell.strip() for cell in cells[: _filled_width(cells)]]
        if not looks_like_names(names) or len(set(names)) < len(names):
            return None
        self._work.spend(
            sum(map(len, self._lines[start : start + _TRIAL_ROWS])), "finding the CSV's headers"
        )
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
        if _is_blank(cells) or cells == names:
            if count >= FEWEST_ROWS:
                return
            continue
        is_suspect = cells and count > 1 and (has_figures or cells[0] == names[0])
        if cells and is_suspect and _are_words(cells):
            return
        fits = cells and _fits(cells, len(names), _possible_lengths(len(names)))
        yield cells if fits else None, start, end
        count += 1
        has_figures = has_figures or any(map(is_figure, cells or ()))
        if count == _TRIAL_ROWS:
            return


def _are_words(cells: list[str]) -> bool:
    return looks_like_names(cells) and not any(is_figure(it) or is_placeholder(it) for it in cells)


def _possible_lengths(width: int) -> range:
    """How many cells a row may have, if only empty ones at its end are missing or extra."""
    return range(width // 2 + 1 if width > 3 else width, sys.maxsize)


def _has_turned(above: _Header, below: _Header) -> bool:
    """Whether a column that had only figures has none, or one that had none has only figures."""
    return any(
        {bool(is_figure(cell)) for cell in before if cell}
        ^ {bool(is_figure(cell)) for cell in after if cell}
        == {True, False}
        for before, after in zip(
            zip(*above.trial, strict=True), zip(*below.trial, strict=True), strict=True
        )
    )


def _is_blank(cells: list[str] | None) -> bool:
    return cells is not None and not "".join(cells).strip()


def _fits(cells: list[str], width: int, lengths: range) -> bool:
    return len(cells) in lengths and not any(cells[width:])


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _filled_width(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _names_too(upper: list[str], lower: list[str], rows: list[list[str]]) -> bool:
    """Whether the row below some names is names as well."""
    for_header, for_data = votes(lower, rows)
    is_whole = all(top or bottom for top, bottom in zip(upper[1:], lower[1:], strict=True))
    figures = figure_columns(rows)
    are_units = (
        not lower[0]
        and all(row[0] for row in rows)
        and all(at in figures and not is_figure(it) for at, it in enumerate(lower) if it)
    )
    return (
        (for_header > 1 or are_units) and not for_data and is_whole and not votes(upper, rows).data
    )


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Names from two rows. One that spans columns stands only over the first of them."""
    names, group = [], ""
    for top, bottom in zip(map(str.strip, upper), map(str.strip, lower), strict=True):
        group = top or group * (lower.count(bottom) > 1)
        names.append(bottom if group == bottom else f"{group} {bottom}".strip())
    return names


def _heads(names: list[str], rows: Sequence[Sequence[str]], dialect: Dialect) -> bool:
    width = max(map(_filled_width, [names, *rows]))
    is_open_ended = width < len(names)
    names, rows = names[:width], [row[:width] for row in rows]
    if not is_header(names, rows):
        return False
    columns = list(zip(names, *rows, strict=True))
    has_votes = votes(names, rows).header > 0
    # Indented code has tabs, and a list in code ends its lines with commas.
    if dialect.is_spaced or not any(columns[0]) or is_open_ended or not names[-1].strip():
        return has_votes and width > 2
    # Two columns of words, with few values twice, may as well have no header.
    return has_votes or width > 2 or any(len(set(it)) * 2 <= len(it) for it in columns)
