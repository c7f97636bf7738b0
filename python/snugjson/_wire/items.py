"""One pass over a flat history of typed items, which three formats have."""

from collections.abc import Iterable
from typing import Any

from . import interactions, mistral, responses
from .payload import Path
from .shape import string
from .transcript import Transcript

_READERS = {
    kind: reader
    for wire in (responses, interactions, mistral)
    for kind, reader in wire.READERS.items()
}
# The model's other items may have a `content` too, such as its reasoning.
_SPEECH = ("message", "message.output", "model_output")


def read(items: Iterable[tuple[int, dict[str, Any]]], path: Path, transcript: Transcript) -> None:
    for index, item in items:
        kind = string(item, "type") or "message"
        if kind in _READERS:
            _READERS[kind](item, (*path, index), transcript)
        elif item.get("role") == "user" or kind == "user_input":
            transcript.user_says(item.get("content"))
        elif kind == "model_output" or responses.is_from_model(item):
            transcript.model_speaks(item.get("content") if kind in _SPEECH else None)
            if kind == "compaction":
                transcript.forget_question()
