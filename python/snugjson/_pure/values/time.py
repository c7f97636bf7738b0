"""Reads a date, a time of day, or both, in whatever order their parts stand."""

from __future__ import annotations

import re
from typing import NamedTuple

from snugjson._pure.rules import time as rules
from snugjson._pure.values.calendar import days_of, month_length
from snugjson._pure.values.cell import small
from snugjson._pure.values.units import LONGEST_WORD

_DIGITS = re.compile(rb"[0-9]+")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_CLOCK = re.compile(rb"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9]|60)(?:[.,]([0-9]+))?)?(?![0-9])")
# With no `T`, only a zone tells such a time from a number.
_COMPACT = re.compile(
    rb"([0-9]{4})([0-9]{2})([0-9]{2})(?:T|(?=[0-9]{6}[Z+-]))"
    rb"([0-9]{2})([0-5][0-9])([0-5][0-9])(?![0-9])"
)
# Minutes have no fraction, so this has no hours.
_LAP = re.compile(rb"([0-9]{1,3}):([0-5][0-9])\.([0-9]+)")
_MERIDIEM = re.compile(rb" ?([aApP])(?:[mM]|\.[mM]\.?)(?![A-Za-z\x80-\xff])")
_OFFSET = re.compile(rb"[-+](?:([0-9]{2}):?([0-5][0-9])|([0-9]{1,2})(?::([0-5][0-9]))?)(?![0-9])")
_REGION = re.compile(rb"[A-Za-z]+/[A-Za-z_/]+")
# A year of two digits from this on is in the 1900s, as in POSIX.
_PIVOT = 69
NANOS = 10**9


class Clock(NamedTuple):
    # Since midnight, if the clock opens with hours.
    nanos: int
    has_seconds: bool
    has_meridiem: bool


class Moment(NamedTuple):
    """A written time. `03/04/2026` has two readings, and `31/12/2025` has one."""

    # Its day since 1970 if the day comes before the month, and if after. A clock alone has neither.
    by_day_first: int | None
    by_month_first: int | None
    # How many days it names, if it has no clock.
    days: int
    clock: Clock | None
    # Seconds east of Greenwich, or a name that stands for no one zone.
    zone: int | bytes | None
    is_dotted: bool = False
    lacks_year: bool = False
    # If its year has two digits: its first number, and that year.
    short: tuple[int, int] | None = None

    @property
    def has_date(self) -> bool:
        return self.by_day_first is not None or self.by_month_first is not None

    def day(self, is_day_first: bool | None) -> int | None:
        """None if the order matters and is not known."""
        first, second = self[:2]
        if first is None or second is None or first == second:
            return second if first is None else first
        return None if is_day_first is None else first if is_day_first else second


def month_of(word: bytes) -> int | None:
    return rules.MONTHS[word][0] if word in rules.MONTHS else None


def read_time(text: bytes) -> Moment | None:
    parts, at = _Parts(), 0
    while at < len(text):
        if (end := parts.take(text, at)) is None:
            return None
        at = end
    return parts.moment()


