"""Tools' names, which gateways and clients put prefixes on."""

import re

READ_BACK_TOOL = "read_back"
# Providers allow 64 to 128 characters. The bound keeps matching cheap on any name.
MAX_NAME_CHARS = 256

_PREFIX_END = re.compile(r"__+|[./:]")
# Gemini CLI writes mcp_SERVER_TOOL, and takes the server's name to end at the first "_".
_GEMINI_PREFIX = re.compile(r"mcp_[^_]+_(?!_)")
_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])")


def bare_names(name: str) -> list[str]:
    """Return a tool's name, then what is left of it after each prefix."""
    prefixes = (_GEMINI_PREFIX.match(name), *_PREFIX_END.finditer(name))
    return [name, *(name[end:] for end in sorted(prefix.end() for prefix in prefixes if prefix))]


def words_of(name: str) -> str:
    """Return a name in lower case, with "_" before each of its words."""
    return "_" + _WORD_BREAK.sub("_", name).lower()


def is_read_back(name: str) -> bool:
    return words_of(name).endswith(f"_{READ_BACK_TOOL}")
