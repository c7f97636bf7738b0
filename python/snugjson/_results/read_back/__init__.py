"""Let a model read what was left out of its results.

A notice names its result by a digest of the content. Call ids would not do: some providers reuse
them, and not every model is shown them.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..._expand import expand
from ..._policy import READ_BACK_TOOL, Policy, rule_for
from ..._wire.call import ToolResult
from ..._wire.payload import Slot
from ..appended import detach
from ..content import decoded, holds_json
from ..part import Part
from .tool import DESCRIPTION, PARAMETERS, placeholder

__all__ = [
    "DESCRIPTION",
    "PARAMETERS",
    "UNKNOWN_REF",
    "Steps",
    "contents_of",
    "hint_for",
    "placeholder",
    "read_content",
    "read_result",
    "ref_in",
    "ref_of",
]

Steps = Sequence[Sequence[ToolResult]]

UNKNOWN_REF = (
    "No result in this conversation has that ref. Copy it from the result's notice. "
    "If you did, the original is gone: call its tool again."
)

_REF_DIGITS = 12


def hint_for(result: ToolResult) -> str:
    """Return the sentence that tells the model how to read this result back."""
    return _hint(ref_of(_content(result.slots)))


def contents_of(result: ToolResult) -> Iterator[bytes]:
    """Yield all that a ref can name: the whole result, and then each of its blocks."""
    yield _content(result.slots)
    if len(result.slots) > 1:
        yield from (_content([slot]) for slot in result.slots)


def _content(slots: Sequence[Slot]) -> bytes:
    """What a client appended is not part of it."""
    outputs, _ = detach([Part(decoded(slot), holds_json(slot)) for slot in slots])
    return b"\n".join(output.data for output in outputs if output.data)


def ref_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_REF_DIGITS]


def ref_in(arguments: Mapping[str, object]) -> str:
    """Return the ref that a call names, without the words and stops that a model may copy too."""
    return str(arguments.get("ref")).strip().removeprefix("ref").strip(" :.'\"")


def read_result(steps: Steps, policy: Policy, /, ref: object = None, **selection: object) -> str:
    """Answer a call of the tool from a conversation's results, given its unchecked arguments."""
    arguments = {"ref": ref, **selection}
    wanted = ref_in(arguments)
    for result in (result for step in reversed(steps) for result in step):
        for content in contents_of(result):
            if ref_of(content) == wanted:
                return read_content(content, result.call.name, policy, arguments)
    return UNKNOWN_REF


def read_content(
    content: bytes,
    tool: str | None,
    policy: Policy,
    arguments: Mapping[str, object],
    *,
    budget: int | None = None,
) -> str:
    """Answer a call whose ref names `content`. A mistake gets a sentence, not an exception.

    Args:
        tool: The tool that gave the content. Its rule's budget limits the page.
        budget: A further limit on the page.
    """
    rule = rule_for(policy, tool)
    # A file that was cut by lines is read back by lines, whatever its format.
    options = {**policy._options, "detect_formats": policy.detect_formats and not rule.verbatim}
    try:
        page = expand(
            content,
            rule.budget if budget is None else min(budget, rule.budget),
            hint=_hint(ref_in(arguments)),
            **_selection(arguments),
            **options,
        )
    except (TypeError, ValueError) as error:
        return f"Could not read that: {error}"
    return page.decode(errors="replace")


def _hint(ref: str) -> str:
    return f"For more, call {READ_BACK_TOOL} with ref {ref}."


def _selection(arguments: Mapping[str, object]) -> dict[str, Any]:
    """Turn a model's arguments into those of `expand`."""
    known = PARAMETERS["properties"]
    # Models fill the arguments that they do not need with null, "" or [].
    chosen = {name: value for name, value in arguments.items() if value and name != "ref"}
    if not chosen.keys() <= known.keys():
        raise ValueError(f"the only arguments are {', '.join(known)}")
    if chosen.get("path") in ("/", "null"):
        del chosen["path"]
    if arguments.get("path") in ("", "/") and chosen.keys() <= {"offset"}:
        chosen["path"] = ""  # With nothing else chosen, it points to the root.
    return {name: _as_meant(value, known[name]["type"][0]) for name, value in chosen.items()}


def _as_meant(value: object, kind: str) -> object:
    """Undo the slips of a model that is not held to the schema: JSON in a string, ["a"], 20.0."""
    if kind == "string" and isinstance(value, list) and len(value) == 1:
        return value[0]
    if isinstance(value, str) and (kind == "integer" or (kind == "array" and value[0] == "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
