"""What every kind of page is made from."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.measure import Meter
from snugjson._pure.options import Options
from snugjson._pure.scan.document import Value
from snugjson._records import NoPageError, Query, Request

# How many characters of a name or a path a message quotes.
_LONGEST_MENTION = 60


class Listing(NamedTuple):
    """A JSON value whose children are the items to read."""

    root: Value
    value: Value
    # The JSON Pointer of the value.
    pointer: str
    # The items were lines of JSON, and a page writes them so.
    is_lines: bool = False
    # Why the JSON broke off, which the last page must say.
    broken: str | None = None


class Pager(NamedTuple):
    job: Job
    request: Request

    def tighten(self, draft: Callable[[int], bytes | None]) -> bytes:
        """The first draft that fits.

        Prices are only close to sizes, so a draft may be over; the next is then made for that much
        less.
        """
        budget = most = self.job.options.budget
        while budget > 0 and (page := draft(budget)) is not None:
            if (size := self.job.size(page)) <= most:
                return page
            budget = budget * most // size - 1 - budget // 32
        raise NoPageError("the budget is too small for a page")


def plain_job(query: str = "", text: bytes = b"") -> Job:
    """A job for work that depends on no option."""
    return Job(Options(1, Meter("bytes", None), False, 500, (), (), None), Query(query), text)


def mention(text: str) -> str:
    """`text`, cut short enough to be quoted in a message."""
    start = re.sub(r"[\x00-\x1f]", " ", text[:_LONGEST_MENTION])
    return start + "…" if len(text) > _LONGEST_MENTION else start
