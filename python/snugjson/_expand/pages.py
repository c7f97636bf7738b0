"""Answers one call of `expand`: finds the list, chooses its items, and asks for their page."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from .._api.build import build, with_budget
from .._api.engine import Engine, Text
from .._api.options import without_surrogates
from .._api.tighten import tighten
from .._formats import Conversion
from .._records import NoPageError, Request, Steps
from .beside import neighbours, note_on_lists, note_on_values
from .conditions import read_condition
from .fields import FieldTree, UnknownFieldError, dotted, mention
from .lines import Lines
from .select import Items
from .stats import Stats
from .wording import counted, joined

# How many of the fields that were filtered or sorted on an item shows for certain.
_MOST_COMPARED = 16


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
    limit: int | None
    by: str

    @property
    def compares(self) -> bool:
        """Whether the answer depends on the items' values."""
        return bool(self.where or self.sort or self.stats or self.by)


def answer(engine: Engine, text: Text, form: Conversion, question: Question) -> str:
    """A page of `text`, or of its other form if it has one; or else a message for the model."""
    try:
        return _page(engine, text, form, question)
    except NoPageError as error:
        message = str(error)
    start = tighten(
        lambda end: message[:end], engine.size, engine.options.budget, room=len(message)
    )
    return start or ""


def _page(engine: Engine, original: Text, form: Conversion, question: Question) -> str:
    text = form.text or original
    path, wants_items = question.path, bool(question.ids) or question.compares
    target = engine.open(text, path, wants_items)
    is_main = path is None
    # Models give "" for a path that they do not need. An envelope is never what they would sort.
    if path == "" and question.compares and not target.is_collection:
        target, is_main = engine.open(text, None, wants_items), True
    beside = _beside(engine, text, target, question) if is_main else ""
    if target.is_text:
        try:
            return _page_of_text(engine, target, form, question, beside)
        except NoPageError as error:
            # What is sought may stand beside the string that holds most of the document.
            is_missed = path is None and question.query and str(error).startswith("no line")
            if is_missed and not (root := engine.open(text, "", False)).is_text:
                with suppress(NoPageError):
                    return _Listing(engine, root, form, question).page()
            raise
    if path and question.compares and target.is_keyed and not target.is_collection:
        # The path may stop at an envelope around the main list.
        main = engine.open(text, None, wants_items)
        if main.is_collection and main.pointer.startswith(target.pointer + "/"):
            with suppress(UnknownFieldError):
                return _Listing(engine, main, form, question).page()
    try:
        return _Listing(engine, target, form, question, beside=beside).page()
    except UnknownFieldError as error:
        # The main list of a few large items may be a list inside one of them.
        if path is None and target.pointer and (root := engine.open(text, "", True)).is_collection:
            with suppress(UnknownFieldError):
                return _Listing(engine, root, form, question).page()
        # Whatever a result was read as, it has lines too.
        if not path and question.compares and not question.ids:
            with suppress(UnknownFieldError):
                return _page_of_lines(engine, _decoded(original), Conversion(), question)
        raise UnknownFieldError(joined([str(error), beside])) from None


def _beside(engine: Engine, text: Text, main: Any, question: Question) -> str:
    """What to say of the rest of the document, which the caller may never have seen."""
    if question.compares or question.query:
        if not main.is_collection:
            return ""

        def count(target: Any) -> int | None:
            return _Listing(engine, target, Conversion(), question).count_chosen()

        return note_on_lists(engine, main, neighbours(engine, text, main), count)
    if question.ids or question.fields or question.offset or question.limit is not None:
        return ""
    return note_on_values(engine, neighbours(engine, text, main))


def _page_of_text(
    engine: Engine, target: Any, form: Conversion, question: Question, beside: str
) -> str:
    is_limited = question.limit is not None and not question.query
    if question.ids or (question.fields and question.fields != ("line",)):
        raise NoPageError("this is text, which has no ids or fields; use query, where or offset")
    if question.compares or is_limited:
        return _page_of_lines(engine, target.text(), form, question)
    request = Request(question.offset, question.query, question.limit)
    budget = engine.options.budget
    notice = form.notice + (beside and f"… [{beside}]\n")
    if not notice or (price := engine.size(notice) + 1) * 2 > budget:
        return engine.page(target, request)
    page = with_budget(engine, budget - price).page(target, request)
    return notice + page if engine.size(notice + page) <= budget else page


def _decoded(text: Text) -> str:
    return without_surrogates(text) if isinstance(text, str) else text.decode(errors="replace")


def _page_of_lines(engine: Engine, text: str, form: Conversion, question: Question) -> str:
    # Splitting a text is not worth it for a question that cannot be about its lines.
    named = (*question.where, question.sort, *question.stats, question.by)
    if not all(name.lstrip("+- ").startswith("line") for name in named if name):
        raise UnknownFieldError(
            "this is text, whose only field is line, as in: line has timed out. "
            "Stats of line count the lines, by file if they open with a path"
        )
    lines = Lines(engine, text)
    return _Listing(engine, lines.target, form, question._replace(fields=()), lines=lines).page()


