"""Reads a number as people write it: grouped, signed in any way, with a currency or a unit."""

from __future__ import annotations

import re
from typing import NamedTuple

from snugjson._pure.values.cell import has_digit
from snugjson._pure.values.exact import INFINITY, Number, decimal, negated, plus, times
from snugjson._pure.values.units import LONGEST_WORD, Dimension, is_currency

_PARTS = re.compile(
    rb"([^0-9]*?)((?:(?<![A-Za-z])\.)?[0-9](?:[0-9.,' ]*[0-9])?)"
    rb"([eE][+-]?[0-9]{1,3}(?![^ ]))?(.*)",
    re.DOTALL,
)
_UNIT = re.compile(rb"(?:[A-Za-z%/\x80-\xff][A-Za-z%/.\x80-\xff]*)?")
_DURATION_PART = re.compile(rb"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([a-z\x80-\xff]+)[ ,]*")
_MOST_PARTS = 8


class Amount(NamedTuple):
    """A written number. `1,200` has two readings, and `1,200.5` has one."""

    # Its value if the decimal sign is a point, and if it is a comma.
    by_point: Number | None
    by_comma: Number | None
    currency: bytes = b""
    unit: bytes = b""

    def value(self, has_decimal_comma: bool) -> Number:
        first, second = (self[1], self[0]) if has_decimal_comma else self[:2]
        return (second or 0) if first is None else first


def read_amount(text: bytes) -> Amount | None:
    if not has_digit(text):
        return _infinity(text)
    # A remark may follow in brackets, as in `4 (20m ago)`.
    if text.endswith(b")"):
        text = text.partition(b" (")[0]
    negatives = 0
    if text.startswith(b"(") and text.endswith(b")"):
        text, negatives = text[1:-1], 1
    elif text.endswith(b"-"):
        text, negatives = text[:-1], 1
    text = text.removesuffix(b" ago")
    if not (found := _PARTS.fullmatch(text)):
        return None
    before, digits, exponent, after = found.groups(b"")
    before, after = before.strip(b" "), after.strip(b" ")
    if before.startswith((b"-", b"+")):
        before, negatives = before[1:].strip(b" "), negatives + before.startswith(b"-")
    elif before.endswith((b"-", b"+")):
        before, negatives = before[:-1].strip(b" "), negatives + before.endswith(b"-")
    if before.lower() in (b"p", b"pt") or has_digit(after):
        amount = _duration(before.lower(), text[found.start(2) :].lower())
    else:
        amount = _with_signs(before, digits, exponent, after)
    if amount is None or negatives > 1:
        return None
    if not negatives:
        return amount
    by_point, by_comma = (None if value is None else negated(value) for value in amount[:2])
    return amount._replace(by_point=by_point, by_comma=by_comma)


def _infinity(text: bytes) -> Amount | None:
    name = text[1:] if text.startswith((b"-", b"+")) else text
    if name.lower() not in (b"inf", b"infinity", "∞".encode()):
        return None
    value = negated(INFINITY) if text.startswith(b"-") else INFINITY
    return Amount(value, value)


def _with_signs(currency: bytes, digits: bytes, exponent: bytes, unit: bytes) -> Amount | None:
    if currency and not is_currency(currency):
        return None
    rest, _, last = unit.rpartition(b" ")
    if not currency and is_currency(last):
        currency, unit = last, rest
    if len(unit) > LONGEST_WORD or not _UNIT.fullmatch(unit):
        return None
    by_point, by_comma = (_reading(digits, exponent, sign) for sign in (b".", b","))
    if by_point is None and by_comma is None:
        return None
    return Amount(by_point, by_comma, currency, unit)


def _reading(digits: bytes, exponent: bytes, decimal_sign: bytes) -> Number | None:
    whole, has_fraction, fraction = digits.partition(decimal_sign)
    if whole and not whole.isdigit():
        separator = whole.lstrip(b"0123456789")[:1]
        first, *middle, last = whole.split(separator)
        # India groups by two above the first thousand.
        widths = (2, 3) if separator == b"," else (3,)
        is_grouped = 1 <= len(first) <= 3 and not first.startswith(b"0") and len(last) == 3
        if exponent or not is_grouped or any(len(group) not in widths for group in middle):
            return None
        whole = whole.replace(separator, b"")
        if not whole.isdigit():
            return None
    return decimal((whole or b"0") + b"." * len(has_fraction) + fraction + exponent)


def _duration(opening: bytes, text: bytes) -> Amount | None:
    """A duration of several parts, such as `1h30m`, or one of ISO 8601, such as `P1DT2H`."""
    if opening not in (b"", b"p", b"pt"):
        return None
    # Before ISO's T, an M is a month.
    is_before_t = opening == b"p"
    total: Number = 0
    at = 0
    for _ in range(_MOST_PARTS):
        if not (found := _DURATION_PART.match(text, at)):
            return None
        unit = found[2]
        if is_before_t:
            unit, is_before_t = unit.removesuffix(b"t"), not unit.endswith(b"t")
            unit = b"mo" if unit == b"m" else unit
        if (factor := Dimension.DURATION.factor(unit)) is None:
            return None
        total, at = plus(total, times(decimal(found[1]) or 0, factor) or 0), found.end()
        if at == len(text):
            return Amount(total, total, unit=b"s")
    return None
