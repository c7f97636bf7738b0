"""What a server's list of tools tells of their results, and the tool that we add to it."""

import hashlib
from collections.abc import Collection
from enum import Enum, auto
from functools import cached_property

from mcp_types import Tool, ToolAnnotations

from .._policy import READ_BACK_TOOL
from .._policy.verbatim import Abilities, abilities_of
from .._results.read_back import DESCRIPTION, PARAMETERS
from .._wire import tools as wire

# MCP Apps, its earlier spelling, and OpenAI's Apps SDK.
_APP_KEYS = ("ui", "ui/resourceUri", "openai/outputTemplate")
_NAME_DIGITS = 6


class Audience(Enum):
    """Who gets a tool's results. An app is code, which draws them and needs them whole."""

    MODEL = auto()
    MODEL_AND_APP = auto()
    APP = auto()

    @classmethod
    def of(cls, meta: object) -> "Audience":
        """Judge a tool by its `_meta`."""
        if not isinstance(meta, dict) or not any(map(meta.get, _APP_KEYS)):
            return cls.MODEL
        visibility = meta["ui"].get("visibility") if isinstance(meta.get("ui"), dict) else None
        is_hidden = isinstance(visibility, list) and "model" not in visibility
        return cls.APP if is_hidden else cls.MODEL_AND_APP


class ServerTools:
    """The tools that one server has been seen to have."""

    def __init__(self) -> None:
        self._declared: dict[str, wire.Tool] = {}
        self._audiences: dict[str, Audience] = {}

    def add(self, name: str, schema: object, meta: object) -> None:
        declared = wire.Tool(name, schema=schema if isinstance(schema, dict) else None)
        self._declared[name] = declared
        self._audiences[name] = Audience.of(meta)
        vars(self).pop("abilities", None)

    @property
    def names(self) -> Collection[str]:
        return self._declared.keys()

    @cached_property
    def abilities(self) -> Abilities:
        return abilities_of(self._declared.values(), is_partial=True)

    def audience(self, name: str | None) -> Audience:
        return self._audiences.get(name or "", Audience.MODEL)

    def free_name(self) -> str:
        """Name a read-back tool for this server alone, and the same after a restart.

        Some clients refuse two servers that share a tool's name. Servers that they accept have no
        tool in common, so a name that is made from one of the tools is not shared either.
        """
        name = seed = min(self.names, default="")
        while name == seed or name in self.names:
            digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
            name = f"snug_{digest[:_NAME_DIGITS]}_{READ_BACK_TOOL}"
        return name


def read_back_tool(name: str, description: str = DESCRIPTION) -> Tool:
    # Clients ask the user before each call of a tool that does not say this.
    annotations = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    return Tool(
        name=name, description=description, input_schema=PARAMETERS, annotations=annotations
    )
