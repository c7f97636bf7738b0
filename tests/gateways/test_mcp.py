"""`snugjson mcp`, with the official client, and line by line where that cannot show enough."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from snugjson import Policy, count_tokens, trim_request
from snugjson._results.read_back import DESCRIPTION, PARAMETERS, STUB_DESCRIPTION
from snugjson.cli import main

from .mcp_server import rows
from .samples import (
    BUDGET,
    ORDERS,
    WANTED,
    WORKFLOW,
    chat_messages,
    order,
    ref_in,
    tool_in,
)
from .servers import PATIENCE, SNUGJSON

pytestmark = [pytest.mark.anyio, pytest.mark.one_backend]

SHOP = [sys.executable, str(Path(__file__).with_name("mcp_server.py"))]
# A server that says whatever the test tells it to, and sends back every other line.
PUPPET = """
import sys
for line in sys.stdin.buffer:
    if b'"method": "tools/' not in line:
        sys.stdout.buffer.write(line)
        sys.stdout.flush()
"""


@pytest.fixture
def wrap(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text(f"budget = {BUDGET}\n")
    return [*SNUGJSON, "mcp", "wrap", "--policy", str(policy)]


def connect(command, mode="auto", **env):
    server = StdioServerParameters(command=command[0], args=command[1:], env={**os.environ, **env})
    return Client(server, mode=mode, read_timeout_seconds=PATIENCE)


async def text_of(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).content[0].text


class Lines:
    """Plays both sides of a wrapper around the puppet."""

    def __init__(self, process):
        self.process = process

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def echo(self, line):
        self.send(line)
        return self.process.stdout.readline()[:-1]

    def request(self, method, **params):
        self.send(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        )

    def reply(self, result):
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode()
        return json.loads(self.echo(line))["result"]

    def tool_names(self, *names, cursor=None, **result):
        self.request("tools/list", cursor=cursor)
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
        return [tool["name"] for tool in self.reply({"tools": tools, **result})["tools"]]

    def call(self, tool, text):
        self.request("tools/call", name=tool)
        return self.reply({"content": [{"type": "text", "text": text}]})["content"][0]["text"]

    def read_back(self, **arguments):
        self.request("tools/call", name=self.tool_names("list")[-1], arguments=arguments)
        return json.loads(self.process.stdout.readline())["result"]["content"][0]["text"]


@contextmanager
def running(wrap, script=PUPPET):
    command = [*wrap, "--", sys.executable, "-c", script]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        yield Lines(process)


async def test_the_official_client_recovers_a_cut_value_and_gets_all_else_whole(wrap):
    async with connect([*wrap, "--", *SHOP], "legacy", SHOP_KEY="sesame") as client:
        tool = (await client.list_tools()).tools[-1]
        assert tool.description == DESCRIPTION
        assert tool.input_schema == PARAMETERS

        result = await client.call_tool("list_orders", {"count": 3000})
        structured = json.dumps(
            result.structured_content, ensure_ascii=False, separators=(",", ":")
        )
        assert list(result.structured_content) == ["shortened"]
        for short in (result.content[0].text, structured):
            assert tool_in(short) == tool.name
            assert count_tokens(short) <= BUDGET
            assert "gate 2253001" not in short
            page = await text_of(client, tool_in(short), ref=ref_in(short), where=["id = 1501"])
            assert "gate 2253001" in page
        total = await text_of(client, tool_in(short), ref=ref_in(short), stats=["cents"])
        assert str(sum(row["cents"] for row in rows(3000))) in total

        assert await text_of(client, "variable", name="SHOP_KEY") == "sesame"
        resource = await client.read_resource("shop://orders")
        assert json.loads(resource.contents[0].text) == rows(3000)


async def test_a_slow_call_a_huge_result_and_a_dying_server(wrap):
    async with connect([*wrap, "--", *SHOP]) as client, anyio.create_task_group() as tasks:
        begun, finished = anyio.Event(), anyio.Event()

        async def on_progress(*_):
            begun.set()

        async def slow_call():
            result = await client.call_tool("wait", progress_callback=on_progress)
            assert count_tokens(result.content[0].text) <= BUDGET
            finished.set()

        tasks.start_soon(slow_call)
        await begun.wait()
        short = await text_of(client, "export", megabytes=50)
        assert count_tokens(short) <= BUDGET
        assert "gate 4321 " in await text_of(
            client, tool_in(short), ref=ref_in(short), ids=["4321"]
        )
        assert not finished.is_set()
        await client.call_tool("release")
        await finished.wait()

        with pytest.raises(MCPError, match="closed"):
            await client.call_tool("die")


def test_what_is_not_cut_passes_byte_for_byte(wrap):
    with running(wrap) as lines:
        lines.request("tools/call", name="small")
        for line in (
            b"not JSON \xff",
            b'[{"jsonrpc":"2.0","method":"batch"}]',
            b'{"jsonrpc":"2.0", "id":1, "method":"roots/list", "params":{"n":1.10}}',
            b'{"jsonrpc":"2.0", "id":"1", "result":{"content":"%s"}}' % (b"x y " * 9000),
            b'{"jsonrpc":"2.0", "id":1, "result":{"content":[], "structuredContent":{"n":1.10}}}',
        ):
            assert lines.echo(line) == line
        lines.request("tools/list")
        assert lines.reply({"tools": 7}) == {"tools": 7}
        assert count_tokens(lines.call("half_an_emoji", "\ud83d" + ORDERS)) <= BUDGET


def test_the_tool_is_listed_once_and_never_hides_the_servers_own(wrap):
    with running(wrap) as lines:
        assert lines.call("read_back", "the server's") == "the server's"
        assert lines.tool_names("a", nextCursor="") == ["a"]
        *listed, own = lines.tool_names("read_back", cursor="")
        assert listed == ["read_back"]
        assert lines.call("read_back", "the server's") == "the server's"
        assert tool_in(lines.call("a", ORDERS)) == own
        assert lines.read_back(ref="0" * 12).startswith("This server holds no result")
    # The same server again, another server, and one that was wrapped already.
    for names, is_same in ((["a", "b"], True), (["b"], False), (["a", own], False)):
        with running(wrap) as lines:
            assert (lines.tool_names(*names)[-1] == own) is is_same


def test_numbers_keep_their_spelling_in_an_edited_reply(wrap):
    exact = b"98765432109876543.210"
    with running(wrap) as lines:

        def reply(result):
            return lines.echo(b'{"jsonrpc":"2.0","id":1,"result":%b}' % result)

        lines.request("tools/list")
        listed = reply(
            b'{"tools":[{"name":"a","inputSchema":{"max":%b},"outputSchema":{}}]}' % exact
        )
        assert exact in listed
        assert b"outputSchema" not in listed

        lines.request("tools/call", name="a")
        rows = b",".join(b'{"id":%d,"sum":%d%b}' % (n, n + 1, exact) for n in range(900))
        cut = reply(b'{"structuredContent":{"result":[%b]},"_meta":{"n":1e400}}' % rows)
        assert b"1" + exact in cut
        assert b'"_meta":{"n":1e400}' in cut
        short = json.loads(cut)["result"]["structuredContent"]
        assert list(short) == ["shortened"]
        assert f"778{exact.decode()}" in lines.read_back(ref=ref_in(str(short)), ids=["777"])


def test_a_cancelled_call_is_forgotten(wrap):
    with running(wrap) as lines:
        lines.request("tools/call", name="slow")
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
        assert json.loads(lines.echo(json.dumps(cancel).encode())) == cancel
        late = {"content": [{"type": "text", "text": ORDERS}]}
        assert lines.reply(late) == late


@pytest.mark.parametrize(
    ("tool", "result", "whole"),
    [
        ({"name": "table", "_meta": {"ui": {"resourceUri": "ui://t"}}}, ORDERS, [False, True]),
        ({"name": "rows", "_meta": {"ui": {"visibility": ["app"]}}}, ORDERS, [True, True]),
        ({"name": "get_workflow"}, WORKFLOW, [True, True]),
        ({"name": "get_report"}, WORKFLOW, [False, False]),
    ],
    ids=["app", "app only", "document to write back", "document"],
)
def test_what_goes_to_an_app_or_is_written_back_stays_whole(wrap, tool, result, whole):
    sent = {"content": [{"type": "text", "text": result}], "structuredContent": json.loads(result)}
    with running(wrap) as lines:
        lines.request("tools/list")
        lines.reply({"tools": [tool, {"name": "update_workflow"}]})
        lines.request("tools/call", name=tool["name"])
        got = lines.reply(sent)
    assert [got[copy] == sent[copy] for copy in sent] == whole


def test_originals_leave_memory_least_recently_used_first(wrap):
    with running([*wrap, "--max-originals", str(len(ORDERS) * 5 // 2)]) as lines:
        lines.tool_names("list")
        first, second = (ref_in(lines.call("list", ORDERS + " " * n)) for n in range(2))
        lines.read_back(ref=first)
        third = ref_in(lines.call("list", ORDERS + "  "))
        assert "read_back" not in lines.call("list", ORDERS * 3)
        assert "the original is gone" in lines.read_back(ref=second)
        for ref in (first, third):
            assert order(WANTED)["note"] in lines.read_back(ref=ref, ids=[WANTED])


def test_the_manuals_policy_exempts_a_tool_of_any_size(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text("utf-8")
    policy = tmp_path / "exempt.toml"
    policy.write_text(re.search(r"^```toml\n(.*?)^```", manual, re.S | re.M)[1])
    with running([*SNUGJSON, "mcp", "wrap", "--policy", str(policy)]) as lines:
        assert lines.call("export_rows", ORDERS * 12) == ORDERS * 12
        assert len(lines.call("other", ORDERS)) < len(ORDERS) // 4


def test_shadow_mode_only_logs_and_binds_no_later_call_through_a_store(tmp_path):
    policy = tmp_path / "stored.toml"
    policy.write_text(f"budget = {BUDGET}\nstore = 'sqlite:///{tmp_path / 'forms.db'}'\n")
    wrap = [*SNUGJSON, "mcp", "wrap", "--policy", str(policy)]
    with running([*wrap, "--shadow"]) as lines:
        assert lines.tool_names("list") == ["list"]
        assert lines.call("list", ORDERS) == ORDERS
        _, log = lines.process.communicate(timeout=PATIENCE)
    assert b"would have: trimmed result 0 of 'list'" in log
    assert lines.process.returncode == 0
    with running(wrap) as lines:
        assert count_tokens(lines.call("list", ORDERS)) <= BUDGET


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_signal_reaches_the_server_and_its_status_comes_back(wrap):
    with running(wrap) as lines:
        assert lines.echo(b"ready") == b"ready"
        lines.process.send_signal(signal.SIGTERM)
        assert lines.process.wait(PATIENCE) == 128 + signal.SIGTERM


def test_the_last_words_and_the_status_come_back_though_every_pipe_stays_open(wrap):
    script = """
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"])
print("goodbye"); print("why", file=sys.stderr); sys.exit(7)
"""
    with running(wrap, script) as lines:
        assert lines.process.wait(PATIENCE) == 7
        assert lines.process.stdout.read().split() == [b"goodbye"]
        assert lines.process.stderr.read().split() == [b"why"]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--"], 2, "give the server's command"),
        (["--policy", "absent.toml", "--", "x"], 2, "absent.toml"),
        (["--max-originals", "lots", "--", "x"], 2, "--max-originals"),
        (["--", "./absent", "--policy"], 127, "cannot run './absent'"),
    ],
)
def test_a_bad_command_ends_in_one_line(words, status, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["mcp", "wrap", *words]) == status
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


async def test_a_gateway_fills_in_what_the_stub_answers():
    policy = Policy(budget=BUDGET, read_back="client")
    messages = chat_messages()
    short = trim_request({"messages": messages}, policy).body["messages"][-1]["content"]
    arguments = {"ref": ref_in(short), "ids": ["7777"]}
    async with connect([*SNUGJSON, "mcp", "stub"]) as client:
        [tool] = (await client.list_tools()).tools
        assert (tool.description, tool.input_schema) == (STUB_DESCRIPTION, PARAMETERS)
        answer = await text_of(client, tool.name, **arguments)
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("other")

    function = {"name": "mcp__snugjson__read_back", "arguments": json.dumps(arguments)}
    messages += [
        {
            "role": "assistant",
            "tool_calls": [{"id": "r", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "r", "content": answer},
    ]
    filled = trim_request({"messages": messages}, policy).body["messages"][-1]["content"]
    assert order(7777)["note"] not in short
    assert order(7777)["note"] in filled
