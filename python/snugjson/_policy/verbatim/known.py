"""The names and commands of known.toml."""

import re
import tomllib
from pathlib import Path

from ..names import bare_names, words_of

_KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TOOLS: dict[str, list[str]] = _KNOWN["tools"]
COMMANDS = {
    kind: re.compile(f"(?:{'|'.join(patterns)})(?: |$)", re.ASCII | re.IGNORECASE)
    for kind, patterns in _KNOWN["commands"].items()
}
_LASTING_ENDINGS = tuple(f"_{ending}" for ending in TOOLS["lasting_endings"])
_ENDINGS = (*(f"_{ending}" for ending in TOOLS["endings"]), *_LASTING_ENDINGS)


def is_verbatim_tool(name: str) -> bool:
    """Tell whether a tool's name alone makes its results verbatim."""
    return bare_names(name)[-1].lower() in TOOLS["names"] or words_of(name).endswith(_ENDINGS)


def is_prose_tool(name: str) -> bool:
    """Tell whether a tool's name makes its results verbatim unless they are records."""
    return name.lower() in TOOLS["prose_names"]


def is_lasting_tool(name: str) -> bool:
    """Tell whether a tool gives instructions, a plan or a person's words."""
    return name.lower() in TOOLS["lasting_names"] or words_of(name).endswith(_LASTING_ENDINGS)


def names_lasting_file(arguments: object) -> bool:
    """Tell whether a call's arguments name a file of instructions, or a plan."""
    text = str(arguments).lower()
    return ".md" in text and ("/plans/" in text or any(map(text.count, TOOLS["lasting_files"])))
