"""Chooses and orders a list's items by their values: the `where` and `sort` of `expand`.

The engine types each column and compares its values. What is said of the outcome is written here.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .._records import NoPageError, Steps
from .conditions import ORDERINGS, Condition
from .fields import Field, FieldTree, listed, mention, nearest
from .wording import counted, text_of

if TYPE_CHECKING:
    from .._native import Column

# How a size, a price, an age or a version begins.
_AMOUNT = re.compile(r"[-+(.$€£¥v]{0,2}[0-9]")
_BARE = re.compile(r"[-+$€£¥]{0,2}[0-9]{1,18}(?:[.,][0-9]{1,9}){0,2}")
_DIGITS = re.compile(r"[0-9]+")


class Items:
    """A list's items, whose fields are found by name.

    Attributes:
        positions: Those of all items. A row of headings or of totals is none.
        notes: What to tell of the values that were left out, or ordered as a reader may not expect.
    """

    def __init__(self, target: Any, fields: FieldTree) -> None:
        self._target = target
        self._columns: dict[tuple[Field, Steps], Column] = {}
        self.fields = fields
        totals = target.total_rows()
        self._skipped = sorted({*totals, *[0] * fields.has_heading_row})
        self.positions = self.among(range(target.count))
        self.notes = [f"{counted(len(totals), 'row')} of totals left out"] if totals else []
        if fields.has_heading_row:
            self.notes.append("the first row is read as headings")

    def among(self, positions: Sequence[int]) -> Sequence[int]:
        """Those of `positions` that are items."""
        skipped = set(self._skipped)
        return [at for at in positions if at not in skipped] if skipped else positions

    def column(self, field: Field, within: Steps = ()) -> "Column":
        """All values of `field`. If `within` is a list on its path, each knows its element."""
        if (field, within) not in self._columns:
            paths = field.paths and [path[len(within) :] for path in field.paths]
            read = self._target.column(self.fields.key_of(field), within, paths, self._skipped)
            self._columns[field, within] = read
        return self._columns[field, within]

    def of(self, column: "Column", positions: Sequence[int]) -> "Column":
        """The part of a whole column that the items at `positions` have."""
        is_all = len(positions) == len(self.positions)
        return column if is_all else column.of_items(sorted(positions))

    def advice_on_objects(self, field: Field) -> str:
        """If the values are objects, which of their fields to ask for instead."""
        sample = self.column(field).sample()
        are_objects = sample and all(text.startswith("{") for text in sample)
        inside = self.fields.inside(field) if are_objects else ""
        return inside and f"{mention(field.name)} holds objects; use one of {inside}"

    def where(
        self,
        conditions: Iterable[Condition],
        positions: Sequence[int],
        summed: Sequence[Field] = (),
    ) -> tuple[Sequence[int], str]:
        """The positions at which all conditions hold, and advice if one of them holds nowhere.

        A denial holds if no element of a list meets what it denies. But if the `summed` fields lie
        in those elements, it chooses among the elements, and an item needs only one that is left.
        """
        for condition in conditions:
            if condition.is_several and not self._is_literal(condition):
                return [], "give each condition as an entry of its own; all must hold"
            column = self._compared(condition)
            passed, unread = self._passing(condition, self.of(column, positions))
            if unread and condition.op in ORDERINGS and column.kind != "text":
                self._tell_unread(condition.field, column, unread, "left out")
            elif condition.op in ORDERINGS:
                self._tell_if_words(condition.field, column)
            if not passed.count:
                holds_nowhere = not self._passing(condition, column)[0].count
                return [], _advice(condition, column) if holds_nowhere else ""
            holders = passed.owners()
            has_lists = column.count > len(self.positions)
            if (
                condition.is_negated
                and has_lists
                and not (summed and all(self.list_chosen_from(condition, it) for it in summed))
            ):
                denied = condition._replace(is_negated=False)
                excluded = set(self._passing(denied, column)[0].owners())
                holders = [at for at in holders if at not in excluded]
            # Only a query's order is not that of the list.
            is_in_order = isinstance(positions, range) or list(positions) == sorted(positions)
            positions = holders if is_in_order else [*filter(set(holders).__contains__, positions)]
        return positions, ""

    def _is_literal(self, condition: Condition) -> bool:
        """Whether the field holds each operand, as a title may hold `salt and pepper in oil`."""
        column, op = self.column(condition.field), "has" if condition.op == "has" else "="
        outcomes = (column.passing(op, [it], False, False) for it in condition.operands)
        return all(outcome and outcome[0].count for outcome in outcomes)

    def list_chosen_from(self, condition: Condition, field: Field) -> Steps:
        """The nested list among whose elements a condition chooses those of `field`, if any."""
        # Of the items that have one tag, one asks for their other tags.
        is_category = condition.field.paths == field.paths and self.column(field).kind == "text"
        return () if is_category else self.fields.shared_list(field, condition.field)

    def passing(self, condition: Condition, within: Steps) -> "Column":
        """The values for which a condition holds, each with its element of the list `within`."""
        return self._passing(condition, self._compared(condition, within))[0]

    def sort(
        self, field: Field, positions: Sequence[int], most: int, *, descending: bool
    ) -> list[int]:
        """The first `most` of `positions` in the order of `field`, those without a value last."""
        column = self._comparable(field, self.column(field))
        first, unread = self.of(column, positions).ordered(most, descending)
        if _only_opens_as_numbers(column):
            self.notes.append(f"{mention(field.name)} is ordered as text, so 9 is above 10")
        elif unread and column.kind != "text":
            self._tell_unread(field, column, unread, "put last")
        else:
            self._tell_if_words(field, column)
        return first

    def _tell_if_words(self, field: Field, column: "Column") -> None:
        """Words such as March, Q1 2026 and high have an order of their own, which is not known."""
        if column.kind == "text" and not all(_AMOUNT.match(text_of(it)) for it in column.sample()):
            self.notes.append(f"{mention(field.name)} is ordered as text, by the alphabet")

    def _tell_unread(self, field: Field, column: "Column", count: int, fate: str) -> None:
        values = f"{counted(count, 'value')} of {mention(field.name)}"
        self.notes.append(f"{values} could not be read as a {column.kind}, {fate}")

    def _comparable(self, field: Field, column: "Column") -> "Column":
        if advice := self.advice_on_objects(field):
            raise NoPageError(advice)
        if column.kind == "ambiguous":
            raise NoPageError(no_order(field, column))
        return column

    def _compared(self, condition: Condition, within: Steps = ()) -> "Column":
        """The column under the type by which the condition tests it."""
        field, column = condition.field, self.column(condition.field, within)
        if condition.op in ORDERINGS:
            if column.kind == "text" and _AMOUNT.match(condition.operands[0]):
                # A word such as "pending" is neither more nor less than a number.
                column = column.past_words()
                if _only_opens_as_numbers(column):
                    raise NoPageError(
                        f"{mention(field.name)} is text with numbers in no one notation, "
                        "so it cannot be compared"
                    )
            return self._comparable(field, column)
        if condition.op == "=" and not condition.takes_absent:
            if advice := self.advice_on_objects(field):
                raise NoPageError(advice)
            # Values are equal only as text, so a missing one may be there in another spelling.
            if column.kind == "ambiguous":
                for operand in condition.operands:
                    equal = Condition(field, "=", [operand], False, False)
                    if not self._passing(equal, column)[0].count:
                        raise NoPageError(no_order(field, column))
        return column

    def _passing(self, condition: Condition, column: "Column") -> tuple["Column", int]:
        field, op, operands, takes_absent, is_negated, _ = condition
        if (outcome := column.passing(op, operands, takes_absent, is_negated)) is None:
            reason = (
                column.cause or _range(self._compared(condition)) or "has no value that is read"
            )
            name, operand = mention(field.name), mention(operands[0])
            is_bare = column.kind == "number" and not column.cause and _BARE.fullmatch(operands[0])
            advice = "; give the number a unit" if is_bare else ""
            raise NoPageError(f"cannot compare {name} with {operand}, as {name} {reason}{advice}")
        return outcome


def no_order(field: Field, column: "Column") -> str:
    return f"{mention(field.name)} {column.cause}, so it has no order and no sum"


def _only_opens_as_numbers(column: "Column") -> bool:
    """Whether it is text that opens with numbers, of widths that the order of text mistakes."""
    if column.kind != "text":
        return False
    texts = list(map(text_of, column.sample()))
    if not texts or not all(map(_AMOUNT.match, texts)):
        return False
    # Codes and hashes have one length, and are meant to be ordered as text.
    widths = {len(found[0]) for text in texts for found in [_DIGITS.search(text)] if found}
    return len(set(map(len, texts))) > 1 or (len(widths) > 1 and not all(map(str.isalnum, texts)))


def _range(column: "Column") -> str:
    least, greatest, _ = column.summary()[2]
    if not least or not greatest:
        return ""
    return f"goes from {mention(text_of(least))} to {mention(text_of(greatest))}"


def _advice(condition: Condition, column: "Column") -> str:
    """What the field does hold, for a condition that holds nowhere."""
    name = mention(condition.field.name)
    if column.kind not in ("flag", "code") and condition.op != "has" and (ends := _range(column)):
        return f"{name} {ends}"
    texts = Counter(column.texts()).most_common()
    commonest = [text_of(text) for text, _ in texts if text and not text.startswith("{")]
    known = nearest("".join(condition.operands[:1]), commonest) or listed(commonest[:5])
    return f"{name} has values such as {known}" if known else ""
