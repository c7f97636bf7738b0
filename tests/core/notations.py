"""Known numbers, times, amounts and versions, written in each notation that people use.

A notation draws a value and gives it with its spelling. The value is a `Fraction` in the notation's
base unit, a `datetime` or a tuple, so plain Python orders and adds it.
"""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple


class Notation(NamedTuple):
    draw: Callable
    # Writes a value as a model would in a condition.
    operand: Callable
    # What follows the number of a sum. None if there is no sum.
    sum_unit: str | None = None
    key: str = "reading"


def plain(value):
    return f"{Decimal(value.numerator) / value.denominator:f}"


def numbers(spell, *, places=2, is_signed=True, unit=""):
    def draw(rng):
        size = rng.randrange(10 ** rng.randint(1, 9)) * rng.choice((1, 1, -1 if is_signed else 1))
        return Fraction(size, 10**places), spell(Decimal(size).scaleb(-places))

    return Notation(draw, plain, unit)


def grouped(number, separator, point):
    return f"{number:,f}".translate({ord(","): separator, ord("."): point})


def indian(number):
    digits = f"{number:f}"
    pairs = [digits[:-3][max(end - 2, 0) : end] for end in range(len(digits) - 3, 0, -2)]
    return ",".join([*reversed(pairs), digits[-3:]])


def amounts(units, base, *, gap="", key="reading"):
    def draw(rng):
        unit, tenths = rng.choice(list(units)), rng.randrange(1, 9999)
        return Fraction(tenths, 10) * units[unit], f"{tenths / 10:g}{gap}{unit}"

    return Notation(draw, lambda value: f"{plain(Fraction(value))} {base}".strip(), base, key)


