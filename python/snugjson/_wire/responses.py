"""OpenAI Responses."""

from typing import Any

from .call import Call, ToolResult
from .payload import Path, Slot, content_slots
from .shape import Results, child, objects, string

HISTORIES = (("input",),)

# By a call's type: the key of its arguments, and its tool's name if it is built in.
# Its result has that type with "_output" added.
_CALLS = {
    "function_call": ("arguments", None),
    "custom_tool_call": ("input", None),
    "shell_call": ("action", "shell"),
    "local_shell_call": ("action", "local_shell"),
    "apply_patch_call": ("operation", "apply_patch"),
}


def read(items: object, path: Path) -> Results:
    calls: dict[str | None, dict[str, Any]] = {}
    for index, item in objects(items):
        kind = string(item, "type") or "message"
        if is_from_model(item):
            yield None
        if kind in _CALLS:
            # A local shell result may name its call by either.
            calls.update(
                {key: item for key in (string(item, "id"), string(item, "call_id")) if key}
            )
        elif (call_kind := kind.removesuffix("_output")) in _CALLS:
            call_id = string(item, "call_id") or string(item, "id")
            call = calls.get(call_id, item)
            if _is_for_program(item) or _is_for_program(call):
                continue
            arguments_key, built_in = _CALLS[call_kind]
            yield ToolResult(
                Call(qualified_name(call) or built_in, call.get(arguments_key), call_id),
                _slots(kind, item.get("output"), (*path, index, "output")),
            )


def is_from_model(item: dict[str, Any]) -> bool:
    """Tell the model's own items from messages to it and from answers to its calls."""
    if "role" in item:
        return bool(item["role"] == "assistant")
    return not (string(item, "type") or "").endswith(("_output", "_response"))


def qualified_name(call: dict[str, Any]) -> str | None:
    name, namespace = string(call, "name"), string(call, "namespace")
    return f"{namespace}.{name}" if name and namespace and namespace != name else name


def _is_for_program(item: dict[str, Any]) -> bool:
    """Code that the model wrote reads such a result, and needs all of it."""
    return child(item, "caller").get("type") == "program"


def _slots(kind: str, output: object, path: Path) -> list[Slot]:
    if kind != "shell_call_output" or isinstance(output, str):
        return content_slots(output, path)
    return [
        Slot((*path, index, stream), text)
        for index, command in objects(output)
        for stream in ("stdout", "stderr")
        if (text := string(command, stream))
    ]
