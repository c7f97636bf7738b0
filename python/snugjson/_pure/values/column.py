"""A column's type, which gives each of its values a key and reads what they are compared with."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Final, TypeAlias

from snugjson._pure.rules import values as rules
from snugjson._pure.values.amount import Amount, read_amount
from snugjson._pure.values.calendar import DAY, date_of, days_of, month_length
from snugjson._pure.values.cell import inside, is_absent, plain
from snugjson._pure.values.exact import LONGEST, Number, decimal, over, plus, shifted, times
from snugjson._pure.values.span import Span
from snugjson._pure.values.time import (
    NANOS,
    Moment,
    compact_day,
    epoch_power,
    is_year,
    read_time,
)
from snugjson._pure.values.units import LONGEST_WORD, Dimension, singular
from snugjson._pure.values.version import read_version

# No time is further from 1970, in seconds.
_FARTHEST = 10**12


class Kind(Enum):
    TEXT = auto()
    FLAG = auto()
    # With a unit or without.
    NUMBER = auto()
    # Digits with leading zeros. They have an order, but are equal only as text, and have no sum.
    CODE = auto()
    TIME = auto()
    # A time of day, or a duration with colons.
    CLOCK = auto()
    VERSION = auto()
    # The values have two meanings, with different orders.
    AMBIGUOUS = auto()


class Gap(Enum):
    """Why a value has no key."""

    ABSENT = auto()
    UNREAD = auto()


ABSENT: Final = Gap.ABSENT
UNREAD: Final = Gap.UNREAD
Key: TypeAlias = Number | Gap


@dataclass(frozen=True, slots=True)
class Type:
    TEXT: ClassVar[Type]

    kind: Kind
    # Why the column is ambiguous, or why its numbers have no sum, to follow its name in a sentence.
    cause: str = ""
    has_sum: bool = False
    has_decimal_comma: bool = False
    currency: bytes = b""
    # The unit of the keys.
    unit: bytes = b""
    # Whether the values carry a unit. Otherwise `unit` is only what the column's key names.
    shows_unit: bool = False
    # If the values differ in unit, the dimensions that fit. Keys are in the base of the first.
    dimensions: tuple[Dimension, ...] = ()
    # Whether an operand with no unit could be in more than one, and so is refused.
    needs_unit: bool = False
    is_day_first: bool | None = None
    # Seconds east of Greenwich, for a time that names no zone.
    zone: int = 0
    # Whether its times are in several zones. A day or an hour is then each time's own.
    has_zones: bool = False
    # Whether all values name one zone, which is not known. They are then read as if they had none.
    has_one_named_zone: bool = False
    # If its numbers look like times since 1970: their `epoch_power`.
    epoch: int | None = None
    # Whether `3:45` is minutes and seconds.
    opens_with_minutes: bool = False

    def is_ordered(self) -> bool:
        return self.kind not in (Kind.TEXT, Kind.AMBIGUOUS)

    def has_unit(self) -> bool:
        return bool(self.unit or self.dimensions)

    def with_unit(self, unit: bytes) -> Type:
        """The type of plain numbers that are taken to be in `unit`."""
        return replace(self, unit=unit if len(unit) <= LONGEST_WORD else b"")

    def key(self, value: bytes) -> Key:
        if is_absent(value):
            return ABSENT
        if not self.is_ordered() or len(text := inside(value)) > LONGEST:
            return UNREAD
        is_plain = self.kind is Kind.NUMBER and not self.shows_unit
        if is_plain and (text is value or text.isdigit()) and (key := decimal(text)) is not None:
            return key
        key = self._key(plain(text), is_string=value.startswith(b'"'))
        return UNREAD if key is None else key

    def _key(self, text: bytes, *, is_string: bool) -> Number | None:
        match self.kind:
            case Kind.FLAG:
                return flag_of(text)
            case Kind.VERSION:
                return read_version(text)
            case Kind.CLOCK:
                return self._clock(text)
            case Kind.TIME:
                span = self._time(text, is_operand=False)
                return span.low if span else None
        amount = read_amount(text)
        return self._number(amount, self.has_decimal_comma and is_string) if amount else None

    def _number(self, amount: Amount, has_decimal_comma: bool) -> Number | None:
        number = amount.value(has_decimal_comma)
        if not amount.unit:
            takes_bare = self.dimensions[0].takes_bare if self.dimensions else not self.shows_unit
            return number if takes_bare or number == 0 else None
        if self.dimensions:
            factor = self.dimensions[0].factor(amount.unit)
            return None if factor is None else times(number, factor)
        return number if self.shows_unit and singular(amount.unit) == singular(self.unit) else None

    def _clock(self, text: bytes) -> Number | None:
        moment = read_time(text)
        if not moment or not moment.clock or moment.has_date or moment.lacks_year:
            return None
        nanos, has_seconds, _ = moment.clock
        return _seconds(nanos // 60 if self.opens_with_minutes and not has_seconds else nanos)

    def _time(self, text: bytes, *, is_operand: bool) -> Span | None:
        if (number := decimal(text)) is None:
            moment = read_time(text)
            return self._moment(moment, is_operand=is_operand) if moment else None
        if is_operand or self.epoch is None:
            if is_year(text):
                return self.period(int(text), None, None)
            if (day := compact_day(text)) is not None:
                return self._days(day, 1)
        power = self.epoch if (own := epoch_power(text)) is None else own
        return None if power is None else Span.point(shifted(number, -power))

    def _moment(self, moment: Moment, *, is_operand: bool) -> Span | None:
        if (day := moment.day(self.is_day_first)) is None:
            return None
        if not moment.clock:
            return self._days(day, moment.days)
        zone = moment.zone
        if isinstance(zone, bytes) and not self.has_one_named_zone:
            return None
        # Nothing says how far such a column's times are from a zone that an operand names.
        if isinstance(zone, int) and is_operand and self.has_one_named_zone:
            return None
        east = zone if isinstance(zone, int) else self.zone
        key = self._instant(_seconds((day * DAY - east) * NANOS + moment.clock.nanos))
        return Span(key, key, is_local=self.has_zones and zone is None)

    def _days(self, first: int, count: int) -> Span:
        low, high = (self._instant(day * DAY - self.zone) for day in (first, first + count))
        return Span(low, high, has_high=False, is_local=self.has_zones)

    def _instant(self, seconds: Number) -> Number:
        """The key of an instant. Numbers that only look like times keep their own scale."""
        return seconds if self.kind is Kind.TIME else shifted(seconds, self.epoch or 0)

    def operand(self, text: bytes) -> Span | None:
        """The keys that a bare text stands for, if it means anything for this column."""
        text = text.strip(b" ")
        if not self.is_ordered() or len(text) > LONGEST:
            return None
        text = plain(text)
        if self.kind is Kind.TIME:
            return self._time(text, is_operand=True)
        if self.kind is Kind.FLAG and text in (b"0", b"1"):
            return Span.point(int(text))
        if self.kind in (Kind.FLAG, Kind.VERSION, Kind.CLOCK):
            if (key := self._key(text, is_string=True)) is not None:
                return Span.point(key)
        elif self.epoch is not None and (moment := read_time(text)):
            return self._moment(moment, is_operand=True)
        if not (amount := read_amount(text)):
            return None
        if amount.currency and self.currency and amount.currency.lower() != self.currency.lower():
            return None
        return self.amount(amount.value(self.has_decimal_comma), amount.unit)

    def period(self, year: int, month: int | None, day: int | None) -> Span | None:
        """A year, a month or a day, in the column's zone."""
        first = days_of(year, 1 if month is None else month, 1 if day is None else day)
        if first is None or (self.kind is not Kind.TIME and self.epoch is None):
            return None
        if month is None:
            return self._days(first, 337 + month_length(year, 2))
        return self._days(first, month_length(year, month) if day is None else 1)

    def amount(self, number: Number, unit: bytes) -> Span | None:
        """The key of so many of `unit`, which may be empty."""
        is_duration = self.kind is Kind.CLOCK and self.has_sum and unit
        if self.kind not in (Kind.NUMBER, Kind.CODE) and not is_duration:
            return None
        key = self._converted(number, unit)
        # A column whose 1.500 may be fifteen hundred cannot be compared with so great a number.
        return None if key is None or (self.cause and key >= 1000) else Span.point(key)

    def _converted(self, number: Number, unit: bytes) -> Number | None:
        if not unit:
            return number if not self.needs_unit or number == 0 else None
        if not self.dimensions and singular(unit) == singular(self.unit):
            return number
        for dimension in self.dimensions or Dimension:
            own = 1 if self.dimensions else dimension.factor(self.unit)
            if own is not None and (factor := dimension.factor(unit)) is not None:
                product = times(number, factor)
                return None if product is None else over(product, own)
        factor = Dimension.MULTIPLE.factor(unit)
        return None if factor is None or self.shows_unit else times(number, factor)

    def civil(self, value: bytes, key: Number) -> tuple[int, int, int, int]:
        """The year, month, day and second of the day of a time, as it is written."""
        key = as_written(value, key) if self.has_zones else key
        days, second = divmod(int(min(max(key, -_FARTHEST), _FARTHEST)) + self.zone, DAY)
        return *date_of(days), second


Type.TEXT = Type(Kind.TEXT)


def as_written(value: bytes, key: Number) -> Number:
    """The key that a time would have if its own zone were UTC."""
    moment = read_time(plain(inside(value)))
    return plus(key, moment.zone) if moment and isinstance(moment.zone, int) else key


def flag_of(text: bytes) -> int | None:
    word = text.lower()
    return 1 if word in rules.TRUE_WORDS else 0 if word in rules.FALSE_WORDS else None


def _seconds(nanos: int) -> Number:
    return shifted(nanos, -9) if nanos % NANOS else nanos // NANOS
