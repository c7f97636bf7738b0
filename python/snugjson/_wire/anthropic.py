"""Anthropic Messages, and batches of them."""

from .call import Call, ToolResult
from .payload import Path, content_slots
from .shape import Results, child, objects, string

HISTORIES = (("messages",), ("requests", "*", "params", "messages"))


def read(messages: object, path: Path) -> Results:
    calls: dict[str | None, Call | None] = {}
    for index, message in objects(messages):
        if message.get("role") == "assistant":
            yield None
        for position, block in objects(message.get("content")):
            kind = block.get("type")
            if kind == "tool_use":
                call_id = string(block, "id")
                # Code that the model wrote reads the result of its own call, and needs all of it.
                by_code = (string(child(block, "caller"), "type") or "").startswith(
                    "code_execution"
                )
                call = Call(string(block, "name"), block.get("input"), call_id)
                calls[call_id] = None if by_code else call
            elif kind == "tool_result":
                call_id = string(block, "tool_use_id")
                if answered := calls.get(call_id, Call(id=call_id)):
                    place = (*path, index, "content", position, "content")
                    yield ToolResult(answered, content_slots(block.get("content"), place))
