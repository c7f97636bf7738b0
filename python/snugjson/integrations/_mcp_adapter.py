"""What the adapters inside and around an MCP server share.

They see one result at a time and no conversation. So they alone keep originals for read-back.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from .._policy import Policy, Prepared, policy_or_default, prepare
from .._policy.sizes import KB, byte_limit, parse_size
from .._results import Changes, Conversation, plan_conversations
from .._results.read_back import Hint, contents_of, read_content, ref_in, ref_of
from .._wire.call import Call, ToolResult
from .._wire.payload import Edit, Slot, content_slots, dump_json, value_slots
from ._adapter import Adapter, OnNotice, PolicyChoice, page_or_excuse
from ._mcp_tools import Audience, ServerTools

_STRUCTURED = ("structuredContent",)
# Code reads `structuredContent` by the tool's own keys, and must find all of its data there or
# none. Some clients show the model only that copy, so a short form of it goes under this key.
_SHORT_KEY = b'{"shortened":%b}'
_SHORT_KEY_BYTES, _SHORT_KEY_TOKENS = len(_SHORT_KEY % b""), 6

NOT_HELD = (
    "This server holds no result with that ref. Copy the ref from the result's notice, and use the "
    "read_back of the server that gave it. If you did, the original is gone: call its tool again."
)
# An upper estimate of what an original takes besides its content.
_ENTRY_OVERHEAD = 512


class Result(NamedTuple):
    """A tool's result, and the call that it answers.

    Attributes:
        content: Its content blocks, or an error's text.
        structured: Its `structuredContent` as a Python or a raw value, or None. Python servers wrap
            a value that is not an object as {"result": value}, and this is the value.
        owner: Who made the call. Only the same owner can read the result back.
    """

    call: Call
    content: object
    structured: object
    owner: Hashable = None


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
    """Trims results in the form that they have on the wire, and answers `read_back`."""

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

    def _changes(
        self, result: Result, policy: Policy, tools: ServerTools, hint: Hint | None
    ) -> Changes:
        """Hold the text and the structured copy each to the limits, as a client shows only one.

        The edits' paths start at the result's object.
        """
        audience, has_structured = tools.audience(result.call.name), result.structured is not None
        for_text, for_structured = _limits_of_copies(prepare(policy))
        copies = []
        if audience is Audience.MODEL or (audience is Audience.MODEL_AND_APP and has_structured):
            copies.append((content_slots(result.content, ("content",)), for_text))
        if audience is Audience.MODEL:
            copies.append((value_slots(result.structured, _STRUCTURED), for_structured))

        changes = Changes([], [])
        # The second copy must not push out the first, whose notice already names its ref.
        room = self._originals.capacity if hint else 0
        kept: list[bytes] = []
        for slots, limits in copies:
            if not slots:
                continue
            copy = ToolResult(result.call, slots)
            contents = contents_of(copy)
            whole = next(contents) if hint else b""
            weight = len(whole) + len(slots) * _ENTRY_OVERHEAD
            can_keep = whole in kept or weight <= room
            conversation = Conversation([[copy]], hint if can_keep else None, tools.abilities)
            edits, notices = plan_conversations([conversation], limits, dry_run=self.shadow)
            if hint and can_keep and edits:
                self._keep(result, (whole, *contents), b"".join(map(_as_json, edits)))
                room -= weight
                kept.append(whole)
            changes.edits.extend(map(_under_the_key, edits))
            changes.notices.extend(notices)
        return changes

    def _keep(self, result: Result, contents: Iterable[bytes], short: bytes) -> None:
        """Keep each of a result's contents that its short form gives the ref of."""
        for content in contents:
            if (ref := ref_of(content)).encode() in short:
                self._originals.put((result.owner, ref), _Original(result.call.name, content))

    def _holds(self, arguments: Mapping[str, object], owner: Hashable = None) -> bool:
        return self._originals.get((owner, ref_in(arguments))) is not None

    def _read_back(
        self,
        arguments: Mapping[str, object],
        policy: Policy | None,
        hint: Hint,
        owner: Hashable = None,
    ) -> str:
        original = self._originals.get((owner, ref_in(arguments)))
        if original is None:
            return NOT_HELD
        tool, content = original
        return page_or_excuse(
            lambda: read_content(content, tool, policy_or_default(policy), arguments, hint=hint)
        )


def _as_json(edit: Edit) -> bytes:
    short = edit[1]
    return short if isinstance(short, bytes) else dump_json(short)


def _under_the_key(edit: Edit) -> Edit:
    is_structured = edit[0].path == _STRUCTURED
    return (Slot(_STRUCTURED, None), _SHORT_KEY % _as_json(edit)) if is_structured else edit


@lru_cache(maxsize=16)
def _limits_of_copies(prepared: Prepared) -> tuple[Prepared, Prepared]:
    """Return the policy for a text, and one that leaves room for what `_SHORT_KEY` adds."""
    # The client keeps what it was sent. A stored form would only bind a later, equal call.
    policy = replace(prepared.policy, store=None, history_budget=None)
    in_unit = _SHORT_KEY_TOKENS if policy.unit == "tokens" else _SHORT_KEY_BYTES

    def lowered(settings: Mapping[str, Any]) -> dict[str, Any]:
        lower = dict(settings)
        for key, room, least in (("budget", in_unit, 1), ("size_threshold", _SHORT_KEY_BYTES, KB)):
            if isinstance(lower.get(key), int):
                lower[key] = max(lower[key] - room, least)
        return lower

    own = lowered({"budget": policy.budget, "size_threshold": policy.size_threshold})
    tools = {name: lowered(rule) for name, rule in policy.tools.items()}
    return prepare(policy), prepare(replace(policy, tools=tools, **own))
