"""Read back what a short form left out."""

from collections.abc import Iterable
from typing import AnyStr

from .._records import Request
from .build import engine_for
from .options import (
    Layout,
    Tokenizer,
    Unit,
    check_text,
    integer,
    optional_string,
    strings,
    wrong_type,
)
from .query import as_query

# Past every offset that a page can give, in lines or in bytes.
_LAST_OFFSET = 2**33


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
    request = Request(
        path=None if path is None else optional_string("path", path),
        ids=_ids(ids),
        fields=strings("fields", fields),
        query=as_query(query),
        offset=min(integer("offset", offset, least=0), _LAST_OFFSET),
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
