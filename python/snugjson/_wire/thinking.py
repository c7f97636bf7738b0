"""Recognise the thinking that Claude's providers tie to everything before it.

Gemini and OpenAI sign thinking too. Their own clients shorten the results before it, so it is no
bar to doing so.
"""

from collections.abc import Mapping
from typing import Any

from .shape import child, objects, string

# All that `asks_for_thinking` reads of a request, besides its model.
THINKING_KEYS = ("thinking", "reasoning", "reasoning_effort", "additionalModelRequestFields")

_BLOCK_TYPES = ("thinking", "redacted_thinking")
_SWITCHED_OFF = ("disabled", "none")


def is_signed_block(block: Mapping[str, Any]) -> bool:
    """Judge a content block of Anthropic Messages or Bedrock Converse, or LangChain's of either."""
    if block.get("type") in _BLOCK_TYPES:
        return bool(block.get("signature") or block.get("data"))
    reasoning = block.get("reasoningContent") or block.get("reasoning_content")
    if not isinstance(reasoning, dict):
        return False
    text = child(reasoning, "reasoningText") or reasoning
    return bool(text.get("signature") or reasoning.get("redactedContent"))


def has_signed_blocks(message: Mapping[str, Any]) -> bool:
    """Judge a message of Chat Completions, to which LiteLLM and OpenRouter add Claude's."""
    if blocks := message.get("thinking_blocks"):
        return any(is_signed_block(block) for _, block in objects(blocks))
    if details := message.get("reasoning_details"):
        formats = (string(detail, "format") or "" for _, detail in objects(details))
        return any(name.startswith("anthropic") for name in formats)
    return False


def asks_for_thinking(request: dict[str, Any]) -> bool:
    """Tell whether a request switches thinking on, for a model that may be Claude."""
    settings = child(request, "additionalModelRequestFields") or request
    asked = (
        string(child(settings, "thinking"), "type")
        or string(child(settings, "reasoning"), "effort")
        or string(settings, "reasoning_effort")
    )
    if not asked or asked in _SWITCHED_OFF:
        return False
    # Bedrock and Vertex name the model in the path.
    return "claude" in (string(request, "model") or "claude").lower()
