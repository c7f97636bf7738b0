"""What a page's styles do to the meaning of its text: they hide, strike out, raise or part it."""

import re
from collections.abc import Mapping

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|white-space|vertical-align|float)(?:-line)?"
    r"\s*+:\s*+([^;}]*+)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PART_OF_SHEET = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|(\{)|\}|\Z)")
_NAME = re.compile(r"[.#][\w-]++")
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
# Each child of such an element is a box of its own.
_CONTAINER_DISPLAYS = ("flex", "grid", "inline-flex", "inline-grid")
_ON_THE_LINE = ("", "baseline", "middle", "inherit", "initial", "unset", "0")
# With more names than this the sheets are passed over, which bounds their memory.
_MOST_NAMES = 10_000


class Styles:
    """The rules for one class or id, from the sheets that the page itself holds.

    There is no cascade. A name that has two values for a property, or one under a condition, is
    taken to have none.
    """

    def __init__(self) -> None:
        self._by_name: dict[str, dict[str, str]] = {}

    def add_sheet(self, sheet: str) -> None:
        depth = 0
        for part in _PART_OF_SHEET.finditer(_COMMENT.sub("", sheet)):
            selectors, body, opener = part.groups()
            if body is None:
                depth = depth + 1 if opener else max(depth - 1, 0)
            elif declared := _declared(body):
                for selector in selectors.rpartition(";")[2].split(","):
                    self._add_rule(selector.strip(), declared, is_conditional=depth > 0)

    def _add_rule(self, selector: str, declared: dict[str, str], *, is_conditional: bool) -> None:
        is_sure = not is_conditional and _NAME.fullmatch(selector)
        for name in _NAME.findall(selector.rpartition(" ")[2]):
            if len(self._by_name) == _MOST_NAMES:
                return
            known = self._by_name.setdefault(name, {})
            for key, value in declared.items():
                known[key] = value if is_sure and known.get(key, value) == value else ""

    def effects(self, attributes: Mapping[str, str]) -> set[str]:
        """Any of `hidden`, `struck`, `block`, `pre`, `sup`, `sub`, `apart` and `container`."""
        style: dict[str, str] = {}
        if 0 < len(self._by_name) < _MOST_NAMES:
            names = [f".{name}" for name in attributes.get("class", "").split()]
            for known in filter(None, map(self._by_name.get, [*names, f"#{attributes.get('id')}"])):
                for key, value in known.items():
                    style[key] = value if style.get(key, value) == value else ""
        if "style" in attributes:
            style |= _declared(attributes["style"])
        if not style:
            return set()
        height = style.get("vertical-align", "")
        found = {
            "sup": height == "super",
            "sub": height == "sub",
            "apart": height not in (*_ON_THE_LINE, "super", "sub")
            or style.get("display") == "table-cell"
            or style.get("float") in ("left", "right"),
            "container": style.get("display") in _CONTAINER_DISPLAYS,
            "hidden": style.get("display") == "none" or style.get("visibility") == "hidden",
            "struck": "line-through" in style.get("text-decoration", ""),
            "block": style.get("display") in _BLOCK_DISPLAYS,
            "pre": style.get("white-space") in ("pre", "pre-wrap", "pre-line", "break-spaces"),
        }
        return {effect for effect, is_there in found.items() if is_there}


def _declared(body: str) -> dict[str, str]:
    found = _DECLARATION.findall(body.lower())
    return {key: value.partition("!")[0].strip() for key, value in found}
