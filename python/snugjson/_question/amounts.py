"""Reads the limits and the extremes that a question asks for."""

import re
from decimal import Context, Decimal
from itertools import pairwise
from typing import NamedTuple

from .._records import Bounds, Extreme, Limit
from .words import vocabulary


class _Measure(NamedTuple):
    """Something that a column can measure."""

    # The openings of the words in such a column's key.
    keys: str
    # The openings of the words with which a question speaks of it.
    words: tuple[str, ...]
    # Each unit's names and size.
    units: dict[str, str]
    # A column that states no unit is tried in so many of the first, and in the one that was said.
    usual_count: int = 3


_MEASURES = (
    _Measure(
        "size byte length mem disk storage capacity",
        ("big", "large", "small", "heav", "light", "huge", "space"),
        {
            "B byte bytes": "1",
            "kB kb kilobytes": "1e3",
            "MB mb megabyte megabytes megs": "1e6",
            "GB gb gig gigs gigabyte gigabytes": "1e9",
            "TB tb terabyte terabytes": "1e12",
            "KiB kib ki": "1024",
            "MiB mib mi": "1048576",
            "GiB gib gi": "1073741824",
        },
    ),
    _Measure(
        "duration elapsed latenc time delay age runtime uptime length wait",
        ("long", "short", "slow", "fast", "quick", "late", "old", "young", "took"),
        {
            "s sec secs second seconds": "1",
            "ms millis millisecond milliseconds": "1e-3",
            "min mins minute minutes": "60",
            "h hr hrs hour hours": "3600",
            "d day days": "86400",
            "w week weeks": "604800",
            "us µs microseconds": "1e-6",
            "ns nanoseconds": "1e-9",
        },
    ),
    _Measure(
        "price cost amount total revenue salary fee gross budget balance",
        ("cheap", "expensive", "pric", "cost", "paid", "spen", "money", "earn"),
        {"$ € £ usd eur gbp dollar dollars euro euros bucks": "1", "cents cent": "1e-2"},
        1,
    ),
    _Measure(
        "rate ratio percent pct share usage",
        ("percent", "share", "proportion"),
        {"% percent pct": "1", "ratio": "100"},
    ),
    _Measure(
        "dist length height elevation depth",
        ("farth", "furth", "near", "tall", "deep"),
        {
            "km kilometers kilometres": "1e3",
            "metres meters metre meter": "1",
            "miles mile": "1609.344",
            "ft feet foot": "0.3048",
        },
    ),
    _Measure(
        "precip rain snow length height width",
        ("wet", "rain"),
        {
            "mm millimeters millimetres": "1",
            "inches inch": "25.4",
            "cm centimeters centimetres": "10",
        },
    ),
    _Measure("cpu core", (), {"cores core": "1"}, 1),
    _Measure("cap value worth", ("worth", "valuable"), {}),
    _Measure("temp", ("hot", "cold", "warm", "cool", "degree", "freez"), {}),
    _Measure(
        "star popular download view like score rating vote",
        ("popular", "famous", "best", "worst"),
        {},
    ),
    _Measure("comment repl", ("discuss", "busi"), {}),
)
_UNITS = {
    name.lower(): (measure, names)
    for measure in _MEASURES
    for names in measure.units
    for name in names.split()
}
_KEYS_BY_WORD = {word: measure.keys for measure in _MEASURES for word in measure.words}
_MEASURE_WORD = re.compile(f" ({'|'.join(_KEYS_BY_WORD)})")
_NUMBER_NAMES = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS_NAMES = "thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{name: str(at) for at, name in enumerate(_NUMBER_NAMES.split())},
    **{name: str(at * 10) for at, name in enumerate(_TENS_NAMES.split(), 3)},
    **{"once": "1", "twice": "2", "a": "1", "an": "1", "half a": "0.5", "half an": "0.5"},
}
_COUNTING_NUMBERS = frozenset(_NUMBER_NAMES.split()[2:])
_WANTED = re.compile(r"\b(?:which|what|the|these|those|all|my|our|me) ([a-z]+)")
_SCALES = {
    "dozen": "12",
    "hundred": "1e2",
    "k": "1e3",
    "thousand": "1e3",
    "m": "1e6",
    "million": "1e6",
}
_SCALES |= {"bn": "1e9", "billion": "1e9", "trillion": "1e12"}
# Arithmetic must not depend on the context that the host has set for its own thread.
_EXACT = Context(prec=24)

