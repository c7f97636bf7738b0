"""What every kind of recording is read into."""

from typing import Any, NamedTuple


class Place(NamedTuple):
    """A line of a recording, counted from 1. The file is named if the report reads several."""

    file: str | None
    line: int


class Entry(NamedTuple):
    """A request of a recording, or why a line holds none.

    Attributes:
        line: Where it starts.
        body: It may end with the model's reply, which a request as sent does not have yet.
        opening_tokens: What the provider counted for the conversation's first request, if the
            recording leaves out part of the instructions and tools.
        file: The file's name, if the report reads several.
    """

    line: int
    body: Any = None
    problem: str | None = None
    opening_tokens: int = 0
    file: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)
