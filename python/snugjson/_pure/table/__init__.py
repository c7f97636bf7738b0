"""Table: all that is known about one list before any budget is spent on it.

A `sample` shows which `fields` the items have, and gives each a `profile`. From those come the
`columns` and their `roles`. A `census` then reads a few columns of every item.
"""

from __future__ import annotations

from collections.abc import Iterator

from snugjson._pure.job import Job
from snugjson._pure.paths import FieldPath, Wish
from snugjson._pure.rank.search import Hit
from snugjson._pure.scan.document import Value
from snugjson._pure.table.census import By, Count, Span, by_text
from snugjson._pure.table.columns import Column, can_be_a_column
from snugjson._pure.table.fields import Field, Step
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.roles import Roles
from snugjson._pure.table.sample import Sample

# The longest id by which an item is named.
_LONGEST_ID = 256


def has_fields(item: Value) -> bool:
    """Whether an item is an object, or a list of them."""
    return item.starts_with((b'{"', b"[{"))


class Table:
    def __init__(self, job: Job, collection: Value, path: FieldPath, hits: list[Hit]) -> None:
        """Reads a sample of a list that has items. `path` leads to the list."""
        self.query = job.query
        self.collection = collection
        self.items = collection.children
        self.count = len(self.items)
        self.is_keyed = collection.is_object
        self.sample = sample = Sample(job.patterns, collection, path, hits)
        # The item itself is a column only in a list of mere values.
        fields = sample.fields.all[any(item.is_container for item in sample.items) :]
        every = [Column(sample, field) for field in fields if can_be_a_column(sample, field)]
        self.every_column = sorted(every, key=lambda column: -column.priority)
        # Those that the caller has not asked to leave out, best first.
        self.columns = [column for column in self.every_column if column.wish is not Wish.DROP]
        self.roles = Roles(sample, self.every_column, job.query)
        records = sum(map(has_fields, sample.items))
        shares_keys = any(not it.is_keyless and it.profile.present * 4 >= records for it in every)
        # The items are scalars or rows already, or share no keys. They are shown as they are.
        self.is_bare = records * 2 < len(sample.items) or not shares_keys
        # Items have no id of their own, as in a log.
        self.is_log = not self.is_keyed and not self._has_firm_id()
        self.grid = Grid(self.items)
        self.tallies: dict[tuple[Field, By], list[Count]] = {}
        self.spans: dict[Column, Span] = {}

    def _has_firm_id(self) -> bool:
        if self.roles.id is None:
            return False
        ids = self.roles.id.profile
        return ids.filled >= len(self.sample.items) and ids.distinct * 3 >= ids.present * 2

    def column_name(self, column: Column) -> bytes:
        """A column's path, escaped for a JSON string."""
        is_the_item = column.field.step is Step.ROOT
        return b"values" if is_the_item else self.sample.fields.column_name(column.field)

    def enclosing_fields(self, column: Column) -> list[Field]:
        """Its field and those with a key that it lies in, out to one of the item or its wrapper."""
        field, enclosing = column.field, []
        while field.step is not Step.ROOT:
            if field.step in (Step.KEY, Step.PAIR):
                enclosing.append(field)
                if not self.sample.profiles[field].depth:
                    break
            field = field.parent
        return enclosing

    def can_show(self, column: Column) -> bool:
        """Whether a column can be a cell of a row."""
        return not self.is_bare and column.wish is not Wish.DROP and not column.is_keyless

    def other_ids(self) -> list[Column]:
        """The columns besides the id and the label that are named like an id and are unique."""
        others = (column for column in self.every_column if column not in self.roles.identity)
        return [column for column in others if column.is_unique and column.name.id > 0]

    def identity(self, items: list[Value]) -> tuple[Value, ...]:
        """The ids and labels of some items."""
        cells = (
            self.grid.first(it.index, own.field) for it in items for own in self.roles.identity
        )
        return tuple(filter(None, cells))

    def ids(self) -> Iterator[bytes | None]:
        """Each item's key or id, if it has one that can be shown."""
        column = self.roles.id
        for row, item in enumerate(self.items):
            value = (
                self.grid.first(row, column.field) if column and column in self.columns else None
            )
            is_usable = value and not value.is_container and value.text != b"null"
            name = value.inside if value and is_usable else item.key
            yield name if 1 <= len(name) <= _LONGEST_ID else None

    def tally(self, column: Column) -> list[Count]:
        return self.tallies.get((column.field, by_text), [])

    def constant(self, column: Column) -> Value | None:
        """The value that every item has in a column."""
        counts = self.tally(column)
        is_constant = column.looks_constant and len(counts) == 1 and counts[0].times == self.count
        return counts[0].value if is_constant else None
