"""Gives columns their roles: the id, the label, the status and the date.

Each role has a function that ranks a column for it. The best rank wins, if it is above zero.
"""

from __future__ import annotations

from collections.abc import Callable

from snugjson._pure.rules import roles as rules
from snugjson._pure.strings.letters import words
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Step
from snugjson._pure.table.profile import Content
from snugjson._pure.table.sample import Sample


class Roles:
    def __init__(self, sample: Sample, columns: list[Column]) -> None:
        self._sample, self._columns = sample, columns
        # It depends on the list alone, so that a model can ask for an item by it later.
        self.id = self._best(self._id_rank)
        # It tells a reader what the item is.
        self.label = self._best(self._label_rank)
        self.identity = [column for column in (self.id, self.label) if column]
        # They sort items into a few kinds, best first.
        self.statuses = self._ranked(self._status_rank)[: rules.STATUS_COUNT]
        self.date = self._best(self._date_rank)

    def _ranked(self, rank: Callable[[Column], int]) -> list[Column]:
        """Ties go to the field that comes first, which neither query nor options can move."""
        ranks = ((-rank(column), column.field.number, column) for column in self._columns)
        return [column for *_, column in sorted(it for it in ranks if it[0] < 0)]

    def _best(self, rank: Callable[[Column], int]) -> Column | None:
        return next(iter(self._ranked(rank)), None)

    def _speaks_for_items(self, column: Column) -> bool:
        """At least half of the items have one value in it."""
        is_usual = column.profile.filled * 2 >= self._sample.records
        is_root = column.field.step is Step.ROOT
        return is_usual and column.is_single and not (is_root or column.is_secret)

    def _for_gaps(self, column: Column, penalty: int) -> int:
        """`penalty` in proportion to the items that have no value in a column."""
        records = self._sample.records
        return penalty * max(records - column.profile.filled, 0) // records

    def _id_rank(self, column: Column) -> int:
        name, profile, field = column.name, column.profile, column.field
        by_content = {
            Content.TOKEN: rules.ID_WORD_RANK * (not column.is_amount),
            # The first of a row's numbers is its time or its key.
            Content.INTEGER: (rules.ID_WORD_RANK + 1) * field.is_first_position,
            Content.PROSE: 0,
            Content.URL: rules.ID_WORD_RANK // 2,
        }.get(column.content)
        is_varied = profile.distinct > 1 and (
            profile.distinct * 3 > profile.present or name.id >= rules.ID_SURE_RANK
        )
        is_plausible = is_varied and self._speaks_for_items(column) and not self._sample.is_keyed
        if (
            by_content is None
            or not is_plausible
            or profile.mean_bytes > rules.ID_LONGEST
            or not (name.id or by_content)
        ):
            return 0
        is_long_number = (
            profile.mean_bytes >= rules.ID_LONG_NUMBER_LENGTH and profile.example.inside.isdigit()
        )
        belongs = max(
            rules.ID_OF_OWNER_BONUS * _is_named_after(field.key, field.owner.key),
            rules.ID_OF_LIST_BONUS * _is_named_after(field.key, self._sample.list_key),
        )
        return (
            rules.ID_BASE
            + max(name.id, by_content)
            + belongs
            - rules.ID_LONG_NUMBER_PENALTY * is_long_number
            - rules.DEPTH_PENALTY * profile.depth
            - profile.mean_bytes // rules.ID_LENGTH_DIVISOR
            - rules.ID_REPEAT_PENALTY * (profile.distinct < profile.present)
            - rules.ID_GAP_PENALTY * (profile.present - profile.distinct) // profile.present
            - self._for_gaps(column, rules.ID_GAP_PENALTY)
        )

    def _label_rank(self, column: Column) -> int:
        profile, is_prose = column.profile, column.content is Content.PROSE
        is_text = is_prose or column.content is Content.TOKEN
        if not (is_text and self._speaks_for_items(column) and profile.distinct > 1):
            return 0
        # An id that is a name already tells a reader something; a number or hash does not.
        id_speaks = self._sample.is_keyed
        if self.id:
            own, own_id = profile.example.inside, self.id.profile.example.inside
            # A name such as `t1_c364vol` only wraps its id, while `job-7` says what the item is.
            wraps = not is_prose and own.endswith(own_id) and len(own_id) * 3 >= len(own) * 2
            if wraps or own_id.endswith(own):
                return 0
            id_speaks = self.id.is_unique and (self.id.name.label > 0 or self.id.name.is_path)
        is_brief = is_prose and profile.mean_bytes <= rules.LABEL_LONGEST
        return (
            max(column.name.label, rules.LABEL_PROSE_RANK * is_brief)
            + rules.LABEL_PROSE_BONUS * is_prose
            - rules.LABEL_DEPTH_PENALTY * profile.depth
            - rules.LABEL_REPEAT_PENALTY * (profile.present - profile.distinct) // profile.present
            - self._for_gaps(column, rules.LABEL_GAP_PENALTY)
            - (rules.LABEL_LEAST_BESIDE_NAME if id_speaks else rules.LABEL_LEAST)
        )

    def _status_rank(self, column: Column) -> int:
        varies = column.profile.distinct > 1 and column.status >= rules.CATEGORY_RANK
        return ((varies or column.is_verdict) and self._speaks_for_items(column)) * (
            column.status
            - rules.DEPTH_PENALTY * column.profile.depth
            - rules.CONSTANT_STATUS_PENALTY * column.looks_constant
        )

    def _date_rank(self, column: Column) -> int:
        is_date = column.is_time and not column.looks_constant and self._speaks_for_items(column)
        return is_date * (100 - rules.DEPTH_PENALTY * column.profile.depth)


def _is_named_after(key: bytes, owner: bytes) -> bool:
    """Whether a key opens with the name of its owner, as `jobId` and `jobid` do under `jobs`."""
    first, *more = words(key) or [b""]
    if not more:
        first = first[:-2] if first.endswith(b"id") else b""
    return len(first) > 2 and any(word.startswith(first) for word in words(owner))
