"""What every adapter has: a policy, the one way to trim, and a way to tell what happened."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from .._notice import Notice
from .._policy import Policy, policy_or_default
from .._request import Trimmed, trim_request
from .._results import Hint, plan_steps
from .._results.read_back import Steps
from .._wire.payload import apply_edits

logger = logging.getLogger("snugjson")

OnNotice = Callable[[Notice], object]

_WARNINGS = ("failed", "over_ceiling")
# Not an attribute, because frameworks copy their hooks and a lock cannot be copied.
_counting = threading.Lock()


class Adapter:
    """The base of the adapters.

    Attributes:
        policy: The limits in force.
        notice_counts: How many notices of each kind this object has given.
    """

    def __init__(self, policy: Policy | None = None, *, on_notice: OnNotice | None = None) -> None:
        super().__init__()
        if on_notice is not None and not callable(on_notice):
            raise TypeError(f"on_notice must be callable, not {type(on_notice).__name__}")
        self.policy = policy_or_default(policy)
        self.notice_counts: Counter[str] = Counter()
        self._on_notice = on_notice

    def _apply_policy(
        self, body: Any, steps: Steps | None = None, hint: Hint | None = None
    ) -> Trimmed[Any]:
        """Trim a provider's request, or the `steps` found in `body`. It blocks and never raises."""
        try:
            if steps is None:
                return trim_request(body, self.policy)
            edits, notices = plan_steps(steps, self.policy, hint=hint)
            return Trimmed(apply_edits(body, edits), notices)
        except Exception as error:
            return Trimmed(body, [Notice("failed", error=type(error).__name__)])

    async def _apply_in_thread(self, body: Any, *found: Any) -> Any:
        trimmed = await asyncio.to_thread(self._apply_policy, body, *found)
        self._report(trimmed.notices)
        return trimmed.body

    def _report(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            logger.log(logging.WARNING if notice.kind in _WARNINGS else logging.INFO, "%s", notice)
            with _counting:
                self.notice_counts[notice.kind] += 1
            if self._on_notice is not None:
                try:
                    self._on_notice(notice)
                except Exception:
                    logger.exception("on_notice raised an exception")
