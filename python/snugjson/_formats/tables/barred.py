"""Reads tables with bars between their cells and a rule under the header: Markdown, psql, boxes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from ..form import Form
from ..sniff import HEAD
from ..work import Work
from .header import is_figure, looks_like_names
from .table import Row, Table, form_of, lines_of
from .width import Ruler

_BARS = "|│┃║"
_BAR = re.compile(rf"(?<!\\)[{_BARS}]")
# Dashes and joints, in ASCII or from the box-drawing block.
_RULE = re.compile(r"(?=[-=+|: \u2500-\u257f]++\Z)(?=.*[-=─━═])(?=.*[|+\u250c-\u257f])").match
# A line that opens as a rule does, up to its first joint.
_JOINT = re.compile(r"\n[ |+:\u250c-\u254f\u2551-\u257f]*+[-=─━═]++[ :]*+[|+┼╇╪╬]")
_HEADING = re.compile(r"#{1,6} ++(.+)")
# An empty anchor, a link within the page, or an escape. They show as the group, or as nothing.
_MARKUP = re.compile(
    r'<a (?:name|id)="[^"<]*+"></a>|\[((?:[^\[\]\\]|\\[_*])++)\]\(#[^()\[\s]*+\)|\\(\|)'
)
_ANCHOR = re.compile(r'<a (?:name|id)="[^"<]*+"></a>|\]\(#[^()\[\s]*+\)')
# What DuckDB and Polars print under the names.
_TYPE = re.compile(
    r"---|(?:u?int|[iuf](?=\d)|float|double|decimal|bool|varchar|str|date|time|list|blob|uuid).*"
)
_MOST_HEADER_LINES = 6
# Windows leaves the last of its 80 columns empty.
_NARROWEST_TERMINAL = 79


def read(text: str, work: Work) -> Form | None:
    if not _JOINT.search(text, 0, HEAD):
        return None
    lines = lines_of(text)
    parts: list[Table | str] = []
    at = 0
    has_anchors = False
    while at < len(lines):
        if not _heads_a_table(lines, at):
            parts.append(lines[at])
            at += 1
            continue
        top, is_boxed = _top_of_header(parts, lines[at])
        columns = _Columns(lines[at], lines[at + 1], is_boxed=is_boxed)
        end = _end_of_table(lines, at, columns)
        names, others = columns.names(lines[at - top : at + 1])
        table = Table(names, columns.rows(lines[at + 2 : end]), work) if names else None
        if table and table.is_regular():
            parts[len(parts) - top - is_boxed :] = others
            table.title = _take_heading(parts) or table.title
            parts.append(table)
            has_anchors |= columns.is_markdown and any(map(_ANCHOR.search, lines[at + 2 : end]))
        else:
            parts += lines[at:end]
        at = end
    form = form_of(parts, text, work)
    if form and has_anchors:
        # A backslash tells the test that the words on both sides may be joined.
        source = _ANCHOR.sub(r"\\", text)
        return form._replace(notice=f"{form.notice}, without its anchors", source=source)
    return form


class _Columns:
    """Splits the lines of one table as its header is split."""

    def __init__(self, header: str, rule: str, *, is_boxed: bool) -> None:
        self.is_boxed = is_boxed
        self._is_psql = not is_boxed and ("+" in rule or "┼" in rule)
        self.is_markdown = not is_boxed and not self._is_psql
        self._ruler = Ruler()
        self._width = len(rule.strip())
        # Rich, which draws a heavy head, folds cells at the terminal's edge with no rule below.
        self._may_fold = rule.lstrip().startswith("┡") and self._width >= _NARROWEST_TERMINAL
        self._bars = [bar.start() for bar in _BAR.finditer(self._ruler.spread(header))]
        # Bars at the edges of a line have no cell outside them.
        edges = rule.strip() if self._is_psql else header.strip()
        self._has_left_edge, self._has_right_edge = edges[0] in _BARS, edges[-1] in _BARS
        self._count = len(self._bars) + 1 - self._has_left_edge - self._has_right_edge

    def split(self, line: str) -> list[str] | None:
        """A line's cells with their padding, or None if they are not the header's."""
        is_plain = line.isascii() and "\\" not in line
        cells = line.split("|") if is_plain else _BAR.split(line)
        if len(cells) > len(self._bars) + 1 and not self.is_markdown:
            # Only Markdown escapes a bar in a value. Elsewhere the header shows which are borders.
            for spread in (line, self._ruler.spread(line)):
                if all(_BAR.match(spread, at) for at in self._bars):
                    spans = pairwise([-1, *self._bars, len(spread)])
                    cells = [self._ruler.gather(spread[start + 1 : end]) for start, end in spans]
        if len(cells) != len(self._bars) + 1:
            return None
        first = int(self._has_left_edge)
        inner, outer = (
            cells[first : first + self._count],
            cells[:first] + cells[first + self._count :],
        )
        return None if "".join(outer).strip() else inner

    def names(self, lines: list[str]) -> tuple[list[str], list[str]]:
        """The names, from all lines of a header, and those of its lines that hold none."""
        layers: list[list[str]] = []
        others = []
        for line in lines:
            cells = [cell.strip() for cell in self.split(line) or ()]
            if not cells or (layers and all(map(_TYPE.fullmatch, filter(None, cells)))):
                others.append(line)
            else:
                layers.append(cells)
        return [" ".join(filter(None, words)) for words in zip(*layers, strict=True)], others

    def rows(self, lines: list[str]) -> Iterator[Row]:
        if self.is_markdown:
            # A row of Markdown may be all dashes, as its rule is.
            for line in lines:
                cells = self.split(line)
                may_have_markup = "[" in line or "<" in line or "\\" in line
                read = _without_markup if may_have_markup else str.strip
                yield list(map(read, cells)) if cells else line
        elif self._is_psql:
            yield from self._psql_rows([line for line in lines if not _RULE(line)])
        else:
            runs = [list(run) for is_rule, run in groupby(lines, _is_rule) if not is_rule]
            for run in runs:
                # A grid has a rule after every row, so a line with no first cell carries one on.
                is_row = len(runs) > 2 and all(map(self._lacks_first_cell, run[1:]))
                yield from [self._joined(run, "")] if is_row else self._box_rows(run)

    def _lacks_first_cell(self, line: str) -> bool:
        cells = self.split(line)
        return bool(cells and not cells[0].strip())

    def _psql_rows(self, lines: list[str]) -> Iterator[Row]:
        """psql ends a cell's line with `+`, where its padding would be, if the cell goes on."""
        held: list[str] = []
        for line, below in zip_longest(lines, lines[1:], fillvalue=""):
            held.append(line)
            # The last cell has no padding, so a `+` short of the table's edge is its value's own.
            is_marked = line.endswith("+") and len(self._ruler.spread(line)) >= self._width
            goes_on = "+|" in line or (is_marked and self._lacks_first_cell(below))
            if not goes_on or not below:
                yield self._joined(held, "+")
                held = []

    def _box_rows(self, lines: list[str]) -> Iterator[Row]:
        """A line with no first cell, or no other, may carry on the row above. Both stay text."""
        held: list[str] = []
        row: Row = ""
        for line in lines:
            cells = [cell.strip() for cell in self.split(line) or ()]
            is_sparse = cells and (not cells[0] or (len(cells) > 2 and not any(cells[1:])))
            if is_sparse or (self._may_fold and held and self._is_folded(held[-1], line)):
                held.append(line)
                row = line
                continue
            yield from [row] if len(held) == 1 else held
            held, row = [line], cells or line
        yield from [row] if len(held) == 1 else held

    def _is_folded(self, above: str, line: str) -> bool:
        """Whether some cells have ended, and the others have words that did not fit above."""
        pairs = list(zip(self.split(above) or (), self.split(line) or (), strict=False))
        return any(top.strip() and not cell.strip() for top, cell in pairs) and all(
            top.strip()
            and not is_figure(top.strip())
            and len(f" {top.strip()} {cell.split()[0]} ") > len(top)
            for top, cell in pairs
            if cell.strip()
        )

    def _joined(self, lines: list[str], mark: str) -> Row:
        """One row from the lines that it takes. All but the last may end a cell with `mark`."""
        layers = [cells for line in lines if (cells := self.split(line))]
        if len(layers) < len(lines):
            return "\n".join(lines)
        if len(layers) == 1:
            return list(map(str.strip, layers[0]))
        return [
            "\n".join([*(part.removesuffix(mark).strip() for part in above), last.strip()]).strip()
            for *above, last in zip(*layers, strict=True)
        ]


