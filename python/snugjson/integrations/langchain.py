"""Middleware for LangChain agents, with a read-back tool."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.tools import StructuredTool

from .._policy import READ_BACK_TOOL, Policy
from .._results import Hint
from .._results.read_back import DESCRIPTION, Steps, hint_for, read_result
from .._wire.call import Call, ToolResult
from .._wire.payload import content_slots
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
        trimmed = self._apply_policy(*self._read(request))
        self._report(trimmed)
        return handler(_with_contents(request, trimmed.body))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        shorts = await self._apply_in_thread(*self._read(request))
        return await handler(_with_contents(request, shorts))

    def _read(
        self, request: ModelRequest[Any]
    ) -> tuple[list[object], Policy | None, Steps, Hint | None]:
        hint = hint_for if any(tool is self._tool for tool in request.tools) else None
        return (
            list(map(_content, request.messages)),
            self._policy_for(request),
            _steps(request.messages),
            hint,
        )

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
        policy = self._policy_for(runtime) or Policy()
        selection = {"ids": ids, "query": query, "path": path, "fields": fields, "offset": offset}
        return read_result(_steps(runtime.state["messages"]), policy, ref, **selection)


def _with_contents(request: ModelRequest[Any], contents: list[Any]) -> ModelRequest[Any]:
    messages = [
        message if new == _content(message) else message.model_copy(update={"content": new})
        for message, new in zip(request.messages, contents, strict=True)
    ]
    return request.override(messages=messages)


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
