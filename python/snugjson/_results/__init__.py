"""Work out the short forms of tool results under a policy, one model step at a time.

An unexpected error in one result gives a "failed" notice, not an exception.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .._api.query import parse_arguments, query_from
from .._notice import Notice
from .._policy import Policy, rule_for
from .._policy.reads import runs_plain_read
from .._policy.replay import footprint
from .._policy.sizes import byte_limit
from .._wire.call import ToolResult
from .._wire.payload import Edit, Slot, dump_json
from .fit import Fitted, Limits, Part, fair_shares, fit


class JsonSource(NamedTuple):
    """How to get at a slot that holds JSON.

    Attributes:
        read: Gives bytes that identify the value. It runs on every request.
        minify: Turns those into minified JSON. It runs when the cache has no answer.
    """

    read: Callable[[Slot], bytes] = lambda slot: dump_json(slot.value)
    minify: Callable[[bytes], bytes] = bytes


_FROM_VALUES = JsonSource()

# Gives the sentence on how to get more of one result, in place of the policy's.
Hint = Callable[[ToolResult], str]


def plan_steps(
    steps: Iterable[Sequence[ToolResult]],
    policy: Policy,
    source: JsonSource = _FROM_VALUES,
    *,
    hint: Hint | None = None,
    dry_run: bool = False,
) -> tuple[list[Edit], list[Notice]]:
    """Work out the edits for a whole conversation. A dry run gives only the notices."""
    ceiling = byte_limit(policy.batch_ceiling)
    edits: list[Edit] = []
    notices: list[Notice] = []
    sure_bytes = _sure_bytes(policy)
    seen = 0
    for step in steps:
        # Most steps are too small for any limit, which is far cheaper to see than their rules.
        bounds = list(map(_bytes_at_most, step))
        if sum(bounds) > ceiling or max(bounds, default=0) > sure_bytes:
            planned = plan_step(step, policy, ceiling, first_index=seen, source=source, hint=hint)
            edits += planned[0]
            notices += planned[1]
        seen += len(step)
    return [] if dry_run else edits, notices


def plan_step(
    results: Sequence[ToolResult],
    policy: Policy,
    ceiling: int,
    *,
    first_index: int = 0,
    source: JsonSource = _FROM_VALUES,
    hint: Hint | None = None,
) -> tuple[list[Edit], list[Notice]]:
    """Work out the edits for one step. They depend on nothing outside it but the policy."""
    plans = [_Plan(result, policy, source, hint) for result in results]
    sizes = [plan.fitted.bytes_after for plan in plans]
    total = sum(sizes)
    if total > ceiling:
        shares = fair_shares(sizes, [plan.fitted.smallest for plan in plans], ceiling)
        # A cut often ends well below its share, which can spare the smaller results.
        for index in sorted(range(len(plans)), key=lambda index: -sizes[index]):
            if total > ceiling and shares[index] < sizes[index]:
                plans[index].cap(shares[index])
                total -= sizes[index] - plans[index].fitted.bytes_after

    edits = [edit for plan in plans for edit in plan.edits()]
    notices = [
        notice
        for index, plan in enumerate(plans, first_index)
        if (notice := plan.notice(index, ceiling))
    ]
    if total > ceiling:
        notices.append(
            Notice(
                "over_ceiling",
                index=first_index,
                bytes_before=sum(plan.fitted.bytes_before for plan in plans),
                bytes_after=total,
                limit="batch_ceiling",
                limit_value=ceiling,
            )
        )
    return edits, notices


def _sure_bytes(policy: Policy) -> int:
    """Return a size that fits under every rule. Only a caller's counter can exceed the bytes."""
    if callable(policy.tokenizer):
        return 0
    defaults = {"budget": policy.budget, "size_threshold": policy.size_threshold}
    rules = (defaults, *policy.tools.values())
    return min(byte_limit(rule[key]) for rule in rules for key in defaults if key in rule)


