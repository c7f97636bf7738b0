"""A request as it was sent: outlined for reading, and edited in place for writing."""

import json
from collections.abc import Iterable, Iterator

from .._wire import History, find_steps
from .._wire.call import ToolResult
from .._wire.payload import Edit, Path, Slot, dump_json
from .._wire.raw_value import RawDocument, RawValue, fully_opened

# Where a value starts and ends.
_Extent = tuple[int, int]

_MAY_HOLD_RAW = frozenset({dict, list, RawValue})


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

    def has_only_results_up_to(self, size: int) -> bool:
        """Tell quickly that it is a request, and that no result takes more than `size` bytes.

        In every format a result lies inside one object of a list. So none is left once the short
        objects of all lists are left out, unless it is large. False may also mean "perhaps".
        """
        return find_steps(self.document.value(shortest_item=size + 1)) == []

    def settle(self, history: History) -> History:
        """Decode the arguments of its calls, and read its JSON results as they were sent."""
        return History(history.path, [list(map(self._settled, step)) for step in history.steps])

    def splice(self, edits: Iterable[Edit]) -> bytes:
        """Return the body with the edits, and every other byte as it was."""
        view = memoryview(self.document.data)
        pieces: list[bytes | memoryview] = []
        done = 0
        for start, end, replacement in sorted(self._replacements(edits)):
            pieces += (view[done:start], replacement)
            done = end
        return b"".join((*pieces, view[done:]))

    def _settled(self, result: ToolResult) -> ToolResult:
        arguments = result.call.arguments
        members = arguments.values() if isinstance(arguments, dict) else (arguments,)
        # Results that share a call go on sharing its arguments, which are read once.
        if id(arguments) not in self._arguments:
            is_flat = _MAY_HOLD_RAW.isdisjoint(map(type, members))
            self._arguments[id(arguments)] = arguments if is_flat else fully_opened(arguments)
        if (settled := self._arguments[id(arguments)]) is not arguments:
            result = result._replace(call=result.call._replace(arguments=settled))
        for slot in result.slots:
            if isinstance(slot.value, dict | list):
                return result._replace(slots=list(map(self._as_sent, result.slots)))
        return result

    def _as_sent(self, slot: Slot) -> Slot:
        """Python's values have lost the text of their numbers."""
        if isinstance(slot.value, dict | list):
            return Slot(slot.path, RawValue(self.document, *self._find(slot.path)))
        return slot

    def _replacements(self, edits: Iterable[Edit]) -> Iterator[tuple[int, int, bytes]]:
        for slot, short in edits:
            value = short if isinstance(short, bytes) else dump_json(short)
            siblings, key = self._members_of(slot.path[:-1]), slot.path[-1]
            if key not in siblings:
                end = max(siblings.values())[1]
                name = dump_json(key) + b":" if isinstance(key, str) else b""
                yield end, end, b"," + name + value
                continue
            yield *siblings[key], value
            if slot.joined:
                blocks = self._members_of(slot.path[:-2])
                kept_start, kept_end = blocks[slot.path[-2]]
                yield blocks[slot.joined[0]][0], kept_start, b""
                yield kept_end, blocks[slot.joined[-1]][1], b""

    def _find(self, path: Path) -> _Extent:
        """Of duplicate keys, the last counts."""
        return self._members_of(path[:-1])[path[-1]]

    def _members_of(self, path: Path) -> dict[str | int, _Extent]:
        if path not in self._members:
            start = self._find(path)[0] if path else None
            self._members[path] = self.document.outline.members(start)
        return self._members[path]
