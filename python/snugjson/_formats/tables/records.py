"""Splits lines of separated values into records, with `csv`."""

import csv
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple, TypeAlias

from ..work import Work


def _own_csv() -> Any:
    """The limit on a cell's length belongs to an instance of the module, so we load our own.

    That of `import csv` is the whole process's: others may set it, and may rely on it.
    """
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_CSV = _own_csv()


class Dialect(NamedTuple):
    separator: str
    # Whether a space follows each separator, as it does in prose and code.
    is_spaced: bool
    # Programs that print tabs seldom quote, and a cell may then open with a quotation mark.
    is_quoted: bool = True
    # Databases put a backslash before a quotation mark in a cell.
    is_escaped: bool = False


# A record's cells, or None if its quotes are broken; its first line; and the line after its last.
Record: TypeAlias = tuple[list[str] | None, int, int]


def records(lines: list[str], start: int, dialect: Dialect, work: Work) -> Iterator[Record]:
    """The records from the line at `start` on, blank ones too."""
    while start < len(lines):
        first = start
        reader = _CSV.reader(
            map(lines.__getitem__, range(first, len(lines))),
            delimiter=dialect.separator,
            quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
            escapechar="\\" if dialect.is_escaped else None,
            skipinitialspace=dialect.is_spaced,
            strict=True,
        )
        try:
            for cells in reader:
                end = first + reader.line_num
                yield cells, start, end
                start = end
        except _CSV.Error as error:
            end = first + reader.line_num
            work.spend(sum(map(len, lines[start:end])), "the CSV's broken quotes")
            # A stray quote spoils only its line. But the rest of a cell that breaks off is no rows.
            end = end if "end of data" in str(error) else start + 1
            yield None, start, end
            start = end


def is_blank(cells: list[str] | None) -> bool:
    return cells is not None and not "".join(cells).strip()


def possible_lengths(width: int) -> range:
    """How many cells a row may have, if only empty ones at its end are missing or extra."""
    return range(width // 2 + 1 if width > 3 else width, sys.maxsize)


def fits(cells: list[str], width: int, lengths: range) -> bool:
    return len(cells) in lengths and not any(cells[width:])


def padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def filled_width(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)
