"""The one place where the bytes of a file that people saved become text."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain


def decoded(
    chunks: Iterable[bytes], encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """The text of `chunks`, in `encoding` or else in the one that their byte order mark names.

    With no mark it is UTF-8. Nothing is guessed: `json` takes a zero byte near the start for a
    sign of UTF-16, but `find -print0` prints such bytes too.
    """
    rest = iter(chunks)
    first = next(rest, b"")
    named = json.detect_encoding(first)
    is_guess = named.endswith(("-le", "-be"))
    return codecs.iterdecode(
        chain([first], rest), encoding or ("utf-8" if is_guess else named), errors
    )
