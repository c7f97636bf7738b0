"""Replay recorded conversations under each setting, and add up what changes.

A recording repeats a conversation's history in every request. So no text is kept for long: a line
that uses a value also holds the result that it came from. Digests tell what has been counted.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from .._policy import Policy
from .bill import Bill, Rates, TurnSize, price
from .conversation import Conversation, Result, Turn, conversations, digest, longest
from .entry import Entry, Place
from .losses import Loss, WorstLosses
from .replay import UNTRIMMED, Replay, Setting, Trial
from .values import Use

DEFAULT = Setting(Policy().budget)
# The share of a tool's used values that a budget may lose before the page marks it.
TOLERATED_PERCENT = 5
# Shared among the settings. It spares cutting a result again for each of them.
_CACHE_BYTES = 16 * 1024**2
# How much text waits for a later line that may go on from it.
_HELD_CHARS = 24 * 1024**2


@dataclass(slots=True)
class Effect:
    """What one budget does to some results."""

    results_cut: int = 0
    tokens_saved: int = 0
    values_in_cut_results: int = 0
    values_lost: int = 0


@dataclass(slots=True)
class Figures:
    """Some results, and what each budget does to them.

    Attributes:
        largest_forms: For each budget, the most that one of them still takes, in the policy's unit.
    """

    results: int = 0
    tokens: int = 0
    values_used: int = 0
    effects: defaultdict[int, Effect] = field(default_factory=lambda: defaultdict(Effect))
    largest_forms: dict[int, int] = field(default_factory=dict)

    def loses_much(self, budget: int) -> bool:
        return 100 * self.effects[budget].values_lost > TOLERATED_PERCENT * self.values_used

    def __iadd__(self, other: Self) -> Self:
        self.results += other.results
        self.tokens += other.tokens
        self.values_used += other.values_used
        for budget, effect in other.effects.items():
            mine = self.effects[budget]
            mine.results_cut += effect.results_cut
            mine.tokens_saved += effect.tokens_saved
            mine.values_in_cut_results += effect.values_in_cut_results
            mine.values_lost += effect.values_lost
        return self


def total_of(parts: Iterable[Figures]) -> Figures:
    total = Figures()
    for part in parts:
        total += part
    return total


class Ledger(NamedTuple):
    """The numbers from which a conversation's bill follows. `tools` has a name for each result."""

    turns: list[TurnSize]
    tools: list[str | None]
    trials: dict[Setting, Trial]


@dataclass
class Report:
    """The findings on one recording.

    Attributes:
        policy: The policy that was given. Each setting stood in for its own budgets.
        budgets: Those that were asked for, which rise. The bills have the default's too.
        turns: The requests that were billed: those recorded, and those that led to them.
        tools: By name, with the most tokens first. None is for results whose call is unknown.
        bad_lines: By what is wrong with them.
    """

    policy: Policy
    budgets: list[int]
    rates: Rates
    bills: dict[Setting, Bill]
    requests: int = 0
    turns: int = 0
    ledgers: list[Ledger] = field(default_factory=list)
    tools: dict[str | None, Figures] = field(default_factory=dict)
    worst: WorstLosses = field(default_factory=WorstLosses)
    bad_lines: dict[str, list[Place]] = field(default_factory=dict)

    @cached_property
    def total(self) -> Figures:
        return total_of(self.tools.values())


def build_report(
    entries: Iterable[Entry],
    policy: Policy,
    budgets: Sequence[int],
    history_budgets: Sequence[int] = (),
    rates: Rates = Rates(),  # noqa: B008
) -> Report:
    # What a store records is what gateways send from then on, and a report is only a trial.
    trial = replace(policy, store=None, cache_size=_CACHE_BYTES)
    policies = {
        Setting(budget, history_budget): replace(
            trial, budget=budget, history_budget=history_budget
        )
        for history_budget in (None, *sorted(set(history_budgets), reverse=True))
        for budget in sorted({*budgets, policy.budget, Policy().budget}, reverse=True)
    }
    bills = {setting: Bill() for setting in (UNTRIMMED, *policies)}
    report = Report(policy, sorted(set(budgets)), rates, bills)
    tally = _Tally(report, policies)
    for conversation in longest(tally.read(entries), _HELD_CHARS):
        tally.add(conversation)
    report.tools = dict(sorted(report.tools.items(), key=lambda t: (-t[1].tokens, t[0] or "")))
    return report


