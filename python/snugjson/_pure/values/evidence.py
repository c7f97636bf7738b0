"""What a column's numbers, times and clocks show of how they are written."""

from __future__ import annotations

import re
from dataclasses import replace

from snugjson._pure.values.amount import Amount
from snugjson._pure.values.column import Kind, Type
from snugjson._pure.values.time import NANOS, Clock, Moment, compact_day, epoch_power, is_year
from snugjson._pure.values.units import Dimension, is_prefix, is_unit, singular

# A way of writing is the column's if it is this many times as common as its rival.
_OUTNUMBERS = 10
_MOST_UNITS = 12
# A bit for each day of a month, and for each year from 40 to 68, which may be past or future.
_DAYS = (1 << 32) - (1 << 1)
_EITHER_CENTURY = (1 << 69) - (1 << 40)
_TWO_PARTS = re.compile(rb"([0-9]{1,2})\.(0|[1-9][0-9]?)")


def ambiguous(cause: str) -> Type:
    return Type(Kind.AMBIGUOUS, cause)


class Votes:
    """How many values have only the first of two readings, only the second, or two that differ."""

    def __init__(self) -> None:
        self.first = self.second = self.either = 0

    def add(self, first: object, second: object) -> None:
        self.first += second is None
        self.second += first is None
        self.either += first is not None and second is not None and first != second

    def is_first(self) -> bool | None:
        if self.first > self.second * _OUTNUMBERS:
            return True
        return False if self.second > self.first * _OUTNUMBERS else None


