"""Middleware that bounds what the tools of a FastMCP server return."""

import asyncio
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from fastmcp.exceptions import ToolError
from fastmcp.server.dependencies import get_access_token
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools.base import Tool, ToolResult
from mcp.server.auth.provider import principal_components
from mcp_types import CallToolRequestParams, ContentBlock, ListToolsRequest
from pydantic import TypeAdapter

from .._wire.call import Call
from ._adapter import OnNotice, PolicyChoice
from ._mcp_adapter import TOOL, McpAdapter

__all__ = ["TrimMiddleware"]

_CallContext = MiddlewareContext[CallToolRequestParams]

_BLOCKS = TypeAdapter(list[ContentBlock])
_READ_BACK = Tool(
    name=TOOL.name,
    description=TOOL.description,
    parameters=TOOL.input_schema,
    annotations=TOOL.annotations,
)

# The client's request that is being served. A tool that the server calls meanwhile gives its result
# to code, which needs all of it. Middleware in shadow mode has a mark of its own, so that it
# changes nothing for one in a mounted server.
_serving: ContextVar[object] = ContextVar("snugjson_serving", default=None)
_shadowing: ContextVar[object] = ContextVar("snugjson_shadowing", default=None)


class TrimMiddleware(McpAdapter, Middleware):
    """Shortens a result's text and its structured copy, each to the tool's limits.

    Args:
        policy: The limits, or a function that gives them for a call's `MiddlewareContext`. None
            means `Policy()`.
        read_back: Keep the originals of cut results, and offer a tool that reads them.
        max_originals: The memory for those originals.
        shadow: Change nothing and add no tool. Notices say what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init__(
        self,
        policy: PolicyChoice[_CallContext] = None,
        *,
        read_back: bool = False,
        max_originals: int | str = "256MB",
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, max_originals=max_originals, shadow=shadow, on_notice=on_notice)
        self._offers_tool = read_back

    async def on_list_tools(
        self,
        context: MiddlewareContext[ListToolsRequest],
        call_next: CallNext[ListToolsRequest, Sequence[Tool]],
    ) -> Sequence[Tool]:
        tools = await call_next(context)
        if self.shadow:
            return tools
        # A shortened copy cannot follow the tool's schema, and clients refuse one that does not.
        tools = [tool.model_copy(update={"output_schema": None}) for tool in tools]
        if await self._has_tool(context):
            tools.append(_READ_BACK.model_copy(deep=True))
        return tools

    async def on_call_tool(
        self, context: _CallContext, call_next: CallNext[CallToolRequestParams, ToolResult]
    ) -> ToolResult:
        if context.message.name == TOOL.name and not self.shadow and await self._has_tool(context):
            arguments, policy = context.message.arguments or {}, self._policy_for(context)
            return ToolResult(await asyncio.to_thread(self._read_back, arguments, policy, _owner()))

        with self._serve(context) as is_outermost:
            if not is_outermost:
                return await call_next(context)
            try:
                result = await call_next(context)
            except ToolError as error:
                if changes := await self._changes({"content": str(error)}, context):
                    raise ToolError(changes["content"]) from error
                raise
        if not isinstance(result, ToolResult):  # The receipt for a background task.
            return result

        blocks = _BLOCKS.dump_python(result.content, by_alias=True, exclude_none=True)
        copies = {"content": blocks, "structuredContent": result.structured_content}
        changes = await self._changes(copies, context)
        update = {}
        if "content" in changes:
            update["content"] = _BLOCKS.validate_python(changes["content"])
        if "structuredContent" in changes:
            update["structured_content"] = changes["structuredContent"]
        return result.model_copy(update=update) if update else result

    async def on_read_resource(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]
    ) -> Any:
        with self._serve(context):
            return await call_next(context)

    on_get_prompt = on_read_resource

    @contextmanager
    def _serve(self, context: MiddlewareContext[Any]) -> Iterator[bool]:
        """Mark a request as being served, and tell whether it is the outermost."""
        mark = _shadowing if self.shadow else _serving
        # All the middleware of one call gets the same FastMCP context, and an inner call a new one.
        outermost = mark.get() or context.fastmcp_context
        token = mark.set(outermost)
        try:
            yield outermost is context.fastmcp_context
        finally:
            mark.reset(token)

    async def _has_tool(self, context: MiddlewareContext[Any]) -> bool:
        """Tell whether to offer read-back. A server's own tool of that name comes first."""
        if not self._offers_tool or context.fastmcp_context is None:
            return False
        return await context.fastmcp_context.fastmcp.get_tool(TOOL.name) is None

    async def _changes(self, copies: dict[str, Any], context: _CallContext) -> dict[str, Any]:
        """Return the short forms of those copies of a result that have to be cut."""
        outcome = await asyncio.to_thread(
            self._trim_result,
            copies,
            Call(context.message.name, context.message.arguments),
            self._policy_for(context),
            has_tool=await self._has_tool(context),
            owner=_owner(),
        )
        self._report(outcome)
        return {key: short for key, short in outcome.body.items() if short is not copies[key]}


def _owner() -> Hashable:
    """Name the client and user that the server has authenticated, if it does so."""
    token = get_access_token()
    return None if token is None else principal_components(token)
