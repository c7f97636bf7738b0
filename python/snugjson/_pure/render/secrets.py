"""Finds the stretches that a redactor knows only whole: a private key, or a value after its key."""

from __future__ import annotations

import re

from snugjson._pure.strings.names import Name

_BEGIN = re.compile(rb"-----BEGIN [A-Z0-9 ]{0,40}")
_END = re.compile(rb"-----END [A-Z0-9 ]{0,40}+-{0,5}")
# No private key is longer, with a runner's prefix on each of its lines.
_LONGEST_PRIVATE_KEY = 32 << 10
# How far before a place a key is sought, and how far after it the value's end.
_REACH = 256
_KEY = re.compile(rb"""(?<![\w-])([\w-]++)(?:[\\"' ]{0,4}+[:=][=>]?|(?= ))""")
_VALUE = re.compile(rb"""[ ]*+\\*+(?:"[^"]*+"?|'[^']*+'?|(?:Bearer |Basic )?[^ \t\r\n,"\\]*+)""")


def private_keys(text: bytes) -> list[range]:
    """The PEM blocks of private keys, in order."""
    keys: list[range] = []
    closing = None
    for opening in _BEGIN.finditer(text):
        if b"PRIVATE KEY" not in opening[0]:
            continue
        start = opening.start()
        if (not closing or closing.start() <= start) and not (closing := _END.search(text, start)):
            break
        is_new = not keys or keys[-1].stop < closing.end()
        if closing.start() - start <= _LONGEST_PRIVATE_KEY and is_new:
            keys.append(range(start, closing.end()))
    return keys


def secret_around(text: bytes, at: int) -> range | None:
    """The secret, with its key or frame, that a cut at `at` would part."""
    floor = max(at - _LONGEST_PRIVATE_KEY - _REACH, 0)
    for block in private_keys(text[floor : at + _LONGEST_PRIVATE_KEY + _REACH]):
        if block.start < at - floor < block.stop:
            return range(floor + block.start, floor + block.stop)
    floor = max(at - _REACH, 0)
    near = text[floor : at + _REACH]
    for key in _KEY.finditer(near):
        if floor + key.start() >= at:
            break
        # With no mark after it, only an option or the name of a scheme is a key.
        is_key = key[0] != key[1] or key[1].startswith(b"--")
        if key[1] == b"Bearer" or (is_key and Name.of(key[1]).is_secret):
            value = _VALUE.match(near, key.end())
            if value and at < floor + value.end():
                return range(floor + key.start(), floor + value.end())
    return None
