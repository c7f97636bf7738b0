"""Byte sizes as people write them."""

import re
import sys

KB = 1024
UNLIMITED = "unlimited"

_SIZE = re.compile(r"(\d{1,20})(?:\.(\d{1,20}))?\s*(?:([kmg])i?b|b)?", re.ASCII)
_FACTORS = {None: 1, "k": KB, "m": KB**2, "g": KB**3}


def parse_size(name: str, value: object, *, at_least: int) -> int | str:
    """Return a setting as a byte count or as "unlimited"."""
    expected = f'{name} must be a byte count, a size such as "512KB" or "1MB", or "unlimited"'
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise TypeError(f"{expected}, got {value!r}")
    if isinstance(value, int):
        size = value
    elif (text := value.strip().lower()) == UNLIMITED:
        return UNLIMITED
    elif match := _SIZE.fullmatch(text):
        fraction = match[2] or ""
        size = int(match[1] + fraction) * _FACTORS[match[3]] // 10 ** len(fraction)
    else:
        raise ValueError(f"{expected}, got {value!r}")
    if size < at_least:
        least = "1KB" if at_least == KB else at_least
        raise ValueError(f"{name} must be at least {least}, got {value!r}")
    return size


def byte_limit(size: int | str) -> int:
    """Return a parsed size as a number to compare with."""
    return min(size, sys.maxsize) if isinstance(size, int) else sys.maxsize
