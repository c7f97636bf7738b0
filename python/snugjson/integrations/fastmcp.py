"""Middleware that bounds what the tools of a FastMCP server return."""

from collections.abc import Sequence
from typing import Any

from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools.base import Tool, ToolResult
from mcp_types import CallToolRequestParams, ContentBlock, ListToolsRequest
from pydantic import TypeAdapter

from .._policy import Policy
from .._wire import call as wire
from .._wire.call import Call
from .._wire.payload import Slot, content_slots
from ._adapter import Adapter

__all__ = ["TrimMiddleware"]

_BLOCKS = TypeAdapter(list[ContentBlock])


class TrimMiddleware(Adapter, Middleware):
    """Shortens a result's text and its structured copy, each to the tool's limits.

    Args:
        policy: The limits. None means `Policy()`.
        on_notice: Called on the event loop with each `Notice`.
    """

    async def on_list_tools(
        self,
        context: MiddlewareContext[ListToolsRequest],
        call_next: CallNext[ListToolsRequest, Sequence[Tool]],
    ) -> Sequence[Tool]:
        # A shortened copy cannot follow the tool's schema, and clients refuse one that does not.
        tools = await call_next(context)
        return [tool.model_copy(update={"output_schema": None}) for tool in tools]

    async def on_call_tool(
        self,
        context: MiddlewareContext[CallToolRequestParams],
        call_next: CallNext[CallToolRequestParams, ToolResult],
    ) -> ToolResult:
        call = Call(context.message.name, context.message.arguments)
        policy = self._policy_for(context)
        try:
            result = await call_next(context)
        except ToolError as error:
            message = str(error)
            short = await self._shorten(message, [Slot((), message)], call, policy)
            if short is message:
                raise
            raise ToolError(short) from error
        if not isinstance(result, ToolResult):  # The receipt for a background task.
            return result

        update = {}
        blocks = _BLOCKS.dump_python(result.content, by_alias=True, exclude_none=True)
        if (
            short := await self._shorten(blocks, content_slots(blocks, ()), call, policy)
        ) is not blocks:
            update["content"] = _BLOCKS.validate_python(short)
        data = result.structured_content
        if (short := await self._shorten(data, _structured_slots(data), call, policy)) is not data:
            update["structured_content"] = short
        return result.model_copy(update=update) if update else result

    async def _shorten(
        self, value: Any, slots: list[Slot], call: Call, policy: Policy | None
    ) -> Any:
        """Return `value` with its slots shortened, or the same object if they fit."""
        steps = [[wire.ToolResult(call, slots)]]
        return await self._apply_in_thread(value, policy, steps) if slots else value


def _structured_slots(data: object) -> list[Slot]:
    # FastMCP wraps a value that is not an object as {"result": value}, and clients unwrap it.
    if isinstance(data, dict) and data.keys() == {"result"}:
        slot = Slot(("result",), data["result"])
    else:
        slot = Slot((), data)
    return [slot] if isinstance(slot.value, str | dict | list) else []
