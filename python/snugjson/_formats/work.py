"""One budget of work for a whole input, which all readers share, also those inside another."""

import re

# A form is in memory up to three times at once, so this keeps a call within 40 times its input.
_TIMES_THE_INPUT = 10
# A smaller input gets the budget of one of this many bytes.
_SMALLEST_INPUT = 200_000
# Python stores a whole string at the width of its widest letter, and an escape can spell any.
_WIDEST_LETTER = re.compile("[\U00010000-\U0010ffff]")
_WIDE_ESCAPES = ("\\U", "\\ud", "\\uD", "&#")


class LimitError(Exception):
    """The input is in a reader's format, but past a limit. The message becomes `Result.reason`."""


class Work:
    """What readers may do beyond one pass over the input, in bytes that they add or read again.

    It counts nothing that depends on the machine, so an input is past it everywhere or nowhere.
    """

    def __init__(self, text: str, size: int) -> None:
        self._left = _TIMES_THE_INPUT * max(size, _SMALLEST_INPUT)
        self._text = text
        self._letter_size = 0

    def spend(self, amount: int, cause: str) -> None:
        self._left -= amount
        if self._left < 0:
            raise LimitError(f"{cause} would take more than {_TIMES_THE_INPUT} times the input")

    def add_text(self, length: int, cause: str) -> None:
        """Spend for characters that a form has and the input has not, or has only once."""
        self.spend(length * self._bytes_per_letter(), cause)

    def has_room_for_text(self, length: int) -> bool:
        return length * self._bytes_per_letter() <= self._left

    def _bytes_per_letter(self) -> int:
        if not self._letter_size:
            text = self._text
            # One character is found many times as quickly as two.
            if any(escape[0] in text and escape in text for escape in _WIDE_ESCAPES):
                self._letter_size = 4
            else:
                self._letter_size = 1 if text.isascii() else 4 if _WIDEST_LETTER.search(text) else 2
        return self._letter_size


def too_deep(what: str, limit: int) -> LimitError:
    return LimitError(f"the {what} is nested more than {limit} deep")
