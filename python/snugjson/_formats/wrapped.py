"""Finds another format inside JSON that is mostly one string, such as `{"stdout": "…"}`.

The form takes the string's place, with its notice, and stays a string: the JSON keeps its shape.
"""

import json
import re
from itertools import accumulate

from .form import DEEPEST, Form, bare, clean, is_aside, quote
from .readers import read_with
from .sniff import HEAD, suspects
from .work import Work

# The string must be open at this character.
_LATEST_START = 512
# How many more times the string is in memory, as it is unescaped, escaped and put back.
_COPIES = 6
# Stops at the quote of the first string that does not end in the text that it is given.
_WHOLE_STRINGS = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')
_BRACKET = re.compile(r'([\[{])|([\]}])|"(?:[^"\\]++|\\.)*+"?')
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


def read(text: str, work: Work) -> Form | None:
    if not (readers := readers_of_string(text[:HEAD])):
        return None
    start = _string_start(text)
    try:
        inside, end = _DECODER.raw_decode(text, start)
        around = f'{text[:start]}""{text[end:]}'
        if not is_aside(len(around), len(text)) or _depth(around) > DEEPEST:
            return None
        _DECODER.decode(around)
    except (ValueError, RecursionError):
        return None
    work.spend(len(text) * _COPIES, "the string")
    if not (form := read_with(readers, clean(inside), work)):
        return None
    form = form.for_a_string()
    inside = form.notice_line + form.text
    del form
    inside = quote(inside)
    return Form("json", f"{text[:start]}{inside}{text[end:]}", "", around)


def _depth(text: str) -> int:
    """`json` recurses, and how far it may depends on the process."""
    steps = ((0, 1, -1)[found.lastindex or 0] for found in _BRACKET.finditer(text))
    return max(accumulate(steps))
