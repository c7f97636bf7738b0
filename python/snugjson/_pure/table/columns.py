"""Which of a list's fields can be columns, and how much each would tell a reader.

A rule on the order of columns is one more term in `Column._priority`.
"""

from __future__ import annotations

import re

from snugjson._pure.paths import Wish
from snugjson._pure.rules import column as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.fields import Field, Step
from snugjson._pure.table.profile import Content
from snugjson._pure.table.sample import Sample
from snugjson._pure.values import Kind, Typing

_DIGIT = re.compile(rb"[0-9]")
# No number, amount or time is longer.
_LONGEST_TYPED = 48


def can_be_a_column(sample: Sample, field: Field) -> bool:
    """It can, unless the fields inside it are better ones."""
    profile, children = sample.profiles[field], field.children
    if field.step in (Step.ROOT, Step.EACH) and profile.example.is_container:
        return False
    if sample.repeats_the_key(profile) and field.path.wish is not Wish.KEEP:
        return False
    is_record = profile.example.is_object or bool(children and children[0].step is Step.PAIR)
    return not (
        is_record and any(sample.profiles[it].present * 2 > profile.filled for it in children)
    )


class Column:
    """A field that can be a column, and what the sample shows of it."""

    def __init__(self, sample: Sample, field: Field) -> None:
        name, profile = field.name, sample.profiles[field]
        self.field, self.name, self.profile = field, name, profile
        example, content = profile.example.inside, Content.of(profile.example, name.is_atomic)
        if content is Content.TOKEN and profile.spaced * 4 > profile.filled and not name.is_atomic:
            content = Content.PROSE
        self.content = content
        is_short = profile.mean_bytes <= rules.SHORT_LENGTH and content is not Content.CONTAINER
        is_categorical = is_short and profile.distinct <= max(profile.present // 2, 2)
        may_be_status = is_categorical or (is_short and profile.distinct <= rules.STATUS_VALUES)
        # A flag that merely ends in such a word, like `is_quote_status`, is no status.
        is_long_flag = content is Content.FLAG and name.words > 2
        # How much it looks like a status, from 0 to 100.
        self.status = _status_rank(field) if may_be_status and not is_long_flag else 0
        # It is a status that says whether its item is well, as `state` does and `type` does not.
        self.is_verdict = self.status >= rules.VERDICT_RANK
        # It may have several values in one item.
        self.is_repeated = field.is_repeated
        # It is repeated, or its values are lists such as `["bug","ui"]`.
        self.has_several = field.is_repeated or profile.example.is_array
        # It mostly has one value in an item, and so can speak for that item.
        self.is_single = profile.several * 3 <= profile.present and not profile.is_in_a_long_list
        # It has no key: it is the item itself, a position in it, or the points of a series.
        self.is_keyless = field.step not in (Step.KEY, Step.PAIR)
        is_in_all = profile.present == sample.records and not field.is_repeated
        # It had one value throughout the sample.
        self.looks_constant = profile.distinct == 1 and is_in_all
        # It had few values in the sample, so that one more would be news.
        self.is_categorical = is_categorical or self.status > 0
        # No two items of the sample shared a value.
        self.is_unique = profile.distinct == profile.present and profile.filled == sample.records
        # What one value suggests. Only all of them can say for sure, which the census asks.
        self.kind = _likely_kind(field, profile.example)
        self.is_time = content is Content.DATE or self.kind is Kind.TIME
        # It holds numbers that measure something, and are no ids or codes.
        self.is_amount = self.kind in (Kind.NUMBER, Kind.CLOCK) and not (name.id or self.status)
        is_hash = (
            content is Content.TOKEN
            and profile.mean_bytes > rules.OPAQUE_LENGTH
            and len(_DIGIT.findall(example)) * 4 > len(example)
        )
        # It holds ids or hashes, which mean nothing to a reader.
        self.is_opaque = not (self.is_time or name.is_path) and (
            is_hash or (name.is_atomic and not name.label)
        )
        is_only_kept_inside = (
            field.path.wish is Wish.KEEP and field.children and not profile.example.is_object
        )
        self.wish = Wish.NONE if is_only_kept_inside else field.path.wish
        # A redactor knows a secret by its key, so it is shown only beside that.
        self.is_secret = field.is_secret
        # Around 100 for a good column, and below 30 for one that is rarely of use.
        self.priority = self._priority(sample.records)

    def _priority(self, records: int) -> int:
        """Fields that tell items apart, and are shallow and cheap, come first.

        Links, opaque values, and fields that are mostly empty or all the same come last.
        """
        name, profile = self.name, self.profile
        penalties = (
            (self.content is Content.USELESS, rules.USELESS_PENALTY),
            (self.content is Content.URL, rules.URL_PENALTY),
            (self.is_opaque, rules.OPAQUE_PENALTY),
            (self.content is Content.CONTAINER, rules.CONTAINER_PENALTY),
            (self.content is Content.FLAG, rules.FLAG_PENALTY),
        )
        by_name = max(name.id, name.label, self.status) // rules.NAME_DIVISOR
        is_boilerplate = (
            profile.mean_bytes > rules.SHORT_LENGTH and profile.distinct * 3 <= profile.present
        )
        is_asked_for = bool(profile.terms | profile.terms_above) or profile.holds_match
        return (
            100
            + next((-penalty for applies, penalty in penalties if applies), by_name)
            - rules.DEPTH_PENALTY * profile.depth
            - min(profile.mean_bytes // rules.LENGTH_DIVISOR, rules.MOST_LENGTH_PENALTY)
            - rules.EMPTY_PENALTY * max(records - profile.filled, 0) // records
            - rules.CONSTANT_PENALTY * (profile.distinct == 1)
            - rules.SEVERAL_PENALTY * (not self.is_single)
            - rules.BOILERPLATE_PENALTY * is_boilerplate
            + rules.ASKED_BONUS * is_asked_for
        )


def _likely_kind(field: Field, example: Value) -> Kind:
    if example.is_container or example.length > _LONGEST_TYPED:
        return Kind.TEXT
    typing = Typing(field.typing_key)
    typing.add(example.text)
    return typing.likely_kind()


def _status_rank(field: Field) -> int:
    """A key such as `code` is a status if the object that holds it is named like one."""
    return (field.owner if field.key.lower() in rules.STATUS_PARTS else field).name.status
