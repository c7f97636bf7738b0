"""Reads JSON that was escaped for a string, and then lost its quotes or its end.

With both its quotes it is a JSON string, which the engine reads itself.
"""

from .form import Form, clean
from .literals import Parser, unescape
from .work import Work

# How many times over the text may have been escaped.
_MOST_LAYERS = 3


def read(text: str, work: Work) -> Form | None:
    inside = text.strip().removeprefix('"')
    for _ in range(_MOST_LAYERS):
        inside = clean(unescape(inside)).removesuffix("\\")
        parser = Parser(inside, work)
        value = parser.value()
        if value and (parser.is_whole() or parser.has_run_out()):
            notice = (
                "escaped JSON shown as JSON" + ", up to where it breaks off" * parser.has_stopped
            )
            return Form("json", value, "; ".join([notice, *parser.notices]), parser.source())
    return None
