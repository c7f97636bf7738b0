"""A tool call and its result, as every format gives them."""

from typing import NamedTuple

from .payload import Path, Slot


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
    """One result of a tool.

    Attributes:
        call: The call that it answers.
        slots: The places in it that may be shortened.
        question: What the person typed in their nearest earlier message.
        path: Where all of it lies, if that is in a request.
        unfilled: The slots as the client sent them, if read-back has put a page in their place.
    """

    call: Call
    slots: list[Slot]
    question: str | None = None
    path: Path = ()
    unfilled: list[Slot] | None = None
