"""Finds another format inside JSON that is mostly one string, such as `{"stdout": "…"}`.

The form takes the string's place, with its notice, and stays a string: the JSON keeps its shape.
"""

import json
import re

from .form import Form, bare, clean, is_aside, quote
from .sniff import HEAD, read_with, suspects

# The string must be open at this character.
_LATEST_START = 512
# Stops at the quote of the first string that does not end in the text that it is given.
_WHOLE_STRINGS = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def readers_of_string(head: str) -> list[str]:
    """The readers to try on the string that runs to the end of `head`, if there is one."""
    # Without what may be the first part of an escape, and without the end of a short input.
    opening = head[_string_start(head) : len(head) * 4 // 5].rstrip("\\u0123456789abcdefABCDEF")
    try:
        inside, end = _DECODER.raw_decode(opening + '"') if opening.startswith('"') else ("", 0)
    except ValueError:
        return []
    return suspects(bare(inside)) if end > len(opening) else []


def _string_start(text: str) -> int:
    before = _WHOLE_STRINGS.match(text, 0, _LATEST_START)
    return before.end() if before else 0


def read(text: str) -> Form | None:
    if not (readers := readers_of_string(text[:HEAD])):
        return None
    start = _string_start(text)
    try:
        inside, end = _DECODER.raw_decode(text, start)
        if not is_aside(len(text) - (end - start), len(text)):
            return None
        _DECODER.decode(f'{text[:start]}""{text[end:]}')
    except (ValueError, RecursionError):
        return None
    if not (form := read_with(readers, clean(inside))):
        return None
    form = form.for_a_string()
    return Form("json", text[:start] + quote(form.notice_line + form.text) + text[end:], "")
