"""The content blocks of Amazon Bedrock Converse. They have one key, and no type."""

from typing import Any

from .call import Call
from .payload import Path, content_slots
from .shape import child, is_by_code, string
from .thinking import is_signed_block
from .transcript import Transcript


def read_block(block: dict[str, Any], path: Path, transcript: Transcript) -> None:
    if use := child(block, "toolUse"):
        made = Call(string(use, "name"), use.get("input"), string(use, "toolUseId"))
        transcript.add_call(made, by_code=is_by_code(use))
    elif result := child(block, "toolResult"):
        call = transcript.call_for(string(result, "toolUseId"))
        place = (*path, "toolResult", "content")
        transcript.add_result(call, content_slots(result.get("content"), place), place)
    elif is_signed_block(block):
        transcript.model_signs()
