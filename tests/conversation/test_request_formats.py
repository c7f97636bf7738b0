"""What only some formats have."""

import json

import pytest

from snugjson import Policy, count_tokens, trim_request

from .histories import listing, note, one_call, records, source_file
from .sdk_bodies import (
    ANTHROPIC,
    CHAT,
    CONVERSE,
    GEMINI,
    PNG,
    PNG_BASE64,
    RESPONSES,
    anthropic_client,
    bedrock_client,
    caught,
)

ASK = {"q": "sample-41"}
LISTING = listing()
SOURCE = source_file()


def trimmed(body):
    """Return the trimmed body, parsed, and the tools whose results were cut."""
    request = trim_request(body, Policy(400))
    assert trim_request(json.loads(body), Policy(400)).body == json.loads(request.body)
    return json.loads(request.body), [notice.tool for notice in request.notices]


def assert_answers(text):
    assert note(41) in text
    assert count_tokens(text) <= 400


def test_chat_parts_custom_tools_and_the_older_function_role():
    custom = {"id": "c", "type": "custom", "custom": {"name": "sql", "input": "find sample-41"}}
    marker = {"prompt_cache_breakpoint": {"mode": "explicit"}}
    messages = [
        {"role": "assistant", "tool_calls": [custom]},
        {
            "role": "tool",
            "tool_call_id": "c",
            "content": [{"type": "text", "text": LISTING, **marker}],
        },
        {"role": "assistant", "function_call": {"name": "old", "arguments": json.dumps(ASK)}},
        {"role": "function", "name": "old", "content": LISTING},
        {"role": "function", "name": "old", "content": None},
        {"role": "user", "content": LISTING},
    ]
    body, tools = trimmed(CHAT.send(messages))
    assert tools == ["sql", "old"]
    (part,) = body["messages"][1]["content"]
    assert_answers(part.pop("text"))
    assert part == {"type": "text", **marker}
    assert_answers(body["messages"][3]["content"])
    assert body["messages"][4:] == messages[4:]


def test_responses_keeps_images_and_names_namespaced_tools():
    image = {"type": "input_image", "image_url": f"data:image/png;base64,{PNG_BASE64}"}
    items = RESPONSES.items(one_call("", arguments=ASK))
    items[-2]["namespace"] = "crm"
    items[-1]["output"] = [image, {"type": "input_text", "text": LISTING}]
    body, tools = trimmed(RESPONSES.send(items))
    assert tools == ["crm.search"]
    assert body["input"][-1]["output"][0] == image
    assert_answers(body["input"][-1]["output"][1]["text"])


def test_responses_built_in_and_custom_tools():
    streams = {"stdout": LISTING, "stderr": "slow", "outcome": {"type": "exit", "exit_code": 1}}
    items = [
        {"type": "custom_tool_call", "call_id": "a", "name": "sql", "input": "find sample-41"},
        {"type": "shell_call", "call_id": "b", "action": {"commands": ["find sample-41"]}},
        {
            "type": "local_shell_call",
            "id": "i",
            "call_id": "c",
            "action": {"command": ["sample-41"]},
        },
        {"type": "apply_patch_call", "call_id": "d", "operation": {"path": "sample-41"}},
        {"type": "custom_tool_call_output", "call_id": "a", "output": LISTING},
        {"type": "local_shell_call_output", "id": "c", "output": LISTING},
        {"type": "apply_patch_call_output", "call_id": "d", "status": "failed", "output": LISTING},
        {"type": "shell_call_output", "call_id": "b", "output": [streams]},
    ]
    body, tools = trimmed(RESPONSES.send(items))
    assert tools == ["sql", "local_shell", "apply_patch", "shell"]
    *texts, (shell,) = [item["output"] for item in body["input"][4:]]
    for text in (*texts, shell["stdout"]):
        assert_answers(text)
    assert {**shell, "stdout": LISTING} == streams


def test_responses_whose_calls_stayed_on_the_server():
    items = [
        {"type": "function_call_output", "call_id": "a", "output": LISTING},
        {"type": "function_call_output", "name": "read_file", "output": SOURCE},
    ]
    body, tools = trimmed(RESPONSES.send(items))
    assert tools == [None]
    assert body["input"][1] == items[1]


