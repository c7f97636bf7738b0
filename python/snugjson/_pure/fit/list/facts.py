"""What a header says of a column over many items, which a few rows cannot show."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile
from os.path import commonprefix
from typing import NamedTuple, TypeAlias

from snugjson._pure.render import join
from snugjson._pure.render.cells import WIDE, Cells
from snugjson._pure.render.header import Fact, Part
from snugjson._pure.render.markers import ABSENT, counted
from snugjson._pure.rules import census as census_rules
from snugjson._pure.rules import facts as rules
from snugjson._pure.strings.letters import words
from snugjson._pure.table import Table
from snugjson._pure.table.census import Cell, Census
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content
from snugjson._pure.values import Kind, Summary, category

# The items that a fact is about: those that meet the question's conditions, or else all.
Among: TypeAlias = set[int] | None


class Facts(NamedTuple):
    table: Table
    census: Census
    cells: Cells

    def same(self, column: Column) -> Fact | None:
        """The value that every item has."""
        if not (value := self.census.constant(column)):
            return None
        text = self.cells.write(value, rules.SAME_CHARS, column.name.is_atomic)[0]
        return Fact(Part.SAME, self.table.column_name(column), text)

    def about(self, column: Column, is_asked: bool, among: Among) -> Fact | None:
        """A column's range if it has an order and many values, and else its commonest values."""
        name, census = self.table.column_name(column), self.census
        counts, ranges = (
            (Part.COUNTS, Part.RANGES) if among is None else (Part.MATCH_COUNTS, Part.MATCH_RANGES)
        )
        is_a_release = column.kind is Kind.VERSION and (is_asked or column.name.id > 0)
        has_many = column.is_amount or (
            (column.is_time or is_a_release) and not column.is_categorical
        )
        if has_many and (text := self._range(column, is_asked, among)):
            return Fact(ranges, name, text)
        is_a_path = column.content is Content.TOKEN and column.profile.example.contains(b"/")
        if column.is_unique and is_a_path:
            text = self._folders(column, among)
            return Fact(counts, name + b" by folder", text) if text else None
        is_counted = is_asked or self.table.query.intent.counts
        if column.is_amount or (column.is_unique and not is_counted):
            return None
        most = census_rules.ASKED_VALUE_COUNT if is_counted else census_rules.VALUE_COUNT
        tally = census.tally(column, most, among)
        if not tally or not tally.counts or tally.counts[0].times < 2:
            return None
        values = [(it.value.inside, it.times) for it in tally.counts]
        absent = (census.count if among is None else len(among)) - tally.holders
        text = self._commonest(
            values, rules.ASKED_COUNT if is_asked else rules.COMMONEST_COUNT, absent
        )
        # The counts are of items, and would be taken for those of the lists inside them.
        name = b"items by " * column.is_repeated + name
        return Fact(counts, name, text) if text else None

    def _commonest(self, counts: list[tuple[bytes, int]], most: int, absent: int) -> bytes | None:
        """`{"open":78,"closed":2,"(absent)":1}`, the commonest first."""
        shown = counts if len(counts) <= most + 2 else counts[:most]
        # A value that is too long to name counts among the further ones, as do all rarer ones.
        shown = list(takewhile(lambda it: len(it[0]) + len(b'""') <= WIDE, shown))
        keys = [b'"%b"' % name for name, _ in shown] + [ABSENT] * bool(absent)
        # Values become keys, under which `null` and `"null"` could not be told apart.
        if not shown or len(set(keys)) < len(keys):
            return None
        times = [*(times for _, times in shown), absent]
        members = [b"%b:%d" % pair for pair in zip(keys, times, strict=False)]
        if more := len(counts) - len(shown):
            members.append(b'"%b":"%b"' % (self.cells.markers.mark, counted(more, "more value")))
        return join(members, is_object=True)

    def _folders(self, column: Column, among: Among) -> bytes | None:
        """How many paths lie in each folder, just below the folder that holds them all."""
        cells = self.census.cells(column.field)
        paths = [it.inside for at, it in cells if it.is_string and (among is None or at in among)]
        shared = bytes(commonprefix(paths) or b"").rfind(b"/") + 1  # noqa: RUF071
        folders = Counter(it[: max(it.find(b"/", shared) + 1, shared)] or b"./" for it in paths)
        if not 1 < len(folders) <= min(len(paths) // 2, census_rules.ASKED_VALUE_COUNT):
            return None
        return self._commonest(folders.most_common(), rules.ASKED_COUNT, 0)

    def _range(self, column: Column, is_asked: bool, among: Among) -> bytes | None:
        """`"min 0 (17 times), max 13 (at number 4012), sum 240"`."""
        ends = self.census.ends(column, among)
        if not ends or ends.cells[0] == ends.cells[1]:
            return None
        parts, summary = [], ends.summary
        for word, cell, ties in zip((b"min", b"max"), ends.cells, ends.ties, strict=True):
            if len(cell.value.inside) > WIDE:
                return None
            whose = b"%d times" % ties
            if ties <= rules.NAMED_TIE_COUNT:
                whose = self._name_of(cell, column) + b" and %d more" % (ties - 1) * (ties > 1)
            parts.append(b"%b %b (%b)" % (word, cell.value.inside, whose))
        # Few sums of measurements mean anything, and they are long.
        is_summed = column.is_amount and (column.content is Content.INTEGER or is_asked)
        is_summed &= rules.UNSUMMED_WORDS.isdisjoint(words(column.field.key))
        if is_summed and (total := summary.total(self.census.type(column))):
            parts.append(b"sum " + total.strip(b'"'))
            if self.table.query.intent.sums:
                parts[-1] += b" of %b" % counted(summary.known, "value")
        if summary.unread:
            parts.append(
                b"leaving out %b that could not be read" % counted(summary.unread, "value")
            )
        return b'"%b"' % b", ".join(parts)

    def sums(self, column: Column, by: Column, among: Among) -> Fact | None:
        """The sum of one column for each value of another, and how many values went into each."""
        table, census = self.table, self.census
        tally = census.tally(by, census_rules.ASKED_VALUE_COUNT, among)
        counts = tally.counts if tally and not by.has_several else []
        groups = {category(it.value.text): Summary() for it in counts}
        if not 1 < len(groups) == len(counts) <= rules.GROUP_COUNT:
            return None
        owners = {at: groups.get(category(value.text)) for at, value in census.cells(by.field)}
        for (position, _), key in census.keys(column):
            if (group := owners.get(position)) and (among is None or position in among):
                group.add(position, key)
        members = []
        for count, summary in zip(counts, groups.values(), strict=True):
            if summary.unread or not (total := summary.total(census.type(column))):
                return None
            members.append(
                b'"%b":"%b of %d"' % (count.value.inside, total.strip(b'"'), summary.known)
            )
        name = b"%b by %b" % (table.column_name(column), table.column_name(by))
        part = Part.SUMS if among is None else Part.MATCH_SUMS
        return Fact(part, name, join(members, is_object=True))

    def _name_of(self, cell: Cell, apart_from: Column) -> bytes:
        """An item by its key, id, label or time, if one is short, and else by its number."""
        table, item = self.table, self.table.items[cell.position]
        names = [item.key] if item.has_key else []
        columns = [
            it for it in (*table.roles.identity, table.roles.date) if it and it in table.columns
        ]
        for column in sorted(columns, key=lambda it: not it.is_unique):
            value = column.field.first_in(item)
            if value and not value.is_container and column is not apart_from:
                key = table.column_name(column).rpartition(b".")[2]
                names.append(b"%b %b" % (key, value.inside))
        short = (name for name in names if len(name) <= rules.NAME_BYTES)
        return b"at " + next(short, b"item %d of the list" % (item.index + 1))
