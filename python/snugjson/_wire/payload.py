"""Find the text and JSON inside a tool result, and put shorter forms back.

Everything else in a result (images, files, cache markers) has no slot, so it is neither counted
nor touched.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from datetime import date, time
from enum import Enum
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from .raw_value import RawValue, is_text, opened

try:
    import orjson
except ImportError:  # It has no build for some interpreters, and only makes `dump_json` quicker.
    orjson = None  # type: ignore[assignment]

Path = tuple[str | int, ...]

_TEXT_TYPES = ("text", "input_text", "output_text")
# Types that only a content block has.
_BLOCK_TYPES = (
    *("image_url", "input_audio", "input_file", "input_image"),
    *("browser_state", "resource_link", "tool_reference"),
)
# Types that a record may have too. A block holds its content in one of `_SOURCES`.
_MEDIA_TYPES = ("audio", "document", "file", "image", "video", "resource", "search_result")
_SOURCES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("source", "file", "resource"), dict),
    **dict.fromkeys(("data", "base64", "file_id"), (str, bytes)),
    "content": list,
}
# Clients move these from block to block as a conversation grows.
_CACHE_MARKS = ("cache_control", "prompt_cache_breakpoint")
_TEXT_KEYS = {"type", "text", "annotations", "citations", "_meta", *_CACHE_MARKS}
_MEDIA_KEYS = {
    *_TEXT_KEYS,
    *_SOURCES,
    *("title", "context", "filename", "mimeType", "mime_type", "id", "extras"),
}
# Bedrock's blocks have no type, and one key.
_UNTYPED_MEDIA = ("audio", "document", "image", "video", "searchResult", "cachePoint")
# An MCP server sends a list as one text block per item. Past this many, an equal share of the
# budget for each shows nothing, while one text of them all can keep the related ones whole.
_MAX_SEPARATE_BLOCKS = 32
# A string, or a float below 0.0001 as `json` writes it: its digits, and an exponent padded with 0.
_SMALL_FLOAT = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?<![\d.])(\d)(?:\.(\d+))?e-0(\d)(?!\d)')


class Slot(NamedTuple):
    """One place in a result that may be shortened.

    Attributes:
        path: The keys and indexes that lead to it.
        value: Text as str or bytes, JSON as a dict or a list, or either as a `RawValue`.
        joined: The indexes of the text blocks that `value` stands for, if there are several.
            When it is replaced, only the block at `path` remains.
    """

    path: Path
    value: Any
    joined: range = range(0)


# What goes in a slot: a text, or JSON as bytes. A slot may also be one that its parent still lacks.
Edit = tuple[Slot, str | bytes]


def output_slots(output: object, path: Path) -> list[Slot]:
    """Return the slots of a result in no particular format: text, content blocks or JSON."""
    items = opened(output) if isinstance(output, RawValue) and output.is_list else output
    if isinstance(items, list) and _is_content(items):
        return content_slots(items, path)
    return value_slots(output, path)


def value_slots(value: object, path: Path) -> list[Slot]:
    """Return one slot for all of a text or of a JSON object or list, and none for other values."""
    return [Slot(path, value)] if isinstance(value, str | bytes | dict | list | RawValue) else []


def content_slots(content: object, path: Path) -> list[Slot]:
    """Return the slots of a string or of a list of content blocks."""
    if type(content) is str or is_text(content):
        return [Slot(path, content)]
    if not isinstance(content, list):
        return []
    if len(content) <= _MAX_SEPARATE_BLOCKS:
        return list(_block_slots(enumerate(content), path))
    slots: list[Slot] = []
    for labels, group in groupby(enumerate(content), key=lambda pair: _text_labels(pair[1])):
        run = list(group)
        if labels is not None and len(run) > _MAX_SEPARATE_BLOCKS:
            slots.append(_joined_slot(run, path))
        else:
            slots += _block_slots(run, path)
    return slots


def dump_json(value: object) -> bytes:
    """Write a value as minified JSON, in the same bytes with orjson and without."""
    if orjson is not None:
        # It refuses a huge integer, a lone surrogate and a key that is not a string.
        with suppress(TypeError):
            fast = orjson.dumps(value, default=_as_json, option=orjson.OPT_PASSTHROUGH_DATACLASS)
            # It writes NaN and the infinities as null, which then read back as something else.
            if isinstance(value, str) or b"null" not in fast or orjson.loads(fast) == value:
                return fast
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_as_json)
    if "e-0" in text:
        text = _SMALL_FLOAT.sub(_as_orjson_spells_it, text)
    return text.encode(errors="backslashreplace")


def _as_orjson_spells_it(found: re.Match[str]) -> str:
    first, rest, exponent = found.groups("")
    if exponent == "5":
        return f"0.0000{first}{rest}"
    return found[0].replace("e-0", "e-") if first else found[0]


def _as_json(value: Any) -> object:
    """Give the JSON for the standard library's types that a tool may return."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, UUID):
        return str(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{type(value).__name__} is not JSON")


def members_of(value: Any) -> dict[str, Any] | None:
    """Return a JSON object as a dict, be it one or an SDK's pydantic model. None for all else."""
    if isinstance(value, dict):
        return value
    if not hasattr(type(value), "model_dump"):
        return None
    members = {**vars(value), **(getattr(value, "model_extra", None) or {})}
    return {key: given for key, given in members.items() if given is not None}


def member(parent: Any, key: str | int) -> Any:
    """Index a list, a dict or an SDK's model."""
    container: Any = members_of(parent) or parent
    return container[key]


def apply_edits(root: Any, edits: Iterable[Edit]) -> Any:
    """Return `root` with the edits. Only their ancestors are copied."""
    holder = [root]
    copies: dict[Path, Any] = {(): holder}
    joins: list[tuple[range, Path]] = []
    for slot, short in edits:
        path = (0, *slot.path)
        for depth in range(1, len(path)):
            if path[:depth] not in copies:
                parent, key = copies[path[: depth - 1]], path[depth - 1]
                copies[path[:depth]] = _put(parent, key, copy(member(parent, key)))
        parent, key = copies[path[:-1]], path[-1]
        if isinstance(parent, list) and key == len(parent):
            parent.append(None)
        is_json = isinstance(short, bytes) and not isinstance(slot.value, bytes)
        _put(parent, key, json.loads(short) if is_json else short)
        if slot.joined:
            joins.append((slot.joined, path))
    # Last first, so that removing blocks moves none that are still to be removed.
    for joined, path in sorted(joins, key=lambda join: -join[0].start):
        copies[path[:-2]][joined.start : joined.stop] = [copies[path[:-1]]]
    return holder[0]


def _put(parent: Any, key: str | int, value: object) -> object:
    if isinstance(parent, dict | list):
        parent[key] = value  # type: ignore[index]
    else:
        setattr(parent, str(key), value)
    return value


def _joined_slot(blocks: list[tuple[int, Any]], path: Path) -> Slot:
    """Make one slot of many text blocks. It lies in the last with a cache mark, which so stays."""
    indexes = range(blocks[0][0], blocks[-1][0] + 1)
    marked = (index for index, block in blocks if any(map(block.get, _CACHE_MARKS)))
    text = "\n".join(opened(block["text"]) for _, block in blocks)
    return Slot((*path, max(marked, default=indexes[-1]), "text"), text, indexes)


def _block_slots(blocks: Iterable[tuple[int, Any]], path: Path) -> Iterator[Slot]:
    for index, block in blocks:
        if is_text_block(block):
            yield Slot((*path, index, "text"), block["text"])
        elif _is_json(block):
            yield Slot((*path, index, "json"), block["json"])
        elif isinstance(block, dict):
            kind, resource, output = block.get("type"), block.get("resource"), block.get("output")
            if kind == "resource" and is_text_block(resource):  # MCP
                yield Slot((*path, index, "resource", "text"), block["resource"]["text"])
            elif kind == "custom_tool_call_output" and is_text(output):  # LangChain
                yield Slot((*path, index, "output"), output)
            elif kind == "document" and isinstance(
                document := block.get("document"), dict
            ):  # Cohere
                yield from value_slots(document.get("data"), (*path, index, "document", "data"))


def is_text_block(block: Any) -> bool:
    return (
        isinstance(block, dict)
        and block.get("type", "text") in _TEXT_TYPES
        and is_text(block.get("text"))
    )


def _is_json(block: object) -> bool:
    return (
        isinstance(block, dict)
        and block.get("type", "json") == "json"
        and isinstance(block.get("json"), str | dict | list | RawValue)
    )


def _text_labels(block: Any) -> dict[str, Any] | None:
    """Return what a text block says about its text. Blocks that say the same can become one."""
    if not is_text_block(block):
        return None
    ignored = ("type", "text", "id", *_CACHE_MARKS)
    return {key: value for key, value in block.items() if key not in ignored}


def _is_content(items: list[Any]) -> bool:
    """Tell content blocks from records that merely have a field called "type" or "text"."""
    if not all(isinstance(item, dict) for item in items):
        return False
    return any(map(_is_media, items)) or all(map(_is_bare_text_or_json, items))


def _is_bare_text_or_json(block: dict[str, Any]) -> bool:
    if "type" not in block:
        return len(block) == 1 and (is_text_block(block) or "json" in block)
    return is_text_block(block) and block.keys() <= _TEXT_KEYS


def _is_media(block: dict[str, Any]) -> bool:
    if "type" not in block:
        return len(block) == 1 and any(isinstance(block.get(key), dict) for key in _UNTYPED_MEDIA)
    if block["type"] not in _MEDIA_TYPES:
        return block["type"] in _BLOCK_TYPES
    has_source = any(isinstance(block.get(key), kind) for key, kind in _SOURCES.items())
    return has_source and block.keys() <= _MEDIA_KEYS
