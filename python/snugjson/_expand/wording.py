"""Small pieces of what an answer says."""

import json
import re
from collections.abc import Iterable

_LONGEST_VALUE = 200


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def joined(notes: Iterable[str]) -> str:
    return "; ".join(filter(None, dict.fromkeys(notes)))


def text_of(value: str) -> str:
    """What the JSON of a string stands for, or else the JSON itself."""
    if not value.startswith('"'):
        return value
    text: str = json.loads(value) if "\\" in value else value[1:-1]
    return text


def json_string(text: str, longest: int | None = _LONGEST_VALUE) -> str:
    if longest is not None and len(text) > longest:
        text = f"{text[:longest]}… [{len(text) - longest} chars not shown]"
    return one_line(json.dumps(text, ensure_ascii=False))


def one_line(text: str) -> str:
    """Escapes the three characters that JSON allows, but at which some readers end a line."""
    return re.sub("[\x85\u2028\u2029]", _escape, text)


def _escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def json_object(members: Iterable[str]) -> str:
    return "{" + ",".join(members) + "}"
