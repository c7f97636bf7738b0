"""What a field's name suggests about its use. Each rank is from 0, not at all, to 100."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from snugjson._pure.rank.letters import words

_LONGEST = 24


def _ranks(groups: dict[bytes, tuple[int, int]]) -> dict[bytes, tuple[int, int]]:
    return {word: ranks for group, ranks in groups.items() for word in group.split()}


# A word's rank as the whole key, and as the last word of a longer one.
_ID_RANKS = _ranks(
    {
        b"number num iid": (100, 55),
        b"fullname filename filepath path key": (90, 50),
        b"id arn identifier": (80, 66),
        b"name login username slug sku doi isbn symbol": (72, 50),
        b"uuid uid guid oid version code tag": (60, 56),
        b"sha hash ref email file": (55, 40),
    }
)
_LABEL_RANKS = _ranks(
    {
        b"title subject headline": (100, 70),
        b"name displayname fullname": (90, 62),
        b"summary label display": (86, 60),
        b"message msg": (80, 55),
        b"description text": (70, 55),
        b"body content output log line login": (50, 0),
    }
)
_STATUS_RANKS = _ranks(
    {
        b"status state phase conclusion severity level health": (100, 80),
        b"outcome verdict statuscode exitcode levelname": (100, 80),
        b"result ok success healthy passed valid ready broken failed deprecated yanked": (90, 70),
        b"action event type kind priority reason category": (60, 40),
    }
)
_PAGING = frozenset(
    b"next cursor total page more offset continue continuation marker truncated pagination "
    b"paging".split()
)
_DATES = frozenset(b"at date time timestamp ts created updated".split())
_PATHS = frozenset(b"path file filename dir url uri href".split())


class Name(NamedTuple):
    """The uses that a key suggests."""

    # Identifies its item.
    id: int
    # Tells a reader what its item is.
    label: int
    # Sorts items into a few classes, some of them bad.
    status: int
    # Helps to get or count the next page.
    is_paging: bool
    is_date: bool
    is_path: bool
    # A path or an id, which is of use only whole, even if it has spaces.
    is_atomic: bool
    words: int

    @staticmethod
    def of(key: bytes) -> Name:
        """Judges a key by all of its letters, and failing that by its last word."""
        return _judge(key[-_LONGEST:])


@lru_cache(maxsize=4096)
def _judge(key: bytes) -> Name:
    parts = words(key)
    whole, last = b"".join(parts), parts[-1] if parts else b""

    def rank(ranks: dict[bytes, tuple[int, int]]) -> int:
        return max(ranks.get(whole, (0, 0))[0], ranks.get(last, (0, 0))[1])

    return Name(
        id=max(rank(_ID_RANKS), 45 * whole.endswith(b"id")),
        label=rank(_LABEL_RANKS),
        status=rank(_STATUS_RANKS),
        is_paging=not _PAGING.isdisjoint(parts),
        is_date=last in _DATES,
        is_path=last in _PATHS,
        is_atomic=last in _PATHS or last in (b"id", b"key"),
        words=len(parts),
    )


def is_pair_key(key: bytes) -> bool:
    """Whether a key is the first of a pair such as `{"Key": "env", "Value": "prod"}`."""
    return key.lower().endswith((b"key", b"name"))


def is_pair_value(key: bytes) -> bool:
    return key.lower().endswith(b"value")
