"""An input filter and a read-back tool for the OpenAI Agents SDK."""

import asyncio
import inspect
import json
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, NamedTuple

from agents import Agent, FunctionTool, RunContextWrapper, get_current_trace
from agents.run_config import CallModelData, ModelInputData
from agents.tool_context import ToolContext

from .._policy import READ_BACK_TOOL, Policy
from .._policy.verbatim import abilities_of
from .._results import Conversation
from .._results.read_back import DESCRIPTION, STRICT_PARAMETERS, UNKNOWN_REF, Steps, hint_for
from .._wire import items
from .._wire.shape import child, objects
from .._wire.thinking import has_signed_blocks
from .._wire.tools import Tool
from .._wire.transcript import Transcript
from ._adapter import Adapter, OnNotice, PolicyChoice, read_history

__all__ = ["TrimFilter"]


class _Turn(NamedTuple):
    """What the filter has seen. The trace names the run, and exists even with tracing off."""

    trace: object
    steps: Steps
    policy: Policy | None


# The SDK gives a tool no view of the current run's results. But each turn runs the filter and then
# its tools in one asyncio context, which no concurrent run shares.
_latest: ContextVar[_Turn | None] = ContextVar("snugjson_latest", default=None)


class TrimFilter(Adapter):
    """A `RunConfig.call_model_input_filter` that shortens each result from its first sight on.

    The run's own history keeps the originals. One filter can serve any number of runs at once.

    Args:
        policy: The limits, or a function that gives them for a `CallModelData`. None means
            `Policy()`.
        shadow: Change nothing, and hide the tool. Notices say what would have been cut.
        on_notice: Called on the event loop with each `Notice`.

    Attributes:
        read_back: A tool that reads the originals. Notices name it to agents that have it.
    """

    def __init__(
        self,
        policy: PolicyChoice[CallModelData[Any]] = None,
        *,
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, shadow=shadow, on_notice=on_notice)
        self.read_back = FunctionTool(
            READ_BACK_TOOL,
            DESCRIPTION,
            deepcopy(STRICT_PARAMETERS),
            _read_back,
            is_enabled=not shadow,
        )

    async def __call__(self, data: CallModelData[Any]) -> ModelInputData:
        body = data.model_data.input
        steps, policy = _steps(body), self._policy_for(data)
        _remember(steps, policy)
        hint = hint_for if await self._has_tool(data) else None
        tools = abilities_of(_tools(data.agent, self.read_back))
        short = await self._apply_in_thread(body, policy, Conversation(steps, hint, tools))
        return ModelInputData(short, data.model_data.instructions)

    async def _has_tool(self, data: CallModelData[Any]) -> bool:
        is_listed = any(tool is self.read_back for tool in data.agent.tools)
        if self.shadow or not is_listed:
            return is_listed
        enabled: Any = self.read_back.is_enabled
        if callable(enabled):
            enabled = enabled(RunContextWrapper(data.context), data.agent)
        return bool(await enabled if inspect.isawaitable(enabled) else enabled)


def _steps(history: Sequence[object]) -> Steps:
    transcript = Transcript()
    for index, item in objects(history):
        items.read([(index, item)], (), transcript)
        # The SDK keeps Claude's thinking there, to send it back as it came.
        if has_signed_blocks(child(item, "provider_data")):
            transcript.model_signs()
    return transcript.steps


def _remember(steps: Steps, policy: Policy | None) -> None:
    """With `previous_response_id` a turn has only its own results, so a run's are added up."""
    trace, earlier = get_current_trace(), _latest.get()
    if steps and steps[0][0].call.is_unseen and earlier and earlier.trace is trace:
        steps = [*earlier.steps, *steps]
    _latest.set(_Turn(trace, steps, policy))


def _tools(agent: Agent[Any], own: FunctionTool) -> Iterator[Tool]:
    for tool in agent.tools:
        if tool is not own:
            callers = getattr(tool, "allowed_callers", None) or ()
            schema = getattr(tool, "params_json_schema", None)
            yield Tool(tool.name, schema=schema, is_for_code=any(c != "direct" for c in callers))
    for server in agent.mcp_servers:
        if (listed := server.cached_tools) is None:
            yield Tool("shell")  # A server that does not say what it has may read files.
        else:
            yield from (Tool(tool.name, schema=tool.input_schema) for tool in listed)


async def _read_back(context: ToolContext[Any], arguments_json: str) -> str:
    turn = _latest.get()
    # A run that lacks the filter would find what an earlier run in this task left behind.
    has_filter = context.run_config and context.run_config.call_model_input_filter
    if turn is None or not has_filter or turn.trace is not get_current_trace():
        return UNKNOWN_REF
    try:
        arguments = {**json.loads(arguments_json)}
    except (TypeError, ValueError, RecursionError):
        return "Could not read that: the arguments must be a JSON object"
    return await asyncio.to_thread(read_history, turn.steps, turn.policy, arguments)