class _Tally:
    def __init__(self, report: Report, policies: dict[Setting, Policy]) -> None:
        self._report = report
        self._policies = policies
        # Digests of the turns, replies, results and used values that have been counted.
        self._seen: set[bytes] = set()
        # First turns that were billed from a later request, and whose own line may yet come.
        self._inferred: set[bytes] = set()

    def read(self, entries: Iterable[Entry]) -> Iterator[Conversation]:
        for entry in entries:
            if entry.problem:
                self._note(entry.problem, entry.place)
            else:
                self._report.requests += 1
                yield from conversations(entry)

    def add(self, conversation: Conversation) -> None:
        if self._seen.issuperset(filter(None, [*conversation.keys, conversation.opening_key])):
            return
        replay = Replay(conversation, self._policies)
        if replay.has_failed:
            self._note(
                "trimming failed, and a result is counted as uncut", conversation.entry.place
            )
        self._bill(replay)
        for result in replay.results:
            if self._is_new(result.key):
                self._count_result(result, replay)
        uses: defaultdict[Result, list[Use]] = defaultdict(list)
        for use in replay.uses:
            uses[use.result].append(use)
            if new := [v for v in use.values if self._is_new(digest(use.result.key, v.lower()))]:
                self._count_values(use._replace(values=new), replay)
        for of_result in uses.values():
            values = [value for use in of_result for value in use.values]
            self._keep_loss(of_result[0]._replace(values=values), replay)

    def _bill(self, replay: Replay) -> None:
        report = self._report
        turns = [
            size._replace(
                is_new=self._is_new_turn(turn, replay.conversation),
                is_reply_new=bool(turn.reply) and self._is_new(turn.reply_key),
            )
            for turn, size in zip(replay.conversation.turns, replay.sizes(), strict=True)
        ]
        report.turns += sum(turn.is_new for turn in turns)
        for setting, trial in replay.trials.items():
            report.bills[setting] += price(turns, *trial, report.rates)
        # Only a conversation in which budgets differ can speak for a rule.
        trials = {setting: t for setting, t in replay.trials.items() if not setting.history_budget}
        if any(trial.fates != trials[UNTRIMMED].fates for trial in trials.values()):
            report.ledgers.append(Ledger(turns, [result.tool for result in replay.results], trials))

    def _is_new_turn(self, turn: Turn, conversation: Conversation) -> bool:
        """A first turn is billed for each set of instructions with which it was recorded."""
        is_new = self._is_new(turn.key)
        if not (opening := conversation.opening_key):
            if is_new and turn is conversation.turns[0]:
                self._inferred.add(turn.key)
            return is_new
        was_inferred = turn.key in self._inferred
        self._inferred.discard(turn.key)
        return self._is_new(opening) and not was_inferred

    def _count_result(self, result: Result, replay: Replay) -> None:
        figures = self._report.tools.setdefault(result.tool, Figures())
        figures.results += 1
        figures.tokens += (tokens := replay.tokens(result.text))
        for budget, forms in replay.first_forms.items():
            form = forms[result.position]
            figures.effects[budget].results_cut += form != result.text
            figures.effects[budget].tokens_saved += tokens - replay.tokens(form)
            size = self._size(form, replay)
            figures.largest_forms[budget] = max(figures.largest_forms.get(budget, 0), size)

    def _count_values(self, use: Use, replay: Replay) -> None:
        figures = self._report.tools[use.result.tool]
        figures.values_used += len(use.values)
        for budget, forms in replay.first_forms.items():
            if (form := forms[use.result.position]) != use.result.text:
                figures.effects[budget].values_in_cut_results += len(use.values)
                figures.effects[budget].values_lost += len(replay.lost(use, form))

    def _keep_loss(self, use: Use, replay: Replay) -> None:
        result = use.result
        for budget in reversed(self._report.budgets):
            form = replay.first_forms[budget][result.position]
            if lost := replay.lost(use, form):
                loss = Loss(
                    tool=result.tool,
                    place=replay.conversation.entry.place,
                    budget=budget,
                    tokens=replay.tokens(result.text),
                    tokens_after=replay.tokens(form),
                    short_form=form,
                    values_used=len(use.values),
                    values_lost=len(lost),
                )
                self._report.worst.offer(result, loss, lost)
                return

    def _size(self, text: str, replay: Replay) -> int:
        match self._report.policy.unit:
            case "tokens":
                return replay.tokens(text)
            case "chars":
                return len(text)
        return len(text.encode(errors="replace"))

    def _note(self, problem: str, place: Place) -> None:
        self._report.bad_lines.setdefault(problem, []).append(place)

    def _is_new(self, key: bytes) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new
