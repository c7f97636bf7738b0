"""The one meaning of "greater", for summaries, for questions and for sorting.

Numbers, and strings that spell one, compare by their exact value and never as floats. They come
before all other strings, which compare by code point, so that ISO dates compare by time.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import TypeAlias

# The bound on the exponent keeps exact sums cheap.
_NUMBER = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,3})?")
# The most digits on either side of the point of a number that `exact_sum` takes.
_SUM_DIGITS = 18
# At most four bytes of signs, and then a number.
_ROUGH = re.compile(rb"([^0-9A-Za-z]{0,4})([0-9][0-9,]*)(?:\.([0-9]{1,3}))?")
_ROUGH_DIGITS = 15

OrderKey: TypeAlias = tuple[int, Decimal | bytes]


def number_of(text: bytes) -> Decimal | None:
    """The number that a scalar's text, or the inside of a string, spells."""
    return Decimal(text.decode()) if _NUMBER.fullmatch(text) else None


def order_key(text: bytes) -> OrderKey:
    number = number_of(text)
    return (1, text) if number is None else (0, number)


def rough_size(text: bytes) -> int | None:
    """In thousandths, the number in a text such as `$1,250.00` or `97%`.

    Its unit is passed over, so this may help to pick items but never backs a statement.
    """
    found = _ROUGH.match(text)
    if not found or len(whole := found[2].replace(b",", b"")) > _ROUGH_DIGITS:
        return None
    size = int(whole + (found[3] or b"").ljust(3, b"0"))
    return -size if b"-" in found[1] else size


def exact_sum(numbers: Iterable[bytes]) -> bytes | None:
    """The sum of numbers, unless one has an exponent or is very long."""
    total = 0
    for number in numbers:
        whole, _, fraction = number.removeprefix(b"-").partition(b".")
        if max(len(whole), len(fraction)) > _SUM_DIGITS or not (whole + fraction).isdigit():
            return None
        units = int(whole + fraction.ljust(_SUM_DIGITS, b"0"))
        total += -units if number.startswith(b"-") else units
    sign, (ones, rest) = b"-" * (total < 0), divmod(abs(total), 10**_SUM_DIGITS)
    text = b"%b%d.%018d" % (sign, ones, rest)
    return text.rstrip(b"0").removesuffix(b".")
