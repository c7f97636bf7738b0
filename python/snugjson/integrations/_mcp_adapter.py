"""What the adapters inside and around an MCP server share.

They see one result at a time and no conversation. So they alone keep originals for read-back.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mcp_types import Tool, ToolAnnotations

from .._notice import Notice
from .._policy import READ_BACK_TOOL, Policy, policy_or_default
from .._policy.sizes import KB, byte_limit, parse_size
from .._results.read_back import (
    DESCRIPTION,
    PARAMETERS,
    contents_of,
    hint_for,
    read_content,
    ref_in,
    ref_of,
)
from .._wire.call import Call, ToolResult
from .._wire.payload import Slot, content_slots, dump_json
from ._adapter import Adapter, OnNotice, Outcome, PolicyChoice, page_or_excuse

TOOL = Tool(
    name=READ_BACK_TOOL,
    description=DESCRIPTION,
    input_schema=PARAMETERS,
    # Clients ask the user before each call of a tool that does not say this.
    annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
)

_NOT_HELD = (
    "This server holds no result with that ref. Copy the ref from the result's notice, and use the "
    "read_back of the server that gave it. If you did, the original is gone: call its tool again."
)
# An upper estimate of what an original takes besides its content.
_ENTRY_OVERHEAD = 512


class _Original(NamedTuple):
    tool: str | None
    content: bytes

    @property
    def weight(self) -> int:
        return len(self.content) + _ENTRY_OVERHEAD


class _Originals:
    """The originals of cut results, in bounded memory. Least recently used out first."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._entries: OrderedDict[Hashable, _Original] = OrderedDict()
        self._weight = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> _Original | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: Hashable, original: _Original) -> None:
        with self._lock:
            if replaced := self._entries.pop(key, None):
                self._weight -= replaced.weight
            self._entries[key] = original
            self._weight += original.weight
            while self._weight > self.capacity:
                self._weight -= self._entries.popitem(last=False)[1].weight

    def __reduce__(self) -> tuple[type["_Originals"], tuple[int]]:
        """A copy starts empty, since a lock cannot be copied."""
        return type(self), (self.capacity,)


class McpAdapter(Adapter):
    """Trims results in the form that they have on the wire, and answers `read_back`.

    An `owner` is whoever made a call. Only the same owner can read its result back.
    """

    def __init__(
        self,
        policy: PolicyChoice[Any],
        *,
        max_originals: int | str,
        shadow: bool,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, shadow=shadow, on_notice=on_notice)
        capacity = parse_size("max_originals", max_originals, at_least=KB)
        self._originals = _Originals(byte_limit(capacity))

    def _trim_result(
        self,
        result: dict[str, Any],
        call: Call,
        policy: Policy | None,
        *,
        has_tool: bool,
        owner: Hashable = None,
    ) -> Outcome:
        """Hold the text and the structured copy each to the limits, as a client shows only one."""
        if policy is not None and policy.store is not None:
            # The client keeps what it was sent. A stored form would only bind a later, equal call.
            policy = replace(policy, store=None)
        notices: list[Notice] = []
        seconds = 0.0
        # The second copy must not push out the first, whose notice already names its ref.
        room = self._originals.capacity if has_tool else 0
        kept: list[_Original] = []
        for slots in filter(None, (_text_slots(result), _structured_slots(result))):
            copy = ToolResult(call, slots)
            contents = contents_of(copy)
            whole = _Original(call.name, next(contents) if has_tool else b"")
            weight = len(whole.content) + len(slots) * _ENTRY_OVERHEAD
            hint = hint_for if whole in kept or weight <= room else None
            outcome = self._apply_policy(result, policy, [[copy]], hint)
            if hint and outcome.body is not result:
                short = dump_json(outcome.body[slots[0].path[0]])
                for content in (whole.content, *contents):
                    if (ref := ref_of(content)).encode() in short:
                        self._originals.put((owner, ref), _Original(call.name, content))
                room -= weight
                kept.append(whole)
            result = outcome.body
            notices += outcome.notices
            seconds += outcome.seconds
        return Outcome(result, notices, seconds)

    def _original_for(
        self, arguments: Mapping[str, object], owner: Hashable = None
    ) -> _Original | None:
        return self._originals.get((owner, ref_in(arguments)))

    def _read_back(
        self, arguments: Mapping[str, object], policy: Policy | None, owner: Hashable = None
    ) -> str:
        original = self._original_for(arguments, owner)
        if original is None:
            return _NOT_HELD
        tool, content = original
        return page_or_excuse(
            lambda: read_content(content, tool, policy_or_default(policy), arguments)
        )


def _text_slots(result: dict[str, Any]) -> list[Slot]:
    return content_slots(result.get("content"), ("content",))


def _structured_slots(result: dict[str, Any]) -> list[Slot]:
    slot = Slot(("structuredContent",), result.get("structuredContent"))
    # Python servers wrap a value that is not an object as {"result": value}, and clients unwrap it.
    if isinstance(slot.value, dict) and slot.value.keys() == {"result"}:
        slot = Slot((*slot.path, "result"), slot.value["result"])
    return [slot] if isinstance(slot.value, str | dict | list) else []
