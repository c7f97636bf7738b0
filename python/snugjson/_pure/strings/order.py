"""The one meaning of "greater", for summaries, for questions and for sorting.

Numbers, and strings that spell one, compare by their exact value and never as floats. They come
before all other strings, which compare by code point, so that ISO dates compare by time.
"""

from __future__ import annotations

import re
from decimal import Decimal
from typing import TypeAlias

# The bound on the exponent keeps exact sums cheap.
_NUMBER = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,3})?")

OrderKey: TypeAlias = tuple[int, Decimal | bytes]


def number_of(text: bytes) -> Decimal | None:
    """The number that a scalar's text, or the inside of a string, spells."""
    return Decimal(text.decode()) if _NUMBER.fullmatch(text) else None


def order_key(text: bytes) -> OrderKey:
    number = number_of(text)
    return (1, text) if number is None else (0, number)
