"""The order in which a list's columns claim the budget."""

from __future__ import annotations

from snugjson._pure.job import Job, divide
from snugjson._pure.render.cells import WIDE
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column

# The most columns that are read from every item.
_MOST_COLUMNS = 64


class Order:
    def __init__(self, table: Table, is_survey: bool) -> None:
        self._table = table
        # The query asks for a field of every item.
        self.is_survey = is_survey
        every, id_column, label, status, date, named = table.columns
        asked = [column for column in every if column.is_kept] or (named[:1] if is_survey else [])
        # The id, label, status and date, and what was asked for.
        self.with_role = self._distinct(id_column, *asked, label, *named, status, date)
        # Every column that may be shown, best first.
        self.all = self._distinct(*self.with_role, *every)
        self._varying = [column for column in self.all if not table.constant(column)]
        # Sets of columns that would do as the least a row shows, best first.
        self.cores = [self._core(id_column, *asked) if asked else self._core(id_column, label)]
        # What rows show when not all items can have one.
        self.when_dropping = self.cores[0]
        if not asked:
            of_a_log = (status, None if id_column else date) if table.is_log else ()
            least = 1 if table.is_keyed else 2
            self.when_dropping = self._core(id_column, label, *of_a_log, *named[:1], least=least)
        elif not table.is_keyed:
            if label:
                self.cores.append(self._core(label, *asked))
            if any(column.is_unique for column in asked):
                self.cores.append(self._core(*asked))
            if is_survey:
                self.when_dropping = self.cores[-1]

    def _distinct(self, *columns: Column | None) -> list[Column]:
        return [it for it in dict.fromkeys(columns) if it and self._table.can_show(it)]

    def _core(self, *wanted: Column | None, least: int = 1) -> list[Column]:
        """A row has at least one cell, and two if that is all it takes to be more than a name."""
        core = [column for column in self._distinct(*wanted) if column in self._varying]
        more = [column for column in self._varying or self.all if column not in core]
        return core + more[: max(least - len(core), 0)]

    @property
    def identity(self) -> list[Column]:
        """The columns that related items should leave room for."""
        if self.is_survey:
            return self.cores[0]
        return [column for column in self.with_role if column in self._varying]

    def shortlist(self, job: Job, room: int) -> list[Column]:
        """The columns that have a chance to fit `room`, in order."""
        table, left = self._table, room * 2
        in_a_core = {column for core in (self.when_dropping, *self.cores) for column in core}
        columns = []
        for column in self.all:
            cell = job.guess(min(column.profile.mean_bytes, WIDE)) + 1
            guess = cell if table.constant(column) else cell * table.count
            if column in in_a_core or guess <= min(left, divide(room * 3, 2)):
                columns.append(column)
                left -= guess
        beyond = (column for column in columns[_MOST_COLUMNS:] if column in in_a_core)
        return [*columns[:_MOST_COLUMNS], *beyond]
