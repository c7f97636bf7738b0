"""What every reader gives back, and the few ways in which they all write JSON."""

import re
from collections.abc import Iterable
from json.encoder import encode_basestring as quote
from typing import Literal, NamedTuple, TypeAlias

__all__ = [
    "DEEPEST",
    "LONGEST_FORM",
    "NUMBER",
    "Form",
    "Format",
    "LimitError",
    "array_of",
    "distinct",
    "object_of",
    "quote",
    "scalar",
]

Format: TypeAlias = Literal[
    "json", "json_lines", "csv", "table", "yaml", "xml", "html", "python", "text"
]

# Readers copy a value once for each level around it, so this limit also keeps their time linear.
DEEPEST = 100
# Column names and aliases repeat in a form, which can make it many times its input.
LONGEST_FORM = 64 << 20

NUMBER = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?"
_is_literal = re.compile(rf"{NUMBER}|true|false").fullmatch


class Form(NamedTuple):
    """An input written again as JSON or, if it is a page, as its text."""

    format: Format
    text: str
    # Tells the model what the input was and how it is shown.
    notice: str


class LimitError(Exception):
    """The input is in a reader's format, but past a limit. The message becomes `Result.reason`."""


def scalar(text: str) -> str:
    """Untyped text as JSON that spells it the same: `1.10` is a number, and `007` a string."""
    return text if _is_literal(text) else quote(text)


def array_of(values: Iterable[str]) -> str:
    return f"[{','.join(values)}]"


def object_of(members: Iterable[tuple[str, str]]) -> str:
    """An object from its keys and the JSON of their values."""
    return "{" + ",".join([f"{quote(key)}:{value}" for key, value in members]) + "}"


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with `#2`, `#3` and so on after those that came before."""
    uses: dict[str, int] = {}
    for name in names:
        unused = name
        while unused in uses:
            uses[name] += 1
            unused = f"{name}#{uses[name]}"
        uses[unused] = 1
    return list(uses)
