"""Chooses, from a sample, which fields identify an item and in what order the rest earn a place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from snugjson._pure.paths import Wish
from snugjson._pure.rank.query import Query
from snugjson._pure.rules import column as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.letters import words
from snugjson._pure.table.fields import Field, Step
from snugjson._pure.table.profile import Content, Profile

_PRIORITY_BY_CONTENT = {
    Content.USELESS: -rules.USELESS_PENALTY,
    Content.URL: -rules.URL_PENALTY,
    Content.CONTAINER: -rules.CONTAINER_PENALTY,
    Content.FLAG: -rules.FLAG_PENALTY,
}


@dataclass(slots=True, eq=False)
class Column:
    """A field that can be a column."""

    field: Field
    profile: Profile
    content: Content
    # How much it looks like a status, from 0 to 100.
    status: int
    # It had one value throughout the sample.
    looks_constant: bool
    # It had few values in the sample, so that one more would be news.
    is_categorical: bool
    # No two items of the sample shared a value.
    is_unique: bool
    is_kept: bool
    # Around 100 for a good column, and below 30 for one that is rarely of use.
    priority: int = 0

    @property
    def is_dropped(self) -> bool:
        return self.field.path.wish is Wish.DROP

    @property
    def is_single(self) -> bool:
        """It mostly has one value in an item, and so can speak for that item."""
        return self.profile.several * rules.SINGLE_DIVISOR <= self.profile.present


class Columns(NamedTuple):
    # Best first, whatever their roles.
    all: list[Column]
    # It depends on the list alone, so that a model can ask for an item by it later.
    id: Column | None
    label: Column | None
    status: Column | None
    date: Column | None
    # Those that the query names, best first.
    named: list[Column]


@dataclass(frozen=True, slots=True)
class Chooser:
    sample: list[Value]
    profiles: dict[Field, Profile]
    # The list's own key: `jobs` makes `jobId` a better id than `roleId`.
    list_key: bytes
    # The query's terms in that key. They say what the items are, not which field is wanted.
    list_terms: int
    # How many items of the sample have fields; at least one.
    sampled: int
    # The items have keys, which are their ids.
    is_keyed: bool
    query: Query

    def choose(self) -> Columns:
        columns = [column for field in self.profiles if (column := self._column(field))]
        columns.sort(key=lambda column: -column.priority)

        def best(rank: Callable[[Column], int]) -> Column | None:
            # Ties go to the field that comes first, which neither query nor options can move.
            ranks = [(rank(column), -column.field.number, column) for column in columns]
            top = max(ranks, default=None)
            return top[2] if top and top[0] > 0 else None

        id_column = None if self.is_keyed else best(self._id_rank)
        label = best(lambda column: self._label_rank(column, id_column))
        named: list[Column] = []
        covered = self.list_terms

        def naming(column: Column) -> int:
            return self._naming(column, ~covered)

        while len(named) < rules.NAMED_COUNT and (column := best(naming)):
            covered |= column.profile.terms | column.profile.terms_above
            named.append(column)
        status, date = best(self._status_rank), best(self._date_rank)
        return Columns(columns, id_column, label, status, date, named)

    def _is_usual(self, column: Column) -> bool:
        """At least a quarter of the items have a value in it."""
        return column.profile.filled * rules.USUAL_DIVISOR >= self.sampled

    def _repeats_the_key(self, profile: Profile) -> bool:
        if not self.is_keyed or profile.distinct != self.sampled:
            return False
        example = profile.example
        return any(item.spans(example.start) and item.key == example.inside for item in self.sample)

    def _column(self, field: Field) -> Column | None:
        profile, children = self.profiles[field], field.children
        if field.step in (Step.ROOT, Step.EACH):
            return None
        is_object = profile.example.is_object
        is_record = is_object or bool(children and children[0].step is Step.PAIR)
        if is_record and any(self.profiles[own].present * 2 > profile.filled for own in children):
            return None
        if self._repeats_the_key(profile) and field.path.wish is not Wish.KEEP:
            return None
        content = Content.of(profile.example, field.name.is_atomic)
        is_spaced = profile.spaced * 4 > profile.filled and not field.name.is_atomic
        if content is Content.TOKEN and is_spaced:
            content = Content.PROSE
        is_short = content is not Content.CONTAINER and profile.mean_bytes <= rules.SHORT_LENGTH
        is_categorical = is_short and profile.distinct <= max(2, profile.present // 2)
        status = 0
        # A flag that merely ends in such a word, like `is_quote_status`, is no status.
        is_long_flag = content is Content.FLAG and field.name.words > 2
        if (
            is_categorical or (is_short and profile.distinct <= rules.STATUS_VALUES)
        ) and not is_long_flag:
            names_a_status = field.key.lower() in rules.STATUS_PARTS
            status = (
                max(_owner(field).name.status - rules.STATUS_PART_PENALTY, 0)
                if names_a_status
                else field.name.status
            )
        column = Column(
            field,
            profile,
            content,
            status,
            looks_constant=(
                profile.distinct == 1 and profile.present == self.sampled and not field.is_repeated
            ),
            is_categorical=is_categorical or status > 0,
            is_unique=profile.distinct == profile.present and profile.filled == self.sampled,
            is_kept=field.path.wish is Wish.KEEP and (not children or is_object),
        )
        column.priority = self._priority(column)
        return column

    def _priority(self, column: Column) -> int:
        """Distinguishing, shallow and cheap fields come first; links and repeated text last."""
        name, profile = column.field.name, column.profile
        is_opaque = (
            column.content is Content.TOKEN
            and profile.mean_bytes > rules.OPAQUE_LENGTH
            and not name.id
        )
        is_repeated_text = (
            profile.mean_bytes > rules.SHORT_LENGTH and profile.distinct * 3 <= profile.present
        )
        is_asked_for = bool(profile.terms | profile.terms_above) or profile.holds_match
        return (
            100
            + _PRIORITY_BY_CONTENT.get(column.content, 0)
            + max(name.id, name.label, column.status) // rules.NAME_DIVISOR
            - rules.OPAQUE_PENALTY * is_opaque
            - rules.DEPTH_PENALTY * profile.depth
            - min(profile.mean_bytes, 80) // rules.LENGTH_DIVISOR
            - rules.EMPTY_PENALTY * (self.sampled - profile.filled) // self.sampled
            - rules.CONSTANT_PENALTY * (profile.distinct == 1)
            - rules.SEVERAL_PENALTY * (not column.is_single)
            - rules.REPEATED_TEXT_PENALTY * is_repeated_text
            + rules.ASKED_BONUS * is_asked_for
        )

    def _id_rank(self, column: Column) -> int:
        field, profile = column.field, column.profile
        if column.content is Content.TOKEN:
            by_content = rules.ID_WORD_RANK
        elif column.content is Content.INTEGER:
            by_content = rules.ID_POSITION_RANK * (field.step is Step.POSITION)
        elif column.content is Content.URL:
            by_content = rules.ID_URL_RANK
        elif column.content is Content.PROSE:
            by_content = 0
        else:
            return 0
        is_varied = profile.distinct > 1 and (
            profile.distinct * 3 > profile.present or field.name.id >= rules.ID_SURE_RANK
        )
        is_plausible = is_varied and profile.filled * 2 >= self.sampled and column.is_single
        if (
            not is_plausible
            or profile.mean_bytes > rules.ID_LONGEST
            or not (field.name.id or by_content)
        ):
            return 0
        # Such a number costs as much as a name, and says less.
        is_long_number = (
            column.content in (Content.INTEGER, Content.TOKEN)
            and profile.mean_bytes >= rules.ID_LONG_NUMBER_LENGTH
            and profile.example.inside.isdigit()
        )
        belongs = max(
            rules.ID_OF_OWNER_BONUS * _is_of(field, _owner(field).key),
            rules.ID_OF_LIST_BONUS * _is_of(field, self.list_key),
        )
        return (
            rules.ID_BASE
            + max(field.name.id, by_content)
            + belongs
            - rules.ID_LONG_NUMBER_PENALTY * is_long_number
            - rules.DEPTH_PENALTY * profile.depth
            - profile.mean_bytes // rules.ID_LENGTH_DIVISOR
            - rules.ID_REPEAT_PENALTY * (profile.distinct < profile.present)
            - rules.ID_GAP_PENALTY * (profile.present - profile.distinct) // profile.present
            - rules.ID_GAP_PENALTY * (self.sampled - profile.filled) // self.sampled
        )

    def _label_rank(self, column: Column, id_column: Column | None) -> int:
        profile, is_prose = column.profile, column.content is Content.PROSE
        is_text = is_prose or column.content is Content.TOKEN
        if not (is_text and self._is_usual(column) and column.is_single and profile.distinct > 1):
            return 0
        # An id that is a name already tells a reader something; a number or hash does not.
        speaks = self.is_keyed
        if id_column:
            own, own_id = profile.example.inside, id_column.profile.example.inside
            # A name such as `t1_c364vol` only wraps its id, while `job-7` says what the item is.
            wraps = not is_prose and own.endswith(own_id) and len(own_id) * 3 >= len(own) * 2
            if wraps or own_id.endswith(own):
                return 0
            id_name = id_column.field.name
            speaks = id_column.is_unique and (id_name.label > 0 or id_name.is_path)
        # The opening of a long text that nothing calls a label says less than a short field.
        return (
            max(
                column.field.name.label,
                rules.LABEL_PROSE_RANK * (is_prose and profile.mean_bytes <= rules.LABEL_LONGEST),
            )
            + rules.LABEL_PROSE_BONUS * is_prose
            - rules.LABEL_DEPTH_PENALTY * profile.depth
            - rules.LABEL_REPEAT_PENALTY * (profile.present - profile.distinct) // profile.present
            - (rules.LABEL_LEAST_BESIDE_NAME if speaks else rules.LABEL_LEAST)
        )

    def _status_rank(self, column: Column) -> int:
        least = rules.CATEGORY_RANK if column.profile.distinct > 1 else rules.VERDICT_RANK
        if column.status < least or not self._is_usual(column) or not column.is_single:
            return 0
        return (
            column.status
            - rules.DEPTH_PENALTY * column.profile.depth
            - rules.CONSTANT_STATUS_PENALTY * column.looks_constant
        )

    def _date_rank(self, column: Column) -> int:
        is_stamp = column.content is Content.INTEGER and column.field.name.is_date
        is_date = (column.content is Content.DATE or is_stamp) and not column.looks_constant
        if not is_date or not self._is_usual(column) or not column.is_single:
            return 0
        return 100 - rules.DEPTH_PENALTY * column.profile.depth

    def _naming(self, column: Column, open_terms: int) -> int:
        """How well the query's terms among `open_terms` name a column; positive if they do."""
        name, profile = column.field.name, column.profile
        own, above = profile.terms & open_terms, profile.terms_above & open_terms & ~profile.terms
        stands_for_owner = name.label > 0 or name.id > 0
        if not (own or (above and stands_for_owner)) or not self._is_usual(column):
            return 0
        unmatched = max(name.words - profile.terms.bit_count(), 0) if own else 0
        is_link = column.content in (Content.URL, Content.USELESS) and (unmatched > 0 or not own)
        has_parts = column.content is Content.CONTAINER and bool(column.field.children)
        return (
            rules.NAMED_KEY_BONUS * own.bit_count()
            + rules.NAMED_OWNER_BONUS * above.bit_count()
            - rules.NAMED_IMPLIED_KEY_PENALTY * (own & self.query.implied).bit_count()
            - rules.NAMED_IMPLIED_OWNER_PENALTY * (above & self.query.implied).bit_count()
            + rules.NAMED_PLURAL_BONUS * ((own | above) & self.query.plural).bit_count()
            - rules.NAMED_INDIRECT_PENALTY * (is_link or has_parts)
            + name.label // rules.NAMED_LABEL_DIVISOR
            - rules.NAMED_EXTRA_WORD_PENALTY * unmatched
            - rules.NAMED_DEPTH_PENALTY * profile.depth
            + rules.NAMED_VARIETY_BONUS * profile.distinct // profile.present
            - rules.NAMED_CONSTANT_PENALTY * column.looks_constant
            - (not column.is_single)
            * (
                rules.NAMED_LOOSE_SEVERAL_PENALTY
                if above or unmatched
                else rules.NAMED_SEVERAL_PENALTY
            )
            - rules.NAMED_LEAST
        )


def _owner(field: Field) -> Field:
    """The nearest field above that has a key."""
    return field.parent.parent if field.parent.step is Step.EACH else field.parent


def _is_of(field: Field, owner_key: bytes) -> bool:
    """Whether a key opens with the name of its owner, as `jobId` and `jobid` do under `jobs`."""
    first = b"".join(words(field.key)[:1])
    if field.name.words < 2:
        first = first[:-2] if first.endswith(b"id") else b""
    return len(first) > 2 and any(word.startswith(first) for word in words(owner_key))


def is_verdict(status: int) -> bool:
    """Whether a status of this rank says if its item is well, as `state` does and `type` not."""
    return status >= rules.VERDICT_RANK
