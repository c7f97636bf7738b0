"""Work out the short forms of a step's results under a policy, or recall them from its cache."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from .. import _backend
from .._api.query import parse_arguments, query_for
from .._policy import Prepared, Rule
from .._policy.names import MAX_NAME_CHARS
from .._policy.verbatim import Abilities, call_prints, unseen_prints, verbatim_pieces
from .._wire.call import ToolResult
from .._wire.payload import Slot, dump_json
from .content import bytes_at_most, decoded, holds_json, identity
from .fit import Fitted, Limits, fair_shares, fit, total_bytes
from .hint import ASK_FOR_LESS, Hint
from .piece import Piece
from .short import Short, weight

Step = Sequence[ToolResult]

_DIGEST_BYTES = 32
# A text up to this long costs less to spell out in a key than to hash.
_SHORT_CHARS = 256
# Most output has fewer bytes than this in a token.
_LIKELY_BYTES_IN_A_UNIT = 4

_Value = TypeVar("_Value")


class StepFitter:
    """Fits the steps of one conversation. An unexpected error in a result stays in its `Short`.

    Args:
        hint: Names the tool with which the model can read back, if it has one.
        abilities: What its other tools can do.
        ceiling: Takes the place of the policy's.
    """

    def __init__(
        self, prepared: Prepared, hint: Hint | None, abilities: Abilities, ceiling: int = 0
    ) -> None:
        self.prepared = prepared
        self.ceiling = ceiling or prepared.ceiling
        self._hint = hint
        self._abilities = abilities
        self._derived: dict[Hashable, tuple[Any, object]] = {}

    def once(self, derive: Callable[..., _Value], *inputs: object) -> _Value:
        """Return `derive(*inputs)`, worked out once for the same objects and equal texts.

        Many results can share one long call or question, and must not each pay for reading it.
        """
        key = (derive, *[given if type(given) is str else id(given) for given in inputs])
        if key not in self._derived:
            # The inputs are kept, so that no other object can take their ids.
            self._derived[key] = (derive(*inputs), inputs)
        value: _Value = self._derived[key][0]
        return value

    def surely_fits(self, step: Step) -> bool:
        """Most steps are too small for any limit, or are file reads. Their sizes show that."""
        total = 0
        for result in step:
            size = 0
            for slot in result.slots:
                value = slot.value
                is_ascii = type(value) is str and value.isascii()
                size += len(value) if is_ascii else self._bytes_at_most(slot)
            if size > self.prepared.sure_bytes:
                rule = self.prepared.rule_for(result.call.name)
                if not rule.verbatim or size >= rule.size_threshold:
                    return False
            total += size
        return total <= self.ceiling

    def _bytes_at_most(self, slot: Slot) -> int:
        if not isinstance(slot.value, (dict, list)):
            return bytes_at_most(slot)
        try:
            return len(self._json_of(slot.value))
        except Exception:
            return sys.maxsize  # It is raised again when the result is fitted, and gets its notice.

    def _json_of(self, value: object) -> bytes:
        return self.once(dump_json, value)

    def question(self, result: ToolResult) -> str | None:
        is_used = self.prepared.policy.use_question
        return result.question.text if result.question and is_used else None

    def digest(self, step: Step) -> bytes:
        """Identify all in a step that its short forms depend on. No result is decoded."""
        try:
            return _backend.core.digest(ascii(list(map(self._identity, step))))
        except Exception:
            # What cannot be identified is fitted afresh, where an error gets its notice.
            return os.urandom(_DIGEST_BYTES)

    def _identity(self, result: ToolResult) -> tuple[object, ...]:
        call = result.call
        return (
            (call.name or "")[-MAX_NAME_CHARS:],
            call.id,
            call.is_unseen,
            self._brief(call.arguments),
            self._brief(self.question(result)),
            result.source,
            *(identity(slot, self._json_of) for slot in result.slots),
        )

    def _brief(self, value: object) -> object:
        """Return a short text as it is, and a digest of anything else."""
        is_short = value is None or (type(value) is str and len(value) <= _SHORT_CHARS)
        return value if is_short else self.once(_digest_of, value)

    def key(self, digest: bytes) -> tuple[Hashable, ...]:
        """Return the cache's key for what follows from a step with this digest."""
        return self.prepared.fingerprint, self._hint, self._abilities, digest

    def shorts(self, step: Step, digest: bytes) -> Sequence[Short]:
        """Return the step's short forms under this policy, whatever a store may hold."""
        cache, key = self.prepared.cache, self.key(digest)
        shorts: Sequence[Short] | None = cache.get(key)
        if shorts is None:
            shorts = self.fit_step(step)
            if not any(short.error for short in shorts):
                cache.put(key, shorts, weight=weight(shorts))
        return shorts

    def fit_step(self, step: Step) -> Sequence[Short]:
        """Fit each result to its rule, and then all of them to the ceiling."""
        fitted = [self._fit_result(result) for result in step]
        shorts = [short for short, _ in fitted]
        sizes = [short.bytes_after for short in shorts]
        total = sum(sizes)
        if total > self.ceiling:
            shares = fair_shares(sizes, [floor for _, floor in fitted], self.ceiling)
            # A cut often ends well below its share, which can spare the smaller results.
            for index in sorted(range(len(step)), key=lambda index: -sizes[index]):
                if total > self.ceiling and shares[index] < sizes[index]:
                    capped, _ = self._fit_result(step[index], shares[index])
                    if capped.error:
                        capped = shorts[index]._replace(error=capped.error)
                    elif capped.limit:
                        capped = capped._replace(limit="batch_ceiling", limit_value=self.ceiling)
                    shorts[index] = capped
                    total -= sizes[index] - capped.bytes_after
        return shorts

    def _fit_result(self, result: ToolResult, max_bytes: int | None = None) -> tuple[Short, int]:
        """Return a result's short form, and the fewest bytes that it could be cut to."""
        try:
            rule = self.prepared.rule_for(result.call.name)
            contents = list(map(decoded, result.slots))
            cap, size = max_bytes or rule.size_threshold, sum(map(len, contents))
            if size <= cap and self._fits_at_a_count(contents, size, rule):
                whole = map(Piece, contents, map(holds_json, result.slots))
                return Short((None,) * len(contents), size, size), _floor(whole)
            pieces = self._pieces(result, contents)
            if size <= cap and all(piece.is_verbatim for piece in pieces):
                fitted, limit = Fitted(pieces, None)
            else:
                fitted, limit = fit(pieces, Limits(rule.budget, cap, self.options(result, rule)))
        except Exception as error:
            # The message could quote the content, so only the type is kept.
            return Short((None,) * len(result.slots), 0, 0, error=type(error).__name__), 0
        if list(fitted) == pieces:
            limit = None  # Its smallest form can be over the limit, and be what it is already.
        pairs = zip(pieces, fitted, strict=True)
        short = Short(
            tuple(None if new.data == old.data else new.data for old, new in pairs),
            size,
            total_bytes(fitted),
            limit,
            getattr(rule, limit) if limit else None,
        )
        return short, _floor(fitted)

    def _fits_at_a_count(self, contents: list[bytes], size: int, rule: Rule) -> bool:
        """Counting a result costs less than reading its call and its question, which only a cut
        needs. One that is unlikely to fit is not counted, nor is any by a caller's own counter."""
        if size > rule.budget * _LIKELY_BYTES_IN_A_UNIT or callable(self.prepared.policy.tokenizer):
            return False
        limits = Limits(rule.budget, size, self.prepared.options)
        return size <= rule.budget or sum(map(limits.size, contents)) <= rule.budget

    def pieces(self, result: ToolResult) -> list[Piece]:
        """Return what each slot holds, with whether it is verbatim and how to get more of it."""
        return self._pieces(result, list(map(decoded, result.slots)))

    def _pieces(self, result: ToolResult, contents: list[bytes]) -> list[Piece]:
        call, rule = result.call, self.prepared.rule_for(result.call.name)
        if rule.verbatim is not None:
            verbatim = [rule.verbatim] * len(contents)
        else:
            if call.is_unseen:
                prints = unseen_prints(call.name, self._abilities)
            else:
                arguments = self.once(parse_arguments, call.arguments)
                prints = self.once(call_prints, call.name, arguments, self._abilities)
            verbatim = verbatim_pieces(prints, contents, by_shape=not rule.has_own_budget)
        hints = self.hints(result, contents)
        return list(map(Piece, contents, map(holds_json, result.slots), verbatim, hints))

    def hints(self, result: ToolResult, contents: list[bytes]) -> list[str | None]:
        """A block is read back alone, as it is cut alone, unless all are records of one list."""
        if self._hint is None:
            policy = self.prepared.policy
            asks_for_less = policy.hint is None and policy.read_back != "off"
            return [ASK_FOR_LESS if asks_for_less else policy.hint] * len(contents)
        if all(content.startswith(b"{") for content in contents):
            return [self._hint(result)] * len(contents)
        return [self._hint(result._replace(slots=[slot])) for slot in result.slots]

    def options(self, result: ToolResult, rule: Rule) -> dict[str, Any]:
        """Return the options of `compact_json` for a result, with its query."""
        arguments = self.once(parse_arguments, result.call.arguments)
        return {
            **self.prepared.options,
            "query": self.once(query_for, arguments, self.question(result)),
            "keep": rule.keep,
            "drop": rule.drop,
        }


def _floor(pieces: Iterable[Piece]) -> int:
    return sum(min(len(piece.data), len(piece.smallest)) for piece in pieces)


def _digest_of(value: object) -> tuple[str]:
    """In a tuple, so that no short text can pass for it."""
    text = f"str {value}" if isinstance(value, str) else repr(value)
    return (_backend.core.digest(text.encode(errors="surrogatepass")).hex(),)
