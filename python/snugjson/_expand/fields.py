"""Finds the fields that a name means, however a model spells it.

A name may be dotted keys, a column as a header shows it (`containers[].image`, `Tags[env]`), a
path with positions or `*`, or only the last parts of a path.
"""

import difflib
import fnmatch
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from .._records import FieldNode, NoPageError, Steps

# Each name with a `*` is tried on every field, so their number is limited.
_MOST_PATTERNS = 100
# Each field of `stats` takes a walk of the list.
_MOST_SUMMED = 100

_ITEM = 0
_LONGEST_MENTION = 60
# How many fields a message lists, and among how many the nearest are sought.
_LISTED = 12
_MOST_COMPARED = 2000
# No field lies deeper than this, so a name is not read further.
_MOST_STEPS = 64
_PART_END = re.compile(r"[.\[/]|\Z")
_POSITION = re.compile(r"[0-9]{1,9}")


class UnknownFieldError(NoPageError):
    """No item has a field of the name that was given."""


class Field(NamedTuple):
    """What one name means. It has several paths only if the name has a `*`."""

    name: str
    # None stands for the keys of an object keyed by id.
    paths: tuple[Steps, ...] | None


class FieldTree:
    """Every path of keys that some item has. A list is no step in such a path.

    Where the items are lists, `columns` names their positions, perhaps from the list's first row.
    An item that has no fields has the one field `value`, or `line`.
    """

    def __init__(
        self,
        nodes: list[FieldNode],
        pointer: str,
        columns: Sequence[str],
        has_heading_row: bool,
        *,
        is_keyed: bool,
    ) -> None:
        self._nodes = nodes
        self._pointer = pointer
        self._is_keyed = is_keyed
        self.has_heading_row = has_heading_row
        self._columns = columns if len(columns) == nodes[_ITEM][2] else ()
        self._keys = [_key(key) for _, key, *_ in nodes]
        self._child = {(nodes[node][0], self._keys[node]): node for node in range(1, len(nodes))}
        self._longest_key = max(map(len, self._keys))

    def one(self, name: str) -> Field:
        """The field to compare or count, for which a last part must be unambiguous."""
        if whole := self._from_the_item(name):
            return Field(name, whole)
        endings = self._from_anywhere(name)
        if len(endings) > 1:
            choices = listed(map(dotted, endings))
            raise NoPageError(f"{mention(name)} is ambiguous; use one of {choices}")
        if endings:
            return Field(name, endings)
        if self._is_keyed and name == "key":
            return Field(name, None)
        if name in ("value", "line", ".") and len(self._nodes) == 1:
            return Field(name, ((),))
        raise self.unknown(name)

    def each(self, names: Sequence[str]) -> list[Field]:
        """A field for each of `names`, and for each that a name with a `*` matches."""
        fields: dict[str, Field] = {}
        for name in names:
            field = self.one(name)
            if len(paths := field.paths or ()) > 1:
                fields |= {dotted(path): Field(dotted(path), (path,)) for path in paths}
            else:
                fields[name] = field
            if len(fields) > _MOST_SUMMED:
                raise NoPageError(f"stats takes at most {_MOST_SUMMED} fields")
        return list(fields.values())

    def all_of(self, names: Sequence[str]) -> tuple[tuple[Steps, ...], str]:
        """Every path that any of `names` may mean, and a note if some mean none."""
        if sum("*" in name for name in names) > _MOST_PATTERNS:
            raise NoPageError(f"at most {_MOST_PATTERNS} fields may have a *")
        found = {name: self._from_the_item(name) or self._from_anywhere(name) for name in names}
        unknown = [name for name, paths in found.items() if not paths]
        if len(unknown) == len(found):
            raise self.unknown(unknown[0])
        note = ""
        if unknown:
            near = nearest(unknown[0], self._names[1:])
            note = f"no field {listed(unknown)}" + (f"; the nearest are {near}" if near else "")
        return tuple(path for paths in found.values() for path in paths), note

    def key_of(self, field: Field) -> str:
        """The last key on the field's path, which may say what its values are."""
        for step in reversed(field.paths[0] if field.paths else ()):
            if isinstance(step, str):
                return step
            if step is not None and self._columns:
                return self._columns[step] if step < len(self._columns) else ""
        return ""

    def shared_list(self, field: Field, other: Field) -> Steps:
        """The start of the path of `other`, up to the last list whose elements hold both fields.

        It is empty if they share none, and the elements of a list of pairs hold one field each.
        """
        if len(field.paths or ()) != 1 or len(other.paths or ()) != 1:
            return ()
        paths = [it for one in (field, other) for it in one.paths or ()]
        ours, theirs = ([step for step in path if step is not None] for path in paths)
        node, shared = _ITEM, 0
        for depth, (step, same) in enumerate(zip(ours, theirs, strict=False), 1):
            if step != same or not isinstance(step, str):
                break
            node = self._child[node, _key(step)]
            onward = (it for path in (ours, theirs) for it in path[depth : depth + 1])
            if self._nodes[node][2] and all(self._is_in_elements(node, it) for it in onward):
                shared = depth
        ends = [at for at, step in enumerate(paths[1], 1) if step is not None]
        return paths[1][: ends[shared - 1]] if shared else ()

    def _is_in_elements(self, node: int, step: str | int) -> bool:
        return isinstance(step, str) and not self._nodes[self._child[node, _key(step)]][3]

    def inside(self, field: Field) -> str:
        """Some of the fields within `field`, for a message."""
        start = dotted((field.paths or ((),))[0]) + "."
        return listed(name for name in self._names if name.startswith(start))

    def unknown(self, name: str) -> UnknownFieldError:
        at = f" at path {mention(self._pointer)}" if self._pointer else ""
        return UnknownFieldError(f"no field {mention(name)}{at}; {self._advice(name)}")

    def _advice(self, name: str) -> str:
        shallow_first = [*self._columns, *sorted(self._names[1:], key=lambda it: it.count("."))]
        if near := nearest(name, shallow_first):
            return f"the nearest are {near}"
        if shallow_first:
            return f"there are fields such as {listed(shallow_first)}"
        if length := self._nodes[_ITEM][2]:
            return f"the items are lists, so give a position from 0 to {length - 1}"
        return f"the only field is {'key or value' if self._is_keyed else 'value, or line'}"

    def _from_the_item(self, name: str) -> tuple[Steps, ...]:
        if name in self._columns:
            return ((self._columns.index(name),),)
        for spelling in (name, name.removeprefix("$"), _unquoted(name)):
            if (steps := self._read(_ITEM, spelling, (), set())) is not None:
                return (steps,)
        return self._matching(name) if "*" in name else ()

    def _from_anywhere(self, name: str) -> tuple[Steps, ...]:
        found = (
            self._read(node, rest, self._steps(node), set())
            for key, rest in self._first_parts(name)
            for node in self._by_key.get(key, ())
        )
        return tuple(steps for steps in found if steps is not None)

    def _read(
        self, node: int, name: str, steps: Steps, tried: set[tuple[int, str]]
    ) -> Steps | None:
        """`steps` and then those that `name` spells from `node`, if there is such a field."""
        if not name:
            return steps
        if (node, name) in tried or len(steps) > _MOST_STEPS:
            return None
        tried.add((node, name))
        longest_list = self._nodes[node][2]
        for part, rest in self._first_parts(name):
            ways: list[tuple[int, str | int | None]] = []
            if (child := self._child.get((node, part))) is not None:
                ways.append((child, self._nodes[child][1]))
            if _POSITION.fullmatch(part) and int(part) < longest_list:
                ways.append((node, int(part)))
            if name.removeprefix(".").startswith(("[]", "[*]")) and part in ("", "*"):
                ways.append((node, None))
            for reached, step in ways:
                if (found := self._read(reached, rest, (*steps, step), tried)) is not None:
                    return found
        return None

    def _first_parts(self, name: str) -> Iterator[tuple[str, str]]:
        """Each way to split off a first part, shortest first. A key may hold dots and brackets."""
        reach = self._longest_key + 16
        for text in (name[1:], name) if name[0] in "./" else (name,):
            if text.startswith("["):
                for closer in re.finditer("]", text[:reach]):
                    yield _unquoted(text[1 : closer.start()]), text[closer.end() :]
            for end in _PART_END.finditer(text):
                if end.start() > reach:
                    break
                if end.start():
                    yield text[: end.start()], text[end.start() :]

    def _matching(self, pattern: str) -> tuple[Steps, ...]:
        """The outermost fields that match a pattern in which `*` stands for any text."""
        # People write a list's positions as `[]`, `[*]` or `.*`, or not at all.
        plain = pattern.replace("[*]", "").replace("[]", "")
        spellings = (plain, plain.removeprefix("*.").replace(".*.", "."))
        globs = (fnmatch.translate(re.sub(r"[?\[]", r"[\g<0>]", one)) for one in spellings)
        matches = re.compile("|".join(globs)).match
        covered, found = set(), []
        for node in range(1, len(self._nodes)):
            if self._nodes[node][0] in covered:
                covered.add(node)
            elif matches(self._names[node]):
                covered.add(node)
                found.append(self._steps(node))
        return tuple(found)

    def _steps(self, node: int) -> Steps:
        if node == _ITEM:
            return ()
        parent, key, *_ = self._nodes[node]
        return (*self._steps(parent), key)

    @cached_property
    def _names(self) -> list[str]:
        names = [""]
        for (parent, *_), key in islice(zip(self._nodes, self._keys, strict=True), 1, None):
            names.append(key if parent == _ITEM else f"{names[parent]}.{key}")
        return names

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        nodes = defaultdict(list)
        for node in range(1, len(self._nodes)):
            nodes[self._keys[node]].append(node)
        return nodes


