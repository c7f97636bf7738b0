"""One pass over a history of messages, which three formats have."""

from collections.abc import Iterable
from typing import Any

from . import anthropic, chat, converse
from .payload import Path
from .shape import objects
from .thinking import has_signed_blocks
from .transcript import Transcript


def read(
    messages: Iterable[tuple[int, dict[str, Any]]], path: Path, transcript: Transcript
) -> None:
    for index, message in messages:
        role, content = message.get("role"), message.get("content")
        if role == "assistant":
            transcript.model_speaks(content)
            if has_signed_blocks(message):
                transcript.model_signs()
            chat.read_calls(message, transcript)
        elif role in ("tool", "function"):
            chat.read_result(message, (*path, index), transcript)
            continue
        for position, block in objects(content) if isinstance(content, list) else ():
            reader = anthropic if "type" in block else converse
            reader.read_block(block, (*path, index, "content", position), transcript)
        # Text that travels with results was written after them, so only later ones learn of it.
        if role == "user":
            transcript.user_says(content)
