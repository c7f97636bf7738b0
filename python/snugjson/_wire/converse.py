"""Amazon Bedrock Converse, and its token count request."""

from .call import Call, ToolResult
from .payload import Path, content_slots
from .shape import Results, child, objects, string

HISTORIES = (("messages",), ("input", "converse", "messages"))


def read(messages: object, path: Path) -> Results:
    calls: dict[str | None, Call] = {}
    for index, message in objects(messages):
        if message.get("role") == "assistant":
            yield None
        for position, block in objects(message.get("content")):
            if use := child(block, "toolUse"):
                call_id = string(use, "toolUseId")
                calls[call_id] = Call(string(use, "name"), use.get("input"), call_id)
            elif result := child(block, "toolResult"):
                call_id = string(result, "toolUseId")
                place = (*path, index, "content", position, "toolResult", "content")
                yield ToolResult(
                    calls.get(call_id) or Call(id=call_id),
                    content_slots(result.get("content"), place),
                )
