"""What follows from a raw request's tools, which are read once for all requests that have them."""

from typing import Any, NamedTuple

from .. import _backend
from .._policy import Prepared
from .._results.read_back.offer import Offer, offer_for
from .._wire.tools import CONTINUATION_KEYS, OPENING_ITEMS, TOOL_KEYS, TOOLS_ITEM
from .raw import RawBody, RawHistory

_KEYS = frozenset(TOOL_KEYS)
# A value up to this long costs less to put in a key than to hash.
_SHORT_BYTES = 64
# An upper estimate of what an offer takes, besides its edits and nouns.
_OVERHEAD = 1024


class KnownOffer(NamedTuple):
    """An offer, and a digest of all in it that shapes the results."""

    offer: Offer
    digest: bytes


def known_offer(raw: RawBody, history: RawHistory, prepared: Prepared) -> KnownOffer:
    document, mode = raw.document, prepared.policy.read_back
    members = raw.members_of(history.path[:-1])
    request: dict[Any, object] = {}
    key: list[object] = [mode, history.path]
    extents: list[tuple[str | int, int, int]] = [
        (name, *members[name]) for name in members if name in _KEYS
    ]
    if history.path[-1] == "input":
        extents += _tools_items(raw, history)
    for name, start, end in extents:
        if name in CONTINUATION_KEYS:
            # It names another response in each request, and only that it names one counts.
            request[name] = bool(document.value(start))
            key += name, request[name]
        elif end - start <= _SHORT_BYTES:
            key += name, document.data[start:end]
        else:
            key += name, (_backend.core.digest(document.data, start, end),)

    known: KnownOffer | None = prepared.cache.get(tuple(key))
    if known is None:
        values = {name: document.value(start) for name, start, _ in extents}
        opening = [values.pop(index, None) for index in range(OPENING_ITEMS)]
        body = values | request | {history.path[-1]: opening}
        for parent in reversed(history.path[:-1]):
            body = {parent: body}
        offer = offer_for(body, history.path, mode)
        replaced, unseen, edits_files, paths = offer.abilities
        answering = (offer.hint, offer.answers_calls, offer.reports_misses)
        shaping = (history.path, sorted(replaced), unseen, edits_files, sorted(paths), answering)
        known = KnownOffer(offer, _backend.core.digest(ascii(shaping)))
        texts = (*replaced, *paths, *(text for _, text in offer.edits))
        prepared.cache.put(tuple(key), known, weight=_OVERHEAD + sum(len(t) + 128 for t in texts))
    return known


def _tools_items(raw: RawBody, history: RawHistory) -> list[tuple[str | int, int, int]]:
    """Return the index and the place of each opening item that may be a list of tools."""
    items, outline = raw.members_of(history.path), raw.document.outline
    opening = ((index, *items[index]) for index in range(min(len(items), OPENING_ITEMS)))
    return [item for item in opening if outline.has(TOOLS_ITEM.encode(), *item[1:])]
