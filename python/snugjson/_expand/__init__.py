"""Read back what a short form left out."""

from collections.abc import Iterable
from typing import Any, AnyStr, Unpack, overload

from .._api.build import engine_for
from .._api.engine import Engine
from .._api.options import (
    Keywords,
    Layout,
    Parsed,
    Tokenizer,
    Unit,
    integer,
    optional_string,
    strings,
    text_of,
    wrong_type,
)
from .._formats import Conversion, convert
from .pages import Question, answer

# Past every offset that a page can give, in lines or in bytes.
_LAST_OFFSET = 2**33


class _Arguments(Keywords, total=False):
    path: str | None
    ids: Iterable[str | int] | None
    fields: Iterable[str] | None
    query: str | None
    offset: int
    where: Iterable[str] | None
    sort: str | None
    stats: Iterable[str] | None
    limit: int | None
    by: str | None


@overload
def expand(text: AnyStr, budget: int, **arguments: Unpack[_Arguments]) -> AnyStr: ...
@overload
def expand(text: Parsed, budget: int, **arguments: Unpack[_Arguments]) -> str: ...
def expand(
    text: Any,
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
    detect_formats: bool = True,
    where: Iterable[str] | None = None,
    sort: str | None = None,
    stats: Iterable[str] | None = None,
    limit: int | None = None,
    by: str | None = None,
) -> Any:
    """Read back from the original `text` what its short form left out, a page at a time.

    A page ends with the next offset. An unknown id, field or path, or a condition that cannot be
    read, gets a message for the model. None, "" and [] all leave an argument unused, except that
    "" is a path.

    Args:
        path: A JSON Pointer. None is the main list, and "" is the root.
        ids: The items to return, by the ids that the short form showed.
        fields: Dotted field paths, with `*`, to which each item is limited.
        query: Return the items that match, best first, or the lines that do.
        offset: How many items, lines or matches to pass over.
        where: Conditions that must all hold, such as "state in open, new" or "line has time zone".
        sort: The field to order the items by, with "-" before it for descending.
        stats: Fields to count and sum up over the chosen items, in place of showing the items.
        limit: The most items, lines, counts or groups to give. With 0, only how many match.
        by: A field for each of whose values `stats` are given, or else its count.
    """
    engine = engine_for(
        budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
    )
    text = text_of(text)
    question = _question(path, ids, fields, query, offset, where, sort, stats, limit, by)
    return _answer(engine, text, convert(text) if detect_formats else Conversion(), question)


def expand_read(
    text: AnyStr,
    conversion: Conversion,
    budget: int,
    *,
    unit: Unit = "tokens",
    tokenizer: Tokenizer = "o200k_base",
    layout: Layout = "auto",
    related_share: float = 0.5,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    hint: str | None = None,
    detect_formats: bool = True,
    **selection: object,
) -> AnyStr:
    """`expand` for a caller that keeps `convert(text)`, so that many pages need one reading."""
    engine = engine_for(
        budget, unit, tokenizer, layout, related_share, keep, drop, hint, detect_formats
    )
    return _answer(engine, text, conversion, _question(**selection))


def _answer(engine: Engine, text: AnyStr, conversion: Conversion, question: Question) -> AnyStr:
    page = answer(engine, text, conversion, question)
    return page.encode() if isinstance(text, bytes) else page


def _question(
    path: object = None,
    ids: object = None,
    fields: object = None,
    query: object = None,
    offset: object = None,
    where: object = None,
    sort: object = None,
    stats: object = None,
    limit: object = None,
    by: object = None,
) -> Question:
    return Question(
        path=None if path is None or _is_empty_list(path) else optional_string("path", path),
        ids=_ids(_given(ids)),
        fields=_names("fields", fields),
        query=optional_string("query", _given(query)).strip(),
        offset=_count("offset", offset) or 0,
        where=_names("where", where),
        sort=optional_string("sort", _given(sort)).strip(),
        stats=_names("stats", stats),
        limit=_count("limit", limit),
        by=optional_string("by", _given(by)).strip(),
    )


def _is_empty_list(value: object) -> bool:
    return isinstance(value, list | tuple) and not value


def _given(value: Any) -> Any:
    """`value`, or None for the other blanks with which models fill what they do not need."""
    return None if _is_empty_list(value) or (isinstance(value, str) and not value) else value


def _names(name: str, values: object) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, strings(name, values))))


def _count(name: str, count: object) -> int | None:
    return None if _given(count) is None else min(integer(name, count, least=0), _LAST_OFFSET)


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
