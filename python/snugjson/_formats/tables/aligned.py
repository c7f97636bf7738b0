"""Reads tables whose columns are lined up with spaces, as `kubectl`, `ps` and `pip` print them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from ..form import Form, is_aside
from ..sniff import HEAD, TITLE_LINES
from ..work import Work
from .header import is_figure, is_placeholder, looks_like_names, votes
from .layout import Layout
from .table import Row, Table, form_of, lines_of

_GAP = re.compile(r" {2,}")
# Runs of dashes with spaces between them or, from `dpkg`, runs of `=` with dashes between them.
_RULE = re.compile(r" *+[-=─━]++(?: ++[-=─━]++)++ *+|\+++(?:-=++)++")
_DASHES = "-=─━"
_LINE_OF_DASHES = re.compile(r" *+[-=─━]{3,}+")
_FIGURE_IN_LINE = re.compile(r"(?<![^ ])[-+]?[0-9]")
_DIGIT = re.compile("[0-9]")
# No wider header is believed, which bounds the work for each row.
_WIDEST = 2000
# How many runs of lines may stand above the first table.
_TITLE_BLOCKS = 3
_TAB = 8
_TRYING = "finding the table's columns"


def read(text: str, work: Work) -> Form | None:
    # Listings also have columns. A look at the start spares splitting all of a long one.
    first_blocks = islice(_blocks(text[: text.find("\n", HEAD) + 1 or None]), _TITLE_BLOCKS + 1)
    if not any(isinstance(part, Table) for block in first_blocks for part in _parts(block, work)):
        return None
    parts: list[Table | str] = []
    repeats: list[str] = []
    outside = seen = 0
    for block in _blocks(text):
        found = list(_parts(block, work, repeats))
        parts += [*found, ""]
        outside += sum(len(part) for part in found if isinstance(part, str))
        seen += sum(map(len, block))
        if outside > HEAD and not is_aside(outside, seen):
            return None
    form = form_of(parts, text, work)
    return form and form._replace(repeats="\n".join(repeats))


def _blocks(text: str) -> Iterator[list[str]]:
    """The runs of lines between blank ones."""
    lines = map(str.rstrip, lines_of(text))
    return (list(block) for is_filled, block in groupby(lines, bool) if is_filled)


def _parts(block: list[str], work: Work, repeats: list[str] | None = None) -> Iterator[Table | str]:
    """A block as its tables and the lines around them. Headers that come again go to `repeats`."""
    start = lines_above = 0
    has_failed = False
    while start + 1 < len(block) and lines_above <= TITLE_LINES:
        header, below = block[start : start + 2]
        rule = below if _RULE.fullmatch(below) else None
        if len(header) <= _WIDEST and not _RULE.fullmatch(header) and (rule or _could_head(header)):
            first = start + 1 + bool(rule or _LINE_OF_DASHES.fullmatch(below))
            end = _end_of_table(block, first, header, rule)
            lines = [line for line in block[first:end] if line != header and line != rule]
            # Such a header needs a column of figures. Most listings of files are done with here.
            is_hopeless = not (rule or header.isupper() or any(map(_DIGIT.search, lines)))
            table = None if is_hopeless else _table(header, rule, lines, work)
            # Below a header that failed stand its rows, and one of them may look like names.
            if table and (rule or _is_believed(header, table, 2 if has_failed else 0)):
                if repeats is not None:
                    repeats += [header] * block[first:end].count(header)
                yield table
                start, lines_above, has_failed = end, 0, False
                continue
            work.spend(sum(map(len, lines)), _TRYING)
            has_failed = True
        yield header
        start, lines_above = start + 1, lines_above + 1
    yield from block[start:]


def _could_head(line: str) -> bool:
    return "  " in line.strip() and looks_like_names(_GAP.split(line.strip()))


def _is_believed(header: str, table: Table, fewest_votes: int) -> bool:
    """With no rule, the header has to look like one: in capitals, or over a column of figures."""
    for_header, for_data = votes(table.names, table.sample)
    is_marked = header.isupper() or (len(table.names) > 2 and for_header > 0)
    return (
        is_marked and looks_like_names(table.names) and not for_data and for_header >= fewest_votes
    )


def _end_of_table(block: list[str], first: int, header: str, rule: str | None) -> int:
    """Where another header stands: over a rule, or with the first name or the capitals of this."""
    first_name = header.split(None, 1)[0]
    opening = header[: header.index(first_name)] + first_name + " "
    by_capitals = header.isupper() and not any(map(str.isupper, block[first : first + 2]))
    for at in range(first, len(block) - 1):
        line = block[at]
        if line != header and line != rule:
            below = block[at + 1]
            is_ruled = below[-1] in _DASHES and _RULE.fullmatch(below)
            is_alike = line.startswith(opening) or (by_capitals and line.isupper())
            if (is_ruled or is_alike) and _is_unlike_rows(line, block[at - 1], below):
                return at
    return len(block)


def _is_unlike_rows(line: str, above: str, below: str) -> bool:
    """Whether a line reads as names, none of which is a value in the rows beside it."""
    return set(line.split()).isdisjoint(above.split() + below.split()) and _is_names(line)


def _is_names(line: str) -> bool:
    return not _FIGURE_IN_LINE.search(line) and _could_head(line)


def _table(header: str, rule: str | None, lines: list[str], work: Work) -> Table | None:
    # More cells than characters make no table, and would take more than linear time.
    if len((rule or header).split()) * len(lines) > sum(map(len, lines)):
        return None
    if "\t" in header:
        work.add_text(sum(line.count("\t") for line in lines) * _TAB, "the table's tabs")
        header, *lines = (line.expandtabs(_TAB) for line in [header, *lines])
    layout = Layout(header, rule, lines)
    if not layout.names:
        return None
    # `dpkg` draws lines up to its legend where the name of its status column would be.
    names = ["Status" if name == "||/" else name for name in layout.names]
    # pandas puts the name of its index on a line of its own.
    if not names[0] and " " not in lines[0]:
        names[0], *lines = lines
    table = Table(names, _rows(layout, lines), work)
    return table if table.is_regular() else None


def _rows(layout: Layout, lines: list[str]) -> Iterator[Row]:
    is_under_a_name_alone = is_after_names = False
    for line in lines:
        row = (
            line
            if is_after_names or (line[-1] in _DASHES and _RULE.fullmatch(line))
            else layout.row(line)
        )
        # A name too long for its column takes a line of its own, and leaves the next with none.
        if is_under_a_name_alone and not isinstance(row, str) and not row[0]:
            row = line
        # Whatever stands below other names does not belong under these.
        if _has_other_names(row, layout.figures):
            row, is_after_names = line, True
        is_under_a_name_alone = " " not in line
        yield row


def _has_other_names(row: Row, figures: Sequence[int]) -> bool:
    """Whether a line has no figure and no gap in its values, where the rows have figures."""
    if not figures:
        return False
    if isinstance(row, str):
        return _is_names(row)
    if is_figure(row[figures[0]]) or any(map(is_placeholder, row)):
        return False
    return len(figures) > 1 and not any(map(is_figure, row)) and len(set(row)) == len(row)
