"""OpenAI Responses."""

from typing import Any

from .call import Call
from .payload import Path, Slot, content_slots
from .raw_value import is_text
from .shape import is_by_code, objects, string
from .transcript import Transcript

# By a call's type: the key of its arguments, and its tool's name if it is built in.
# Its result has that type with "_output" added.
_CALLS = {
    "function_call": ("arguments", None),
    "custom_tool_call": ("input", None),
    "shell_call": ("action", "shell"),
    "local_shell_call": ("action", "local_shell"),
    "apply_patch_call": ("operation", "apply_patch"),
}


def _read_call(item: dict[str, Any], _: Path, transcript: Transcript) -> None:
    arguments_key, built_in = _CALLS[item["type"]]
    item_id = string(item, "id")
    call = Call(
        qualified_name(item) or built_in,
        item.get(arguments_key),
        string(item, "call_id") or item_id,
    )
    # A local shell result may name its call by either id.
    transcript.add_call(call, other_id=item_id, by_code=is_by_code(item))


def _read_result(item: dict[str, Any], path: Path, transcript: Transcript) -> None:
    kind = item["type"]
    built_in = _CALLS[kind.removesuffix("_output")][1]
    call_id = string(item, "call_id") or string(item, "id")
    call = transcript.call_for(call_id, qualified_name(item) or built_in)
    if not is_by_code(item):
        place = (*path, "output")
        transcript.add_result(call, _slots(kind, item.get("output"), place), place)


READERS = {
    **dict.fromkeys(_CALLS, _read_call),
    **{f"{kind}_output": _read_result for kind in _CALLS},
}


def is_from_model(item: dict[str, Any]) -> bool:
    """Tell the model's own items from messages to it and from answers to its calls."""
    if "role" in item:
        return bool(item["role"] == "assistant")
    return not (string(item, "type") or "").endswith(("_output", "_response"))


def qualified_name(call: dict[str, Any]) -> str | None:
    name, namespace = string(call, "name"), string(call, "namespace")
    return f"{namespace}.{name}" if name and namespace and namespace != name else name


def _slots(kind: str, output: object, path: Path) -> list[Slot]:
    if kind != "shell_call_output" or is_text(output):
        return content_slots(output, path)
    return [
        Slot((*path, index, stream), text)
        for index, command in objects(output)
        for stream in ("stdout", "stderr")
        if is_text(text := command.get(stream)) and text
    ]
