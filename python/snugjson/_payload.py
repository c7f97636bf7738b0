"""Find the text and JSON inside a tool result, and put shorter forms back.

Everything else in a result (images, files, cache markers) has no slot, so it is neither counted
nor touched.
"""

import json
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import groupby
from typing import Any, NamedTuple

Path = tuple[str | int, ...]

_TEXT_TYPES = ("text", "input_text", "output_text")
_MEDIA_TYPES = (
    *("audio", "document", "file", "image", "image_url", "video"),
    *("input_audio", "input_file", "input_image"),
    *("resource", "resource_link", "search_result", "tool_reference"),
)
_BLOCK_KEYS = {
    *("type", "text", "annotations", "citations", "_meta", "title", "context", "content"),
    *("cache_control", "prompt_cache_breakpoint", "detail", "tool_name"),
    *("source", "data", "base64", "mimeType", "mime_type", "image_url", "input_audio"),
    *("file", "file_data", "file_id", "file_url", "filename", "resource", "uri"),
}
# An MCP server sends a list as one text block per item. Past this many, an equal share of the
# budget for each shows nothing, while one text of them all can keep the related ones whole.
_MAX_SEPARATE_BLOCKS = 32


class Slot(NamedTuple):
    """One place in a result that may be shortened.

    Attributes:
        path: The keys and indexes that lead to it.
        value: Text as str or bytes, or JSON as a dict or a list.
        joined: How many of the following text blocks `value` also stands for. They are removed
            when it is replaced.
    """

    path: Path
    value: Any
    joined: int = 0


Edit = tuple[Slot, str | bytes]


def output_slots(output: object, path: Path) -> list[Slot]:
    """Return the slots of a result in no particular format: text, content blocks or JSON."""
    if isinstance(output, list) and all(map(_is_block, output)):
        return content_slots(output, path)
    return [Slot(path, output)] if isinstance(output, str | bytes | dict | list) else []


def content_slots(content: object, path: Path) -> list[Slot]:
    """Return the slots of a string or of a list of content blocks."""
    if isinstance(content, str):
        return [Slot(path, content)]
    if not isinstance(content, list):
        return []
    slots: list[Slot] = []
    for plain, group in groupby(enumerate(content), key=lambda pair: _is_plain_text(pair[1])):
        run = list(group)
        if plain and len(run) > _MAX_SEPARATE_BLOCKS:
            text = "\n".join(block["text"] for _, block in run)
            slots.append(Slot((*path, run[0][0], "text"), text, len(run) - 1))
        else:
            slots += _block_slots(run, path)
    return slots


def dump_json(value: object) -> bytes:
    """Write a value as minified JSON."""
    import orjson

    try:
        return orjson.dumps(value)
    except TypeError:  # A huge integer, a lone surrogate or a key that is not a string.
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")


def apply_edits(root: Any, edits: Iterable[Edit]) -> Any:
    """Return `root` with the edits, given in document order. Only their ancestors are copied."""
    holder = [root]
    copies: dict[Path, Any] = {(): holder}
    # Last first, so that removing blocks moves nothing that is still to be edited.
    for slot, short in reversed(list(edits)):
        path = (0, *slot.path)
        for depth in range(1, len(path)):
            if path[:depth] not in copies:
                parent, key = copies[path[: depth - 1]], path[depth - 1]
                copies[path[:depth]] = parent[key] = copy(parent[key])
        is_text = isinstance(slot.value, str | bytes)
        copies[path[:-1]][path[-1]] = short if is_text else json.loads(short)
        if slot.joined:
            after = int(path[-2]) + 1
            del copies[path[:-2]][after : after + slot.joined]
    return holder[0]


def _block_slots(blocks: list[tuple[int, Any]], path: Path) -> Iterator[Slot]:
    for index, block in blocks:
        if _is_text(block):
            yield Slot((*path, index, "text"), block["text"])
        elif _is_json(block):
            yield Slot((*path, index, "json"), block["json"])


def _is_text(block: object) -> bool:
    return (
        isinstance(block, dict)
        and block.get("type", "text") in _TEXT_TYPES
        and isinstance(block.get("text"), str)
    )


def _is_json(block: object) -> bool:
    return (
        isinstance(block, dict)
        and "type" not in block
        and isinstance(block.get("json"), str | dict | list)
    )


def _is_plain_text(block: Any) -> bool:
    return _is_text(block) and block.keys() <= {"type", "text"}


def _is_block(block: object) -> bool:
    """Tell a content block from a record that merely has a field called "type" or "text"."""
    if not isinstance(block, dict):
        return False
    if "type" in block:
        return (_is_text(block) or block["type"] in _MEDIA_TYPES) and block.keys() <= _BLOCK_KEYS
    return len(block) == 1 and next(iter(block)) in ("text", "json", *_MEDIA_TYPES)
