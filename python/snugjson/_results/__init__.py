"""Work out the short forms of tool results under a policy, one model step at a time.

An unexpected error in one result gives a "failed" notice, not an exception.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from .._notice import Notice
from .._policy import Policy, Prepared, prepare
from .._policy.verbatim import Abilities
from .._wire.payload import Edit
from .content import replacement
from .first_sent import FirstSent
from .hint import Hint
from .history import Ageing, Trail
from .short import Short
from .step_fitter import Step, StepFitter

__all__ = ["Changes", "Conversation", "Hint", "plan_conversations", "plan_step", "plan_steps"]

_NO_TOOLS = Abilities()


class Conversation(NamedTuple):
    """The steps of one history, and what its request tells of them.

    Attributes:
        hint: Names the tool with which the model can read back, if it has one.
        abilities: What its other tools can do.
        trail: For `history_budget`, where the steps are only the new ones or more will follow.
    """

    steps: Sequence[Step]
    hint: Hint | None = None
    abilities: Abilities = _NO_TOOLS
    trail: Trail | None = None


class Changes(NamedTuple):
    """The edits to make, in document order, and what to tell of them."""

    edits: list[Edit]
    notices: list[Notice]


def plan_conversations(
    conversations: Iterable[Conversation],
    prepared: Prepared,
    *,
    dry_run: bool = False,
    first_index: int = 0,
) -> Changes:
    """Work out the edits for a request. A dry run gives only the notices.

    Args:
        first_index: How many of the request's results precede these.
    """
    steps: list[tuple[StepFitter, Step]] = []
    histories: list[tuple[StepFitter, Sequence[Step], Trail | None]] = []
    for conversation in conversations:
        fitter = StepFitter(prepared, conversation.hint, conversation.abilities)
        steps += [(fitter, step) for step in conversation.steps]
        histories.append((fitter, conversation.steps, conversation.trail))

    changes = Changes([], [])
    if prepared.store is None:
        all_shorts = [
            () if fitter.surely_fits(step) else fitter.shorts(step, fitter.digest(step))
            for fitter, step in steps
        ]
    else:
        first_sent = FirstSent(prepared.store, steps)
        all_shorts = first_sent.settle(dry_run=dry_run)
        if first_sent.error:
            changes.notices.append(Notice("store_failed", error=first_sent.error))

    in_order = iter(all_shorts)
    for fitter, history, trail in histories:
        sent: Sequence[Sequence[Short]] = list(islice(in_order, len(history)))
        notices = []
        if prepared.policy.history_budget:
            ageing = Ageing(fitter, history, sent, first_index, trail)
            sent, notices = ageing.shorts(), ageing.notices()
        for step, shorts in zip(history, sent, strict=True):
            if shorts:
                _add_step(changes, step, shorts, first_index, prepared.ceiling)
            first_index += len(step)
        changes.notices.extend(notices)
    return Changes([], changes.notices) if dry_run else changes


def plan_steps(
    steps: Iterable[Step],
    policy: Policy,
    *,
    hint: Hint | None = None,
    tools: Abilities = _NO_TOOLS,
    dry_run: bool = False,
) -> Changes:
    """`plan_conversations` for one history that an adapter has read itself."""
    conversation = Conversation(list(steps), hint, tools)
    return plan_conversations([conversation], prepare(policy), dry_run=dry_run)


def plan_step(step: Step, policy: Policy, ceiling: int) -> Changes:
    """Work out the edits for one step under a ceiling of its own, with no cache and no store."""
    changes = Changes([], [])
    shorts = StepFitter(prepare(policy), None, _NO_TOOLS, ceiling).fit_step(step)
    _add_step(changes, step, shorts, 0, ceiling)
    return changes


def _add_step(
    changes: Changes, step: Step, shorts: Sequence[Short], first: int, ceiling: int
) -> None:
    total = 0
    for index, (result, short) in enumerate(zip(step, shorts, strict=True), first):
        total += short.bytes_after
        for slot, content in zip(result.slots, short.contents, strict=True):
            if content is not None:
                changes.edits.append((slot, replacement(slot, content)))
        call = result.call
        if short.error:
            changes.notices.append(Notice("failed", call.name, call.id, index, error=short.error))
        elif short.limit:
            figures = (short.bytes_before, short.bytes_after, short.limit, short.limit_value)
            changes.notices.append(Notice("trimmed", call.name, call.id, index, *figures))
    if total > ceiling:
        changes.notices.append(
            Notice(
                "over_ceiling",
                index=first,
                bytes_before=sum(short.bytes_before for short in shorts),
                bytes_after=total,
                limit="batch_ceiling",
                limit_value=ceiling,
            )
        )
