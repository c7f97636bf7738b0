"""Bound the sum of one step's tool results."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._notice import Notice
from ._policy import Policy
from ._policy.sizes import UNLIMITED, byte_limit, parse_size
from ._results import plan_step
from ._wire.call import Call, ToolResult
from ._wire.payload import apply_edits, output_slots

_ONLY_THE_CEILING = Policy(
    size_threshold=UNLIMITED, tools={"*": {"verbatim": True}}, cache_size=0, read_back="off"
)


@dataclass(frozen=True, slots=True)
class Capped:
    """The outputs in their order, and a notice for each one that was cut."""

    outputs: list[Any]
    notices: list[Notice]


def cap_batch(
    outputs: Iterable[Any], ceiling: int | str, *, names: Iterable[str | None] | None = None
) -> Capped:
    """Cut the largest outputs until the text and JSON of all of them fit `ceiling` bytes.

    Args:
        outputs: Each is text (str or bytes), a list of content blocks, or a JSON value, and comes
            back as the same type. Images and other media are neither counted nor touched.
        ceiling: A byte count, or a size such as "2MB".
        names: The tools' names, one for each output, for the notices.
    """
    limit = byte_limit(parse_size("ceiling", ceiling, at_least=1))
    outputs = _as_list("outputs", outputs)
    names = [None] * len(outputs) if names is None else _as_list("names", names)
    if len(names) != len(outputs):
        raise ValueError(f"names has {len(names)} entries for {len(outputs)} outputs")
    if not all(name is None or isinstance(name, str) for name in names):
        raise TypeError("names must hold only strings and None")
    for index, output in enumerate(outputs):
        if not isinstance(output, str | bytes | dict | list | int | float | None):
            raise TypeError(
                f"outputs[{index}] must be text, a list or a JSON value, "
                f"not {type(output).__name__}"
            )
    results = [
        ToolResult(Call(name), output_slots(output, (index,)))
        for index, (name, output) in enumerate(zip(names, outputs, strict=True))
    ]
    edits, notices = plan_step(results, _ONLY_THE_CEILING, limit)
    return Capped(apply_edits(outputs, edits), notices)


def _as_list(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)
