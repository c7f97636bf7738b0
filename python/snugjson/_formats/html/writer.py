"""Writes a page's text as its parser's events come, with no tree and no recursion.

All text so far is one list of pieces of a draft. An element that changes how its text is shown,
such as a link or a row, takes its own pieces off the end as it closes, and puts back one.
"""

import copy
import io
import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from ..work import Work, too_deep
from . import draft, elements, formula
from .draft import KEPT_ROOM, KEPT_SPACE, flowing, on_one_line
from .elements import AFFIXES, BLOCKS, CELLS, HEADINGS, LISTS, PREFORMATTED, ROW_GROUPS, SPACED
from .grid import Cell, Grid, span
from .styles import Styles

# Browsers nest no deeper.
_DEEPEST = 512
_MOST_INDENTS = 4
# A cell or a link with more text than this, on several lines, is a part of the page's layout.
_LONGEST_CELL = 1000
# Copying this many characters takes about as long as reading one.
_COPIED_PER_READ = 32
# About what a cell takes until its row ends, in bytes. It counts only in a row that has many.
_CELL_COST, _MANY_CELLS = 100, 1000
# About what a part of a formula takes until the formula ends, beyond its markup.
_PART_COST = 20
# About how many characters name a block, in its cell and above it.
_BLOCK_COST = 30
_NESTING = "the page's nesting"
_HIDDEN, _STRUCK = ("[hidden: ", "]"), ("~~", "~~")
# Tells the test of the form to pass over the words on both sides, which may be shown as one.
_MAY_JOIN = "\\"
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_NO_EFFECTS: frozenset[str] = frozenset()
_CONTROLS = frozenset({"button", "option", "select", "textarea"})
_MAY_BE_UNSEEN = elements.UNSEEN | {"math"}
_REWRITTEN = frozenset(
    {"a", "blockquote", "li", "title", "tr", *AFFIXES, *CELLS, *_CONTROLS, *HEADINGS}
    | {*PREFORMATTED, *ROW_GROUPS, *_MAY_BE_UNSEEN, *elements.SHIFTS, *formula.LAYOUTS}
    | elements.TOLD_BY_ATTRIBUTES
)
_MAY_CHANGE_CONTEXT = frozenset(
    {"article", "dialog", "li", "main", "textarea", "tr", *elements.FALLBACKS, *elements.STRUCK}
    | {*LISTS, *PREFORMATTED, *ROW_GROUPS}
)


@dataclass(slots=True)
class _Counter:
    """The number of a list's next item."""

    number: int


class _Context(NamedTuple):
    """What holds for all that is inside an element."""

    in_content: bool = False
    in_pre: bool = False
    in_hidden: bool = False
    in_struck: bool = False
    in_link: bool = False
    open_items: int = 0
    counter: _Counter | None = None
    grid: Grid | None = None
    cells: list[Cell] | None = None


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: Mapping[str, str]
    context: _Context
    # Where its pieces start, and what parts them from those around.
    start: int = 0
    edge: str = ""
    is_menu: bool = False
    is_rewritten: bool = False
    # The writer's counts when it opened, by which it knows what it holds.
    landmarks: int = 0
    structures: int = 0
    # What it stands for if it has no words, and the mark before it if it is raised or lowered.
    label: str = ""
    shift: str = ""
    # Whether its style sets its children apart.
    is_container: bool = False
    # The text of each child so far, if it is a part of a formula that places them.
    children: list[str] | None = None


