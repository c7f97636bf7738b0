"""What every adapter has: a policy, the one way to trim, and a way to tell what happened.

For each request an adapter calls `_policy_for`, `_apply_policy` and `_report`, in that order. Only
the second may block. The other two call the policy function and `on_notice`, on the event loop.
"""

import asyncio
import inspect
import logging
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .._notice import Notice
from .._policy import Policy, policy_or_default, prepare, share_cache
from .._request import Trimmed, trim_request
from .._results import Conversation, plan_conversations
from .._results.read_back import Steps, read_result
from .._wire.call import ToolResult
from .._wire.payload import apply_edits

logger = logging.getLogger("snugjson")

_Request = TypeVar("_Request")
PolicyChoice: TypeAlias = Policy | Callable[[_Request], Policy | None] | None
OnNotice = Callable[[Notice], object]

# Not an attribute, because frameworks copy their hooks and a lock cannot be copied.
_counting = threading.Lock()


class Outcome(NamedTuple):
    """The body to send, what happened to it, and how long that took by the clock.

    Attributes:
        last_step: The request's newest results, if they had to be read and may be read-backs.
    """

    body: Any
    notices: list[Notice]
    seconds: float = 0.0
    last_step: Sequence[ToolResult] = ()


def attempt(trim: Callable[[], Trimmed[Any]], original: object) -> Outcome:
    """Time a trim. After an unexpected error, the original goes on with a notice."""
    start = time.perf_counter()
    try:
        trimmed = trim()
    except Exception as error:
        trimmed = Trimmed(original, [Notice("failed", error=type(error).__name__)])
    return Outcome(trimmed.body, trimmed.notices, time.perf_counter() - start)


def read_history(steps: Steps, policy: Policy | None, arguments: Mapping[str, object]) -> str:
    """Answer a call of `read_back` from an agent's own history."""
    return page_or_excuse(lambda: read_result(steps, policy_or_default(policy), **arguments))


def page_or_excuse(read: Callable[[], str]) -> str:
    """Tell the model of an unexpected error in a read-back, which would otherwise end its run."""
    try:
        return read()
    except Exception as error:
        logger.warning("a read-back failed with %s", type(error).__name__)
        return f"Could not read that: it failed with {type(error).__name__}"


class Adapter:
    """The base of the adapters.

    Attributes:
        policy: The limits in force, or the function that chooses them for each request.
        shadow: Whether requests go on unchanged, while notices say what would have been cut.
        notice_counts: How many notices of each kind this object has given.
        seconds_trimming: The time that it has spent trimming.
    """

    def __init__(
        self,
        policy: PolicyChoice[Any] = None,
        *,
        shadow: bool = False,
        on_notice: OnNotice | None = None,
    ) -> None:
        super().__init__()
        if on_notice is not None and not callable(on_notice):
            raise TypeError(f"on_notice must be callable, not {type(on_notice).__name__}")
        if not isinstance(shadow, bool):
            raise TypeError(f"shadow must be True or False, got {shadow!r}")
        if inspect.iscoroutinefunction(policy):
            raise TypeError("a function that chooses the policy must not be async")
        self.policy = policy if callable(policy) else policy_or_default(policy)
        self.shadow = shadow
        self.notice_counts: Counter[str] = Counter()
        self.seconds_trimming = 0.0
        self._on_notice = on_notice

    def _policy_for(self, request: object) -> Policy | None:
        """Choose the policy. If the user's function fails, report that and return None."""
        if not callable(self.policy):
            return self.policy
        try:
            return share_cache(policy_or_default(self.policy(request)))
        except Exception as error:
            # The message could quote the request, as a KeyError for an API key does.
            cause, frames = type(error).__name__, traceback.format_tb(error.__traceback__)
            logger.error("choosing the policy failed with %s:\n%s", cause, "".join(frames))
            self._report(Outcome(None, [Notice("failed", error=cause)]))
            return None

    def _apply_policy(
        self, body: Any, policy: Policy | None, conversation: Conversation | None = None
    ) -> Outcome:
        """Trim a provider's request, or the `conversation` that was found in `body`.

        It never raises. The outcome holds `body` itself if nothing changed, as in shadow mode and
        with no policy.
        """
        if policy is None:
            return Outcome(body, [])

        def trim() -> Trimmed[Any]:
            if conversation is None:
                return trim_request(body, policy, dry_run=self.shadow)
            changes = plan_conversations([conversation], prepare(policy), dry_run=self.shadow)
            return Trimmed(apply_edits(body, changes.edits), changes.notices)

        return attempt(trim, body)

    async def _apply_in_thread(
        self, body: Any, policy: Policy | None, conversation: Conversation
    ) -> Any:
        """Trim off the event loop, since a policy's store may block, and report on it."""
        outcome = await asyncio.to_thread(self._apply_policy, body, policy, conversation)
        self._report(outcome)
        return outcome.body

    def _report(self, outcome: Outcome) -> None:
        with _counting:
            self.seconds_trimming += outcome.seconds
            self.notice_counts.update(notice.kind for notice in outcome.notices)
        for notice in outcome.notices:
            is_routine = notice.kind in ("trimmed", "unknown_format", "malformed")
            is_unmade_cut = self.shadow and notice.kind == "trimmed"
            line = "in shadow mode, would have: %s" if is_unmade_cut else "%s"
            logger.log(logging.INFO if is_routine else logging.WARNING, line, notice)
            if self._on_notice is not None:
                try:
                    self._on_notice(notice)
                except Exception:
                    logger.exception("on_notice raised an exception")
