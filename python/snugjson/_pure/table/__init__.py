"""Table: all that is known about one list before any budget is spent on it.

A `sample` shows which `fields` the items have, and gives each a `profile`. From those come the
`columns` and their `roles`. A `census` then reads a few columns of every item.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from snugjson._pure.job import Job
from snugjson._pure.paths import FieldPath, Wish
from snugjson._pure.rank.search import Hit
from snugjson._pure.rules import column as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.columns import Column, can_be_a_column
from snugjson._pure.table.fields import Field, Step
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.profile import Content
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
        self.roles = Roles(sample, self.every_column)
        records = sum(map(has_fields, sample.items))
        shares_keys = any(not it.is_keyless and it.profile.present * 4 >= records for it in every)
        # The items are scalars or rows already, or share no keys. They are shown as they are.
        self.is_bare = records * 2 < len(sample.items) or not shares_keys
        # Items have no id of their own, as in a log.
        self.is_log = not self.is_keyed and not self._has_firm_id()
        # Each item is mainly a text, as in a chat.
        label = self.roles.label
        self.is_prose = bool(
            label
            and label.content is Content.PROSE
            and label.profile.mean_bytes > rules.PROSE_LENGTH
        )
        self.grid = Grid(self.items)

    def _has_firm_id(self) -> bool:
        if self.roles.id is None:
            return False
        ids = self.roles.id.profile
        return ids.filled >= len(self.sample.items) and ids.distinct * 3 >= ids.present * 2

    def column_name(self, column: Column) -> bytes:
        """A column's path, escaped for a JSON string."""
        is_the_item = column.field.step is Step.ROOT
        return b"values" if is_the_item else self.sample.fields.column_name(column.field)

    def lineage(self, column: Column) -> Iterator[Field]:
        """Its field and all that it lies in, out to the item."""
        field = column.field
        while field.step is not Step.ROOT:
            yield field
            field = field.parent

    def enclosing_fields(self, column: Column) -> list[Field]:
        """Its field and those with a key that it lies in, out to one of the item or its wrapper."""
        enclosing = []
        for field in self.lineage(column):
            if field.step in (Step.KEY, Step.PAIR):
                enclosing.append(field)
                if not self.sample.profiles[field].depth:
                    break
        return enclosing

    def can_show(self, column: Column) -> bool:
        """Whether a column can be a cell of a row."""
        is_hidden = column.wish is Wish.DROP or column.is_secret
        return not (self.is_bare or is_hidden or column.is_keyless)

    def other_ids(self) -> list[Column]:
        """The columns besides the id and the label that are named like an id and are unique."""
        others = (column for column in self.every_column if column not in self.roles.identity)
        return [column for column in others if column.is_unique and column.name.id > 0]

    def identity(self, item: Value) -> tuple[Value, ...]:
        """An item's id and label."""
        return tuple(filter(None, (it.field.first_in(item) for it in self.roles.identity)))

    def item_at(self, at: int) -> Value:
        """The item that holds the byte at `at`, or that follows it."""
        return self.items[min(bisect_right(self.items, at, key=lambda it: it.end), self.count - 1)]

    def column_at(self, at: int) -> Column | None:
        """The best column of those whose value holds the byte at `at`."""
        item = self.item_at(at)
        fields = self.sample.fields.along(item, at) if item.spans(at) else []
        return next((it for it in self.columns if it.field in fields), None)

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
