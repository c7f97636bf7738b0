"""Run recorded requests through `trim_request` at each budget, and add up what changes.

A recording repeats a conversation's history in every request. So no text is kept from one line to
the next: a line that uses a value also holds the result that it came from. Digests tell what has
been counted.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from .._api import count_tokens
from .._policy import Policy
from .._request import trim_request
from .conversation import Passage, Result, conversations, digest, find_results, text_of
from .losses import Loss, WorstLosses
from .recording import Line
from .values import Memory, Text

# The share of a tool's used values that a budget may lose before it is too small.
TOLERATED_PERCENT = 5
# Shared among the budgets. It spares trimming a result again for each line that repeats it.
_CACHE_BYTES = 32 * 1024**2


@dataclass(slots=True)
class Cost:
    """What one budget does to some results."""

    results_cut: int = 0
    tokens_saved: int = 0
    values_in_cut_results: int = 0
    values_lost: int = 0


@dataclass(slots=True)
class Figures:
    """Some results, and what each budget does to them."""

    results: int = 0
    tokens: int = 0
    values_used: int = 0
    costs: defaultdict[int, Cost] = field(default_factory=lambda: defaultdict(Cost))

    def loses_much(self, budget: int) -> bool:
        return 100 * self.costs[budget].values_lost > TOLERATED_PERCENT * self.values_used

    def __iadd__(self, other: Self) -> Self:
        self.results += other.results
        self.tokens += other.tokens
        self.values_used += other.values_used
        for budget, cost in other.costs.items():
            mine = self.costs[budget]
            mine.results_cut += cost.results_cut
            mine.tokens_saved += cost.tokens_saved
            mine.values_in_cut_results += cost.values_in_cut_results
            mine.values_lost += cost.values_lost
        return self


def total_of(parts: Iterable[Figures]) -> Figures:
    total = Figures()
    for part in parts:
        total += part
    return total


@dataclass(frozen=True)
class Report:
    """The findings on one recording.

    Attributes:
        policy: The policy that was given. Each of `budgets`, which rise, stood in for its own.
        tools: By name, with the most tokens first. None is for results whose call is unknown.
        bad_lines: Line numbers, by what is wrong with the lines.
    """

    policy: Policy
    budgets: list[int]
    requests: int
    tools: dict[str | None, Figures]
    worst: list[Loss]
    bad_lines: dict[str, list[int]]

    @cached_property
    def total(self) -> Figures:
        return total_of(self.tools.values())


def build_report(lines: Iterable[Line], policy: Policy, budgets: Sequence[int]) -> Report:
    tally = _Tally(policy, sorted(set(budgets)))
    for line in lines:
        tally.add(line)
    tools = dict(sorted(tally.tools.items(), key=lambda item: -item[1].tokens))
    return Report(
        policy, list(tally.policies), tally.requests, tools, tally.worst.ranked(), tally.bad_lines
    )


class _Request:
    """One line's body, trimmed at each budget if anything in it turns out to be new."""

    def __init__(self, line: Line, policies: dict[int, Policy]) -> None:
        self.line = line
        self.failed = False
        self._policies = policies

    def short_forms(self, result: Result) -> dict[int, str]:
        """Return a result's text under each budget that changes it."""
        forms = ((b, text_of(results[result.position])) for b, results in self._trimmed.items())
        return {budget: text for budget, text in forms if text != result.text}

    @cached_property
    def _trimmed(self) -> dict[int, Any]:
        results = {}
        for budget, policy in self._policies.items():
            trimmed = trim_request(self.line.body, policy)
            self.failed |= any(notice.kind == "failed" for notice in trimmed.notices)
            if trimmed.body is not self.line.body:
                results[budget] = find_results(trimmed.body)
        return results


class _Tally:
    def __init__(self, policy: Policy, budgets: list[int]) -> None:
        # What a store records is what gateways send from then on, and a report is only a trial.
        trial = replace(policy, store=None, cache_size=_CACHE_BYTES)
        self.policies = {budget: replace(trial, budget=budget) for budget in budgets}
        self.requests = 0
        self.tools: defaultdict[str | None, Figures] = defaultdict(Figures)
        self.worst = WorstLosses()
        self.bad_lines: dict[str, list[int]] = {}
        self._tokenizer = policy.tokenizer
        # Digests of the results, the model's turns and the used values that have been counted.
        self._seen: set[bytes] = set()
        self._values_by_result: defaultdict[bytes, Figures] = defaultdict(Figures)

    def add(self, line: Line) -> None:
        if problem := line.problem or self._count_request(line):
            self.bad_lines.setdefault(problem, []).append(line.number)

    def _count_request(self, line: Line) -> str | None:
        """Count what is new in a line. Return what is wrong with it, if anything."""
        if find_results(line.body) is None:
            return "not a request in a known format"
        self.requests += 1
        request = _Request(line, self.policies)
        for conversation in conversations(line.body):
            self._count_conversation(conversation, request)
        return "trimming failed, and a result is counted as uncut" if request.failed else None

    def _count_conversation(self, conversation: list[Passage], request: _Request) -> None:
        memory = Memory()
        results_so_far = b""
        for passage in conversation:
            if isinstance(passage, Result):
                results_so_far = digest(results_so_far, passage.key)
                if self._is_new(passage.key):
                    self._count_result(passage, request)
            elif (
                passage.by_model
                and results_so_far
                and self._is_new(digest(results_so_far, *passage.texts))
            ):
                for result, values in memory.used_in(passage).items():
                    if new := [v for v in values if self._is_new(digest(result.key, v.lower()))]:
                        self._count_values(result, new, request)
            memory.add(passage)

    def _count_result(self, result: Result, request: _Request) -> None:
        figures = Figures(results=1, tokens=self._tokens(result.text))
        for budget, short in request.short_forms(result).items():
            figures.costs[budget] = Cost(
                results_cut=1, tokens_saved=figures.tokens - self._tokens(short)
            )
        self.tools[result.tool] += figures

    def _count_values(self, result: Result, values: list[str], request: _Request) -> None:
        figures = Figures(values_used=len(values))
        shorts = request.short_forms(result)
        lost: dict[int, list[str]] = {}
        for budget, short in shorts.items():
            text = Text(short)
            lost[budget] = [value for value in values if not text.shows(value)]
            figures.costs[budget] = Cost(
                values_in_cut_results=len(values), values_lost=len(lost[budget])
            )
        self.tools[result.tool] += figures
        if not shorts:
            return

        so_far = self._values_by_result[result.key]
        so_far += figures
        if losing := [budget for budget in shorts if so_far.costs[budget].values_lost]:
            budget = max(losing)
            loss = Loss(
                tool=result.tool,
                line=request.line.number,
                budget=budget,
                tokens=self._tokens(result.text),
                tokens_after=self._tokens(shorts[budget]),
                short_form=shorts[budget],
                values_used=so_far.values_used,
                values_lost=so_far.costs[budget].values_lost,
            )
            self.worst.update(result, loss, lost[budget])

    def _is_new(self, key: bytes) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _tokens(self, text: str) -> int:
        return count_tokens(text, self._tokenizer)
