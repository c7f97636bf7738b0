"""A few items from all over a list, and what they show of each field."""

from __future__ import annotations

from snugjson._pure.locate import owner_of
from snugjson._pure.paths import FieldPath, Patterns
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import ANYWHERE, Hit, within
from snugjson._pure.rules import sample as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name
from snugjson._pure.table.fields import Fields, Step
from snugjson._pure.table.profile import Profile, profile, sample_indexes
from snugjson._pure.values import decimal


class Sample:
    def __init__(
        self, patterns: Patterns, collection: Value, path: FieldPath, hits: list[Hit]
    ) -> None:
        every = collection.children
        self.items = [every[at] for at in sample_indexes(len(every), collection.length)]
        headings = headings_of(collection, self.items)
        self.items = [item for item in self.items if item is not headings]
        # The first item only names the positions of the others.
        self.has_headings = headings is every[0]
        self.fields = Fields(patterns, path.item())
        self.profiles = profile(self.fields, self.items, hits)
        for field in self.fields.root.children:
            if headings and field.step is Step.POSITION and field.position < len(headings.children):
                heading = headings.children[field.position]
                text = (heading.children or [heading])[0]
                field.key, field.name = text.inside, Name.of(text.inside)
                in_text = evidence_of(within(hits, text.start, text.end))
                self.profiles[field].terms = terms_with(in_text, ANYWHERE)
        # How many of the items could have a column: the containers, or all if there are none.
        self.records = sum(item.is_container for item in self.items) or len(self.items)
        # The list's own key: `jobs` makes `jobId` a better id than `roleId`.
        self.list_key = collection.key
        # The query's terms in that key. They say what the items are, not which is wanted.
        in_key = within(hits, collection.label_start, collection.start)
        self.list_terms = terms_with(evidence_of(in_key), ANYWHERE)
        # The items have keys, which are their ids.
        self.is_keyed = collection.is_object

    def repeats_the_key(self, field: Profile) -> bool:
        if not self.is_keyed or field.distinct != self.records:
            return False
        example = field.example
        return any(item.spans(example.start) and item.key == example.inside for item in self.items)


def headings_of(collection: Value, sample: list[Value]) -> Value | None:
    """For a list of rows, the list that names their positions.

    That is its own first row, as in a spreadsheet, or a member beside it such as `columns`, as in
    the answer to a database query.
    """
    first, last = sample[0], sample[-1]

    def is_a_row(value: Value) -> bool:
        return value.is_array and len(value.children) == len(last.children)

    def has_a_number(row: Value) -> bool:
        return any(decimal(cell.inside) is not None for cell in row.children)

    if first is last or not last.is_array or last.starts_with(b"[{"):
        return None
    are_names = is_a_row(first) and all(cell.is_string for cell in first.children)
    if are_names and has_a_number(last) and not has_a_number(first):
        return first
    owner = owner_of(collection.root, collection)
    beside = (it for it in owner.children if owner.start != collection.start != it.start)
    return next(
        (it for it in beside if it.key.lower() in rules.HEADING_KEYS and is_a_row(it)), None
    )
