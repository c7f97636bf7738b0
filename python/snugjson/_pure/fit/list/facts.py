"""What a header says of the whole list, which no rows that are only a part of it can show."""

from __future__ import annotations

from snugjson._pure.fit.list.plan import Fact, Plan, Planner
from snugjson._pure.fit.list.summary import summary_price
from snugjson._pure.job import divide
from snugjson._pure.render import join
from snugjson._pure.render.cells import WIDE
from snugjson._pure.render.header import HIDDEN, Part
from snugjson._pure.rules import facts as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.table.columns import Column
from snugjson._pure.table.fields import Field
from snugjson._pure.table.profile import Content

# The sample may have missed some fields.
_MORE = b", and at least %d more"


class Facts:
    def __init__(self, planner: Planner, plan: Plan) -> None:
        self._planner, self._plan, self._job, self._table = (
            planner,
            plan,
            planner.job,
            planner.table,
        )
        roles = planner.table.roles
        self._asked = {
            *roles.named,
            *planner.known.order.asked,
            *(sorting.column for sorting in roles.sortings),
        }
        ranked = [(it, *kind) for it in planner.table.columns if (kind := self._kind(it))]
        ranked.sort(
            key=lambda it: (it[0] not in self._asked, it[2], it[0].is_repeated, -it[0].status)
        )
        # The facts that could be stated, the best last.
        self._waiting = [(part, column) for column, part, _ in reversed(ranked)]
        share = min(
            divide(planner.room, rules.HIDDEN_DIVISOR), self._job.tokens(rules.HIDDEN_TOKENS)
        )
        is_of_use = share >= 2 * self._job.label_price(HIDDEN) and not planner.table.is_bare
        # What is set aside for the names of the hidden fields.
        self.hidden_share = share * is_of_use

    def _kind(self, column: Column) -> tuple[Part, int] | None:
        """The fact about a column, and its rank.

        Counts come first, then what all items share in a column with a role, then ranges, and then
        whatever else they share.
        """
        table, is_asked = self._table, column in self._asked
        if table.constant(column):
            is_telling = column in self._planner.known.order.with_role or column.profile.holds_match
            is_plain = self._planner.rows.as_objects or table.is_bare
            return None if is_plain else (Part.SAME, 2 if is_telling else 4)
        is_category = column.status >= rules.COUNTED_RANK or table.is_bare or is_asked
        is_counted = is_category and 2 - is_asked <= len(table.tally(column)) <= table.count // 2
        if (
            column in table.spans
            and table.spans[column].is_exact
            and (column.is_amount or not is_counted)
        ):
            return Part.RANGES, 3
        return (Part.COUNTS, 1) if is_counted else None

    def state(self, allowance: int) -> None:
        """States facts for at most `allowance`.

        One that is too dear is passed over, and a few of those end the search.
        """
        job, plan, planner = self._job, self._plan, self._planner
        floor = max(plan.left - allowance, 0)
        misses: list[tuple[Part, Column]] = []
        while self._waiting and len(misses) < rules.MISS_COUNT:
            part, column = self._waiting.pop()
            if self._is_plain_to_see(part, column) or not (value := self._value_of(part, column)):
                continue
            name = self._table.column_name(column)
            price = job.size(name) + job.tokens(1) + job.price(value)
            if all(fact.part is not part for fact in plan.facts):
                price += job.label_price(part.value) + job.brackets
            if self._table.is_bare and not planner.explains and not plan.facts:
                price += summary_price(planner.known, planner.picks)
            if plan.left - price >= floor:
                plan.left -= price
                plan.facts.append(Fact(part, column, name, value, price))
            else:
                misses.append((part, column))
        self._waiting += reversed(misses)

    def _is_plain_to_see(self, part: Part, column: Column) -> bool:
        """Whether every item has a row with the column, and nobody asked for a figure on it."""
        plan, table = self._plan, self._table
        is_shown = column in plan.style.columns or (table.is_bare and not column.is_repeated)
        return (
            plan.shown == table.count
            and is_shown
            and (part is Part.SAME or column not in self._asked)
        )

    def withdraw_shown(self) -> None:
        plan = self._plan
        for fact in [it for it in plan.facts if self._is_plain_to_see(it.part, it.column)]:
            plan.facts.remove(fact)
            plan.left += fact.price

    def _value_of(self, part: Part, column: Column) -> bytes | None:
        if value := self._table.constant(column):
            return self._planner.rows.cells.write(value, rules.SAME_CHARS, column.name.is_atomic)[0]
        return self._counts(column) if part is Part.COUNTS else self._range(column)

    def _counts(self, column: Column) -> bytes | None:
        """`{"open":78,"closed":2}`."""
        tally = self._table.tally(column)
        times = {count.value.inside: count.times for count in tally}
        # Values become keys, under which `1` and `"1"` could not be told apart.
        if (
            len(times) < len(tally)
            or any(it.value.is_container for it in tally)
            or max(map(len, times)) > WIDE
        ):
            return None
        return join((b'"%b":%d' % pair for pair in times.items()), is_object=True)

    def _range(self, column: Column) -> bytes | None:
        """`"min 0 (17 times), max 13 (at number 4012), sum 240"`."""
        span, parts = self._table.spans[column], []
        for word, (holders, ties) in zip((b"min", b"max"), span.ends, strict=True):
            if not holders or len(value := holders[0][1].inside) > WIDE:
                return None
            whose = b"%d times" % ties
            if ties <= rules.NAMED_TIE_COUNT:
                more = b" and %d more" % (ties - 1) if ties > 1 else b""
                whose = self._name_of(holders[0][0], column) + more
            parts.append(b"%b %b (%b)" % (word, value, whose))
        # Few sums of measurements mean anything, and they are long.
        if span.sum and (column.content is Content.INTEGER or column in self._asked):
            parts.append(b"sum " + span.sum)
        return b'"%b"' % b", ".join(parts)

    def _name_of(self, item: Value, apart_from: Column) -> bytes:
        """An item by its key, id, label or time, whichever is first short, or by its number."""
        table, names = self._table, [item.key] if item.has_key else []
        for column in dict.fromkeys(filter(None, (*table.roles.identity, table.roles.date))):
            value = table.grid.first(item.index, column.field)
            if (
                value
                and not value.is_container
                and column is not apart_from
                and column in table.columns
            ):
                names.append(
                    b"%b %b" % (table.column_name(column).rpartition(b".")[2], value.inside)
                )
        short = (name for name in names if len(name) <= rules.NAME_BYTES)
        return b"at " + next(short, b"item %d of the list" % (item.index + 1))

    def _hidden_fields(self) -> list[Field]:
        """The outermost fields of which the plan shows nothing, best first."""
        plan, table = self._plan, self._table
        shown = [*plan.style.columns, *(it.column for it in plan.facts if it.part is Part.SAME)]
        partly_shown = {field for column in shown for field in table.enclosing_fields(column)}
        shown_fields, hidden = {column.field for column in shown}, []
        for enclosing in map(table.enclosing_fields, self._planner.known.order.all):
            if shown_fields.isdisjoint(enclosing):
                hidden += [field for field in enclosing if field not in partly_shown][-1:]
        return list(dict.fromkeys(hidden))

    def name_hidden_fields(self) -> None:
        """Names the hidden fields, so that a model can tell that they are not absent."""
        job, plan, table, hidden = self._job, self._plan, self._table, self._hidden_fields()
        spent, text = job.label_price(HIDDEN) + job.tokens(1), b""
        for index, field in enumerate(hidden):
            name = b", " + table.sample.fields.column_name(field)
            ending = job.size(_MORE % len(hidden)) if field is not hidden[-1] else 0
            if spent + job.size(name) + ending > min(plan.left, self.hidden_share):
                more = text and _MORE % (len(hidden) - index)
                spent, text = spent + job.size(more), text + more
                break
            spent, text = spent + job.size(name), text + name
        if text:
            plan.hidden, plan.left = text[2:], plan.left - spent