def _is_rule(line: str) -> bool:
    """A row of dashes in a box has spaces beside its bars, and a rule has none."""
    return bool(_RULE(line)) and not all(f"{bar} " in line for bar in line.strip()[0])


def _heads_a_table(lines: list[str], at: int) -> bool:
    return bool(
        at + 1 < len(lines)
        and _RULE(lines[at + 1])
        and _BAR.search(lines[at])
        and not _RULE(lines[at])
    )


def _top_of_header(above: Sequence[Table | str], header: str) -> tuple[int, bool]:
    """How many lines above its last a header has, and whether the lid of a box is over them."""
    for count, part in enumerate(reversed(above[-_MOST_HEADER_LINES:])):
        if not isinstance(part, str):
            break
        if _is_rule(part):
            return count, True
        if not _BAR.search(part) or header.lstrip()[0] not in _BARS:
            break
    return 0, False


def _end_of_table(lines: list[str], header: int, columns: _Columns) -> int:
    """At a line with no bar, at the lid of another box, or at other names over their rule."""
    end = header + 2
    while end < len(lines) and (_BAR.search(lines[end]) or _RULE(lines[end])):
        if columns.is_boxed:
            if end > header + 2 and _is_rule(lines[end]) and _is_rule(lines[end - 1]):
                break
        elif _heads_a_table(lines, end) and "---" in lines[end + 1]:
            names = _BAR.split(lines[end].strip(f" {_BARS}"))
            if looks_like_names(names):
                break
        end += 1
    return end


def _take_heading(parts: list[Table | str]) -> str | None:
    """Removes a Markdown heading from the end of `parts`, and gives its text."""
    while parts and parts[-1] == "":
        parts.pop()
    if parts and isinstance(parts[-1], str) and (heading := _HEADING.fullmatch(parts[-1])):
        parts.pop()
        return heading[1].strip()
    return None


def _without_markup(cell: str) -> str:
    """A Markdown cell without what only serves to find one's way about its page."""
    return _MARKUP.sub(lambda it: (it[1] or it[2] or "").replace("\\", ""), cell).strip()
