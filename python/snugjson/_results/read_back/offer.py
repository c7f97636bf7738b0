"""Decide from a request's tools whether its model can read back, and let it.

Nothing else counts. A provider caches the tools ahead of the messages, and ties signed thinking to
them, so the choice can change only in a request that has lost both already.
"""

import tomllib
from collections.abc import Sequence
from pathlib import Path as FilePath
from typing import NamedTuple

from ..._policy import READ_BACK_TOOL
from ..._policy.names import is_read_back
from ..._policy.verbatim import Abilities, abilities_of
from ..._wire.payload import Edit, Path
from ..._wire.tools import (
    TOOLS_ITEM,
    Tool,
    ToolList,
    allow_list,
    has_cached_tools,
    is_continued,
    tool_lists,
)
from ..hint import Hint, hint_for
from .tool import PARAMETERS, STRICT_PARAMETERS, STUB_DESCRIPTION

_CLIENTS = tomllib.loads(FilePath(__file__).with_name("clients.toml").read_text(encoding="utf-8"))
# A client with this tool lists a deferred tool only once the model has found it.
_CLIENT_SIDE_SEARCH = "ToolSearch"


class Offer(NamedTuple):
    """What follows from the tools of one conversation.

    Attributes:
        abilities: What they tell of its results.
        hint: Names the read-back tool in notices, if a call of it can succeed.
        edits: What defines that tool, and allows it.
        answers_calls: Whether the client lacks a tool of that name, so that a page takes the place
            of its result for a call.
        reports_misses: Whether that holds too for a call whose original is gone. Otherwise the
            client may have answered with a tool that this request does not list.
    """

    abilities: Abilities
    hint: Hint | None = None
    edits: Sequence[Edit] = ()
    answers_calls: bool = False
    reports_misses: bool = False


def offer_for(body: object, history: Path, mode: str) -> Offer:
    """Apply a policy's `read_back` to the conversation that lies at `history`."""
    lists = tool_lists(body, history)
    listed = [tool for tools in lists for tool in tools.tools()]
    names = {tool.name for tool in listed}
    tools = [tool for tool in listed if not (tool.is_deferred and _CLIENT_SIDE_SEARCH in names)]
    has_originals = not is_continued(body, history)
    offer = Offer(abilities_of(tools, is_continued=not has_originals))
    if mode == "off":
        return offer

    hint = hint_for if has_originals else None
    allowed = allow_list(body, history)
    is_name_free = mode != "client" and READ_BACK_TOOL not in names
    offer = offer._replace(answers_calls=is_name_free, reports_misses=mode == "gateway")
    has_stub = any(map(_is_stub, tools))
    if mode == "client" or (has_stub and (mode == "auto" or not is_name_free)):
        is_allowed = allowed is None or any(map(is_read_back, allowed.names()))
        return offer._replace(hint=hint if is_allowed else None)

    home = next((one for one in lists if one.has_room and any(one.tools())), None)
    goes_on = mode == "gateway" or _is_known_client(tools, lists)
    if not (is_name_free and goes_on and home) or has_cached_tools(body, history):
        return offer._replace(hint=hint if has_stub and allowed is None else None)
    schema = STRICT_PARAMETERS if home.is_strict else PARAMETERS
    edits = [home.add(Tool(READ_BACK_TOOL, STUB_DESCRIPTION, schema))]
    # A client narrows the list from turn to turn. Leaving the tool out would change old notices.
    if allowed and hint:
        edits.append(allowed.add(READ_BACK_TOOL))
    return offer._replace(hint=hint, edits=edits, reports_misses=True)


def _is_stub(tool: Tool) -> bool:
    """Know it by its description, or by the name under which the manual has it installed."""
    if not tool.name.endswith(READ_BACK_TOOL):
        return False
    server = tool.name.removesuffix(READ_BACK_TOOL).rstrip("_./:-")
    return STUB_DESCRIPTION in tool.description or server.endswith("snugjson")


def _is_known_client(tools: Sequence[Tool], lists: Sequence[ToolList]) -> bool:
    names = {tool.name for tool in tools}
    if any(one.path[-3:-2] == ("input",) for one in lists):
        names.add(TOOLS_ITEM)
    for client in _CLIENTS.values():
        telling, others = (len(names.intersection(client[key])) for key in ("telling", "tools"))
        if telling and others and telling + others >= client["least"]:
            return True
    return False
