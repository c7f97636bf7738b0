"""The functions that shrink one text."""

from collections.abc import Iterable
from typing import AnyStr

from ._engine import Engine, check_text, engine_for
from ._options import (
    Layout,
    Tokenizer,
    Unit,
    integer,
    optional_string,
    strings,
    wrong_type,
)
from ._stream import Source, chunks_of

# Past every offset that a page can give, in lines or in bytes.
_LAST_OFFSET = 2**33


def compact_json(
    text: AnyStr,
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
) -> AnyStr:
    """Shrink a tool's output to `budget`, keeping what `query` asks about.

    JSON stays JSON, and anything else is cut by lines. What fits comes back unchanged, and every
    cut is marked. The result has the type of `text`.

    Args:
        text: The output, as a string or as UTF-8.
        budget: The most that the result may measure, notices included.
        query: What the tool was called for: a sentence, or the call's JSON arguments.
        unit: What the budget counts. Characters are code points, and bytes are UTF-8.
        tokenizer: A bundled vocabulary, or a function that counts a string's tokens.
        layout: "auto" writes rows under one header; "objects" leaves every item its own keys.
        related_share: The share of the budget for items related to the query.
        keep: Dotted field paths, with `*`, that are shown ahead of all others.
        drop: Dotted field paths, with `*`, that are left out as soon as anything is.
        hint: A sentence on how to get more, added where anything was left out.

    Raises:
        TypeError, ValueError: An argument is wrong, or `text` is larger than 2 GiB.
    """
    engine = engine_for(budget, unit, tokenizer, layout, related_share, keep, drop, hint)
    return _compact(engine, text, query, False)


def compact_text(
    text: AnyStr,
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
) -> AnyStr:
    """Like `compact_json`, but always by lines: both ends, errors, and lines related to `query`."""
    engine = engine_for(budget, unit, tokenizer, layout, related_share, keep, drop, hint)
    return _compact(engine, text, query, True)


def _compact(engine: Engine, text: AnyStr, query: object, as_text: bool) -> AnyStr:
    check_text(text)
    words = optional_string("query", query)
    if len(text) <= engine.sure_length and (isinstance(text, bytes) or text.isascii()):
        return text
    shortened: AnyStr | None = engine.compact(text, words, as_text)[0]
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
) -> str:
    """Like `compact_json` for a path, a binary file or chunks of UTF-8, in bounded memory.

    Raises:
        OSError: The source cannot be read, or a long one cannot be spooled to a temporary file.
    """
    engine = engine_for(budget, unit, tokenizer, layout, related_share, keep, drop, hint)
    words = optional_string("query", query)
    output: bytes = engine.compact_chunks(chunks_of(source), words)[0]
    try:
        return output.decode()
    except UnicodeDecodeError:
        # Invalid bytes that fitted take more room as U+FFFD.
        return _compact(engine, output.decode(errors="replace"), words, False)


def expand(
    text: AnyStr,
    budget: int,
    *,
    path: str | None = None,
    ids: Iterable[str | int] | None = None,
    fields: Iterable[str] | None = None,
    query: str | None = None,
    offset: int = 0,
    unit: Unit = "tokens",
    tokenizer: Tokenizer = "o200k_base",
    layout: Layout = "auto",
    related_share: float = 0.5,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    hint: str | None = None,
) -> AnyStr:
    """Read back from the original `text` what its short form left out, a page at a time.

    A page ends with the next offset. An unknown id, field or path gets a message for the model.

    Args:
        path: A JSON Pointer. None is the main list, and "" is the root.
        ids: The items to return, by the ids that the short form showed.
        fields: Dotted field paths, with `*`, to which each item is limited.
        query: Return the items that match, best first.
        offset: How many items, or lines of a text or a long string, to pass over.
    """
    engine = engine_for(budget, unit, tokenizer, layout, related_share, keep, drop, hint)
    check_text(text)
    request = (
        None if path is None else optional_string("path", path),
        _ids(ids),
        strings("fields", fields),
        optional_string("query", query),
        min(integer("offset", offset, least=0), _LAST_OFFSET),
    )
    page: AnyStr = engine.expand(text, request)
    return page


def _ids(ids: object) -> tuple[str, ...]:
    if isinstance(ids, str | int):
        ids = (ids,)
    if isinstance(ids, Iterable) and not isinstance(ids, bytes):
        spelled = [str(one) if _is_number(one) else one for one in ids]
        return strings("ids", set(spelled) if isinstance(ids, set | frozenset) else spelled)
    if ids is not None:
        raise wrong_type("ids", "a list of str or int", ids)
    return ()


def _is_number(value: object) -> bool:
    return not isinstance(value, bool) and (isinstance(value, float) or hasattr(value, "__index__"))


def count_tokens(text: str | bytes, tokenizer: Tokenizer = "o200k_base") -> int:
    """The number of tokens in `text`, as tiktoken's `encode_ordinary` counts them."""
    check_text(text)
    return engine_for(1, "tokens", tokenizer, "auto", 0.5, (), (), None).size(text)
