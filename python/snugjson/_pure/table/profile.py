"""What a sample of a list's items shows about each field."""

from __future__ import annotations

from collections import defaultdict
from enum import Enum, auto

from snugjson._pure.rank import evidence_of, terms_with
from snugjson._pure.rank.search import ANYWHERE, Hit, within
from snugjson._pure.rules import sample as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import QUOTE
from snugjson._pure.strings.texture import Texture, is_date, is_url
from snugjson._pure.table.fields import Field, Fields, Step
from snugjson._pure.values import is_placeholder

EMPTY = frozenset({b"null", b'""', b"[]", b"{}"})
# A nested list is long if it is more than this many times the size of its first element.
_LONG_LIST_ITEMS = 4


class Profile:
    """One field's figures over the sample."""

    def __init__(self, values: list[Value], several: int) -> None:
        """`values` has the first value of each item that has the field."""
        texts = [value.text for value in values]
        filled = [value for value, text in zip(values, texts, strict=True) if text not in EMPTY]
        compared = [text for text in texts if not text.startswith(b"{")]
        # The items that have the field, and those in which it is neither null nor empty.
        self.present = len(values)
        self.filled = len(filled)
        # How many different values there are. Objects are not compared.
        self.distinct = len(set(compared)) + len(texts) - len(compared)
        self.bytes = sum(map(len, texts))
        self.mean_bytes = self.bytes // self.present
        # The items in which it is text with a space, and those in which it has several values.
        self.spaced = sum([text[0] == QUOTE and b" " in text[:32] for text in compared])
        self.several = several
        self.is_in_a_long_list = False
        telling = (value for value in filled if not is_placeholder(value.text))
        self.example = next(telling, (filled or values)[0])
        # Keys between the item and the field, less those of wrappers, which hold nearly all of it.
        self.depth = 0
        # The query's terms in the field's own key, and in the keys above it.
        self.terms = 0
        self.terms_above = 0
        # The field has one value, and the query matches it.
        self.holds_match = False


class Content(Enum):
    """What kind of thing a field holds, judged by one value."""

    FLAG = auto()
    INTEGER = auto()
    FRACTION = auto()
    DATE = auto()
    TOKEN = auto()
    URL = auto()
    # A URL with placeholders, or a blob.
    USELESS = auto()
    PROSE = auto()
    CONTAINER = auto()

    @staticmethod
    def of(value: Value, is_atomic: bool) -> Content:
        value = only_string(value) or value
        if value.is_container:
            return Content.CONTAINER
        inside = value.inside
        if not value.is_string:
            if inside[:1].islower():
                return Content.FLAG
            # Some encoders write every number with a point, ids too.
            return Content.INTEGER if inside.removesuffix(b".0").isdigit() else Content.FRACTION
        if len(inside) <= 35 and is_date(inside):
            return Content.DATE
        if inside.startswith(b'{\\"'):
            return Content.CONTAINER
        texture = Texture.of(inside, is_atomic)
        if texture is Texture.PROSE:
            return Content.PROSE
        if texture is Texture.BLOB:
            return Content.USELESS
        if not is_url(inside):
            return Content.TOKEN
        return Content.USELESS if b"{" in inside else Content.URL


def sample_indexes(count: int, list_bytes: int) -> list[int]:
    """The indexes of the items to sample: both ends, and evenly between.

    The steps are uneven, so that items that alternate in kind are all seen.
    """
    item_bytes = list_bytes // count
    size = (
        24
        if item_bytes < rules.MEDIUM_ITEM_BYTES
        else rules.MEDIUM_SAMPLE_ITEMS
        if item_bytes < rules.LARGE_ITEM_BYTES
        else rules.LARGE_SAMPLE_ITEMS
    )
    if count <= size:
        return list(range(count))
    return [
        step * (count - 1) // (size - 1)
        + (step % 3 if count >= 3 * size and step + 1 < size else 0)
        for step in range(size)
    ]


def profile(fields: Fields, sample: list[Value], hits: list[Hit]) -> dict[Field, Profile]:
    """Learns the fields of `sample` and profiles each."""
    firsts: dict[Field, dict[int, Value]] = defaultdict(dict)
    repeats: dict[Field, set[int]] = defaultdict(set)
    for item in sample:
        for field, value in fields.walk(item):
            if firsts[field].setdefault(item.index, value) is not value:
                repeats[field].add(item.index)
    profiles = {
        field: Profile(list(firsts[field].values()), len(repeats[field])) for field in fields.all
    }
    for field in fields.all[1:]:
        own, above = profiles[field], profiles[field.parent]
        is_wrapper = above.bytes * 100 >= profiles[fields.root].bytes * rules.WRAPPER_PERCENT
        own.depth = above.depth + (field.parent.step in (Step.KEY, Step.PAIR) and not is_wrapper)
        own.terms_above = above.terms | above.terms_above
        # Only the first few elements of a list were looked at, but its size tells of the others.
        own.is_in_a_long_list = above.is_in_a_long_list or (
            field.step is Step.EACH and above.bytes > own.bytes * _LONG_LIST_ITEMS
        )
        if own.distinct == 1:
            own.holds_match = bool(within(hits, own.example.start, own.example.end))
        if field.key:
            in_key = within(hits, field.key_start, field.key_start + len(field.key) + 1)
            own.terms = terms_with(evidence_of(in_key), ANYWHERE)
    return profiles


def only_string(value: Value) -> Value | None:
    """The string in a list of one string, which is a common way to write a title."""
    if value.is_array and value.starts_with(b'["') and len(value.children) == 1:
        return value.children[0]
    return None
