"""Shortens a text in whichever form it is best shown: as it is, or as a reader writes it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._formats import LARGEST_INPUT, Conversion, Format, convert
from .._records import Answer, Query
from .build import with_budget
from .engine import Engine, Text

# Another form is shown only in a budget of at least this many times its notice.
_BUDGET_PER_NOTICE = 4
# A notice and a body can measure more together than apart. Each try takes off the excess.
_MOST_TRIES = 3
_FORMAT_OF_KIND: dict[str, Format] = {"json": "json", "json_lines": "json_lines"}


class Shortened(NamedTuple):
    answer: Answer
    format: Format


def shorten(engine: Engine, text: Text, query: Query) -> Shortened:
    """What `compact_json` does. The answer has no text if the input fits."""
    return reconsider(engine, text, query, engine.compact(text, query, False))


def shorten_chunks(engine: Engine, chunks: Iterable[bytes], query: Query) -> Shortened:
    """`shorten` for a stream. The answer always has its text, as bytes."""
    start = bytearray()

    def remembering() -> Iterator[bytes]:
        for chunk in chunks:
            # One byte past the readers' limit tells them that the rest does not matter.
            start.extend(chunk[: LARGEST_INPUT + 1 - len(start)])
            yield chunk

    answer = engine.compact_chunks(remembering(), query)
    return reconsider(engine, bytes(start), query, answer)


def reconsider(engine: Engine, text: Text, query: Query, answer: Answer) -> Shortened:
    """The engine's `answer` for `text`, or a better one from another form of it.

    The engine goes first because it is by far the quicker, and finds out whether the text fits.
    """
    if answer.kind != "unchanged" and engine.options.detect_formats:
        conversion = convert(text)
        if conversion.reason:
            answer = answer._replace(reason=conversion.reason)
        elif conversion.text and (better := _fit(engine, conversion, query, answer.input_bytes)):
            return Shortened(better, conversion.format)
    return Shortened(answer, _FORMAT_OF_KIND.get(answer.kind, "text"))


def _fit(engine: Engine, conversion: Conversion, query: Query, input_bytes: int) -> Answer | None:
    """The form under its notice, within the budget and in no more bytes than the input."""
    form, budget = conversion.text, engine.options.budget
    notice = conversion.notice if isinstance(form, str) else conversion.notice.encode()
    reserved = engine.size(notice) if notice else 0
    if reserved * _BUDGET_PER_NOTICE > budget:
        return None
    room = budget - reserved
    for _ in range(_MOST_TRIES):
        answer = with_budget(engine, room).compact(form, query, conversion.format == "html")
        output = notice + (form if answer.text is None else answer.text)
        size = engine.size(output)
        length = len(output if isinstance(output, bytes) else output.encode())
        if size <= budget and length <= input_bytes:
            kind = "text" if notice else "json"
            return answer._replace(text=output, size=size, input_bytes=input_bytes, kind=kind)
        room = min(room - max(size - budget, 1), answer.size * input_bytes // length - 1)
        if room < 1:
            break
    return None
