"""A request as it was sent: outlined for reading, and edited in place for writing."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._results.read_back import Steps
from .._wire import HISTORIES, Reader
from .._wire.call import ToolResult
from .._wire.payload import Edit, Path, Slot, dump_json
from .._wire.raw_value import RawDocument, RawValue, fully_opened

# Where a value starts and ends.
_Extent = tuple[int, int]
# Where a stretch of bytes starts and ends, and what takes its place.
Replacement = tuple[int, int, bytes]

_MAY_HOLD_RAW = frozenset({dict, list, RawValue})
_OPENS_A_CONTAINER = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")
_OPENS_ON_AN_OBJECT = re.compile(rb"\[\s*\{")
_PATTERNS_BY_KEY: dict[str | int, list[tuple[str, ...]]] = {
    first: [pattern for pattern in HISTORIES if pattern[0] == first] for first, *_ in HISTORIES
}


class RawHistory(NamedTuple):
    """A list of messages: its path, what reads its items, and its place in the body."""

    path: Path
    read: Reader
    start: int
    end: int


class RawBody:
    """JSON in UTF-8, as providers take it. All else raises ValueError or RecursionError.

    Attributes:
        document: The body.
    """

    def __init__(self, body: bytes) -> None:
        try:
            self.document = RawDocument(body)
        except ValueError:
            # For its error, which says what is wrong and where. It keeps no object.
            json.loads(body, object_pairs_hook=len, parse_int=len, parse_float=len)
            raise
        self._members: dict[Path, dict[str | int, _Extent]] = {}
        self._arguments: dict[int, object] = {}

    def only_history(self) -> RawHistory | None:
        """Return the history if the body has just one, and that begins with a message."""
        found = None
        for key, place in self.members_of(()).items():
            for pattern in _PATTERNS_BY_KEY.get(key, ()):
                if "*" in pattern:
                    return None
                if extent := place if len(pattern) == 1 else self._reach(pattern):
                    if found:
                        return None
                    found = RawHistory(pattern, HISTORIES[pattern], *extent)
        return (
            found if found and _OPENS_ON_AN_OBJECT.match(self.document.data, found.start) else None
        )

    def settle(self, steps: Steps) -> list[list[ToolResult]]:
        """Decode the arguments of their calls, and read their JSON results as they were sent."""
        return [list(map(self._settled, step)) for step in steps]

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """Return the body with the edits, and every other byte as it was."""
        return spliced(self.document.data, self.replacements(edits))

    def replacements(self, edits: Iterable[Edit]) -> list[Replacement]:
        """Return what makes the edits, in the body's order."""
        return sorted(self._replacements(edits))

    def members_of(self, path: Path) -> dict[str | int, _Extent]:
        """Return where the members of an object or a list lie. Any other value has none."""
        if (members := self._members.get(path)) is None:
            start = self._find(path)[0] if path else None
            is_container = _OPENS_A_CONTAINER.match(self.document.data, start or 0)
            members = self.document.outline.members(start) if is_container else {}
            self._members[path] = members
        return members

    def _reach(self, path: Path) -> _Extent | None:
        for depth in range(1, len(path)):
            if path[depth] not in self.members_of(path[:depth]):
                return None
        return self._find(path)

    def _settled(self, result: ToolResult) -> ToolResult:
        arguments = result.call.arguments
        if type(arguments) is not str and (settled := self._opened(arguments)) is not arguments:
            result = result._replace(call=result.call._replace(arguments=settled))
        for slot in result.slots:
            if isinstance(slot.value, (dict, list)):
                return result._replace(slots=list(map(self._as_sent, result.slots)))
        return result

    def _opened(self, arguments: object) -> object:
        members = arguments.values() if isinstance(arguments, dict) else (arguments,)
        # Results that share a call go on sharing its arguments, which are read once.
        if id(arguments) not in self._arguments:
            is_flat = _MAY_HOLD_RAW.isdisjoint(map(type, members))
            self._arguments[id(arguments)] = arguments if is_flat else fully_opened(arguments)
        return self._arguments[id(arguments)]

    def _as_sent(self, slot: Slot) -> Slot:
        """Python's values have lost the text of their numbers."""
        if isinstance(slot.value, dict | list):
            return Slot(slot.path, RawValue(self.document, *self._find(slot.path)))
        return slot

    def _replacements(self, edits: Iterable[Edit]) -> Iterator[Replacement]:
        for slot, short in edits:
            value = short if isinstance(short, bytes) else dump_json(short)
            siblings, key = self.members_of(slot.path[:-1]), slot.path[-1]
            if key not in siblings:
                end = max(siblings.values())[1]
                name = dump_json(key) + b":" if isinstance(key, str) else b""
                yield end, end, b"," + name + value
                continue
            yield *siblings[key], value
            if slot.joined:
                blocks = self.members_of(slot.path[:-2])
                kept_start, kept_end = blocks[slot.path[-2]]
                yield blocks[slot.joined[0]][0], kept_start, b""
                yield kept_end, blocks[slot.joined[-1]][1], b""

    def _find(self, path: Path) -> _Extent:
        """Of duplicate keys, the last counts."""
        return self.members_of(path[:-1])[path[-1]]


def spliced(data: bytes, replacements: Sequence[Replacement]) -> bytes:
    """Return the bytes with the replacements, which are in order. With none, that is `data`."""
    if not replacements:
        return data
    view = memoryview(data)
    pieces: list[bytes | memoryview] = []
    done = 0
    for start, end, replacement in replacements:
        pieces += (view[done:start], replacement)
        done = end
    return b"".join((*pieces, view[done:]))
