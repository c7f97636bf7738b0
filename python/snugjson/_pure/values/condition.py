"""A test of one column. A question and a `where` are both read into these."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from snugjson._pure.values.cell import category, small, text_of
from snugjson._pure.values.column import ABSENT, Gap, Key, Kind, Type, as_written
from snugjson._pure.values.span import Span


class Within(NamedTuple):
    span: Span

    def holds(self, value: bytes, key: Key) -> bool:
        return _lies_in((self.span,), value, key)


class OneOf(NamedTuple):
    # What the operands mean for the column, and the categories of those that mean nothing.
    spans: tuple[Span, ...]
    texts: frozenset[bytes]

    def holds(self, value: bytes, key: Key) -> bool:
        if _lies_in(self.spans, value, key):
            return True
        return bool(self.texts) and key is not ABSENT and category(value) in self.texts


class Contains(NamedTuple):
    # In small letters.
    part: bytes

    def holds(self, value: bytes, key: Key) -> bool:
        return key is not ABSENT and self.part in small(text_of(value))


Test: TypeAlias = Within | OneOf | Contains


def _lies_in(spans: tuple[Span, ...], value: bytes, key: Key) -> bool:
    if isinstance(key, Gap):
        return False
    local = as_written(value, key) if any(span.is_local for span in spans) else key
    return any(span.holds(local if span.is_local else key) for span in spans)


def one_of(column: Type, texts: Iterable[bytes]) -> OneOf:
    """Equality with any of `texts`: by meaning, or failing that as text in any letter case."""
    spans, unread = [], set()
    for text in texts:
        span = None if column.kind is Kind.CODE else column.operand(text)
        if span:
            spans.append(span)
        # An operand may be read where the same text as a value is not, as `5k` among plain numbers.
        if not span or isinstance(column.key(b'"%b"' % text), Gap):
            unread.add(small(text.strip(b" ")))
    return OneOf(tuple(spans), frozenset(unread))


def contains(text: bytes) -> Contains:
    return Contains(small(text))
