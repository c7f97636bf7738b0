"""Keep the few results that lost the most, each in an excerpt of bounded size."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .conversation import Result
from .entry import Place
from .values import unescape

_LOSSES_KEPT = 8
_EXCERPTS_KEPT = 6
_CONTEXT_CHARS = 90
_SHORT_FORM_CHARS = 12_000


class Excerpt(NamedTuple):
    """A lost value, and what stood around it in the original."""

    before: str
    value: str
    after: str


@dataclass
class Loss:
    """One result at the largest budget at which it loses a value.

    Attributes:
        place: Where the recording holds both the result and a use of a lost value.
        short_form: What the model would have read, or the start of a very long one.
    """

    tool: str | None
    place: Place
    budget: int
    tokens: int
    tokens_after: int
    short_form: str
    values_used: int
    values_lost: int
    excerpts: list[Excerpt] = field(default_factory=list)


class WorstLosses:
    """A loss at a larger budget is worse, and at the same budget a loss of more values."""

    def __init__(self) -> None:
        self._losses: dict[bytes, Loss] = {}

    def ranked(self) -> list[Loss]:
        return sorted(self._losses.values(), key=_severity, reverse=True)

    def offer(self, result: Result, loss: Loss, lost: list[str]) -> None:
        """Take a result's loss. A later line may show that it loses more."""
        known = self._losses.get(result.key)
        if known and _severity(known) >= _severity(loss):
            return
        self._losses[result.key] = loss
        if len(self._losses) > _LOSSES_KEPT:
            # Of equals the newest goes.
            mildest = min(reversed(self._losses), key=lambda key: _severity(self._losses[key]))
            del self._losses[mildest]
        if result.key not in self._losses:
            return
        if len(loss.short_form) > _SHORT_FORM_CHARS:
            loss.short_form = loss.short_form[:_SHORT_FORM_CHARS] + "… (the report shows no more)"
        original = unescape(result.text)
        loss.excerpts = [_excerpt(original, value) for value in lost[:_EXCERPTS_KEPT]]


def _severity(loss: Loss) -> tuple[int, int]:
    return loss.budget, loss.values_lost


def _excerpt(text: str, value: str) -> Excerpt:
    pattern = re.escape(value)
    found = re.search(rf"(?i)\b{pattern}\b", text) or re.search(f"(?i){pattern}", text)
    if not found:
        return Excerpt("", value, "")
    start, end = max(found.start() - _CONTEXT_CHARS, 0), found.end() + _CONTEXT_CHARS
    return Excerpt(
        "…" * (start > 0) + text[start : found.start()],
        found[0],
        text[found.end() : end] + "…" * (end < len(text)),
    )
