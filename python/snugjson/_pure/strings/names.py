"""What a field's name suggests about its use. Each rank is from 0, not at all, to 100."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from snugjson._pure.rules import names as rules
from snugjson._pure.strings.letters import words

_LONGEST = 24
_SECRET_ENDINGS = tuple(rules.SECRET_ENDINGS)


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
    # A redactor knows the value by this key, so the value is shown only beside it.
    is_secret: bool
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

    is_paging = not rules.PAGING_WORDS.isdisjoint(parts)
    # `secret_key_base` has its secret's name before the qualifier.
    named = list(parts)
    while named and named[-1] in rules.SECRET_QUALIFIERS:
        named.pop()
    is_a_password = len(named) > 1 and named[-1] in rules.SECRET_WORDS
    return Name(
        id=max(rank(rules.ID_RANKS), rules.ID_ENDING_RANK * whole.endswith(b"id")),
        label=rank(rules.LABEL_RANKS),
        status=rank(rules.STATUS_RANKS),
        is_paging=is_paging,
        is_date=last in rules.DATE_WORDS,
        is_path=last in rules.PATH_WORDS,
        is_atomic=last in rules.PATH_WORDS or last in (b"id", b"key"),
        is_secret=(is_a_password or b"".join(named).endswith(_SECRET_ENDINGS)) and not is_paging,
        words=len(parts),
    )


def is_pair_key(key: bytes) -> bool:
    """Whether a key is the first of a pair such as `{"Key": "env", "Value": "prod"}`."""
    return key.lower().endswith((b"key", b"name"))


def is_pair_value(key: bytes) -> bool:
    return key.lower().endswith(b"value")