class Writer:
    """A target for lxml's parser.

    Attributes:
        source: The text that the parser gave, for the test of the form.
        menus: The lines of each menu, which are not in `text`.
        scripts: The type and the text of each script.
    """

    def __init__(self, work: Work) -> None:
        self._work = work
        self._styles = Styles()
        self._pieces: list[str] = []
        self._open = [_Element("", {}, _Context())]
        # What the parser holds open: one of `_open`, or None for one that needs no closing.
        self._parsed: list[_Element | None] = []
        # The text of the unseen element that is open, and its depth among `_parsed`.
        self._unseen: list[str] = []
        self._unseen_depth = 0
        # How many elements so far mark the content, and how many are tables or code.
        self._landmarks = self._structures = 0
        self.source = io.StringIO(newline="")
        self.menus: list[str] = []
        self.scripts: list[tuple[str, str]] = []

    def data(self, text: str) -> None:
        if self._unseen_depth:
            self._unseen.append(text)
            return
        self.source.write(text)
        is_kept = self._open[-1].context.in_pre
        self._pieces.append(draft.preformatted(text) if is_kept else flowing(text))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._parsed) == _DEEPEST:
            raise too_deep("HTML", _DEEPEST)
        # What lxml gives for no attributes is far slower than a dict.
        attributes = attributes or {}
        if self._unseen_depth or tag in elements.VOID:
            self._parsed.append(None)
            if not self._unseen_depth and (shown := self._void(tag, attributes)):
                self._pieces.append(shown)
                self.source.write(" ")
            return
        if tag in elements.CLOSES:
            self._close_implied(*elements.CLOSES[tag])
        element = self._element(tag, attributes)
        self._parsed.append(element)
        self._open.append(element)
        if tag in _MAY_BE_UNSEEN and elements.is_unseen(tag, attributes):
            self._unseen_depth = len(self._parsed)

    def end(self, _: str) -> None:
        if self._unseen_depth == len(self._parsed):
            self._unseen_depth = 0
        if self._parsed.pop() is self._open[-1]:
            self._close()

    def close(self) -> None:
        """The parser calls this last, also after an error."""

    def text(self) -> str:
        """The page's lines, each with its line break."""
        while len(self._open) > 1:
            self._close()
        return draft.as_shown(self._take(0))

    def _void(self, tag: str, attributes: Mapping[str, str]) -> str:
        if tag in ("br", "hr"):
            return KEPT_ROOM * self._open[-1].context.in_pre + "\n"
        if tag == "meta":
            is_description = attributes.get("name", "").lower() == "description"
            content = flowing(attributes.get("content", "")).strip()
            return f"\nDescription: {content}\n" if is_description and content else ""
        if tag not in ("img", "input"):
            return ""
        label = (elements.image_text if tag == "img" else elements.input_text)(attributes)
        is_hidden = "hidden" in attributes or "hidden" in self._styles.effects(attributes)
        shown = f" {flowing(label)} "
        return self._marked(shown, _HIDDEN) if is_hidden else shown

    def _close_implied(self, closed: frozenset[str], bounds: frozenset[str]) -> None:
        outermost = depth = len(self._open)
        for element in reversed(self._open):
            depth -= 1
            if element.tag in closed:
                outermost = depth
            elif element.tag in bounds:
                break
        self._work.spend(len(self._open) - depth, _NESTING)
        while len(self._open) > outermost:
            self._close()

    def _element(self, tag: str, attributes: Mapping[str, str]) -> _Element:
        parent = self._open[-1]
        outer = inner = parent.context
        effects = self._styles.effects(attributes) if attributes else _NO_EFFECTS
        is_rewritten, is_menu = tag in _REWRITTEN, False
        landmarks, structures = self._landmarks, self._structures
        # Most elements mean nothing of their own, and pages have very many.
        if (
            effects
            or tag in _MAY_CHANGE_CONTEXT
            or (attributes and elements.has_meaning(attributes))
        ):
            inner = self._context(tag, attributes, effects, outer)
            is_rewritten |= inner.in_hidden != outer.in_hidden or inner.in_struck != outer.in_struck
            self._landmarks += tag == "h1" or elements.is_content(tag, attributes)
            self._structures += tag == "table" or tag in PREFORMATTED
        elif tag == "h1":
            self._landmarks += 1
        if tag in BLOCKS:
            edge = "\n"
            is_menu = elements.is_menu(tag, attributes, parent.tag, in_content=outer.in_content)
            is_rewritten |= is_menu
        else:
            # Code has its own spaces, however it is laid out.
            is_placed = tag == "tspan" and ("x" in attributes or "y" in attributes)
            is_apart = (parent.is_container or is_placed or "apart" in effects) and not outer.in_pre
            edge = "\n" if "block" in effects else " " if is_apart or tag in SPACED else ""
        start = len(self._pieces)
        element = _Element(
            tag, attributes, inner, start, edge, is_menu, is_rewritten, landmarks, structures
        )
        if attributes and not inner.in_pre:
            element.label = elements.icon_label(tag, attributes, in_table=inner.cells is not None)
        if effects:
            element.is_container = "container" in effects
            if tag not in BLOCKS and "block" not in effects:
                element.shift = "^" if "sup" in effects else "_" if "sub" in effects else ""
        if tag in formula.LAYOUTS:
            element.children = []
        if element.label or element.shift or parent.children is not None:
            element.is_rewritten = True
        if edge or element.is_rewritten:
            self.source.write(edge or _MAY_JOIN)
        return element

    def _context(
        self, tag: str, attributes: Mapping[str, str], effects: Set[str], outer: _Context
    ) -> _Context:
        counter = outer.counter
        if tag in LISTS:
            is_decimal = "reversed" not in attributes and attributes.get("type", "1") == "1"
            first = _number(attributes.get("start"), 1)
            counter = _Counter(first) if tag == "ol" and is_decimal else None
        grid = outer.grid
        if tag in ROW_GROUPS:
            grid = Grid(self._work, None if tag == "table" else grid)
        in_hidden = outer.in_hidden or elements.is_hidden(tag, attributes, effects)
        # What a browser leaves out uses up no row of a span, and no number of a list.
        if in_hidden and not outer.in_hidden:
            grid, counter = copy.copy(grid), None if tag == "li" else counter
        return _Context(
            in_content=outer.in_content or elements.is_content(tag, attributes),
            in_pre=outer.in_pre or tag in PREFORMATTED or tag == "textarea" or "pre" in effects,
            in_hidden=in_hidden,
            in_struck=outer.in_struck or tag in elements.STRUCK or "struck" in effects,
            in_link=outer.in_link or (tag == "a" and bool(elements.link_target(attributes))),
            open_items=outer.open_items + (tag == "li"),
            counter=counter,
            grid=grid,
            # Cells may stand in a table with no row around them.
            cells=[] if tag == "tr" or tag in ROW_GROUPS else outer.cells,
        )

    def _close(self) -> None:
        element = self._open.pop()
        edge, pieces = element.edge, self._pieces
        self.source.write(edge or _MAY_JOIN * element.is_rewritten)
        if element.is_rewritten:
            text = self._rewritten(element, self._take(element.start))
            if (siblings := self._open[-1].children) is not None:
                siblings.append(formula.PRESCRIPTS if element.tag == "mprescripts" else text)
                self._work.spend(len(text) // _COPIED_PER_READ + _PART_COST, _NESTING)
            else:
                pieces.append(f"{edge}{text}{edge}" if text else edge)
        elif edge:
            if element.start < len(pieces):
                pieces[element.start] = edge + pieces[element.start]
            pieces.append(edge)

    def _take(self, start: int) -> str:
        text = "".join(self._pieces[start:])
        del self._pieces[start:]
        if len(text) >= _COPIED_PER_READ:
            self._work.spend(len(text) // _COPIED_PER_READ, _NESTING)
        return text

    def _rewritten(self, element: _Element, text: str) -> str:
        inner, outer = element.context, self._open[-1].context
        is_cell = element.tag in CELLS
        if element.label:
            text = _labelled(text, element)
        if element.children is not None:
            text = f" {formula.written(element.tag, element.attributes, element.children)} {text} "
        text = text if is_cell else self._as_its_kind(element, text)
        if (shift := element.shift or elements.SHIFTS.get(element.tag)) and text.strip():
            text = formula.shifted(shift, text)
        if inner.in_struck and not outer.in_struck:
            text = self._marked(text, _STRUCK)
        is_set_aside = element.is_menu and element.landmarks == self._landmarks
        if inner.in_hidden and (is_set_aside or not outer.in_hidden):
            text = self._marked(text, _HIDDEN)
        if is_set_aside:
            self.menus.append(draft.as_shown(draft.without_links(text)))
            text = ""
        # A hidden cell takes no column.
        if is_cell and inner.cells is not None and inner.in_hidden == outer.in_hidden:
            columns = rows = 1
            if attributes := element.attributes:
                columns = span(attributes.get("colspan"), of_rows=False)
                rows = span(attributes.get("rowspan"), of_rows=True)
            inner.cells.append(Cell(text, columns, rows))
            if len(inner.cells) > _MANY_CELLS:
                self._work.spend(_CELL_COST, "the page's cells")
            return ""
        return text

    def _as_its_kind(self, element: _Element, text: str) -> str:
        tag, attributes, parent = element.tag, element.attributes, self._open[-1]
        if tag == "a":
            return _link(text, element, parent.context)
        if tag == "tr":
            return self._row(element) + text
        if tag in ROW_GROUPS:
            return text + self._row(element)
        if tag in HEADINGS or tag in ("li", "blockquote"):
            return _behind_its_mark(text, element)
        if tag in PREFORMATTED:
            return text.strip(f"\n{KEPT_ROOM}")
        if elements.is_unseen(tag, attributes):
            return self._unseen_text(element)
        if tag in elements.TOLD_BY_ATTRIBUTES:
            text = f" {flowing(elements.told_text(tag, attributes))} {text}"
        if not text.strip():
            return text
        if tag == "title":
            return f"\nTitle: {text}\n" if parent.tag in ("head", "html", "body") else f" {text} "
        if tag in _CONTROLS:
            is_value = tag in ("option", "textarea")
            return (f"[{text.strip()}]" if is_value else text) + elements.state(attributes)
        return text.join(AFFIXES.get(tag, ("", "")))

    def _marked(self, text: str, marks: tuple[str, str]) -> str:
        self._work.add_text((text.count("\n") + 1) * len("".join(marks)), "the page's marks")
        return draft.marked(text, *marks)

    def _unseen_text(self, element: _Element) -> str:
        text = "".join(self._unseen)
        self._unseen.clear()
        if element.tag == "style" and element.attributes.get("media", "all") in ("all", "screen"):
            self._styles.add_sheet(text)
        elif element.tag == "script":
            self.scripts.append((element.attributes.get("type", ""), text))
        return f" {flowing(element.attributes['alttext'])} " if element.tag == "math" else ""

    def _row(self, row: _Element) -> str:
        """A row's cells on one line. Old pages lay out their parts in a table; those stay apart."""
        cells, grid = row.context.cells, row.context.grid or Grid(self._work)
        if not cells:
            if row.tag == "tr":
                grid.skip_row()
            return ""
        blocks: list[str] = []
        has_structures = row.structures + (row.tag == "table") != self._structures
        if has_structures or any(map(_is_part_of_layout, cells)):
            if not _is_row_of_data(cells, grid):
                grid.place([cell._replace(text="") for cell in cells])
                return "".join([f"\n{cell.text}\n" for cell in cells])
            for at, cell in enumerate(cells):
                if _is_block(cell):
                    blocks.append(f"\nBlock {len(blocks) + 1}:\n{cell.text}\n")
                    cells[at] = cell._replace(text=f"(block {len(blocks)} below)")
            self._work.add_text(len(blocks) * _BLOCK_COST, "the page's marks")
        for at, (text, columns, rows) in enumerate(cells):
            cells[at] = Cell(on_one_line(text).replace("|", "\\|"), columns, rows)
        placed = grid.place(cells)
        if not any(placed):
            return ""
        grid.row_lengths.add(len(placed))
        return "".join([f"\n| {' | '.join([it or KEPT_ROOM for it in placed])} |\n", *blocks])


def _is_row_of_data(cells: list[Cell], grid: Grid) -> bool:
    """Whether a row is as wide as a plain one above it, so that its cells have names there."""
    is_own = not any(cell.rows > 1 and _is_block(cell) for cell in cells)
    return len(cells) > 1 and is_own and sum(cell.columns for cell in cells) in grid.row_lengths


def _is_block(cell: Cell) -> bool:
    text = cell.text.strip()
    return "\n" in text or text.startswith("| ")


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("-?[0-9]{1,9}", written) else default


def _is_part_of_layout(cell: Cell) -> bool:
    text = cell.text.strip()
    return "\n" in text and (len(text) > _LONGEST_CELL or text.startswith("# ") or "\n# " in text)


def _labelled(text: str, element: _Element) -> str:
    """An icon's label stands in for words. A picture made of text, as stars are, gets it too."""
    label = flowing(element.label)
    if not _LETTER_OR_DIGIT.search(text):
        return f"{text} {label} "
    is_picture = element.attributes.get("role") == "img"
    return f"{text} ({label}) " if is_picture and label not in text else text


def _link(text: str, element: _Element, outer: _Context) -> str:
    label = on_one_line(text)
    if outer.in_pre:
        return text
    if not element.context.in_link or outer.in_link:
        # The sign beside a heading that links to that heading says nothing.
        return "" if label in ("#", "¶", "§") else text
    target = flowing(elements.link_target(element.attributes))
    if not label or label == target:
        return text
    # A link that holds code, a table or half the page leaves their lines as they are.
    if KEPT_ROOM in text or "\n|" in text or len(label) > _LONGEST_CELL:
        return f"{text}\n{draft.link('link', target)}\n"
    before, after = (edge if edge in " \n" else "" for edge in (text[0], text[-1]))
    return f"{before}{draft.link(label, target)}{after}"


def _behind_its_mark(text: str, element: _Element) -> str:
    """A heading, an item of a list, or a quotation."""
    context, text = element.context, text.lstrip(" \n")
    mark = HEADINGS.get(element.tag, "> ")
    if element.tag == "li":
        mark = "- "
        if counter := context.counter:
            number = _number(element.attributes.get("value"), counter.number)
            mark, counter.number = f"{number}. ", number + 1
        mark = KEPT_SPACE * 2 * min(context.open_items - 1, _MOST_INDENTS) + mark
    # A mark would shift code, or an item that has its own indent.
    is_placed = KEPT_SPACE in text[: text.find("\n") + 1 or None] or context.in_pre
    return text if is_placed or context.in_link or not text.strip() else mark + text
