"""Writes lists of objects as complete rows under one header. Nothing is lost but key order."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.locate import FEW, is_collection
from snugjson._pure.render import join
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.header import Fact, Header, Part
from snugjson._pure.render.markers import ABSENT, counted
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name

_MOST_COLUMNS = 128
# Lists below this depth are copied.
_DEEPEST = 16
# A header costs about this much, so that nothing smaller can gain by one.
_SMALLEST = 96


def as_rows(job: Job, cells: Cells, value: Value, budget: int, is_inline: bool) -> bytes | None:
    """`value` with its outermost lists as rows, if that is shorter and might fit `budget`."""
    if job.options.as_objects:
        return None
    text = _Writer(cells, is_inline).value(value, job.hopeless_length(budget), 0)
    return text if text and len(text) < value.length else None


class _Writer(NamedTuple):
    cells: Cells
    is_inline: bool

    def value(self, value: Value, room: int, depth: int) -> bytes | None:
        """`value` in at most `room` bytes."""
        if not value.is_container or value.length < _SMALLEST or depth == _DEEPEST:
            return value.text if value.length <= room else None
        if len(value.children) > 1 and is_collection(value):
            if rows := self._rows(value, room):
                return rows
            if len(value.children) >= FEW:
                return self.value(value, room, _DEEPEST)
        members: list[bytes] = []
        written = 1
        for child in value.children:
            label = child.label
            if not (text := self.value(child, room - written - len(label), depth + 1)):
                return None
            written += bool(members) + len(label) + len(text)
            members.append(label + text)
        return join(members, is_object=value.is_object)

    def _rows(self, collection: Value, room: int) -> bytes | None:
        """The items under a header, if they are objects that rows can stand for within `room`."""
        items = collection.children
        records: list[dict[bytes, bytes]] = []
        firsts: dict[bytes, bytes] = {}
        agreeing: Counter[bytes] = Counter()
        least_length = 0
        for item in items:
            if not item.is_object:
                return None
            record = {member.key: member.text for member in item.children}
            least_length += 3
            for key, text in record.items():
                if key not in firsts:
                    firsts[key] = text
                    least_length += len(key) + len(text)
                if text == firsts[key]:
                    agreeing[key] += 1
                else:
                    least_length += len(text) + 1
            is_ambiguous = len(record) < len(item.children) or ABSENT in record.values()
            if is_ambiguous or len(firsts) > _MOST_COLUMNS or least_length > room:
                return None
            records.append(record)
        if self.cells.is_unfinished(items[-1]) and len(records[-1]) < len(firsts):
            return None
        columns = [key for key in firsts if agreeing[key] < len(items)]
        # A redactor knows a secret by its key, so the two stay together.
        if any(Name.of(key).is_secret for key in columns):
            return None
        same = [
            Fact(Part.SAME, key, text)
            for key, text in firsts.items()
            if agreeing[key] == len(items)
        ]
        header = Header(counted(len(items), "item") + b", all complete", columns, same)
        members = [header.write(self.cells.markers, collection.is_object)]
        for item, record in zip(items, records, strict=True):
            members.append(item.label + join([record.get(key, ABSENT) for key in columns]))
        text = join(members, is_object=collection.is_object, one_a_line=not self.is_inline)
        unclosed = len(text) - (1 if self.is_inline else 2)
        return text if unclosed <= min(room, collection.length) else None
