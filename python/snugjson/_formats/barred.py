"""Reads tables with bars between their cells and a rule under the header: Markdown, psql, boxes."""

import re

from .form import Form
from .sniff import HEAD
from .tables import Row, Table, lines_of, write

_BARS = "|│┃║"
_BAR = re.compile(rf"(?<!\\)[{_BARS}]")
# Dashes and joints, in ASCII or from the box-drawing block.
_RULE = re.compile(r"(?=.*[-=─━═])(?=.*[|+\u250c-\u257f])[-=+|: \u2500-\u257f]++")
_JOINT = re.compile(r"[-=─━═][ :]?[|+┼╇╪╬]")
_HEADING = re.compile(r"#{1,6} ++(.+)")
# An empty anchor, a link within the page, or an escape. They show as the group, or as nothing.
_MARKUP = re.compile(
    r'<a (?:name|id)="[^"<]*+"></a>|\[((?:[^\[\]\\]|\\[_*])++)\]\(#[^()\[\s]*+\)|\\(\|)'
)


def read(text: str) -> Form | None:
    if not _JOINT.search(text, 0, HEAD):
        return None
    lines = lines_of(text)
    parts: list[Table | str] = []
    at = 0
    while at < len(lines):
        if not _heads_a_table(lines, at):
            parts.append(lines[at])
            at += 1
            continue
        end = at + 2
        while end < len(lines) and (_BAR.search(lines[end]) or _RULE.fullmatch(lines[end])):
            end += 1
        # A box may have the columns' types on a line under their names.
        top = at - 1 if at > 1 and _BAR.search(lines[at - 1]) and _is_lid(parts[-2:-1]) else at
        is_boxed = top < at or _is_lid(parts[-1:])
        table = _table(lines[top], lines[at + 1 : end], is_boxed=is_boxed)
        if table.is_regular():
            parts[len(parts) - is_boxed - (at - top) :] = lines[top + 1 : at + 1]
            parts += table._replace(title=_take_heading(parts) or table.title).with_footer()
        else:
            parts += lines[at:end]
        at = end
    form = write(parts, len(text))
    return Form("table", form, "table shown as JSON") if form else None


def _heads_a_table(lines: list[str], at: int) -> bool:
    return bool(
        at + 1 < len(lines)
        and _RULE.fullmatch(lines[at + 1])
        and _BAR.search(lines[at])
        and not _RULE.fullmatch(lines[at])
    )


def _is_lid(parts: list[Table | str]) -> bool:
    """Whether `parts` is one line, and that is the top of a box."""
    return any(isinstance(part, str) and _RULE.fullmatch(part) for part in parts)


def _take_heading(parts: list[Table | str]) -> str | None:
    """Removes a Markdown heading from the end of `parts`, and gives its text."""
    while parts and parts[-1] == "":
        parts.pop()
    if parts and isinstance(parts[-1], str) and (heading := _HEADING.fullmatch(parts[-1])):
        parts.pop()
        return heading[1].strip()
    return None


def _table(header: str, lines: list[str], *, is_boxed: bool) -> Table:
    bars = [bar.start() for bar in _BAR.finditer(header)]
    # Bars at the edges of a line have no cell outside them.
    edges = header.strip()
    inner = slice(edges[0] in _BARS, -1 if edges[-1] in _BARS else None)
    names = [name.strip() for name in _BAR.split(header)[inner]]
    # psql ends a cell's line with `+` if the cell goes on below.
    is_psql = "+" in lines[0] and not is_boxed
    is_markdown = not is_boxed and not is_psql

    def row(line: str) -> Row:
        cells = _BAR.split(line)
        if len(cells) > len(bars) + 1 and all(line[at : at + 1] == header[at] for at in bars):
            # Only Markdown escapes a bar in a value. Elsewhere the header shows which are borders.
            spans = zip([-1, *bars], [*bars, len(line)], strict=True)
            cells = [line[start + 1 : end] for start, end in spans]
        if len(cells) != len(bars) + 1 or (is_psql and "+|" in line):
            return line
        values = list(map(_without_markup if is_markdown else str.strip, cells[inner]))
        is_outside = "".join(cells[: inner.start] + cells[len(values) + inner.start :]).strip()
        # In a box, a line with no first cell carries on the row above it.
        is_wrapped = (is_boxed or is_psql) and not (values and values[0])
        return line if is_outside or is_wrapped else values

    # A row of Markdown may be all dashes, as its rule is.
    body = lines[1:] if is_markdown else [line for line in lines if not _RULE.fullmatch(line)]
    return Table(names, [row(line) for line in body])


def _without_markup(cell: str) -> str:
    """A Markdown cell without what only serves to find one's way about its page."""
    return _MARKUP.sub(lambda it: (it[1] or it[2] or "").replace("\\", ""), cell).strip()