def _bytes_at_most(result: ToolResult) -> int:
    """Bound a result's size without reading it. JSON has no such bound."""
    return sum(
        len(slot.value) * (1 if slot.value.isascii() else 4)
        if isinstance(slot.value, str)
        else sys.maxsize
        for slot in result.slots
    )


class _Plan:
    """One result on its way to a short form. An error in it stays in it."""

    def __init__(
        self, result: ToolResult, policy: Policy, source: JsonSource, hint: Hint | None
    ) -> None:
        self._result = result
        self._call, self._slots = result.call, result.slots
        self._policy = policy
        self._source = source
        self._hint = hint
        self._rule = rule_for(policy, result.call.name)
        self._error: str | None = None
        self.fitted = Fitted((None,) * len(self._slots), 0, 0, 0, None)
        self._fit(self._rule.size_threshold)

    def cap(self, max_bytes: int) -> None:
        """Cut the result to its share of the step's ceiling."""
        if self._fit(max_bytes):
            self.fitted = self.fitted._replace(limit="batch_ceiling")

    def edits(self) -> list[Edit]:
        pairs = zip(self._slots, self.fitted.shorts, strict=True)
        return [(slot, short) for slot, short in pairs if short is not None]

    def notice(self, index: int, ceiling: int) -> Notice | None:
        name, call_id = self._call.name, self._call.id
        if self._error:
            return Notice("failed", name, call_id, index, error=self._error)
        shorts, before, after, _, limit = self.fitted
        if limit is None or not any(shorts):
            return None
        value = ceiling if limit == "batch_ceiling" else getattr(self._rule, limit)
        return Notice("trimmed", name, call_id, index, before, after, limit, value)

    def _fit(self, max_bytes: int) -> bool:
        try:
            self.fitted = self._recall_or_fit(max_bytes)
        except Exception as error:
            # The message could quote the content, so only the type is kept.
            self._error = type(error).__name__
            return False
        return True

    def _recall_or_fit(self, max_bytes: int) -> Fitted:
        limits = self._limits(max_bytes)
        kinds = tuple(not isinstance(slot.value, str | bytes) for slot in self._slots)
        texts = [
            self._source.read(slot) if is_json else slot.value
            for slot, is_json in zip(self._slots, kinds, strict=True)
        ]
        # The id only keeps near-identical results from competing for one place in the cache.
        context = (limits, kinds, hash(self._call.id), *self._policy._options.values())
        fitted: Fitted | None = self._policy._cache.get(context, texts)
        if fitted is None:
            parts = [
                Part(self._source.minify(text), is_json=True) if is_json else Part(_encoded(text))
                for text, is_json in zip(texts, kinds, strict=True)
            ]
            fitted = fit(parts, limits, self._policy._options)
            shorts = zip(fitted.shorts, texts, strict=True)
            fitted = fitted._replace(shorts=tuple(_like(text, short) for short, text in shorts))
            asked = (limits.query, limits.hint)
            weight = (
                footprint(texts, fitted.bytes_before)
                + footprint(fitted.shorts, fitted.bytes_after)
                + footprint(asked, sum(4 * len(text) for text in asked if text))
            )
            self._policy._cache.put(context, texts, fitted, weight=weight)
        return fitted

    def _limits(self, max_bytes: int) -> Limits:
        rule, call = self._rule, self._call
        arguments = parse_arguments(call.arguments)
        verbatim = runs_plain_read(arguments) if rule.verbatim is None else rule.verbatim
        return Limits(
            None if verbatim else rule.budget,
            max_bytes,
            query_from(arguments),
            rule.keep,
            rule.drop,
            self._hint(self._result) if self._hint else self._policy.hint,
        )


def _encoded(text: str | bytes) -> str | bytes:
    """Encode a text once, where measuring it and cutting it would each do so."""
    try:
        return text.encode() if isinstance(text, str) and not text.isascii() else text
    except UnicodeEncodeError:
        return text


def _like(text: str | bytes, short: str | bytes | None) -> str | bytes | None:
    return short.decode() if isinstance(text, str) and isinstance(short, bytes) else short
