"""Finds another format inside JSON that is mostly one string, such as `{"stdout": "…"}`.

The form takes the string's place, with its notice, and stays a string: the JSON keeps its shape.
"""

import json
import re

from .form import Form, clean, is_aside, quote
from .sniff import HEAD, read_with, suspects

_LATEST_START = 1024
# Stops at the quote of the first string that does not end in the text that it is given.
_WHOLE_STRINGS = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def read(text: str) -> Form | None:
    before = _WHOLE_STRINGS.match(text, 0, min(_LATEST_START, len(text) // 5 + 1))
    start = before.end() if before else 0
    if not text.startswith('"', start):
        return None
    # Without what may be the first part of an escape.
    opening = text[start : start + HEAD].rstrip("\\u0123456789abcdefABCDEF")
    try:
        if not (readers := suspects(clean(_DECODER.raw_decode(opening + '"')[0]))):
            return None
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
