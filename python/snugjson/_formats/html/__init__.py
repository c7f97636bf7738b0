"""Reads a page as its text: headings, paragraphs, lists, tables and links, and then its menus."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..form import Form, array_of, is_aside, object_of, quote
from ..literals import Parser
from ..sniff import HEAD, OPENING, payload_start
from ..work import Work
from .writer import Writer

_TEMPLATE = re.compile(r"\{%(?![0-9A-F]{2})|<\?php|<%|\sclassName=")
_CODE = re.compile(
    r"<(script|style|pre|code)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE
)
# A README often opens with some HTML, for its logo.
_MARKDOWN = re.compile(r"\n(?:#{1,6} |```|={3})|\]\(http")
# The end of a page, and what a tool printed after it, up to another page or the end of the input.
# That may have angle brackets, as a traceback has, but no markup.
_BETWEEN_PAGES = re.compile(
    r"</html>((?:[^<]++|<(?![/!]|(?:html|br|hr|div|img|link|meta|p|script)\b))*+)"
    r"(?=<!doctype|<html|\Z)",
    re.IGNORECASE,
)
_END_OF_PAGE = re.compile(r"</(?i:html)>")
_MENUS_HEADING = "# Menus"
# A page with less text than this is drawn by its scripts, from their data.
_LEAST_TEXT = 400
_ASSIGNED_DATA = re.compile(r'=\s*+(?=\[?\s*+\{\s*+")')
# About what starting a parser takes, as bytes read.
_PAGE_COST = 500
_NOTICE = "HTML shown as its text"


def read(text: str, work: Work) -> Form | None:
    start = payload_start(text)
    if _TEMPLATE.search(_CODE.sub("", text[start : start + HEAD])):
        return None
    if (
        not _END_OF_PAGE.search(text)
        and _MARKDOWN.search(text)
        and not OPENING.match(text, 0, HEAD)
    ):
        return None
    pages = list(_pages(text, start))
    if not is_aside(start + sum(len(after) for _, after in pages), len(text)):
        return None
    contents, sources = [_as_lines(text[:start])], [text[:start]]
    menus: list[str] = []
    scripts: list[tuple[str, str]] = []
    for page, after in pages:
        work.spend(_PAGE_COST, "the pages")
        if not (writer := _written(page, work)):
            return None
        contents += (writer.text(), _as_lines(after))
        sources += (writer.source.getvalue(), after)
        menus += writer.menus
        scripts += writer.scripts
    content, source = "".join(contents), " ".join(sources)
    appendix = _appendix(menus)
    if len(content) < _LEAST_TEXT and (data := list(_embedded_data(scripts, work))):
        texts = {"text": content, "menus": appendix.partition("\n")[2]}
        members = [(key, quote(it.rstrip())) for key, it in texts.items() if it]
        value = object_of([*members, ("data", data[0] if len(data) == 1 else array_of(data))])
        return Form("html", value, f"{_NOTICE} and its embedded data", source, "".join(menus))
    if not any(contents[1::2]) and not appendix:
        return None
    return Form("html", content + appendix, _NOTICE, source, "".join(menus), False, len(appendix))


def _pages(text: str, start: int) -> Iterator[tuple[str, str]]:
    """Each page, and the plain text after it. What one leaves open must not reach into the next."""
    for between in _BETWEEN_PAGES.finditer(text, start):
        yield text[start : between.start()], between[1]
        start = between.end()
    if start < len(text):
        yield text[start:], ""


def _as_lines(text: str) -> str:
    return "".join(f"{line}\n" for line in text.strip().splitlines())


def _written(page: str, work: Work) -> Writer | None:
    """A writer that has seen the whole page, or None if the parser gave up on it."""
    writer = Writer(work)
    target: Any = writer
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, target=target)
    try:
        etree.fromstring(page.encode(), parser)
    except etree.XMLSyntaxError:
        return None
    return None if any(error.level_name == "FATAL" for error in parser.error_log) else writer


def _appendix(menus: list[str]) -> str:
    """Each label once, without the marks of lists and headings."""
    lines = (line for menu in dict.fromkeys(menus) for line in menu.split("\n"))
    labels = dict.fromkeys(line.lstrip().removeprefix("- ").lstrip("# ") for line in lines)
    labels.pop("", None)
    return "\n".join([_MENUS_HEADING, *labels, ""]) if labels else ""


def _embedded_data(scripts: list[tuple[str, str]], work: Work) -> Iterator[str]:
    """The scripts that are JSON, and the first object that each other gives to a variable."""
    for kind, script in scripts:
        assignment = None if "json" in kind else _ASSIGNED_DATA.search(script)
        if assignment or "json" in kind:
            parser = Parser(script + ";", work, assignment.end() if assignment else 0, depth=2)
            value = parser.value()
            if value and value[0] in "[{" and len(value) > len("{}") and not parser.has_stopped:
                yield value
