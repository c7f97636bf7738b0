"""Find the policy with the lowest bill, and write it as a file."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

from .._policy import Policy, rule_for
from .bill import price
from .replay import UNTRIMMED, Setting
from .tally import DEFAULT, Effect, Figures, Ledger, Report
from .wording import change, counted, money, share, visible

# With fewer used values than this, losing none says too little to lower a tool's budget.
_FEWEST_VALUES = 10
# Trimming, or one rule, has to take this share off the bill to be worth having.
_LEAST_GAIN = 0.01


class Suggestion(NamedTuple):
    """A policy file, and the bill that the recording has under it, and whether trimming pays."""

    toml: str
    total: float
    verdict: str


class _Candidate(NamedTuple):
    """A setting, the tools that differ from it, and the bill. UNTRIMMED leaves a tool whole."""

    setting: Setting
    by_tool: Mapping[str | None, Setting]
    total: float


def suggest(report: Report) -> Suggestion:
    """Choose the cheapest policy that trims, of those that the default does not beat."""
    plain = [_Candidate(s, {}, bill.total) for s, bill in report.bills.items() if s != UNTRIMMED]
    fitted = [_with_rules(report, one) for one in plain if not one.setting.history_budget]
    default = _effect(report, _Candidate(DEFAULT, {}, 0))

    def is_beaten(candidate: _Candidate) -> bool:
        effect = _effect(report, candidate)
        saves_less = effect.tokens_saved < default.tokens_saved
        return saves_less and effect.values_lost >= default.values_lost

    # Of equals the default wins, and then the first, which changes least.
    best = min(
        (candidate for candidate in (*plain, *fitted) if not is_beaten(candidate)),
        key=lambda candidate: (round(candidate.total, 9), candidate.setting != DEFAULT),
    )
    lines = [*_outcome(report, best), *_toml(*_policy(report, best)), ""]
    return Suggestion("\n".join(lines), best.total, _verdict(report, best))


def _with_rules(report: Report, base: _Candidate) -> _Candidate:
    """Give each tool in turn the setting that lowers the bill most, if that is worth a rule."""
    ledgers: defaultdict[str | None, list[Ledger]] = defaultdict(list)
    for ledger in report.ledgers:
        for name in set(ledger.tools):
            ledgers[name].append(ledger)

    def total(name: str, by_tool: Mapping[str | None, Setting]) -> float:
        candidate = base._replace(by_tool=by_tool)
        return sum(_price(report, ledger, candidate) for ledger in ledgers[name])

    best = base
    for name, figures in report.tools.items():
        if not name or not _can_have_rule(report.policy, name):
            continue
        if options := list(_options(report, figures, base.setting)):
            now = total(name, best.by_tool)
            gains = {
                option: now - total(name, {**best.by_tool, name: option}) for option in options
            }
            option = max(gains, key=gains.__getitem__)
            if gains[option] > _LEAST_GAIN * base.total:
                by_tool = {**best.by_tool, name: option}
                best = _Candidate(base.setting, by_tool, best.total - gains[option])
    return best


def _options(report: Report, figures: Figures, base: Setting) -> Iterator[Setting]:
    """Yield the settings that the recording gives a reason to try for a tool."""
    assert base.budget
    loses = figures.effects[base.budget].values_lost > 0
    for budget in sorted(figures.largest_forms, reverse=True):
        # A tool with a budget of its own no longer keeps its files and diffs whole.
        if figures.largest_forms[budget] > budget or budget == base.budget:
            continue
        if loses if budget > base.budget else figures.values_used >= _FEWEST_VALUES:
            yield Setting(budget)
    if loses:
        yield UNTRIMMED


def _price(report: Report, ledger: Ledger, candidate: _Candidate) -> float:
    fates = [
        ledger.trials[candidate.by_tool.get(name, candidate.setting)].fates[index]
        for index, name in enumerate(ledger.tools)
    ]
    definition = ledger.trials[candidate.setting].definition
    return price(ledger.turns, fates, definition, report.rates).total


def _effect(report: Report, candidate: _Candidate) -> Effect:
    """Return what a candidate saves and loses when results are first sent."""
    total = Effect()
    for name, figures in report.tools.items():
        if budget := candidate.by_tool.get(name, candidate.setting).budget:
            total.tokens_saved += figures.effects[budget].tokens_saved
            total.values_lost += figures.effects[budget].values_lost
    return total


def _verdict(report: Report, best: _Candidate) -> str:
    untrimmed = report.bills[UNTRIMMED].total
    costs = (
        f"The suggested policy costs {money(best.total, untrimmed)}, "
        f"against {money(untrimmed, untrimmed)} with no trimming."
    )
    if best.total >= untrimmed * (1 - _LEAST_GAIN):
        return f"Trimming would not pay on this recording. {costs}"
    verdict = f"Trimming would take {1 - best.total / untrimmed:.1%} off this bill. {costs}"
    if lost := _effect(report, best).values_lost:
        used = counted(report.total.values_used, "used value")
        verdict += f" That allows for reading back the {lost:,} of {used} that its budgets cut."
    return verdict


def _outcome(report: Report, best: _Candidate) -> Iterator[str]:
    untrimmed, total = report.bills[UNTRIMMED].total, report.total
    if total.tokens:
        effect = _effect(report, best)
        yield (
            f"# On this recording its bill is {money(best.total, untrimmed)}, "
            f"{change(best.total, untrimmed)} against no trimming."
        )
        yield (
            f"# Its budgets save {share(effect.tokens_saved, total.tokens)} of the result tokens, "
            f"and lose {effect.values_lost:,} of {counted(total.values_used, 'used value')}."
        )


def _can_have_rule(policy: Policy, name: str) -> bool:
    """No rule can match a name that is far longer than providers allow."""
    trial = replace(policy, tools={glob.escape(name): {"keep": ["x"]}}, keep=(), store=None)
    return name.isprintable() and bool(rule_for(trial, name).keep)


def _policy(report: Report, best: _Candidate) -> tuple[Policy, dict[str, str]]:
    """Return the given policy with a candidate's settings, and the reason for each new rule."""
    assert best.setting.budget
    policy = base = replace(report.policy, **best.setting._asdict())
    defaults = _settings(replace(base, tools={}), None)
    reasons: dict[str, str] = {}
    # Shortest first, since a rule for `search` also covers `mcp__docs__search`, which then
    # needs a rule of its own.
    for name in sorted(filter(None, report.tools), key=lambda name: (len(name), name)):
        wanted = _settings(base, name)
        reason = "Keeps a rule for a shorter name from covering this tool."
        if name in best.by_tool:
            own = best.by_tool[name].budget
            wanted |= {"budget": own} if own else {"verbatim": True}
            reason = _reason(report.tools[name], base.budget, own)
        if _settings(policy, name) != wanted and _can_have_rule(policy, name):
            rule = {key: value for key, value in wanted.items() if value != defaults[key]}
            policy = replace(policy, tools={**policy.tools, glob.escape(name): rule})
            reasons[glob.escape(name)] = reason
    return policy, reasons


def _settings(policy: Policy, name: str | None) -> dict[str, Any]:
    """Return what applies to a tool, under the keys that a rule in a policy file has."""
    rule = rule_for(policy, name)
    keys = ("budget", "size_threshold", "keep", "drop", "verbatim")
    return {key: getattr(rule, key) for key in keys}


def _reason(figures: Figures, budget: int, own: int | None) -> str:
    effect = figures.effects[own or budget]
    saved = share(effect.tokens_saved, figures.tokens)
    lost = f"{effect.values_lost:,} of {counted(figures.values_used, 'used value')}"
    if own:
        return f"{own} saves {saved} and loses {lost}."
    return f"Cheaper whole, since {budget} loses {lost}."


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
