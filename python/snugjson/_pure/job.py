"""What the stages of one call share, and how they price what they write.

Prices of fragments add up exactly in bytes and characters. In tokens they are close, since the
punctuation between two values is nearly always one token. The final text is always measured.
"""

from __future__ import annotations

from snugjson._pure.options import Options
from snugjson._pure.paths import Patterns
from snugjson._pure.rank.query import Query
from snugjson._pure.scan.string import QUOTE
from snugjson._records import Query as Wording

_MOST_BYTES_EACH = {"bytes": 1, "chars": 4, "tokens": 8}


def divide(amount: int, divisor: int) -> int:
    """Rounds toward zero, as the extension does. For amounts of budget, which can be negative."""
    return amount // divisor if amount >= 0 else -(-amount // divisor)


class Job:
    def __init__(self, options: Options, wording: Wording, text: bytes) -> None:
        self.options = options
        self.query = Query(wording, text)
        self.patterns = Patterns(options.keep, options.drop)
        # A log may be shown without its noise. Else every line that is shown is exact.
        self.may_clean = False
        self.size = options.meter.size
        self.in_tokens = options.meter.unit == "tokens"
        # What a container costs beyond its members.
        self.brackets = 1 if self.in_tokens else 2

    def size_within(self, text: bytes, limit: int) -> int | None:
        """The size of `text`, if that is at most `limit`."""
        return self.options.meter.size_within(text, limit) if limit >= 0 else None

    def fits(self, text: bytes, limit: int) -> bool:
        return self.size_within(text, limit) is not None

    def tokens(self, count: int) -> int:
        """About as much budget as `count` tokens of JSON take."""
        return count if self.in_tokens else count * 3

    def guess(self, length: int) -> int:
        """About what `length` bytes of JSON cost."""
        return length // 3 if self.in_tokens else length

    def hopeless_length(self, budget: int) -> int:
        """A length in bytes past which text is not worth measuring against `budget`."""
        return max(budget, 0) * _MOST_BYTES_EACH[self.options.meter.unit]

    def price(self, value: bytes) -> int:
        """The price of a JSON value and the comma after it."""
        text, extra = self._priced_part(value)
        return self.size(text) + extra

    def price_within(self, value: bytes, limit: int) -> int | None:
        """The price, if that is at most `limit`."""
        text, extra = self._priced_part(value)
        if len(text) > self.hopeless_length(limit):
            return None
        size = self.size_within(text, limit - extra)
        return None if size is None else size + extra

    def _priced_part(self, value: bytes) -> tuple[bytes, int]:
        if self.in_tokens:
            if value[0] == QUOTE:
                return value[1:-1], 1
            if value[0] in b"{[":
                return value, 0
        return value, 1

    def label_price(self, label: bytes) -> int:
        """The price of `"key":`, or of nothing."""
        if not label:
            return 0
        return self.size(label[1:-2]) + 1 if self.in_tokens else self.size(label)

    def line_break(self, is_string: bool) -> int:
        """What it costs to give an item a line of its own.

        In tokens the break joins the comma, and only a string's opening quote stands alone.
        """
        return int(is_string or not self.in_tokens)
