"""What the formats share: reading a body whose every value may have the wrong type.

Each format has `HISTORIES`, the places where a body holds its history, and `read`, which goes
through one history once. `read` pairs a result only with a call that precedes it, since some
providers reuse ids, and yields None wherever the model speaks, which ends a step.
"""

from collections.abc import Iterator
from typing import Any

from .call import ToolResult

Results = Iterator[ToolResult | None]


def objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    """Return the objects of a list, with their indexes."""
    if not isinstance(value, list):
        return []
    return [(index, item) for index, item in enumerate(value) if isinstance(item, dict)]


def child(parent: dict[str, Any], key: str) -> dict[str, Any]:
    """Return a member that is an object, or an empty one."""
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def string(parent: dict[str, Any], key: str) -> str | None:
    """Return a member that is a string and not empty."""
    value = parent.get(key)
    return value if isinstance(value, str) and value else None
