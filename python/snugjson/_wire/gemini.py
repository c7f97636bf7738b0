"""Gemini generateContent, and its token count request. Keys come in either casing."""

from collections import defaultdict, deque
from typing import Any

from .call import Call, ToolResult
from .payload import Path, Slot
from .shape import Results, child, objects, string

HISTORIES = (
    ("contents",),
    ("generateContentRequest", "contents"),
    ("generate_content_request", "contents"),
)

_MAX_REFERENCE_DEPTH = 32


def read(contents: object, path: Path) -> Results:
    by_id: dict[str, Call] = {}
    # Ids are optional. Without one, a result answers the step's first open call of its name.
    by_name: defaultdict[str | None, deque[Call]] = defaultdict(deque)
    answered = False
    for index, content in objects(contents):
        if content.get("role") == "model":
            yield None
        for position, part in objects(content.get("parts")):
            key = "functionResponse" if "functionResponse" in part else "function_response"
            if use := child(part, "functionCall") or child(part, "function_call"):
                yield None
                if answered:
                    by_name.clear()
                    answered = False
                call = Call(string(use, "name"), use.get("args"), string(use, "id"))
                by_name[call.name].append(call)
                if call.id:
                    by_id[call.id] = call
            elif result := child(part, key):
                answered = True
                name, call_id = string(result, "name"), string(result, "id")
                in_order = by_name[name].popleft() if by_name[name] else Call(name)
                call = by_id.get(call_id or "") or in_order._replace(id=call_id)
                place = (*path, index, "parts", position, key, "response")
                yield ToolResult(call, _slots(result, place))


def _slots(result: dict[str, Any], path: Path) -> list[Slot]:
    response = result.get("response")
    around = _around_references(response, path) if result.get("parts") else None
    return _whole(response, path) if around is None else around


def _whole(value: object, path: Path) -> list[Slot]:
    return [Slot(path, value)] if isinstance(value, str | dict | list) else []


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
        slots += _whole(member, (*path, key)) if inner is None else inner
    return slots if found else None