class Numbers:
    def __init__(self) -> None:
        self._count = 0
        # Those with no unit, and of them: those that may be times, and JSON's own fractions.
        self.bare = self._zeros = 0
        self.epochs = self.compact_days = self.years = self.json_fractions = 0
        self._epoch = 0
        self.has_point = False
        self._signs = Votes()
        # What tells 9.450 from 9450 when nothing else does.
        self._has_either_point = False
        self._has_short_whole = self._has_long_whole = False
        self._is_padded = False
        self._currency = b""
        self._mixes_currencies = False
        # The first spelling of each unit, and how many values have it.
        self._units: dict[bytes, tuple[bytes, int]] = {}
        self._has_fraction_of_b = False
        # Whether some unit follows a space or a fraction, as the letter of a code does not.
        self._has_measures = False
        # Of strings such as 3.9 and 3.10: how many there are, a bit for each first part that has a
        # second of one digit and of two, and whether one of two ends in a zero.
        self._two_parts = self._narrow = self._wide = 0
        self._has_tenth = False

    def add_json(self, text: bytes) -> None:
        self._count += 1
        self._add_bare(text, is_zero=not text.strip(b"-0."))
        if b"." in text:
            self.json_fractions += 1
            self._signs.first += 1

    def _add_bare(self, text: bytes, *, is_zero: bool) -> None:
        self.bare += 1
        self._zeros += is_zero
        self.has_point |= b"." in text
        if len(text) >= 4:
            self.years += is_year(text)
            self.compact_days += compact_day(text) is not None
            if (power := epoch_power(text)) is not None:
                self.epochs, self._epoch = self.epochs + 1, power
        if text.isdigit() and not is_zero:
            self._has_short_whole |= len(text) <= 3
            self._has_long_whole |= len(text) > 3

    def add(self, amount: Amount, text: bytes) -> bool:
        """False if it is not taken as a number."""
        by_point, by_comma, currency, unit = amount
        if not unit:
            self._add_bare(text, is_zero=by_point == 0 or by_comma == 0)
        elif not self._add_unit(unit):
            return False
        self._count += 1
        self._signs.add(by_point, by_comma)
        if by_point == by_comma:
            self._has_short_whole |= by_point is not None and 0 < by_point < 1000
        elif by_point is not None and by_comma is not None and b"," not in text:
            self._has_either_point = True
        self._is_padded |= len(text) > 1 and text.startswith(b"0") and text.isdigit()
        self._has_measures |= bool(unit) and (b" " in text or by_point != by_comma)
        self._has_fraction_of_b |= unit in (b"b", b"B") and by_point != by_comma
        if currency:
            self._currency = self._currency or currency
            self._mixes_currencies |= currency.lower() != self._currency.lower()
        if found := _TWO_PARTS.fullmatch(text):
            self._two_parts += 1
            if len(found[2]) == 1:
                self._narrow |= 1 << int(found[1])
            else:
                self._wide |= 1 << int(found[1])
                self._has_tenth |= text.endswith(b"0")
        return True

    def _add_unit(self, unit: bytes) -> bool:
        name = singular(unit)
        is_full = name not in self._units and len(self._units) == _MOST_UNITS
        if is_full or name in (b"am", b"pm"):
            return False
        spelling, count = self._units.get(name, (unit, 0))
        self._units[name] = spelling, count + 1
        return True

    def is_unsure_of_signs(self) -> bool:
        """Whether some have two readings, and none tells which is right."""
        return bool(self._signs.either) and not self._signs.first and not self._signs.second

    def take_decimal_comma(self) -> None:
        self._signs.second += 1

    def epoch(self) -> int | None:
        return self._epoch if self.epochs * 2 > self.bare - self._zeros else None

    def have_two_parts(self) -> bool:
        return self._two_parts == self._count

    def may_be_versions(self) -> bool:
        """Whether they would have another order as versions, and one such as 3.10 is among them."""
        return self.have_two_parts() and self._has_tenth and bool(self._narrow & self._wide)

    def decide(self, named: Dimension | None) -> tuple[int, Type]:
        """How many of them one type reads, and that type."""
        if self._mixes_currencies:
            return self._count, ambiguous("mixes currencies")
        reads, decided = self._decide_unit(named)
        if not decided.is_ordered():
            return reads, decided
        signs = self._signs
        if signs.either and signs.is_first() is None and (signs.first or signs.second):
            return reads, ambiguous("mixes decimal points and decimal commas")
        has_comma, cause = signs.is_first() is False, ""
        # With nothing to go by, 1,200 is taken as English. 1.200 may be either.
        if self._has_either_point and signs.is_first() is None and not self._has_long_whole:
            cause = "has points that may mark decimals or thousands"
            # Beside 998, the two readings of 9.450 differ in order too.
            if self._has_short_whole:
                return reads, ambiguous(cause)
        is_code = self._is_padded and not decided.shows_unit
        return reads, replace(
            decided,
            kind=Kind.CODE if is_code else Kind.NUMBER,
            cause=cause,
            has_sum=not cause and not is_code,
            has_decimal_comma=has_comma,
            currency=self._currency,
            epoch=self.epoch(),
        )

    def _decide_unit(self, named: Dimension | None) -> tuple[int, Type]:
        units = list(self._units.values())
        reads, decided = self.bare, Type(Kind.NUMBER)
        for unit, count in units:
            if count + self._zeros > reads:
                reads, decided = count + self._zeros, Type(Kind.NUMBER, unit=unit, shows_unit=True)
        if decided.shows_unit:
            decided = replace(decided, needs_unit=self._only_scales(decided.unit, named))
        has_bare = self.bare > self._zeros
        fitting = {
            dimension: (self.bare if dimension.takes_bare else self._zeros)
            + sum(count for unit, count in units if dimension.factor(unit) is not None)
            for dimension in Dimension
            if dimension is not Dimension.CORES or dimension is named
        }
        if (most := max(fitting.values())) > reads:
            tied = [dimension for dimension, count in fitting.items() if count == most]
            reads, decided = most, self._in_dimensions(tied, named, has_bare)
        if (self._count - reads) * _OUTNUMBERS <= self._count:
            return reads, decided
        # Many are left out. Unknown endings, as in the seats 12A and 3C, make them codes.
        if not self._has_measures and not all(is_unit(unit) for unit, _ in units):
            return 0, Type.TEXT
        return self._count, ambiguous("mixes units that do not convert")

    def _only_scales(self, unit: bytes, named: Dimension | None) -> bool:
        """Whether the one unit is a prefix. An `m` may be minutes instead, and a `B` bytes."""
        if unit in (b"b", b"B"):
            return bool(self._currency) or self._has_fraction_of_b
        return is_prefix(unit) and not (unit == b"m" and named is Dimension.DURATION)

    def _in_dimensions(
        self, tied: list[Dimension], named: Dimension | None, has_bare: bool
    ) -> Type:
        spellings = [unit for unit, _ in self._units.values()]
        if named is not None and named in tied:
            tied = [named]
        elif Dimension.MULTIPLE in tied and (self._currency or self._has_fraction_of_b):
            tied = [Dimension.MULTIPLE]
        elif Dimension.MULTIPLE in tied and Dimension.SIZE in tied and b"b" in self._units:
            return ambiguous("has a B that may be bytes or billions")
        elif spellings == [b"m"]:
            return ambiguous("has an m that may be thousandths or millions")
        return Type(
            Kind.NUMBER,
            unit=tied[0].base,
            shows_unit=True,
            dimensions=tuple(tied),
            needs_unit=not has_bare,
        )


