"""Chooses and orders a list's items by their values: the `where` and `sort` of `expand`."""

import json
import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, compress, islice, repeat
from typing import Any, NamedTuple

from .._api.options import without_surrogates
from .._records import NoPageError
from .fields import Field, FieldTree, UnknownFieldError, listed, mention, nearest
from .values import ABSENT, Values, compare_numbers, is_date

_OPERATOR = re.compile(r"==|!=|<=|>=|[=<>]|(?<=\s)has(?=\s)", re.IGNORECASE)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# A field's name may hold an operator, so this many places to split a condition are tried.
_MOST_SPLITS = 4
# How a size, a price, an age or a version begins.
_AMOUNT = re.compile(r"[-+$€£¥v]?[0-9]")
_JOINING_WORD = re.compile(r" (?:and|or|&&) ", re.IGNORECASE)
_NO_VALUE = frozenset(("null", ABSENT))
# What a value without quotes equals besides a string that spells it. An empty list has no value.
_LITERALS = {"true": {"true"}, "false": {"false"}, "null": _NO_VALUE, "[]": _NO_VALUE}


class Condition(NamedTuple):
    field: Field
    op: str
    value: str
    is_quoted: bool


class Items:
    """A list's items, whose fields are found by name.

    Attributes:
        warning: What to tell of the latest comparison whose order a reader may not expect.
    """

    def __init__(self, target: Any, fields: FieldTree, *, blank_is_absent: bool) -> None:
        self._target = target
        self._blank_is_absent = blank_is_absent
        self.fields = fields
        self.warning = ""

    def values(self, field: Field, positions: Sequence[int] | None = None) -> Values:
        """The values that the items at `positions` have, or that all do."""
        is_all = positions is None or len(positions) == self._target.count
        kinds = self._target.values(field.paths, None if is_all else sorted(positions or ()))
        return Values.of(kinds, blank_is_absent=self._blank_is_absent)

    def advice_on_objects(self, field: Field, values: Values) -> str:
        """If the values are objects, which of their fields to ask for instead."""
        inside = self.fields.inside(field) if values.are_objects() else ""
        return inside and f"{mention(field.name)} holds objects; use one of {inside}"

    def condition(self, text: str) -> Condition:
        """Reads `field op value`."""
        faults = []
        for found in islice(_OPERATOR.finditer(text), _MOST_SPLITS):
            if name := text[: found.start()].strip():
                try:
                    field = self.fields.one(name)
                except UnknownFieldError as fault:
                    faults.append(fault)
                    continue
                op = "=" if found[0] == "==" else found[0].lower()
                return Condition(field, op, *_value(text[found.end() :].strip()))
        if faults:
            raise faults[0]
        raise NoPageError(
            f"cannot read the condition {mention(text)}; write field op value, as in state = open, "
            "with one of the ops = != < <= > >= has"
        )

    def where(
        self, conditions: Iterable[Condition], positions: Sequence[int]
    ) -> tuple[Sequence[int], str]:
        """The positions at which all conditions hold, and advice if one of them holds nowhere."""
        for condition in conditions:
            values = self.values(condition.field)
            holders = set(self._holders(condition, values))
            if not holders:
                return [], _advice(condition, values)
            positions = list(filter(holders.__contains__, positions))
        return positions, ""

    def sort(
        self, field: Field, positions: Sequence[int], most: int, *, descending: bool
    ) -> list[int]:
        """The first `most` of `positions` in the order of `field`, those without a value last.

        An item with several values stands where the first of them does.
        """
        values = self._ordered(field, self.values(field, positions))
        first: dict[int, None] = {}
        for position in chain(values.owners_in_order(descending=descending), sorted(positions)):
            first[position] = None
            if len(first) >= most:
                break
        return list(first)

    def _comparable(self, field: Field, values: Values) -> Values:
        if advice := self.advice_on_objects(field, values):
            raise NoPageError(advice)
        return values

    def _ordered(self, field: Field, values: Values) -> Values:
        texts = values.strings.texts
        if (
            texts
            and _AMOUNT.match(texts[0])
            and not is_date(texts[0])
            and len(set(map(len, texts))) > 1
        ):
            self.warning = f"{mention(field.name)} is text and ordered as text, so 9 is above 10"
        return self._comparable(field, values)

    def _holders(self, condition: Condition, values: Values) -> Iterator[int]:
        """The owner of each value for which the condition holds."""
        field, op, value, _ = condition
        outcomes: Iterable[Iterable[bool]]
        if op == "has":
            outcomes = _contains(values, value)
        elif op in _ORDERINGS:
            outcomes = _orders(self._ordered(field, values), op, value)
        else:
            literals = self._literals(condition)
            outcomes = _equals(
                values if literals else self._comparable(field, values), value, literals
            )
            if op == "!=":
                outcomes = [map(operator.not_, kind) for kind in outcomes]
        owners = (kind.owners for kind in values)
        return chain.from_iterable(map(compress, owners, outcomes))

    def _literals(self, condition: Condition) -> Iterable[str]:
        """The texts among `Values.others` that equal the condition's value."""
        if self._blank_is_absent and not condition.value:
            return _NO_VALUE
        return () if condition.is_quoted else _LITERALS.get(condition.value.lower(), ())


