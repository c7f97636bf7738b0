"""Trim the tool results inside a request to a model provider.

A request is read (`raw`), its changes are worked out (`plan`), and they are put in. Of bytes that
extend an earlier request, only what is new is read (`turn`), or not even that (`repeat`).
"""

from collections.abc import Callable
from dataclasses import dataclass
from json import JSONDecodeError
from typing import Any, Generic, NamedTuple, TypeVar

from .._formats import may_convert
from .._formats.lanes import NEVER_WAITS
from .._notice import Notice
from .._policy import Policy, Prepared, prepare
from .._results.content import bytes_at_most, decoded
from .._results.read_back import Steps
from .._wire import find_histories
from .._wire.payload import apply_edits
from .plan import plan_request
from .raw import RawBody
from .repeat import Precedents
from .turn import LatestTurn

# Even a small result takes a tenth of a millisecond to cut.
_MOST_QUICK_CUTS = 8

_SERIALISED = (bytes, bytearray, memoryview, str)

_Body = TypeVar("_Body")


@dataclass(frozen=True, slots=True)
class Trimmed(Generic[_Body]):
    """The body to send, which is the given object if nothing was cut, and what happened to it."""

    body: _Body
    notices: list[Notice]


class Pending(NamedTuple):
    """A request that has been read, so that its caller can choose a thread for the rest.

    Attributes:
        finish: Gives the body to send, and the notices. It is called once.
        steps: Those that it has yet to fit.
        may_wait: Whether it may ask a store or read back, or has more to do than `steps`.
    """

    finish: Callable[[], tuple[bytes, list[Notice]]]
    prepared: Prepared
    steps: Steps = ()
    may_wait: bool = False

    @property
    def is_quick(self) -> bool:
        """Whether `finish` takes a few cuts of JSON or lines at most, and no reader's time."""
        if self.may_wait:
            return False
        sizes = [sum(map(bytes_at_most, result.slots)) for step in self.steps for result in step]
        return (
            sum(size > self.prepared.sure_bytes for size in sizes) <= _MOST_QUICK_CUTS
            and sum(sizes) <= self.prepared.ceiling
            and not self._has_text_for_a_reader(self.prepared.sure_bytes)
        )

    @property
    def queues_for_reader(self) -> bool:
        """Whether one of `steps` may have to wait until a reader of another format is free."""
        return self._has_text_for_a_reader(max(self.prepared.sure_bytes, NEVER_WAITS))

    def _has_text_for_a_reader(self, longer_than: int) -> bool:
        return any(
            may_convert(decoded(slot))
            for step in self.steps
            for result in step
            if sum(map(bytes_at_most, result.slots)) > longer_than
            for slot in result.slots
        )


def trim_request(
    body: _Body, policy: Policy | None = None, *, dry_run: bool = False
) -> Trimmed[_Body]:
    """Shrink the tool results of a request. Only the policy's `read_back` changes anything else.

    A result's short form depends only on that result, the other results of its step, the messages
    before it and the policy. So what a conversation has already sent never changes as it grows,
    unless the policy has a `history_budget`.

    Args:
        body: A request in a form of OpenAI, Anthropic, Gemini, Bedrock Converse, Cohere, Mistral
            or Ollama: a dict, or its JSON as bytes or str. It comes back as the same
            type and is never mutated. Anything else comes back as it is, with a notice.
        policy: The limits. None means `Policy()`.
        dry_run: Give the notices, and leave the body as it is.
    """
    prepared = prepare(policy)
    if not isinstance(body, _SERIALISED):
        edits, notices = plan_request(body, find_histories(body), prepared, dry_run)
        return Trimmed(apply_edits(body, edits), notices)
    data = body.encode(errors="surrogatepass") if isinstance(body, str) else bytes(body)
    precedents = Precedents(data, prepared, dry_run)
    edited, notices = precedents.repeat() or _read(data, prepared, dry_run, precedents).finish()
    return Trimmed(body if edited is data else _like(body, edited), notices)


def begin(body: bytes, policy: Policy | Prepared | None, *, dry_run: bool = False) -> Pending:
    """Read a request's JSON. That takes less time than parsing it would, and never waits."""
    prepared = prepare(policy)
    precedents = Precedents(body, prepared, dry_run)
    if repeated := precedents.repeat():
        return Pending(lambda: repeated, prepared)
    return _read(body, prepared, dry_run, precedents)


def _read(body: bytes, prepared: Prepared, dry_run: bool, precedents: Precedents) -> Pending:
    try:
        raw = RawBody(body)
        if history := raw.only_history():
            turn = LatestTurn(raw, history, prepared, dry_run, precedents)
            return Pending(turn.finish, prepared, turn.steps, turn.may_wait)
        return _read_whole(raw, prepared, dry_run)
    except (ValueError, RecursionError) as error:
        cause = type(error).__name__
        if isinstance(error, JSONDecodeError):
            cause += f" at line {error.lineno}, column {error.colno}"
        return Pending(lambda: (body, [Notice("malformed", error=cause)]), prepared)


def _read_whole(raw: RawBody, prepared: Prepared, dry_run: bool) -> Pending:
    """Read all of a batch, or of any other body that is not one list of messages."""
    value = raw.document.value()
    histories = [one._replace(steps=raw.settle(one.steps)) for one in find_histories(value)]

    def finish() -> tuple[bytes, list[Notice]]:
        edits, notices = plan_request(value, histories, prepared, dry_run)
        return raw.edited(edits), notices

    return Pending(finish, prepared, may_wait=any(history.steps for history in histories))


def _like(body: object, data: bytes) -> Any:
    kind: Any = type(body)
    return data.decode(errors="surrogatepass") if isinstance(body, str) else kind(data)
