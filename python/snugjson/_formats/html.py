"""Reads a page as its text: headings, paragraphs, lists, tables and links, and then its menus."""

import re
from typing import Any

from lxml import etree

from .form import Form, is_aside, too_deep
from .sniff import HEAD, OPENING, payload_start

# libxml2 stops at this depth.
_DEEPEST = 256
_UNSEEN = ("script", "style", "noscript", "template", "svg", "canvas", "iframe", "datalist")
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LINE_MARKS = {**_HEADINGS, "li": "- ", "blockquote": "> "}
_BLOCKS = frozenset(
    {"address", "article", "aside", "body", "br", "caption", "center", "dd", "details", "dialog"}
    | {"div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"}
    | {"legend", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td"}
    | {"th", "tr", "ul", *_LINE_MARKS}
)
# Controls that stand side by side need a space between their labels.
_CONTROLS = frozenset({"button", "label", "option", "select", "textarea"})
# Text that is struck out, such as an old price, must not read as if it stood.
_INLINE_MARKS = {"del": "~~", "s": "~~", "strike": "~~"}
_MENU_ROLES = frozenset({"navigation", "banner", "contentinfo", "menu", "menubar", "search"})
_MENU_NAME = re.compile(
    r"(?:^|[ _-])(?:menu|nav|navbar|navigation|sidebar|breadcrumbs?|footer|cookies?|toc)(?:$| )"
)
_TEMPLATE = re.compile(r"\{%|<\?php|<%|\bclassName=")
# A README often opens with some HTML, for its logo.
_MARKDOWN = re.compile(r"\n(?:#{1,6} |```|={3})|\]\(http")
_SPACE = re.compile(r"[ \t\r\n\f]+")
_LONGEST_LINK = 200
_MOST_INDENTS = 4
_MENUS_HEADING = "# Menus"


class _Writer:
    """Collects the text of some elements as lines."""

    def __init__(self, content: set[Any], menus: list[Any] | None) -> None:
        self.lines: list[str] = []
        self._content = content
        # Where menus are set aside. None while a menu itself is written, which has no links.
        self._menus = menus
        self._pieces: list[str] = []
        # What the next line opens with.
        self._mark = ""
        self._open_items = 0
        # Inside a link, a heading or a row, a block does not start a line.
        self._is_inline = False

    def write(self, element: Any, *, in_content: bool = False) -> None:
        tag = element.tag
        if self._menus is not None and self._is_menu(element, in_content=in_content):
            self._menus.append(element)
        elif tag == "pre" and not self._is_inline:
            self._end_line()
            self.lines += "".join(element.itertext()).strip("\r\n").splitlines()
        elif tag == "tr" and not self._is_inline and _is_row_of_data(element):
            self._end_line()
            cells = [self._inline(cell).replace("|", "\\|") for cell in element]
            self.lines += [f"| {' | '.join(cells)} |"] if any(cells) else []
        elif tag == "a":
            self._link(element)
        elif tag == "img":
            self._pieces.append(f" {element.get('alt', '')} ")
        elif tag in _BLOCKS:
            is_content = tag in ("article", "main") or element.get("role") == "main"
            self._block(element, in_content=in_content or is_content)
        else:
            edge = " " if tag in _CONTROLS else _INLINE_MARKS.get(tag, "")
            self._pieces.append("^" if tag == "sup" else edge)
            self._inside(element, in_content=in_content)
            self._pieces.append(edge)

    def _block(self, element: Any, *, in_content: bool) -> None:
        self._end_line()
        mark = None if self._is_inline else _LINE_MARKS.get(element.tag)
        is_item = element.tag == "li"
        if mark:
            self._mark = "  " * min(self._open_items, _MOST_INDENTS) * is_item + mark
        self._open_items += is_item
        self._inside(element, in_content=in_content)
        self._open_items -= is_item
        self._end_line()
        if mark:
            self._mark = ""

    def _end_line(self) -> None:
        if self._is_inline:
            self._pieces.append(" ")
        elif self._pieces and (line := self._take_text()):
            self.lines.append(self._mark + line)
            self._mark = ""

    def _take_text(self) -> str:
        text = _SPACE.sub(" ", "".join(self._pieces)).strip()
        self._pieces = []
        return text

    def _inside(self, element: Any, *, in_content: bool) -> None:
        if element.text:
            self._pieces.append(element.text)
        for child in element:
            self.write(child, in_content=in_content)
            if child.tail:
                self._pieces.append(child.tail)

    def _inline(self, element: Any) -> str:
        outer = self._pieces, self._is_inline
        self._pieces, self._is_inline = [], True
        self._inside(element, in_content=True)
        text = self._take_text()
        self._pieces, self._is_inline = outer
        return text

    def _link(self, element: Any) -> None:
        target = element.get("href", "").strip()
        leads_away = target and not target.startswith(("#", "javascript:", "data:"))
        if self._menus is None or not leads_away or len(target) > _LONGEST_LINK:
            # The sign beside a heading that links to that heading says nothing.
            if len(element) or (element.text or "").strip() not in ("#", "¶", "§"):
                self._inside(element, in_content=True)
        elif text := self._inline(element):
            self._pieces.append(text if text == target else f"[{text}]({target})")

    def _is_menu(self, element: Any, *, in_content: bool) -> bool:
        tag = element.tag
        if tag not in _BLOCKS or element in self._content:
            return False
        if tag == "nav" or element.get("role") in _MENU_ROLES:
            return True
        return not in_content and (
            (tag in ("header", "footer", "aside") and element.getparent().tag != "section")
            or _MENU_NAME.search(f"{element.get('class', '')} {element.get('id', '')}") is not None
        )


def _is_row_of_data(row: Any) -> bool:
    """Old pages lay out their parts in a table, and such a row is no line."""
    return next(row.iterdescendants("table", "pre", *_HEADINGS), None) is None


def read(text: str) -> Form | None:
    start = payload_start(text)
    before, page = text[:start], text[start:]
    end = max(page.rfind("</html>"), page.rfind("</HTML>"))
    page, after = (page, "") if end < 0 else (page[:end], page[end + len("</html>") :])
    if _TEMPLATE.search(page, 0, HEAD) or not is_aside(len(before) + len(after), len(text)):
        return None
    if end < 0 and _MARKDOWN.search(page) and not OPENING.match(text, 0, HEAD):
        return None
    if (root := _parse(page)) is None or (body := root.find("body")) is None:
        return None
    menus: list[Any] = []
    writer = _Writer(_around_content(root), menus)
    writer.write(body)
    labels = dict.fromkeys(label for menu in menus for label in _labels(menu))
    if not writer.lines and not labels:
        return None
    # What a server appends to a page is mostly comments and scripts.
    after = "" if after.lstrip().startswith("<") else after
    lines = [*before.strip().splitlines(), *_head(root), *writer.lines, *after.strip().splitlines()]
    content = "".join(f"{line}\n" for line in lines)
    appendix = "".join(f"{line}\n" for line in [_MENUS_HEADING, *labels]) if labels else ""
    return Form("html", content + appendix, "HTML shown as its text", len(appendix))


def _parse(page: str) -> Any:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True
    )
    root = etree.fromstring(page.encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise too_deep("HTML", _DEEPEST)
    if root is not None:
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return root


def _around_content(root: Any) -> set[Any]:
    """The elements that are or hold the page's content, and so are no menu whatever their names."""
    found: set[Any] = set()
    for element in root.xpath("//*[self::main or self::article or self::h1 or @role='main']"):
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _head(root: Any) -> list[str]:
    description = root.find("head/meta[@name='description']")
    found = {
        "Title": root.findtext("head/title", ""),
        "Description": "" if description is None else description.get("content", ""),
    }
    return [
        f"{key}: {_SPACE.sub(' ', text).strip()}" for key, text in found.items() if text.strip()
    ]


def _labels(menu: Any) -> list[str]:
    writer = _Writer(set(), None)
    writer.write(menu)
    return [
        label for line in writer.lines if (label := line.lstrip().removeprefix("- ").lstrip("# "))
    ]
