"""Answer a model's calls of the tool inside a request, which holds the originals.

An answer takes the place of the client's result for the call. It is made from what precedes it
alone, so every later request gets the same one with no state kept.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from ..._api.query import parse_arguments
from ..._api.tighten import tighten
from ..._notice import Notice
from ..._policy import READ_BACK_TOOL, Policy, Prepared
from ..._policy.names import is_read_back
from ..._wire.call import ToolResult
from ..._wire.payload import Edit, Slot, dump_json
from ..._wire.raw_value import RawDocument, RawValue, is_text, opened
from ..._wire.tools import as_result, success_edits
from ..appended import split_appended
from ..content import decoded, holds_json
from . import Steps
from .offer import Offer
from .original import Originals, ref_in, size_of
from .tool import PLACEHOLDER, PLACEHOLDER_START, arguments_in

# Any tool's output can forge placeholders, and each costs a pass over an original.
_MAX_PAGES_IN_A_RESULT = 8


class Answered(NamedTuple):
    """A conversation with its calls of the tool answered.

    Attributes:
        steps: Its results as they are to be planned, with the answers in their slots.
        edits: What puts the answers into the request.
        notices: One for each answer that an unexpected error prevented.
        lacks_an_original: Whether a call named none that was found.
    """

    steps: Steps
    edits: list[Edit]
    notices: list[Notice]
    lacks_an_original: bool = False


def answer_calls(
    body: object,
    steps: Steps,
    offer: Offer,
    prepared: Prepared,
    earlier: Callable[[], Iterable[ToolResult]] = tuple,
) -> Answered:
    """Answer the calls in one conversation of a request, be they made to the stub or to no one.

    Args:
        earlier: Gives the results that precede `steps`, if a call needs them.
    """
    mode = prepared.policy.read_back
    if mode == "off" or not _may_get_any_page(steps, mode):
        return Answered(steps, [], [])
    answered_steps, edits, notices, lacks_an_original = [], [], [], False
    # A page is an original too, but the earlier ones are not made again to be looked at.
    originals = Originals(
        prepared, lambda: (one for one in earlier() if not _may_get_a_page(one, mode))
    )
    for step in steps:
        results = list(step)
        for index, result in enumerate(step):
            call = result.call
            try:
                if not _may_get_a_page(result, mode):
                    continue
                pages = _Pages(originals)
                if offer.answers_calls and call.name == READ_BACK_TOOL:
                    page = pages.page(call.arguments)
                    slots = result.slots
                    if offer.reports_misses or not pages.has_missed:
                        slots = _replaced(result, page)
                        edits += success_edits(body, result.path)
                else:
                    slots = _filled(result, pages, prepared)
            except Exception as error:
                notices.append(Notice("failed", call.name, call.id, error=type(error).__name__))
                continue
            lacks_an_original |= pages.has_missed
            if slots is not result.slots:
                sent = set(map(id, result.slots))
                edits += [_edit(slot) for slot in slots if id(slot) not in sent]
                source = b"" if pages.has_missed else b"".join(pages.sources)
                results[index] = result._replace(slots=slots, unfilled=result.slots, source=source)
        originals.add(results)
        answered_steps.append(results)
    return Answered(answered_steps, edits, notices, lacks_an_original)


class _Pages:
    """Gives the pages for one result.

    Attributes:
        sources: The digests of the originals that they are from, each once.
        has_missed: Whether a call named no original.
    """

    def __init__(self, originals: Originals) -> None:
        self.sources: dict[bytes, None] = {}
        self.has_missed = False
        self._originals = originals

    def page(self, given: object, budget: int | None = None) -> str:
        """Answer one call, given its arguments as an object or as JSON."""
        arguments = parse_arguments(given)
        if not isinstance(arguments, Mapping):
            self.has_missed = True
            return "Could not read that: the arguments must be a JSON object with a ref."
        if (original := self._originals.find(ref_in(arguments))) is None:
            self.has_missed = True
            return self._originals.unknown_ref()
        self.sources[original.digest] = None
        return original.page(arguments, budget)


def _may_get_any_page(steps: Steps, mode: str) -> bool:
    try:
        return any(_may_get_a_page(result, mode) for step in steps for result in step)
    except Exception:
        return True  # It is raised again for its own result, which gets the notice.


def _may_get_a_page(result: ToolResult, mode: str) -> bool:
    """Tell a call of the tool, and a result that may hold a placeholder.

    Most requests under "auto" have no stub, so a result is searched only if its call names one:
    as its tool, or in the script or the arguments by which another tool reaches it.
    """
    name, arguments = result.call.name or "", result.call.arguments
    if name == READ_BACK_TOOL:
        return True
    if mode == "auto" and READ_BACK_TOOL not in name:
        for text in arguments.values() if isinstance(arguments, dict) else (arguments,):
            if isinstance(text, str) and READ_BACK_TOOL in text:
                break
        else:
            return False
    return any(map(_may_hold_placeholder, result.slots))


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


def _filled(result: ToolResult, pages: _Pages, prepared: Prepared) -> list[Slot]:
    """Return slots with a page for each placeholder. The pages share one result's budget."""
    policy, rule = prepared.policy, prepared.rule_for(result.call.name)
    texts = [decoded(slot).decode(errors="replace") for slot in result.slots]
    pages_left = min(sum(len(PLACEHOLDER.findall(text)) for text in texts), _MAX_PAGES_IN_A_RESULT)
    # A file that quotes a placeholder must arrive as it is.
    if not pages_left or (rule.verbatim and not is_read_back(result.call.name or "")):
        return result.slots
    around = sum(size_of(PLACEHOLDER.sub("", split_appended(text)[0]), policy) for text in texts)
    room = max(max(rule.budget - around, rule.budget // 2) // pages_left, 1)

    slots = list(result.slots)
    for index, (slot, text) in enumerate(zip(result.slots, texts, strict=True)):
        is_json = holds_json(slot)
        fill = partial(_page_for, pages=pages, policy=policy, room=room, is_json=is_json)
        filled, count = PLACEHOLDER.subn(fill, text, pages_left)
        if count:
            value = RawDocument(filled.encode(), opaque_depth=0).value() if is_json else filled
            slots[index] = slot._replace(value=value)
        if not (pages_left := pages_left - count):
            break
    return slots


def _page_for(
    found: re.Match[str], *, pages: _Pages, policy: Policy, room: int, is_json: bool
) -> str:
    """Return what takes a placeholder's place. Inside a JSON string, that is escaped."""
    if not (is_json or found.string.endswith('"', 0, found.start())):
        return pages.page(arguments_in(found), room)

    def escaped(budget: int) -> str:
        return dump_json(pages.page(arguments_in(found), budget)).decode()[1:-1]

    return tighten(escaped, partial(size_of, policy=policy), room) or escaped(1)


def _may_hold_placeholder(slot: Slot) -> bool:
    if isinstance(slot.value, RawValue):
        return slot.value.has(PLACEHOLDER_START)
    if isinstance(slot.value, str):
        return PLACEHOLDER_START in slot.value
    return PLACEHOLDER_START.encode() in decoded(slot)


def _edit(slot: Slot) -> Edit:
    return slot, decoded(slot) if holds_json(slot) else slot.value
