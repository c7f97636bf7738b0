"""Readers that write other formats as JSON, so that one engine serves them all.

A reader is a module with `read(text) -> Form | None`. It keeps the text of every value, and gives
None when in doubt, which leaves the input to the line path. Each is imported when first needed.
"""

import re
from importlib import import_module
from typing import Any, NamedTuple

from .form import Form, Format, LimitError
from .sniff import HEAD, suspects

__all__ = ["LARGEST_INPUT", "Conversion", "Format", "convert"]

# In bytes. Readers hold the GIL, and take many times as long as the engine.
LARGEST_INPUT = 8 << 20
# The start of a larger input is read, only to tell whether the limit is what kept it from a reader.
_TRIAL = 64 << 10


class Conversion(NamedTuple):
    """Another form of an input, or the lack of one."""

    # JSON, or the text of a page, in the input's type. None if no reader took the input.
    text: Any = None
    format: Format = "text"
    # A line that goes above whatever is shown of `text`, with its line break. It may be empty.
    notice: str = ""
    # The limit that kept the input from its reader.
    reason: str | None = None


_DECLINED = Conversion()


def convert(text: str | bytes) -> Conversion:
    """The form in which `text` is ranked, cut and paged. It depends on nothing but `text`."""
    readers = suspects(_as_str(text[:HEAD]))
    if not readers:
        return _DECLINED
    is_too_large = len(text) > LARGEST_INPUT or (
        isinstance(text, str) and len(text.encode(errors="replace")) > LARGEST_INPUT
    )
    try:
        form = _read(_valid(_as_str(text[:_TRIAL] if is_too_large else text)), readers)
    except LimitError as error:
        return Conversion(reason=str(error))
    if form is None:
        return _DECLINED
    if is_too_large:
        limit = f"{LARGEST_INPUT >> 20} MiB"
        return Conversion(reason=f"the input is past the limit of {limit} for {form.format}")
    written = form.text.encode(errors="backslashreplace")
    return Conversion(
        written if isinstance(text, bytes) else written.decode(),
        form.format,
        f"… [{form.notice}]\n",
    )


def _read(text: str, readers: list[str]) -> Form | None:
    for name in readers:
        form: Form | None = import_module(f"{__name__}.{name}").read(text)
        if form:
            return form
    return None


def _as_str(text: str | bytes) -> str:
    return (text if isinstance(text, str) else text.decode(errors="replace")).removeprefix("\ufeff")


def _valid(text: str) -> str:
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
