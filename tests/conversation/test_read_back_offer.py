"""When a notice names the read-back tool: only if a call of it can succeed."""

import json
import re

import pytest

from snugjson import Policy
from snugjson._results.hint import ASK_FOR_LESS
from snugjson._results.read_back import DESCRIPTION, STUB_DESCRIPTION, placeholder

from .histories import Step, Use, listing, note, one_call
from .sdk_bodies import ANTHROPIC, CHAT, GEMINI, RESPONSES
from .test_read_back import trimmed

pytestmark = pytest.mark.one_backend

AUTO, GATEWAY = Policy(300), Policy(300, read_back="gateway")
FETCH = one_call(listing(90))
CLAUDE_CODE = ["Bash", "Edit", "Grep", "Read", "mcp__lab__search"]
STUB = {"name": "mcp__any__read_back", "description": STUB_DESCRIPTION}


def functions(*tools):
    return [{"name": tool} if isinstance(tool, str) else tool for tool in tools]


def chat(*tools, steps=FETCH, **more):
    entries = [{"type": "function", "function": tool} for tool in functions(*tools)]
    return {"messages": CHAT.items(steps), "tools": entries, **more}


def responses(*tools, **more):
    entries = [{"type": "function", **tool} for tool in functions(*tools)]
    return {"input": RESPONSES.items(FETCH), "tools": entries, **more}


def gemini(*tools, **more):
    contents = json.loads(GEMINI.body(FETCH))["contents"]
    return {"contents": contents, "tools": [{"functionDeclarations": functions(*tools)}], **more}


def anthropic(*tools):
    return {"messages": ANTHROPIC.items(FETCH), "tools": functions(*tools)}


def outcome(body, policy=AUTO):
    """Return whether the tool is added, and whether the notice names it."""
    after = trimmed(body, policy)
    is_named = "call read_back with ref" in json.dumps(after)
    assert is_named != (ASK_FOR_LESS in json.dumps(after))
    return after["tools"] != body["tools"], is_named


@pytest.mark.parametrize(
    "body",
    [
        anthropic(*CLAUDE_CODE),
        chat(*CLAUDE_CODE),
        responses("exec_command", "apply_patch", "update_plan"),
        gemini("run_shell_command", "read_file", "glob", "replace"),
    ],
    ids=["claude code", "claude code, converted", "codex", "gemini cli"],
)
def test_a_client_that_is_known_to_go_on_gets_the_tool(body):
    assert outcome(body) == (True, True)


def test_codex_is_known_by_the_item_that_holds_its_tools():
    item = {"type": "additional_tools", "tools": [{"type": "custom", "name": "exec"}]}
    items = trimmed({"input": [item, *RESPONSES.items(FETCH)]}, AUTO)["input"]
    assert items[0]["tools"][-1]["name"] == "read_back"
    assert "with ref" in items[-1]["output"]


@pytest.mark.parametrize(
    "body",
    [
        chat("search"),
        chat("Bash", "Read", "search"),
        chat("bash", "edit", "glob", "grep", "read", "write"),
        responses("exec_command", "apply_patch", "write_stdin", "view_image"),
        chat(*CLAUDE_CODE, {"name": "read_back", "description": "Read the order aloud."}),
        chat("search", {"name": "shop_read_back", "description": DESCRIPTION}),
    ],
    ids=["unknown", "few alike", "opencode", "agents sdk", "its own tool", "a wrapped server"],
)
def test_any_other_client_is_told_to_ask_for_less(body):
    assert outcome(body) == (False, False)


def test_a_policys_own_hint_takes_the_place_of_that():
    after = json.dumps(trimmed(chat("search"), Policy(300, hint="Use the page argument.")))
    assert "Use the page argument." in after
    assert ASK_FOR_LESS not in after


@pytest.mark.parametrize("stub", [STUB, "mcp__snugjson__read_back"])
@pytest.mark.parametrize("others", [["search"], CLAUDE_CODE])
def test_the_stub_is_used_where_the_request_has_it(stub, others):
    assert outcome(chat(*others, stub)) == (False, True)
    ref = re.search(r"with ref (\w+)", json.dumps(trimmed(chat(*others, stub), AUTO)))[1]
    arguments = {"ref": ref, "ids": ["7061"]}
    steps = [*FETCH, Step([Use("r", STUB["name"], arguments, placeholder(arguments))])]
    assert note(61) in trimmed(chat(*others, stub, steps=steps), AUTO)["messages"][-1]["content"]


