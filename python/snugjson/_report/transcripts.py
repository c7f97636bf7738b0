"""Rebuild conversations from the transcripts that coding agents keep, a message on each line.

Neither holds the definitions of the client's tools. Their names are put back, since
`read_back="auto"` knows a client by them, and the provider's first count stands in for their size.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .._wire.shape import at, child, objects, string
from .entry import Entry

_CLAUDE_CODE_TOOLS = ("Agent", "Bash", "Edit", "Glob", "Grep", "Read", "WebFetch", "Write")
_CODEX_TOOLS = ("exec_command", "write_stdin", "apply_patch", "update_plan", "view_image")
_ANTHROPIC_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


@dataclass(eq=False)
class _Node:
    """One message, and the results that answer it if it is the model's."""

    parent: "_Node | None"
    role: str
    line: int
    reply_id: str | None
    prompt_tokens: int
    content: list[Any] = field(default_factory=list)
    results: list[Any] = field(default_factory=list)


class ClaudeCode:
    """Entries form a tree by `parentUuid`: a rewind branches, and a compaction starts a new root.

    Each block of a reply is an entry of its own, and each result is a child of its call's entry. So
    the entries of one reply and its results are gathered in one node.
    """

    def __init__(self) -> None:
        self._nodes: list[_Node] = []
        self._by_uuid: dict[str, _Node | None] = {}
        self._by_call_id: dict[str, _Node] = {}
        self._latest_of_thread: dict[str, _Node | None] = {}

    @property
    def has_messages(self) -> bool:
        return bool(self._nodes)

    def add(self, line: int, record: dict[str, Any]) -> None:
        uuid, message = string(record, "uuid"), child(record, "message")
        # A session that was resumed repeats its entries.
        if uuid in self._by_uuid or not (uuid or message):
            return
        thread = repr([record.get(key) for key in ("sessionId", "agentId", "isSidechain")])
        node = self._latest_of_thread.get(thread)
        if "parentUuid" in record:
            parent = string(record, "parentUuid")
            node = self._by_uuid.get(parent, node) if parent else None
        # A synthetic reply is the client's own note of an error.
        if record["type"] in ("user", "assistant") and message.get("model") != "<synthetic>":
            node = self._add_message(line, record["type"], message, node)
        self._latest_of_thread[thread] = node
        if uuid:
            self._by_uuid[uuid] = node

    def conversations(self) -> Iterator[Entry]:
        parents = {node.parent for node in self._nodes}
        for leaf in (node for node in self._nodes if node not in parents):
            path = [leaf]
            while parent := path[-1].parent:
                path.append(parent)
            path.reverse()
            messages = [
                {"role": role, "content": content}
                for node in path
                for role, content in ((node.role, node.content), ("user", node.results))
                if content
            ]
            tools = [{"name": name, "input_schema": {}} for name in _CLAUDE_CODE_TOOLS]
            opening = next((node.prompt_tokens for node in path if node.role == "assistant"), 0)
            yield Entry(path[0].line, {"tools": tools, "messages": messages}, None, opening)

    def _add_message(
        self, line: int, role: str, message: dict[str, Any], parent: _Node | None
    ) -> _Node | None:
        content = message.get("content")
        if isinstance(content, str):
            content = [{"type": "text", "text": content}]
        blocks = [block for _, block in objects(content)]
        if not blocks:
            return parent
        if caller := self._by_call_id.get(string(blocks[0], "tool_use_id") or ""):
            caller.results += blocks
            return caller

        node, reply_id = parent, string(message, "id")
        if node is None or reply_id is None or reply_id != node.reply_id:
            usage = child(message, "usage")
            tokens = sum(_count(usage.get(key)) for key in _ANTHROPIC_INPUT_COUNTS)
            self._nodes.append(node := _Node(parent, role, line, reply_id, tokens))
        node.content += blocks
        for block in blocks:
            if block.get("type") == "tool_use" and (call_id := string(block, "id")):
                self._by_call_id[call_id] = node
        return node


class Codex:
    """A rollout lists the items of OpenAI Responses, among events that may replace them."""

    def __init__(self) -> None:
        self.has_messages = False
        self._instructions: object = None
        self._items: list[Any] = []
        self._line = 0
        self._opening_tokens = 0

    def add(self, line: int, record: dict[str, Any]) -> Iterator[Entry]:
        """Take a line, and yield the conversation that it ends, if it ends one."""
        payload = child(record, "payload")
        kind = payload.get("type") if record["type"] == "event_msg" else record["type"]
        if kind == "response_item" and payload:
            self.has_messages = True
            self._line = self._line or line
            self._items.append(payload)
        elif kind == "token_count" and not self._opening_tokens:
            self._opening_tokens = _count(at(payload, ("info", "last_token_usage", "input_tokens")))
        elif kind == "session_meta":
            yield from self._start_again([])
            self._instructions = child(payload, "base_instructions").get("text")
        elif kind == "compacted":
            history = [item for _, item in objects(payload.get("replacement_history"))]
            yield from self._start_again(
                history or [{"role": "user", "content": payload.get("message")}]
            )
        elif kind == "thread_rolled_back" and (turns := _count(payload.get("num_turns"))):
            yield from self.conversation()
            starts = [index for index, item in enumerate(self._items) if item.get("role") == "user"]
            self._items = self._items[: min(starts[-turns:], default=0)]

    def conversation(self) -> Iterator[Entry]:
        if self._line:
            tools = [{"type": "function", "name": name} for name in _CODEX_TOOLS]
            body = {"instructions": self._instructions, "tools": tools, "input": self._items}
            yield Entry(self._line, body, None, self._opening_tokens)
            self._line = 0

    def _start_again(self, items: list[Any]) -> Iterator[Entry]:
        yield from self.conversation()
        self._items, self._opening_tokens = items, 0


def _count(value: object) -> int:
    return max(value, 0) if isinstance(value, int) else 0
