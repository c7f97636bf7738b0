"""Trim the tool results inside a request to a model provider."""

from dataclasses import dataclass
from json import JSONDecodeError
from typing import Any, Generic, TypeVar

from .._notice import Notice
from .._policy import Policy, policy_or_default
from .._policy.sizes import byte_limit
from .._results import Plan, plan_steps
from .._results.read_back import hint_for
from .._results.read_back.gateway import answer_calls
from .._results.read_back.tool import PLACEHOLDER_START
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
    policy = policy_or_default(policy)
    if isinstance(body, bytes | bytearray | memoryview | str):
        return _trim_serialised(body, policy, dry_run)
    edits, notices = _plan(body, find_histories(body), policy, dry_run)
    return Trimmed(apply_edits(body, edits), notices)


def _trim_serialised(body: Any, policy: Policy, dry_run: bool) -> Trimmed[Any]:
    is_text = isinstance(body, str)
    try:
        raw = RawBody(body.encode(errors="surrogatepass") if is_text else bytes(body))
        if _needs_no_edit(raw, policy):
            return Trimmed(body, [])
        value = raw.document.value()
        histories = list(map(raw.settle, find_histories(value)))
    except (ValueError, RecursionError) as error:
        cause = type(error).__name__
        if isinstance(error, JSONDecodeError):
            cause += f" at line {error.lineno}, column {error.colno}"
        return Trimmed(body, [Notice("malformed", error=cause)])
    edits, notices = _plan(value, histories, policy, dry_run)
    if not edits:
        return Trimmed(body, notices)
    edited = raw.splice(edits)
    return Trimmed(
        edited.decode(errors="surrogatepass") if is_text else type(body)(edited), notices
    )


def _needs_no_edit(raw: RawBody, policy: Policy) -> bool:
    """Tell from sizes alone that no limit is met, before any result is read."""
    data = raw.document.data
    return (
        # A store also records the results that stay as they are.
        policy.store is None
        and len(data) <= byte_limit(policy.batch_ceiling)
        and policy.read_back != "gateway"
        and (policy.read_back == "off" or PLACEHOLDER_START.encode() not in data)
        and raw.has_only_results_up_to(policy._sure_bytes)
    )


def _plan(body: object, histories: list[History], policy: Policy, dry_run: bool) -> Plan:
    if not histories:
        return Plan([], [Notice("unknown_format")])
    if policy.read_back == "off":
        steps = [step for history in histories for step in history.steps]
        return plan_steps(steps, policy, dry_run=dry_run)

    answers = [answer_calls(body, history, policy) for history in histories]
    steps = [step for answered in answers for step in answered.steps]
    hint = hint_for if all(answered.has_tool for answered in answers) else None
    plan = plan_steps(steps, policy, hint=hint, dry_run=dry_run)
    plan.notices.extend(notice for answered in answers for notice in answered.notices)
    if dry_run:
        return plan
    # Where a limit cut an answer, the cut takes its place.
    edits = [*(edit for answered in answers for edit in answered.edits), *plan.edits]
    return Plan(list({edit[0].path: edit for edit in edits}.values()), plan.notices)
