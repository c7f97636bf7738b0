"""Shortens a text in whichever form it is best shown: as it is, or as a reader writes it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._formats import LARGEST_INPUT, Conversion, Format, convert
from .._records import Answer, Query
from .build import build, with_budget
from .engine import Engine, Text
from .tighten import tighten

# Another form is shown only in a budget of at least this many times its notice.
_BUDGET_PER_NOTICE = 4
# A page's menus are sure of one part in this many of the budget, so that a query can find a label.
_PARTS_PER_APPENDIX = 10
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

    def draft(room: int) -> Answer:
        answer = _draft(with_budget(engine, room), conversion, query)
        output, kind = notice + answer.text, "text" if notice else "json"
        size = engine.size(output)
        return answer._replace(text=output, size=size, input_bytes=input_bytes, kind=kind)

    def measure(answer: Answer) -> int:
        """Its size, or its length on the scale where the input's is the budget, if that is more."""
        length = len(answer.text if isinstance(answer.text, bytes) else answer.text.encode())
        return max(answer.size, -(-length * budget // input_bytes))

    return tighten(draft, measure, budget, room=budget - reserved)


def _draft(engine: Engine, conversion: Conversion, query: Query) -> Answer:
    """The form within the engine's budget. A page's menus get what its content leaves."""
    form, options = conversion.text, engine.options
    if not conversion.appendix_length:
        return _shown(engine, form, query, as_text=not conversion.is_json)
    main, appendix = form[: -conversion.appendix_length], form[-conversion.appendix_length :]
    reserved = min(engine.size(appendix), options.budget // _PARTS_PER_APPENDIX)
    first = _shown(with_budget(engine, options.budget - reserved), main, query, as_text=True)
    left = options._replace(
        budget=max(options.budget - first.size - 1, 1),
        hint=options.hint if first.text == main else None,
    )
    second = _shown(build(left), appendix, query, as_text=True)
    line_break = "\n" if isinstance(form, str) else b"\n"
    return first._replace(
        text=first.text.removesuffix(line_break) + line_break + second.text,
        size=first.size + second.size,
        items_total=first.items_total + second.items_total,
        items_shown=first.items_shown + second.items_shown,
    )


def _shown(engine: Engine, form: Text, query: Query, *, as_text: bool) -> Answer:
    """The engine's answer, with its text and its counts even if the form fits."""
    answer = engine.compact(form, query, as_text)
    if answer.text is not None:
        return answer
    # The engine counts the items only of what it has to cut.
    total = with_budget(engine, 1).compact(form, Query(), as_text).items_total
    return answer._replace(text=form, items_total=total, items_shown=total)
