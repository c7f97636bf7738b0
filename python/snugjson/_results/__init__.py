"""Work out the short forms of tool results under a policy, one model step at a time.

An unexpected error in one result gives a "failed" notice, not an exception.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._notice import Notice
from .._policy import Policy
from .._policy.sizes import byte_limit
from .._wire.payload import Edit
from .content import bytes_at_most, replacement
from .first_forms import FirstForms
from .form import Form
from .planner import Hint, Planner, Step

__all__ = ["Hint", "Plan", "plan_step", "plan_steps"]


class Plan(NamedTuple):
    """The edits to make, in document order, and what to tell of them."""

    edits: list[Edit]
    notices: list[Notice]


def plan_steps(
    steps: Iterable[Step],
    policy: Policy,
    *,
    hint: Hint | None = None,
    dry_run: bool = False,
) -> Plan:
    """Work out the edits for a whole conversation. A dry run gives only the notices."""
    steps = list(steps)
    ceiling = byte_limit(policy.batch_ceiling)
    planner = Planner(policy, ceiling, hint)
    plan = Plan([], [])
    if policy._store is None:
        all_forms = [
            () if _surely_fits(step, policy, ceiling) else planner.forms(step, planner.digest(step))
            for step in steps
        ]
    else:
        first_forms = FirstForms(planner, policy._store, steps)
        all_forms = first_forms.settle(dry_run=dry_run)
        if first_forms.error:
            plan.notices.append(Notice("store_failed", error=first_forms.error))

    first_index = 0
    for step, forms in zip(steps, all_forms, strict=True):
        if forms:
            _add_step(plan, step, forms, first_index, ceiling)
        first_index += len(step)
    return Plan([], plan.notices) if dry_run else plan


def plan_step(step: Step, policy: Policy, ceiling: int) -> Plan:
    """Work out the edits for one step under a ceiling of its own, with no cache and no store."""
    plan = Plan([], [])
    _add_step(plan, step, Planner(policy, ceiling, None).fit_step(step), 0, ceiling)
    return plan


def _surely_fits(step: Step, policy: Policy, ceiling: int) -> bool:
    """Most steps are too small for any limit, which is far cheaper to see than their rules."""
    bounds = [sum(map(bytes_at_most, result.slots)) for result in step]
    return sum(bounds) <= ceiling and max(bounds, default=0) <= policy._sure_bytes


def _add_step(plan: Plan, step: Step, forms: Sequence[Form], first: int, ceiling: int) -> None:
    total = 0
    for index, (result, form) in enumerate(zip(step, forms, strict=True), first):
        total += form.bytes_after
        for slot, short in zip(result.slots, form.shorts, strict=True):
            if short is not None:
                plan.edits.append((slot, replacement(slot, short)))
        call = result.call
        if form.error:
            plan.notices.append(Notice("failed", call.name, call.id, index, error=form.error))
        elif form.limit:
            figures = (form.bytes_before, form.bytes_after, form.limit, form.limit_value)
            plan.notices.append(Notice("trimmed", call.name, call.id, index, *figures))
    if total > ceiling:
        plan.notices.append(
            Notice(
                "over_ceiling",
                index=first,
                bytes_before=sum(form.bytes_before for form in forms),
                bytes_after=total,
                limit="batch_ceiling",
                limit_value=ceiling,
            )
        )
