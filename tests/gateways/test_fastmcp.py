import asyncio
import json

import pytest
from fastmcp import Client, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.auth import AccessToken
from fastmcp.server.middleware import Middleware
from fastmcp.server.transforms import Namespace
from fastmcp.server.transforms.search import RegexSearchTransform
from mcp_types import Annotations, EmbeddedResource, ImageContent, TextContent, TextResourceContents
from pydantic import BaseModel

from snugjson import Policy, count_tokens
from snugjson._results.read_back import PARAMETERS
from snugjson.integrations.fastmcp import TrimMiddleware

from . import samples
from .samples import (
    ARGUMENTS,
    BUDGET,
    FRAGILE_POLICY,
    ORDERS,
    POISON,
    POLICY,
    WORKFLOW,
    assert_trimmed,
    tool_in,
)

pytestmark = pytest.mark.anyio

IMAGE = ImageContent(type="image", data="AAAA" * 5000, mime_type="image/png")


class Order(BaseModel):
    id: int
    state: str
    note: str


class Orders(BaseModel):
    customer: str
    orders: list[Order]


def minified(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


async def call(tool, middleware=None):
    """Call the tool through a real client, which checks the result against what was listed."""
    server = FastMCP("Shop", middleware=[middleware or TrimMiddleware(POLICY)])
    server.tool(tool)
    async with Client(server) as client:
        await client.list_tools()
        return await client.call_tool(tool.__name__, ARGUMENTS)


def typed(order: int) -> Orders:
    return Orders(**samples.orders())


def short_copy(result):
    """Code finds none of the tool's own keys, and a model that is shown the copy finds this."""
    assert count_tokens(minified(result.structured_content)) <= BUDGET
    [(key, short)] = result.structured_content.items()
    assert key == "shortened"
    return short


async def test_both_copies_of_a_typed_result_are_bounded():
    result = await call(typed)
    assert_trimmed(result.content[0].text)
    assert_trimmed(minified(short_copy(result)))


async def test_both_copies_of_a_string_are_bounded():
    def text(order: int) -> str:
        return ORDERS

    result = await call(text)
    assert_trimmed(result.content[0].text)
    assert_trimmed(result.structured_content["shortened"])
    assert result.data is None


async def test_a_list_is_bounded_even_if_its_records_resemble_content_blocks():
    def files(order: int) -> list[dict]:
        return [{"type": "file", **record} for record in samples.orders()["orders"]]

    result = await call(files)
    assert result.data is None
    assert {"type": "file", **samples.order(samples.WANTED)} in short_copy(result)


async def test_an_embedded_resource_is_bounded_and_an_image_is_kept():
    def export(order: int):
        contents = TextResourceContents(uri="shop://orders", text=ORDERS)
        return [IMAGE, EmbeddedResource(type="resource", resource=contents)]

    image, embedded = (await call(export)).content
    assert image == IMAGE
    assert str(embedded.resource.uri) == "shop://orders"
    assert_trimmed(embedded.resource.text)


async def test_an_annotated_block_for_each_item_becomes_one_that_keeps_the_related_item():
    label = Annotations(audience=["assistant"])

    def each(order: int):
        texts = map(json.dumps, samples.orders()["orders"])
        return [TextContent(type="text", text=text, annotations=label) for text in texts]

    [block] = (await call(each)).content
    assert block.annotations == label
    assert count_tokens(block.text) <= BUDGET
    assert samples.order(samples.WANTED)["note"] in block.text


@pytest.mark.parametrize("message", ["No such order", ORDERS], ids=["short", "long"])
async def test_an_error_stays_an_error_and_is_bounded(message):
    def fail(order: int) -> str:
        raise ToolError(message)

    with pytest.raises(ToolError) as caught:
        await call(fail)
    if message == ORDERS:
        assert_trimmed(str(caught.value))
    else:
        assert str(caught.value) == message


async def test_a_result_within_its_tools_limits_is_unchanged():
    middleware = TrimMiddleware(Policy(budget=BUDGET, tools={"typed": {"verbatim": True}}))
    result = await call(typed, middleware)
    assert result.data == json.loads(result.content[0].text) == samples.orders()
    assert not middleware.notice_counts


async def test_a_failure_lets_the_result_through_and_is_counted():
    def poisoned(order: int) -> dict:
        return samples.orders(POISON)

    middleware = TrimMiddleware(FRAGILE_POLICY)
    result = await call(poisoned, middleware)
    assert result.data == json.loads(result.content[0].text) == samples.orders(POISON)
    assert middleware.notice_counts == {"failed": 2}


def shop(*middleware):
    server = FastMCP("Shop", middleware=middleware)
    server.tool(typed)

    async def count() -> str:
        return str(len((await server.call_tool("typed", ARGUMENTS)).structured_content["orders"]))

    server.tool(count)
    server.prompt(count)
    server.resource("shop://count")(count)
    return server


@pytest.mark.one_backend
async def test_code_in_the_server_gets_whole_results_while_a_client_gets_short_ones():
    middleware = TrimMiddleware(POLICY)
    async with Client(shop(middleware)) as client:
        counted, listed = await asyncio.gather(
            client.call_tool("count"), client.call_tool("typed", ARGUMENTS)
        )
        assert counted.data == "1200"
        assert (await client.read_resource("shop://count"))[0].text == "1200"
        assert (await client.get_prompt("count")).messages[0].content.text == "1200"
    assert_trimmed(listed.content[0].text)
    assert middleware.notice_counts == {"trimmed": 2}


@pytest.mark.one_backend
async def test_all_the_middleware_of_one_server_sees_the_outermost_call():
    server = shop(
        TrimMiddleware(Policy(budget=10**6, size_threshold="1MB")), TrimMiddleware(POLICY)
    )
    async with Client(server) as client:
        assert_trimmed((await client.call_tool("typed", ARGUMENTS)).content[0].text)


@pytest.mark.one_backend
async def test_shadow_mode_changes_nothing_even_for_a_mounted_server():
    middleware = TrimMiddleware(Policy(budget=100), read_back=True, shadow=True)
    server = shop(middleware)
    server.mount(shop(TrimMiddleware(POLICY)), "inner")
    async with Client(server) as client:
        tools = {tool.name: tool for tool in await client.list_tools()}
        assert tools["typed"].output_schema
        assert "read_back" not in tools
        assert (await client.call_tool("typed", ARGUMENTS)).structured_content == samples.orders()
        assert middleware.notice_counts == {"trimmed": 2}
        assert_trimmed((await client.call_tool("inner_typed", ARGUMENTS)).content[0].text)


@pytest.mark.one_backend
@pytest.mark.parametrize("namespace", ["", "shop"])
async def test_a_mounted_server_names_its_read_back_as_the_client_knows_it(namespace):
    server = FastMCP("Mall")
    server.mount(shop(TrimMiddleware(POLICY)), namespace or None)
    async with Client(server) as client:
        short = await client.call_tool(f"{namespace}_typed".lstrip("_"), ARGUMENTS)
        name, ref = tool_in(short.content[0].text), samples.ref_in(short.content[0].text)
        found = await client.call_tool(name, {"ref": ref, "where": ["id = 7777"]})
    assert samples.order(7777)["note"] in found.content[0].text


@pytest.mark.one_backend
async def test_a_mounted_server_gives_whole_data_to_the_outer_servers_code():
    server = FastMCP("Mall")
    server.mount(shop(TrimMiddleware(POLICY)), "shop")

    @server.tool
    async def check_typed() -> bool:
        result = await server.call_tool("shop_typed", ARGUMENTS)
        return result.structured_content == samples.orders()

    async with Client(server) as client:
        assert (await client.call_tool("check_typed")).data is True


@pytest.mark.one_backend
async def test_a_file_is_whole_though_another_server_would_edit_it():
    text = "".join(f"web{n}:\n  image: app:1.{n}\n" for n in range(999))
    server = FastMCP("Code", middleware=[TrimMiddleware(POLICY)])
    server.tool(lambda path: text, name="view_code")
    call = {"name": "view_code", "arguments": {"path": "a.yml"}}
    async with Client(server) as client:
        assert (await client.call_tool(**call)).content[0].text == text
        server.add_transform(RegexSearchTransform())
        assert (await client.call_tool("call_tool", call)).content[0].text == text


@pytest.mark.one_backend
async def test_only_the_caller_reads_a_result_back(monkeypatch):
    def sign_in(subject):
        token = AccessToken(token="t", client_id="app", scopes=[], subject=subject)
        monkeypatch.setattr("snugjson.integrations.fastmcp.get_access_token", lambda: token)

    async with Client(shop(TrimMiddleware(lambda context: POLICY, read_back=True))) as client:
        schemas = {tool.name: tool.input_schema for tool in await client.list_tools()}
        assert schemas["read_back"] == PARAMETERS
        sign_in("ana")
        short = (await client.call_tool("typed", ARGUMENTS)).content[0].text
        read = {"ref": samples.ref_in(short), "where": ["id = 7777"]}
        page = (await client.call_tool("read_back", read)).content[0].text
        sign_in("bo")
        refusal = (await client.call_tool("read_back", read)).content[0].text
    assert samples.order(7777)["note"] not in short
    assert samples.order(7777)["note"] in page
    assert refusal.startswith("This server holds no result")


@pytest.mark.one_backend
async def test_the_servers_own_read_back_comes_first():
    server = shop(TrimMiddleware(POLICY, read_back=True))
    server.tool(lambda: "the server's", name="read_back")
    async with Client(server) as client:
        assert [tool.name for tool in await client.list_tools()].count("read_back") == 1
        assert (await client.call_tool("read_back")).content[0].text == "the server's"
        assert "read_back" not in (await client.call_tool("typed", ARGUMENTS)).content[0].text


async def names_in(client):
    return {tool.name for tool in await client.list_tools()}


async def page_of(client, short, tool=None):
    read = {"ref": samples.ref_in(short), "ids": ["7777"]}
    result = await client.call_tool(tool or tool_in(short), read, raise_on_error=False)
    return result.content[0].text


@pytest.mark.one_backend
async def test_by_default_each_server_has_a_read_back_of_its_own():
    middleware, own_names = TrimMiddleware(POLICY), []
    for name in ("orders", "tickets", "orders"):
        server = FastMCP("Shop", middleware=[middleware])
        server.tool(typed, name=name)
        async with Client(server) as client:
            short = (await client.call_tool(name, ARGUMENTS)).content[0].text
            assert await names_in(client) == {name, tool_in(short)}
            assert samples.order(7777)["note"] in await page_of(client, short)
            own_names.append(tool_in(short))
    assert own_names[0] == own_names[2] != own_names[1]


@pytest.mark.one_backend
@pytest.mark.parametrize("place", [0, 1], ids=["before", "after"])
async def test_a_read_back_passes_through_the_other_middleware(place):
    class Gate(Middleware):
        is_open = True

        async def on_call_tool(self, context, call_next):
            if not self.is_open:
                raise ToolError("Access denied")
            return await call_next(context)

    middleware = [TrimMiddleware(POLICY)]
    middleware.insert(place, gate := Gate())
    async with Client(shop(*middleware)) as client:
        short = (await client.call_tool("typed", ARGUMENTS)).content[0].text
        assert samples.order(7777)["note"] in await page_of(client, short)
        gate.is_open = False
        assert await page_of(client, short) == "Access denied"


@pytest.mark.one_backend
async def test_a_notice_names_the_tool_as_the_client_can_call_it_or_not_at_all():
    renamed, hidden = shop(TrimMiddleware(POLICY)), shop(TrimMiddleware(POLICY))
    renamed.add_transform(Namespace("eu"))
    renamed.mount(shop(TrimMiddleware(POLICY)), "inner")
    async with Client(renamed) as client:
        names = await names_in(client)
        short = (await client.call_tool("eu_inner_typed", ARGUMENTS)).content[0].text
        assert [name for name in names if "read_back" in name] == [tool_in(short)]
        assert samples.order(7777)["note"] in await page_of(client, short)
    hidden.enable(names={"typed"}, only=True)
    for server in (hidden, shop(TrimMiddleware(POLICY, read_back=False))):
        async with Client(server) as client:
            assert "read_back" not in (await client.call_tool("typed", ARGUMENTS)).content[0].text


@pytest.mark.one_backend
async def test_an_app_gets_its_data_whole():
    server = FastMCP("Shop", middleware=[TrimMiddleware(POLICY)])
    server.tool(typed, name="table", meta={"ui": {"resourceUri": "ui://table"}})
    server.tool(typed, name="rows", meta={"ui": {"visibility": ["app"]}})
    async with Client(server) as client:
        table, rows = [await client.call_tool(name, ARGUMENTS) for name in ("table", "rows")]
    assert table.structured_content == rows.structured_content == samples.orders()
    assert json.loads(rows.content[0].text) == samples.orders()
    assert_trimmed(table.content[0].text)


@pytest.mark.one_backend
async def test_a_document_stays_whole_beside_a_tool_that_replaces_it():
    def update_workflow(workflow: dict):
        pass

    server = FastMCP("Flows", middleware=[TrimMiddleware(POLICY)], tools=[update_workflow])
    server.tool(lambda: json.loads(WORKFLOW), name="get_workflow")
    async with Client(server) as client:
        result = await client.call_tool("get_workflow")
    assert result.structured_content == json.loads(result.content[0].text) == json.loads(WORKFLOW)
