"""A tool call and its result, as every format gives them."""

from typing import NamedTuple

from .payload import Slot


class Call(NamedTuple):
    """The call that a result answers. Any part of it may be unknown.

    Attributes:
        name: The tool's name, as the model wrote it.
        arguments: A JSON value, JSON in a string, or free text.
        id: The call's id, for notices.
    """

    name: str | None = None
    arguments: object = None
    id: str | None = None


class ToolResult(NamedTuple):
    """A call, and the places in its result that may be shortened."""

    call: Call
    slots: list[Slot]
