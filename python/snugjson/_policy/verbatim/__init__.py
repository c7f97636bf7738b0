"""Recognise the results that the budget must not cut.

They are files and diffs, which an agent edits from; instructions; a person's words; and the
reports of sub-agents. A tool's name can settle it. Otherwise the call and the result both count.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_

from ..names import MAX_NAME_CHARS, words_of
from .known import TOOLS, is_prose_tool, is_verbatim_tool
from .program import program_prints
from .shapes import is_file_or_diff, is_listing, is_records
from .shell import Prints, script_prints, shell_prints

__all__ = ["call_prints", "is_prose_tool", "is_verbatim_tool", "verbatim_parts"]

_TELLING_WORDS = frozenset(TOOLS["telling_words"])


def call_prints(name: str | None, arguments: object) -> list[Prints]:
    """Judge a call by its parsed arguments. A program gets an entry for each thing it prints."""
    if isinstance(arguments, Mapping):
        is_view = arguments.get("command") == "view" and "path" in arguments
        if is_view or any(key in arguments for key in TOOLS["sub_agent_arguments"]):
            return [Prints.FILE]
    if name and is_prose_tool(name):
        return [Prints.PROSE]
    if isinstance(arguments, str):
        return program_prints(arguments) or [script_prints(arguments)]
    known = arguments if isinstance(arguments, Mapping) else {}
    return [shell_prints(known) if not name or _has_telling_word(name, known) else Prints.DATA]


def verbatim_parts(
    prints: Sequence[Prints], parts: Sequence[bytes], *, by_shape: bool
) -> list[bool]:
    """Tell for each part of a result whether it is verbatim.

    With `by_shape`, so is a diff or a numbered file whose call only might have given one.
    """
    # A program's result is a header and then one part for each thing that it printed.
    if len(prints) > 1 and len(parts) == len(prints) + 1:
        prints = [Prints.LITTLE, *prints]
    else:
        prints = [reduce(or_, prints)] * len(parts)
    return [
        _call_says_so(kinds, part) or (by_shape and kinds != Prints.DATA and is_file_or_diff(part))
        for kinds, part in zip(prints, parts, strict=True)
    ]


def _has_telling_word(name: str, arguments: Mapping[object, object]) -> bool:
    """Look in the name, and in the arguments' names and values, as in {"format": "diff"}."""
    texts = (text for text in (name, *arguments, *arguments.values()) if isinstance(text, str))
    words = (word for text in texts for word in words_of(text[-MAX_NAME_CHARS:]).split("_"))
    return not _TELLING_WORDS.isdisjoint(words)


def _call_says_so(prints: Prints, part: bytes) -> bool:
    if prints == Prints.PROSE:
        return not is_records(part)
    if prints == Prints.FILE | Prints.LISTING:
        return not is_listing(part)
    return prints == Prints.FILE