_AMOUNT = re.compile(
    r"(?<![\w.:/-])(?P<sign>[$€£])?(?P<minus>-|minus )?"
    r"(?:(?P<digits>[0-9]{1,18}(?:,[0-9]{3}){0,5}(?:\.[0-9]{1,9}){0,3})(?![0-9:/])"
    rf"|(?P<name>{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b)"
    rf"(?P<half> and a half)?(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
    rf"(?: ?(?P<unit>{'|'.join(sorted(map(re.escape, _UNITS), key=len, reverse=True))})(?![a-z]))?",
    re.ASCII,
)
_COMPARISON = re.compile(
    r"(?:\b(?P<not>no |not )?(?:(?P<than>(?:more|less|fewer)(?= (?:[a-z]+ ){0,2}than)"
    r"|(?!other|rather)[a-z]+er(?= than))[a-z ]* than"
    r"|(?P<word>over|above|exceed[a-z]*|(?:sur)?passed|reached|beyond|(?<!the )past"
    r"|under|below|within|up to|at least|at most|between))"
    r"|(?P<symbol>[<>]=?)) ?(?:version |v|an? )?\Z"
)
_OF_TIME = re.compile("later|earlier|newer|older|between|up to|within|past")
_OR_BEYOND = re.compile(
    r"\+|(?: [a-z]+){0,2} (?:or|and) (?P<word>more|higher|above|longer|over|up|greater|newer|later"
    r"|less|fewer|lower|below|under|shorter|older)\b"
)
_LOWER = vocabulary(
    """under below within less fewer lower smaller shorter cheaper lighter faster quicker colder
    cooler younger nearer closer earlier < <="""
) | {"up to", "at most"}
_INCLUSIVE = frozenset(("reached", "within", "up to", "at least", "at most", "<=", ">="))
# A question that has none of these, and no symbol, sets no limit.
_COMPARING = _LOWER | vocabulary(
    """than over above beyond past least most between passed surpassed reached exceed exceeds
    exceeded exceeding more higher longer up greater newer later older"""
)

_LEAST = vocabulary(
    """least lowest smallest shortest fastest quickest cheapest fewest lightest coldest coolest
    nearest closest weakest tiniest minimum min bottom"""
)
_GREATEST = vocabulary(
    """most highest largest biggest greatest longest slowest hottest warmest wettest tallest
    deepest strongest richest farthest furthest widest maximum max top peak"""
)
# Which end they mean depends on what is measured.
_EITHER_END = vocabulary("best worst")
_NEWEST = vocabulary("newest latest recent recently last youngest today yesterday")
_OLDEST = vocabulary("oldest earliest first")
# Unlike "last" and "first", these hardly ever mean anything else, and so imply a column.
_ONLY_OF_TIME = vocabulary("newest recent oldest")
_TIME_KEYS = "creat number"
# After "most", they ask for a count.
_COUNTED = vocabulary("of common commonly often frequent frequently")
_SUPERLATIVES = _LEAST | _GREATEST | _EITHER_END | _NEWEST | _OLDEST
# All the words that are sought among those of a question.
CUES = frozenset((*_COMPARING, *_SUPERLATIVES, *_COUNTING_NUMBERS, *_UNITS, "negative"))
_WORD = re.compile(r"[0-9a-z]+(?:[.,][0-9]+)*")
# What parts a question into phrases, each of which may measure something else.
_END_OF_PHRASE = re.compile(r"[,;](?![0-9])|\b(?:and|or|but|with|among|that|which|whose|where)\b")
_SPELLED = re.compile(r"[0-9]{1,2}")
_MOST_CLAUSES = 3
# How many items stand for "the last few days", whose end is not known.
_RECENT_ITEMS = 25


def is_compared(text: str, start: int, end: int) -> bool:
    """Whether a number stands beside "more than" or "or more", and not "later than"."""
    if before := _COMPARISON.search(text, max(start - 40, 0), start):
        return _OF_TIME.match(before[0]) is None
    after = _OR_BEYOND.match(text, end)
    return after is not None and after["word"] in ("more", "higher", "greater", *_LOWER)