def _key(spelled: str) -> str:
    """The key that the document spells so."""
    key: str = json.loads(f'"{spelled}"') if "\\" in spelled else spelled
    return key


def dotted(steps: Steps, *, positions: bool = True) -> str:
    """A name for a path, with or without the positions in it."""
    kinds = (str, int) if positions else str
    return ".".join(json.loads(f'"{step}"') for step in steps if isinstance(step, kinds))


def nearest(wrong: str, known: Iterable[str]) -> str:
    """The few of `known` that are spelled most like `wrong`, for a message. It may be empty."""
    wanted = wrong[:_LONGEST_MENTION].lower()
    matcher = difflib.SequenceMatcher(b=wanted)

    def likeness(text: str) -> float:
        matcher.set_seq1(text[:_LONGEST_MENTION].lower())
        if min(len(text), len(wanted)) >= 3 and (wanted in text.lower() or text.lower() in wanted):
            return max(matcher.ratio(), 0.7)
        return matcher.ratio() if matcher.quick_ratio() >= 0.6 else 0

    scores = {
        name: max(map(likeness, {name, name.rpartition(".")[2]}))
        for name in islice(known, _MOST_COMPARED)
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:5]
    return listed(name for name in best if scores[name] >= 0.6)


def mention(text: str) -> str:
    """`text`, cut short enough to be quoted in a message."""
    start = re.sub(r"[\x00-\x1f]", " ", text[:_LONGEST_MENTION])
    return start + "…" if len(text) > _LONGEST_MENTION else start


def listed(names: Iterable[str]) -> str:
    """The first few of `names`, for a message."""
    first = [mention(name) for name in islice(names, _LISTED + 1)]
    return ", ".join(first if len(first) <= _LISTED else [*first[:-1], "…"])


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "\"'`"
    return text[1:-1] if is_quoted else text
