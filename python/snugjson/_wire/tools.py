"""The tools of a request in each format: which there are, and how to add one."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .payload import Edit, Path, Slot, dump_json
from .shape import at, child, objects, string

# A request with one of these goes on from a history that the provider holds.
CONTINUATION_KEYS = ("previous_response_id", "conversation", "previous_interaction_id")
# All that this module reads of a request, besides the first items of its history.
TOOL_KEYS = (
    *("tools", "functions", "tool_choice", "toolConfig", "tool_config", "model", "agent"),
    *("generation_config", "cachedContent", "cached_content", *CONTINUATION_KEYS),
)
# Codex sends its tools as an item of the history, among the first so many.
OPENING_ITEMS = 4
TOOLS_ITEM = "additional_tools"

# OpenAI refuses more.
_MAX_TOOLS = 128
_SCHEMA_KEYS = ("parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema")
# The types of tool that the client runs. Any other runs at the provider, but for Anthropic's own.
_CLIENT_TYPES = (None, "function", "custom", "namespace", "shell", "local_shell", "apply_patch")
_ANTHROPIC_TYPE = re.compile(r"_\d{8}\Z")
_ANTHROPIC_HOSTED = ("web_", "code_execution", "tool_search", "advisor")
# A result's marks of failure, each with the value that takes its place.
_FAILURES = (
    ("is_error", True, False),
    ("status", "failed", "completed"),
    ("status", "error", "success"),
)


class Tool(NamedTuple):
    """A tool that the client runs for the model.

    Attributes:
        schema: The JSON Schema of its arguments.
        is_deferred: Whether the model learns of it only by a search.
        is_for_code: Whether code that the model writes may call it.
    """

    name: str
    description: str = ""
    schema: dict[str, Any] | None = None
    is_deferred: bool = False
    is_for_code: bool = False


class ToolList(NamedTuple):
    """A list of a request's tools.

    Attributes:
        spell: Gives a tool's entry in it.
        is_strict: Whether the provider holds a schema to OpenAI's strict mode unless told not to.
    """

    path: Path
    entries: list[Any]
    spell: Callable[[Tool], dict[str, Any]]
    is_strict: bool = False

    @property
    def has_room(self) -> bool:
        return self.spell is _for_anthropic or len(self.entries) < _MAX_TOOLS

    def tools(self) -> Iterator[Tool]:
        for _, entry in objects(self.entries):
            inner = objects(entry.get("tools")) if entry.get("type") == "namespace" else []
            yield from filter(None, map(_tool, [member for _, member in inner] or [entry]))

    def add(self, tool: Tool) -> Edit:
        return _append(self.path, self.entries, self.spell(tool))


class AllowList(NamedTuple):
    """The only tools that the model may call in this turn."""

    path: Path
    entries: list[Any]
    spell: Callable[[str], object]

    def names(self) -> list[str]:
        names = (string(_definition(entry), "name") for _, entry in objects(self.entries))
        return [name for name in (*names, *self.entries) if isinstance(name, str)]

    def add(self, name: str) -> Edit:
        return _append(self.path, self.entries, self.spell(name))


def tool_lists(body: object, history: Path) -> list[ToolList]:
    """Return the lists of tools that go with a history. None of them is empty."""
    prefix = history[:-1]
    request = at(body, prefix)
    return [
        ToolList((*prefix, *path), entries, spell, spell is _for_responses and _is_openai(request))
        for path, spell in _places(request, history[-1])
        if isinstance(entries := at(request, path), list) and entries
    ]


def allow_list(body: object, history: Path) -> AllowList | None:
    """Return what limits the model to some of the tools, if anything does."""
    prefix = history[:-1]
    request = at(body, prefix)
    for path, spell in _ALLOW_LISTS:
        if path[0] in request and isinstance(entries := at(request, path), list) and entries:
            return AllowList((*prefix, *path), entries, spell)
    return None


def is_continued(body: object, history: Path) -> bool:
    """Tell whether the provider holds the earlier messages, so that no request has them again."""
    request = at(body, history[:-1])
    # A request that adds to a conversation of Mistral's names it only in its URL, and has no tools.
    is_appended = history[-1] == "inputs" and not request.get("tools")
    return is_appended or (history[-1] == "input" and any(map(request.get, CONTINUATION_KEYS)))


def has_cached_tools(body: object, history: Path) -> bool:
    """Tell whether the tools are part of Gemini's cached content, where none can be added."""
    request = at(body, history[:-1])
    return bool(request.get("cachedContent") or request.get("cached_content"))


