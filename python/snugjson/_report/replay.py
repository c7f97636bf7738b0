"""Follow each result of one conversation through its turns, under each setting.

A result's first form never depends on what follows it, so one call of `trim_request` on the whole
conversation gives what every turn would have sent.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from .._api import count_tokens
from .._policy import Policy
from .._request import trim_request
from .bill import Fate, TurnSize
from .conversation import Conversation, result_texts, tools_of
from .values import Text, Use, find_uses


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
    """One conversation under several policies.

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
            self.trials[setting] = self._try(policy)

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
        missed_in: dict[int, int] = {}
        for use in self.uses:
            if self.lost(use, forms[use.result.position]):
                missed_in.setdefault(use.result.position, use.turn)
        fates = [
            Fate(self.tokens(forms[result.position]), (), missed_in.get(result.position))
            for result in self.results
        ]
        return Trial(fates, self.tokens(tools_of(trimmed.body)) - self.tokens(tools_of(request)))

    def _sum(self, texts: Iterable[str]) -> int:
        return sum(map(self.tokens, texts))
