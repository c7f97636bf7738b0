"""A capability for pydantic-ai agents, with a read-back tool."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from pydantic_ai import FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    CompactionPart,
    ModelMessage,
    ModelResponse,
    TextContent,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from .._policy import READ_BACK_TOOL
from .._policy.verbatim import abilities_of
from .._results import Conversation
from .._results.read_back import DESCRIPTION, PARAMETERS, Steps, hint_for
from .._wire import tools as wire
from .._wire.call import Call
from .._wire.payload import Slot
from .._wire.shape import is_by_code
from .._wire.transcript import Transcript
from ._adapter import Adapter, OnNotice, PolicyChoice, read_history

__all__ = ["TrimCapability"]

# The text of each result, by the index of its message and then of its part.
_Texts = dict[int, dict[int, str]]


class TrimCapability(Adapter, AbstractCapability[Any]):
    """Shortens each result from its first sight on. The run's history keeps the originals.

    Args:
        policy: The limits, or a function that gives them for a `RunContext`. None means `Policy()`.
        read_back: Give the agent a tool that reads the originals, and name it in notices.
        shadow: Change nothing and add no tool. Notices say what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init__(
        self,
        policy: PolicyChoice[RunContext[Any]] = None,
        *,
        read_back: bool = True,
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, shadow=shadow, on_notice=on_notice)
        self._offers_tool = read_back

    def get_toolset(self) -> FunctionToolset[Any] | None:
        if self.shadow or not self._offers_tool:
            return None
        tool = Tool[Any].from_schema(
            self._read_back, READ_BACK_TOOL, DESCRIPTION, deepcopy(PARAMETERS), takes_ctx=True
        )
        return FunctionToolset([tool], id="snugjson")

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        tools = request_context.model_request_parameters.function_tools
        is_listed = any(tool.name == READ_BACK_TOOL for tool in tools)
        hint = hint_for if self._offers_tool and (is_listed or self.shadow) else None
        messages = list(request_context.messages)
        texts, steps = _read(messages)
        declared = (wire.Tool(tool.name, schema=tool.parameters_json_schema) for tool in tools)
        conversation = Conversation(steps, hint, abilities_of(declared))
        shorts: _Texts = await self._apply_in_thread(texts, self._policy_for(ctx), conversation)
        for index, originals in texts.items():
            if shorts[index] is not originals:
                messages[index] = _with_shorts(messages[index], originals, shorts[index])
        return replace(request_context, messages=messages)

    async def _read_back(self, context: RunContext[Any], /, **arguments: object) -> str:
        _, steps = _read(context.messages)
        return await asyncio.to_thread(read_history, steps, self._policy_for(context), arguments)


def _read(messages: Sequence[ModelMessage]) -> tuple[_Texts, Steps]:
    texts: _Texts = {}
    transcript = Transcript()
    for index, message in enumerate(messages):
        if isinstance(message, ModelResponse):
            said = [part.content for part in message.parts if isinstance(part, TextPart)]
            transcript.model_speaks(said)
            if _has_signed_thinking(message):
                transcript.model_signs()
        for position, part in enumerate(message.parts):
            if isinstance(part, UserPromptPart):
                items = [part.content] if isinstance(part.content, str) else part.content
                transcript.user_says(
                    [i.content if isinstance(i, TextContent) else i for i in items]
                )
            elif isinstance(part, CompactionPart):
                transcript.forget_question()
            elif isinstance(part, ToolCallPart):
                details = (part.provider_details or {}).items()
                callers = ({"caller": value} for key, value in details if key.endswith("caller"))
                made = Call(part.tool_name, part.args, part.tool_call_id)
                transcript.add_call(made, by_code=any(map(is_by_code, callers)))
            # The subclasses hold what the framework itself reads, such as the tools of a search.
            elif type(part) is ToolReturnPart:
                text = part.model_response_str(wrap_if_error=False)
                texts.setdefault(index, {})[position] = text
                call = transcript.call_for(part.tool_call_id, part.tool_name)
                transcript.add_result(call, [Slot((index, position), text)])
    return texts, transcript.steps


def _has_signed_thinking(response: ModelResponse) -> bool:
    """Other models sign their thinking too, but only Claude's is tied to what precedes it."""
    is_claude = "claude" in (response.model_name or "").lower()
    return any(
        isinstance(part, ThinkingPart)
        and part.signature
        and (is_claude or part.provider_name in ("anthropic", "bedrock"))
        for part in response.parts
    )


def _with_shorts(message: Any, originals: dict[int, str], shorts: dict[int, str]) -> Any:
    parts = list(message.parts)
    for position, short in shorts.items():
        if short is not originals[position]:
            parts[position] = replace(parts[position], content=_content(parts[position], short))
    return replace(message, parts=parts)


def _content(part: ToolReturnPart, short: str) -> object:
    if not part.files:
        return short
    # A list is sent as JSON, in which JSON text would be escaped and pass the budget.
    with suppress(ValueError):
        return [json.loads(short), *part.files]
    return [short, *part.files]
