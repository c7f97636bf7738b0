"""Reads a version, and packs it into one number that has its order."""

from __future__ import annotations

import re

from snugjson._pure.rules import values as rules

_VERSION = re.compile(rb"([vV]?)([0-9]+(?:\.[0-9]+)*)([-+~_.A-Za-z][-+~_.0-9A-Za-z]*)?")
_STAGE = re.compile(rb"[-_.~]?([a-z]+)[-_.]?([0-9]{0,5})")
_PARTS = 4
_PART_DIGITS = 8
_RELEASE = 5
_STAGE_SIZE = 10**5


def looks_like_version(text: bytes) -> bool:
    found = _VERSION.fullmatch(text)
    return found is not None and bool(found[1] or b"." in found[2])


def read_version(text: bytes) -> int | None:
    """None also for a version whose ending has no agreed order, such as `1.2-canary`."""
    if not (found := _VERSION.fullmatch(text)):
        return None
    parts = found[2].split(b".")
    if len(parts) > _PARTS or max(map(len, parts)) > _PART_DIGITS:
        return None
    stage, step = _RELEASE, 0
    # What follows a plus names a build, and has no order.
    if ending := (found[3] or b"").partition(b"+")[0].lower():
        if not (staged := _STAGE.fullmatch(ending)) or staged[1] not in rules.STAGES:
            return None
        stage, step = rules.STAGES[staged[1]][0], int(staged[2] or 0)
    packed = b"".join(part.zfill(_PART_DIGITS) for part in parts).ljust(_PARTS * _PART_DIGITS, b"0")
    return (int(packed) * 10 + stage) * _STAGE_SIZE + step
