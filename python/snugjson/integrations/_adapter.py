"""What every adapter has: a policy, and a way to tell what happened."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable

from .._notice import Notice
from .._policy import Policy, policy_or_default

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