def _value(text: str) -> tuple[str, bool]:
    """The value that `text` spells, and whether it is in quotes."""
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "\"'":
        return text, False
    try:
        return without_surrogates(json.loads(text)), True
    except ValueError:
        return text[1:-1], True


def _is_number(text: str) -> bool:
    # Loading the fallback takes longer than most calls, so it waits until a condition needs it.
    from .._pure.strings.order import number_of

    return text.isascii() and number_of(text.encode()) is not None


def _contains(values: Values, part: str) -> list[Iterable[bool]]:
    """Case does not matter. An object has whatever its JSON does."""
    numbers, strings, others = (kind.texts for kind in values)
    objects = (text if text.startswith("{") else "" for text in others)
    folded = (map(str.casefold, texts) for texts in (numbers, strings, objects))
    return [map(operator.contains, texts, repeat(part.casefold())) for texts in folded]


def _equals(values: Values, value: str, literals: Iterable[str]) -> list[Iterable[bool]]:
    numbers, strings, others = (kind.texts for kind in values)
    return [
        compare_numbers(numbers, operator.eq, value) if _is_number(value) else repeat(False),
        map(value.__eq__, strings),
        map(frozenset(literals).__contains__, others),
    ]


def _orders(values: Values, op: str, value: str) -> list[Iterable[bool]]:
    numbers, strings, _ = (kind.texts for kind in values)
    comparison = _ORDERINGS[op]
    if not _is_number(value):
        # Among words or versions, what happens to spell a number is one of them.
        as_text = map(comparison, numbers, repeat(value)) if strings else repeat(False)
        return [as_text, map(comparison, strings, repeat(value))]
    # Among numbers, a word such as "n/a" is neither more nor less than one.
    return [
        compare_numbers(numbers, comparison, value),
        (comparison(text, value) and (not numbers or "0" <= text[:1] <= "9") for text in strings),
    ]


def _advice(condition: Condition, values: Values) -> str:
    """What the field does hold, for a condition that holds nowhere."""
    if _JOINING_WORD.search(condition.value) and _OPERATOR.search(condition.value):
        return "give each condition as an entry of its own; all must hold"
    name = mention(condition.field.name)
    numbers, strings, others = (kind.texts for kind in values)
    if len(numbers) > len(strings):
        least, greatest = min(numbers, key=Decimal), max(numbers, key=Decimal)
    elif strings and (condition.op in _ORDERINGS or is_date(strings[0])):
        least, greatest = min(strings), max(strings)
    else:
        literals = (text for text in others if text and not text.startswith("{"))
        commonest = [text for text, _ in Counter(chain(strings, literals)).most_common()]
        known = nearest(condition.value, commonest) or listed(commonest[:5])
        return f"{name} has values such as {known}" if known else ""
    return f"{name} goes from {mention(least)} to {mention(greatest)}"
