"""Middleware that bounds what the tools of a FastMCP server return."""

import asyncio
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.dependencies import get_access_token
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.server.providers.addressing import parse_hashed_backend_name
from fastmcp.tools.base import Tool, ToolResult
from fastmcp.tools.function_tool import FunctionTool
from mcp.server.auth.provider import principal_components
from mcp_types import CallToolRequestParams, ContentBlock, ListToolsRequest
from pydantic import TypeAdapter

from .._policy import READ_BACK_TOOL
from .._policy.verbatim import forwarded
from .._request import Trimmed
from .._results.read_back import Hint
from .._wire.call import Call
from .._wire.payload import apply_edits
from ._adapter import OnNotice, PolicyChoice, attempt
from ._mcp_adapter import NOT_HELD, McpAdapter, Result
from ._mcp_tools import Audience, ServerTools, read_back_tool

__all__ = ["TrimMiddleware"]

_CallContext = MiddlewareContext[CallToolRequestParams]

_BLOCKS = TypeAdapter(list[ContentBlock])


class _Passage(NamedTuple):
    """A call on its way through one middleware."""

    middleware: "TrimMiddleware"
    context: _CallContext


class _Mount(NamedTuple):
    """The server that the client speaks to, where ours is mounted in it.

    Attributes:
        called: The name of the tool that the client called there, or "" for any other request.
    """

    server: FastMCP[Any]
    called: str

    @classmethod
    def of(cls, own: Context | None) -> "_Mount | None":
        """FastMCP has no public way to an outer context, or to the request as it came."""
        outer = own
        while (tokens := getattr(outer, "_tokens", None)) and isinstance(
            tokens[0].old_value, Context
        ):
            outer = tokens[0].old_value
        if own is None or outer is None or outer.fastmcp is own.fastmcp:
            return None
        request = getattr(own.request_context, "_srctx", None)
        if request is None or not isinstance(params := request.params, Mapping):
            return None
        name = params.get("name", "") if request.method == "tools/call" else ""
        inner = forwarded(name, params.get("arguments"))
        return cls(outer.fastmcp, inner[0] if inner else name)

    async def calls_from_code(self) -> bool:
        """Tell whether one of its own functions, and not the client, gets our tool's result."""
        return not self.called or isinstance(await self.server.get_tool(self.called), FunctionTool)

    async def outer_hint(self, hint: Hint) -> Hint | None:
        """The read-back tool has the same namespace there as the tool that was called."""
        if await self.server.get_tool(self.called) is None:
            return hint  # A client inside one of its tools made the call, and knows our own names.
        words = self.called.split("_")
        for count in reversed(range(len(words))):
            if await self.server.get_tool(name := "_".join([*words[:count], hint.tool])):
                return Hint(name)
        return None


# The client's request that is being served. A tool that the server calls meanwhile gives its result
# to code, which needs all of it. Middleware in shadow mode has a mark of its own, so that it
# changes nothing for one in a mounted server.
_serving: ContextVar[object] = ContextVar("snugjson_serving", default=None)
_shadowing: ContextVar[object] = ContextVar("snugjson_shadowing", default=None)
_passages: ContextVar[tuple[_Passage, ...]] = ContextVar("snugjson_passages", default=())

# A middleware learns of its server only from a request, and may serve several.
_tools: WeakKeyDictionary[FastMCP[Any], ServerTools] = WeakKeyDictionary()
_read_back_names: WeakKeyDictionary[FastMCP[Any], str | None] = WeakKeyDictionary()


class _ReadBack(Tool):
    """One of the server's own tools, so that all its middleware and its rules of access apply."""

    @classmethod
    def named(cls, name: str) -> "_ReadBack":
        tool = read_back_tool(name)
        return cls(
            name=name,
            description=tool.description,
            parameters=tool.input_schema,
            annotations=tool.annotations,
        )

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        owner = _owner()
        for middleware, context in _passages.get():
            if middleware._holds(arguments, owner):
                mount = _Mount.of(context.fastmcp_context)
                hint = Hint(mount.called if mount and mount.called else self.name)
                read = middleware._read_back, arguments, middleware._policy_for(context)
                return ToolResult(await asyncio.to_thread(*read, hint, owner))
        return ToolResult(NOT_HELD)


