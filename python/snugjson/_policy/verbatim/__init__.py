"""Recognise the results that the budget must not cut.

They are files and diffs, which an agent edits from; instructions; a person's words; and the
reports of sub-agents. A tool's name can settle it. Otherwise the call, the result and the request's
other tools all count.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_

from ..names import MAX_NAME_CHARS, words_of
from .abilities import Abilities, abilities_of, is_shell_tool
from .known import (
    TOOLS,
    forwarded,
    is_lasting_tool,
    is_prose_tool,
    is_verbatim_tool,
    may_forward,
    names_lasting_file,
    relays_a_person,
)
from .program import program_prints
from .reads import may_read_files, read_prints
from .shapes import (
    is_file_or_diff,
    is_laid_out,
    is_list,
    is_listing,
    is_log,
    is_records,
    is_report,
    is_source,
    unwrapped,
)
from .shell import Prints, script_prints, shell_prints

__all__ = [
    "Abilities",
    "abilities_of",
    "call_prints",
    "forwarded",
    "is_lasting_tool",
    "is_prose_tool",
    "is_verbatim_tool",
    "may_forward",
    "names_lasting_file",
    "relays_a_person",
    "unseen_prints",
    "verbatim_pieces",
]

_TELLING_WORDS = frozenset(TOOLS["telling_words"])
_UNLESS_A_LIST = (Prints.DOCUMENT, Prints.DOCUMENTS, Prints.PERHAPS_FILE)


def call_prints(name: str | None, arguments: object, abilities: Abilities) -> list[Prints]:
    """Judge a call by its parsed arguments. A program gets an entry for each thing it prints."""
    if inner := forwarded(name, arguments):
        name, arguments = inner
        if is_verbatim_tool(name):
            return [Prints.READ]
    if isinstance(arguments, Mapping):
        is_view = arguments.get("command") == "view" and "path" in arguments
        if is_view or any(key in arguments for key in TOOLS["sub_agent_arguments"]):
            return [Prints.FILE]
    if name and is_prose_tool(name):
        return [Prints.PROSE]
    read = None
    if name and abilities.edits_files and isinstance(arguments, Mapping):
        read = read_prints(name, arguments, abilities.paths)
    if read is not Prints.READ and name and (fetched := abilities.prints_of(name)):
        return [fetched]
    if read:
        return [read]
    if isinstance(arguments, str):
        return program_prints(arguments) or [script_prints(arguments)]
    known = arguments if isinstance(arguments, Mapping) else {}
    return [shell_prints(known) if not name or _has_telling_word(name, known) else Prints.DATA]


def unseen_prints(name: str | None, abilities: Abilities) -> list[Prints]:
    """Judge a call that the request does not hold. Its result may still name its tool."""
    if not name:
        return [abilities.unseen]
    if is_shell_tool(name) or (abilities.edits_files and may_read_files(name)):
        return [Prints.PERHAPS_FILE]
    return call_prints(name, None, abilities)


def verbatim_pieces(
    prints: Sequence[Prints], pieces: Sequence[bytes], *, by_shape: bool
) -> list[bool]:
    """Tell for each piece of a result whether it is verbatim.

    With `by_shape`, so is what only looks like a file, a diff or a document to write back.
    """
    # A program's result is a header and then one piece for each thing that it printed.
    if len(prints) > 1 and len(pieces) == len(prints) + 1:
        prints = [Prints.LITTLE, *prints]
    else:
        prints = [reduce(or_, prints)] * len(pieces)
    # An MCP server sends a list as one block for each record.
    is_list_of_blocks = len(pieces) > 2 and all(map(is_records, pieces))
    by_shape &= not (is_list_of_blocks and prints[0] in _UNLESS_A_LIST)
    return [
        _call_says_so(kinds, piece) or (by_shape and _shape_says_so(kinds, piece))
        for kinds, piece in zip(prints, pieces, strict=True)
    ]


def _has_telling_word(name: str, arguments: Mapping[object, object]) -> bool:
    """Look in the name, and in the arguments' names and values, as in {"format": "diff"}."""
    for text in (*arguments, name, *arguments.values()):
        if isinstance(text, str) and (
            text in _TELLING_WORDS
            or not _TELLING_WORDS.isdisjoint(words_of(text[-MAX_NAME_CHARS:]).split("_"))
        ):
            return True
    return False


def _call_says_so(prints: Prints, piece: bytes) -> bool:
    if prints == Prints.PROSE:
        return not is_records(piece)
    if prints == Prints.FILE | Prints.LISTING:
        return not is_listing(unwrapped(piece))
    return prints == Prints.FILE


def _shape_says_so(prints: Prints, piece: bytes) -> bool:
    if prints in (Prints.DATA, Prints.READ):
        return prints == Prints.READ
    piece = unwrapped(piece)
    if prints in (Prints.DOCUMENT, Prints.DOCUMENTS):
        return not is_list(piece, or_holds_one=prints == Prints.DOCUMENTS)
    if Prints.PERHAPS_FILE in prints and Prints.OTHER not in prints:
        return not (is_list(piece, or_holds_one=True) or is_listing(piece) or is_log(piece))
    is_file = is_file_or_diff(piece) or is_source(piece)
    if prints == Prints.PERHAPS_READ:
        return is_file or not is_report(piece)
    return is_file or (prints == Prints.UNKNOWN and is_laid_out(piece))
