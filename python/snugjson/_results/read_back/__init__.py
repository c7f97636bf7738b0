"""Let a model read what was left out of its results."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..._expand import expand
from ..._policy import Policy, Prepared, prepare
from ..._wire.call import ToolResult
from ..hint import Hint, contents_of, hint_for, ref_of
from .tool import DESCRIPTION, PARAMETERS, STRICT_PARAMETERS, STUB_DESCRIPTION, placeholder

__all__ = [
    "DESCRIPTION",
    "PARAMETERS",
    "STRICT_PARAMETERS",
    "STUB_DESCRIPTION",
    "UNKNOWN_REF",
    "Hint",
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
    policy: Policy | Prepared,
    arguments: Mapping[str, object],
    *,
    budget: int | None = None,
    hint: Hint = hint_for,
) -> str:
    """Answer a call whose ref names `content`. A mistake gets a sentence, not an exception.

    Args:
        tool: The tool that gave the content. Its rule's budget limits the page.
        budget: A further limit on the page.
        hint: Names the tool that gives the next page.
    """
    prepared = prepare(policy)
    rule = prepared.rule_for(tool)
    # A file that was cut by lines is read back by lines, whatever its format.
    detect_formats = prepared.policy.detect_formats and not rule.verbatim
    options = {**prepared.options, "detect_formats": detect_formats}
    try:
        page = expand(
            content,
            rule.budget if budget is None else min(budget, rule.budget),
            hint=hint.with_ref(ref_in(arguments)),
            **_selection(arguments),
            **options,
        )
    except (TypeError, ValueError) as error:
        return f"Could not read that: {error}"
    return page.decode(errors="replace")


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
    return {name: _as_meant(value, known[name]["type"]) for name, value in chosen.items()}


def _as_meant(value: object, kind: str) -> object:
    """Undo the slips of a model that is not held to the schema: JSON in a string, ["a"], 20.0."""
    if kind == "string" and isinstance(value, list) and len(value) == 1:
        return value[0]
    if isinstance(value, str) and (kind == "integer" or (kind == "array" and value[0] == "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
