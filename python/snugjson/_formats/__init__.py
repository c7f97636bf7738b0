"""Readers that write other formats as JSON, so that one engine serves them all.

`sniff` names the readers that are worth trying. A reader is a module with
`read(text, work) -> Form | None`: it keeps the text of every value, spends from the input's one
budget of `work`, and gives None when in doubt. `account` then tests its form. An input that no
reader takes is left to the line path.
"""

import re
from typing import Any, NamedTuple

from .form import Format, bare, clean
from .lanes import lane_for
from .readers import read_with
from .sniff import HEAD, suspects
from .work import LimitError, Work
from .wrapped import readers_of_string

__all__ = ["LARGEST_INPUT", "Conversion", "Format", "convert", "may_convert"]

# In bytes. Readers hold the GIL, and take many times as long as the engine.
LARGEST_INPUT = 8 << 20
# The start of a larger input is read, only to tell whether the limit is what kept it from a reader.
_TRIAL = 64 << 10
# JSON is known by this many characters at its start, and probed for as many further in.
_GLANCE = 256
# Brackets and numbers up to a first string, or to the end of the glance. Or else one long string.
_OPENS_LIKE_JSON = re.compile(
    r'\ufeff?\s*+(?:[\[{](?:[\[\]{}\s\d.,eE+-]|null|true|false)*+(?:"|[a-z]*+\Z)'
    r'|(?P<string>"(?:[^"\\\n]++|\\.)*+\\?\Z))'
)
_UNESCAPED_QUOTE = re.compile(r'"(?<!\\")')


class Conversion(NamedTuple):
    """Another form of an input, or the lack of one."""

    # JSON, or the text of a page, in the input's type. None if no reader took the input.
    text: Any = None
    format: Format = "text"
    # A line that goes above whatever is shown of `text`, with its line break. It may be empty.
    notice: str = ""
    # The limit that kept the input from its reader.
    reason: str | None = None
    # The length of the end of `text` that gets only the room which the rest leaves: a page's menus.
    appendix_length: int = 0
    is_json: bool = True


_DECLINED = Conversion()


def may_convert(text: str | bytes) -> bool:
    """Whether `convert` would start a reader, and so may take long. This is quick."""
    return bool(_readers(text))


def convert(text: str | bytes) -> Conversion:
    """The form in which `text` is ranked, cut and paged. It depends on nothing but `text`."""
    if not (readers := _readers(text)):
        return _DECLINED
    size = _size(text)
    is_too_large = size > LARGEST_INPUT
    try:
        with lane_for(len(text)):
            source = clean(_decoded(text[:_TRIAL] if is_too_large else text))
            form = read_with(readers, source, Work(source, min(size, LARGEST_INPUT)))
    except LimitError as error:
        return Conversion(reason=str(error))
    if form is None:
        return _DECLINED
    if is_too_large:
        limit = f"{LARGEST_INPUT >> 20} MiB"
        return Conversion(reason=f"the input is past the limit of {limit} for {form.format}")
    if isinstance(text, str):
        return Conversion(
            form.text, form.format, form.notice_line, None, form.appendix_length, form.is_json
        )
    appendix = form.text[len(form.text) - form.appendix_length :].encode()
    return Conversion(
        form.text.encode(), form.format, form.notice_line, None, len(appendix), form.is_json
    )


def _size(text: str | bytes) -> int:
    """In bytes, or any number past the limit."""
    if isinstance(text, str) and len(text) <= LARGEST_INPUT and not text.isascii():
        return len(text.encode(errors="surrogatepass"))
    return len(text)


def _readers(text: str | bytes) -> list[str]:
    """The readers to try. JSON gets a few glances, which tell whether it may be one long string."""
    opening = _OPENS_LIKE_JSON.match(_decoded(text[:_GLANCE]))
    # A string that never ends is JSON no longer, but may still hold some.
    if not opening or (opening["string"] and not _decoded(text[-8:]).rstrip().endswith('"')):
        return suspects(_head(text))
    if '"' not in opening[0]:
        return []
    for at in (len(text) // 2, len(text) // 4, len(text) * 2 // 3):
        if _UNESCAPED_QUOTE.search(_decoded(text[at : at + _GLANCE]), 1):
            return []
    return ["wrapped"] if len(text) >= _GLANCE * 8 and readers_of_string(_head(text)) else []


def _head(text: str | bytes) -> str:
    """The same characters for a string as for its UTF-8."""
    head = _decoded(text[:HEAD])
    return bare(head if head.isascii() else _decoded(text[: HEAD * 4])[:HEAD])


def _decoded(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode(errors="replace")
