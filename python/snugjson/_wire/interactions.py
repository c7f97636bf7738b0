"""Gemini Interactions. Its calls have the form of those in OpenAI Responses."""

from typing import Any

from .payload import Path, output_slots
from .shape import string
from .transcript import Transcript


def _read_result(item: dict[str, Any], path: Path, transcript: Transcript) -> None:
    call = transcript.call_for(string(item, "call_id"), string(item, "name"))
    place = (*path, "result")
    transcript.add_result(call, output_slots(item.get("result"), place), place)


READERS = {"function_result": _read_result}
