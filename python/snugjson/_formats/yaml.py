"""Reads YAML from its parser's events, so that no value is converted and no tag is acted on."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from .form import (
    DEEPEST,
    Form,
    LimitError,
    array_of,
    framed,
    is_aside,
    object_of,
    quote,
    scalar,
    too_deep,
)

# Aliases may add this many times the input's length.
_MOST_GROWTH = 8
_NULLS = frozenset({"", "~", "null"})
# Up to three words, as a field is named. Notes and page outlines have whole phrases before a colon.
_FIELD_NAME = re.compile(r'[^\s"\[]*+(?: [^\s"\[]++){0,2}')
# Programs fold a long value near column 80. Shorter lines are a list that only parses as YAML.
_SHORTEST_FOLD = 30
_COMMENT = re.compile(r"#.*")


class _DoubtError(Exception):
    """The input parses, but was probably not written as YAML."""


@dataclass(slots=True)
class _Collection:
    start: Any
    is_mapping: bool
    values: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)

    def wants_key(self) -> bool:
        return self.is_mapping and len(self.keys) == len(self.values)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.documents = _Collection(None, is_mapping=False)
        self.open = [self.documents]
        self.anchors: dict[str, str] = {}
        self.room = len(text) * _MOST_GROWTH
        # Where the last event ended, and where the last whole value did.
        self.at = self.whole_until = 0
        self.comments = self.records = 0
        self.keys: set[str] = set()

    def take(self, event: Any) -> None:
        kind = type(event)
        start = event.start_mark.index
        if start > self.at + 1 and self.text.find("#", self.at, start) >= 0:
            self._count_comments(start)
        self.at = max(self.at, event.end_mark.index)
        if kind is yaml.ScalarEvent:
            self._scalar(event)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(self.open) > DEEPEST:
                raise too_deep("YAML")
            self.open.append(_Collection(event, kind is yaml.MappingStartEvent))
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self.close()
        elif kind is yaml.AliasEvent:
            self._alias(event.anchor)

    def close(self) -> None:
        closed = self.open.pop()
        # JSON under a label parses too, and the engine reads that itself.
        if closed.start.flow_style and (self.at - closed.start.start_mark.index) * 2 > len(
            self.text
        ):
            raise _DoubtError
        if closed.is_mapping:
            keys = set(closed.keys)
            if len(keys) < len(closed.keys):
                raise _DoubtError
            self.keys |= keys
            self.records += len(keys) > 1
            # Where the input breaks off, the last key may have no value.
            self._add(object_of(zip(closed.keys, closed.values, strict=False)), closed.start)
        else:
            self._add(array_of(closed.values), closed.start)

    def _count_comments(self, until: int) -> None:
        # In `title: Fix #12` the number was not meant as a comment.
        if re.match(r" #[^\s#]", self.text[self.at : self.at + 3]):
            raise _DoubtError
        self.comments += sum(map(len, _COMMENT.findall(self.text, self.at, until)))

    def _scalar(self, event: Any) -> None:
        value, parent = event.value, self.open[-1]
        if parent.wants_key():
            parent.keys.append(value)
            if event.anchor:
                self.anchors[event.anchor] = quote(value)
            return
        if parent is self.documents:
            if value:
                raise _DoubtError
            return
        if event.style or event.tag == "tag:yaml.org,2002:str":
            self._add(quote(value), event)
        else:
            folds = event.end_mark.line - event.start_mark.line
            if folds and (len(value) < folds * _SHORTEST_FOLD or "   " in value):
                raise _DoubtError
            self._add("null" if value in _NULLS else scalar(value), event)
        self.whole_until = self.at

    def _alias(self, anchor: str) -> None:
        if anchor not in self.anchors:
            raise _DoubtError
        self.room -= len(self.anchors[anchor])
        if self.room < 0:
            raise LimitError(f"the YAML's aliases add more than {_MOST_GROWTH} times its length")
        self._add(self.anchors[anchor], None)
        self.whole_until = self.at

    def _add(self, value: str, event: Any) -> None:
        if self.open[-1].wants_key():
            raise _DoubtError
        if event and event.tag and event.tag.startswith("!"):
            value = object_of([(event.tag, value)])
        if event and event.anchor:
            self.anchors[event.anchor] = value
        self.open[-1].values.append(value)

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


def read(text: str) -> Form | None:
    command, _, output = text.partition("\n") if text.startswith("$ ") else ("", "", text)
    return _read(output, command)


def _read(text: str, before: str) -> Form | None:
    reader, rest = _Reader(text), ""
    try:
        try:
            for event in yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
                reader.take(event)
        except yaml.YAMLError as error:
            # libyaml looks ahead, and may reach its own limit before it gives an event.
            if "nesting depth" in str(error):
                raise too_deep("YAML") from None
            rest = text[reader.whole_until :]
            if not is_aside(len(rest), len(text)):
                return None
            while len(reader.open) > 1:
                reader.close()
    except _DoubtError:
        return None
    if not reader.is_convincing():
        return None
    documents = reader.documents.values
    notice = "YAML shown as JSON" + ", without its comments" * (reader.comments > 0)
    form = framed(before, documents[0] if len(documents) == 1 else array_of(documents), rest)
    return Form("yaml", form, notice + ", up to where it breaks off" * bool(rest))
