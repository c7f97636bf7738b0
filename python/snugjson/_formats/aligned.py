"""Reads tables whose columns are lined up with spaces, as `kubectl`, `ps` and `pip` print them."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from .form import Form, is_aside, is_literal
from .sniff import HEAD, TITLE_LINES
from .tables import Row, Table, is_header, lines_of, write

_GAP = re.compile(r" {2,}")
# Runs of dashes with spaces between them or, from `dpkg`, runs of `=` with dashes between them.
_RULE = re.compile(r" *+[-=─]++(?: ++[-=─]++)++ *+|\+++(?:-=++)++")
_RULE_RUN = re.compile(r"[+=]+|(?<![+=])[-─]+")
_INK = bytes(byte != ord(" ") for byte in range(256))
_INK_RUN = re.compile(b"\x01+")
# No wider header is believed, which bounds the work for each row.
_WIDEST = 2000
# How many runs of lines may stand above the first table.
_TITLE_BLOCKS = 3


def read(text: str) -> Form | None:
    # Listings also have columns. A look at the start spares splitting all of a long one.
    first_blocks = islice(_blocks(text[:HEAD]), _TITLE_BLOCKS + 1)
    if not any(isinstance(part, Table) for block in first_blocks for part in _split(block)):
        return None
    parts: list[Table | str] = []
    outside = seen = 0
    for block in _blocks(text):
        found = _split(block)
        parts += [*found, ""]
        outside += sum(len(part) for part in found if isinstance(part, str))
        seen += sum(map(len, block))
        if outside > HEAD and not is_aside(outside, seen):
            return None
    form = write(parts, len(text))
    return Form("table", form, "table shown as JSON") if form else None


def _blocks(text: str) -> Iterator[list[str]]:
    """The runs of lines between blank ones."""
    block: list[str] = []
    for line in [*lines_of(text), ""]:
        if line.strip():
            block.append(line.rstrip())
        elif block:
            yield block
            block = []


def _split(block: list[str]) -> list[Table | str]:
    """A block as a table with the lines above and below it, or else as lines."""
    for at, (header, below) in enumerate(pairwise(block[: TITLE_LINES + 2])):
        if len(header) > _WIDEST:
            break
        if _RULE.fullmatch(below):
            table = _ruled(header, below, block[at + 2 :])
        elif "  " in header.strip() and is_header(_GAP.split(header.strip())):
            table = _unruled(header, block[at + 1 :])
        else:
            continue
        if table:
            return [*block[:at], *table.with_footer()]
        break
    return [*block]


def _is_too_sparse(columns: int, lines: list[str]) -> bool:
    """More cells than characters make no table, and would take more than linear time."""
    return columns * len(lines) > sum(map(len, lines))


def _ruled(header: str, rule: str, lines: list[str]) -> Table | None:
    starts = [0, *(run.start() for run in _RULE_RUN.finditer(rule) if run.start())]
    if rule.startswith(" "):
        del starts[1]
    if _is_too_sparse(len(starts), lines) or isinstance(names := _cells(header, starts), str):
        return None
    # `dpkg` draws lines up to its legend where the name of its status column would be.
    names = ["Status" if name == "||/" else name for name in names]
    table = Table(
        names, [line if _RULE.fullmatch(line) else _cells(line, starts) for line in lines]
    )
    return table if table.is_regular() else None


def _unruled(header: str, lines: list[str]) -> Table | None:
    """With no rule, the header has to look like one: in capitals, or over a column of figures."""
    for table in _readings(header, lines):
        if (
            is_header(table.names)
            and not any("  " in name for name in table.names)
            and table.is_regular()
            and not table.header_is_a_row()
            and (header.isupper() or (len(table.names) > 2 and table.has_column_of_figures()))
        ):
            return table
    return None


def _readings(header: str, lines: list[str]) -> Iterator[Table]:
    """By position, then by gaps, then by words. Wide values push the columns after them aside."""
    # A line with no gap, such as a warning, is no row, and must not hide the columns.
    starts = _column_starts(header, [line for line in lines if "  " in line])
    names, groups, words = _cells(header, starts), _GAP.split(header.strip()), header.split()
    # Where single spaces part some names, they part all: `RSS TTY` is two columns that touch.
    if header.isupper() and len(groups) < len(starts) < len(words):
        yield _by_words(words, lines)
    if not isinstance(names, str) and not _is_too_sparse(len(starts), lines):
        yield Table(names, [_cells(line, starts) if "  " in line else line for line in lines])
    yield Table(groups, [_by_gaps(line, len(groups)) for line in lines])
    if header.isupper():
        yield _by_words(words, lines)


def _column_starts(header: str, lines: list[str]) -> list[int]:
    """Where columns start, from the positions that are blank in every line."""
    width = len(header) + 1
    names = _ink(header, width).to_bytes(width, "little")
    ink = 0
    for line in lines:
        ink |= _ink(line, width)
    cells = ink.to_bytes(width, "little")
    both = (ink | _ink(header, width)).to_bytes(width, "little")
    starts: list[int] = []
    end = 0
    # A run under no name, with a gap on its left, is the first word of a column aligned right.
    is_pending = False
    for run in _INK_RUN.finditer(both):
        is_named, is_filled = 1 in names[slice(*run.span())], 1 in cells[slice(*run.span())]
        is_close = run.start() == end + 1
        # A run that has only a name or only cells, one space on, is a further word of its column.
        if not starts or not (is_close and (is_pending or not (is_named and is_filled))):
            starts.append(run.start() if starts else 0)
            is_pending = not is_named and len(starts) > 1
        is_pending = is_pending and not is_named
        end = run.end()
    return starts[: len(starts) - is_pending]


def _ink(line: str, width: int) -> int:
    """A number with a byte for each position of `line`, which is 1 where it is not blank."""
    return int.from_bytes(line[:width].encode("ascii", "replace").translate(_INK), "little")


def _cells(line: str, starts: list[int]) -> Row:
    # Letters that are two columns wide shift a row's positions, but not its gaps.
    if not line.isascii() and not isinstance(cells := _by_gaps(line, len(starts)), str):
        return cells
    if any(line[start - 1 : start].strip() for start in starts[1:]):
        return _by_gaps(line, len(starts))
    return [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]


def _by_gaps(line: str, count: int) -> Row:
    cells = _GAP.split(line.strip())
    return cells if len(cells) == count else line


def _by_words(names: list[str], lines: list[str]) -> Table:
    """One word a column, and the rest in the last. A row must have numbers where most rows do."""
    split = [line.split(None, len(names) - 1) for line in lines]
    whole = [cells for cells in split if len(cells) == len(names)]
    numeric = [
        at
        for at, column in enumerate(zip(*whole, strict=True))
        if sum(is_literal(cell) is not None for cell in column) * 2 > len(column)
    ]

    def is_row(cells: list[str]) -> bool:
        return len(cells) == len(names) and all(cells[at][0].isdigit() for at in numeric)

    pairs = zip(lines, split, strict=True)
    return Table(names, [cells if numeric and is_row(cells) else line for line, cells in pairs])
