"""Let a model read what was left out of its results."""

from collections.abc import Mapping, Sequence

from ..._policy import Policy, prepare
from ..._wire.call import ToolResult
from ..hint import Hint, contents_of, hint_for, ref_of
from .original import UNKNOWN_REF, Original, Originals, ref_in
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


def read_result(steps: Steps, policy: Policy, /, ref: object = None, **selection: object) -> str:
    """Answer a call of the tool from a conversation's results, given its unchecked arguments."""
    arguments = {"ref": ref, **selection}
    originals = Originals(prepare(policy))
    originals.add(result for step in steps for result in step)
    original = originals.find(ref_in(arguments))
    return original.page(arguments) if original else originals.unknown_ref()


def read_content(
    content: bytes,
    tool: str | None,
    policy: Policy,
    arguments: Mapping[str, object],
    *,
    hint: Hint = hint_for,
) -> str:
    """Answer a call whose ref names `content`, which `tool` gave. `hint` ends the page."""
    return Original(content, tool, prepare(policy)).page(arguments, hint=hint)
