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


class Query(NamedTuple):
    """What a result is wanted for."""

    question: str = ""
    # Words from the call's arguments, which are weaker evidence.
    arguments: str = ""
    # Words that the tool has applied to the whole result, which count for nothing anywhere.
    applied: str = ""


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
