"""Trim the tool results inside a request to a model provider."""

from dataclasses import dataclass
from json import JSONDecodeError
from typing import Any, Generic, TypeVar

from .._notice import Notice
from .._policy import Policy, Prepared, prepare
from .._results import Changes, Conversation, plan_conversations
from .._results.read_back.gateway import Answered, answer_calls
from .._results.read_back.offer import offer_for
from .._wire import History, find_histories
from .._wire.payload import apply_edits
from .raw import RawBody

_Body = TypeVar("_Body")


@dataclass(frozen=True, slots=True)
class Trimmed(Generic[_Body]):
    """The body to send, which is the given object if nothing was cut, and what happened to it."""

    body: _Body
    notices: list[Notice]


def trim_request(
    body: _Body, policy: Policy | None = None, *, dry_run: bool = False
) -> Trimmed[_Body]:
    """Shrink the tool results of a request. Only the policy's `read_back` changes anything else.

    A result's short form depends only on that result, the other results of its step, the messages
    before it and the policy. So what a conversation has already sent never changes as it grows.

    Args:
        body: A request in a form of OpenAI, Anthropic, Gemini, Bedrock Converse, Cohere, Mistral
            or Ollama: a dict, or its JSON as bytes or str. It comes back as the same
            type and is never mutated. Anything else comes back as it is, with a notice.
        policy: The limits. None means `Policy()`.
        dry_run: Give the notices, and leave the body as it is.
    """
    prepared = prepare(policy)
    if isinstance(body, bytes | bytearray | memoryview | str):
        return _trim_serialised(body, prepared, dry_run)
    edits, notices = _plan(body, find_histories(body), prepared, dry_run)
    return Trimmed(apply_edits(body, edits), notices)


def _trim_serialised(body: Any, prepared: Prepared, dry_run: bool) -> Trimmed[Any]:
    is_text = isinstance(body, str)
    try:
        raw = RawBody(body.encode(errors="surrogatepass") if is_text else bytes(body))
        if _needs_no_edit(raw, prepared):
            return Trimmed(body, [])
        value = raw.document.value()
        histories = list(map(raw.settle, find_histories(value)))
    except (ValueError, RecursionError) as error:
        cause = type(error).__name__
        if isinstance(error, JSONDecodeError):
            cause += f" at line {error.lineno}, column {error.colno}"
        return Trimmed(body, [Notice("malformed", error=cause)])
    edits, notices = _plan(value, histories, prepared, dry_run)
    if not edits:
        return Trimmed(body, notices)
    edited = raw.splice(edits)
    return Trimmed(
        edited.decode(errors="surrogatepass") if is_text else type(body)(edited), notices
    )


def _needs_no_edit(raw: RawBody, prepared: Prepared) -> bool:
    """Tell from sizes alone that no limit is met, before any result is read."""
    data, marks = raw.document.data, (b"read_back", b'tools"', b'"functions"')
    return (
        # A store also records the results that stay as they are.
        prepared.store is None
        and len(data) <= prepared.ceiling
        and (prepared.policy.read_back == "off" or not any(mark in data for mark in marks))
        and raw.has_only_results_up_to(prepared.sure_bytes)
    )


def _plan(body: object, histories: list[History], prepared: Prepared, dry_run: bool) -> Changes:
    if not histories:
        return Changes([], [Notice("unknown_format")])
    mode = prepared.policy.read_back
    conversations, read_back = [], Changes([], [])
    for history in histories:
        offer = offer_for(body, history.path, mode)
        answered = (
            Answered(history.steps, [], [])
            if mode == "off"
            else answer_calls(body, history.steps, offer, prepared)
        )
        conversations.append(Conversation(answered.steps, offer.hint, offer.abilities))
        read_back.edits.extend((*offer.edits, *answered.edits))
        read_back.notices.extend(answered.notices)
    edits, notices = plan_conversations(conversations, prepared, dry_run=dry_run)
    # Where a limit cut an answer, the cut takes its place.
    by_path = {edit[0].path: edit for edit in (*read_back.edits, *edits)}
    return Changes([] if dry_run else list(by_path.values()), notices + read_back.notices)
