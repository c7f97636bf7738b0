"""What every reader gives back, and the few ways in which they all write JSON."""

import re
from collections.abc import Iterable
from json.encoder import encode_basestring
from typing import Literal, NamedTuple, TypeAlias

Format: TypeAlias = Literal[
    "json", "json_lines", "csv", "table", "yaml", "xml", "html", "python", "text"
]

# Readers copy a value once for each level around it, so this limit also keeps their time linear.
DEEPEST = 100
# Column names and aliases repeat in a form, which can make it many times its input.
LONGEST_FORM = 64 << 20
# A page with less text than this beside its menus may be read for them.
_LEAST_CONTENT = 200

quote = encode_basestring
is_literal = re.compile(
    r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?|true|false"
).fullmatch
_FENCE = re.compile(r"```\w*+\r?\n")


class Form(NamedTuple):
    """An input written again as JSON or, if it is a page, as its text."""

    format: Format
    text: str
    # Tells the model what the input was and how it is shown.
    notice: str
    # How many characters at the end of `text` matter less than the rest: a page's menus.
    appendix_length: int = 0

    def for_a_string(self) -> "Form":
        """In a string all lines compete alike, so a page with content goes without its menus."""
        content = self.text[: len(self.text) - self.appendix_length]
        if not self.appendix_length or len(content) < _LEAST_CONTENT:
            return self
        return Form(self.format, content, f"{self.notice}, without its menus")

    @property
    def notice_line(self) -> str:
        return self.notice and f"… [{self.notice}]\n"


class LimitError(Exception):
    """The input is in a reader's format, but past a limit. The message becomes `Result.reason`."""


def bare(text: str) -> str:
    """`text` with no byte order mark or code fence around it, and with line feeds."""
    text = text.removeprefix("\ufeff")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    if text.startswith("```") and (fence := _FENCE.match(text)):
        inside, _, after = text[fence.end() :].partition("\n```")
        return text if after.strip() else inside
    return text


def clean(text: str) -> str:
    """`text` as readers take it: bare, and with U+FFFD for each surrogate."""
    if not text.isascii():
        try:
            # Far quicker than a search for surrogates, which are rare.
            text.encode()
        except UnicodeEncodeError:
            text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return bare(text)


def too_deep(what: str, limit: int = DEEPEST) -> LimitError:
    return LimitError(f"the {what} is nested more than {limit} deep")


def is_aside(length: int, input_length: int) -> bool:
    """Whether this much other text is little enough for the input to count as its format."""
    return length * 5 <= input_length


def scalar(text: str) -> str:
    """Untyped text as JSON that spells it the same: `1.10` is a number, and `007` a string."""
    return text if is_literal(text) else quote(text)


def array_of(values: Iterable[str]) -> str:
    return f"[{','.join(values)}]"


def object_of(members: Iterable[tuple[str, str]]) -> str:
    """An object from its keys and the JSON of their values."""
    return "{" + ",".join([f"{quote(key)}:{value}" for key, value in members]) + "}"


def framed(before: str, value: str, after: str) -> str:
    """`value`, in an object with the text before and after it if there is any."""
    sides = {"before": before.strip(), "after": after.strip()}
    if not any(sides.values()):
        return value
    return object_of(
        [*((key, quote(text)) for key, text in sides.items() if text), ("data", value)]
    )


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
