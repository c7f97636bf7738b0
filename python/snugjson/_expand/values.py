"""The values of one field across a list's items, and their order.

The order is that of `_pure/strings/order.py`, applied to whole columns at once. Numbers are first
compared as floats, which is quick and never puts two in the wrong order. Only where floats are
equal does the exact value decide.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain, compress, count, groupby, repeat
from operator import eq, ge, le, not_
from typing import Any, NamedTuple, TypeAlias

from .._records import Owned

Comparison: TypeAlias = Callable[[Any, Any], bool]

# The text among `Values.others` of an item that lacks the field.
ABSENT = ""
# One in this many values is sampled, and about one in this many is sorted before the rest.
_SAMPLED = 31
is_date = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}").match


class Kind(NamedTuple):
    """Values of one kind, in the order of the list. An item may own several, or none."""

    owners: Sequence[int]
    texts: Sequence[str]

    def only(self, chosen: Iterable[object]) -> "Kind":
        mask = list(chosen)
        return Kind(list(compress(self.owners, mask)), list(compress(self.texts, mask)))

    def joined(self, other: "Kind") -> "Kind":
        pairs = sorted(chain(zip(*self, strict=True), zip(*other, strict=True)))
        return Kind([owner for owner, _ in pairs], [text for _, text in pairs])


class Values(NamedTuple):
    # Numbers and strings that are numbers, with no quotes.
    numbers: Kind
    strings: Kind
    # The JSON of true, false, null, NaN and objects; or `ABSENT`.
    others: Kind

    @staticmethod
    def of(kinds: tuple[Owned, Owned, Owned], *, blank_is_absent: bool) -> "Values":
        """From a backend's answer. In a table, a blank cell is the only way to have no value."""
        numbers, strings, others = (Kind(*kind) for kind in kinds)
        if blank_is_absent and "" in strings.texts:
            others = others.joined(strings.only(map(not_, strings.texts)))
            strings = strings.only(strings.texts)
        # Among dates, `2019` is a year.
        are_years = numbers.texts and all(len(text) == 4 for text in numbers.texts)
        if are_years and strings.texts and all(map(is_date, strings.texts)):
            numbers, strings = Kind([], []), strings.joined(numbers)
        return Values(numbers, strings, others)

    def are_objects(self) -> bool:
        """Whether the field holds objects, and nothing that has an order."""
        has_order = self.numbers.texts or self.strings.texts
        return not has_order and any(text.startswith("{") for text in self.others.texts)

    def owners_in_order(self, *, descending: bool) -> Iterator[int]:
        """The owner of each number, then of each string, then of each `false` and `true`.

        Equal values keep the order of the list. Little more is sorted than is consumed.
        """
        truths = self.others.only(text in ("false", "true") for text in self.others.texts)
        yield from _owners_by_number(self.numbers, descending)
        for owners, texts in (self.strings, truths):
            yield from map(owners.__getitem__, _in_order(texts, descending))


def compare_numbers(texts: Sequence[str], comparison: Comparison, number: str) -> list[bool]:
    """For each of `texts`, whether it stands to `number` as `comparison` asks."""
    rough, limit = list(map(float, texts)), float(number)
    outcomes = list(map(comparison, rough, repeat(limit)))
    exactly = cache(lambda text: comparison(Decimal(text), Decimal(number)))
    for at in compress(count(), map(eq, rough, repeat(limit))):
        outcomes[at] = exactly(texts[at])
    return outcomes


def _owners_by_number(numbers: Kind, descending: bool) -> Iterator[int]:
    owners, texts = numbers
    rough = list(map(float, texts))
    for _, group in groupby(_in_order(rough, descending), rough.__getitem__):
        tied = list(group)
        if len(tied) > 1 and len(set(map(texts.__getitem__, tied))) > 1:
            tied.sort(key=lambda at: Decimal(texts[at]), reverse=descending)
        yield from map(owners.__getitem__, tied)


def _in_order(keys: Sequence[Any], descending: bool) -> Iterator[int]:
    """The places of `keys` in their order. A page mostly needs only the first part's."""
    if not keys:
        return
    sample = sorted(keys[::_SAMPLED], reverse=descending)
    is_early = list(map(ge if descending else le, keys, repeat(sample[len(sample) // _SAMPLED])))
    for part in (is_early, map(not_, is_early)):
        yield from sorted(compress(count(), part), key=keys.__getitem__, reverse=descending)
