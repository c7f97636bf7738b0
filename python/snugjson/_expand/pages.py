"""Answers one call of `expand`: finds the list, chooses its items, and asks for their page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from .._api.build import build, with_budget
from .._api.engine import Engine, Text
from .._formats import Conversion
from .._records import NoPageError, Request, Steps
from .fields import Field, FieldTree, UnknownFieldError, dotted, mention
from .select import Items
from .stats import Summary, write_stats

# How many of the fields that were filtered or sorted on an item shows for certain.
_MOST_COMPARED = 16
# Stats of more fields than this leave no room for advice on each.
_FEW_FIELDS = 3
_COLUMN_KEYS = ("columns", "fields", "headers")


class Question(NamedTuple):
    """The checked arguments of `expand`. Those that were not given are empty."""

    path: str | None
    ids: tuple[str, ...]
    fields: tuple[str, ...]
    query: str
    offset: int
    where: tuple[str, ...]
    sort: str
    stats: tuple[str, ...]

    @property
    def compares(self) -> bool:
        """Whether the answer depends on the items' values."""
        return bool(self.where or self.sort or self.stats)


def answer(engine: Engine, text: Text, form: Conversion, question: Question) -> str:
    """A page of `text`, or of its other form if it has one; or else a message for the model."""
    try:
        return _page(engine, form.text or text, form, question)
    except NoPageError as error:
        message = str(error)
    while message and engine.size(message) > engine.options.budget:
        message = message[: len(message) * 7 // 8]
    return message


def _page(engine: Engine, text: Text, form: Conversion, question: Question) -> str:
    path, wants_items = question.path, bool(question.ids) or question.compares
    target = engine.open(text, path, wants_items)
    # Models give "" for a path that they do not need. An envelope is never what they would sort.
    if path == "" and question.compares and not target.is_collection:
        target = engine.open(text, None, wants_items)
    if target.is_text:
        return _page_of_text(engine, target, form, question)
    if path and question.compares and target.is_keyed and not target.is_collection:
        # The path may stop at an envelope around the main list.
        main = engine.open(text, None, wants_items)
        if main.is_collection and main.pointer.startswith(target.pointer + "/"):
            with suppress(UnknownFieldError):
                return _Listing(engine, main, form, question).page()
    try:
        return _Listing(engine, target, form, question).page()
    except UnknownFieldError:
        for other, columns in _other_readings(engine, text, target, path):
            with suppress(UnknownFieldError):
                return _Listing(engine, other, form, question, columns).page()
        raise


def _other_readings(
    engine: Engine, text: Text, target: Any, path: str | None
) -> Iterator[tuple[Any, Sequence[str]]]:
    """The lists that a field which `target` lacks may belong to, each with its columns' names."""
    if not target.pointer:
        return
    if columns := _columns_beside(engine, text, target.pointer):
        yield target, columns
    # The main list of a few large items may be a list inside one of them.
    if path is None and (root := engine.open(text, "", True)).is_collection:
        yield root, ()


def _columns_beside(engine: Engine, text: Text, pointer: str) -> Sequence[str]:
    """The names that a database's answer gives for the positions in its rows, if it does."""
    for key in _COLUMN_KEYS:
        with suppress(NoPageError):
            columns = engine.open(text, f"{pointer.rpartition('/')[0]}/{key}", False)
            for steps in ((), ("name",)) if columns.is_collection else ():
                _, (owners, names), _ = columns.values([steps], None)
                if list(owners) == list(range(columns.count)):
                    return list(names)
    return ()


def _page_of_text(engine: Engine, target: Any, form: Conversion, question: Question) -> str:
    if question.ids or question.fields or question.compares:
        raise NoPageError("this is text, which has no items or fields; use query or offset")
    request, budget = Request(question.offset, question.query), engine.options.budget
    if not form.notice or (price := engine.size(form.notice) + 1) * 2 > budget:
        return engine.page(target, request)
    page = with_budget(engine, budget - price).page(target, request)
    return form.notice + page if engine.size(form.notice + page) <= budget else page


class _Listing:
    """One answer about a JSON value's items."""

    def __init__(
        self,
        engine: Engine,
        target: Any,
        form: Conversion,
        question: Question,
        columns: Sequence[str] = (),
    ) -> None:
        self._engine = engine
        self._target = target
        self._question = question
        self._columns = columns
        self._is_table = form.format in ("csv", "table")
        # What the page says besides its items.
        self._notes = [form.notice.strip("… []\n")]

    def page(self) -> str:
        target, question = self._target, self._question
        if not target.count:
            if question.compares:
                raise NoPageError("no item matches, as the value here has no items")
            return self._engine.page(target, Request())
        if question.compares:
            return self._page_by_values(Items(target, self._tree(), blank_is_absent=self._is_table))
        fields: tuple[Steps, ...] = ()
        if question.fields:
            of_items = target.is_collection or bool(question.ids)
            fields = self._limit(self._tree(of_items=of_items))
            if not of_items:
                self._target = target.limited_to(fields)
                self._question = question._replace(fields=())
                return self.page()
        positions, best = self._found()
        if question.query and not question.ids:
            self._count(positions, best)
        return self._write(self._engine, positions, len(positions), Request(fields=fields))

    def _page_by_values(self, items: Items) -> str:
        question, engine = self._question, self._engine
        conditions = [items.condition(text) for text in question.where]
        summed = items.fields.each(question.stats)
        order = None
        if question.sort and not summed:
            order = items.fields.one(question.sort.removeprefix("-").removeprefix("+").strip())
        fields = self._limit(items.fields) if question.fields and not summed else ()

        # A list inside another may have siblings, which the counts leave out.
        if not question.path and any(map(str.isdigit, self._target.pointer.split("/"))):
            self._notes.append(f"only the list at path {mention(self._target.pointer)} was read")
        found, best = self._found()
        positions, advice = items.where(conditions, found)
        self._notes.append(items.warning)
        if len(best) < len(found):
            best = list(set(best).intersection(positions))
        if summed:
            self._notes.append(advice)
            if len(best) < len(positions):
                self._notes.append(f"the query matches {len(best)} best, and the rest in part")
            return self._stats(items, summed, positions)
        self._count(positions, best, advice)
        total = len(positions)
        if order:
            most, descending = question.offset + engine.options.budget, question.sort[0] == "-"
            positions = items.sort(order, positions, most, descending=descending)
            self._notes.append(items.warning)
        sorted_on = order.paths if order and order.paths else ()
        if fields:
            return self._write(engine, positions, total, Request(fields=fields + sorted_on))
        filtered_on = (path for condition in conditions for path in condition.field.paths or ())
        compared = tuple(dict.fromkeys((*sorted_on, *filtered_on)))[:_MOST_COMPARED]
        # An item that must be cut keeps these fields first, and the passages that were sought.
        keep = (*engine.options.keep, *(dotted(path, positions=False) for path in compared))
        sought = " ".join(condition.value for condition in conditions if condition.op == "has")
        request = Request(query=sought, fields=compared, shows_more=True)
        return self._write(build(engine.options._replace(keep=keep)), positions, total, request)

    def _tree(self, *, of_items: bool = True) -> FieldTree:
        target = self._target
        return FieldTree(
            target.fields(of_items), target.pointer, self._columns, is_keyed=target.is_keyed
        )

    def _limit(self, tree: FieldTree) -> tuple[Steps, ...]:
        """The paths to which `fields` limits an item."""
        paths, note = tree.all_of(self._question.fields)
        self._notes.append(note)
        return paths

    def _found(self) -> tuple[Sequence[int], Sequence[int]]:
        """The positions of the items that `ids` or `query` choose, and of the best of them."""
        if not self._question.ids and not self._question.query:
            return range(self._target.count), range(self._target.count)
        positions, best, note = self._target.find(self._question.ids, self._question.query)
        self._notes.append(note)
        return positions, positions[:best]

    def _count(self, positions: Sequence[int], best: Sequence[int], advice: str = "") -> None:
        """Says how many items matched. If none did, that is the whole answer."""
        total = self._target.count
        if not positions:
            if self._question.query and not advice:
                advice = "try other words, or page with offset"
            self._notes = [f"no item matches (0 of {total})", advice, *self._notes]
            raise NoPageError(self._note())
        note = f"{len(positions)} of {total} items match"
        if len(best) < len(positions):
            note += f" some word of the query, {len(best)} of them best"
        self._notes.append(note)

    def _stats(self, items: Items, fields: Sequence[Field], positions: Sequence[int]) -> str:
        summaries = []
        for field in fields:
            values = items.values(field, positions)
            summaries.append(Summary.of(field.name, values))
            if len(fields) <= _FEW_FIELDS:
                self._notes.append(items.advice_on_objects(field, values))
        total, offset = self._target.count, self._question.offset
        return write_stats(self._engine, summaries, len(positions), total, self._note(), offset)

    def _write(self, engine: Engine, positions: Sequence[int], total: int, request: Request) -> str:
        offset = self._question.offset
        if offset >= total:
            raise NoPageError(f"offset {offset} is past the end of {total} item{'s' * (total > 1)}")
        request = request._replace(
            offset=offset,
            query=f"{self._question.query} {request.query}".strip(),
            total=total,
            # Each item costs at least one of any unit.
            positions=positions[offset : offset + engine.options.budget],
            note=self._note(),
        )
        return engine.page(self._target, request)

    def _note(self) -> str:
        return "; ".join(filter(None, dict.fromkeys(self._notes)))
