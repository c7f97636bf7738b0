"""Exact numbers. The limits on their digits are those of the extension's 128-bit integers."""

from __future__ import annotations

import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from typing import TypeAlias

Number: TypeAlias = int | Decimal

INFINITY = Decimal("Infinity")
# No longer text is read as a number, a time or a version.
LONGEST = 80
_MOST_DIGITS = 38
_MOST_FACTOR_DIGITS = 18
# A sum with more characters is written with an exponent, if that is shorter.
_LONGEST_PLAIN = 40
_PLAIN = re.compile(rb"-?([0-9]+)(?:\.([0-9]+))?([eE][+-]?[0-9]{1,3})?")
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
_ROUNDED = Context(prec=_MOST_DIGITS)


def decimal(text: bytes) -> Number | None:
    """The number that `text` spells as JSON would, leading zeros allowed."""
    if text.isdigit() and len(text) <= _MOST_DIGITS:
        return int(text)
    if len(text) > LONGEST or not (found := _PLAIN.fullmatch(text)):
        return None
    if len(text) > _MOST_DIGITS and len((found[1] + (found[2] or b"")).strip(b"0")) > _MOST_DIGITS:
        return None
    return Decimal(text.decode())


def shifted(number: Number, power: int) -> Number:
    """`number` times ten to the `power`."""
    return _EXACT.scaleb(number, power) if power else number


def negated(number: Number) -> Number:
    return -number if isinstance(number, int) else number.copy_negate()


def plus(one: Number, other: Number) -> Number:
    if isinstance(one, int) and isinstance(other, int):
        return one + other
    return _EXACT.add(one, other)


def times(number: Number, factor: Number) -> Number | None:
    """None if `number` has too many digits."""
    if len(_EXACT.normalize(number).as_tuple().digits) > _MOST_FACTOR_DIGITS:
        return None
    return _EXACT.multiply(number, factor)


def over(number: Number, divisor: Number) -> Number:
    """The quotient, which is rounded only if it has more than 18 digits."""
    return _ROUNDED.divide(number, divisor)


def is_infinite(number: Number) -> bool:
    return not isinstance(number, int) and number.is_infinite()


def written(number: Number) -> bytes:
    """`number` as JSON, with no needless zero."""
    short = _EXACT.normalize(number or 0)
    plain = f"{short:f}"
    return (plain if len(plain) <= _LONGEST_PLAIN else min(plain, f"{short:e}", key=len)).encode()