class _Parts:
    """The parts of a time, as they are met."""

    def __init__(self) -> None:
        self.numbers: list[bytes] = []
        # The byte after the first number.
        self.separator = b""
        self.month: int | None = None
        self.clock: Clock | None = None
        self.zone: int | bytes | None = None
        self.has_offset = False
        self.follows_clock = False

    def take(self, text: bytes, at: int) -> int | None:
        """Takes the part at `at`, and gives its end; or None if no time has such a part."""
        byte = text[at : at + 1]
        if byte.isdigit():
            return self._digits(text, at)
        if word := _WORD.match(text, at):
            return self._word(text, word)
        may_be_offset = self.follows_clock or text[at - 1 : at] == b" "
        if self.clock and may_be_offset and (offset := _OFFSET.match(text, at)):
            hours, minutes = int(offset[1] or offset[3]), int(offset[2] or offset[4] or 0)
            if self.has_offset or hours > 14:
                return None
            self.zone = (hours * 3600 + minutes * 60) * (-1 if byte == b"-" else 1)
            self.has_offset = True
            return offset.end()
        # The zone's name may follow it in brackets.
        if byte in b"([" and isinstance(self.zone, int) and text.endswith((b")", b"]")):
            return len(text)
        return at + 1 if at and byte in b" ,./-:" else None

    def _digits(self, text: bytes, at: int) -> int | None:
        if at == 0 and (found := _COMPACT.match(text)):
            self.numbers, self.separator = list(found.group(1, 2, 3)), b"-"
            return self._clock(text, found.end(), *found.group(4, 5, 6), b"")
        if at == 0 and (found := _LAP.fullmatch(text)):
            return self._clock(text, found.end(), b"", *found.groups())
        if not self.clock and (found := _CLOCK.match(text, at)):
            return self._clock(text, found.end(), *found.groups(b""))
        end = len(text) - len(text[at:].lstrip(b"0123456789"))
        if not self.clock and end - at <= 2 and _MERIDIEM.match(text, end):
            return self._clock(text, end, text[at:end], b"0", b"", b"")
        if end - at > 4 or len(self.numbers) == 3:
            return None
        if not self.numbers:
            self.separator = text[end : end + 1]
        self.numbers.append(text[at:end])
        self.follows_clock = False
        return end

    def _clock(self, text: bytes, end: int, *digits: bytes) -> int | None:
        hours, minutes, seconds = (int(part or 0) for part in digits[:3])
        if meridiem := _MERIDIEM.match(text, end):
            if hours > 12:
                return None
            hours, end = hours % 12 + 12 * (meridiem[1] in b"pP"), meridiem.end()
        nanos = (hours * 3600 + minutes * 60 + seconds) * NANOS + int(digits[3][:9].ljust(9, b"0"))
        self.clock = Clock(nanos, bool(digits[2]), bool(meridiem))
        self.follows_clock = True
        return end

    def _word(self, text: bytes, found: re.Match[bytes]) -> int | None:
        if self.clock and _REGION.fullmatch(text, found.start()):
            if self.zone is None:
                self.zone = text[found.start() :][-LONGEST_WORD:]
            return len(text)
        word = small(found[0])
        if word in rules.FILLER_WORDS:
            return found.end()
        if self.month is None and word in rules.MONTHS:
            self.month = month_of(word)
            return found.end()
        is_name = found[0].isalpha() and found[0].isupper() and 3 <= len(word) <= 4
        if not self.clock or not (is_name or word in rules.ZONES):
            return None
        if self.zone is None:
            self.zone = rules.ZONES[word][0] * 60 if word in rules.ZONES else found[0]
        return found.end()

    def moment(self) -> Moment | None:
        widths, numbers = tuple(map(len, self.numbers)), list(map(int, self.numbers))
        month, separator = self.month, self.separator
        if not numbers:
            is_clock = self.clock and month is None and self.zone is None
            return Moment(None, None, 0, self.clock, None) if is_clock else None
        if self.clock and self.clock.nanos > 24 * 3600 * NANOS:
            return None
        if month is not None:
            match widths:
                case (4,):
                    return self._month(numbers[0], month)
                case (1 | 2,):
                    return Moment(None, None, 0, self.clock, None, lacks_year=True)
                case (4, 1 | 2):
                    return self._day(days_of(numbers[0], month, numbers[1]))
                case (1 | 2, 2 | 4):
                    moment = self._day(days_of(_year(self.numbers[1]), month, numbers[0]))
                    return moment and moment._replace(short=self._short())
            return None
        if separator not in (b"-", b"/", b".") and separator.isascii():
            return None
        match widths:
            case (4, 1 | 2, 1 | 2):
                return self._day(days_of(*numbers))
            case (4, 1 | 2) if separator != b"." and (widths[1] == 2 or not separator.isascii()):
                return self._month(*numbers)
            case (1 | 2, 4) if separator == b"/":
                return self._month(numbers[1], numbers[0])
            # 1.2.10 is a version.
            case (1 | 2, 1 | 2, 2 | 4) if separator != b"." or widths[2] == 4 or min(widths) == 2:
                year, (one, other) = _year(self.numbers[2]), numbers[:2]
                days = days_of(year, other, one), days_of(year, one, other)
                moment = Moment(
                    *days, 1, self.clock, self.zone, separator == b".", short=self._short()
                )
                return moment if moment.has_date else None
        return None

    def _short(self) -> tuple[int, int] | None:
        first, *_, last = self.numbers
        return (int(first), int(last)) if len(last) == 2 else None

    def _day(self, day: int | None) -> Moment | None:
        return None if day is None else Moment(day, day, 1, self.clock, self.zone)

    def _month(self, year: int, month: int) -> Moment | None:
        if self.clock or (day := days_of(year, month, 1)) is None:
            return None
        return Moment(day, day, month_length(year, month), None, None)


def _year(digits: bytes) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= _PIVOT else 2000)


def is_year(text: bytes) -> bool:
    return len(text) == 4 and text.isdigit() and text.startswith((b"1", b"2"))


def compact_day(text: bytes) -> int | None:
    """The day that a number such as 20260305 stands for."""
    if len(text) != 8 or not text.isdigit() or not text.startswith((b"19", b"20")):
        return None
    return days_of(int(text[:4]), int(text[4:6]), int(text[6:]))


def epoch_power(text: bytes) -> int | None:
    """If a number could be a time from 2001 to 2065: 0 for seconds, 3 for milliseconds, 6 or 9."""
    found = _DIGITS.match(text)
    if not found or found.end() not in (10, 13, 16, 19) or not text.startswith((b"1", b"2")):
        return None
    return found.end() - 10
