"""What crosses to a backend and back. Both backends read these records by their fields' names."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

# The path of a field in an item. A step is a key as the document spells it, a position in a list,
# or None for every element of a list.
Steps: TypeAlias = tuple[str | int | None, ...]
# One field in the tree of all that a list's items have: the place of its parent in the tree, its
# key, the length of its longest list, and whether it is the value of a pair such as
# `{"Key": key, "Value": …}`. The first stands for the item itself.
FieldNode: TypeAlias = tuple[int, str, int, bool]


class NoPageError(Exception):
    """Its message tells the model what to ask `expand` for instead, and becomes the answer."""


class Settings(NamedTuple):
    """Checked options, in the form that a backend takes."""

    budget: int
    unit: str
    vocabulary_path: str | None
    layout: str
    related_thousandths: int
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    hint: str | None
    cleans_logs: bool


# A year, month and day, or an hour, minute and second.
Parts: TypeAlias = tuple[int, int, int]
# Stands for a part that a question leaves open, as "in March" does the year and the day.
UNSAID = -1


class Period(NamedTuple):
    """A stretch of days, or of the hours of any day. Without `first` or `last` that end is open."""

    first: Parts | None
    last: Parts | None
    # It leaves out `first` and `last` themselves, as "after March" does.
    is_strict: bool


class Bounds(NamedTuple):
    """A limit in one unit. An empty bound is none."""

    # The unit's names with spaces between, the shortest first.
    unit: str
    low: str
    high: str


class Limit(NamedTuple):
    """A request for the items whose amount lies within bounds."""

    # The same limit in each unit that a column may be in, the likeliest first.
    bounds: tuple[Bounds, ...]
    # How many of those are usual enough to be tried on a column that names no unit.
    usual_count: int
    is_strict: bool
    has_unit: bool
    # The openings of words that the key of such a column may have, with spaces between.
    keys: str
    # The words that state its amounts, with spaces between.
    words: str
    # The words that go with another limit or extreme, and so do not say what this one measures.
    foreign: str


class Extreme(NamedTuple):
    """A request for the items at one end of an order."""

    is_greatest: bool
    is_time: bool
    # The other end may be meant, as by "the worst".
    is_either_end: bool
    # How many items are asked for, or zero.
    items: int
    # As for a `Limit`.
    keys: str
    foreign: str


class Intent(NamedTuple):
    """What a question asks of a list. Its texts are words of the question, with spaces between."""

    # An item is to lie in any of the days, and in any of the hours.
    days: tuple[Period, ...] = ()
    hours: tuple[Period, ...] = ()
    limits: tuple[Limit, ...] = ()
    extremes: tuple[Extreme, ...] = ()
    # The words that name those days and hours.
    time_words: str = ""
    # The words that state a limit or an extreme, and so are not looked for in text.
    operators: str = ""
    # The words that a denial applies to. It is None if there is no denial.
    denied: str | None = None
    # Words that it means without saying them: "paid" for "unpaid", and "5" for "five".
    meant: str = ""
    names: str = ""
    # For each "or", the few words before it and those after it, the nearest first.
    alternatives: tuple[tuple[str, str], ...] = ()
    # It asks for the items that have all of some values at once.
    wants_both: bool = False
    # It asks how many items there are of some kind.
    counts: bool = False
    sums: bool = False
    is_about_all: bool = False
    # It asks for the item before or after another.
    wants_neighbours: bool = False


class Query(NamedTuple):
    """What a result is wanted for."""

    question: str = ""
    # Words from the call's arguments, which are weaker evidence.
    arguments: str = ""
    # Words that the tool has applied to the whole result, which count for nothing anywhere.
    applied: str = ""
    # What `question` asks of a list. It is filled in on the way to a backend.
    intent: Intent = Intent()


class Request(NamedTuple):
    """What one page of `expand` is to show."""

    # How many of the chosen items, or how many lines or matches of a text, came before the page.
    offset: int = 0
    # The words to find in a text. Among items, it guides which parts of a long value are shown.
    query: str = ""
    # The most matches of a text to show.
    limit: int | None = None
    # How many items were chosen.
    total: int = 0
    # The positions of those from `offset` on, in order, or of as many as a page could hold.
    positions: Sequence[int] = ()
    # The fields to which each item is limited; all if empty.
    fields: tuple[Steps, ...] = ()
    # `fields` are no limit, but the least that an item shows when there is no room for all.
    shows_more: bool = False
    # What the page says of the choice, such as how many items matched.
    note: str = ""


class Answer(NamedTuple):
    """A backend's answer to one call. The figures are those of `Result`."""

    text: Any  # In the input's type, or None if the input fits as it is.
    size: int
    input_bytes: int
    items_total: int = 0
    items_shown: int = 0
    kind: str = "text"
    reason: str | None = None
