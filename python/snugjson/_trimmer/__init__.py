"""Trim old tool outputs from a history of Responses items, as the OpenAI Agents SDK does."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

from .._api.options import integer
from .._api.query import parse_arguments, query_for
from .._records import Query
from .._results.content import decoded
from .._results.fit import Limits
from .._results.history.forms import shortened
from .._results.piece import Piece
from .._wire.payload import Slot
from .._wire.responses import qualified_name
from .._wire.typed import typed_words
from .age import boundary, step_starts, turn_starts, unseen_start
from .preview import Structured, plain_preview, read_structured, structured_preview
from .tool_search import without_prose

if TYPE_CHECKING:
    from agents.run_config import CallModelData, ModelInputData

_Item = dict[str, Any]

_TOOL_SEARCH: _Item = {"name": "tool_search"}
_UNKNOWN_CALL: _Item = {}
_UNKNOWN_TOOL = "unknown_tool"


@dataclass
class ToolOutputTrimmer:
    """A `call_model_input_filter` that replaces large, old tool outputs with a preview.

    It takes the place of `agents.extensions.ToolOutputTrimmer`, and gives the same text wherever
    that text fits `max_output_chars`.

    Attributes:
        recent_turns: Everything from this many user messages back is left alone.
        max_output_chars: Longer outputs are trimmed, to at most this many characters.
        preview_chars: The most characters of an output that its preview shows.
        trimmable_tools: The bare or `namespace.name` names of the tools to trim. None means all.
        compact: Fill `max_output_chars` with `compact_json`, asked about the person's question
            and the call's arguments, in place of the preview.
        use_question: If False, `compact` goes by the arguments alone.
        recent_steps: Count age in model steps, in place of `recent_turns`.
        advance_every: Move the boundary only once this many more turns or steps are old, so that
            a prompt cache breaks that much less often.

    With `compact`, `recent_steps` or `advance_every`, a result that the model has not yet seen is
    never trimmed.
    """

    recent_turns: int = 2
    max_output_chars: int = 500
    preview_chars: int = 200
    trimmable_tools: str | Iterable[str] | None = None
    _: KW_ONLY
    compact: bool = False
    recent_steps: int | None = None
    advance_every: int = 1
    use_question: bool = True

    def __post_init__(self) -> None:
        for name, least in (("recent_turns", 1), ("max_output_chars", 1), ("preview_chars", 0)):
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be >= {least}, got {getattr(self, name)}")
        integer("advance_every", self.advance_every, least=1)
        if self.recent_steps is not None:
            integer("recent_steps", self.recent_steps, least=1)
        for name in ("compact", "use_question"):
            if not isinstance(getattr(self, name), bool):
                raise TypeError(f"{name} must be True or False, got {getattr(self, name)!r}")
        tools = self.trimmable_tools
        if isinstance(tools, bytes):
            raise ValueError("trimmable_tools must be a string or iterable of strings")
        if tools is not None:
            self.trimmable_tools = frozenset([tools] if isinstance(tools, str) else tools)

    def __call__(self, data: "CallModelData[Any]") -> "ModelInputData":
        """Trim the input of one model call."""
        model_data = data.model_data
        end = self._boundary(model_data.input)
        if not end:
            return model_data
        items = self._trim_before(model_data.input, end)
        return type(model_data)(input=items, instructions=model_data.instructions)

    def trim(self, items: Sequence[Any]) -> list[Any]:
        """Return a new list of Responses items, in which the old, large outputs are trimmed."""
        if not isinstance(items, list | tuple):
            raise TypeError(f"items must be a list, not {type(items).__name__}")
        return self._trim_before(items, self._boundary(items))

    def _boundary(self, items: Sequence[Any]) -> int:
        """Return the index before which items are old."""
        if self.recent_steps is not None:
            return boundary(step_starts(items), self.recent_steps, self.advance_every)
        end = boundary(turn_starts(items), self.recent_turns, self.advance_every)
        # The SDK trims an unseen result if enough user messages follow it, and so must its double.
        as_the_sdk = not self.compact and self.advance_every == 1
        return end if as_the_sdk else min(end, unseen_start(items))

    def _trim_before(self, items: Sequence[Any], end: int) -> list[Any]:
        trimmed = list(items)
        # The SDK pairs a reused id with its last call. A query has to come from the one before.
        calls = _calls_by_id(items) if end else {}
        question = None
        queries: dict[tuple[int, str | None], Query] = {}

        def query_of(call: _Item) -> Query | None:
            """Return what to compact for, or None if outputs get a preview."""
            # Many outputs can share one long call, which is read once.
            key = (id(call), question)
            if self.compact and key not in queries:
                queries[key] = query_for(parse_arguments(call.get("arguments")), question)
            return queries.get(key)

        for index in range(end):
            item = items[index]
            if not isinstance(item, dict):
                continue
            kind = item.get("type")
            if kind == "function_call_output":
                output = item.get("output", "")
                if isinstance(output, str) and len(output) <= self.max_output_chars:
                    continue
                call = calls.get(_call_id(item), _UNKNOWN_CALL)
                if not self._may_trim(call):
                    continue
                if short := self._shorten_output(output, call, query_of(call)):
                    trimmed[index] = {**item, "output": short}
            elif kind == "tool_search_output":
                call = calls.get(_call_id(item), _TOOL_SEARCH)
                if self._may_trim(call):
                    trimmed[index] = self._trim_tool_search(item, query_of(call))
            elif self.compact:
                calls.update(_calls_by_id([item]))
                if self.use_question:
                    question = _question_after(item, question)
        return trimmed

    def _may_trim(self, call: _Item) -> bool:
        tools: Any = self.trimmable_tools
        if tools is None:
            return True
        name = qualified_name(call)
        return name is not None and (name in tools or call["name"] in tools)

    def _shorten_output(self, output: object, call: _Item, query: Query | None) -> str | None:
        name = qualified_name(call) or _UNKNOWN_TOOL
        if isinstance(output, list):
            structured = read_structured(output)
            if structured is None or structured.size <= self.max_output_chars:
                return None
            return self._shorten_structured(structured, name, query)
        text = _serialise(output) if self.compact and isinstance(output, dict) else str(output)
        return self._shorten_text(text, name, query) if len(text) > self.max_output_chars else None

    def _shorten_text(self, text: str, name: str, query: Query | None) -> str:
        if query is not None:
            return _compacted(text, self.max_output_chars, query)
        return plain_preview(text, name, self.preview_chars, self.max_output_chars)

    def _shorten_structured(self, output: Structured, name: str, query: Query | None) -> str:
        if query is not None and output.text:
            header = f"[Trimmed{output.dropped_note}]\n" if output.dropped else ""
            if (room := self.max_output_chars - len(header)) > len(header):
                return header + _compacted(output.text, room, query)
        return structured_preview(output, name, self.preview_chars, self.max_output_chars)

    def _trim_tool_search(self, item: _Item, query: Query | None) -> _Item:
        if isinstance(results := item.get("results"), list):
            if len(text := _serialise(results)) > self.max_output_chars:
                short = self._shorten_text(text, _TOOL_SEARCH["name"], query)
                return {**item, "results": [{"text": short}]}
        elif isinstance(tools := item.get("tools"), list):
            size = len(_serialise(tools))
            if size > self.max_output_chars:
                # The model may still call these tools, so they keep their shape at any size.
                lean = [without_prose(tool, self.preview_chars) for tool in tools]
                if len(_serialise(lean)) < size:
                    return {**item, "tools": lean}
        return item


def _calls_by_id(items: Sequence[Any]) -> dict[str, _Item]:
    calls = {}
    for item in items:
        if isinstance(item, dict):
            kind = item.get("type")
            if kind == "function_call":
                name = item.get("name")
                if name and isinstance(name, str) and (call_id := item.get("call_id")):
                    calls[str(call_id)] = item
            elif kind == "tool_search_call" and (call_id := _call_id(item)):
                calls[call_id] = {**_TOOL_SEARCH, "arguments": item.get("arguments")}
    return calls


def _call_id(item: _Item) -> str:
    return str(item.get("call_id") or item.get("id") or "")


def _question_after(item: _Item, question: str | None) -> str | None:
    """Return what the person last asked, once this item is read too."""
    if item.get("type") == "compaction":
        return None
    typed = typed_words(item.get("content")) if item.get("role") == "user" else None
    return typed or question


def _compacted(text: str, chars: int, query: Query) -> str:
    """Cut as `history_budget` does. Text that a client appended gets its room first."""
    limits = Limits(chars, sys.maxsize, {"unit": "chars", "query": query})
    (short,) = shortened([Piece(decoded(Slot((), text)))], limits)
    return short.data.decode()


_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, default=str)


def _serialise(value: object) -> str:
    """Write a value as the SDK does, since its previews quote this text and its length."""
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError):
        return str(value)
