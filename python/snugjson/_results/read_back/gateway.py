"""Answer a model's calls of the tool inside a request, which holds the originals.

An answer takes the place of the client's result for the call. It is made from what precedes it
alone, so every later request gets the same one with no state kept.
"""

import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ... import _backend
from ..._api.build import engine_for
from ..._api.query import parse_arguments
from ..._notice import Notice
from ..._policy import READ_BACK_TOOL, Policy, rule_for
from ..._policy.names import is_read_back
from ..._wire import History
from ..._wire.call import ToolResult
from ..._wire.payload import Edit, Slot, dump_json
from ..._wire.span import Document, Span, is_text, opened
from ..._wire.tools import Tool, as_result, success_edits, tool_lists
from ..appended import split_appended
from ..content import decoded, holds_json
from . import UNKNOWN_REF, contents_of, read_content, ref_in, ref_of
from .tool import DESCRIPTION, PARAMETERS, PLACEHOLDER, PLACEHOLDER_START, arguments_in

_TOOL = Tool(READ_BACK_TOOL, DESCRIPTION, PARAMETERS)
# Any tool's output can forge placeholders, and each costs a pass over an original.
_MAX_PAGES_IN_A_RESULT = 8
# Escaping makes a page longer by a share that only trying shows.
_MAX_TRIES = 4


class Answered(NamedTuple):
    """A conversation with its calls of the tool answered.

    Attributes:
        steps: Its results as they are to be planned, with the answers in their slots.
        edits: What puts the answers and the tool's definition into the request.
        notices: One for each answer that an unexpected error prevented.
        has_tool: Whether notices may name the tool. They may not if its name is taken.
    """

    steps: list[list[ToolResult]]
    edits: list[Edit]
    notices: list[Notice]
    has_tool: bool


def answer_calls(body: object, history: History, policy: Policy) -> Answered:
    """Do what the policy's `read_back` asks for one conversation of a request."""
    edits: list[Edit] = []
    is_gateway_tool, has_tool = False, True
    if policy.read_back == "gateway":
        lists = tool_lists(body, history.path)
        own = next(filter(None, (tools.find(READ_BACK_TOOL) for tools in lists)), None)
        is_gateway_tool = own is None
        has_tool = own is None or own.get("description") == DESCRIPTION
        if is_gateway_tool and lists:
            edits.append(lists[0].add(_TOOL))

    answered = Answered([], edits, [], has_tool)
    originals = _Originals(policy)
    for step in history.steps:
        results = list(step)
        for index, result in enumerate(step):
            call = result.call
            try:
                if is_gateway_tool and call.name == READ_BACK_TOOL:
                    slots = _replaced(result, originals.page(call.arguments))
                    edits += success_edits(body, result.path)
                else:
                    slots = _filled(result, originals, policy)
            except Exception as error:
                answered.notices.append(
                    Notice("failed", call.name, call.id, error=type(error).__name__)
                )
                continue
            if slots is not result.slots:
                sent = set(map(id, result.slots))
                edits += [_edit(slot) for slot in slots if id(slot) not in sent]
                results[index] = result._replace(slots=slots, unfilled=result.slots)
        originals.add(results)
        answered.steps.append(results)
    return answered


