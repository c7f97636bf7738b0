"""Follow each result of one conversation through its turns, under each setting.

A result's first form never depends on what follows it, so one call of `trim_request` on the whole
conversation gives what every turn would have sent. One pass of `Ageing` then gives each turn
in which an old result would have changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

from .._api import count_tokens
from .._policy import Policy, prepare
from .._request import trim_request
from .._results.content import decoded
from .._results.history import Ageing
from .._results.read_back.gateway import answer_calls
from .._results.read_back.offer import offer_for
from .._results.step_fitter import StepFitter
from .._wire import find_histories
from .bill import Fate, TurnSize
from .conversation import Conversation, result_texts, tools_of
from .values import Text, Use, find_uses

# By a result's position: each turn in which it ages, with its new text.
_AgedForms = Mapping[int, Sequence[tuple[int, str]]]


class Setting(NamedTuple):
    """What a trial changes in the given policy. With no budget, nothing is trimmed."""

    budget: int | None = None
    history_budget: int | None = None


UNTRIMMED = Setting()


class Trial(NamedTuple):
    """A conversation under one setting: its results' fates, and the tokens that its tools gain."""

    fates: list[Fate]
    definition: int = 0


class Replay:
    """One conversation under several policies. One with a history budget follows its twin without.

    Attributes:
        first_forms: For each budget, the text in which each result is first sent.
        has_failed: Whether an error left some result uncut.
    """

    def __init__(self, conversation: Conversation, policies: Mapping[Setting, Policy]) -> None:
        self.conversation = conversation
        self.results = conversation.results
        self.uses = list(find_uses(conversation))
        self.first_forms: dict[int, list[str]] = {}
        self.has_failed = False
        tokenizer = next(iter(policies.values())).tokenizer
        # Settings often give a result the same form.
        self.tokens = cache(lambda text: count_tokens(text, tokenizer))
        self._text = cache(Text)
        self._originals = result_texts(conversation.request)
        self.trials = {UNTRIMMED: Trial([Fate(self.tokens(r.text)) for r in self.results])}
        for setting, policy in policies.items():
            trial = self._try_with_history if setting.history_budget else self._try
            self.trials[setting] = trial(policy)

    def sizes(self) -> list[TurnSize]:
        conversation = self.conversation
        sizes = [
            TurnSize(self._sum(turn.said), len(turn.results), self._sum(turn.words))
            for turn in conversation.turns
        ]
        if sizes:
            first = sizes[0]
            unrecorded = conversation.entry.opening_tokens - first.before - first.after
            preamble = max(self._sum(conversation.preamble), unrecorded)
            sizes[0] = first._replace(before=first.before + preamble)
        return sizes

    def lost(self, use: Use, form: str) -> list[str]:
        """Return the used values that a form of their result lacks."""
        if form == use.result.text:
            return []
        return [value for value in use.values if not self._text(form).shows(value)]

    def _try(self, policy: Policy) -> Trial:
        request = self.conversation.request
        trimmed = trim_request(request, policy)
        self.has_failed |= any(notice.kind == "failed" for notice in trimmed.notices)
        forms = self._originals if trimmed.body is request else result_texts(trimmed.body)
        self.first_forms[policy.budget] = forms
        definition = self.tokens(tools_of(trimmed.body)) - self.tokens(tools_of(request))
        return Trial(self._fates(forms, {}), definition)

    def _try_with_history(self, policy: Policy) -> Trial:
        without = self.trials[Setting(policy.budget)]
        if not (aged := self._aged_forms(policy)):
            return without
        return without._replace(fates=self._fates(self.first_forms[policy.budget], aged))

    def _aged_forms(self, policy: Policy) -> _AgedForms:
        request, prepared = self.conversation.request, prepare(policy)
        history = find_histories(request)[0]
        offer = offer_for(request, history.path, policy.read_back)
        steps = answer_calls(request, history.steps, offer, prepared).steps
        fitter = StepFitter(prepared, offer.hint, offer.abilities)
        firsts = [
            () if fitter.surely_fits(step) else fitter.shorts(step, fitter.digest(step))
            for step in steps
        ]
        ageing = Ageing(fitter, steps, firsts)

        found = list(chain.from_iterable(steps))
        step_ends = list(accumulate(map(len, steps)))
        turns = self.conversation.turns
        turn_of = [index for index, turn in enumerate(turns) for _ in turn.results]
        aged: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        for move in ageing.moves if len(turn_of) == len(found) else ():
            turn = turn_of[step_ends[move.step] - 1] + move.is_resent
            for position, stage in move.stages.items():
                pairs = zip(
                    found[position].slots, ageing.form(position, stage).short.contents, strict=True
                )
                text = b"\n".join(decoded(slot) if new is None else new for slot, new in pairs)
                aged[position].append((turn, text.decode(errors="replace")))
        return aged

    def _fates(self, first_forms: Sequence[str], aged: _AgedForms) -> list[Fate]:
        missed_in: dict[int, int] = {}
        for use in self.uses:
            position = use.result.position
            forms = (text for turn, text in reversed(aged.get(position, ())) if turn <= use.turn)
            if self.lost(use, next(forms, first_forms[position])):
                missed_in.setdefault(position, use.turn)
        return [
            Fate(
                self.tokens(first_forms[result.position]),
                tuple((turn, self.tokens(text)) for turn, text in aged.get(result.position, ())),
                missed_in.get(result.position),
            )
            for result in self.results
        ]

    def _sum(self, texts: Iterable[str]) -> int:
        return sum(map(self.tokens, texts))
