"""Trim the tool results inside a request to a model provider."""

from dataclasses import dataclass
from json import JSONDecodeError
from typing import Any, Generic, TypeVar

from .._notice import Notice
from .._policy import Policy, policy_or_default
from .._results import JsonSource, plan_steps
from .._wire import find_steps
from .._wire.payload import Edit, apply_edits

_Body = TypeVar("_Body")


@dataclass(frozen=True, slots=True)
class Trimmed(Generic[_Body]):
    """The body to send, which is the given object if nothing was cut, and what happened to it."""

    body: _Body
    notices: list[Notice]


def trim_request(
    body: _Body, policy: Policy | None = None, *, dry_run: bool = False
) -> Trimmed[_Body]:
    """Shrink the tool results of a request, and nothing else.

    A result's short form depends only on that result, its call, the other results of its step and
    the policy. So what a conversation has already sent never changes as it grows.

    Args:
        body: A request in OpenAI Chat Completions, OpenAI Responses, Anthropic Messages, Gemini or
            Bedrock Converse form: a dict, or its JSON as bytes or str. It comes back as the same
            type and is never mutated. Anything else comes back as it is, with a notice.
        policy: The limits. None means `Policy()`.
        dry_run: Give the notices, and leave the body as it is.
    """
    policy = policy_or_default(policy)
    if isinstance(body, bytes | bytearray | memoryview | str):
        return _trim_serialised(body, policy, dry_run)
    edits, notices = _plan(body, policy, JsonSource())
    return Trimmed(body if dry_run else apply_edits(body, edits), notices)


def _trim_serialised(body: Any, policy: Policy, dry_run: bool) -> Trimmed[Any]:
    from .raw import RawBody, minify

    is_text = isinstance(body, str)
    try:
        raw = RawBody(body.encode(errors="surrogatepass") if is_text else bytes(body))
    except (ValueError, RecursionError) as error:
        cause = type(error).__name__
        if isinstance(error, JSONDecodeError):
            cause += f" at line {error.lineno}, column {error.colno}"
        return Trimmed(body, [Notice("malformed", error=cause)])
    edits, notices = _plan(raw.value, policy, JsonSource(raw.read, minify))
    if dry_run or not edits:
        return Trimmed(body, notices)
    edited = raw.splice(edits)
    return Trimmed(
        edited.decode(errors="surrogatepass") if is_text else type(body)(edited), notices
    )


def _plan(body: object, policy: Policy, source: JsonSource) -> tuple[list[Edit], list[Notice]]:
    steps = find_steps(body)
    return ([], [Notice("unknown_format")]) if steps is None else plan_steps(steps, policy, source)
