"""LiteLLM's `StandardLoggingPayload`, which its logging callbacks write for each request."""

from typing import Any

from .._wire.shape import at, child
from .entry import Entry

_REDACTED = "redacted-by-litellm"


def is_payload(record: object) -> bool:
    return isinstance(record, dict) and "call_type" in record and "messages" in record


def read(entry: Entry) -> Entry:
    """Return the request that a payload describes, with the reply at its end."""
    payload = entry.body
    history = payload["messages"]
    if isinstance(history, str) and _is_responses(payload):
        history = [{"role": "user", "content": history}]
    if not isinstance(history, list) or at(history, (0, "content")) == _REDACTED:
        return Entry(entry.line, problem="a LiteLLM payload that leaves out its messages")
    body = {
        **child(payload, "model_parameters"),
        "model": payload.get("model"),
        "input" if _is_responses(payload) else "messages": [*history, *_reply(payload)],
    }
    return Entry(entry.line, body)


def _is_responses(payload: dict[str, Any]) -> bool:
    """Tell whether `messages` holds the items of OpenAI Responses."""
    return "responses" in str(payload["call_type"])


def _reply(payload: dict[str, Any]) -> list[Any]:
    """A reply of Anthropic Messages is logged in the form of Chat Completions too."""
    response = child(payload, "response")
    if isinstance(message := at(response, ("choices", 0, "message")), dict):
        return [{**message, "role": "assistant"}]
    output = response.get("output")
    return output if isinstance(output, list) else []
