"""Units, and the dimensions within which they convert."""

from __future__ import annotations

from enum import IntEnum

from snugjson._pure.rules import units as rules
from snugjson._pure.values.exact import Number, shifted

# The most bytes of a unit, a currency or a word in a date.
LONGEST_WORD = 15


class Dimension(IntEnum):
    """Where a column's units fit several, the first wins."""

    DURATION = 0
    MULTIPLE = 1
    SIZE = 2
    LENGTH = 3
    MASS = 4
    VOLUME = 5
    FREQUENCY = 6
    ENERGY = 7
    RATE = 8
    SHARE = 9
    CORES = 10

    def factor(self, unit: bytes) -> Number | None:
        """How many of the base one `unit` is."""
        found = _DIMENSIONS[self][0].get(unit.lower())
        return None if found is None else shifted(*found)

    @property
    def base(self) -> bytes:
        return _DIMENSIONS[self][1]

    @property
    def takes_bare(self) -> bool:
        """Whether a number with no unit is one of the base, as in `512` beside `4.0K`."""
        return self in (Dimension.MULTIPLE, Dimension.SIZE, Dimension.CORES)


_DIMENSIONS = (
    (rules.DURATION, b"s"),
    (rules.MULTIPLE, b""),
    (rules.SIZE, b"B"),
    (rules.LENGTH, b"m"),
    (rules.MASS, b"g"),
    (rules.VOLUME, b"l"),
    (rules.FREQUENCY, b"Hz"),
    (rules.ENERGY, b"Wh"),
    (rules.RATE, b"bit/s"),
    (rules.SHARE, b"%"),
    (rules.CORES, b""),
)


def is_unit(word: bytes) -> bool:
    return any(word.lower() in table for table, _ in _DIMENSIONS)


def is_prefix(unit: bytes) -> bool:
    """Whether it only scales a number, as `K` and `million` do, and names nothing to count."""
    return unit in rules.PREFIXES or (len(unit) > 1 and (Dimension.MULTIPLE.factor(unit) or 1) != 1)


def differ_in_scale(one: bytes, other: bytes) -> bool:
    """Whether they are two units of one dimension."""
    factors = ((it.factor(one), it.factor(other)) for it in Dimension)
    return any(None not in pair and pair[0] != pair[1] for pair in factors)


def is_currency(word: bytes) -> bool:
    return word.lower() in rules.CURRENCIES


def singular(unit: bytes) -> bytes:
    """What `Days` and `day` share. `ms` is no plural."""
    return unit.lower().removesuffix(b"s") if len(unit) > 3 else unit.lower()


def named_by(key_word: bytes) -> Dimension | None:
    """The dimension that a word of a column's key suggests."""
    if key_word in rules.CORE_KEYS:
        return Dimension.CORES
    if key_word in rules.SIZE_KEYS:
        return Dimension.SIZE
    return Dimension.DURATION if key_word in rules.DURATION_KEYS else None
