"""OpenAI Chat Completions."""

from .call import Call, ToolResult
from .payload import Path, content_slots
from .shape import Results, child, objects, string

HISTORIES = (("messages",),)


def read(messages: object, path: Path) -> Results:
    calls: dict[str | None, Call] = {}
    for index, message in objects(messages):
        role = message.get("role")
        if role == "assistant":
            yield None
            for _, call in objects(message.get("tool_calls")):
                tool = child(call, "function") or child(call, "custom")
                call_id = string(call, "id")
                arguments = tool.get("arguments", tool.get("input"))
                calls[call_id] = Call(string(tool, "name"), arguments, call_id)
            # The older form has one call a message, and no id.
            if tool := child(message, "function_call"):
                calls[None] = Call(string(tool, "name"), tool.get("arguments"))
        elif role in ("tool", "function"):
            call_id = string(message, "tool_call_id")
            yield ToolResult(
                calls.get(call_id) or Call(string(message, "name"), None, call_id),
                content_slots(message.get("content"), (*path, index, "content")),
            )
