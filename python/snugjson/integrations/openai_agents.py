"""An input filter and a read-back tool for the OpenAI Agents SDK."""

import asyncio
import json
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, NamedTuple

from agents import FunctionTool, get_current_trace
from agents.run_config import CallModelData, ModelInputData
from agents.tool_context import ToolContext

from .._policy import READ_BACK_TOOL, Policy
from .._results.read_back import DESCRIPTION, PARAMETERS, UNKNOWN_REF, Steps, hint_for
from .._wire import find_steps
from ._adapter import Adapter, OnNotice, PolicyChoice, read_history

__all__ = ["TrimFilter"]


class _Turn(NamedTuple):
    """What the filter last saw. The trace names the run, and exists even with tracing off."""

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
            READ_BACK_TOOL, DESCRIPTION, deepcopy(PARAMETERS), _read_back, is_enabled=not shadow
        )

    async def __call__(self, data: CallModelData[Any]) -> ModelInputData:
        body = {"input": data.model_data.input}
        steps, policy = find_steps(body) or [], self._policy_for(data)
        _latest.set(_Turn(get_current_trace(), steps, policy))
        is_listed = any(tool is self.read_back for tool in data.agent.tools)
        hint = hint_for if is_listed and (self.read_back.is_enabled or self.shadow) else None
        short = await self._apply_in_thread(body, policy, steps, hint)
        return ModelInputData(short["input"], data.model_data.instructions)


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
