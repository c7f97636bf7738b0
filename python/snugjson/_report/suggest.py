"""Derive a policy file from a report."""

import glob
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

from .._policy import Policy, rule_for
from .tally import Cost, Figures, Report
from .wording import counted, share, visible

# With fewer used values than this, losing none says too little to lower a budget.
_FEWEST_VALUES = 10
# A lower budget has to save this much more of a tool's tokens to be worth a rule.
_LEAST_GAIN_PERCENT = 5


class _Choice(NamedTuple):
    """The settings in which a tool should differ from the rest, why, and what they would do."""

    settings: dict[str, Any]
    reason: str
    cost: Cost


def suggest_policy(report: Report) -> str:
    """Return TOML: the given policy at the largest budget tried, with a rule where one pays."""
    base = replace(report.policy, budget=report.budgets[-1])
    defaults = _settings(replace(base, tools={}), None)
    policy = base
    reasons: dict[str, str] = {}
    saved = lost = 0
    # Shortest first, since a rule for `search` also covers `mcp__docs__search`, which then
    # needs a rule of its own.
    for name in sorted(report.tools, key=lambda name: (len(name or ""), name or "")):
        figures = report.tools[name]
        cost = figures.costs[base.budget]
        if name and name.isprintable():
            choice = _choose(figures, report.budgets)
            wanted = _settings(base, name) | choice.settings
            if _settings(policy, name) != wanted:
                rule = {k: v for k, v in wanted.items() if v != defaults[k]}
                key = glob.escape(name)
                extended = replace(policy, tools={**policy.tools, key: rule})
                # No rule can match a name that is far longer than providers allow.
                if _settings(extended, name) == wanted:
                    policy, reasons[key], cost = extended, choice.reason, choice.cost
        saved += cost.tokens_saved
        lost += cost.values_lost

    total = report.total
    outcome = [
        f"# On this recording it saves about {share(saved, total.tokens)} of the result tokens,",
        f"# and loses {lost:,} of {counted(total.values_used, 'used value')}.",
    ]
    return "\n".join([*(outcome if total.tokens else []), *_toml(policy, reasons), ""])


def _settings(policy: Policy, name: str | None) -> dict[str, Any]:
    """Return what applies to a tool, under the keys that a rule in a policy file has."""
    settings = rule_for(policy, name)._asdict()
    del settings["has_own_budget"]
    return settings


def _choose(figures: Figures, budgets: list[int]) -> _Choice:
    used, costs, largest = figures.values_used, figures.costs, budgets[-1]
    if figures.loses_much(largest):
        reason = f"Left whole, since {_effect(figures, largest)}. Try larger budgets."
        return _Choice({"verbatim": True}, reason, Cost())
    # Go down only while every budget on the way is safe: one that is safe by luck does not count.
    best = largest
    for budget in reversed(budgets):
        if used < _FEWEST_VALUES or figures.loses_much(budget):
            break
        gain = costs[budget].tokens_saved - costs[best].tokens_saved
        if 100 * gain >= _LEAST_GAIN_PERCENT * figures.tokens:
            best = budget
    if best == largest:
        return _Choice({}, "Keeps a rule for a shorter name from covering this tool.", costs[best])
    return _Choice({"budget": best}, f"{_effect(figures, best)}.", costs[best])


def _effect(figures: Figures, budget: int) -> str:
    cost = figures.costs[budget]
    saved, used = (
        share(cost.tokens_saved, figures.tokens),
        counted(figures.values_used, "used value"),
    )
    return f"{budget} saves {saved} and loses {cost.values_lost:,} of {used}"


def _toml(policy: Policy, reasons: Mapping[str, str]) -> Iterator[str]:
    plain = Policy()
    for key in (setting.name for setting in fields(policy)):
        value = getattr(policy, key)
        if key == "tools" or (key != "budget" and value == getattr(plain, key)):
            continue
        if key == "store":
            yield "# Copy `store` from your own policy. Its address may hold a password."
        else:
            yield f"{key} = {_toml_value(value)}"
    for name in sorted(policy.tools):
        yield ""
        if name in reasons:
            yield f"# {reasons[name]}"
        yield f"[tools.{_toml_value(name)}]"
        yield from (f"{key} = {_toml_value(value)}" for key, value in policy.tools[name].items())


def _toml_value(value: object) -> str:
    if isinstance(value, str):
        return '"' + visible(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
    if isinstance(value, tuple):
        return f"[{', '.join(map(_toml_value, value))}]"
    return str(value).lower()
