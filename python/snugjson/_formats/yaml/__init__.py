"""Reads YAML from its parser's events, so that no value is converted and no tag is acted on."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from ..form import DEEPEST, Form, framed, is_aside, quote, scalar, without
from ..work import Work, too_deep
from .events import events, is_portable

_NULLS = frozenset({"", "~", "null"})
_STANDARD = "tag:yaml.org,2002:"
# Tags that say only what JSON's own spelling does.
_TEXT_TAGS = frozenset({"!", _STANDARD + "str"})
_PLAIN_TAGS = frozenset(_STANDARD + name for name in ("int", "float", "bool", "null", "seq", "map"))
# Up to three words, as a field is named. Notes and page outlines have whole phrases before a colon.
_FIELD_NAME = re.compile(r'[^\s"\[]*+(?: [^\s"\[]++){0,2}')
# How many distinct keys are judged by that.
_MOST_KEYS = 2000
# Programs fold a long value near column 80. Shorter lines are a list that only parses as YAML.
_SHORTEST_FOLD = 30
_COMMENT = re.compile(r"#.*")
_MEANT_AS_TEXT = re.compile(r" #[^\s#]")
_END_OF_LINE = re.compile(r"[ \t,\]}]*+(?:#.*+)?(?:\r?\n|\Z)")
# Anchors, aliases, tags, directives and indents. Such signs inside a value only spare it the test.
_MARKUP = re.compile(r"[&*!]\S*+|%(?:YAML|TAG).*+|[|>][-+]?[1-9]\b")
_LINE_THAT_GOES_ON = re.compile(r"\\\r?\n\s*+")


class _DoubtError(Exception):
    """The input parses, but was probably not written as YAML."""


@dataclass(slots=True)
class _Collection:
    event: Any
    # Where it starts in the output, and what ends it there.
    start: int
    closer: bytes
    # None for a list. A dict takes half the memory of a set.
    keys: dict[str, None] | None
    # A key is written with its value, since the input may break off between them.
    key: str | None = None
    is_empty: bool = True


class _Reader:
    """Writes JSON as the events come. Several documents are the elements of a list."""

    def __init__(self, text: str, work: Work) -> None:
        self.text = text
        self.work = work
        self.output = bytearray()
        self.open = [_Collection(None, 0, b"", None)]
        # Where each anchor's value is in the output, or its collection while that is open.
        self.anchors: dict[str, slice | bytes | _Collection] = {}
        # Where the last event ended, and where the last whole value did.
        self.at = self.whole_until = 0
        self.comments = self.records = self.documents = 0
        self.has_global_tags = False
        self.keys: set[str] = set()

    def run(self) -> bool:
        """Whether all of the text is YAML. If not, what is open is closed."""
        try:
            for event in events(self.text):
                self._take(event)
        except yaml.YAMLError as error:
            # libyaml looks ahead, and may reach its own limit before it gives an event.
            if "nesting depth" in str(error):
                raise too_deep("YAML", DEEPEST) from None
            while len(self.open) > 1:
                self._close()
            return False
        return True

    def _take(self, event: Any) -> None:
        kind = type(event)
        start = event.start_mark.index
        if start > self.at + 1 and self.text.find("#", self.at, start) >= 0:
            self._count_comments(start)
        self.at = max(self.at, event.end_mark.index)
        if kind is yaml.ScalarEvent:
            self._scalar(event)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            self._open(event, is_mapping=kind is yaml.MappingStartEvent)
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._close()
        elif kind is yaml.AliasEvent:
            self._alias(event.anchor)

    def _count_comments(self, until: int) -> None:
        # In `title: Fix #12` the number was not meant as a comment.
        if _MEANT_AS_TEXT.match(self.text, self.at):
            raise _DoubtError
        self.comments += sum(len(it[0]) for it in _COMMENT.finditer(self.text, self.at, until))

    def _begin_value(self) -> int:
        """Writes what stands before a value, and gives the position after that."""
        parent = self.open[-1]
        if not parent.is_empty:
            self.output += b","
        parent.is_empty = False
        if parent.keys is not None:
            # JSON has no place for a key that is a collection.
            if parent.key is None:
                raise _DoubtError
            self.output += f"{quote(parent.key)}:".encode()
            parent.key = None
        self.documents += parent.event is None
        return len(self.output)

    def _open_tag(self, tag: str | None) -> bytes:
        """A value with a local tag is an object with that key. Gives what ends the object."""
        if not tag or tag in _PLAIN_TAGS or tag in _TEXT_TAGS:
            return b""
        self.work.add_text(len(tag), "the YAML's tags")
        if not tag.startswith("!"):
            self.has_global_tags = True
            return b""
        self.output += f"{{{quote(tag)}:".encode()
        return b"}"

    def _open(self, event: Any, *, is_mapping: bool) -> None:
        if len(self.open) > DEEPEST:
            raise too_deep("YAML", DEEPEST)
        start = self._begin_value()
        closer = (b"}" if is_mapping else b"]") + self._open_tag(event.tag)
        self.output += b"{" if is_mapping else b"["
        self.open.append(_Collection(event, start, closer, {} if is_mapping else None))
        if event.anchor:
            self.anchors[event.anchor] = self.open[-1]

    def _close(self) -> None:
        closed = self.open.pop()
        event = closed.event
        # JSON under a label parses too, and the engine reads that itself.
        if event.flow_style and (self.at - event.start_mark.index) * 2 > len(self.text):
            raise _DoubtError
        self.output += closed.closer
        if closed.keys:
            self.records += len(closed.keys) > 1
        if event.anchor and self.anchors[event.anchor] is closed:
            self.anchors[event.anchor] = slice(closed.start, len(self.output))

    def _key(self, key: str, keys: dict[str, None]) -> None:
        if key in keys:
            raise _DoubtError
        keys[key] = None
        self.open[-1].key = key
        if len(self.keys) < _MOST_KEYS:
            self.keys.add(key)

    def _scalar(self, event: Any) -> None:
        value, tag, parent = event.value, event.tag, self.open[-1]
        if parent.keys is not None and parent.key is None:
            if tag and tag not in _TEXT_TAGS and tag not in _PLAIN_TAGS:
                raise _DoubtError
            self._key(value, parent.keys)
            if event.anchor:
                self.anchors[event.anchor] = (quote if event.style else scalar)(value).encode()
            return
        if parent.event is None:
            if value or event.style:
                raise _DoubtError
            return
        if event.style in ("|", ">"):
            line_end = self.text.find("\n", event.start_mark.index, self.at)
            self.comments += self.text.find("#", event.start_mark.index, line_end + 1) >= 0
        elif not event.style:
            folds = event.end_mark.line - event.start_mark.line
            # The lines of a tag or an anchor count as folds too.
            is_short = folds and " " in value and len(value) < folds * _SHORTEST_FOLD
            if is_short or (folds and "   " in value):
                raise _DoubtError
        if tag in _TEXT_TAGS or (event.style and tag not in _PLAIN_TAGS):
            written = quote(value)
        else:
            written = "null" if value in _NULLS else scalar(value)
        start = self._begin_value()
        closer = self._open_tag(tag) if tag else b""
        self.output += written.encode() + closer
        if event.anchor:
            self.anchors[event.anchor] = slice(start, len(self.output))
        self.whole_until = self.at

    def _alias(self, anchor: str) -> None:
        target = self.anchors.get(anchor)
        if target is None or isinstance(target, _Collection):
            raise _DoubtError
        value = self.output[target] if isinstance(target, slice) else target
        self.work.add_text(len(value), "the YAML's aliases")
        self._begin_value()
        self.output += value
        self.whole_until = self.at

    def is_convincing(self) -> bool:
        """Bullet lists, headers and `key: value` logs parse too, but hold no records.

        A file that is mostly comments is read for them.
        """
        names = sum(_FIELD_NAME.fullmatch(key) is not None for key in self.keys)
        return (
            self.records > 1
            and names * 3 >= len(self.keys) * 2
            and self.comments * 3 <= len(self.text)
        )


def read(text: str, work: Work) -> Form | None:
    command, _, output = text.partition("\n") if text.startswith("$ ") else ("", "", text)
    try:
        reader, rest = _read(output, work)
    except _DoubtError:
        return None
    if not reader.is_convincing():
        return None
    value = reader.output.decode()
    reader.output.clear()
    form = framed(command, value if reader.documents == 1 else f"[{value}]", rest)
    left_out = ["comments"] * (reader.comments > 0) + ["tags"] * reader.has_global_tags
    notice = f"YAML shown as JSON{without(left_out)}"
    source = _COMMENT.sub("", text) if reader.comments else text
    source = _LINE_THAT_GOES_ON.sub(r"\\", _MARKUP.sub("", source))
    return Form("yaml", form, notice + ", up to where it breaks off" * bool(rest), source)


def _read(text: str, work: Work) -> tuple[_Reader, str]:
    """The reader once it has run, and the text from where the YAML breaks off."""
    if not is_portable(text):
        raise _DoubtError
    reader = _Reader(text, work)
    if reader.run():
        return reader, ""
    end = reader.whole_until
    if not is_aside(len(text) - end, len(text)):
        raise _DoubtError
    # Of `note: a: b` the parser gives `a` before it fails, so that whole line goes with the rest.
    if end and text[end - 1] != "\n" and not _END_OF_LINE.match(text, end):
        end = text.rfind("\n", 0, end) + 1
        reader = _Reader(text[:end], work)
        end = end if reader.run() else reader.whole_until
    if not is_aside(len(text) - end, len(text)):
        raise _DoubtError
    return reader, text[end:]
