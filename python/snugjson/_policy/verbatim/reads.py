"""Tell a call that reads a file, by its arguments and the words of its tool's name.

No whole name is listed. The call must name a file and ask no question of it, and the request must
have a tool that can change files.
"""

import re
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..names import MAX_NAME_CHARS, bare_names, words_of
from .known import MOST_NAMES, TOOLS
from .shell import Prints

_READING = frozenset((*TOOLS["fetching_words"], *TOOLS["reading_words"]))
_WRITING = frozenset((*TOOLS["replacing_words"], *TOOLS["writing_words"]))
_WORKING = frozenset(TOOLS["working_words"])
_TEXTS = frozenset(TOOLS["text_words"])
_PATHS = frozenset(TOOLS["path_arguments"])
_QUESTIONS = frozenset(TOOLS["question_arguments"])
_ACTIONS = frozenset(TOOLS["action_arguments"])
# What a tool with no path among its arguments may write, as `write_file` or `str_replace_editor`.
_WRITTEN = frozenset(("file", "files", "str", "text"))
_LINKING = ("at", "by", "for", "from", "in", "of", "with")
_NO_MEANING = re.compile(r"|tool|v?\d+")
_SUFFIX = re.compile(r"\.([a-z][a-z0-9]{0,11})\Z|file\Z")
_MOST_ARGUMENTS = 32


class _Name(NamedTuple):
    """What a tool's name says.

    Attributes:
        reads, writes, works: Whether it has such a verb. To work is to search, list, run or so.
        nouns: Its other words, up to one such as "by".
    """

    reads: bool
    writes: bool
    works: bool
    nouns: tuple[str, ...]

    @property
    def gives_text(self) -> bool:
        """True of `get_file_text_by_path` and `file_contents`, and not of `get_file_problems`."""
        if self.writes or self.works or not self.nouns or self.nouns[-1] not in _TEXTS:
            return False
        return self.reads or _TEXTS.issuperset(self.nouns)


def may_read_files(name: str) -> bool:
    return _name(name[-MAX_NAME_CHARS:]).gives_text


def path_arguments(name: str, schema: Mapping[str, object] | None) -> list[str] | None:
    """Return the arguments that may name the file that a tool writes, or None if it writes none."""
    said = _name(name[-MAX_NAME_CHARS:])
    if not said.writes:
        return None
    properties = (schema or {}).get("properties")
    keys = list(map(str, properties)) if isinstance(properties, dict) else []
    if paths := list(filter(_is_path_argument, keys)):
        return paths
    return keys if not said.nouns or not _WRITTEN.isdisjoint(said.nouns) else None


def read_prints(name: str, arguments: Mapping[object, object], shared: Set[str]) -> Prints | None:
    """Judge a call that may read a file. Return None for any other.

    Args:
        shared: The arguments by which the request's tools name a file to write.
    """
    if len(arguments) > _MOST_ARGUMENTS:
        return None
    said, suffixes = _name(name[-MAX_NAME_CHARS:]), list(_suffixes(arguments, shared))
    if not suffixes or said.works:
        return None
    for key, value in arguments.items():
        if key in _ACTIONS and isinstance(value, str) and value.isidentifier():
            # One tool for all that is done to files says what in an argument.
            action = _name(value[-MAX_NAME_CHARS:])
            if action.reads or action.writes or action.works:
                said = action._replace(nouns=action.nouns or ("file",))
        elif value and not _QUESTIONS.isdisjoint(_words(str(key)[-MAX_NAME_CHARS:])):
            return None
    if said.writes or said.works or all(it in TOOLS["packed_suffixes"] for it in suffixes):
        return None
    is_data = all(suffix in TOOLS["data_suffixes"] for suffix in suffixes)
    if said.gives_text and (not is_data or _TEXTS.issuperset(said.nouns)):
        return Prints.READ
    if is_data or all(suffix is None for suffix in suffixes):
        return None
    is_json = any(suffix in TOOLS["json_suffixes"] for suffix in suffixes)
    return Prints.DOCUMENT if is_json else Prints.PERHAPS_READ


def _suffixes(arguments: Mapping[object, object], shared: Set[str]) -> Iterator[str | None]:
    """Yield the suffix of each path: "" for such as `Makefile`, and None for a likely folder."""
    for key, value in arguments.items():
        is_path = _is_path_argument(str(key))
        if not is_path and key not in shared:
            continue
        for path in value[:_MOST_ARGUMENTS] if isinstance(value, list) else [value]:
            if isinstance(path, Mapping):
                path = next((path[it] for it in path if _is_path_argument(str(it))), None)
            if isinstance(path, str) and path and not path.startswith(("http://", "https://")):
                found = _SUFFIX.search(path[-MAX_NAME_CHARS:].lower())
                if found or is_path:
                    yield (found[1] or "") if found else None


def _is_path_argument(key: str) -> bool:
    words = _words(key[-MAX_NAME_CHARS:])
    return bool(words) and (words[-1] in _PATHS or "".join(words[-2:]) in _PATHS)


@lru_cache(maxsize=MOST_NAMES)
def _words(name: str) -> tuple[str, ...]:
    """`pathInProject` is a path, so the words end before one such as "in"."""
    words = (word for word in words_of(name).split("_") if not _NO_MEANING.fullmatch(word))
    return tuple(takewhile(lambda word: word not in _LINKING, words))


@lru_cache(maxsize=MOST_NAMES)
def _name(name: str) -> _Name:
    words = _words(bare_names(name)[-1])
    reads, writes, works = (not verbs.isdisjoint(words) for verbs in (_READING, _WRITING, _WORKING))
    nouns = tuple(word for word in words if word not in _READING and word not in _WRITING)
    return _Name(reads, writes and not reads, works and not reads, nouns)
