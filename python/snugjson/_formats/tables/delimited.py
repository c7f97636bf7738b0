"""Reads values that are separated by commas, tabs, semicolons or bars."""

import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from ..form import Form
from ..work import Work
from .delimited_header import Header, HeaderFinder, heads
from .header import figure_columns, is_figure, is_placeholder
from .records import filled_width, fits, is_blank, padded, possible_lengths, records
from .table import SAMPLE, Row, Table, form_of

# The first header is looked for in this many characters, so that a wrong guess costs little.
_START = 64 << 10
# Two columns and no more rows than this, above a wider table, are facts about that table.
_MOST_FACTS = 12
# The line by which a file tells Excel its separator.
_DIRECTIVE = re.compile(r"\Asep=.\r?\n")
# A table can hold no zero, and no input has a surrogate, so one stands in for the other.
_ZERO = "\udfff"


def read(text: str, work: Work) -> Form | None:
    cells = _DIRECTIVE.sub("", text).replace("\0", _ZERO)
    # Where the start ends inside a quoted cell, it may hold too few rows.
    start = cells if cells.count('"', 0, _START) % 2 else cells[:_START]
    header = HeaderFinder(_lines(start), work).first()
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


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _best_reading(sheet: "_Sheet", header: Header, text: str) -> tuple[list[Table | str], str]:
    """Other ways to quote are tried only if the usual one leaves odd rows, or may hide some."""
    dialect = header.dialect
    # A backslash before anything else is a value's own, and would be lost.
    is_escaped = '\\"' in text and "\\" not in text.replace("\\\\", "").replace('\\"', "")
    others = [dialect._replace(is_escaped=True)] * is_escaped
    others += [dialect._replace(is_quoted=False)] * (dialect.separator == "\t" and '"' in text)
    best = sheet.parts(header)
    for other in others:
        odd = _odd_length(best[0])
        # Two stray quotation marks make one cell of the rows between them, and leave none odd.
        may_hide_rows = not other.is_quoted and any(
            isinstance(part, Table) and part.has_rows_in_a_cell() for part in best[0]
        )
        if odd or may_hide_rows:
            reading = sheet.parts(header._replace(dialect=other))
            best = reading if _odd_length(reading[0]) < odd + may_hide_rows else best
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
        self._lines = _lines(text)
        self._finder = HeaderFinder(self._lines, work)
        self._work = work
        self._repeats: list[str] = []
        self._next: Header | None = None

    def parts(self, first: Header) -> tuple[list[Table | str], str]:
        """The tables and the lines around them, and the headers that came again."""
        separator = first.dialect.separator
        parts: list[Table | str] = []
        header: Header | None = first
        self._repeats, done = [], 0
        while header:
            parts += (line.rstrip("\r\n" + separator) for line in self._lines[done : header.start])
            self._next = None
            table = Table(header.names, self._rows(header), self._work)
            following = self._next
            done = following.start if following else len(self._lines)
            is_facts = (
                following is not None
                and filled_width(header.names) == 2 < filled_width(following.names)
                and table.whole_count <= _MOST_FACTS
            )
            if (
                table.is_regular()
                and heads(header.names, table.sample, header.dialect)
                and not is_facts
            ):
                parts.append(table)
            else:
                done = header.start
            header = following
        parts += (line.rstrip("\r\n" + separator) for line in self._lines[done:])
        return parts, "\n".join(self._repeats)

    def _rows(self, header: Header) -> Iterator[Row]:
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
            if not (cells and cells[0].strip()) and is_blank(cells):
                is_after_blank = True
                continue
            if cells == names:
                # Files that were joined repeat their header.
                self._repeats += cells
                continue
            is_odd = not cells or len(cells) != width
            is_marked = not cells or is_odd or is_after_blank or cells[0] == names[0] != ""
            if cells and (is_marked or (watched is not None and cells[watched][:1].isalpha())):
                self._next = self._finder.other(header, cells, start, is_after_blank=is_after_blank)
                if self._next:
                    return
            # A note below a table is padded to its width, as a title is.
            is_note = is_after_blank and width > 2 and not any((cells or [])[1:])
            if cells and is_odd and not dialect.is_spaced and fits(cells, width, lengths):
                cells = padded(cells, width)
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

    def _usual_lengths(self, header: Header) -> range:
        """Some programs leave out a row's last cells if they are empty, and some add empty ones.

        Only a habit counts. A lone row may have lost or gained a separator anywhere.
        """
        width = len(header.names)
        found = records(self._lines, header.end, header.dialect, self._work)
        first = (cells for cells, _, _ in islice(found, SAMPLE * 4))
        lengths = []
        # By how many the rows of the header's width end more often blank than filled.
        blank_lead = 0
        may_be_pushed = False
        for cells in takewhile(lambda it: it != [], first):
            lengths.append(len(cells or ()))
            if cells and len(cells) == width:
                blank_lead += -1 if cells[-1] else 1
            elif cells and len(cells) > width:
                may_be_pushed |= bool(cells[width - 1])
        self._work.spend(sum(lengths), "the CSV's tables")
        possible = possible_lengths(width)

        def is_habit(count: int) -> bool:
            return count > 2 and count * 10 > len(lengths)

        # A blank name among the others may be what makes the rows seem short.
        leaves_out = is_habit(sum(possible.start <= it < width for it in lengths))
        # A separator inside a value pushes a blank last cell out, and the row only seems padded.
        adds = is_habit(sum(it > width for it in lengths)) and not (
            may_be_pushed and blank_lead > 0
        )
        return range(
            possible.start if leaves_out and all(header.names[:-1]) else width,
            possible.stop if adds else width + 1,
        )