class _Listing:
    """One answer about a JSON value's items, or about the `lines` of a text."""

    def __init__(
        self,
        engine: Engine,
        target: Any,
        form: Conversion,
        question: Question,
        lines: Lines | None = None,
        beside: str = "",
    ) -> None:
        self._engine = engine
        self._target = target
        self._question = question
        self._lines = lines
        self._noun = "line" if lines else "item"
        # What the page says besides its items.
        self._notes = [form.notice.strip("… []\n"), beside]
        self._tells_of_others = bool(beside)

    def count_chosen(self) -> int | None:
        """How many items the question chooses, or None if it is not about these."""
        question = self._question
        try:
            found = self._found()[0]
            if not question.compares:
                return len(found) or None
            items = Items(self._target, self._tree())
            conditions = [read_condition(text, items.fields) for text in question.where]
            named = (*question.stats, question.by, question.sort.lstrip("+- "))
            items.fields.each([name for name in named if name])
        except NoPageError:
            return None
        return len(items.where(conditions, items.among(found))[0])

    def page(self) -> str:
        target, question = self._target, self._question
        if not target.count:
            if question.compares or self._lines:
                raise NoPageError(f"no {self._noun} matches, as there are no {self._noun}s here")
            return self._engine.page(target, Request())
        if question.compares:
            return self._page_by_values(Items(target, self._tree()))
        fields: tuple[Steps, ...] = ()
        if question.fields:
            of_items = target.is_collection or bool(question.ids)
            fields = self._limit(self._tree(of_items=of_items))
            if not of_items:
                self._target = target.limited_to(fields)
                self._question = question._replace(fields=())
                return self.page()
        positions, best = self._found()
        if (question.query and not question.ids) or question.limit is not None:
            self._count(positions, best, self._target.count)
        return self._write(self._engine, positions, len(positions), Request(fields=fields))

    def _page_by_values(self, items: Items) -> str:
        question, engine = self._question, self._engine
        conditions = [read_condition(text, items.fields) for text in question.where]
        by = items.fields.one(question.by) if question.by else None
        summed = items.fields.each(question.stats)
        is_summary = bool(summed or by) and question.limit != 0
        order = None
        if question.sort and not summed and not by:
            order = items.fields.one(question.sort.removeprefix("-").removeprefix("+").strip())
        fields = self._limit(items.fields) if question.fields and not is_summary else ()

        # A list inside another may have siblings, which the counts leave out.
        is_nested = any(map(str.isdigit, self._target.pointer.split("/")))
        if is_nested and not question.path and not self._tells_of_others:
            self._notes.append(f"only the list at path {mention(self._target.pointer)} was read")
        found, best = map(items.among, self._found())
        positions, advice = items.where(conditions, found, summed or ([by] if by else []))
        self._notes += items.notes
        if len(best) < len(found):
            best = list(set(best).intersection(positions))
        if is_summary:
            self._notes.append(advice)
            if len(best) < len(positions):
                self._notes.append(f"the query matches {len(best)} best, and the rest in part")
            stats = Stats(engine, items, positions, conditions, self._notes)
            if by and summed:
                return stats.of_groups(by, summed, question.sort, question.offset, question.limit)
            return stats.of_all(
                [by] if by else summed, question.offset, question.limit, counts_all=bool(by)
            )
        self._count(positions, best, len(items.positions), advice)
        total = len(positions)
        if order:
            most = question.offset + min(engine.options.budget, question.limit or total)
            positions = items.sort(order, positions, most, descending=question.sort[0] == "-")
            self._notes += items.notes
        sorted_on = order.paths if order and order.paths else ()
        if fields:
            return self._write(engine, positions, total, Request(fields=fields + sorted_on))
        filtered_on = (path for condition in conditions for path in condition.field.paths or ())
        compared = tuple(dict.fromkeys((*sorted_on, *filtered_on)))[:_MOST_COMPARED]
        # An item that must be cut keeps these fields first, and the passages that were sought.
        keep = (*engine.options.keep, *(dotted(path, positions=False) for path in compared))
        sought = " ".join(
            it.operands[0] for it in conditions if it.op == "has" and not it.is_negated
        )
        request = Request(query=sought, fields=compared, shows_more=True)
        return self._write(build(engine.options._replace(keep=keep)), positions, total, request)

    def _tree(self, *, of_items: bool = True) -> FieldTree:
        target = self._target
        nodes = target.fields(of_items)
        # Only items that are lists have headings.
        headings, has_row = target.headings() if of_items and nodes[0][2] else ((), False)
        return FieldTree(nodes, target.pointer, headings, has_row, is_keyed=target.is_keyed)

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

    def _count(
        self, positions: Sequence[int], best: Sequence[int], total: int, advice: str = ""
    ) -> None:
        """Says how many items matched. If none did, or none is asked for, that is all."""
        if not positions:
            if self._question.query and not advice:
                advice = "try other words, or page with offset"
            raise NoPageError(
                joined([f"no {self._noun} matches (0 of {total})", advice, *self._notes])
            )
        note = f"{len(positions)} of {total} {self._noun}s match"
        if len(best) < len(positions):
            note += f" some word of the query, {len(best)} of them best"
        if self._question.limit == 0:
            raise NoPageError(joined([note, *self._notes]))
        self._notes.append(note)

    def _write(self, engine: Engine, positions: Sequence[int], total: int, request: Request) -> str:
        offset, limit = self._question.offset, self._question.limit
        if offset >= total:
            raise NoPageError(f"offset {offset} is past the end of {counted(total, self._noun)}")
        if limit is not None and offset + limit < total:
            total = offset + limit
            self._notes.append(f"limited to {limit}")
        # Each item costs at least one of any unit.
        positions, note = (
            positions[offset : min(offset + engine.options.budget, total)],
            joined(self._notes),
        )
        if self._lines:
            return self._lines.page(positions, offset, total - offset, note, request.query)
        query = f"{self._question.query} {request.query}".strip()
        request = request._replace(
            offset=offset, query=query, total=total, positions=positions, note=note
        )
        return engine.page(self._target, request)