def as_result(text: str, path: Path) -> object:
    """Return a text in the form that a whole result at this place must have."""
    if path[-1] == "response":  # Gemini
        return {"output": text}
    return [{"text": text}] if path[-2] == "toolResult" else text


def success_edits(body: object, path: Path) -> list[Edit]:
    """Return the edits that take the marks of failure off the result at `path`."""
    return [
        (Slot(mark, None), dump_json(success))
        for key, failure, success in _FAILURES
        if at(body, mark := (*path[:-1], key)) == failure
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
        if isinstance(items := request["input"], list):
            for index, item in objects(items[:OPENING_ITEMS]):
                if item.get("type") == TOOLS_ITEM:
                    yield ("input", index, "tools"), _for_responses
    else:
        # Only the tools themselves tell Chat Completions from Anthropic Messages.
        if any(child(tool, "function") or child(tool, "custom") for _, tool in tools):
            yield ("tools",), _for_chat
        elif any(string(tool, "name") or _is_anthropics(tool) for _, tool in tools):
            yield ("tools",), _for_anthropic
        yield ("functions",), _function
        yield ("toolConfig", "tools"), _for_converse


def _is_openai(request: dict[str, Any]) -> bool:
    """Tell OpenAI Responses from Gemini Interactions, whose tools have the same form."""
    model = string(request, "model") or ""
    return not ("gemini" in model or "gemma" in model or request.get("agent"))


def _is_anthropics(entry: dict[str, Any]) -> bool:
    """Tell a tool that Anthropic defines. Its type ends in a date, and it may have no name."""
    return bool(_ANTHROPIC_TYPE.search(string(entry, "type") or ""))


def _tool(entry: dict[str, Any]) -> Tool | None:
    """Return None for a tool that runs at the provider, and for an entry that is no tool."""
    kind, definition = string(entry, "type"), _definition(entry)
    if kind and kind not in _CLIENT_TYPES:
        is_hosted = kind.startswith(_ANTHROPIC_HOSTED) or not _is_anthropics(entry)
        if is_hosted:
            return None
    if not (name := string(definition, "name") or kind):
        return None
    schemas = (child(definition, key) for key in _SCHEMA_KEYS if key in definition)
    callers = entry.get("allowed_callers") or definition.get("allowed_callers")
    return Tool(
        name,
        string(definition, "description") or "",
        next(schemas, None) or child(child(definition, "inputSchema"), "json") or None,
        bool(entry.get("defer_loading")),
        isinstance(callers, list) and any(caller != "direct" for caller in callers),
    )


def _definition(entry: dict[str, Any]) -> dict[str, Any]:
    return child(entry, "function") or child(entry, "custom") or child(entry, "toolSpec") or entry


def _append(path: Path, entries: list[Any], entry: object) -> Edit:
    return Slot((*path, len(entries)), None), dump_json(entry)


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


_ALLOW_LISTS: list[tuple[Path, Callable[[str], object]]] = [
    (
        ("tool_choice", "allowed_tools", "tools"),
        lambda name: {"type": "function", "function": {"name": name}},
    ),
    (("tool_choice", "tools"), lambda name: {"type": "function", "name": name}),
    *(
        ((config, calling, names), str)
        for config in ("toolConfig", "tool_config")
        for calling in ("functionCallingConfig", "function_calling_config")
        for names in ("allowedFunctionNames", "allowed_function_names")
    ),
    (("generation_config", "tool_choice", "allowed_tools", "tools"), str),
]
