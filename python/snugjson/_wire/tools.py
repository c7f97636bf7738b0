"""What a gateway must know of each format to offer a tool of its own, and to answer its calls."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .payload import Edit, Path, Slot, dump_json
from .shape import at, child, objects, string


class Tool(NamedTuple):
    """A function that a model may call. `schema` is the JSON Schema of its arguments."""

    name: str
    description: str
    schema: dict[str, Any]


class ToolList(NamedTuple):
    """A list of a request's tools, and how it spells one."""

    path: Path
    entries: list[Any]
    spell: Callable[[Tool], dict[str, Any]]

    def find(self, name: str) -> dict[str, Any] | None:
        """Return the definition with this name."""
        definitions = (_definition(entry) for _, entry in objects(self.entries))
        return next((found for found in definitions if found.get("name") == name), None)

    def add(self, tool: Tool) -> Edit:
        return Slot((*self.path, len(self.entries)), None), dump_json(self.spell(tool))


# A result's marks of failure, each with the value that takes its place.
_FAILURES = (
    ("is_error", True, False),
    ("status", "failed", "completed"),
    ("status", "error", "success"),
)


def tool_lists(body: object, history: Path) -> list[ToolList]:
    """Return the lists of tools that go with a history. None of them is empty."""
    request = history[:-1]
    return [
        ToolList((*request, *path), entries, spell)
        for path, spell in _places(at(body, request), history[-1])
        if isinstance(entries := at(body, (*request, *path)), list) and entries
    ]


def as_result(text: str, path: Path) -> object:
    """Return a text in the form that a whole result at this place must have."""
    if path[-1] == "response":  # Gemini
        return {"output": text}
    return [{"text": text}] if path[-2] == "toolResult" else text


def success_edits(body: object, path: Path) -> list[Edit]:
    """Return the edits that take the marks of failure off the result at `path`."""
    holder = at(body, path[:-1])
    return [
        (Slot((*path[:-1], key), None), dump_json(success))
        for key, failure, success in _FAILURES
        if holder.get(key) == failure
    ]


def _places(
    request: dict[str, Any], history_key: str | int
) -> Iterator[tuple[Path, Callable[[Tool], dict[str, Any]]]]:
    tools = objects(request.get("tools"))
    if history_key == "contents":
        for index, _ in tools:
            yield ("tools", index, "functionDeclarations"), _for_gemini
            yield ("tools", index, "function_declarations"), _for_gemini
    elif history_key == "input":
        yield ("tools",), _for_responses
        for index, item in objects(request["input"]):
            if item.get("type") == "additional_tools":  # Codex
                yield ("input", index, "tools"), _for_responses
    else:
        # Only the tools themselves tell Chat Completions from Anthropic Messages.
        if any(child(tool, "function") or child(tool, "custom") for _, tool in tools):
            yield ("tools",), _for_chat
        elif any(string(tool, "name") for _, tool in tools):
            yield ("tools",), _for_anthropic
        yield ("functions",), _function
        yield ("toolConfig", "tools"), _for_converse


def _definition(entry: dict[str, Any]) -> dict[str, Any]:
    return child(entry, "function") or child(entry, "custom") or child(entry, "toolSpec") or entry


def _function(tool: Tool, schema_key: str = "parameters") -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, schema_key: tool.schema}


def _for_chat(tool: Tool) -> dict[str, Any]:
    return {"type": "function", "function": _function(tool)}


def _for_responses(tool: Tool) -> dict[str, Any]:
    return {"type": "function", **_function(tool)}


def _for_anthropic(tool: Tool) -> dict[str, Any]:
    return _function(tool, "input_schema")


def _for_gemini(tool: Tool) -> dict[str, Any]:
    return _function(tool, "parametersJsonSchema")


def _for_converse(tool: Tool) -> dict[str, Any]:
    return {"toolSpec": {**_function(tool, "inputSchema"), "inputSchema": {"json": tool.schema}}}
