"""What a provider answers when its model says some text or calls a tool, whole or as a stream."""

import json
from typing import NamedTuple

from aiohttp import web


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: dict


def provider_reply(request, body, said="Hello"):
    """The reply on the request's route. `said` is text or a `ToolCall`."""
    build = next((build for end, build in _ROUTES.items() if request.path.endswith(end)), None)
    if build is None:
        return web.json_response({})
    whole, events = build(said)
    if not json.loads(body).get("stream"):
        return web.json_response(whole)
    lines = (
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )
    return web.Response(text="".join(lines), content_type="text/event-stream")


def _chat(said):
    if isinstance(said, ToolCall):
        function = {"name": said.name, "arguments": json.dumps(said.arguments)}
        call = {"index": 0, "id": said.id, "type": "function", "function": function}
        message, reason = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    else:
        message, reason = {"role": "assistant", "content": said}, "stop"
    head = {"id": "chatcmpl-1", "created": 1, "model": "gpt-test"}
    whole = {
        **head,
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
    return whole, [
        {**head, "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]}
        for choice in ({"delta": message}, {"delta": {}, "finish_reason": reason})
    ]


def _responses(said):
    if isinstance(said, ToolCall):
        item = {"type": "function_call", "id": "fc_1", "call_id": said.id, "name": said.name}
        item["arguments"] = json.dumps(said.arguments)
        delta = {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
    else:
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
        item["content"] = [{"type": "output_text", "text": said, "annotations": []}]
        delta = {"type": "response.output_text.delta", "delta": said, "content_index": 0}
    whole = {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": "gpt-test",
        "status": "completed",
        "output": [item],
        "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
    }
    return whole, [
        {"type": "response.created", "response": {**whole, "output": []}},
        {**delta, "item_id": item["id"], "output_index": 0},
        {"type": "response.completed", "response": whole},
    ]


def _messages(said):
    if isinstance(said, ToolCall):
        block = {"type": "tool_use", "id": said.id, "name": said.name, "input": said.arguments}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(said.arguments)}
        empty, reason = {**block, "input": {}}, "tool_use"
    else:
        block, delta = {"type": "text", "text": said}, {"type": "text_delta", "text": said}
        empty, reason = {**block, "text": ""}, "end_turn"
    whole = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-test",
        "content": [block],
        "stop_reason": reason,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
    return whole, [
        {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": whole["usage"]},
        {"type": "message_stop"},
    ]


def _gemini(text):
    content = {"role": "model", "parts": [{"text": text}]}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }, []


def _converse(text):
    message = {"role": "assistant", "content": [{"text": text}]}
    usage = {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}
    return {"output": {"message": message}, "stopReason": "end_turn", "usage": usage}, []


# By the end of the path. Each gives the whole reply, and the events of the streamed one.
_ROUTES = {
    "/chat/completions": _chat,
    "/responses": _responses,
    "/messages": _messages,
    "/count_tokens": lambda _: ({"input_tokens": 1}, []),
    ":generateContent": _gemini,
    "/converse": _converse,
}