class _Originals:
    """The results so far. They are read for their refs newest first, and only as far as needed."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._unread: list[ToolResult] = []
        self._by_ref: dict[str, tuple[ToolResult, bytes]] = {}

    def add(self, step: list[ToolResult]) -> None:
        self._unread += step

    def page(self, given: object, budget: int | None = None) -> str:
        """Answer one call, given its arguments as an object or as JSON."""
        arguments = parse_arguments(given)
        if not isinstance(arguments, Mapping):
            return "Could not read that: the arguments must be a JSON object with a ref."
        ref = ref_in(arguments)
        while ref not in self._by_ref and self._unread:
            # A result that is no JSON was not cut, so no notice gave it a ref.
            with suppress(TypeError, ValueError):
                for content in contents_of(result := self._unread.pop()):
                    digest = _backend.core.digest(content)
                    self._by_ref.setdefault(ref_of(content), (result, digest))
        if ref not in self._by_ref:
            return UNKNOWN_REF

        policy = self._policy
        result, digest = self._by_ref[ref]
        # A ref is too short to keep tenants apart, so the key has the whole digest.
        call = _backend.core.digest(ascii((result.call.name, budget, arguments)))
        key = (policy._fingerprint, digest, call)
        page: str | None = policy._cache.get(key)
        if page is None:
            content = next(one for one in contents_of(result) if ref_of(one) == ref)
            page = read_content(content, result.call.name, policy, arguments, budget=budget)
            policy._cache.put(key, page, weight=sys.getsizeof(page))
        return page


def _replaced(result: ToolResult, page: str) -> list[Slot]:
    """Return slots with the page in place of what the client answered, but for what it appended."""
    slots, path = result.slots, result.path
    if not slots or not all(is_text(slot.value) for slot in slots):
        values = (opened(slot.value) for slot in slots)
        members = (
            member for value in values if isinstance(value, dict) for member in value.values()
        )
        appended = "".join(split_appended(text)[1] for text in members if isinstance(text, str))
        return [Slot(path, as_result(page + appended, path))]

    texts = [split_appended(opened(slot.value)) for slot in slots]
    last = max((index for index, (own, _) in enumerate(texts) if own.strip()), default=0)
    answer = slots[last]._replace(value=page + texts[last][1])
    match slots[0].path[len(path) :], answer.path[len(path) :]:
        # The text blocks before the last of the client's own go with it.
        case (int(first_block), *_), (int(last_block), "text") if last:
            start = slots[0].joined.start if slots[0].joined else first_block
            answer = answer._replace(joined=range(start, max(last_block + 1, answer.joined.stop)))
    return [answer, *slots[last + 1 :]]


def _filled(result: ToolResult, originals: _Originals, policy: Policy) -> list[Slot]:
    """Return slots with a page for each placeholder. The pages share one result's budget."""
    if not any(map(_may_hold_placeholder, result.slots)):
        return result.slots
    rule = rule_for(policy, result.call.name)
    texts = [decoded(slot).decode(errors="replace") for slot in result.slots]
    pages_left = min(sum(len(PLACEHOLDER.findall(text)) for text in texts), _MAX_PAGES_IN_A_RESULT)
    # A file that quotes a placeholder must arrive as it is.
    if not pages_left or (rule.verbatim and not is_read_back(result.call.name or "")):
        return result.slots
    around = sum(_size(PLACEHOLDER.sub("", split_appended(text)[0]), policy) for text in texts)
    room = max(max(rule.budget - around, rule.budget // 2) // pages_left, 1)

    slots = list(result.slots)
    for index, (slot, text) in enumerate(zip(result.slots, texts, strict=True)):
        is_json = holds_json(slot)
        fill = partial(_page_for, originals=originals, policy=policy, room=room, is_json=is_json)
        filled, pages = PLACEHOLDER.subn(fill, text, pages_left)
        if pages:
            value = Document(filled.encode(), opaque_depth=0).value() if is_json else filled
            slots[index] = slot._replace(value=value)
        if not (pages_left := pages_left - pages):
            break
    return slots


def _page_for(
    found: re.Match[str], *, originals: _Originals, policy: Policy, room: int, is_json: bool
) -> str:
    """Return what takes a placeholder's place. Inside a JSON string, that is escaped."""
    is_in_string = is_json or found.string.endswith('"', 0, found.start())
    budget = room
    for _ in range(_MAX_TRIES):
        page = originals.page(arguments_in(found), budget)
        if not is_in_string:
            return page
        escaped = dump_json(page).decode()[1:-1]
        if (size := _size(escaped, policy)) <= room:
            break
        budget = max(budget * room // size * 15 // 16, 1)
    return escaped


def _size(text: str, policy: Policy) -> int:
    return engine_for(1, policy.unit, policy.tokenizer, "auto", 0, (), (), None).size(text)


def _may_hold_placeholder(slot: Slot) -> bool:
    if isinstance(slot.value, Span):
        return slot.value.has(PLACEHOLDER_START)
    if isinstance(slot.value, str):
        return PLACEHOLDER_START in slot.value
    return PLACEHOLDER_START.encode() in decoded(slot)


def _edit(slot: Slot) -> Edit:
    return slot, decoded(slot) if holds_json(slot) else slot.value
