"""The one test that every form must pass: it has each word of its input, as often as the input.

The test reads the finished form, and knows nothing of how a reader made it. A form may have more
words than its input, such as a column's name in each row, but a lost row, a lost page or a word
that was cut in two leaves some missing.
"""

import re
from collections.abc import Iterator

from .. import _backend
from .form import Form, chunks

# Where a chunk may end: in no word, and in no escape of JSON.
_BREAK = re.compile(r"[ ,;:|\t\n]")


def accounts_for_its_input(form: Form) -> bool:
    shown = _backend.core.WordCounts()
    for chunk in _encoded(form.text):
        shown.add(chunk, form.is_json)
    for chunk in _encoded(form.repeats):
        shown.add(chunk, False)
    # A word with an escape in it is spelled another way in the form, and is not taken.
    return all(map(shown.take, _encoded(form.source)))


def _encoded(text: str) -> Iterator[bytes]:
    return (chunk.encode(errors="surrogatepass") for chunk in chunks(text, _BREAK))
