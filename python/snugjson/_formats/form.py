"""What every reader gives back, and the few ways in which they all write JSON."""

import re
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring
from typing import Literal, NamedTuple, TypeAlias

Format: TypeAlias = Literal[
    "json", "json_lines", "csv", "table", "yaml", "xml", "html", "python", "text"
]

# Readers copy a value once for each level around it, so this limit also keeps their time linear.
DEEPEST = 100
# A page with less text than this beside its menus may be read for them.
_LEAST_CONTENT = 200
_CHUNK = 8192

quote = encode_basestring
LITERAL = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?|true|false"
is_literal = re.compile(LITERAL).fullmatch
_FENCE = re.compile(r"```\w*+\r?\n")


class Form(NamedTuple):
    """An input written again as JSON or, if it is a page, as its text."""

    format: Format
    text: str
    # Tells the model what the input was and how it is shown.
    notice: str
    # The input less the markup that the notice names. The form must have all of its words, but
    # those that touch a backslash.
    source: str
    # What the input has several times over and the form once, such as a header.
    repeats: str = ""
    is_json: bool = True
    # How many characters at the end of `text` matter less than the rest: a page's menus.
    appendix_length: int = 0

    def for_a_string(self) -> "Form":
        """In a string all lines compete alike, so a page with content goes without its menus."""
        content = self.text[: len(self.text) - self.appendix_length]
        if not self.appendix_length or len(content) < _LEAST_CONTENT:
            return self
        return self._replace(
            text=content, notice=f"{self.notice}, without its menus", appendix_length=0
        )

    @property
    def notice_line(self) -> str:
        return self.notice and f"… [{self.notice}]\n"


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


def chunks(text: str, boundary: re.Pattern[str]) -> Iterator[str]:
    """Parts that end at a `boundary`. Unlike the whole, each can be split in little memory."""
    start = 0
    while start < len(text):
        found = boundary.search(text, start + _CHUNK)
        end = found.end() if found else len(text)
        yield text[start:end]
        start = end


def without(markup: Iterable[str]) -> str:
    """The part of a notice that names what is left out, if anything is."""
    names = " and ".join(markup)
    return names and f", without its {names}"


def is_aside(length: int, input_length: int) -> bool:
    """Whether this much other text is little enough for the input to count as its format."""
    return length * 5 <= input_length


def scalar(text: str) -> str:
    """Untyped text as JSON that spells it the same: `1.10` is a number, and `007` a string."""
    return text if is_literal(text) else quote(text)


def array_of(values: Iterable[str]) -> str:
    return enclosed("[", list(values), "]")


def enclosed(opener: str, values: list[str], closer: str) -> str:
    """The values between brackets. It uses up the list, so that a long one is copied only once."""
    values = values or [""]
    values[0] = opener + values[0]
    values[-1] += closer
    return ",".join(values)


def object_of(members: Iterable[tuple[str, str]]) -> str:
    """An object from its keys and the JSON of their values."""
    # One join copies a large value once.
    pieces = ["{"]
    for key, value in members:
        pieces += (quote(key), ":", value, ",")
    pieces[max(len(pieces) - 1, 1) :] = "}"
    return "".join(pieces)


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
