"""A conversation in which a scripted model reads back a value that a gateway cut.

The real clients hold the history, as in an agent's loop. The model knows only what it is sent.
"""

import json
import re

from snugjson._results.read_back import DESCRIPTION, PARAMETERS, placeholder

from . import clients, samples
from .replies import ToolCall, provider_reply
from .samples import POLICY_HEADER, order, ref_in

# Neither the question nor the call names this order.
CUT_ORDER = order(7901)
_NO_SUCH_TOOL = "Error: there is no tool of that name"
_MOST_TURNS = 2


def assert_recovers_a_cut_value(url, upstream, api, mode, stream):
    """`mode` is also the name of the gateway's policy."""
    converse, history_key, result_in = _APIS[api]

    async def model(request, body):
        if request.method != "POST":
            return provider_reply(request, body)
        requests.append(sent := json.loads(body))
        result = result_in(sent)
        if len(requests) == 1:
            arguments = {"ref": ref_in(result), "ids": [str(CUT_ORDER["id"])]}
            return provider_reply(request, body, ToolCall("c1", "read_back", arguments))
        return provider_reply(request, body, re.search(r"Leave parcel \d+|\Z", result)[0])

    requests, upstream.handler = [], model
    tools = [{"name": "list_orders", "description": "List orders.", "parameters": _NO_PARAMETERS}]
    if mode == "client":
        tools.append({"name": "read_back", "description": DESCRIPTION, "parameters": PARAMETERS})
    run_tool = placeholder if mode == "client" else lambda _: _NO_SUCH_TOOL
    answer = converse(url, {POLICY_HEADER: mode}, tools, run_tool, stream)

    first, second = requests
    assert answer == f"Leave parcel {CUT_ORDER['id'] ** 2}"
    assert answer not in json.dumps(first)
    names = [tool.get("function", tool)["name"] for tool in first["tools"]]
    assert names == ["list_orders", "read_back"]
    # What was sent stays as it was, and no trace of the client's own answer reaches the model.
    assert second["tools"] == first["tools"]
    assert second[history_key][: len(first[history_key])] == first[history_key]
    assert not re.search(f'{_NO_SUCH_TOOL}|"is_error": true|read_back request', json.dumps(second))


def _chat(url, headers, tools, run_tool, stream):
    messages = samples.chat_messages()
    request = {"model": "gpt", "tools": [{"type": "function", "function": t} for t in tools]}
    with clients.openai_client(url, default_headers=headers) as client:
        for _ in range(_MOST_TURNS):
            if stream:
                with client.chat.completions.stream(messages=messages, **request) as events:
                    reply = events.get_final_completion()
            else:
                reply = client.chat.completions.create(messages=messages, **request)
            messages.append(message := reply.choices[0].message)
            for call in message.tool_calls or ():
                output = run_tool(json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": output})
    return message.content


def _responses(url, headers, tools, run_tool, stream):
    items = samples.responses_input()
    request = {"model": "gpt", "tools": [{"type": "function", **tool} for tool in tools]}
    with clients.openai_client(url, default_headers=headers) as client:
        for _ in range(_MOST_TURNS):
            reply = client.responses.create(input=items, stream=stream, **request)
            if stream:
                [reply] = (event.response for event in reply if event.type == "response.completed")
            items += reply.output
            for call in (item for item in reply.output if item.type == "function_call"):
                output = run_tool(json.loads(call.arguments))
                items.append(
                    {"type": "function_call_output", "call_id": call.call_id, "output": output}
                )
    return reply.output_text


def _messages(url, headers, tools, run_tool, stream):
    messages = samples.anthropic_messages()
    tools = [{"name": tool["name"], "input_schema": tool["parameters"]} for tool in tools]
    request = {"model": "claude", "max_tokens": 99, "tools": tools}
    with clients.anthropic_client(url, default_headers=headers) as client:
        for _ in range(_MOST_TURNS):
            if stream:
                with client.messages.stream(messages=messages, **request) as events:
                    reply = events.get_final_message()
            else:
                reply = client.messages.create(messages=messages, **request)
            messages.append({"role": "assistant", "content": reply.content})
            for call in (block for block in reply.content if block.type == "tool_use"):
                output = run_tool(call.input)
                result = {"type": "tool_result", "tool_use_id": call.id, "content": output}
                result["is_error"] = output == _NO_SUCH_TOOL
                messages.append({"role": "user", "content": [result]})
    return reply.content[0].text


_NO_PARAMETERS = {"type": "object", "properties": {}}
# How to converse, the key of the history, and where its last result is.
_APIS = {
    "chat": (_chat, "messages", clients.APIS["chat"][1]),
    "responses": (_responses, "input", clients.APIS["responses"][1]),
    "messages": (_messages, "messages", clients.APIS["messages"][1]),
}