def test_responses_leaves_what_programs_and_the_provider_read():
    program = {"caller": {"type": "program", "caller_id": "p"}}
    items = [
        {"type": "function_call", "call_id": "a", "name": "search", "arguments": "{}", **program},
        {"type": "function_call_output", "call_id": "a", "output": LISTING},
        {"type": "function_call_output", "call_id": "b", "output": LISTING, **program},
        {"type": "program_output", "call_id": "p", "result": LISTING},
        {"type": "mcp_call", "id": "m", "name": "search", "output": LISTING},
        {"type": "shell_call", "call_id": "s", "action": {"commands": ["cat app.py"]}},
        {"type": "shell_call_output", "call_id": "s", "output": [{"stdout": SOURCE, "stderr": ""}]},
    ]
    assert trimmed(RESPONSES.send(items))[1] == []
    assert trimmed(RESPONSES.send(LISTING))[1] == []


def test_anthropic_keeps_media_sources_and_cache_control():
    cached = {"cache_control": {"type": "ephemeral"}}
    blocks = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": "image/png", "data": PNG_BASE64},
        },
        {
            "type": "search_result",
            "source": "s",
            "title": "t",
            "content": [{"type": "text", "text": LISTING}],
        },
        {"type": "text", "text": LISTING, **cached},
    ]
    messages = ANTHROPIC.items(one_call("", arguments=ASK))
    messages[-1]["content"][0].update(content=blocks, is_error=True, **cached)
    messages[-1]["content"].append({"type": "text", "text": LISTING})
    body, _ = trimmed(ANTHROPIC.send(messages))
    text = body["messages"][-1]["content"][0]["content"][2]
    assert_answers(text["text"])
    text["text"] = LISTING
    assert body["messages"] == messages


@pytest.mark.parametrize("marked", [0, 120, 199])
def test_a_list_sent_as_a_block_per_item_is_one_text_wherever_its_cache_mark_is(marked):
    blocks = [{"type": "text", "text": json.dumps(record)} for record in records(200)]
    messages = ANTHROPIC.items(one_call("", arguments=ASK))
    messages[-1]["content"][0]["content"] = blocks
    (plain,) = trimmed(ANTHROPIC.send(messages))[0]["messages"][-1]["content"][0]["content"]
    assert_answers(plain["text"])

    blocks[marked]["cache_control"] = {"type": "ephemeral"}
    body, _ = trimmed(ANTHROPIC.send(messages))
    assert body["messages"][-1]["content"][0]["content"] == [{**blocks[marked], **plain}]


def test_anthropic_later_results_of_a_running_call_and_calls_made_by_code():
    messages = ANTHROPIC.items(one_call(LISTING, arguments=ASK))
    messages += [{"role": "assistant", "content": "waiting"}, messages[-1]]
    body, tools = trimmed(ANTHROPIC.send(messages))
    assert tools == ["search", "search"]
    assert_answers(body["messages"][-1]["content"][0]["content"])

    messages[1]["content"][1]["caller"] = {"type": "code_execution_20250825", "tool_id": "t"}
    assert trimmed(ANTHROPIC.send(messages))[1] == []


def test_requests_that_wrap_a_conversation():
    steps = one_call(LISTING)
    params = {"model": "m", "max_tokens": 64, "messages": ANTHROPIC.items(steps)}
    requests = [{"custom_id": name, "params": params} for name in "ab"]
    batch = caught(anthropic_client().messages.batches.create, requests=requests)
    assert trimmed(batch)[1] == ["search", "search"]

    converse = {"converse": {"messages": CONVERSE.items(steps)}}
    assert trimmed(caught(bedrock_client().count_tokens, modelId="m", input=converse))[1] == [
        "search"
    ]
    assert trimmed(b'{"generateContentRequest":%b}' % GEMINI.body(steps))[1] == ["search"]


@pytest.mark.parametrize("snake_case", [False, True])
def test_gemini_pairs_by_name_and_order_without_ids(snake_case):
    def step(*numbers):
        calls = [
            {"function_call": {"name": "search", "args": {"q": f"sample-{n}"}}} for n in numbers
        ]
        result = {"function_response": {"name": "search", "response": {"result": records()}}}
        return [{"role": "model", "parts": calls}, {"role": "user", "parts": [result] * 2}]

    # The third call of the first step is never answered.
    contents = step(23, 41, 30) + step(35, 17)
    sent = json.dumps({"contents": contents}).encode() if snake_case else GEMINI.send(contents)
    body, _ = trimmed(sent)
    parts = body["contents"][1]["parts"] + body["contents"][3]["parts"]
    for part, number in zip(parts, (23, 41, 35, 17), strict=True):
        assert note(number) in json.dumps(part)


