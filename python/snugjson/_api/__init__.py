"""The functions that shrink one text."""

from collections.abc import Iterable
from typing import Any, AnyStr, Unpack, overload

from .build import engine_for
from .engine import Engine
from .options import Keywords, Layout, Parsed, Tokenizer, Unit, check_text, text_of
from .query import as_query
from .shorten import shorten, shorten_chunks
from .stream import Source, chunks_of


@overload
def compact_json(
    text: AnyStr, budget: int, query: str | None = None, **options: Unpack[Keywords]
) -> AnyStr: ...
@overload
def compact_json(
    text: Parsed, budget: int, query: str | None = None, **options: Unpack[Keywords]
) -> str: ...
def compact_json(
    text: str | bytes | Parsed,
    budget: int,
    query: str | None = None,
    *,
    unit: Unit = "tokens",
    tokenizer: Tokenizer = "o200k_base",
    layout: Layout = "auto",
    related_share: float = 0.5,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    hint: str | None = None,
    detect_formats: bool = True,
) -> Any:
    """Shrink a tool's output to `budget`, keeping what `query` asks about.

    JSON stays JSON. Tables, YAML, XML and Python reprs are shown as JSON, and HTML as its text,
    under a notice. Anything else is cut by lines. What fits comes back unchanged, and every cut is
    marked. The result is bytes for bytes, and else a string.

    Args:
        text: The output: a string, UTF-8, or a dict or a list as `json.dumps` writes it.
        budget: The most that the result may measure, notices included.
        query: What the tool was called for: a sentence, or the call's JSON arguments.
        unit: What the budget counts. Characters are code points, and bytes are UTF-8.
        tokenizer: A bundled vocabulary, or a function that counts a string's tokens.
        layout: "auto" writes rows under one header; "objects" leaves every item its own keys.
        related_share: The share of the budget for items related to the query.
        keep: Dotted field paths, with `*`, that are shown ahead of all others.
        drop: Dotted field paths, with `*`, that are left out as soon as anything is.
        hint: A sentence on how to get more, added where anything was left out.
        detect_formats: If False, all that is not JSON is cut by lines.

    Raises:
        TypeError, ValueError: An argument is wrong, or `text` is larger than 2 GiB.
    """
    engine = engine_for(
        budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
    )
    return _compact(engine, text_of(text), query, False)


@overload
def compact_text(
    text: AnyStr, budget: int, query: str | None = None, **options: Unpack[Keywords]
) -> AnyStr: ...
@overload
def compact_text(
    text: Parsed, budget: int, query: str | None = None, **options: Unpack[Keywords]
) -> str: ...
def compact_text(
    text: str | bytes | Parsed,
    budget: int,
    query: str | None = None,
    *,
    unit: Unit = "tokens",
    tokenizer: Tokenizer = "o200k_base",
    layout: Layout = "auto",
    related_share: float = 0.5,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    hint: str | None = None,
    detect_formats: bool = True,
) -> Any:
    """Like `compact_json`, but always by exact lines, whatever `detect_formats` says."""
    engine = engine_for(
        budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
    )
    return _compact(engine, text_of(text), query, True)


def _compact(engine: Engine, text: AnyStr, query: object, as_text: bool) -> AnyStr:
    asked = as_query(query)
    if len(text) <= engine.sure_length and (isinstance(text, bytes) or text.isascii()):
        return text
    answer = engine.compact(text, asked, True) if as_text else shorten(engine, text, asked).answer
    shortened: AnyStr | None = answer.text
    return text if shortened is None else shortened


def compact_stream(
    source: Source,
    budget: int,
    query: str | None = None,
    *,
    unit: Unit = "tokens",
    tokenizer: Tokenizer = "o200k_base",
    layout: Layout = "auto",
    related_share: float = 0.5,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    hint: str | None = None,
    detect_formats: bool = True,
) -> str:
    """Like `compact_json` for a path, a binary file or chunks of UTF-8, in bounded memory.

    Raises:
        OSError: The source cannot be read, or a long one cannot be spooled to a temporary file.
    """
    engine = engine_for(
        budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
    )
    asked = as_query(query)
    output: bytes = shorten_chunks(engine, chunks_of(source), asked).answer.text
    try:
        return output.decode()
    except UnicodeDecodeError:
        # Invalid bytes that fitted take more room as U+FFFD.
        return _compact(engine, output.decode(errors="replace"), asked, False)


def count_tokens(text: str | bytes, tokenizer: Tokenizer = "o200k_base") -> int:
    """The number of tokens in `text`, as tiktoken's `encode_ordinary` counts them."""
    check_text(text)
    return engine_for(1, "tokens", tokenizer, "auto", 0.5, (), (), None).size(text)
