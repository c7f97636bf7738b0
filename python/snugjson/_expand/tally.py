"""Counts a column's values: by what they say, in any letter case, and paths by their folders."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .wording import text_of

# The names of what is not a string. A string that spells one of these is put in quotes.
_NAMES = {"": "(absent)", "null": "null", "true": "true", "false": "false"}
_OBJECT = "(object)"
_RESERVED = frozenset((*_NAMES.values(), _OBJECT))
# A path alone, or one that opens a line as grep and compilers write it.
_PATH = re.compile(r"(?![a-z]+://)(?:[^\s/\\]*[/\\]|[^\s:]+\.\w+:)")
_FILE_OF_LINE = re.compile(r"(?:[A-Za-z]:)?[^:]*")
_FOLDER_END = re.compile(r"[/\\]")
# Folders are counted this many levels below the one that holds all paths.
_LEVELS = 3


def names(texts: Iterable[str]) -> dict[str, str]:
    """The name under which each of some values' JSON is counted: the first spelling of its like."""
    first: dict[str, str] = {}
    spelled = {text: _name(text) for text in texts}
    return {text: first.setdefault(name.strip(" ").lower(), name) for text, name in spelled.items()}


def _name(value: str) -> str:
    if value.startswith('"'):
        return value if (text := text_of(value)) in _RESERVED else text
    return _OBJECT if value.startswith("{") else _NAMES.get(value, value)


def by_name(values: Counter[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, name in names(values).items():
        counts[name] += values[text]
    return counts


def are_paths(sample: Sequence[str], distinct: int, count: int) -> bool:
    """Whether values are paths that seldom repeat, so that counts by value would tell nothing."""
    paths = sum(text.startswith('"') and bool(_PATH.match(text_of(text))) for text in sample)
    return distinct * 2 > count and paths * 4 > len(sample)


def folders(values: Iterable[str]) -> dict[str, list[str]]:
    """For each value, the folders that hold it, outermost first, below the one that holds all.

    Where a path only opens its value, its file counts as a folder too.
    """
    paths = {value: _path(text_of(value)) for value in values if value.startswith('"')}
    common = os.path.commonprefix(list(paths.values()))  # noqa: RUF071 It is cut at a folder.
    depth = len(_FOLDER_END.findall(common))
    root = common[: max(common.rfind("/"), common.rfind("\\")) + 1] or "./"

    def holders(path: str) -> list[str]:
        ends = [found.end() for found in _FOLDER_END.finditer(path)][depth : depth + _LEVELS]
        inside = [path[:end] for end in ends] + [path[:-1]] * path.endswith(":")
        return inside or [f"{root}*"]

    return {value: holders(path) for value, path in paths.items()}


def _path(text: str) -> str:
    """The path with which `text` opens, with a colon after it if more follows."""
    found = _FILE_OF_LINE.match(text := text.lstrip("[(\"'"))
    return text[: found.end() + 1] if found else text


def by_folder(values: Counter[str]) -> list[tuple[str, int]]:
    """How many paths lie in or below each folder: the outermost first, and then the fullest."""
    counts: Counter[tuple[int, str]] = Counter()
    for value, holders in folders(values).items():
        for place in enumerate(holders):
            counts[place] += values[value]
    in_order = sorted(counts.items(), key=lambda entry: (entry[0][0], -entry[1]))
    return [(folder, count) for (_, folder), count in in_order]
