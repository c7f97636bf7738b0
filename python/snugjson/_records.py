"""What crosses to a backend and back. Both backends read these records by their fields' names."""

from typing import Any, NamedTuple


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


class Query(NamedTuple):
    """What a result is wanted for."""

    question: str = ""
    # Words from the call's arguments, which are weaker evidence.
    arguments: str = ""
    # Words that the tool has applied to the whole result, which count for nothing anywhere.
    applied: str = ""


class Request(NamedTuple):
    """What `expand` is asked to read back."""

    path: str | None
    ids: tuple[str, ...]
    fields: tuple[str, ...]
    query: Query
    offset: int


class Answer(NamedTuple):
    """A backend's answer to one call. The figures are those of `Result`."""

    text: Any  # In the input's type, or None if the input fits as it is.
    size: int
    input_bytes: int
    items_total: int = 0
    items_shown: int = 0
    kind: str = "text"
    reason: str | None = None
