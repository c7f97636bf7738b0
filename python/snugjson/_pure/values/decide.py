"""Decides a column's type from all its values, in one pass and in bounded memory."""

from __future__ import annotations

from dataclasses import replace

from snugjson._pure.rules import values as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.letters import words
from snugjson._pure.strings.names import Name
from snugjson._pure.values.amount import read_amount
from snugjson._pure.values.cell import has_digit, inside, is_absent, is_placeholder, plain
from snugjson._pure.values.column import Kind, Type, flag_of
from snugjson._pure.values.evidence import Clocks, Numbers, Times, ambiguous
from snugjson._pure.values.exact import LONGEST, decimal
from snugjson._pure.values.time import read_time
from snugjson._pure.values.units import Dimension, differ_in_scale, is_unit, named_by
from snugjson._pure.values.version import looks_like_version

# One value in so many that can only be a version makes its column one of versions. Fewer
# do where all other values are such as 3.9.
_SURE_OF_VERSIONS = 5
_AMONG_TWO_PARTS = 50
_ITEMS_LOOKED_AT = 16


class Typing:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self._numbers, self._times, self._clocks = Numbers(), Times(), Clocks()
        # Values that read only as a version, and values that read as one and as a date.
        self._versions = self._dated_versions = 0
        self._flags = 0
        # All values but the absent ones and placeholders; those with no reading; and those of them
        # with no digit.
        self._count = self._strays = self._words = 0
        self._is_text = False

    def add(self, value: bytes) -> bool:
        """False once the column is text, whatever follows."""
        if is_absent(value):
            return not self._is_text
        text = inside(value)
        if not value.startswith(b'"') and decimal(value) is not None:
            self._numbers.add_json(value)
        elif len(text) > LONGEST or value.startswith((b"{", b"[")):
            self._add_stray(is_word=True)
        elif has_digit(text):
            self._add_written(plain(text))
        elif is_placeholder(value):
            return not self._is_text
        elif flag_of(text) is not None:
            self._flags += 1
        elif infinity := read_amount(plain(text)):
            self._numbers.add(infinity, text)
        else:
            self._add_stray(is_word=True)
        self._count += 1
        return not self._is_text

    def _add_written(self, text: bytes) -> None:
        if (amount := read_amount(text)) and self._numbers.add(amount, text):
            return
        if moment := read_time(text):
            if moment.has_date or moment.lacks_year:
                self._times.add(moment)
                self._dated_versions += looks_like_version(text)
            elif moment.clock:
                self._clocks.add(moment.clock)
        elif looks_like_version(text):
            self._versions += 1
        else:
            self._add_stray(is_word=False)

    def _add_stray(self, *, is_word: bool) -> None:
        self._is_text |= self._strays >= rules.STRAY_COUNT + 4 * (self._count - self._strays)
        self._strays += 1
        self._words += is_word

    def settle_by(self, listed: Value) -> None:
        """If no value tells what `1,200` is, takes a decimal comma from the other columns."""
        if self._numbers.is_unsure_of_signs():
            items = listed.children[:_ITEMS_LOOKED_AT]
            with_comma = sum(any(map(_has_decimal_comma, item.children)) for item in items)
            if with_comma * 2 > len(items):
                self._numbers.take_decimal_comma()

    def finish(self) -> Type:
        """The type that reads at least half of the values, or else text."""
        if self._is_text:
            return Type.TEXT
        if self._flags and self._flags == self._count:
            return Type(Kind.FLAG)
        return self._likeliest(self._count)

    def likely_kind(self) -> Kind:
        """The kind that the column may well have, once more values have settled any doubt."""
        if (kind := self.finish().kind) is not Kind.AMBIGUOUS:
            return kind
        return Kind.TIME if self._times.count else Kind.NUMBER

    def finish_past_words(self) -> Type:
        """The type, if values with no digit are passed over. Every value must have been added."""
        return self._likeliest(self._count - self._words - self._flags)

    def _likeliest(self, count: int) -> Type:
        key_words = words(self._key)
        last = key_words[-1] if key_words else b""
        named = next(filter(lambda it: it is not None, map(named_by, key_words)), None)
        is_date = Name.of(self._key).is_date
        numbers, times = self._numbers, self._times

        as_number, number_type = numbers.decide(named)
        if number_type.kind is Kind.NUMBER and not number_type.has_unit() and is_unit(last):
            number_type = number_type.with_unit(last)
        # Under `latency_s`, a plain number may be in seconds or in the `ms` that the values show.
        if (
            not number_type.dimensions
            and number_type.shows_unit
            and differ_in_scale(last, number_type.unit)
        ):
            number_type = replace(number_type, needs_unit=True)
        as_time = times.count
        if times.count or is_date:
            as_time += numbers.epochs + numbers.compact_days + numbers.years * bool(times.count)
        if not times.count and as_time * 2 > numbers.bare:
            as_time = numbers.bare
        as_version = self._versions + self._dated_versions + numbers.bare

        is_named = last in rules.VERSION_KEYS or (
            last in rules.VERSIONED_KEYS and not numbers.json_fractions
        )
        share = _AMONG_TWO_PARTS if numbers.have_two_parts() else _SURE_OF_VERSIONS
        version_type = Type(Kind.VERSION)
        if is_named and (self._versions or self._dated_versions or numbers.has_point):
            as_time *= as_time > as_version
        elif self._versions * share < as_version:
            version_type = ambiguous("may hold versions or decimals, as 3.10 may be above 3.9")
            is_an_amount = named is not None or last in rules.DECIMAL_KEYS
            as_version *= numbers.may_be_versions() and not is_an_amount

        readings = (
            (as_time, replace(times.decide(), epoch=numbers.epoch())),
            (as_version, version_type),
            (as_number, number_type),
            (self._clocks.count, self._clocks.decide(named is Dimension.DURATION)),
        )
        reads, likeliest = max(readings, key=lambda reading: reading[0])
        return likeliest if reads and reads * 2 >= count else Type.TEXT


def _has_decimal_comma(cell: Value) -> bool:
    if not cell.is_string or len(text := inside(cell.text)) > LONGEST or b"," not in text:
        return False
    amount = read_amount(plain(text))
    return amount is not None and amount.by_point is None
