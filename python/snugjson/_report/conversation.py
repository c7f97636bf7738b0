"""Put the texts of a request in the order in which the model met them.

Only `_wire` knows the formats, and it says where results lie. All else follows from what the
formats share: a history is a list, and its items have roles or types.
"""

import json
import re
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import chain, count, groupby
from typing import Any, NamedTuple

from .._wire import find_histories, find_steps
from .._wire.call import ToolResult
from .._wire.payload import Path, dump_json
from .._wire.shape import at

_MODEL_ROLES = ("assistant", "model")
# An item with a type in place of a role is the model's, unless the type names a person or a result.
_TYPE_SENT_TO_MODEL = re.compile(r"^user|(?:result|_response|(?<!model)_output)$")


class Result(NamedTuple):
    """A tool result, as the model reads it.

    Attributes:
        position: Its place among the results of its request.
        key: The same in every request that repeats it.
    """

    position: int
    key: bytes
    tool: str | None
    text: str


class Words(NamedTuple):
    """The strings and numbers of a stretch of a conversation that has no result in it."""

    texts: list[str]
    by_model: bool


Passage = Result | Words


def find_results(body: object) -> list[ToolResult] | None:
    """Return a request's tool results in order, or None if it is in no format that we trim."""
    steps = find_steps(body)
    return None if steps is None else [result for step in steps for result in step]


def text_of(result: ToolResult) -> str:
    values = (slot.value for slot in result.slots)
    return "\n".join(v if isinstance(v, str) else dump_json(v).decode() for v in values)


def digest(*parts: str | bytes) -> bytes:
    """Stand in for texts, in a size that does not depend on theirs."""
    hashed = blake2b(digest_size=16)
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8))
        hashed.update(data)
    return hashed.digest()


def conversations(body: Any) -> Iterator[list[Passage]]:
    """Yield each conversation that has results. Only a batch has more than one."""
    positions = count()
    for history in find_histories(body):
        places: dict[Path, Result | None] = {}
        for found, position in zip(chain.from_iterable(history.steps), positions, strict=False):
            # A result stands at its first slot, and its other places are passed over.
            for slot in found.slots:
                places[slot.path] = None
                places.update({(*slot.path[:-2], index, "text"): None for index in slot.joined})
            if found.slots:
                call, text = found.call, text_of(found)
                key = digest(repr((call.name, call.id, call.arguments)), text)
                places[found.slots[0].path] = Result(position, key, call.name, text)
        if places:
            yield list(_passages(body, history.path, places))


def _passages(body: Any, path: Path, places: Mapping[Path, Result | None]) -> Iterator[Passage]:
    request = at(body, path[:-1])
    # Instructions and tool definitions come before the history, wherever they are written.
    preamble = [value for key, value in request.items() if key != path[-1]]
    yield Words([text for text in _leaves(preamble, (), {}) if isinstance(text, str)], False)

    for index, item in enumerate(request[path[-1]]):
        for _, run in groupby(_leaves(item, (*path, index), places), key=type):
            leaves = list(run)
            yield from (leaf for leaf in leaves if isinstance(leaf, Result))
            if texts := [leaf for leaf in leaves if isinstance(leaf, str)]:
                yield Words(texts, _is_from_model(item))


def _is_from_model(item: object) -> bool:
    if not isinstance(item, dict):
        return False
    if "role" in item:
        return item["role"] in _MODEL_ROLES
    return "type" in item and not _TYPE_SENT_TO_MODEL.search(str(item["type"]))


def _leaves(
    root: object, root_path: Path, places: Mapping[Path, Result | None]
) -> Iterator[str | Result]:
    """Yield the strings, numbers and results in a value, in the order they are written."""
    pending = [(root_path, root)]
    while pending:
        path, value = pending.pop()
        if path in places:
            if result := places[path]:
                yield result
        elif isinstance(value := _opened(value), dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            pending += reversed([((*path, key), member) for key, member in members])
        elif value is not None and not isinstance(value, bool):
            yield str(value)


def _opened(value: object) -> object:
    """Parse a string that holds an object, as a call's arguments do in some formats."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return json.loads(value, parse_float=str)
        except (ValueError, RecursionError):
            pass
    return value
