"""Sums up fields over the chosen items, or over groups: the `stats` and `by` of `expand`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .._api.engine import Engine
from .._api.tighten import tighten
from .._records import NoPageError, Steps
from . import tally
from .conditions import Condition
from .fields import Field, dotted, mention
from .select import Items, no_order
from .wording import counted, joined, json_object, json_string

if TYPE_CHECKING:
    from .._native import Column

# The member under which each kind of column has its least and greatest.
_RANGES = {
    "number": "numbers",
    "code": "codes",
    "time": "dates",
    "clock": "times",
    "version": "versions",
}
# Of many different numbers or dates, one answer counts only this many of the commonest.
_COUNTS_BESIDE_A_RANGE = 12
_COUNTS_IN_A_GROUP = 5
# Stats of more fields than this leave no room for advice on each.
_FEW_FIELDS = 3


class _Told(NamedTuple):
    """What is told of one field."""

    name: str
    # The members for its range and its sum, as JSON.
    figures: list[str]
    # What `counts` is called, and its entries in the order in which they are shown.
    heading: str
    counts: list[tuple[str, int]]
    # How many of them one answer may show.
    most_shown: int

    @staticmethod
    def counting(name: str, column: "Column", *, is_brief: bool = False) -> "_Told":
        values = Counter(column.texts())
        may_be_paths = column.kind == "text" and not is_brief
        if may_be_paths and tally.are_paths(column.sample(), len(values), column.count):
            heading, counts = "folders", tally.by_folder(values)
        else:
            heading, counts = "counts", tally.by_name(values).most_common()
        return _Told(name, [], heading, counts, len(counts))

    @staticmethod
    def of(name: str, column: "Column", *, is_brief: bool = False) -> "_Told":
        if column.kind not in _RANGES:
            return _Told.counting(name, column, is_brief=is_brief)
        known, unread, (least, greatest, total) = column.summary()
        members = {"count": known, "min": least, "max": greatest, "sum": total, "unread": unread}
        ranges = [f'"{key}":{figure}' for key, figure in members.items() if figure]
        values = Counter(_where_known(column, False).texts() if known < column.count else ())
        most_shown = len(values)
        # Numbers and dates that repeat may be codes or days, which are worth counting too.
        if not is_brief and len(read := Counter(_where_known(column, True).texts())) * 2 <= known:
            values = read + values
            most_shown = max(most_shown, _COUNTS_BESIDE_A_RANGE)
        # Groups are many, so each goes without the name of the kind.
        if not is_brief and ranges:
            ranges = [f'"{_RANGES[column.kind]}":{json_object(ranges)}']
        return _Told(name, ranges, "counts", tally.by_name(values).most_common(), most_shown)

    def write(self, offset: int | None, most: int) -> str:
        """As a member, with at most `most` counts from `offset` on. None stands for no pages."""
        start, most = offset or 0, min(most, self.most_shown)
        members = list(self.figures)
        if shown := self.counts[start : start + most]:
            counts = json_object(f"{json_string(text)}:{count}" for text, count in shown)
            members.append(f'"{self.heading}":{counts}')
        if (left := len(self.counts) - start - most) > 0:
            noun = "more folder" if self.heading == "folders" else "more value"
            onward = "" if offset is None else f"; next offset={offset + most}"
            members.append(f'"…":"{counted(left, noun)} not shown{onward}"')
        return f"{json_string(self.name)}:{json_object(members)}"


def _where_known(column: "Column", is_known: bool) -> "Column":
    outcome = column.passing("known", [], False, not is_known)
    assert outcome, "only an operand can fail"
    return outcome[0]


class Stats:
    """The answer for the items at `positions`, which have met `conditions`."""

    def __init__(
        self,
        engine: Engine,
        items: Items,
        positions: Sequence[int],
        conditions: Sequence[Condition],
        notes: list[str],
    ) -> None:
        self._engine = engine
        self._items = items
        self._positions = positions
        self._conditions = conditions
        self._notes = notes

    def of_all(
        self, fields: Sequence[Field], offset: int, limit: int | None, *, counts_all: bool
    ) -> str:
        """As many fields as fit, and then as many counts.

        With `counts_all`, numbers and dates are counted by value as text is, and not summed up.
        """
        columns = {it: self._chosen(it) for it in fields} if counts_all else self._summed(fields)
        told = [(_Told.counting if counts_all else _Told.of)(it.name, columns[it]) for it in fields]
        column = columns[fields[0]]
        tells_nothing = column.kind == "ambiguous" and len(told[0].counts) * 2 > column.count
        if len(told) == 1 and tells_nothing and not counts_all:
            raise NoPageError(no_order(fields[0], column))

        def draft(shown: int, most: int) -> str:
            left = len(told) - shown
            members = json_object(one.write(offset, most) for one in told[:shown])
            note = f"{counted(left, 'more field')} not shown" if left else ""
            return self._write(f'"stats":{members}', note)

        shown = self._most(len(told), lambda shown: draft(shown, 1))
        longest = max(min(len(one.counts) - offset, one.most_shown) for one in told)
        most = max(min(longest, limit or longest), 1)
        return draft(shown, self._most(most, lambda most: draft(shown, most)))

    def of_groups(
        self, by: Field, fields: Sequence[Field], sort: str, offset: int, limit: int | None
    ) -> str:
        """The same for each value of `by`, the commonest first unless `sort` says otherwise."""
        if advice := self._items.advice_on_objects(by):
            raise NoPageError(advice)
        columns = self._summed(fields)

        @cache
        def groups(field: Field) -> tuple["Column", dict[str, list[int]]]:
            """The values of `by` as `field` sees them, and the places of each group's."""
            column = self._chosen(by, self._items.fields.shared_list(field, by))
            return column, self._places(column, by)

        def part(field: Field, name: str) -> "Column":
            column, places = groups(field)
            return columns[field].near(column.only(places.get(name, [])))

        sizes = Counter({name: len(it) for name, it in self._places(self._chosen(by), by).items()})
        names = self._sorted([name for name, _ in sizes.most_common()], sort, fields, part)
        if offset and offset >= len(names):
            raise NoPageError(f"offset {offset} is past the end of {counted(len(names), 'group')}")

        @cache
        def group(name: str) -> str:
            told = (_Told.of(it.name, part(it, name), is_brief=True) for it in fields)
            members = (one.write(None, _COUNTS_IN_A_GROUP) for one in told)
            return f"{json_string(name)}:" + json_object([f'"(count)":{sizes[name]}', *members])

        def draft(most: int) -> str:
            shown, left = names[offset : offset + most], len(names) - offset - most
            onward = f"{counted(left, 'more group')} not shown; next offset={offset + most}"
            members = f'"by":{json_string(by.name)},"groups":{json_object(map(group, shown))}'
            return self._write(members, onward if left > 0 else "")

        most = min(len(names) - offset, limit or len(names))
        if most:
            # Groups are alike in size, so the first tells how many are worth working out.
            price = max(self._engine.size(group(names[offset])), 1)
            most = min(most, 2 * self._engine.options.budget // price)
        return draft(self._most(max(most, 1), draft))

    def _sorted(
        self,
        names: list[str],
        sort: str,
        fields: Sequence[Field],
        part: Callable[[Field, str], "Column"],
    ) -> list[str]:
        """The groups in the order of their sums of the field that `sort` names."""
        if not sort:
            return names
        paths = self._items.fields.one(sort.lstrip("+- ")).paths
        field = next((field for field in fields if field.paths == paths), None)
        sums = {name: part(field, name).summary()[2][2] for name in names} if field else {}
        # A sum with a unit is a string, and all of a column's have the same unit.
        keys = {name: Decimal(it.strip('"').split()[0]) for name, it in sums.items() if it}
        if not keys:
            self._notes.append("groups can be sorted only by a sum, so the commonest come first")
        first = sorted(keys, key=keys.__getitem__, reverse=sort.startswith("-"))
        return first + [name for name in names if name not in keys]

    def _places(self, column: "Column", by: Field) -> dict[str, list[int]]:
        texts = column.texts()
        names = tally.names(distinct := dict.fromkeys(texts))
        if column.kind == "text" and tally.are_paths(column.sample(), len(distinct), len(texts)):
            names |= {text: folders[0] for text, folders in tally.folders(distinct).items()}
            self._notes.append(f"{mention(by.name)} is grouped by folder")
        places = defaultdict(list)
        for place, text in enumerate(texts):
            places[names[text]].append(place)
        return places

    def _summed(self, fields: Sequence[Field]) -> dict[Field, "Column"]:
        columns = {field: self._chosen(field) for field in fields}
        for field, column in columns.items():
            if column.kind == "ambiguous":
                self._notes.append(no_order(field, column))
            elif column.cause:
                self._notes.append(f"{mention(field.name)} {column.cause}, so it has no sum")
            elif len(fields) <= _FEW_FIELDS:
                self._notes.append(self._items.advice_on_objects(field))
        return columns

    def _chosen(self, field: Field, within: Steps = ()) -> "Column":
        """The field's values in the chosen items.

        Where a condition tests the same nested list, only the elements that meet it count.
        """
        items = self._items
        column = items.of(items.column(field, within), self._positions)
        for condition in self._conditions:
            if shared := items.list_chosen_from(condition, field):
                before, column = column.count, column.near(items.passing(condition, shared))
                if column.count < before:
                    name = mention(dotted(shared))
                    self._notes.append(f"only the elements of {name} that match are counted")
        return column

    def _most(self, most: int, draft: Callable[[int], str]) -> int:
        """For how many, up to `most`, the draft fits."""
        engine, budget = self._engine, self._engine.options.budget
        fitting = tighten(int, lambda it: engine.size(draft(it)), budget, room=min(most, budget))
        if fitting is None:
            matched = f"{len(self._positions)} of {len(self._items.positions)} items match"
            raise NoPageError(f"{matched}; the budget is too small for their stats")
        return fitting

    def _write(self, body: str, note: str) -> str:
        members = [
            f'"items":{len(self._items.positions)}',
            f'"matched":{len(self._positions)}',
            body,
        ]
        if notes := joined([*self._notes, note]):
            members.append(f'"…":{json_string(notes, None)}')
        return json_object(members)
