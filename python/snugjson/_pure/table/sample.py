"""A few items from all over a list, and what they show of each field."""

from __future__ import annotations

from snugjson._pure.paths import FieldPath, Patterns
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import ANYWHERE, Hit, within
from snugjson._pure.scan.document import Value
from snugjson._pure.table.fields import Fields
from snugjson._pure.table.profile import Profile, profile, sample_indexes


class Sample:
    def __init__(
        self, patterns: Patterns, collection: Value, path: FieldPath, hits: list[Hit]
    ) -> None:
        every = collection.children
        self.items = [every[at] for at in sample_indexes(len(every), collection.length)]
        self.fields = Fields(patterns, path.item())
        self.profiles = profile(self.fields, self.items, hits)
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
