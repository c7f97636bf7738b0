"""Reading a body whose every value may have the wrong type, or be an SDK's own object."""

from typing import Any

from .payload import Path, member, members_of
from .raw_value import RawValue, opened

# LiteLLM and LangChain keep under the last two what their own formats have no place for.
_CALLER_KEYS = frozenset(("caller", "provider_specific_fields", "extras"))


def objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    """Return the objects of a list, with their indexes."""
    found = []
    # A comprehension would cost a call, and most lists have one item.
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if (members := item if type(item) is dict else members_of(item)) is not None:
            found.append((index, members))
    return found


def child(parent: dict[str, Any], key: str) -> dict[str, Any]:
    """Return a member that is an object, or an empty one."""
    value = parent.get(key)
    if value is None:
        return {}
    return value if type(value) is dict else members_of(value) or {}


def string(parent: dict[str, Any], key: str) -> str | None:
    """Return a member that is a string and not empty."""
    value = parent.get(key)
    if value is None or type(value) is str:
        return value or None
    if isinstance(value, RawValue) and not value.is_json:
        value = opened(value)
    return value if isinstance(value, str) and value else None


def at(value: Any, path: Path) -> Any:
    """Return what lies at a path, or None if nothing does."""
    try:
        for key in path:
            value = member(value, key)
    except (LookupError, TypeError):
        return None
    return value


def is_by_code(holder: dict[str, Any]) -> bool:
    """Tell a call or a result that is for code which the model wrote, and not for the model.

    Each provider has its own names for such a caller, and all call the model itself "direct".
    """
    if _CALLER_KEYS.isdisjoint(holder):
        return False
    for place in (holder, holder.get("provider_specific_fields"), holder.get("extras")):
        if isinstance(place, dict) and place.get("caller"):
            kind = string(child(place, "caller"), "type") or string(place, "caller")
            return kind not in (None, "direct")
    return False
