"""Let an agent's model read what was left out of its results.

A notice names its result by a digest of the content. Call ids would not do: some providers reuse
them, and not every model is shown them.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from .._api.expand import expand
from .._policy import READ_BACK_TOOL, Policy, rule_for
from .._wire.call import ToolResult
from .._wire.payload import dump_json

Steps = Sequence[Sequence[ToolResult]]

DESCRIPTION = (
    "Read what was left out of a shortened tool result. `ref` is given in that result's notice. "
    "Choose with `ids` (of items), `query` (words to look for), `path` (a JSON Pointer; the "
    "main list if null) or `fields` (of each item), and page on with `offset`."
)

_REF_DIGITS = 12


def hint_for(result: ToolResult) -> str:
    """Return the sentence that tells the model how to read this result back."""
    return _hint(_ref(result))


def read_result(steps: Steps, policy: Policy, ref: str, **selection: Any) -> str:
    """Answer a call of the tool. A mistake in the call gets a sentence, not an exception."""
    results = (result for step in reversed(steps) for result in step)
    result = next((result for result in results if _ref(result) == ref), None)
    if result is None:
        return "No result in this conversation has that ref. Copy it from the result's notice."
    budget = rule_for(policy, result.call.name).budget
    # Models fill the arguments that they do not need with null, "" or [].
    chosen = {name: value for name, value in selection.items() if value}
    if selection["path"] == "" and chosen.keys() <= {"offset"}:
        chosen["path"] = ""  # With nothing else chosen, it points to the root.
    try:
        text = expand(_content(result), budget, hint=_hint(ref), **chosen, **policy._options)
    except ValueError as error:
        return f"Could not read that: {error}"
    return text.decode(errors="replace")


def _hint(ref: str) -> str:
    return f"For more, call {READ_BACK_TOOL} with ref {ref}."


def _ref(result: ToolResult) -> str:
    return hashlib.sha256(_content(result)).hexdigest()[:_REF_DIGITS]


def _content(result: ToolResult) -> bytes:
    values = (slot.value for slot in result.slots)
    return b"\n".join(
        value.encode(errors="surrogatepass") if isinstance(value, str) else dump_json(value)
        for value in values
    )
