"""The names and commands of known.toml."""

import re
import tomllib
from pathlib import Path

_KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TOOLS: dict[str, list[str]] = _KNOWN["tools"]
COMMANDS = {
    kind: re.compile(f"(?:{'|'.join(patterns)})(?: |$)", re.ASCII | re.IGNORECASE)
    for kind, patterns in _KNOWN["commands"].items()
}