def test_gemini_keeps_media_parts_and_the_references_to_them():
    charts = [{"caption": "depth", "image": {"$ref": "chart.png"}}]
    contents = GEMINI.items(one_call({"rows": records(), "charts": charts}, arguments=ASK))
    media = {"inline_data": {"mime_type": "image/png", "data": PNG, "display_name": "chart.png"}}
    contents[-1]["parts"][0]["function_response"]["parts"] = [media]
    sent = GEMINI.send(contents)
    before = GEMINI.history(sent)[-1]["parts"][0]["functionResponse"]
    after = trimmed(sent)[0]["contents"][-1]["parts"][0]["functionResponse"]
    assert after["parts"] == before["parts"]
    assert after["response"]["charts"] == charts
    assert_answers(json.dumps(after["response"]["rows"], separators=(",", ":"), ensure_ascii=False))


@pytest.mark.parametrize("value", [records(), LISTING], ids=["list", "string"])
def test_converse_json_keeps_its_type_beside_media_and_cache_points(value):
    messages = CONVERSE.items(one_call("", arguments=ASK))
    image = {"image": {"format": "png", "source": {"bytes": PNG}}}
    messages[-1]["content"][0]["toolResult"]["content"] = [image, {"json": 7}, {"json": value}]
    messages[-1]["content"].append({"cachePoint": {"type": "default"}})
    sent = CONVERSE.send(messages)
    body, tools = trimmed(sent)
    block = body["messages"][-1]["content"][0]["toolResult"]["content"][2]
    assert tools == ["search"]
    assert type(block["json"]) is type(value)
    assert note(41) in json.dumps(block)
    block["json"] = value
    assert body == json.loads(sent)


def test_gemini_cli_wraps_its_request():
    sent = b'{"project":"p","request":%b}' % GEMINI.body(one_call(LISTING, arguments=ASK))
    body, tools = trimmed(sent)
    assert tools == ["search"]
    assert note(41) in json.dumps(body["request"]["contents"][-1])


@pytest.mark.parametrize(
    "result",
    [LISTING, {"rows": records()}, [{"type": "text", "text": LISTING}]],
    ids=["string", "object", "blocks"],
)
def test_gemini_interactions(result):
    steps = [
        {"type": "function_call", "id": "a", "name": "search", "arguments": ASK},
        {"type": "function_result", "call_id": "a", "result": result},
    ]
    body, tools = trimmed(json.dumps({"input": steps}))
    assert tools == ["search"]
    assert type(body["input"][1]["result"]) is type(result)
    assert note(41) in json.dumps(body)


@pytest.mark.parametrize("key", ["tool_name", "unnamed"])
def test_ollama_pairs_by_name_and_order_without_ids(key):
    uses = [("search", 23, LISTING), ("read_file", 0, SOURCE), ("search", 41, LISTING)]
    calls = [{"function": {"name": name, "arguments": {"q": f"sample-{n}"}}} for name, n, _ in uses]
    results = [{"role": "tool", key: name, "content": text} for name, _, text in uses]
    body, _ = trimmed(
        json.dumps({"messages": [{"role": "assistant", "tool_calls": calls}, *results]})
    )
    first, file, second = (message["content"] for message in body["messages"][1:])
    assert note(23) in first
    assert file == SOURCE
    assert_answers(second)


@pytest.mark.parametrize("data", [{"rows": records()}, LISTING], ids=["object", "string"])
def test_cohere_documents_keep_their_id_and_type(data):
    messages = CHAT.items(one_call("", arguments=ASK))
    messages[-1]["content"] = [{"type": "document", "document": {"id": "d", "data": data}}]
    body, tools = trimmed(json.dumps({"messages": messages}))
    document = body["messages"][-1]["content"][0]["document"]
    assert (tools, document["id"], type(document["data"])) == (["search"], "d", type(data))
    assert note(41) in json.dumps(document)


def test_mistral_conversations():
    inputs = [
        {"type": "function.call", "tool_call_id": "a", "name": "search", "arguments": ASK},
        {"type": "function.result", "tool_call_id": "a", "result": LISTING},
    ]
    body, tools = trimmed(json.dumps({"inputs": inputs}))
    assert tools == ["search"]
    assert_answers(body["inputs"][1]["result"])


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity"])
def test_a_number_that_is_not_finite_does_not_become_null(number):
    response = {"loss": float(number), "best": None, "steps": records()}
    result = {"functionResponse": {"name": "train", "response": response}}
    body = {"contents": [{"role": "user", "parts": [result]}]}
    from_values = json.dumps(trim_request(body, Policy(400)).body)
    assert f'"loss": {number}, "best": null' in from_values
    assert len(from_values) < len(json.dumps(body)) / 2
    assert json.dumps(json.loads(trim_request(json.dumps(body), Policy(400)).body)) == from_values
