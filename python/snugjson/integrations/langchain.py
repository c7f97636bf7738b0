"""Middleware for LangChain agents, with a read-back tool."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.tools import StructuredTool

from .._notice import Notice
from .._policy import READ_BACK_TOOL, Policy
from .._results import plan_steps
from .._results.read_back import DESCRIPTION, Steps, hint_for, read_result
from .._wire.call import Call, ToolResult
from .._wire.payload import apply_edits, content_slots
from ._adapter import Adapter, OnNotice

__all__ = ["TrimMiddleware"]


class TrimMiddleware(Adapter, AgentMiddleware[Any, Any]):
    """Shortens each result from its first sight on. The agent's state keeps the originals.

    Args:
        policy: The limits. None means `Policy()`.
        read_back: Give the agent a tool that reads the originals, and name it in notices.
        on_notice: Called with each `Notice`.
    """

    def __init__(
        self,
        policy: Policy | None = None,
        *,
        read_back: bool = True,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, on_notice=on_notice)
        self._tool = StructuredTool.from_function(
            self._read_back, name=READ_BACK_TOOL, description=DESCRIPTION
        )
        self.tools = [self._tool] if read_back else []

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        request, notices = self._trim(request)
        self._report(notices)
        return handler(request)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        request, notices = await asyncio.to_thread(self._trim, request)
        self._report(notices)
        return await handler(request)

    def _trim(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], list[Notice]]:
        hint = hint_for if any(tool is self._tool for tool in request.tools) else None
        edits, notices = plan_steps(_steps(request.messages), self.policy, hint=hint)
        originals = [_content(message) for message in request.messages]
        messages = [
            message if short is original else message.model_copy(update={"content": short})
            for message, original, short in zip(
                request.messages, originals, apply_edits(originals, edits), strict=True
            )
        ]
        return request.override(messages=messages), notices

    def _read_back(
        self,
        runtime: ToolRuntime[Any, Any],
        ref: str,
        ids: list[str | int] | None = None,
        query: str | None = None,
        path: str | None = None,
        fields: list[str] | None = None,
        offset: int | None = None,
    ) -> str:
        selection = {"ids": ids, "query": query, "path": path, "fields": fields, "offset": offset}
        return read_result(_steps(runtime.state["messages"]), self.policy, ref, **selection)


def _steps(messages: Sequence[AnyMessage]) -> Steps:
    calls: dict[str | None, Call] = {}
    steps: list[list[ToolResult]] = [[]]
    for index, message in enumerate(messages):
        if isinstance(message, AIMessage):
            steps.append([])
            calls.update({c["id"]: Call(c["name"], c["args"], c["id"]) for c in message.tool_calls})
        elif isinstance(message, ToolMessage):
            call = calls.get(message.tool_call_id, Call(message.name, id=message.tool_call_id))
            steps[-1].append(ToolResult(call, content_slots(_content(message), (index,))))
    return steps


def _content(message: AnyMessage) -> object:
    """A message's content, with the bare strings that LangChain allows in a list as text blocks."""
    if isinstance(message.content, str):
        return message.content
    return [
        {"type": "text", "text": block} if isinstance(block, str) else block
        for block in message.content
    ]
