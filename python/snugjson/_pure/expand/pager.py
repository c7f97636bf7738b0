"""What every kind of page shares: the request, the budget, and the way to refuse."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from snugjson._pure.job import Job

TOO_SMALL = "the budget is too small for a page"
_LONGEST_MENTION = 60


class NoPageError(Exception):
    """Its message tells the model what to ask for instead, and becomes the answer."""


class Pager(NamedTuple):
    job: Job
    # Items by the id or label that the short form showed; all if empty.
    ids: tuple[str, ...]
    # Dotted field paths with `*`; all if empty.
    fields: tuple[str, ...]
    # How many items or lines to pass over.
    offset: int
    # What the last page must say if the JSON broke off.
    broken: str | None = None

    def tighten(self, draft: Callable[[int], bytes | None]) -> bytes:
        """The first page that fits, each made for less by what the last was over."""
        budget = most = self.job.options.budget
        while budget > 0 and (page := draft(budget)) is not None:
            if (size := self.job.size(page)) <= most:
                return page
            budget = budget * most // size - 1 - budget // 32
        raise NoPageError(TOO_SMALL)


def mention(text: str) -> str:
    """`text`, cut short enough to be quoted in a message."""
    start = re.sub(r"[\x00-\x1f]", " ", text[:_LONGEST_MENTION])
    return start + "…" if len(text) > _LONGEST_MENTION else start
