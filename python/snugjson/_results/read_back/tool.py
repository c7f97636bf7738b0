"""The `read_back` tool as a model sees it, and the result that a client's stub gives for it.

The definition is part of every cached prompt, and signed thinking is tied to it. So a change to
it is a change of FORMAT_VERSION.
"""

import base64
import json
import re
from collections.abc import Mapping
from typing import Any

DESCRIPTION = (
    "Read what was left out of a shortened tool result, or filter, sort and total all of it. "
    "Spell fields as its columns or keys. The arguments combine."
)
# For a tool whose calls a gateway answers. By it a gateway tells the stub from a tool of the same
# name that answers calls itself, and knows only the results that it cut.
STUB_DESCRIPTION = f"{DESCRIPTION} It serves every tool."


def _optional(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description}


def _optional_strings(description: str) -> dict[str, Any]:
    return {**_optional("array", description), "items": {"type": "string"}}


_PROPERTIES = {
    "ref": {"type": "string", "description": "As given after 'with ref'."},
    "ids": _optional_strings("Items by first column or key."),
    "query": _optional("string", "Items or lines with any of these words, best first."),
    "where": _optional_strings(
        "All must hold, as in 'state in open, new' or 'line has timed out'. "
        "Ops: = != < <= > >= in has."
    ),
    "sort": _optional("string", "A field; '-size' is greatest first."),
    "stats": _optional_strings("Fields to get min, max, sum or counts of."),
    "by": _optional("string", "A field to group stats by."),
    "fields": _optional_strings("Show only these."),
    "path": _optional("string", "A JSON Pointer, if not the main list."),
    "limit": _optional("integer", "Most to show; 0 only counts."),
    "offset": _optional("integer", "How many to skip."),
}

# What every provider and converter takes: one type for each argument, and no other keyword on top.
PARAMETERS: dict[str, Any] = {"type": "object", "properties": _PROPERTIES, "required": ["ref"]}
# OpenAI's strict mode requires every property, so one that may be left out takes null.
STRICT_PARAMETERS: dict[str, Any] = {
    "type": "object",
    "properties": {
        name: schema if name == "ref" else {**schema, "type": [schema["type"], "null"]}
        for name, schema in _PROPERTIES.items()
    },
    "required": list(_PROPERTIES),
    "additionalProperties": False,
}

# A client may wrap a placeholder in JSON, so it has no character that any encoder escapes.
PLACEHOLDER_START = "[snugjson read_back request "
_PLACEHOLDER_END = (
    ": no gateway filled this in. Call the original tool again, with narrower arguments.]"
)
PLACEHOLDER = re.compile(
    f"{re.escape(PLACEHOLDER_START)}([A-Za-z0-9_-]++){re.escape(_PLACEHOLDER_END)}"
)


def placeholder(arguments: Mapping[str, object]) -> str:
    """Return what a stub answers: the call's arguments, in a form that a gateway can find."""
    given = {name: value for name, value in arguments.items() if value is not None}
    packed = base64.urlsafe_b64encode(json.dumps(given, separators=(",", ":")).encode())
    return PLACEHOLDER_START + packed.decode().rstrip("=") + _PLACEHOLDER_END


def arguments_in(found: re.Match[str]) -> str:
    """Return the JSON that a placeholder carries. That of a forged one may be anything."""
    try:
        return base64.urlsafe_b64decode(found[1] + "==").decode()
    except ValueError:
        return ""
