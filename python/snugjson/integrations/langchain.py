"""Middleware for LangChain agents, with a read-back tool."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from langchain.agents.middleware import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from .._policy import READ_BACK_TOOL, Policy
from .._policy.verbatim import abilities_of
from .._results import Conversation
from .._results.read_back import DESCRIPTION, PARAMETERS, Steps, hint_for
from .._wire.call import Call
from .._wire.payload import content_slots
from .._wire.shape import child, is_by_code, objects
from .._wire.thinking import has_signed_blocks, is_signed_block
from .._wire.tools import Tool, tool_lists
from .._wire.transcript import Transcript
from ._adapter import Adapter, OnNotice, PolicyChoice, read_history

__all__ = ["TrimMiddleware"]


class TrimMiddleware(Adapter, AgentMiddleware[Any, Any]):
    """Shortens each result from its first sight on. The agent's state keeps the originals.

    Args:
        policy: The limits, or a function that gives them for a `ModelRequest`, and for the
            `ToolCallRequest` of a read-back. None means `Policy()`.
        read_back: Give the agent a tool that reads the originals, and name it in notices.
        shadow: Change nothing and add no tool. Notices say what would have been cut.
        on_notice: Called with each `Notice`.
    """

    def __init__(
        self,
        policy: PolicyChoice[ModelRequest[Any] | ToolCallRequest] = None,
        *,
        read_back: bool = True,
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, shadow=shadow, on_notice=on_notice)
        self._would_add_tool = read_back and shadow
        self._tool = StructuredTool(
            name=READ_BACK_TOOL,
            description=DESCRIPTION,
            args_schema=deepcopy(PARAMETERS),
            func=self._read_back,
        )
        self.tools = [self._tool] if read_back and not shadow else []

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        outcome = self._apply_policy(*self._unpack(request))
        self._report(outcome)
        return handler(_with_contents(request, outcome.body))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        contents = await self._apply_in_thread(*self._unpack(request))
        return await handler(_with_contents(request, contents))

    def _unpack(
        self, request: ModelRequest[Any]
    ) -> tuple[list[object], Policy | None, Conversation]:
        """Return the arguments of `_apply_policy`. The body is the list of messages' contents."""
        contents = [_content(message) for message in request.messages]
        has_tool = self._would_add_tool or any(tool is self._tool for tool in request.tools)
        tools = abilities_of(_declared(request.tools))
        conversation = Conversation(_steps(request.messages), hint_for if has_tool else None, tools)
        return contents, self._policy_for(request), conversation

    def _read_back(self, runtime: ToolRuntime[Any, Any], **arguments: object) -> str:
        call = ToolCall(name=READ_BACK_TOOL, args=arguments, id=runtime.tool_call_id)
        policy = self._policy_for(ToolCallRequest(call, self._tool, runtime.state, runtime))
        return read_history(_steps(runtime.state["messages"]), policy, arguments)


def _steps(messages: Sequence[AnyMessage]) -> Steps:
    transcript = Transcript()
    for index, message in enumerate(messages):
        if message.additional_kwargs.get("lc_source") == "summarization":
            transcript.forget_question()  # A model wrote it, though its role is the user's.
        elif isinstance(message, HumanMessage):
            transcript.user_says(message.content)
        elif isinstance(message, AIMessage):
            _read_reply(message, transcript)
        elif isinstance(message, ToolMessage):
            answered = transcript.call_for(message.tool_call_id, message.name)
            transcript.add_result(answered, content_slots(_content(message), (index,)))
    return transcript.steps


def _read_reply(message: AIMessage, transcript: Transcript) -> None:
    transcript.model_speaks(message.content)
    if _has_signed_thinking(message):
        transcript.model_signs()
    # Only a provider's own form of a call names its caller.
    forms = (*objects(message.content), *objects(message.additional_kwargs.get("tool_calls")))
    by_code = [form.get("call_id") or form.get("id") for _, form in forms if is_by_code(form)]
    for call in message.tool_calls:
        made = Call(call["name"], call["args"], call["id"])
        transcript.add_call(made, by_code=call["id"] in by_code)


def _has_signed_thinking(message: AIMessage) -> bool:
    blocks = [block for _, block in objects(message.content)]
    if has_signed_blocks(message.additional_kwargs) or any(map(is_signed_block, blocks)):
        return True
    # In LangChain's standard blocks, Gemini's signature looks like Claude's but binds nothing.
    extras = (child(block, "extras") for block in blocks if block.get("type") == "reasoning")
    is_gemini = "google" in (message.response_metadata.get("model_provider") or "")
    return not is_gemini and any(extra.get("signature") for extra in extras)


def _declared(tools: Sequence[BaseTool | dict[str, Any]]) -> Iterator[Tool]:
    """A tool is one of LangChain's, or a definition in a provider's own form."""
    for tool in tools:
        if isinstance(tool, BaseTool):
            yield Tool(tool.name, schema={"properties": tool.args})
        else:
            for listed in tool_lists({"tools": [tool]}, ("messages",)):
                yield from listed.tools()


def _content(message: AnyMessage) -> object:
    """A message's content, with the bare strings that LangChain allows in a list as text blocks."""
    if isinstance(message.content, str):
        return message.content
    return [
        {"type": "text", "text": block} if isinstance(block, str) else block
        for block in message.content
    ]


def _with_contents(request: ModelRequest[Any], contents: list[object]) -> ModelRequest[Any]:
    messages = [
        message if new == _content(message) else message.model_copy(update={"content": new})
        for message, new in zip(request.messages, contents, strict=True)
    ]
    return request.override(messages=messages)
