"""Tells whether a row names the columns of the rows below it, or is one of them."""

import re
from collections.abc import Sequence
from itertools import filterfalse, pairwise
from typing import NamedTuple

# What people and programs put where a value is missing, in small letters.
_PLACEHOLDERS = frozenset({"", "-", "--", "?", ".", "\u2013", "\u2014", "\\n", "<none>"}) | {
    "n/a",
    "#n/a",
    "na",
    "nan",
    "nil",
    "none",
    "null",
}
# Names such as `id`, `Price (USD)`, `%CPU`, `52 Week Low` and `count(*)`, but no date, URL or code.
_NAME = re.compile(
    r"(?=.{1,120}\Z)(?![0-9]++[-/:.][0-9])(?!.*://)(?=.*[A-Za-z\x80-\U0010ffff]|[#%]\Z)"
    r"(?:[^(){}\[\]=;\"]|\([^()]*+\)|\[[^\[\]]*+\])++",
    re.DOTALL,
)
_PERIOD = re.compile(r"(?:19|20)[0-9]{2}(?:-[0-9]{2}){0,2}")
# A number, an amount, a date or a time: it opens with a digit, or with a sign and a digit.
is_figure = re.compile(r"[-+\u2212(<>~$€£¥]{0,2} ?\.?[0-9]").match
_DIGITS = re.compile(r"[0-9]+")
_LETTERS = re.compile(r"[A-Za-z]+")
_WORD = re.compile(r"[A-Za-z\xc0-\u1fff\u3040-\U0010ffff]|[#%]\Z")
_LONGEST_NUMBER = 9


class Votes(NamedTuple):
    """How many columns show that a row is a header, and how many that it is data."""

    header: int
    data: int


def is_placeholder(cell: str) -> bool:
    return cell.lower() in _PLACEHOLDERS


def looks_like_names(cells: Sequence[str]) -> bool:
    """Whether the cells could name columns, whatever is below. Some may be blank or years."""
    named = [cell for cell in map(str.strip, cells) if cell]
    if len(named) < 2 or len(named) * 2 < len(cells) or not _NAME.fullmatch(named[0]):
        return False
    periods = 0
    for other in filterfalse(_NAME.fullmatch, named[1:]):
        if not _PERIOD.fullmatch(other):
            return False
        periods += 1
    return periods != 1


def is_header(names: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Any names will do if the columns vote for them. With no votes they must look like names."""
    header, data = votes(names, rows)
    named = [name for name in map(str.strip, names) if name]
    if data or not looks_like_names(names):
        likely = sum(
            bool(_NAME.fullmatch(name) or _PERIOD.fullmatch(name) or name.isdigit())
            for name in named
        )
        return header > data and len(named) * 2 >= len(names) and likely * 2 >= len(named) > 1
    return True


def votes(names: Sequence[str], rows: Sequence[Sequence[str]]) -> Votes:
    """A word over figures is a name. A cell that is like those below it is none."""
    header = data = 0
    counting = _counting(names)
    for at, column in enumerate(zip(names, *rows, strict=True)):
        name, cells = column[0].strip(), _values(column[1:])
        if not cells or is_placeholder(name) or at in counting:
            continue
        if _is_like(name, cells):
            data += 1
        elif _WORD.search(name) and all(
            map(is_figure if _DIGITS.search(name) else _DIGITS.search, cells)
        ):
            header += not is_figure(name)
    return Votes(header, data)


def _values(column: Sequence[str]) -> list[str]:
    return [cell for cell in map(str.strip, column) if cell.lower() not in _PLACEHOLDERS]


def _is_like(name: str, cells: list[str]) -> bool:
    # `top` has a column named S, where S stands for sleeping.
    if name in cells and (len(name) > 1 or name.isdigit()):
        return True
    if not _DIGITS.search(name):
        return False
    if _PERIOD.fullmatch(name):
        return all(_PERIOD.fullmatch(cell) and len(cell) == len(name) for cell in cells)
    if not _WORD.search(name):
        return sum(is_figure(cell) is not None for cell in cells) * 2 > len(cells)
    return list(map(_shape, cells)).count(_shape(name)) * 2 > len(cells)


def _counting(names: Sequence[str]) -> set[int]:
    """The positions of three or more names that count up by one, as rounds and weeks do."""
    numbers = [
        int(name) if name.isascii() and name.isdigit() and len(name) <= _LONGEST_NUMBER else -2
        for name in names
    ]
    steps = {at for at, (this, after) in enumerate(pairwise(numbers)) if this + 1 == after}
    return {at + ahead for at in steps if at + 1 in steps for ahead in range(3)}


def _shape(text: str) -> str:
    return _LETTERS.sub("a", _DIGITS.sub("0", text))


def figure_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """The positions of the columns in which nine values in ten are figures."""
    found = []
    for at, column in enumerate(zip(*rows, strict=True)):
        cells = _values(column)
        if cells and list(map(is_figure, cells)).count(None) * 10 <= len(cells):
            found.append(at)
    return found