def digits_for(words: frozenset[str], text: str) -> list[str]:
    """The numbers that any of `words` name, as data would write them.

    In "which three departments" the number says how many are wanted, and is no value.
    """
    named = words & _COUNTING_NUMBERS
    return sorted(_NUMBERS[it] for it in named.difference(_WANTED.findall(text))) if named else []


def _number(amount: re.Match[str]) -> str:
    digits = amount["digits"] or _NUMBERS[amount["name"]]
    return ("-" if amount["minus"] else "") + digits.replace(",", "")


class _Stated(NamedTuple):
    """A limit as the question states it, from `start` on."""

    start: int
    low: re.Match[str] | None
    high: re.Match[str] | None
    is_strict: bool
    words: str


class HowMuch:
    def __init__(self, text: str, said: frozenset[str]) -> None:
        """`text` is in small letters, and `said` has those of its words that are cues."""
        # The text less the words that were read.
        self.rest = self._text = text
        self._said = said
        self.words: list[str] = []
        self.limits: list[Limit] = []
        self.extremes: list[Extreme] = []
        # Where each limit is stated.
        self._limit_starts: list[int] = []

    def read(self) -> None:
        has_a_symbol = "<" in self.rest or ">" in self.rest or "+" in self.rest
        if has_a_symbol or not self._said.isdisjoint(_COMPARING):
            self._read_limits()
        if "negative" in self._said:
            keys, foreign = self._subject(self.rest.find("negative"))
            below_zero = (Bounds("", "", "0"),)
            self.limits.append(Limit(below_zero, 1, True, False, keys, "negative", foreign))
        if (
            "iest" in self.rest
            or "the past " in self.rest
            or not self._said.isdisjoint(_SUPERLATIVES)
        ):
            self._read_extremes()
        self.limits, self.extremes = self.limits[-_MOST_CLAUSES:], self.extremes[-_MOST_CLAUSES:]

    def _subject(self, at: int, measure: _Measure | None = None) -> tuple[str, str]:
        """The keys and the foreign words for the limit or the extreme that is stated at `at`.

        The keys are those of `measure`, and of whichever measures the question speaks of. A phrase
        that states another limit or extreme speaks of that one alone.
        """
        own, others = "", ""
        edges = [0, *(it.start() for it in _END_OF_PHRASE.finditer(self.rest)), len(self.rest)]
        for start, end in pairwise(edges):
            is_taken = any(start <= it < end for it in self._limit_starts)
            is_taken |= not _SUPERLATIVES.isdisjoint(_WORD.findall(self.rest, start, end))
            if is_taken and not start <= at < end:
                others += " " + self._text[start:end]
            else:
                own += " " + self._text[start:end]
        spoken = map(_KEYS_BY_WORD.__getitem__, _MEASURE_WORD.findall(own))
        keys = " ".join(dict.fromkeys([*([measure.keys] if measure else []), *spoken]))
        return keys, " ".join(sorted({*_WORD.findall(others)}.difference(_WORD.findall(own))))

    def _read_limits(self) -> None:
        text, last_end, stated = self.rest, 0, list[_Stated]()
        amounts = [
            it
            for it in _AMOUNT.finditer(text)
            if it["name"] not in ("a", "an") or it["scale"] or it["unit"]
        ]
        for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
            before = _COMPARISON.search(text, max(amount.start() - 40, 0), amount.start())
            after = None if before else _OR_BEYOND.match(text, amount.end())
            start, end = (before or amount).start(), (after or amount).end()
            if before:
                word = before["word"] or before["symbol"] or before["than"]
                is_lower = (word in _LOWER) != bool(before["not"])
                is_strict = (word in _INCLUSIVE) == bool(before["not"])
            elif after:
                word, is_lower, is_strict = (
                    "",
                    after["word"] in _LOWER or after["word"] == "older",
                    False,
                )
            else:
                continue
            low, high = (None, amount) if is_lower else (amount, None)
            if word == "between":
                if not following or text[amount.end() : following.start()] != " and ":
                    continue
                high, end, is_strict = following, following.end(), False
            # What a later turn says replaces what an earlier one did.
            if "\f" in text[last_end:start]:
                stated.clear()
            last_end = end
            # What stands between "more" and "than" says what is measured.
            said = _WORD.findall(text, amount.start(), end)
            said += [it.replace(",", "") for it in said if "," in it]
            self.words += [word, *said]
            own = " ".join(it for it in said if it not in _COMPARING)
            stated.append(_Stated(start, low, high, is_strict, own))
            self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]
        stated = stated[-_MOST_CLAUSES:]
        self._limit_starts = [it.start for it in stated]
        self.limits += map(self._limit, stated)

    def _limit(self, stated: _Stated) -> Limit:
        start, low, high, is_strict, words = stated
        ends = [it for it in (high, low) if it]
        unit = next((name for it in ends if (name := it["unit"] or it["sign"])), "")
        # In "between 2 and 3 million" both are millions, and in "between 500 and 2k" not.
        numbers = [_number(it) for it in ends]
        scale = ends[0]["scale"] if len(numbers[-1]) <= len(numbers[0]) else ""

        def spelled(amount: re.Match[str] | None, names: str) -> str:
            """The amount in the unit that has these names, or as it was said."""
            if not amount:
                return ""
            text = _number(amount)
            own = _UNITS.get(amount["unit"] or unit)
            factor = _SCALES.get(amount["scale"] or scale, "1")
            if text.count(".") > 1 or (
                factor == "1" and not amount["half"] and (not own or own[1] == names)
            ):
                return text
            number = _EXACT.multiply(
                _EXACT.add(Decimal(text), Decimal("0.5" if amount["half"] else 0)), Decimal(factor)
            )
            if own and names in own[0].units:
                size = _EXACT.multiply(number, Decimal(own[0].units[own[1]]))
                number = Context(prec=12).divide(size, Decimal(own[0].units[names]))
            return format(_EXACT.normalize(number), "f")

        measure, said = _UNITS.get(unit, (None, ""))
        known = list(measure.units) if measure else []
        usual = dict.fromkeys([*known[: measure.usual_count if measure else 0], said])
        units = dict.fromkeys([*usual, *known])
        bounds = tuple(Bounds(names, spelled(low, names), spelled(high, names)) for names in units)
        keys, foreign = self._subject(start, measure)
        return Limit(bounds, len(usual), is_strict, bool(measure), keys, words, foreign)

    def _read_extremes(self) -> None:
        tokens = _WORD.findall(self.rest.replace("the past ", "the last "))
        # In "the 5 most recent" the number belongs to the last word.
        tokens = [
            it
            for it, after in pairwise([*tokens, ""])
            if it != "most" or not after.startswith("recent")
        ]
        for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            is_derived = word.endswith("iest") and len(word) > 6
            if word not in _SUPERLATIVES and not is_derived:
                continue
            self.words.append(word)
            numbers = [
                it
                for it in (after, before)
                if _SPELLED.fullmatch(_NUMBERS.get(it, it)) and len(it) > 2 - it.isdigit() * 2
            ]
            count = int(_NUMBERS.get(numbers[0], numbers[0])) if numbers else 0
            self.words += numbers[:1]
            if word in _NEWEST or word in _OLDEST:
                is_a_span = after == "few" or after in _UNITS or after in ("month", "year")
                count = (
                    _RECENT_ITEMS
                    if is_a_span or (count and not self._said.isdisjoint(_UNITS))
                    else count
                )
                self._add(word, word in _NEWEST, count, _TIME_KEYS * (word in _ONLY_OF_TIME))
            elif word != "most" or after not in _COUNTED:
                is_greatest = word not in _LEAST
                keys = ["max high" if is_greatest else "min low", *[word[:-4]] * is_derived]
                self._add(word, is_greatest, count, " ".join(keys))

    def _add(self, word: str, is_greatest: bool, count: int, keys: str) -> None:
        is_time = word in _NEWEST or word in _OLDEST
        if all(it[:2] != (is_greatest, is_time) for it in self.extremes):
            spoken, foreign = self._subject(self.rest.find(word))
            keys = keys if is_time else f"{spoken} {keys}".strip()
            is_either_end = word in _EITHER_END
            self.extremes.append(Extreme(is_greatest, is_time, is_either_end, count, keys, foreign))