class TrimMiddleware(McpAdapter, Middleware):
    """Shortens a result's text and its structured copy, each to the tool's limits.

    Args:
        policy: The limits, or a function that gives them for a call's `MiddlewareContext`. None
            means `Policy()`.
        read_back: Whether to keep the originals of cut results, and add a tool that reads them.
            With "auto" its name is one that no other server has, and with True it is `read_back`.
        max_originals: The memory for those originals.
        shadow: Change nothing and add no tool. Notices say what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init__(
        self,
        policy: PolicyChoice[_CallContext] = None,
        *,
        read_back: bool | Literal["auto"] = "auto",
        max_originals: int | str = "256MB",
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__(policy, max_originals=max_originals, shadow=shadow, on_notice=on_notice)
        if read_back not in (True, False, "auto"):
            raise ValueError(f'read_back must be True, False or "auto", got {read_back!r}')
        self._offer = read_back

    async def on_list_tools(
        self,
        context: MiddlewareContext[ListToolsRequest],
        call_next: CallNext[ListToolsRequest, Sequence[Tool]],
    ) -> Sequence[Tool]:
        with self._serve(context) as server:
            if server is not None:
                await self._set_up(server)
            listed = await call_next(context)
        if server is None:
            return listed
        for tool in listed:
            _tools[server].add(tool.name, tool.parameters, tool.meta)
        return listed if self.shadow else list(map(_without_output_schema, listed))

    async def on_call_tool(
        self, context: _CallContext, call_next: CallNext[CallToolRequestParams, ToolResult]
    ) -> ToolResult:
        passages = (*_passages.get(), _Passage(self, context))
        with self._serve(context) as server, _set(_passages, passages):
            if server is None:
                return await call_next(context)
            await self._set_up(server)
            try:
                result = await call_next(context)
            except ToolError as error:
                if changes := await self._shortened({"content": str(error)}, context, server):
                    raise ToolError(changes["content"]) from error
                raise
        if not isinstance(result, ToolResult):  # The receipt for a background task.
            return result

        blocks = _BLOCKS.dump_python(result.content, by_alias=True, exclude_none=True)
        copies = {"content": blocks, "structuredContent": result.structured_content}
        changes = await self._shortened(copies, context, server)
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
    def _serve(self, context: MiddlewareContext[Any]) -> Iterator[FastMCP[Any] | None]:
        """Mark a request as being served. Give its server if it is the outermost, and else None."""
        mark, own = _shadowing if self.shadow else _serving, context.fastmcp_context
        # All the middleware of one call gets the same FastMCP context, and an inner call a new one.
        outermost = mark.get() or own
        with _set(mark, outermost):
            yield own.fastmcp if own is not None and outermost is own else None

    async def _set_up(self, server: FastMCP[Any]) -> None:
        """On a server's first request, learn its tools and add ours."""
        if server not in _tools:
            tools = ServerTools()
            for tool in await server.list_tools(run_middleware=False):
                tools.add(tool.name, tool.parameters, tool.meta)
            _tools.setdefault(server, tools)
        if self._offer and not self.shadow and server not in _read_back_names:
            name = self._name_for(server)
            _read_back_names[server] = None if name in _tools[server].names else name
            if _read_back_names[server]:
                server.add_tool(_ReadBack.named(name))

    def _name_for(self, server: FastMCP[Any]) -> str:
        return _tools[server].free_name() if self._offer == "auto" else READ_BACK_TOOL

    async def _hint(self, server: FastMCP[Any]) -> Hint | None:
        """Name the read-back tool as this caller knows it, unless the server hides it."""
        if self.shadow or not self._offer:
            return Hint(self._name_for(server)) if self._offer else None
        if (name := _read_back_names[server]) is None:
            return None
        # A transform may have put a namespace before it.
        for known in (name, *(other for other in _tools[server].names if other.endswith(name))):
            if await server.get_tool(known) is not None:
                return Hint(known)
        return None

    async def _shortened(
        self, copies: dict[str, Any], context: _CallContext, server: FastMCP[Any]
    ) -> dict[str, Any]:
        """Return the short forms of those copies of a result that have to be cut."""
        if (policy := self._policy_for(context)) is None:
            return {}
        mount = _Mount.of(context.fastmcp_context)
        if mount and await mount.calls_from_code():
            return {}
        name, tools = context.message.name, _tools[server]
        if name not in tools.names:
            if tool := await server.get_tool(name):
                tools.add(name, tool.parameters, tool.meta)
            elif parse_hashed_backend_name(name):  # Only an app knows a tool by such a name.
                return {}
        structured = copies.get("structuredContent")
        if isinstance(structured, dict) and structured.keys() == {"result"}:
            structured = structured["result"]
        result = Result(
            Call(name, context.message.arguments), copies["content"], structured, _owner()
        )
        hint = await self._hint(server)
        if mount and hint and not self.shadow:
            hint = await mount.outer_hint(hint)

        def trim() -> Trimmed[dict[str, Any]]:
            edits, notices = self._changes(result, policy, tools, hint)
            return Trimmed(apply_edits(copies, edits), notices)

        self._report(outcome := await asyncio.to_thread(attempt, trim, copies))
        return {key: short for key, short in outcome.body.items() if short is not copies[key]}


def _without_output_schema(tool: Tool) -> Tool:
    """A shortened copy cannot follow the tool's schema, and clients refuse one that does not."""
    is_cut = Audience.of(tool.meta) is Audience.MODEL
    return tool.model_copy(update={"output_schema": None}) if is_cut else tool


@contextmanager
def _set(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _owner() -> Hashable:
    """Name the client and user that the server has authenticated, if it does so."""
    token = get_access_token()
    return None if token is None else principal_components(token)