def durations(spell, key="reading"):
    def draw(rng):
        seconds = rng.randrange(1, 300_000)
        return Fraction(seconds), spell(seconds // 3600, seconds // 60 % 60, seconds % 60)

    return Notation(draw, lambda value: f"{value} seconds", "s", key)


def times(spell, *, step=1, zones=(0,), key="reading"):
    def draw(rng):
        moment = datetime.fromtimestamp(rng.randrange(1 << 30, 15 << 27) // step * step, UTC)
        local = moment.astimezone(timezone(timedelta(minutes=rng.choice(zones))))
        return moment, local.strftime(spell) if isinstance(spell, str) else spell(local)

    return Notation(draw, lambda moment: f"{moment:%Y-%m-%dT%H:%M:%SZ}", key=key)


def versions(spell, parts, key="reading"):
    def draw(rng):
        version = tuple(rng.randrange(25) for _ in range(parts))
        return version, spell % version

    return Notation(draw, lambda version: ".".join(map(str, version)), key=key)


def clock(rng):
    minutes = rng.randrange(1440)
    hours = minutes // 60
    return minutes, f"{(hours - 1) % 12 + 1}:{minutes % 60:02} {'AP'[hours // 12]}M"


DAY = 86400
OFFSETS = (-480, -210, 0, 345, 540)
ZONE_NAMES = {-480: "PST", -300: "EST", 0: "UTC", 120: "CEST", 540: "JST"}
GERMAN = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"

NOTATIONS = {
    "json": numbers(float),
    "string": numbers(lambda it: f"{it:+f}"),
    "exponent": numbers(lambda it: f"{it:E}"),
    "english": numbers(lambda it: f"{it:,f}"),
    "english whole": numbers(lambda it: f"{it:,f}", places=0),
    "german": numbers(lambda it: grouped(it, ".", ",")),
    "german whole": numbers(lambda it: grouped(it, ".", ","), places=0),
    "french": numbers(lambda it: grouped(it, "\u202f", ",").replace("-", "−") + "\xa0€"),
    "swiss": numbers(lambda it: "CHF " + grouped(it, "’", ".")),
    "indian": numbers(lambda it: "₹" + indian(it), places=0, is_signed=False),
    "dollars": numbers(lambda it: f"{'-' * (it < 0)}${abs(it):,f}"),
    "brackets": numbers(lambda it: f"({-it:,f})" if it < 0 else f"{it:,f} "),
    "last minus": numbers(lambda it: f"{abs(it):f}{'-' * (it < 0)}"),
    "percent": numbers(lambda it: f"{it:f}%", places=1, unit="%"),
    "one unit": numbers(lambda it: f"{it:f} kPa", unit="kPa"),
    "binary sizes": amounts({"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}, "B"),
    "sizes": amounts({"B": 1, "kB": 10**3, "MB": 10**6, "GiB": 2**30}, "B", gap=" "),
    "multiples": amounts({"": 1, "K": 10**3, "M": 10**6, "bn": 10**9}, ""),
    "cores": amounts({"": 1, "m": Fraction(1, 1000)}, "", key="cpu"),
    "short times": amounts({"µs": Fraction(1, 10**6), "ms": Fraction(1, 1000), "s": 1}, "s"),
    "ages": amounts({"minutes ago": 60, "hours ago": 3600, "days ago": DAY}, "s", gap=" "),
    "masses": amounts({"g": 1, "kg": 1000, "lb": Fraction("453.59237")}, "g", gap=" "),
    "go durations": durations(lambda *parts: "{}h{}m{}s".format(*parts).removeprefix("0h")),
    "iso durations": durations(lambda h, m, s: f"P{h // 24}DT{h % 24}H{m}M{s}S"),
    "stopwatch": durations(lambda *it: "{}:{:02}:{:02}".format(*it).removeprefix("0:"), "elapsed"),
    "iso": times(datetime.isoformat, zones=OFFSETS),
    "iso with a space": times("%Y-%m-%d %H:%M:%S.%f"),
    "iso compact": times("%Y%m%dT%H%M%SZ"),
    "digits and a zone": times("%Y%m%d%H%M%S+0000"),
    "named zones": times(
        lambda it: f"{it:%Y-%m-%d %H:%M:%S} {ZONE_NAMES[it.utcoffset().total_seconds() // 60]}",
        zones=list(ZONE_NAMES),
    ),
    "mail": times("%a, %d %b %Y %H:%M:%S %z", zones=OFFSETS),
    "git": times("%a %b %d %H:%M:%S %Y %z", zones=OFFSETS),
    "apache": times("%d/%b/%Y:%H:%M:%S %z", zones=OFFSETS),
    "javascript": times("%a %b %d %Y %H:%M:%S GMT%z (Local Time)", zones=OFFSETS),
    "twelve hours": times("%m/%d/%Y %I:%M %p", step=60),
    "in words": times("%B %d, %Y at %I:%M:%S %p"),
    "day first": times("%d/%m/%Y", step=DAY),
    "short year": times("%d-%b-%y", step=DAY),
    "dotted": times("%d.%m.%y", step=DAY),
    "slashes": times("%Y/%m/%d", step=DAY),
    "german date": times(
        lambda it: f"{it.day}. {GERMAN.split()[it.month - 1]} {it.year}", step=DAY
    ),
    "japanese": times(lambda it: f"{it.year}年{it.month}月{it.day}日", step=DAY),
    "epoch": times(lambda it: int(it.timestamp()), key="created_at"),
    "epoch in ms": times(lambda it: str(int(it.timestamp()) * 1000), key="timestamp"),
    "day as a number": times(lambda it: int(f"{it:%Y%m%d}"), step=DAY, key="date"),
    "time of day": Notation(clock, lambda minutes: f"{minutes // 60}:{minutes % 60:02}"),
    "semantic": versions("%d.%d.%d", 3),
    "tags": versions("v%d.%d", 2),
    "two parts": versions("%d.%d", 2, "version"),
    "addresses": versions("10.%d.%d.%d", 3)._replace(operand="10.%d.%d.%d".__mod__),
}
