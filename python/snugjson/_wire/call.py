"""A tool call and its result, as every format gives them."""

from enum import Flag, auto
from typing import NamedTuple

from .payload import Path, Slot
from .question import Purpose


class Call(NamedTuple):
    """The call that a result answers. Any part of it may be unknown.

    Attributes:
        name: The tool's name, as the model wrote it.
        arguments: A JSON value, JSON in a string, or free text.
        id: The call's id, for notices.
        is_unseen: Whether the history lacks the call, so that only its result tells of it.
        is_by_code: Whether code that the model wrote made it, and gets the result.
    """

    name: str | None = None
    arguments: object = None
    id: str | None = None
    is_unseen: bool = False
    is_by_code: bool = False


class Sequel(Flag):
    """What came between one step and the next, as far as it bears on changing old results."""

    NONE = 0
    # The model answered, and a further request was made, before any signed thinking.
    RESENT = auto()
    # The model thought, and its provider refuses that thinking if anything before it changes.
    SIGNED = auto()


class ToolResult(NamedTuple):
    """One result of a tool.

    Attributes:
        call: The call that it answers.
        slots: The places in it that may be shortened.
        question: What the person and the model had said that it is for.
        path: Where all of it lies, if that is in a request.
        unfilled: The slots as the client sent them, if read-back has put a page in their place.
        source: A digest of the original that the page is from. Empty if none was found.
        sequel: What followed its step. Only the last result of a step has it.
    """

    call: Call
    slots: list[Slot]
    question: Purpose | None = None
    path: Path = ()
    unfilled: list[Slot] | None = None
    source: bytes = b""
    sequel: Sequel = Sequel.NONE
