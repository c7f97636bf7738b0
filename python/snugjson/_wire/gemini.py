"""Gemini generateContent, and its token count request. Keys come in either casing."""

from collections.abc import Iterable
from typing import Any

from .call import Call
from .payload import Path, Slot, value_slots
from .raw_value import opened
from .shape import child, is_by_code, objects, string
from .transcript import Transcript

_MAX_REFERENCE_DEPTH = 32


def read(
    contents: Iterable[tuple[int, dict[str, Any]]], path: Path, transcript: Transcript
) -> None:
    for index, content in contents:
        role = content.get("role") or "user"
        parts = objects(content.get("parts"))
        spoken = [part for _, part in parts if not part.get("thought")]
        if role == "model":
            transcript.model_speaks(spoken)
        for position, part in parts:
            key = "functionResponse" if "functionResponse" in part else "function_response"
            if use := child(part, "functionCall") or child(part, "function_call"):
                made = Call(string(use, "name"), use.get("args"), string(use, "id"))
                transcript.add_call(made, by_code=is_by_code(use))
            elif result := child(part, key):
                call = transcript.call_for(string(result, "id"), string(result, "name"))
                place = (*path, index, "parts", position, key, "response")
                transcript.add_result(call, _slots(result, place), place)
        if role == "user":
            transcript.user_says(spoken)


def _slots(result: dict[str, Any], path: Path) -> list[Slot]:
    response = result.get("response")
    around = _around_references(opened(response), path) if result.get("parts") else None
    return value_slots(response, path) if around is None else around


def _around_references(value: object, path: Path, depth: int = 0) -> list[Slot] | None:
    """Return slots for all of a value but its `$ref` entries, or None if it has none.

    Such an entry points at one of the result's media parts, and the API refuses a damaged one.
    """
    if depth > _MAX_REFERENCE_DEPTH or not isinstance(value, dict | list):
        return None
    slots: list[Slot] = []
    found = False
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        inner = [] if key == "$ref" else _around_references(member, (*path, key), depth + 1)
        found |= inner is not None
        slots += value_slots(member, (*path, key)) if inner is None else inner
    return slots if found else None
