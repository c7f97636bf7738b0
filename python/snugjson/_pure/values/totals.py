"""Finds the rows that total the others, which are no items."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import takewhile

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
# So many rows at either end may sum up the list.
_MOST_END_ROWS = 8
# A mean may be off by one part in this many. Of fewer rows than this, an item may be so by chance.
_MEAN_ROUNDING = 100
_FEWEST_FOR_A_MEAN = 8
# How surely a row is labelled as a total: by a blank, by a word of its label, or by all of it.
_BLANK, _IN_PART, _WHOLLY = 1, 2, 3
_has_letter = re.compile(rb"[A-Za-z]").search


def total_rows(listed: Value) -> list[int]:
    """The positions of the total and the subtotals, if the list opens or ends with one.

    Such a row is labelled as one, or not at all. A number in it adds up the rows above, or all.
    A mean counts as a total does, and so do figures such as `Max` that stand with either.
    """
    items = listed.children
    if len(items) < 3:
        return []
    for inwards in (items[: -_MOST_END_ROWS - 1 : -1], items[:_MOST_END_ROWS]):
        ends = list(takewhile(lambda item: _label(item) or _is_figure(item), inwards))
        models = [
            cell if end.is_container else None
            for end in ends
            if _label(end) or _is_mean(end)
            for cell in _cells(end)
            if _may_be_sum(cell, end)
        ]
        for model in models[:_MOST_COLUMNS]:
            if rows := _totals_in(listed, model, ends):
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
    texts.append(item.key if item.has_key else b"")
    return max(_BLANK * is_blank, *(_says(text, rules.TOTAL_WORDS) for text in texts))


def _name(item: Value) -> bytes:
    """Its key, or its first string. A later `min` or `average` is more likely a unit or a grade."""
    if item.has_key:
        return item.key
    return next((cell.inside for cell in _cells(item) if cell.is_string and cell.inside), b"")


def _is_figure(item: Value) -> bool:
    return any(_says(_name(item), words) for words in (rules.MEAN_WORDS, rules.FIGURE_WORDS))


def _is_mean(item: Value) -> bool:
    return _says(_name(item), rules.MEAN_WORDS) == _WHOLLY


def _says(text: bytes, known: Collection[bytes]) -> int:
    if len(text) > _LONGEST_LABEL:
        return 0
    words = small(text).strip(b" :*").removeprefix(b"grand ").split(b" ")
    if words[0] not in known and words[-1] not in known:
        return 0
    return _WHOLLY if len(words) == 1 else _IN_PART


def _totals_in(listed: Value, model: Value | None, ends: list[Value]) -> list[int]:
    """The rows that are totals in the column of the cell `model`, or else as bare values.

    There are none unless one is among `ends`, the labelled rows from one end inwards.
    """
    items = listed.children
    values = [_value(item, model) for item in items]
    typing = Typing(model.key if model and model.has_key else b"")
    if not all(map(typing.add, values)):
        return []
    typing.settle_by(listed)
    column = typing.finish()
    figures = {end.index for end in ends if _is_figure(end)}
    # Each labelled row, with the sum and count of the rows since the one before.
    labelled, means = [], []
    total = count = run = run_count = aside = 0
    for item, value in zip(items, values, strict=True):
        key = column.key(value)
        own = 0 if isinstance(key, Gap) else _millionths(key)
        if label := _label(item):
            labelled.append((item.index, label, own, run, run_count))
            run = run_count = 0
        elif item.index in figures:
            aside += own
            means += [(item.index, own)] * _is_mean(item)
        else:
            total, count, run, run_count = total + own, count + 1, run + own, run_count + 1
    rows = {
        position
        for position, label, own, run, run_count in labelled
        if own
        and count > 1 + (label == _BLANK)
        and (
            abs(own - total) <= count
            or abs(own - total - aside) <= count
            or (label != _BLANK and run_count and abs(own - run) <= run_count)
            or (label == _WHOLLY and total > 0 and own * _ROUNDING >= total * (_ROUNDING - 1))
        )
    }
    if count >= _FEWEST_FOR_A_MEAN:
        mean = abs(total) // count * (-1 if total < 0 else 1)
        rows |= {at for at, own in means if abs(own - mean) * _MEAN_ROUNDING < abs(mean)}
    if not (depths := [depth for depth, end in enumerate(ends) if end.index in rows]):
        return []
    # An item may be called Max. It is none if it lies past a total, or the total leaves it out.
    is_exact = any(at in rows and abs(own - total) <= count for at, _, own, *_ in labelled)
    outer = ends if is_exact and aside else ends[: depths[-1]]
    return sorted(rows | figures.intersection(end.index for end in outer))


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
