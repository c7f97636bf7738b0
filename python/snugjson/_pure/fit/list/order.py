"""The order of a list's columns. It is chosen once, and every row shows the first few."""

from __future__ import annotations

from typing import NamedTuple

from snugjson._pure.ask import Asked
from snugjson._pure.paths import Wish
from snugjson._pure.rules import spend as rules
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content


class Layout(NamedTuple):
    columns: list[Column]
    # How many of them a row has that is there for no reason of its own, and how many a match has.
    plain: int
    matched: int


class Order:
    def __init__(self, table: Table, census: Census, asked: Asked) -> None:
        self._table, self._census = table, census
        roles = table.roles
        kept = [column for column in table.columns if column.wish is Wish.KEEP]
        # A long message names some fields by chance.
        named = [
            it
            for it in asked.named
            if asked.is_a_question or it.profile.mean_bytes <= rules.CHEAP_LENGTH
        ]
        # Items that have neither an id nor a label are told apart by their time.
        handle = roles.id if roles.identity else roles.date
        # The columns that every row is asked to have. A question about one item names its fields.
        self.wanted = self._varying(*kept, *([] if asked.lookup_count else named))
        is_loose = roles.id is not None and not roles.id.name.id and not roles.id.is_unique
        names = self._varying(handle, roles.label or (roles.date if is_loose else None))
        # A plain row has enough to be more than a name.
        plain = [*names, *self.wanted]
        if table.is_log:
            plain += self._varying(*roles.statuses[:1], None if roles.id else roles.date)
        # Where no field says what an item is, a few short ones do.
        every = self._distinct(*table.columns)
        is_narrow = sum(it.profile.mean_bytes + 1 for it in every) <= rules.NARROW_LENGTH
        if is_narrow and len(every) <= rules.NARROW_COUNT and not _has_names(table):
            plain += self._varying(*sorted(every, key=lambda it: it.field.number))
        if len(set(plain)) < 2 and not table.is_keyed:
            others = (it for it in table.columns if it not in plain and table.can_show(it))
            plain += [it for it in others if it.priority >= rules.SECOND_COLUMN_PRIORITY][:1]
        self._plain = self._varying(*plain)
        # A match shows each column that a condition used, even if all items agree in it.
        self._matched = self._distinct(*self._plain, *asked.used, *self._varying(*named))
        # Beside rows that tell of a bad state, one that said nothing would pass for well.
        self._matched += self._varying(*(it for it in roles.statuses[:1] if it.is_verdict))
        # Sets of columns that would do as a row of every item, best first.
        self.least = [self._varying(*names, *self.wanted)]
        if asked.lookup_count and named:
            self.least.insert(0, self._varying(*names, *self.wanted, named[0]))
        if self.wanted and (asked.is_survey or kept):
            is_one_meant = table.query.intent.is_about_all or table.query.plural
            field = kept or self.wanted[: 1 if is_one_meant else None]
            self.least += [self._varying(*it, *field) for it in (names, [handle], [roles.label])]
            if field[0].name.label > 0 or field[0] is roles.id:
                self.least.append(self._varying(*field))
        elif self.wanted and roles.identity and not asked.is_read:
            self.least.append(names)

    def _distinct(self, *columns: Column | None) -> list[Column]:
        return [it for it in dict.fromkeys(columns) if it and self._table.can_show(it)]

    def _varying(self, *columns: Column | None) -> list[Column]:
        """A value that all items share is said in the header."""
        return [it for it in self._distinct(*columns) if not self._census.constant(it)]

    def layout(self, first: list[Column]) -> Layout:
        """The order in which plain rows have the columns `first`, or else the usual ones."""
        table, roles = self._table, self._table.roles
        plain = first or self._plain
        matched = self._distinct(*plain, *self._matched)
        rest = [
            it
            for it in self._distinct(*roles.statuses, roles.date, *table.columns)
            if it not in matched
        ]
        varying: list[Column] = []
        for column in rest[: rules.COLUMN_COUNT]:
            is_constant = column.looks_constant and (
                not column.name.label or self._census.constant(column)
            )
            if not is_constant and not any(_repeats(column, it) for it in (*matched, *varying)):
                varying.append(column)
        # If the items are all alike, rows show what they are like.
        every = [*matched, *varying] or rest[: rules.COLUMN_COUNT]
        least = min(len(every), 1 if matched or varying else 2)
        return Layout(every, max(len(plain), least), max(len(matched), least))


def _has_names(table: Table) -> bool:
    """Whether a key, a label or an id that is no mere number says what each item is."""

    def is_a_name(it: Column) -> bool:
        return (
            it.is_unique
            and max(it.name.id, it.name.label) > 0
            and it.content is not Content.INTEGER
        )

    has_a_label = table.roles.label is not None and not table.is_log
    return table.is_keyed or has_a_label or any(map(is_a_name, table.roles.identity))


def _repeats(one: Column, other: Column) -> bool:
    """Whether the sample suggests that two columns have the same value in every item."""
    alike = (
        one.profile.bytes == other.profile.bytes and one.profile.distinct == other.profile.distinct
    )
    return (
        alike and not one.is_categorical and one.profile.example.text == other.profile.example.text
    )
