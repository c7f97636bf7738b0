"""The one spelling of a JSON string that all later stages see.

Quotes, backslashes and control characters are escaped, in the short form where one exists.
Everything else is written as itself, except that an escaped U+0085, U+2028 or U+2029 stays
escaped, because some readers end a line there. A lone surrogate becomes U+FFFD.
"""

from __future__ import annotations

import json
import re

QUOTE, BACKSLASH = b'"\\'
# Unlike the default of `bytes.strip`, this has no vertical tab.
WHITESPACE = b" \t\n\f\r"

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_CODE_UNITS = re.compile(rb"\\u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*")
_SPELLINGS = {
    **{point: f"\\u{point:04x}" for point in (*range(0x20), 0x85, 0x2028, 0x2029)},
    **{ord(raw): f"\\{letter}" for raw, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt', strict=True)},
}
# UTF-8 holds no such bytes, and JSON allows neither outside a string.
_MASKED_BACKSLASH, _MASKED_QUOTE = b"\xff\xfe", b"\xff\xfd"
_encode = json.JSONEncoder(ensure_ascii=False).encode


def mask(text: bytes) -> bytes:
    """`text` at the same length, with no escaped quote or backslash.

    Every quote that is left opens or closes a string, and every backslash starts an escape.
    """
    if BACKSLASH not in text:
        return text
    return text.replace(b"\\\\", _MASKED_BACKSLASH).replace(b'\\"', _MASKED_QUOTE)


def respell(masked: bytes) -> bytes:
    """Valid JSON that was masked, unmasked and in the canonical spelling."""
    if BACKSLASH in masked:
        masked = _CODE_UNITS.sub(_spell, masked.replace(b"\\/", b"/"))
    if _MASKED_QUOTE[0] not in masked:
        return masked
    return masked.replace(_MASKED_BACKSLASH, b"\\\\").replace(_MASKED_QUOTE, b'\\"')


def _spell(escapes: re.Match[bytes]) -> bytes:
    units = bytes.fromhex(escapes[0].replace(b"\\u", b"").decode())
    return units.decode("utf-16-be", "replace").translate(_SPELLINGS).encode()


def quote(text: bytes) -> bytes:
    """`text` as a JSON string."""
    return _encode(text.decode()).encode()


def unescape(inside: bytes) -> bytes:
    """The text for which the inside of a canonical JSON string stands."""
    if BACKSLASH not in inside:
        return inside
    text: str = json.loads(f'"{inside.decode()}"')
    return text.encode()


def is_escaped(text: bytes, at: int) -> bool:
    """Whether the byte at `at` follows a backslash that is not itself escaped."""
    start = at
    while start > 0 and text[start - 1] == BACKSLASH:
        start -= 1
    return (at - start) % 2 == 1


def count_chars(text: bytes) -> int:
    return len(text.translate(None, _CONTINUATION_BYTES))


def count_unescaped_chars(inside: bytes) -> int:
    """The characters in the inside of a canonical string, an escape being one."""
    inside = inside.replace(b"\\\\", b"_")
    return count_chars(inside) - inside.count(b"\\") - 4 * inside.count(b"\\u")
