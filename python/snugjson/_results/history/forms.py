"""What an old result shrinks to: a short form, and then one line. Both say how to get it back."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from ..._api.query import parse_arguments
from ..._policy.verbatim import (
    forwarded,
    is_lasting_tool,
    may_forward,
    names_lasting_file,
    relays_a_person,
)
from ..._wire.call import Call, ToolResult
from ..._wire.payload import dump_json
from ..appended import attach, detach
from ..content import decoded, holds_json, identity
from ..fit import Limits, fit, total_bytes
from ..piece import MARK, Piece
from ..short import Short, weight
from ..step_fitter import StepFitter

_LINE = "[Trimmed: an old result.{hint}]"
# A short form gets this fraction of the history budget, within these numbers of tokens.
_SHORT_FORM_DIVISOR = 80
_SHORT_FORM_TOKENS = (150, 500)
_CHARS_IN_A_TOKEN = 4
_FAILURE = re.compile(rb'\{"error":(?:"[^"]|\{")')


class Form(NamedTuple):
    """A result at one stage, and its size in the policy's unit."""

    short: Short
    size: int


class Sent(NamedTuple):
    """A result, what its slots held when it was first sent, and a name for both in the cache."""

    result: ToolResult
    contents: tuple[bytes | None, ...]
    key: Hashable
    size: int


class Forms:
    """Makes the forms of one conversation's results, or recalls them from the cache.

    Attributes:
        short_budget: The most that the output in a short form takes.
    """

    def __init__(self, fitter: StepFitter, history_budget: int) -> None:
        prepared = fitter.prepared
        scale = 1 if prepared.policy.unit == "tokens" else _CHARS_IN_A_TOKEN
        least, most = (tokens * scale for tokens in _SHORT_FORM_TOKENS)
        self.short_budget = min(max(history_budget // _SHORT_FORM_DIVISOR, least), most)
        self._fitter, self._cache, self._history_budget = fitter, prepared.cache, history_budget
        self._size = Limits(history_budget, history_budget, prepared.options).size
        self._scope = fitter.key(b"history")

    def sent(self, result: ToolResult, first: Short | None) -> Sent:
        """Measure a result in its first form. None says that it went as it came."""
        slots = result.slots
        contents = first.contents if first else (None,) * len(slots)
        key = (self._scope, contents, *map(identity, slots))
        if (size := self._cache.get(key)) is None:
            pairs = zip(slots, contents, strict=True)
            size = sum(self._size(decoded(slot) if new is None else new) for slot, new in pairs)
            self._cache.put(key, size, weight=weight([Short(contents, 0, 0)]))
        return Sent(result, contents, key, size)

    def line(self, sent: Sent) -> Form | None:
        """Return a result as one line, or None if it never ages."""
        fitter, result = self._fitter, sent.result
        if (
            fitter.prepared.rule_for(result.call.name).is_lasting
            or self._forwards_lasting(result.call)
            or (
                fitter.once(names_lasting_file, result.call.arguments)
                and any(piece.is_verbatim for piece in fitter.pieces(result))
            )
        ):
            return None
        return self._recalled(self._line, sent, "line")

    def short(self, sent: Sent) -> Form | None:
        """Return a result's short form, or None if that would not say how to get it back."""
        return self._recalled(self._short, sent, self._fitter.digest([sent.result]))

    def _forwards_lasting(self, call: Call) -> bool:
        # Most names rule it out, which spares parsing the arguments of every old call.
        if not may_forward(call.name):
            return False
        inner = forwarded(call.name, self._fitter.once(parse_arguments, call.arguments))
        return inner is not None and is_lasting_tool(inner[0])

    def _recalled(
        self, make: Callable[[Sent], Form | None], sent: Sent, name: Hashable
    ) -> Form | None:
        known: tuple[Form | None] | None = self._cache.get((sent.key, name))
        if known is None:
            known = (form := make(sent),)
            shorts = [Short(sent.contents, 0, 0), *([form.short] if form else [])]
            self._cache.put((sent.key, name), known, weight=weight(shorts))
        return known[0]

    def _line(self, sent: Sent) -> Form | None:
        originals = list(map(decoded, sent.result.slots))
        if any(map(relays_a_person, originals)):
            return None
        firsts = _as_sent(sent, originals)
        outputs, appended = detach(firsts)
        lines = []
        said: set[str | None] = set()
        hints = self._fitter.hints(sent.result, originals)
        for first, output, blocks, hint in zip(firsts, outputs, appended, hints, strict=True):
            # Blocks that are read back together need to say so only once.
            text = MARK.decode() if hint in said else _LINE.format(hint=f" {hint}" if hint else "")
            data = _in_kind(text, output, has_appended=bool(blocks))
            if len(data) < len(output.data):
                said.add(hint)
                lines.append(attach(output._replace(data=data), b"".join(blocks), first))
            else:
                lines.append(first)
        return self._form(originals, lines)

    def _short(self, sent: Sent) -> Form | None:
        """What a client appended may be a person's words, so it stays, on top of the budget."""
        fitter, result = self._fitter, sent.result
        pieces = fitter.pieces(result)
        outputs, _ = detach(pieces)
        rule = fitter.prepared.rule_for(result.call.name)
        limits = Limits(self.short_budget, rule.size_threshold, fitter.options(result, rule))
        shorts = shortened(outputs, limits)
        for short, output in zip(shorts, outputs, strict=True):
            if short.data != output.data and (output.hint or "").encode() not in short.data:
                return None
        originals = [piece.data for piece in pieces]
        firsts = _as_sent(sent, originals)
        appended = map(b"".join, detach(firsts)[1])
        return self._form(originals, list(map(attach, shorts, appended, firsts)))

    def _form(self, originals: Sequence[bytes], pieces: Sequence[Piece]) -> Form:
        pairs = zip(pieces, originals, strict=True)
        contents = tuple(None if piece.data == old else piece.data for piece, old in pairs)
        before, after = sum(map(len, originals)), total_bytes(pieces)
        short = Short(contents, before, after, "history_budget", self._history_budget)
        return Form(short, sum(self._size(piece.data) for piece in pieces))


def shortened(pieces: Sequence[Piece], limits: Limits) -> Sequence[Piece]:
    """Cut what the model has seen, verbatim or not. A file keeps its lines as they are."""
    if any(piece.is_verbatim for piece in pieces):
        limits = limits._replace(options={**limits.options, "detect_formats": False})
    return fit([piece._replace(is_verbatim=False) for piece in pieces], limits).pieces


def _as_sent(sent: Sent, originals: Sequence[bytes]) -> list[Piece]:
    triples = zip(sent.result.slots, originals, sent.contents, strict=True)
    return [Piece(old if new is None else new, holds_json(slot)) for slot, old, new in triples]


def _in_kind(text: str, piece: Piece, *, has_appended: bool) -> bytes:
    """Return a text in the type that the piece must keep."""
    if not piece.is_json:
        return text.encode()
    if not piece.data.startswith(b"{"):
        return dump_json([text])
    # Appended text goes back into the member that it came from, which is the first. Gemini knows
    # that a call failed only by that member's name.
    keeps_name = has_appended or _FAILURE.match(piece.data)
    return dump_json({piece.data.split(b'"', 2)[1].decode() if keeps_name else "…": text})
