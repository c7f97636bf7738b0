"""The tree of field paths that a list's items have, and how each is read from an item."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto

from snugjson._pure.paths import FieldPath, Patterns
from snugjson._pure.scan.document import Value
from snugjson._pure.strings.names import Name, is_pair_key, is_pair_value

# Bounds on the tree. What lies past them is never a column.
_MOST_FIELDS = 400
# A longer key is data, and would be copied into every name that is made from it.
_LONGEST_KEY = 1024
_MOST_CHILDREN = 128
_MOST_POSITIONS = 32
_DEEPEST = 8
# The elements of a nested list from which fields are learnt.
_ELEMENTS_LEARNT = 2
# A nested list of numbers or of lists is a series from this many bytes on.
_SHORTEST_SERIES = 64


class Step(Enum):
    """How a field is reached from its parent."""

    ROOT = auto()
    # An object's member.
    KEY = auto()
    # Every element of a nested list of objects, or of a series.
    EACH = auto()
    # The value of the `{"key": …, "value": …}` element that has this key.
    PAIR = auto()
    # One position in an item that is a list, or in a point of a series.
    POSITION = auto()


class Field:
    def __init__(
        self,
        number: int,
        step: Step,
        key: bytes,
        key_start: int,
        parent: Field | None,
        path: FieldPath,
    ) -> None:
        # Fields are numbered in the order in which they were first seen.
        self.number = number
        self.step = step
        self.key = key
        self.position = 0
        # Where the key stood when the field was first seen.
        self.key_start = key_start
        self.name = Name.of(key)
        # The root is its own parent.
        self.parent: Field = parent or self
        self.path = path
        self.depth: int = parent.depth + 1 if parent else 0
        # It lies under a `Step.EACH`, and so may have several values in one item.
        self.is_repeated: bool = step is Step.EACH or bool(parent and parent.is_repeated)
        self.is_secret: bool = self.name.is_secret or bool(parent and parent.is_secret)
        self.children: list[Field] = []
        self.by_key: dict[Step, dict[bytes, Field]] = {}

    @property
    def is_first_position(self) -> bool:
        return self.step is Step.POSITION and self.position == 0

    @property
    def typing_key(self) -> bytes:
        """The key that says what its numbers are. A series gives each point's time first."""
        return b"time" if self.is_first_position and not self.key else self.key

    @property
    def owner(self) -> Field:
        """The nearest field above that has a key."""
        return self.parent.parent if self.parent.step is Step.EACH else self.parent

    def values_in(self, item: Value) -> list[Value]:
        return [item] if self.step is Step.ROOT else self.read(self.parent.values_in(item))

    def first_in(self, item: Value) -> Value | None:
        return next(iter(self.values_in(item)), None)

    def read(self, above: Iterable[Value]) -> list[Value]:
        """This field's values, given its parent's. Of a repeated key, the last is read."""
        if self.step is Step.KEY:
            return [member for value in above if (member := value.member(self.key))]
        lists = [value.children for value in above if value.is_array]
        if self.step is Step.EACH:
            return [element for elements in lists for element in elements]
        if self.step is Step.POSITION:
            return [row[self.position] for row in lists if self.position < len(row)]
        return [value for elements in lists if (value := _paired_with(self.key, elements))]


