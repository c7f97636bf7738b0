"""Finds the rows that total the others, which are no items."""

from __future__ import annotations

import re

from snugjson._pure.rules import values as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.values.cell import is_absent, small
from snugjson._pure.values.column import Gap, Kind
from snugjson._pure.values.decide import Typing
from snugjson._pure.values.exact import Number, shifted

_LONGEST_LABEL = 40
# So many of a row's cells are looked at for a label, and so many of its numbers are added up.
_MOST_CELLS = 32
_MOST_COLUMNS = 8
# Sums are compared in millionths, of numbers below this.
_GREATEST = 10**20
# Figures such as 1.2G are rounded, so a total may fall short by one part in this many.
_ROUNDING = 20
# How surely a row is labelled as a total: by a blank, by a word of its label, or by all of it.
_BLANK, _IN_PART, _WHOLLY = 1, 2, 3
_has_letter = re.compile(rb"[A-Za-z]").search


def total_rows(listed: Value) -> list[int]:
    """The positions of the total and the subtotals, if the list opens or ends with one.

    Such a row is labelled as one, or not at all. A number in it adds up the rows above, or all.
    """
    items = listed.children
    if len(items) < 3:
        return []
    for end in (items[-1], items[0]):
        if not _label(end):
            continue
        cells = [cell for cell in _cells(end) if _may_be_sum(cell, end)]
        for cell in cells[:_MOST_COLUMNS]:
            rows = _totals_in(listed, cell if end.is_container else None)
            if end.index in rows:
                return rows
    return []


def _cells(item: Value) -> list[Value]:
    return item.children[:_MOST_CELLS] if item.is_container else [item]


def _may_be_sum(cell: Value, item: Value) -> bool:
    typing = Typing(b"")
    typing.add(cell.text)
    is_id = item.is_object and Name.of(cell.key).id > 0
    return not is_id and typing.finish().kind in (Kind.NUMBER, Kind.CLOCK)


def _label(item: Value) -> int:
    texts = [cell.inside for cell in _cells(item) if cell.is_string]
    first = _cells(item)[:1]
    is_blank = any(is_absent(cell.text) for cell in first) and not any(map(_has_letter, texts))
    return max(_BLANK * is_blank, *map(_says_total, [item.key if item.has_key else b"", *texts]))


def _says_total(text: bytes) -> int:
    if len(text) > _LONGEST_LABEL:
        return 0
    words = small(text).strip(b" :*").removeprefix(b"grand ").split(b" ")
    if words[0] not in rules.TOTAL_WORDS and words[-1] not in rules.TOTAL_WORDS:
        return 0
    return _WHOLLY if len(words) == 1 else _IN_PART


def _totals_in(listed: Value, model: Value | None) -> list[int]:
    """The rows that are totals in the column of the cell `model`, or else as bare values."""
    items = listed.children
    values = [_value(item, model) for item in items]
    typing = Typing(model.key if model and model.has_key else b"")
    if not all(map(typing.add, values)):
        return []
    typing.settle_by(listed)
    column = typing.finish()
    # Each labelled row, with the sum and count of the rows since the one before.
    labelled = []
    total = count = run = run_count = 0
    for item, value in zip(items, values, strict=True):
        key = column.key(value)
        own = 0 if isinstance(key, Gap) else _millionths(key)
        if label := _label(item):
            labelled.append((item.index, label, own, run, run_count))
            run = run_count = 0
        else:
            total, count, run, run_count = total + own, count + 1, run + own, run_count + 1
    return [
        position
        for position, label, own, run, run_count in labelled
        if own
        and count > 1 + (label == _BLANK)
        and (
            abs(own - total) <= count
            or (label != _BLANK and run_count and abs(own - run) <= run_count)
            or (label == _WHOLLY and total > 0 and own * _ROUNDING >= total * (_ROUNDING - 1))
        )
    ]


def _value(item: Value, model: Value | None) -> bytes:
    if model is None:
        return item.text
    for cell in _cells(item) if item.is_container else ():
        if cell.has_key == model.has_key and (
            cell.key == model.key if model.has_key else cell.index == model.index
        ):
            return cell.text
    return b""


def _millionths(key: Number) -> int:
    return int(shifted(key, 6)) if -_GREATEST < key < _GREATEST else 0
