"""Answer a model's calls of the tool inside a request, which holds the originals.

An answer takes the place of the client's result for the call. It is made from what precedes it
alone, so every later request gets the same one with no state kept.
"""

import hashlib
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
from ..._policy import READ_BACK_TOOL, Policy, Prepared
from ..._policy.names import is_read_back
from ..._wire.call import ToolResult
from ..._wire.payload import Edit, Slot, dump_json
from ..._wire.raw_value import RawDocument, RawValue, is_text, opened
from ..._wire.tools import as_result, success_edits
from ..appended import split_appended
from ..content import decoded, holds_json
from ..hint import REF_DIGITS
from . import UNKNOWN_REF, Steps, contents_of, read_content, ref_in, ref_of
from .offer import Offer
from .tool import PLACEHOLDER, PLACEHOLDER_START, arguments_in

# Any tool's output can forge placeholders, and each costs a pass over an original.
_MAX_PAGES_IN_A_RESULT = 8
# Escaping makes a page longer by a share that only trying shows.
_MAX_TRIES = 4


class Answered(NamedTuple):
    """A conversation with its calls of the tool answered.

    Attributes:
        steps: Its results as they are to be planned, with the answers in their slots.
        edits: What puts the answers into the request.
        notices: One for each answer that an unexpected error prevented.
    """

    steps: list[list[ToolResult]]
    edits: list[Edit]
    notices: list[Notice]


def answer_calls(body: object, steps: Steps, offer: Offer, prepared: Prepared) -> Answered:
    """Answer the calls in one conversation of a request, be they made to the stub or to no one."""
    answered = Answered([], [], [])
    originals = _Originals(prepared)
    for step in steps:
        results = list(step)
        for index, result in enumerate(step):
            call = result.call
            originals.sources.clear()
            try:
                if offer.answers_calls and call.name == READ_BACK_TOOL:
                    page = originals.page(call.arguments)
                    if not (offer.reports_misses or all(originals.sources)):
                        continue
                    slots = _replaced(result, page)
                    answered.edits.extend(success_edits(body, result.path))
                else:
                    slots = _filled(result, originals, prepared)
            except Exception as error:
                answered.notices.append(
                    Notice("failed", call.name, call.id, error=type(error).__name__)
                )
                continue
            if slots is not result.slots:
                sent = set(map(id, result.slots))
                answered.edits.extend(_edit(slot) for slot in slots if id(slot) not in sent)
                source = b"".join(originals.sources) if all(originals.sources) else b""
                results[index] = result._replace(slots=slots, unfilled=result.slots, source=source)
        originals.add(results)
        answered.steps.append(results)
    return answered


class _Originals:
    """The results so far. They are read for their refs newest first, and only as far as needed.

    Attributes:
        sources: The SHA-256 of the original of each page given, or b"" for one that was not found.
    """

    def __init__(self, prepared: Prepared) -> None:
        self.sources: list[bytes] = []
        self._prepared = prepared
        self._unread: list[ToolResult] = []
        self._by_ref: dict[str, tuple[ToolResult, bytes]] = {}

    def add(self, step: list[ToolResult]) -> None:
        self._unread += step

    def page(self, given: object, budget: int | None = None) -> str:
        """Answer one call, given its arguments as an object or as JSON."""
        arguments = parse_arguments(given)
        if not isinstance(arguments, Mapping):
            self.sources.append(b"")
            return "Could not read that: the arguments must be a JSON object with a ref."
        if (found := self._find(ref := ref_in(arguments))) is None:
            self.sources.append(b"")
            return UNKNOWN_REF

        result, digest = found
        self.sources.append(digest)
        prepared, tool = self._prepared, result.call.name
        # A ref is too short to keep tenants apart, so the key has the whole digest.
        key = (prepared.fingerprint, digest, _backend.core.digest(ascii((tool, budget, arguments))))
        page: str | None = prepared.cache.get(key)
        if page is None:
            content = next(one for one in contents_of(result) if ref_of(one) == ref)
            page = read_content(content, tool, prepared, arguments, budget=budget)
            prepared.cache.put(key, page, weight=sys.getsizeof(page))
        return page

    def _find(self, ref: str) -> tuple[ToolResult, bytes] | None:
        while ref not in self._by_ref and self._unread:
            # A result that is no JSON was not cut, so no notice gave it a ref.
            with suppress(TypeError, ValueError):
                for content in contents_of(result := self._unread.pop()):
                    digest = hashlib.sha256(content).digest()
                    self._by_ref.setdefault(digest.hex()[:REF_DIGITS], (result, digest))
        return self._by_ref.get(ref)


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


def _filled(result: ToolResult, originals: _Originals, prepared: Prepared) -> list[Slot]:
    """Return slots with a page for each placeholder. The pages share one result's budget."""
    if not any(map(_may_hold_placeholder, result.slots)):
        return result.slots
    policy, rule = prepared.policy, prepared.rule_for(result.call.name)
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
            value = RawDocument(filled.encode(), opaque_depth=0).value() if is_json else filled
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
    if isinstance(slot.value, RawValue):
        return slot.value.has(PLACEHOLDER_START)
    if isinstance(slot.value, str):
        return PLACEHOLDER_START in slot.value
    return PLACEHOLDER_START.encode() in decoded(slot)


def _edit(slot: Slot) -> Edit:
    return slot, decoded(slot) if holds_json(slot) else slot.value
