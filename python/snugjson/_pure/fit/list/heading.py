"""Gathers a list's header: its facts, and the names of the fields that it hides."""

from __future__ import annotations

from collections.abc import Iterable

from snugjson._pure.ask import Asked
from snugjson._pure.fit.list.sentence import Sentence
from snugjson._pure.fit.list.sheet import Sheet
from snugjson._pure.job import Job
from snugjson._pure.rank.search import Found
from snugjson._pure.render.header import HIDDEN, Fact, Header, Part
from snugjson._pure.rules import facts as rules
from snugjson._pure.table import Table
from snugjson._pure.table.census import Census
from snugjson._pure.table.fields import Field

# The sample may have missed some fields.
_MORE = b", and at least %d more"


class Heading:
    def __init__(
        self, job: Job, table: Table, census: Census, asked: Asked, found: Found, budget: int
    ) -> None:
        self._job, self._table = job, table
        self._sentence = Sentence(table, census, asked, found)
        self._facts: list[Fact] = []
        # What a header costs that has only the start of its sentence.
        self._least_price, explanation = self._sentence.prices(job)
        # The sentence also says how the question was read.
        self._explains = 0 < explanation * rules.EXPLANATION_DIVISOR <= budget
        # Mere values need no header, unless it has something to say.
        self.is_needed = self._explains or not table.is_bare
        # What it costs without facts.
        self.price = self._least_price * self.is_needed + explanation * self._explains

    def state(self, sheet: Sheet, facts: Iterable[Fact | None], floor: int) -> None:
        """States facts while that leaves `floor`. A few that are too dear end the search."""
        job, misses = self._job, 0
        for fact in facts:
            if not fact or (fact.part.is_of_matches and not self._explains):
                continue
            if any((it.part, it.name) == (fact.part, fact.name) for it in self._facts):
                continue
            price = job.size(fact.name) + job.tokens(1) + job.price(fact.value)
            price += self._least_price * (not self.is_needed)
            if all(it.part is not fact.part for it in self._facts):
                price += job.label_price(fact.part.value) + job.brackets
            if sheet.writer.pay(price, floor):
                self._facts.append(fact)
                self.is_needed = True
            elif (misses := misses + 1) == rules.MISS_COUNT:
                return

    def _name_hidden_fields(self, sheet: Sheet, share: int) -> bytes:
        """Names the fields that no row shows, so that a model can tell that they are not absent."""
        job, table = self._job, self._table
        hidden = self._hidden_fields(sheet) if share else []
        spent, text = job.label_price(HIDDEN) + job.tokens(1), b""
        for index, field in enumerate(hidden):
            name = b", " + table.sample.fields.column_name(field)
            ending = job.tokens(rules.MORE_TOKENS) * (field is not hidden[-1])
            if spent + job.size(name) + ending > share:
                text += text and _MORE % (len(hidden) - index)
                break
            spent, text = spent + job.size(name), text + name
        return text[2:]

    def _hidden_fields(self, sheet: Sheet) -> list[Field]:
        """The outermost fields of which no column shows anything, best first."""
        table, same = self._table, [it.name for it in self._facts if it.part is Part.SAME]
        shown = sheet.rows.columns[: sheet.width]
        shown += (it for it in table.columns if it.looks_constant and table.column_name(it) in same)
        partly_shown = {field for column in shown for field in table.lineage(column)}
        shown_fields, hidden = {column.field for column in shown}, []
        for enclosing in map(table.enclosing_fields, table.columns):
            if shown_fields.isdisjoint(enclosing):
                hidden += [field for field in enclosing if field not in partly_shown][-1:]
        return list(dict.fromkeys(hidden))

    def header(self, sheet: Sheet, hidden_share: int) -> Header:
        names = list(map(self._table.column_name, sheet.rows.columns[: sheet.width]))
        hidden = self._name_hidden_fields(sheet, hidden_share)
        return Header(self._sentence.write(sheet, self._explains), names, self._facts, hidden)
