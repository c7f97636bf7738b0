"""OpenAI Chat Completions, and the forms of it that Cohere, Mistral and Ollama take."""

from typing import Any

from .call import Call
from .payload import Path, content_slots
from .shape import child, is_by_code, objects, string
from .transcript import Transcript


def read_calls(message: dict[str, Any], transcript: Transcript) -> None:
    for _, call in objects(message.get("tool_calls")):
        tool = child(call, "function") or child(call, "custom")
        arguments = tool["arguments"] if "arguments" in tool else tool.get("input")
        made = Call(string(tool, "name"), arguments, string(call, "id"))
        transcript.add_call(made, by_code=is_by_code(call) or is_by_code(tool))
    # The older form has one call a message, and no id.
    if "function_call" in message and (tool := child(message, "function_call")):
        transcript.add_call(Call(string(tool, "name"), tool.get("arguments")))


def read_result(message: dict[str, Any], path: Path, transcript: Transcript) -> None:
    is_named = "name" in message or "tool_name" in message
    name = (string(message, "name") or string(message, "tool_name")) if is_named else None
    call = transcript.call_for(string(message, "tool_call_id"), name)
    if not is_by_code(message):
        place = (*path, "content")
        transcript.add_result(call, content_slots(message.get("content"), place), place)
