"""Reading a body whose every value may have the wrong type."""

from typing import Any

from .payload import Path
from .span import Span, opened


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
    if isinstance(value, Span) and not value.is_json:
        value = opened(value)
    return value if isinstance(value, str) and value else None


def at(value: Any, path: Path) -> Any:
    """Return what lies at a path, or None if nothing does."""
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
