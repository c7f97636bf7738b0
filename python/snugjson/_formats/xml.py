"""Reads XML with expat. Attributes and children become keys, and repeated children a list."""

import re
from collections import Counter
from dataclasses import dataclass, field
from xml.parsers import expat

from .form import (
    DEEPEST,
    Form,
    array_of,
    distinct,
    framed,
    is_aside,
    object_of,
    quote,
    scalar,
    without,
)
from .sniff import payload_start
from .work import LimitError, Work, too_deep

# With fewer elements the tags only wrap a text, which the line path shows better.
_FEWEST_ELEMENTS = 8
# About what expat and this reader keep for each distinct name, in bytes.
_NAME_COST = 150
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_UNDECLARED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z][\w.-]*+;")
# Markup that may stand inside a word, and the names of tags, which a list has only once.
_INSIDE_WORDS = re.compile(
    r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!\[CDATA\[|\]\]>|&#?\w++;", re.DOTALL
)
_TAG_NAME = re.compile(r"</?[^\s/>]++")


@dataclass(slots=True)
class _Element:
    """An element that is still open. Its children are written as they close."""

    tag: str
    attributes: dict[str, str]
    # The offset in bytes of its start tag.
    start: int
    text: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    # Bare values that take turns, as in a property list, belong to their neighbours.
    keeps_order: bool = False
    # How many bytes inside it are sentences with markup.
    prose: int = 0
    # How many pieces of `text` stand before the end of its last child.
    whole_pieces: int = 0


class _Reader:
    def __init__(self, data: bytes, work: Work, listed: set[tuple[str, str]]) -> None:
        self.data = data
        self.work = work
        self.open = [_Element("", {}, 0)]
        # Pairs of a parent and its child: those that are a list, and those written as none.
        self.listed = listed
        self.single: set[tuple[str, str]] = set()
        self.elements = self.whole_until = self.root_start = 0
        self.left_out: dict[str, None] = {}
        self._declared: Counter[str] = Counter()
        self._names: dict[str, str] = {}
        self._name_count = 0
        self._parser = parser = expat.ParserCreate("utf-8", intern=self._names)
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda text: self.open[-1].text.append(text)
        parser.CommentHandler = lambda _: self.left_out.setdefault("comments")
        parser.ProcessingInstructionHandler = lambda *_: self.left_out.setdefault("instructions")
        parser.StartDoctypeDeclHandler = lambda *_: self.left_out.setdefault("DTD")
        parser.AttlistDeclHandler = self._declare
        parser.EntityDeclHandler = self._refuse_entities

    def parse(self) -> tuple[bytes, bool]:
        """The input after the last whole element, and whether the document breaks off there."""
        try:
            self._parser.Parse(self.data, True)
        except expat.ExpatError:
            is_broken = len(self.open) > 1
            return self._break_off(), is_broken
        finally:
            # The handlers refer to this reader, and a cycle would keep all of it in memory.
            del self._parser
        return b"", False

    def _refuse_entities(self, *_: object) -> None:
        raise LimitError("the XML declares entities, which are never expanded")

    def _declare(self, tag: str, *_: object) -> None:
        """expat goes through a tag's declared attributes for each new one, and at each element."""
        self._declared[tag] += 1
        self.work.spend(self._declared[tag], "the XML's declared attributes")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > DEEPEST:
            raise too_deep("XML", DEEPEST)
        if self._declared:
            self.work.spend(self._declared[tag], "the XML's declared attributes")
        if new_names := len(self._names) - self._name_count:
            self._name_count += new_names
            self.work.spend(new_names * _NAME_COST, "the XML's names")
        self.open.append(_Element(tag, attributes, self._parser.CurrentByteIndex))
        self.root_start = self.open[1].start
        self.elements += 1

    def _end(self, _: str) -> None:
        self.whole_until = self._parser.CurrentByteIndex
        self._close()

    def _break_off(self) -> bytes:
        """Closes the open elements after the last whole one, and gives the input from there."""
        while len(self.open) > 1:
            element = self.open[-1]
            if element.start >= self.whole_until:
                self.open.pop()
            else:
                # Text after the last whole child is in the rest.
                del element.text[element.whole_pieces :]
                self._close()
        return re.sub(rb"\A</[^>]*+>", b"", self.data[self.whole_until :])

    def _close(self) -> None:
        element = self.open.pop()
        parent, tag = self.open[-1], element.tag
        is_bare = not element.tags and not element.attributes
        if is_bare and tag in parent.seen and parent.tags[-1] != tag:
            parent.keeps_order = True
        parent.seen.add(tag)
        parent.tags.append(tag)
        parent.values.append(scalar("".join(element.text)) if is_bare else self._object(element))
        parent.prose += element.prose
        parent.whole_pieces = len(parent.text)

    def _object(self, element: _Element) -> str:
        text = "".join(element.text)
        members: dict[str, str] = {}
        if element.tags and not text.strip():
            members = self._children(element)
        elif element.tags:
            # Markup inside a sentence stays in its place.
            tag = _START_TAG.match(self.data, element.start)
            source = self.data[tag.end() if tag else element.start : self.whole_until]
            self.work.spend(element.prose, "the XML's nested markup")
            element.prose = len(source)
            members = {"#text": quote(source.decode())}
        elif text.strip():
            members = {"#text": scalar(text)}
        attributes = (
            ("@" + name if name in members else name, scalar(value))
            for name, value in element.attributes.items()
        )
        return object_of([*attributes, *members.items()])

    def _children(self, parent: _Element) -> dict[str, str]:
        if parent.keeps_order:
            self.work.spend(len(parent.tags) * _NAME_COST, "the XML's names")
            return dict(zip(distinct(parent.tags), parent.values, strict=True))
        groups: dict[str, list[str]] = {}
        for tag, value in zip(parent.tags, parent.values, strict=True):
            groups.setdefault(tag, []).append(value)
        members = {}
        for tag, group in groups.items():
            pair = parent.tag, tag
            is_list = len(group) > 1 or pair in self.listed
            if pair not in (known := self.listed if is_list else self.single):
                self.work.spend(_NAME_COST, "the XML's names")
                known.add(pair)
            members[tag] = array_of(group) if is_list else group[0]
        return members


def read(text: str, work: Work) -> Form | None:
    start = payload_start(text)
    data = text[start:].encode()
    reader = _Reader(data, work, set())
    rest, is_broken = reader.parse()
    if reader.elements < _FEWEST_ELEMENTS or not is_aside(len(rest), len(data)):
        return None
    # A child that repeats in one parent is a list in all with that tag, also in those before it.
    if not reader.listed.isdisjoint(reader.single):
        reader = _Reader(data, work, reader.listed)
        reader.parse()
    (document,) = reader.open
    # Under a DTD that it has not read, expat drops the entities that it does not know.
    if "DTD" in reader.left_out and _UNDECLARED_ENTITY.search(text):
        return None
    if not document.values or document.prose * 2 > len(data):
        return None
    notice = f"XML shown as JSON{without(reader.left_out)}"
    notice += ", up to where it breaks off" * is_broken
    form = framed(
        text[:start], object_of([(document.tags[0], document.values.pop())]), rest.decode()
    )
    # A backslash tells the test to pass over the words that it touches.
    source = _TAG_NAME.sub(" ", _INSIDE_WORDS.sub(r"\\", data[reader.root_start :].decode()))
    return Form("xml", form, notice, f"{text[:start]} {source}")