@pytest.mark.parametrize("script", ["await tools.mcp__snugjson__read_back({})", "await fetch()"])
def test_a_placeholder_is_filled_only_for_a_call_that_reaches_the_stub(script):
    ref = re.search(r"with ref (\w+)", json.dumps(trimmed(chat(STUB), AUTO)))[1]
    steps = [*FETCH, Step([Use("r", "exec", {"code": script}, placeholder({"ref": ref}))])]
    result = trimmed(chat(STUB, steps=steps), AUTO)["messages"][-1]["content"]
    assert (note(0) in result) == ("read_back" in script)


def test_the_choice_holds_when_a_search_loads_more_tools():
    before = anthropic(*CLAUDE_CODE, "ToolSearch")
    later = anthropic(*CLAUDE_CODE, "ToolSearch", {**STUB, "defer_loading": True})
    first, second = trimmed(before, AUTO), trimmed(later, AUTO)
    assert (first["messages"], first["tools"][-1]) == (second["messages"], second["tools"][-1])


def test_a_request_with_no_tools_keeps_its_pages_and_the_clients_own_answers():
    ref = re.search(r"with ref (\w+)", json.dumps(trimmed(chat(*CLAUDE_CODE), AUTO)))[1]
    for asked, expected in ((ref, note(61)), ("0" * 12, "The client's own page.")):
        call = Use("r", "read_back", {"ref": asked, "ids": ["7061"]}, "The client's own page.")
        after = trimmed({"messages": CHAT.items([*FETCH, Step([call])])}, AUTO)
        assert expected in after["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (chat(*map("t{}".format, range(127))), (True, True)),
        (chat(*map("t{}".format, range(128))), (False, False)),
        (responses(*map("t{}".format, range(128))), (False, False)),
        (anthropic(*map("t{}".format, range(128))), (True, True)),
        (chat(), (False, False)),
        (responses({"type": "web_search"}, {"type": "mcp", "server_label": "a"}), (False, False)),
        (anthropic({"type": "web_search_20250305", "name": "web_search"}), (False, False)),
        (anthropic({"type": "browser_toolset_20260801"}), (True, True)),
        (gemini("search", cachedContent="cachedContents/a"), (False, False)),
        # The definition stays, since it is part of what the provider has cached.
        (responses("search", previous_response_id="r1"), (True, False)),
        (responses("search", conversation={"id": "c1"}), (True, False)),
    ],
)
def test_the_gateway_keeps_to_what_the_provider_takes(body, expected):
    assert outcome(body, GATEWAY) == expected


def test_the_stub_is_not_named_without_the_original_or_where_it_is_barred():
    assert outcome(responses(STUB, previous_response_id="r1")) == (False, False)
    for allowed, is_named in (("search", False), (STUB["name"], True)):
        choice = {"type": "allowed_tools", "tools": [{"type": "function", "name": allowed}]}
        assert outcome(responses("search", STUB, tool_choice=choice)) == (False, is_named)


def test_the_gateways_tool_joins_the_allowed_ones():
    allowed = [{"type": "function", "function": {"name": "search"}}]
    choice = {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": allowed}}
    after = trimmed(chat("search", tool_choice=choice), GATEWAY)["tool_choice"]["allowed_tools"]
    assert [tool["function"]["name"] for tool in after["tools"]] == ["search", "read_back"]

    config = {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["search"]}}
    after = trimmed(gemini("search", toolConfig=config), GATEWAY)["toolConfig"]
    assert after["functionCallingConfig"]["allowedFunctionNames"] == ["search", "read_back"]


def test_only_openai_gets_the_strict_schema():
    for model, expected in (("gpt-5", True), ("gemini-3-pro", False)):
        schema = trimmed(responses("search", model=model), GATEWAY)["tools"][-1]["parameters"]
        assert ("additionalProperties" in schema) == expected
