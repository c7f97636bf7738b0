"""What a request's tools tell of its results."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, Protocol

from ..names import MAX_NAME_CHARS, bare_names, words_of
from .known import MOST_NAMES, TOOLS, is_prose_tool, is_verbatim_tool
from .reads import may_read_files, path_arguments
from .shell import COMMAND_KEYS, Prints

_FETCHING = frozenset(TOOLS["fetching_words"])
_REPLACING = frozenset(TOOLS["replacing_words"])
_VERBS = _FETCHING | _REPLACING
_NOT_NOUNS = _VERBS | frozenset(TOOLS["qualifying_words"])
_CONTENT = frozenset(TOOLS["content_arguments"])
_SHELLS = frozenset(TOOLS["shell_words"])
_SCALARS = ("string", "integer", "number", "boolean")


class Declared(Protocol):
    """A tool as a request declares it."""

    @property
    def name(self) -> str: ...
    @property
    def schema(self) -> dict[str, Any] | None: ...
    @property
    def is_for_code(self) -> bool: ...


class Abilities(NamedTuple):
    """What the model can do with the tools that it has.

    Attributes:
        replaced: The things, such as "workflow", that a tool replaces with the model's copy.
        unseen: What a call may have printed, if the request holds only its result.
        edits_files: Whether a tool can change a file.
        paths: The arguments by which the tools name a file to write.
    """

    replaced: frozenset[str] = frozenset()
    unseen: Prints = Prints.UNKNOWN
    edits_files: bool = False
    paths: frozenset[str] = frozenset()

    def prints_of(self, name: str) -> Prints | None:
        """Judge a tool that fetches what another replaces. Return None for any other."""
        if not self.replaced:
            return None
        verbs, noun = _verbs_and_noun(name[-MAX_NAME_CHARS:])
        if noun not in self.replaced or verbs.isdisjoint(_FETCHING):
            return None
        is_plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
        return Prints.DOCUMENTS if is_plural else Prints.DOCUMENT


def abilities_of(
    tools: Iterable[Declared], *, is_continued: bool = False, is_partial: bool = False
) -> Abilities:
    """Judge a request's tools.

    Args:
        is_continued: Whether the provider holds the earlier messages, and perhaps the tools too.
        is_partial: Whether the model has other tools as well, of which one may change files.
    """
    tools = list(tools)
    named = [(tool, *_verbs_and_noun(tool.name[-MAX_NAME_CHARS:])) for tool in tools]
    replaced = frozenset(
        noun for tool, verbs, noun in named if noun and verbs & _REPLACING and _takes_content(tool)
    )
    paths = [it for tool in tools if (it := path_arguments(tool.name, tool.schema)) is not None]
    # A shell changes files too, though no argument of it names one.
    edits_files = is_partial or bool(paths) or any(is_shell_tool(tool.name) for tool in tools)
    known = Abilities(replaced, edits_files=edits_files, paths=frozenset().union(*paths))
    if any(tool.is_for_code for tool in tools) or (
        tools and all(is_verbatim_tool(tool.name) for tool in tools)
    ):
        return known._replace(unseen=Prints.FILE)
    may_read = any(_may_read_files(tool) or known.prints_of(tool.name) for tool in tools)
    may_read = may_read or (known.edits_files and any(may_read_files(tool.name) for tool in tools))
    if may_read or (is_continued and not tools):
        return known._replace(unseen=Prints.PERHAPS_FILE)
    return known._replace(unseen=Prints.OTHER) if tools else known


def is_shell_tool(name: str) -> bool:
    return _has_shell_word(name[-MAX_NAME_CHARS:])


@lru_cache(maxsize=MOST_NAMES)
def _has_shell_word(name: str) -> bool:
    return not _SHELLS.isdisjoint(words_of(name).split("_"))


@lru_cache(maxsize=MOST_NAMES)
def _verbs_and_noun(name: str) -> tuple[frozenset[str], str]:
    """`get_dashboard_by_uid` and `dashboard_update` both have the noun "dashboard"."""
    # In `dashboards.get`, what looks like a prefix is the noun.
    for bare in reversed(bare_names(name)[-2:]):
        words = list(takewhile(lambda word: word not in ("by", "for"), words_of(bare).split("_")))
        if nouns := [word for word in words if word and word not in _NOT_NOUNS]:
            return _VERBS.intersection(words), nouns[-1]
    return frozenset(), ""


def _takes_content(tool: Declared) -> bool:
    """A tool whose arguments are a few scalars changes some fields, and replaces nothing."""
    properties = (tool.schema or {}).get("properties")
    if not isinstance(properties, dict) or not properties:
        return True
    return any(
        not (isinstance(schema, dict) and schema.get("type") in _SCALARS)
        or not _CONTENT.isdisjoint(words_of(str(name)[-MAX_NAME_CHARS:]).split("_"))
        for name, schema in properties.items()
    )


def _may_read_files(tool: Declared) -> bool:
    name, properties = tool.name[-MAX_NAME_CHARS:], (tool.schema or {}).get("properties")
    takes_command = isinstance(properties, dict) and any(key in properties for key in COMMAND_KEYS)
    return takes_command or is_verbatim_tool(name) or is_prose_tool(name) or is_shell_tool(name)
