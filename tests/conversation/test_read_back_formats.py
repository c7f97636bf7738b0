"""Read-back in the formats that are not OpenAI's, Anthropic's or Bedrock's own."""

import json
import re
from typing import Any, NamedTuple

import pytest

from snugjson import Policy, trim_request
from snugjson._results.read_back import placeholder

pytestmark = pytest.mark.one_backend

PROBES = {
    "probes": [{"id": 500 + n, "depth": n * 37 % 991, "site": f"Bay {n}"} for n in range(900)]
}
DEEPEST = "Bay 241"
FUNCTION = {"name": "list_probes", "parameters": {"type": "object"}}
CHAT_TOOLS = [{"type": "function", "function": FUNCTION}]


def as_text(result):
    return result if isinstance(result, str) else json.dumps(result)


def as_object(result):
    return {"error": result} if isinstance(result, str) else result


def interactions(number, name, arguments, result):
    call = {"type": "function_call", "id": f"c{number}", "name": name, "arguments": arguments}
    answer = {"type": "function_result", "call_id": f"c{number}", "name": name, "result": result}
    return [call, answer]


def interactions_with_blocks(number, name, arguments, result):
    return interactions(number, name, arguments, [{"type": "text", "text": as_text(result)}])


def interactions_with_objects(number, name, arguments, result):
    return interactions(number, name, arguments, as_object(result))


def gemini(_, name, arguments, result):
    response = {"name": name, "response": as_object(result)}
    return [
        {"role": "model", "parts": [{"functionCall": {"name": name, "args": arguments}}]},
        {"role": "user", "parts": [{"functionResponse": response}]},
    ]


def ollama(_, name, arguments, result):
    return [
        {"role": "assistant", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]},
        {"role": "tool", "tool_name": name, "content": as_text(result)},
    ]


def chat(number, name, arguments, content):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return [
        {"role": "assistant", "tool_calls": [{"id": f"c{number}", "function": function}]},
        {"role": "tool", "tool_call_id": f"c{number}", "content": content},
    ]


def cohere_with_objects(number, name, arguments, result):
    document = {"type": "document", "document": {"data": as_object(result)}}
    return chat(number, name, arguments, [document])


def cohere_with_texts(number, name, arguments, result):
    document = {"type": "document", "document": {"data": as_text(result)}}
    return chat(number, name, arguments, [document])


def mistral(number, name, arguments, result):
    call = {"type": "function.call", "name": name, "arguments": json.dumps(arguments)}
    answer = {"type": "function.result", "result": as_text(result)}
    return [{**entry, "tool_call_id": f"c{number}"} for entry in (call, answer)]


class Format(NamedTuple):
    step: Any
    history_key: str
    tools: list[Any]
    wrapper: str | None = None

    def request(self, history):
        request = {self.history_key: history, "tools": self.tools}
        return {"model": "m", self.wrapper: request} if self.wrapper else request

    def send(self, history, policy):
        """Return the history and the tools that the provider gets, the same for dict and bytes."""
        trimmed = trim_request(self.request(history), policy)
        assert {notice.kind for notice in trimmed.notices} == {"trimmed"}
        raw = trim_request(json.dumps(self.request(history)).encode(), policy).body
        assert json.loads(raw) == trimmed.body
        request = trimmed.body[self.wrapper] if self.wrapper else trimmed.body
        return request[self.history_key], request["tools"]


INTERACTIONS_TOOLS = [{"type": "function", **FUNCTION}]
FORMATS = {
    "interactions": Format(interactions, "input", INTERACTIONS_TOOLS),
    "interactions, blocks": Format(interactions_with_blocks, "input", INTERACTIONS_TOOLS),
    "interactions, objects": Format(interactions_with_objects, "input", INTERACTIONS_TOOLS),
    "gemini cli": Format(gemini, "contents", [{"functionDeclarations": [FUNCTION]}], "request"),
    "ollama": Format(ollama, "messages", CHAT_TOOLS),
    "cohere, objects": Format(cohere_with_objects, "messages", CHAT_TOOLS),
    "cohere, texts": Format(cohere_with_texts, "messages", CHAT_TOOLS),
    "mistral": Format(mistral, "inputs", CHAT_TOOLS),
}


@pytest.mark.parametrize("has_store", [False, True])
@pytest.mark.parametrize("mode", ["client", "gateway"])
@pytest.mark.parametrize("name", FORMATS)
def test_a_cut_value_comes_back_and_nothing_sent_changes(name, mode, has_store, tmp_path):
    wire = FORMATS[name]
    store = f"sqlite:///{tmp_path}/forms.db?timeout=30" if has_store else None
    policy = Policy(budget=300, read_back=mode, store=store)
    history = wire.step(1, "list_probes", {}, PROBES)
    first, tools = wire.send(history, policy)
    assert DEEPEST not in json.dumps(first)
    assert ('"read_back"' in json.dumps(tools)) == (mode == "gateway")

    ref = re.search(r"with ref (\w+)", json.dumps(first))[1]
    call = {"ref": ref, "where": ["depth = 989"]}
    result = placeholder(call) if mode == "client" else "There is no such tool."
    history += wire.step(2, "read_back", call, result)
    second, _ = wire.send(history, policy)
    assert second[:2] == first
    assert DEEPEST in json.dumps(second[-1])
    assert result not in json.dumps(second[-1])

    # With a store, not even another budget changes what was sent.
    later = Policy(budget=200 if has_store else 300, read_back=mode, store=store)
    third, later_tools = wire.send(
        history + wire.step(3, "list_probes", {"page": 2}, PROBES), later
    )
    assert (third[:4], later_tools) == (second, tools)


@pytest.mark.parametrize("name", FORMATS)
def test_the_gateways_tool_has_the_form_of_the_requests_own(name):
    wire = FORMATS[name]
    history = wire.step(1, "list_probes", {}, PROBES)
    _, tools = wire.send(history, Policy(budget=300, read_back="gateway"))
    own, added = tools[0].get("functionDeclarations", tools)
    assert added.get("type") == own.get("type")
    assert added.get("function", added)["name"] == "read_back"
    assert ("function" in added) == ("function" in own)
