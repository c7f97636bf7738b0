"""Table: all that is known about one list before any budget is spent on it."""

from __future__ import annotations

from snugjson._pure.job import Job
from snugjson._pure.paths import FieldPath
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import ANYWHERE, Hit, within
from snugjson._pure.rules import census as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.census import Count, Tally, census, magnitude, outsized, rare, width
from snugjson._pure.table.columns import Chooser, Column, is_verdict
from snugjson._pure.table.fields import Fields, Step
from snugjson._pure.table.grid import Grid
from snugjson._pure.table.profile import EMPTY, Content, profile, sample_indexes


def has_fields(item: Value) -> bool:
    """Whether an item is an object, or a list of them."""
    return item.starts_with((b'{"', b"[{"))


class Table:
    def __init__(self, job: Job, collection: Value, path: FieldPath, hits: list[Hit]) -> None:
        """Reads a sample of a list that has items. `path` leads to the list."""
        self.collection = collection
        self.items = collection.children
        self.count = len(self.items)
        self.is_keyed = collection.is_object
        self.sample = [self.items[at] for at in sample_indexes(self.count, collection.length)]
        in_key = within(hits, collection.label_start, collection.start)
        # The query's terms in the list's own key.
        self.list_terms = terms_with(evidence_of(in_key), ANYWHERE)
        self._fields = Fields(job.patterns, path.item())
        self._profiles = profile(self._fields, self.sample, hits)
        self.columns = Chooser(
            self.sample,
            self._profiles,
            collection.key,
            self.list_terms,
            max(sum(item.is_container for item in self.sample), 1),
            self.is_keyed,
            job.query,
        ).choose()
        records = sum(map(has_fields, self.sample))
        shares_keys = any(column.profile.present * 4 >= records for column in self.columns.all)
        # The items are scalars or rows already, or share no keys. They get no header of columns.
        self.is_bare = records * 2 < len(self.sample) or not shares_keys
        # Most items are arrays, which rows could be taken for.
        self.holds_arrays = sum(item.is_array for item in self.sample) * 2 > len(self.sample)
        # Items have no id of their own, as in a log.
        self.is_log = not self.is_keyed and not self._has_firm_id()
        self.tallies: dict[Column, Tally] = {}

    def _has_firm_id(self) -> bool:
        if self.columns.id is None:
            return False
        ids = self.columns.id.profile
        return ids.filled >= len(self.sample) and ids.distinct * 3 >= ids.present * 2

    def column_name(self, column: Column) -> bytes:
        return self._fields.column_name(column.field)

    def can_show(self, column: Column) -> bool:
        """Whether a column may be shown under a header."""
        return not self.is_bare and not column.is_dropped and column.field.step is not Step.POSITION

    def usual_identity(self) -> list[Column]:
        """The id and label columns, if nearly every item has them."""
        identity = filter(None, (self.columns.id, self.columns.label))
        return [column for column in identity if column.profile.present * 8 >= len(self.sample) * 7]

    def other_ids(self) -> list[Column]:
        """The columns besides the id and the label that are named like an id and are unique."""
        with_role = (self.columns.id, self.columns.label)
        return [
            column
            for column in self.columns.all
            if column not in with_role and column.is_unique and column.field.name.id > 0
        ]

    def take_census(self) -> None:
        """Counts, over every item, the columns that look constant or categorical."""
        with_role = (self.columns.status, *self.columns.named)
        watched = [
            column
            for column in self.columns.all
            if (column.looks_constant or column.is_categorical)
            and not (column.is_dropped or self._is_measure(column))
            # Looking into nested lists costs a pass over most of the text: only a status repays it.
            and (is_verdict(column.status) or not column.field.is_repeated)
        ]
        watched.sort(
            key=lambda it: (not (it in with_role or it.is_kept), not is_verdict(it.status))
        )
        grid = Grid(self.items)
        self.tallies = {
            column: census(grid, column.field) for column in watched[: rules.WATCHED_COUNT]
        }

    def constant(self, column: Column) -> Value | None:
        """The value that every item has in a column."""
        tally = self.tallies.get(column, [])
        is_constant = column.looks_constant and len(tally) == 1 and tally[0].times == self.count
        return tally[0].value if is_constant else None

    def rare_values(self) -> list[tuple[int, Count]]:
        """The values that few items have where most agree, each with its column's status rank.

        A status may be rare at one in five; anything else must be far rarer.
        """
        found = [
            (column.status, count)
            for column in self.columns.all
            if column.content is not Content.CONTAINER
            and (tally := self.tallies.get(column))
            and (column.status > 0 or len(tally) <= rules.CATEGORY_COUNT)
            for count in rare(
                tally, rules.RARE_VERDICT_ITEMS if is_verdict(column.status) else rules.RARE_ITEMS
            )
        ]
        found += [(0, count) for count in self._other_rare_values()]
        return [(status, count) for status, count in found if count.value.text not in EMPTY]

    def _other_rare_values(self) -> Tally:
        """Those among items that are mere values, in a measure, or under a key that few have."""
        if self.count < rules.RARE_ITEMS:
            return []
        grid, root = Grid(self.items), self._fields.root
        if not any(item.is_container for item in self.sample):
            if self._profiles[root].distinct <= min(3, self._profiles[root].present // 2):
                return rare(census(grid, root), rules.RARE_ITEMS)
            return outsized(grid, root, magnitude, 2, rules.RARE_ITEMS)
        found = []
        for column in list(filter(self._is_measure, self.columns.all))[: rules.MEASURE_COUNT]:
            found += outsized(grid, column.field, magnitude, 2, rules.RARE_ITEMS)
        return found if self.is_bare else found + outsized(grid, root, width, 1, rules.RARE_ITEMS)

    def telling_part(self, item: Value, value: Value) -> Value:
        """What to show of a rare value: itself or, of a whole item, the field that few have."""
        if value is not item:
            return value
        fields, least = self._fields.root.children, len(self.sample) // 2 + 1
        usual = {field.key for field in fields if self._profiles[field].present >= least}
        return next((member for member in item.children if member.key not in usual), item)

    def _is_measure(self, column: Column) -> bool:
        """Whether a column holds amounts, and not ids, times or codes to be counted."""
        field = column.field
        is_code = column.status > 0 or (column.is_categorical and column in self.columns.named)
        return (
            column.content in (Content.INTEGER, Content.FRACTION)
            and column.profile.distinct > rules.MEASURE_VALUES
            and not field.name.id
            and not (is_code or field.is_repeated or field.name.is_date or column.is_dropped)
        )
