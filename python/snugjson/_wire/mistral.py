"""Mistral Conversations."""

from typing import Any

from .call import Call
from .payload import Path, content_slots
from .shape import is_by_code, string
from .transcript import Transcript


def _read_call(item: dict[str, Any], _: Path, transcript: Transcript) -> None:
    call = Call(string(item, "name"), item.get("arguments"), string(item, "tool_call_id"))
    transcript.add_call(call, by_code=is_by_code(item))


def _read_result(item: dict[str, Any], path: Path, transcript: Transcript) -> None:
    call = transcript.call_for(string(item, "tool_call_id"))
    place = (*path, "result")
    transcript.add_result(call, content_slots(item.get("result"), place), place)


READERS = {"function.call": _read_call, "function.result": _read_result}
