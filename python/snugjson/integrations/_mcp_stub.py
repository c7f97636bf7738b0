"""An MCP server that only gives a client the `read_back` tool. A gateway fills in its results."""

import asyncio

from mcp import MCPError
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp_types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    TextContent,
)

from .._policy import READ_BACK_TOOL
from .._results.read_back import STUB_DESCRIPTION, placeholder
from ._mcp_tools import read_back_tool


def run() -> None:
    """Serve on standard input and output until the client closes them."""
    asyncio.run(_serve())


async def _serve() -> None:
    server: Server = Server("snugjson", on_list_tools=_list_tools, on_call_tool=_call_tool)
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


async def _list_tools(_context: object, _page: object) -> ListToolsResult:
    return ListToolsResult(tools=[read_back_tool(READ_BACK_TOOL, STUB_DESCRIPTION)])


async def _call_tool(_context: object, call: CallToolRequestParams) -> CallToolResult:
    if call.name != READ_BACK_TOOL:
        raise MCPError(INVALID_PARAMS, f"Unknown tool: {call.name}")
    return CallToolResult(content=[TextContent(text=placeholder(call.arguments or {}))])
