"""Reading a body whose every value may have the wrong type."""

from typing import Any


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
