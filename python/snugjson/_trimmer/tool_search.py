"""Take the prose out of the tool definitions that a tool search found. They stay callable."""

from collections.abc import Callable
from typing import Any

_PROSE = frozenset({"$comment", "description", "examples", "title"})


def without_prose(tool: Any, description_chars: int) -> Any:
    if not isinstance(tool, dict):
        return tool
    lean = tool.copy()
    description = tool.get("description")
    if isinstance(description, str) and len(description) > description_chars:
        lean["description"] = description[:description_chars] + "..."
    kind = tool.get("type")
    if kind == "function" and "parameters" in tool:
        lean["parameters"] = _schema(tool["parameters"])
    elif kind == "namespace" and isinstance(members := tool.get("tools"), list):
        lean["tools"] = [without_prose(member, description_chars) for member in members]
    return lean


def _schema(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        keyword: _SUBSCHEMAS[keyword](member) if keyword in _SUBSCHEMAS else member
        for keyword, member in value.items()
        if keyword not in _PROSE
    }


def _schema_list(value: Any) -> Any:
    return list(map(_schema, value)) if isinstance(value, list) else value


def _schemas_by_name(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: _schema(member) for name, member in value.items()}


# The JSON Schema keywords that hold schemas. Under any other, a "title" may be the user's data.
_SUBSCHEMAS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("if", "then", "else", "not", "contains", "contentSchema"), _schema),
    **dict.fromkeys(("additionalItems", "additionalProperties", "propertyNames"), _schema),
    **dict.fromkeys(("unevaluatedItems", "unevaluatedProperties"), _schema),
    **dict.fromkeys(("allOf", "anyOf", "oneOf", "prefixItems"), _schema_list),
    **dict.fromkeys(("properties", "patternProperties", "$defs", "definitions"), _schemas_by_name),
    **dict.fromkeys(("dependencies", "dependentSchemas"), _schemas_by_name),
    "items": lambda value: _schema_list(_schema(value)),
}
