"""What a provider answers when its model says "Hello": whole, and as a stream of events."""

_CHAT = {"id": "chatcmpl-1", "created": 1, "model": "gpt-test"}
_SAID = {"role": "assistant", "content": "Hello"}

_RESPONSE = {
    "id": "resp_1",
    "object": "response",
    "created_at": 1,
    "model": "gpt-test",
    "status": "completed",
    "output": [
        {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": "Hello", "annotations": []}],
        }
    ],
    "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
}
_PLACE = {"item_id": "msg_1", "output_index": 0, "content_index": 0}

_MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-test",
    "content": [{"type": "text", "text": "Hello"}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 1, "output_tokens": 1},
}

# By the end of the path.
WHOLE = {
    "/chat/completions": {
        **_CHAT,
        "object": "chat.completion",
        "choices": [{"index": 0, "message": _SAID, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    },
    "/responses": _RESPONSE,
    "/messages": _MESSAGE,
    "/count_tokens": {"input_tokens": 1},
    ":generateContent": {
        "candidates": [
            {"content": {"role": "model", "parts": [{"text": "Hello"}]}, "finishReason": "STOP"}
        ],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    },
    "/converse": {
        "output": {"message": {"role": "assistant", "content": [{"text": "Hello"}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
    },
}

STREAMED = {
    "/chat/completions": [
        {**_CHAT, "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]}
        for choice in ({"delta": _SAID}, {"delta": {}, "finish_reason": "stop"})
    ],
    "/responses": [
        {"type": "response.created", "response": {**_RESPONSE, "output": []}},
        {"type": "response.output_text.delta", "delta": "Hello", **_PLACE},
        {"type": "response.completed", "response": _RESPONSE},
    ],
    "/messages": [
        {"type": "message_start", "message": {**_MESSAGE, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "text_delta", "text": "Hello"},
        },
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _MESSAGE["usage"]},
        {"type": "message_stop"},
    ],
}
