"""The content blocks of Anthropic Messages."""

from typing import Any

from .call import Call
from .payload import Path, content_slots
from .shape import is_by_code, string
from .thinking import is_signed_block
from .transcript import Transcript


def read_block(block: dict[str, Any], path: Path, transcript: Transcript) -> None:
    kind = block["type"]
    if kind == "tool_use":
        call = Call(string(block, "name"), block.get("input"), string(block, "id"))
        transcript.add_call(call, by_code=is_by_code(block))
    elif kind == "tool_result":
        call = transcript.call_for(string(block, "tool_use_id"))
        place = (*path, "content")
        transcript.add_result(call, content_slots(block.get("content"), place), place)
    elif kind == "compaction":
        transcript.forget_question()
    elif kind != "text" and is_signed_block(block):
        transcript.model_signs()
