"""Work out the forms of a step's results under a policy, or recall them from its cache."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from .. import _backend
from .._api.query import parse_arguments, query_for
from .._hurry import before_cuts
from .._policy import Policy, Rule, rule_for
from .._policy.names import MAX_NAME_CHARS
from .._policy.verbatim import call_prints, verbatim_parts
from .._wire.call import ToolResult
from .content import decoded, holds_json, identity
from .fit import Limits, fair_shares, fit, total_bytes
from .form import Form, weight
from .part import Part

Step = Sequence[ToolResult]
# Gives the sentence on how to get more of one result, in place of the policy's. It is part of the
# cache's key, so it must depend on the result alone.
Hint = Callable[[ToolResult], str]

_DIGEST_BYTES = 32
# A text up to this long costs less to spell out in a key than to hash.
_SHORT_CHARS = 256

_Value = TypeVar("_Value")


class Planner:
    """Plans the steps of one request. An unexpected error in one result stays in its form."""

    def __init__(self, policy: Policy, ceiling: int, hint: Hint | None) -> None:
        self.policy = policy
        self._ceiling = ceiling
        self._hint = hint
        self._derived: dict[Hashable, tuple[Any, object]] = {}

    def once(self, derive: Callable[..., _Value], *inputs: object) -> _Value:
        """Return `derive(*inputs)`, worked out once for the same objects.

        Many results can share one long call or question, and must not each pay for reading it.
        """
        key = (derive, *map(id, inputs))
        if key not in self._derived:
            # The inputs are kept, so that no other object can take their ids.
            self._derived[key] = (derive(*inputs), inputs)
        value: _Value = self._derived[key][0]
        return value

    def digest(self, step: Step) -> bytes:
        """Identify all that a step's forms depend on, besides the policy. Nothing is decoded."""
        try:
            return _backend.core.digest(ascii(list(map(self._identity, step))))
        except Exception:
            # What cannot be identified is planned afresh, where an error gets its notice.
            return os.urandom(_DIGEST_BYTES)

    def _identity(self, result: ToolResult) -> tuple[object, ...]:
        name, arguments, call_id = result.call
        return (
            (name or "")[-MAX_NAME_CHARS:],
            call_id,
            self._brief(arguments),
            self._brief(result.question),
            *map(identity, result.slots),
        )

    def _brief(self, value: object) -> object:
        """Return a short text as it is, and a digest of anything else."""
        is_short = value is None or (type(value) is str and len(value) <= _SHORT_CHARS)
        return value if is_short else self.once(_digest_of, value)

    def forms(self, step: Step, digest: bytes) -> Sequence[Form]:
        """Return the step's forms under this policy, whatever a store may hold."""
        cache, key = self.policy._cache, (self.policy._fingerprint, self._hint, digest)
        forms: Sequence[Form] | None = cache.get(key)
        if forms is None:
            forms = self.fit_step(step)
            if not any(form.error for form in forms):
                cache.put(key, forms, weight=weight(forms))
        return forms

    def fit_step(self, step: Step) -> Sequence[Form]:
        """Fit each result to its rule, and then all of them to the ceiling."""
        before_cuts(len(step))
        fitted = [self._fit_result(result) for result in step]
        forms = [form for form, _ in fitted]
        sizes = [form.bytes_after for form in forms]
        total = sum(sizes)
        if total > self._ceiling:
            shares = fair_shares(sizes, [floor for _, floor in fitted], self._ceiling)
            # A cut often ends well below its share, which can spare the smaller results.
            for index in sorted(range(len(step)), key=lambda index: -sizes[index]):
                if total > self._ceiling and shares[index] < sizes[index]:
                    capped, _ = self._fit_result(step[index], shares[index])
                    if capped.error:
                        capped = forms[index]._replace(error=capped.error)
                    elif capped.limit:
                        capped = capped._replace(limit="batch_ceiling", limit_value=self._ceiling)
                    forms[index] = capped
                    total -= sizes[index] - capped.bytes_after
        return forms

    def _fit_result(self, result: ToolResult, max_bytes: int | None = None) -> tuple[Form, int]:
        """Return a result's form, and the fewest bytes that it could be cut to."""
        try:
            rule = rule_for(self.policy, result.call.name)
            parts = self._parts(result, rule)
            limits = Limits(
                rule.budget, max_bytes or rule.size_threshold, self._options(result, rule)
            )
            shorts, limit = fit(parts, limits)
        except Exception as error:
            # The message could quote the content, so only the type is kept.
            return Form((None,) * len(result.slots), 0, 0, error=type(error).__name__), 0
        if list(shorts) == parts:
            limit = None  # Its smallest form can be over the limit, and be what it is already.
        pairs = zip(parts, shorts, strict=True)
        form = Form(
            tuple(None if short.data == part.data else short.data for part, short in pairs),
            total_bytes(parts),
            total_bytes(shorts),
            limit,
            getattr(rule, limit) if limit else None,
        )
        return form, sum(min(len(short.data), len(short.smallest)) for short in shorts)

    def _parts(self, result: ToolResult, rule: Rule) -> list[Part]:
        contents = [decoded(slot) for slot in result.slots]
        if rule.verbatim is None:
            arguments = self.once(parse_arguments, result.call.arguments)
            prints = self.once(call_prints, result.call.name, arguments)
            verbatim = verbatim_parts(prints, contents, by_shape=not rule.has_own_budget)
        else:
            verbatim = [rule.verbatim] * len(contents)
        hints = self._hints(result, contents)
        return list(map(Part, contents, map(holds_json, result.slots), verbatim, hints))

    def _hints(self, result: ToolResult, contents: list[bytes]) -> list[str | None]:
        """A block is read back alone, as it is cut alone, unless all are records of one list."""
        if self._hint is None:
            return [self.policy.hint] * len(contents)
        if all(content.startswith(b"{") for content in contents):
            return [self._hint(result)] * len(contents)
        return [self._hint(result._replace(slots=[slot])) for slot in result.slots]

    def _options(self, result: ToolResult, rule: Rule) -> dict[str, Any]:
        arguments = self.once(parse_arguments, result.call.arguments)
        question = result.question if self.policy.use_question else None
        return {
            **self.policy._options,
            "query": self.once(query_for, arguments, question),
            "keep": rule.keep,
            "drop": rule.drop,
        }


def _digest_of(value: object) -> tuple[str]:
    """In a tuple, so that no short text can pass for it."""
    text = f"str {value}" if isinstance(value, str) else repr(value)
    return (_backend.core.digest(text.encode(errors="surrogatepass")).hex(),)