class Fields:
    """A tree that grows with each item that it is shown."""

    def __init__(self, patterns: Patterns, path: FieldPath) -> None:
        self._patterns = patterns
        self.root = Field(0, Step.ROOT, b"", 0, None, path)
        self.all = [self.root]

    def column_name(self, field: Field) -> bytes:
        """A field's path as a column's name, escaped for a JSON string: `spec.ports[].name`."""
        if field.step is Step.ROOT:
            return b""
        above = self.column_name(field.parent)
        if field.step is Step.POSITION:
            return b"%b[%d]" % (above, field.position)
        if field.step is Step.KEY:
            is_top = field.parent is self.root
            if b"." not in field.key:
                return field.key if is_top else above + b"." + field.key
            # The key `a.b` is written bare unless `b` might be a field of `a`.
            owners = tuple(other.key + b"." for other in self.root.children if other.children)
            if is_top and not field.key.startswith(owners):
                return field.key
        return b"%b[%b]" % (above, field.key)

    def along(self, item: Value, at: int) -> list[Field]:
        """The fields whose value in `item` holds the byte at `at`, from the outermost."""
        found, value = [self.root], item
        while child := next((it for it in value.children if it.spans(at)), None):
            steps = [(Step.KEY, child.key, child)]
            if value.is_array:
                steps = [(Step.EACH, b"", child), (Step.POSITION, b"", child)]
                if paired := pair(child):
                    steps.insert(0, (Step.PAIR, paired[0].inside, paired[1]))
            leads = (
                (field, inner)
                for step, key, inner in steps
                for field in found[-1].children
                if field.step is step
                and (field.position == child.index if step is Step.POSITION else field.key == key)
            )
            if not (lead := next(leads, None)) or not lead[1].spans(at):
                break
            found.append(lead[0])
            value = lead[1]
        return found

    def walk(self, item: Value) -> list[tuple[Field, Value]]:
        """Learns the fields of `item`, and returns them with their values in the text's order."""
        visits: list[tuple[Field, Value]] = []
        self._enter(self.root, item, visits)
        return visits

    def _enter(self, field: Field, value: Value, visits: list[tuple[Field, Value]]) -> None:
        visits.append((field, value))
        if not value.is_container or field.depth >= _DEEPEST:
            return
        if value.is_object:
            members = ((member.key, member.label_start, member) for member in value.children)
            self._keyed(field, Step.KEY, members, visits)
        # A list's first element decides what is learnt from it, but not what is read later.
        elif value.children and pair(value.children[0]):
            pairs = filter(None, map(pair, value.children))
            members = ((key.inside, key.start, paired) for key, paired in pairs)
            self._keyed(field, Step.PAIR, members, visits)
        elif not value.starts_with(b"[{") and field.step in (Step.ROOT, Step.EACH):
            self._positions(field, value.children, visits)
        elif (value.starts_with(b"[{") or _is_series(value)) and (
            each := field.by_key.get(Step.EACH, {}).get(b"") or self._add(field, Step.EACH)
        ):
            for element in value.children[:_ELEMENTS_LEARNT]:
                self._enter(each, element, visits)

    def _keyed(
        self,
        field: Field,
        step: Step,
        members: Iterable[tuple[bytes, int, Value]],
        visits: list[tuple[Field, Value]],
    ) -> None:
        known, seen = field.by_key.setdefault(step, {}), set()
        for key, key_start, value in members:
            child = known.get(key) or self._add(field, step, key, key_start)
            if child and key not in seen:
                seen.add(key)
                self._enter(child, value, visits)

    def _positions(
        self, field: Field, elements: list[Value], visits: list[tuple[Field, Value]]
    ) -> None:
        known = [child for child in field.children if child.step is Step.POSITION]
        for at, element in enumerate(elements[:_MOST_POSITIONS]):
            if child := known[at] if at < len(known) else self._add(field, Step.POSITION):
                child.position = at
                visits.append((child, element))

    def _add(self, parent: Field, step: Step, key: bytes = b"", key_start: int = 0) -> Field | None:
        is_full = len(self.all) >= _MOST_FIELDS and parent is not self.root
        if is_full or len(parent.children) >= _MOST_CHILDREN or len(key) > _LONGEST_KEY:
            return None
        is_keyed = step in (Step.KEY, Step.PAIR)
        path = self._patterns.field(parent.path, key) if is_keyed else parent.path.item()
        field = Field(len(self.all), step, key, key_start, parent, path)
        self.all.append(field)
        parent.children.append(field)
        parent.by_key.setdefault(step, {})[key] = field
        return field


def _is_series(value: Value) -> bool:
    return value.length >= _SHORTEST_SERIES and value.children[0].opener in b"[-0123456789"


def pair(element: Value) -> tuple[Value, Value] | None:
    """The key and the value, if `element` is like `{"Key": "env", "Value": "prod"}`."""
    if not element.is_object or len(element.children) != 2:
        return None
    key, value = element.children
    is_pair = key.is_string and is_pair_key(key.key) and is_pair_value(value.key)
    return (key, value) if is_pair else None


def _paired_with(wanted: bytes, elements: list[Value]) -> Value | None:
    pairs = filter(None, map(pair, reversed(elements)))
    return next((value for key, value in pairs if key.inside == wanted), None)