class Times:
    def __init__(self) -> None:
        self.count = 0
        self._orders = Votes()
        self._is_dotted = False
        self._yearless = 0
        # Of dates that end in a year of two digits, a bit for each first number, and for each year.
        self._firsts = self._short_years = 0
        self._has_no_zone = False
        # The first zone that is known and the first that is not, and whether others follow.
        self._zone: int | None = None
        self._name = b""
        self._has_zones = self._has_names = False

    def add(self, moment: Moment) -> None:
        self.count += 1
        if moment.lacks_year:
            self._yearless += 1
            return
        self._orders.add(moment.by_day_first, moment.by_month_first)
        self._is_dotted |= moment.is_dotted
        if moment.short:
            self._firsts |= 1 << moment.short[0]
            self._short_years |= 1 << moment.short[1]
        if isinstance(zone := moment.zone, int):
            self._zone = zone if self._zone is None else self._zone
            self._has_zones |= zone != self._zone
        elif zone:
            self._name = self._name or zone
            self._has_names |= zone != self._name
        elif moment.clock:
            self._has_no_zone = True

    def decide(self) -> Type:
        orders = self._orders
        is_day_first = orders.is_first()
        # Whoever writes a date with points writes its day first.
        if self._is_dotted and not orders.second:
            is_day_first = True
        if self._yearless * _OUTNUMBERS > self.count:
            return ambiguous("has dates with no year")
        if self._short_years & _EITHER_CENTURY:
            return ambiguous("has years of two digits that may be in either century")
        # Days vary more than years do, so 26-03-05 and 26-03-19 may well be in 2026.
        years = self._short_years
        if (
            not years & ~_DAYS
            and not orders.second
            and not self._is_dotted
            and years.bit_count() > self._firsts.bit_count()
        ):
            return ambiguous("has dates that may have the day or the year first")
        if orders.either and is_day_first is None:
            return ambiguous("has dates that may have the day or the month first")
        if self._has_no_zone and (self._zone or self._has_zones or self._name):
            return ambiguous("has times with a zone and times without")
        if self._has_names and self._zone is None:
            return ambiguous("has times in zones that are not known")
        return Type(
            Kind.TIME,
            is_day_first=is_day_first,
            zone=0 if self._has_zones else self._zone or 0,
            has_zones=self._has_zones,
            has_one_named_zone=bool(self._name) and self._zone is None,
        )


class Clocks:
    def __init__(self) -> None:
        self.count = self._with_seconds = 0
        self._has_meridiem = self._passes_midnight = False

    def add(self, clock: Clock) -> None:
        self.count += 1
        self._with_seconds += clock.has_seconds
        self._has_meridiem |= clock.has_meridiem
        self._passes_midnight |= clock.nanos > 24 * 3600 * NANOS

    def decide(self, is_named_duration: bool) -> Type:
        if self._has_meridiem or not self._with_seconds:
            return Type(Kind.CLOCK)
        is_duration = is_named_duration or self._passes_midnight
        if self._with_seconds < self.count and not is_duration:
            return ambiguous("has times such as 3:45 that may open with hours or minutes")
        return Type(
            Kind.CLOCK, has_sum=True, unit=b"s", shows_unit=True, opens_with_minutes=is_duration
        )
