"""JSON Pointers (RFC 6901), followed and written."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from snugjson._pure.expand.pager import mention
from snugjson._pure.locate import main_list
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import unescape
from snugjson._records import NoPageError

# How many keys a message about a wrong path lists.
_KEYS_LISTED = 12


class Reached(NamedTuple):
    """Where a path led."""

    value: Value
    pointer: str
    # What is left of the path, if it leads into a string.
    rest: str = ""


def step(child: Value) -> str:
    """The pointer step that leads to a child, without its slash."""
    if not child.has_key:
        return str(child.index)
    return unescape(child.key).decode().replace("~", "~0").replace("/", "~1")


def resolve(root: Value, path: str | None, above: str) -> Reached:
    """Follows `path` from the root, whose own pointer is `above`."""
    if path is None:
        return _main(Reached(root, above))
    value, pointer, rest = root, above, path
    while rest and not value.is_string:
        # A model may well leave out the first slash.
        wanted, slash, rest = rest.removeprefix("/").partition("/")
        # Of a key that an object repeats, the last counts.
        child = next((child for child in reversed(value.children) if step(child) == wanted), None)
        if child is None:
            raise NoPageError(
                f'nothing is at path {mention(path)}; the value at "{mention(pointer)}" '
                + _parts_of(value)
            )
        value, pointer, rest = child, f"{pointer}/{wanted}", slash + rest
    return Reached(value, pointer, rest)


def beside_main(root: Value) -> tuple[str, list[tuple[str, str]]]:
    """The pointer of the main list or string, and the pointer and JSON of each value beside it.

    Those are the other members of all that holds it, the outermost first.
    """
    main, holder, pointer, found = _main(Reached(root, "")).value, root, "", []
    while holder is not main:
        above, children = pointer, holder.children
        for child in children:
            if child.spans(main.start):
                holder, pointer = child, f"{above}/{step(child)}"
            else:
                found.append((f"{above}/{step(child)}", child.text.decode()))
    return pointer, found


def _parts_of(value: Value) -> str:
    if value.is_object:
        keys = (mention(step(child)) for child in value.children[:_KEYS_LISTED])
        return f"has keys such as {', '.join(keys)}"
    if value.is_array:
        return f"is a list of {len(value.children)}, counted from 0"
    return "has no parts"


def _main(root: Reached) -> Reached:
    """The main list; or the string that holds most of the document, if the list is smaller."""
    bulk = _descend(root, lambda child: child.length * 2 > root.value.length)
    main = main_list(root.value)
    is_string = bulk.value.is_string
    if main and (not is_string or (main.length > bulk.value.length and len(main.children) > 1)):
        return _descend(root, lambda child: child.spans(main.start))
    return bulk if is_string else root


def _descend(reached: Reached, holds: Callable[[Value], bool]) -> Reached:
    while child := next(filter(holds, reached.value.children), None):
        reached = Reached(child, f"{reached.pointer}/{step(child)}")
    return reached
