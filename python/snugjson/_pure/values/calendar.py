"""Days since 1970 in the Gregorian calendar, for the years 1 to 9999."""

from __future__ import annotations

from datetime import date

DAY = 86400
_EPOCH = date(1970, 1, 1).toordinal()


def days_of(year: int, month: int, day: int) -> int | None:
    """None if there is no such day."""
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return None


def month_length(year: int, month: int) -> int:
    return next((day for day in (31, 30, 29) if days_of(year, month, day) is not None), 28)


def date_of(days: int) -> tuple[int, int, int]:
    """The year, month and day, or the nearest that the calendar has."""
    found = date.fromordinal(min(max(days + _EPOCH, 1), date.max.toordinal()))
    return found.year, found.month, found.day
