"""An input filter and a read-back tool for the OpenAI Agents SDK."""

import asyncio
from contextvars import ContextVar
from typing import Any

from agents import function_tool, get_current_trace
from agents.run_config import CallModelData, ModelInputData
from agents.tool_context import ToolContext

from .._policy import READ_BACK_TOOL, Policy
from .._results.read_back import DESCRIPTION, Steps, hint_for, read_result
from .._wire import find_steps
from ._adapter import Adapter, OnNotice

__all__ = ["TrimFilter"]

# The SDK gives a tool no view of the current run's results. But each turn runs the filter and then
# its tools in one asyncio context, which no concurrent run shares. The value is the run's trace,
# which exists even with tracing off, and its results.
_latest: ContextVar[tuple[object, Steps]] = ContextVar("snugjson_latest", default=(None, ()))


class TrimFilter(Adapter):
    """A `RunConfig.call_model_input_filter` that shortens each result from its first sight on.

    The run's own history keeps the originals. One filter can serve any number of runs at once.

    Args:
        policy: The limits. None means `Policy()`.
        on_notice: Called on the event loop with each `Notice`.

    Attributes:
        read_back: A tool that reads the originals. Notices name it to agents that have it.
    """

    def __init__(self, policy: Policy | None = None, *, on_notice: OnNotice | None = None) -> None:
        super().__init__(policy, on_notice=on_notice)
        self.read_back = function_tool(
            self._read_back, name_override=READ_BACK_TOOL, description_override=DESCRIPTION
        )

    async def __call__(self, data: CallModelData[Any]) -> ModelInputData:
        body = {"input": data.model_data.input}
        steps = find_steps(body) or []
        _latest.set((get_current_trace(), steps))
        has_tool = any(tool is self.read_back and tool.is_enabled for tool in data.agent.tools)
        short = await self._apply_in_thread(
            body, self._policy_for(data), steps, hint_for if has_tool else None
        )
        return ModelInputData(short["input"], data.model_data.instructions)

    async def _read_back(
        self,
        context: ToolContext[Any],
        ref: str,
        ids: list[str | int] | None = None,
        query: str | None = None,
        path: str | None = None,
        fields: list[str] | None = None,
        offset: int | None = None,
    ) -> str:
        trace, steps = _latest.get()
        # A run that lacks the filter would find what an earlier run in this task left behind.
        has_filter = context.run_config and context.run_config.call_model_input_filter
        if not has_filter or trace is not get_current_trace():
            steps = ()
        policy = self._policy_for(context) or Policy()
        selection = {"ids": ids, "query": query, "path": path, "fields": fields, "offset": offset}
        return await asyncio.to_thread(read_result, steps, policy, ref, **selection)
