"""What becomes of one result."""

from collections.abc import Sequence
from typing import NamedTuple

from .._notice import Limit

# Upper estimates of what a form and each of its slots take in memory, besides the text.
_FORM_OVERHEAD = 256
_SLOT_OVERHEAD = 48


class Form(NamedTuple):
    """A result as it is sent on.

    Attributes:
        shorts: The new content of each slot in UTF-8, or None where it stays.
        bytes_before: The size of all its slots as they came.
        bytes_after: The same, going out.
        limit: The setting that cut it, if one did.
        limit_value: That setting's value.
        error: The type of an unexpected exception, after which the result goes on as it was.
    """

    shorts: tuple[bytes | None, ...]
    bytes_before: int
    bytes_after: int
    limit: Limit | None = None
    limit_value: int | None = None
    error: str | None = None

    def unchanged(self) -> "Form":
        return Form((None,) * len(self.shorts), self.bytes_before, self.bytes_before)


def weight(forms: Sequence[Form]) -> int:
    """Return the bytes of memory that the forms hold on to."""
    shorts = (short for form in forms for short in form.shorts)
    return _FORM_OVERHEAD * len(forms) + sum(_SLOT_OVERHEAD + len(s or b"") for s in shorts)
