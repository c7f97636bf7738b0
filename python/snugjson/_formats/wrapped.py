"""Finds another format inside JSON that is mostly one string, such as `{"stdout": "…"}`.

The form takes the string's place, with its notice, and stays a string: the JSON keeps its shape.
"""

import json
import re

from .form import Form, clean, quote
from .sniff import HEAD, read_with, suspects

# Stops at the quote of the first string that does not end in the text that it is given.
_WHOLE_STRINGS = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')
_WHOLE_ESCAPES = re.compile(r'"(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+')
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def read(text: str) -> Form | None:
    before = _WHOLE_STRINGS.match(text, 0, min(HEAD, len(text) // 2))
    start = before.end() if before else 0
    if not (opening := _WHOLE_ESCAPES.match(text, start, start + HEAD)):
        return None
    try:
        if not (readers := suspects(clean(_DECODER.decode(opening[0] + '"')))):
            return None
        inside, end = _DECODER.raw_decode(text, start)
        if (end - start) * 2 < len(text):
            return None
        _DECODER.decode(f'{text[:start]}""{text[end:]}')
    except (ValueError, RecursionError):
        return None
    if not (form := read_with(readers, clean(inside))):
        return None
    return Form("json", text[:start] + quote(form.notice_line + form.text) + text[end:], "")
