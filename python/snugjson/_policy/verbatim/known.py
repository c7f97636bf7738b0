"""The names and commands of known.toml."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..names import MAX_NAME_CHARS, bare_names, words_of

_KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

# What this many names say is remembered, since each request has the same tools.
MOST_NAMES = 1024
TOOLS: dict[str, list[str]] = _KNOWN["tools"]
COMMANDS = {
    kind: re.compile(f"(?:{'|'.join(patterns)})(?: |$)", re.ASCII | re.IGNORECASE)
    for kind, patterns in _KNOWN["commands"].items()
}
_LASTING_FILE = re.compile("|".join(TOOLS["lasting_files"]), re.ASCII)
# The text may be the first string of an object, or come after a client's mark of an error.
_RELAYS = re.compile(
    rb'\s*+(?:\{\s*+"\w++"\s*+:\s*+"|<\w*error>)?(?:error: )?(?:[^\n"\\]*?[.,)] )??(?:%b)'
    % "|".join(TOOLS["relaying_phrases"]).encode(),
    re.IGNORECASE,
)
_OPENING_BYTES = 512
# Cline puts what was said while a tool ran after its output.
_FEEDBACK = re.compile(rb"[Tt]he user [^\n]{0,80}:(?:\n|\\n)<feedback>")
_ENDING_BYTES = 4096
_LASTING_ENDINGS = tuple(f"_{ending}" for ending in TOOLS["lasting_endings"])
_ENDINGS = (*(f"_{ending}" for ending in TOOLS["endings"]), *_LASTING_ENDINGS)


def is_verbatim_tool(name: str) -> bool:
    """Tell whether a tool's name alone makes its results verbatim."""
    return _is_verbatim_tool(name[-MAX_NAME_CHARS:])


@lru_cache(maxsize=MOST_NAMES)
def _is_verbatim_tool(name: str) -> bool:
    return bare_names(name)[-1].lower() in TOOLS["names"] or words_of(name).endswith(_ENDINGS)


def is_prose_tool(name: str) -> bool:
    """Tell whether a tool's name makes its results verbatim unless they are records."""
    return name.lower() in TOOLS["prose_names"]


def is_lasting_tool(name: str) -> bool:
    """Tell whether a tool gives instructions, a plan or a person's words."""
    return name.lower() in TOOLS["lasting_names"] or words_of(name).endswith(_LASTING_ENDINGS)


def may_forward(name: str | None) -> bool:
    return "tool" in (name or "")[-MAX_NAME_CHARS:].lower()


def forwarded(name: str | None, arguments: object) -> tuple[str, Mapping[object, object]] | None:
    """Return the name and arguments of the call that a tool such as `call_tool` passes on."""
    if not isinstance(arguments, Mapping) or not may_forward(name):
        return None
    names = (arguments.get(key) for key in TOOLS["forwarded_names"])
    inner = (arguments.get(key) for key in TOOLS["forwarded_arguments"])
    called = next((it for it in names if isinstance(it, str)), None)
    given = next((it for it in inner if isinstance(it, Mapping)), None)
    return None if not called or given is None else (called[-MAX_NAME_CHARS:], given)


def names_lasting_file(arguments: object) -> bool:
    """Tell whether a call's arguments name a file of instructions, or a plan."""
    text = str(arguments).lower()
    return (".md" in text or "rules" in text) and _LASTING_FILE.search(text) is not None


def relays_a_person(result: bytes) -> bool:
    """Tell a result in which a client passes on what a person said to the call.

    Any page can open with such words, so they spare a result from ageing and lift no limit.
    """
    if _RELAYS.match(result, 0, _OPENING_BYTES):
        return True
    ending = result[-_ENDING_BYTES:]
    return b"</feedback>" in ending and _FEEDBACK.search(ending) is not None
