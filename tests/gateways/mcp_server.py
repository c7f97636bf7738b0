"""A server on the official SDK, for the wrapper to run."""

import json
import os

import anyio
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("Shop")
released = anyio.Event()


def rows(count):
    return [{"id": n, "cents": n * 7 % 1000, "note": f"Left at gate {n * n}"} for n in range(count)]


@server.tool()
def list_orders(count: int) -> dict[str, list[dict]]:
    return {"orders": rows(count)}


@server.tool(structured_output=False)
def export(megabytes: int) -> str:
    return json.dumps([{"id": n, "note": f"gate {n} " * 1000} for n in range(megabytes * 110)])


@server.tool()
async def wait(context: Context) -> dict[str, list[dict]]:
    await context.report_progress(1, 2)
    await released.wait()
    return {"orders": rows(3000)}


@server.tool()
async def release() -> str:
    released.set()
    return "released"


@server.tool()
def variable(name: str) -> str:
    return os.environ[name]


@server.tool()
def die() -> str:
    os._exit(3)


@server.resource("shop://orders")
def everything() -> str:
    return json.dumps(rows(3000))


if __name__ == "__main__":
    server.run()
