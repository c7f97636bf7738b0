"""The order in which a list's columns claim the budget."""

from __future__ import annotations

from snugjson._pure.job import Job, divide
from snugjson._pure.paths import Wish
from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import EXACT, Hit, within
from snugjson._pure.render.cells import WIDE
from snugjson._pure.rules import share as rules
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.matches import Matches

# The most columns that are read from every item.
_MOST_COLUMNS = 64


class Order:
    def __init__(self, table: Table, matches: Matches, hits: list[Hit], confidence: int) -> None:
        self._table = table
        roles, query = table.roles, table.query
        # The query asks for a field of every item.
        self.is_survey = matches.is_survey()
        kept = [column for column in table.columns if column.wish is Wish.KEEP]
        # A question about one item names that item's fields. A long message names some by chance.
        is_few = len(matches.equals) <= rules.FEW_MATCHES_COUNT
        is_lookup = not self.is_survey and confidence >= rules.SURE_CONFIDENCE and is_few
        is_short = query.length <= rules.SHORT_QUERY_COUNT
        named = [
            it for it in roles.named if is_short or it.profile.mean_bytes <= rules.CHEAP_LENGTH
        ]
        # If many items match, the field in which they do says which rows those are.
        matched = (
            matches.best_column() if confidence >= rules.SURE_CONFIDENCE and not is_few else None
        )
        matched = matched if matched and matched.profile.mean_bytes <= rules.CHEAP_LENGTH else None
        sorted_by = [sorting.column for sorting in roles.sortings[:1]]
        by_value = _said_status(table, hits)
        # The columns that the caller or the query asks every row to have.
        self.asked = asked = self._distinct(
            *kept, *([] if is_lookup else named), *sorted_by, by_value, matched
        )
        # The id, the label, the status, the date, and all that were named or asked for.
        self.with_role = self._distinct(
            *roles.identity, *asked, *roles.named, *roles.statuses, roles.date
        )
        # Every column that may be shown, best first.
        self.all = self._distinct(*self.with_role, *table.columns)
        # Items that have neither an id nor a label are told apart by their time.
        handle = roles.id if roles.identity else roles.date
        # Sets of columns that would do as the least a row shows, best first.
        self.cores = [self._core(handle, roles.label, *asked)]
        # To give a field of every item, a row may have just one of its two names.
        if asked and (self.is_survey or kept):
            least = kept or self._distinct(asked[0], by_value)
            self.cores += [self._core(handle, roles.label, *least), self._core(handle, *least)]
            if roles.label:
                self.cores.append(self._core(roles.label, *least))
            if asked[0].name.label > 0 or asked[0] is roles.id:
                self.cores.append(self._core(*least))
        # It asks what there is, and for no field but the id.
        self.wants_all_names = (
            (query.quantified or query.plural != 0)
            and is_short
            and not is_lookup
            and all(it is handle for it in asked)
        )

    def _distinct(self, *columns: Column | None) -> list[Column]:
        return [it for it in dict.fromkeys(columns) if it and self._table.can_show(it)]

    def _varying(self, *columns: Column | None) -> list[Column]:
        """A value that all items share is said in the header."""
        return [column for column in self._distinct(*columns) if not self._table.constant(column)]

    def _core(self, *wanted: Column | None) -> list[Column]:
        """A row has at least one cell."""
        return self._varying(*wanted) or self._varying(*self.all)[:1] or self.all[:1]

    def when_dropping(self) -> list[Column]:
        """What rows show when not all items can have one: enough to be more than a name."""
        table, roles, columns = self._table, self._table.roles, self.cores[0]
        if table.is_log:
            of_a_log = self._varying(*roles.statuses[:1], None if roles.id else roles.date)
            columns = list(dict.fromkeys([*columns, *of_a_log]))
        if len(columns) < 2 and not table.is_keyed:
            others = (it for it in self._varying(*self.all) if it not in columns)
            columns = (
                columns + [it for it in others if it.priority >= rules.SECOND_COLUMN_PRIORITY][:1]
            )
        return columns

    def shortlist(self, job: Job, room: int) -> list[Column]:
        """The columns that have a chance to fit `room`, in order."""
        # A guess at a column's price can be twice too high.
        table, left, dropping = self._table, room * 2, self.when_dropping()
        columns: list[Column] = []
        for column in self.all:
            guess = (job.guess(min(column.profile.mean_bytes, WIDE)) + 1) * table.count
            may_fit = guess <= min(left, divide(room * 3, 2)) and len(columns) < _MOST_COLUMNS
            if column in dropping or (may_fit and not table.constant(column)):
                columns.append(column)
                left -= guess
        return columns


def _said_status(table: Table, hits: list[Hit]) -> Column | None:
    """The status of which the question names a value, as "which are not running" does."""
    for column in table.roles.statuses:
        for count in table.tally(column):
            held = evidence_of(within(hits, count.value.start, count.value.end))
            if terms_with(held, EXACT) & ~table.query.weak:
                return column
    return None
