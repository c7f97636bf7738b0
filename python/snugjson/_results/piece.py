"""One piece of a result, in the form in which it is fitted."""

from typing import NamedTuple

MARK = b"[Trimmed]"
_SMALLEST_OBJECT = '{"…":"[Trimmed]"}'.encode()
_SMALLEST_LIST = b'["[Trimmed]"]'


class Piece(NamedTuple):
    """A text, or a JSON object or list that has to remain one.

    Attributes:
        data: Its UTF-8.
        is_json: Whether the provider gets it as a value, and not as a text.
        is_verbatim: Whether only the byte caps apply to it.
        hint: The sentence on how to get more of it.
    """

    data: bytes
    is_json: bool = False
    is_verbatim: bool = False
    hint: str | None = None

    @property
    def smallest(self) -> bytes:
        """The shortest form that still says that something was cut."""
        if not self.is_json:
            return MARK
        return _SMALLEST_OBJECT if self.data.startswith(b"{") else _SMALLEST_LIST
