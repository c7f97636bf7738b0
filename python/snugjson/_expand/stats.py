"""Sums up fields over the chosen items: the `stats` of `expand`."""

import decimal
import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from .._api.engine import Engine
from .._records import NoPageError
from .values import ABSENT, Values, is_date

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
_LEADING_ZERO = re.compile(r"-?0[0-9]")
# A sum with more characters is written with an exponent, if that is shorter.
_LONGEST_PLAIN_SUM = 40
_LONGEST_VALUE = 200
# Of many different numbers or dates, one answer counts only this many of the commonest.
_COUNTS_BESIDE_A_RANGE = 12
# How `counts` names what is not a string. A string that spells one of these is put in quotes.
_NAMES = {ABSENT: "(absent)", "null": "null", "true": "true", "false": "false"}
_OBJECT = "(object)"
_RESERVED = frozenset((*_NAMES.values(), _OBJECT))


class Summary(NamedTuple):
    """What is told of one field."""

    name: str
    # The members for its numbers and its dates, as JSON.
    ranges: list[str]
    # The commonest first, and equally common ones in the order of the list.
    counts: list[tuple[str, int]]
    # How many of them one answer may show.
    most_shown: int

    @staticmethod
    def of(name: str, values: Values) -> "Summary":
        numbers, strings = Counter(values.numbers.texts), Counter(values.strings.texts)
        dates = Counter({text: times for text, times in strings.items() if is_date(text)})
        counts = Counter(
            {
                f'"{text}"' if text in _RESERVED else text: times
                for text, times in strings.items()
                if text not in dates
            }
        )
        is_mostly_ranged = len(numbers) + len(dates) > len(counts) + _COUNTS_BESIDE_A_RANGE
        ranges = []
        if numbers:
            least, greatest = min(numbers, key=Decimal), max(numbers, key=Decimal)
            members = f'"min":{_number(least)},"max":{_number(greatest)},"sum":{_sum(numbers)}'
            ranges.append(f'"numbers":{{"count":{numbers.total()},{members}}}')
        if dates:
            members = f'"min":{_string(min(dates))},"max":{_string(max(dates))}'
            ranges.append(f'"dates":{{"count":{dates.total()},{members}}}')
        # Numbers and dates that repeat may be codes or days, which are worth counting too.
        for ranged in (numbers, dates):
            if len(ranged) * 2 <= ranged.total():
                counts.update(ranged)
        counts.update(
            _OBJECT if text.startswith("{") else _NAMES.get(text, text)
            for text in values.others.texts
        )
        most_shown = _COUNTS_BESIDE_A_RANGE if is_mostly_ranged else len(counts)
        return Summary(name, ranges, counts.most_common(), most_shown)

    def write(self, offset: int, most: int) -> str:
        """As a member of an object, with at most `most` counts from `offset` on."""
        most = min(most, self.most_shown)
        shown = self.counts[offset : offset + most]
        members = list(self.ranges)
        if shown:
            members.append('"counts":' + _object(f"{_string(text)}:{n}" for text, n in shown))
        if (left := len(self.counts) - offset - most) > 0:
            members.append(f'"…":"{_more(left, "value")} not shown; next offset={offset + most}"')
        return f"{_string(self.name)}:{_object(members)}"


def write_stats(
    engine: Engine, summaries: Sequence[Summary], matched: int, total: int, note: str, offset: int
) -> str:
    """The answer as a JSON object, with as many fields and then as many counts as fit."""

    def draft(fields: int, most: int) -> str:
        stats = _object(summary.write(offset, most) for summary in summaries[:fields])
        left = len(summaries) - fields
        notes = "; ".join(filter(None, (note, f"{_more(left, 'field')} not shown" if left else "")))
        members = [f'"items":{total}', f'"matched":{matched}', f'"stats":{stats}']
        if notes:
            members.append(f'"…":{json.dumps(notes, ensure_ascii=False)}')
        return _object(members)

    def fits(fields: int, most: int) -> bool:
        return engine.size(draft(fields, most)) <= engine.options.budget

    if not fits(0, 0):
        raise NoPageError(f"{matched} of {total} items match")
    longest = max((len(summary.counts) - offset for summary in summaries), default=0)
    fields = _largest(len(summaries), lambda fields: fits(fields, 1))
    most = _largest(min(longest, engine.options.budget), lambda most: fits(fields, most))
    return draft(fields, max(most, 1))


def _more(count: int, noun: str) -> str:
    return f"{count} more {noun}{'s' * (count > 1)}"


def _largest(limit: int, fits: Callable[[int], bool]) -> int:
    """A number up to `limit` that fits and whose successor does not; or else 0."""
    if limit <= 0 or fits(limit):
        return max(limit, 0)
    return bisect_left(range(1, limit), True, key=lambda number: not fits(number))


def _sum(numbers: Counter[str]) -> str:
    with decimal.localcontext(_EXACT):
        # The longest come last, or each addition would copy them.
        terms = (Decimal(text) * numbers[text] for text in sorted(numbers, key=len))
        total = sum(terms, Decimal(0))
        plain = f"{total:f}"
        if len(plain) <= _LONGEST_PLAIN_SUM:
            return plain
        return min(plain, f"{total.normalize():e}", key=len)


def _number(text: str) -> str:
    """`007` was a string, and JSON has no other way to write it."""
    return f'"{text}"' if _LEADING_ZERO.match(text) else text


def _string(text: str) -> str:
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE]}… [{len(text) - _LONGEST_VALUE} chars not shown]"
    # Some readers end a line at these three, so they are escaped too.
    return re.sub("[\x85\u2028\u2029]", _escape, json.dumps(text, ensure_ascii=False))


def _escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _object(members: Iterable[str]) -> str:
    return "{" + ",".join(members) + "}"
