"""Reads XML with expat. Attributes and children become keys, and repeated children a list."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from xml.parsers import expat

from .form import (
    DEEPEST,
    Form,
    LimitError,
    array_of,
    distinct,
    framed,
    is_aside,
    object_of,
    quote,
    scalar,
    too_deep,
)
from .sniff import payload_start

# With fewer elements the tags only wrap a text, which the line path shows better.
_FEWEST_ELEMENTS = 8
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_UNDECLARED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z][\w.-]*+;")


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    # Offsets in bytes of the start tag and of the end tag.
    start: int
    end: int = 0
    text: list[str] = field(default_factory=list)
    children: list["_Element"] = field(default_factory=list)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.open = [_Element("", {}, 0)]
        # A child that repeats in one parent is a list in all parents with that tag.
        self.repeated: set[tuple[str, str]] = set()
        self.elements = self.prose = self.whole_until = 0
        self.has_comments = self.has_doctype = False
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda text: self.open[-1].text.append(text)
        parser.CommentHandler = lambda _: setattr(self, "has_comments", True)
        parser.StartDoctypeDeclHandler = lambda *_: setattr(self, "has_doctype", True)
        parser.EntityDeclHandler = self._refuse_entities

    def _refuse_entities(self, *_: object) -> None:
        raise LimitError("the XML declares entities, which are never expanded")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > DEEPEST:
            raise too_deep("XML")
        element = _Element(tag, attributes, self.parser.CurrentByteIndex)
        self.open[-1].children.append(element)
        self.open.append(element)
        self.elements += 1

    def _end(self, _: str) -> None:
        self.whole_until = self.parser.CurrentByteIndex
        self._close()

    def _close(self) -> None:
        element = self.open.pop()
        element.end = self.whole_until
        if len(element.children) > 1:
            counts = Counter(child.tag for child in element.children)
            self.repeated.update((element.tag, tag) for tag in counts if counts[tag] > 1)

    def break_off(self) -> bytes:
        """Closes the open elements after the last whole one, and gives the input from there."""
        while len(self.open) > 1:
            if self.open[-1].start >= self.whole_until:
                self.open.pop()
                self.open[-1].children.pop()
            else:
                self.open[-1].text.clear()
                self._close()
        return re.sub(rb"\A</[^>]*+>", b"", self.data[self.whole_until :])

    def write(self, element: _Element) -> str:
        text = "".join(element.text)
        if not element.children and not element.attributes:
            return scalar(text)
        children: list[tuple[str, str]] = []
        if element.children and not text.strip():
            children = self._children(element)
        elif element.children:
            # Markup inside a sentence stays in its place.
            tag = _START_TAG.match(self.data, element.start)
            source = self.data[tag.end() if tag else element.start : element.end]
            self.prose += len(source)
            children = [("#text", quote(source.decode()))]
        elif text.strip():
            children = [("#text", scalar(text))]
        taken = {key for key, _ in children}
        attributes = [
            ("@" + name if name in taken else name, scalar(value))
            for name, value in element.attributes.items()
        ]
        return object_of(attributes + children)

    def _children(self, parent: _Element) -> list[tuple[str, str]]:
        runs = [(tag, list(run)) for tag, run in groupby(parent.children, lambda it: it.tag)]
        groups: dict[str, list[_Element]] = {}
        for tag, run in runs:
            # Bare values that take turns, as in a property list, belong to their neighbours.
            if tag in groups and not (run[0].attributes or run[0].children):
                keys = distinct(child.tag for child in parent.children)
                return list(zip(keys, map(self.write, parent.children), strict=True))
            groups.setdefault(tag, []).extend(run)
        return [
            (tag, array_of(map(self.write, group)))
            if (parent.tag, tag) in self.repeated
            else (tag, self.write(group[0]))
            for tag, group in groups.items()
        ]


def read(text: str) -> Form | None:
    start = payload_start(text)
    data = text[start:].encode()
    reader, rest, is_broken = _Reader(data), b"", False
    try:
        reader.parser.Parse(data, True)
    except expat.ExpatError:
        is_broken = len(reader.open) > 1
        rest = reader.break_off()
    roots = reader.open[0].children
    if not roots or reader.elements < _FEWEST_ELEMENTS or not is_aside(len(rest), len(data)):
        return None
    # Under a DTD that it has not read, expat drops the entities that it does not know.
    if reader.has_doctype and _UNDECLARED_ENTITY.search(text):
        return None
    value = object_of([(roots[0].tag, reader.write(roots[0]))])
    if reader.prose * 2 > len(data):
        return None
    notice = "XML shown as JSON" + ", without its comments" * reader.has_comments
    form = framed(text[:start], value, rest.decode())
    return Form("xml", form, notice + ", up to where it breaks off" * is_broken)
