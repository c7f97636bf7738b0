"""Reads the days and the times of day that a question names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._records import UNSAID, Parts, Period
from .amounts import is_compared
from .words import is_denied_since

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: at for at, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# They are other words too, so they name a month only beside a number or after a preposition.
_DOUBTFUL_MONTHS = frozenset(("may", "mar", "mars", "mai", "mayo", "mei", "jan", "dec", "sep"))
_ORDINAL_NAMES = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth"""
_ORDINALS = {name: at for at, name in enumerate(_ORDINAL_NAMES.split(), 1)}
# Those that fall on the same day in every year, with their month and day.
_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
    "valentine's": (2, 14),
    "halloween": (10, 31),
}
# Their first and last hour.
_TIMES_OF_DAY = {"morning": (5, 11), "afternoon": (12, 17), "evening": (17, 23)}
_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
# The words that name a time by themselves.
CUES = frozenset(
    (*_MONTHS, *_TIMES_OF_DAY, *_HOURS, *(re.split("[ ']", it)[0] for it in _HOLIDAYS))
)
# With none of those, it needs a year, a clock, an ordinal, a decade or a quarter.
may_be_in_digits = re.compile(r"[0-9](?:[0-9]{3}|:| ?[ap]m|[rnt][dh]|'?s|(?<=q[1-4]))").search

_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_DAY = rf"(?:[0-3]?[0-9](?:st|nd|rd|th|er|\.)?|{'|'.join(_ORDINALS)})(?![0-9:a-z])"
_YEAR = r"(?:1[89]|20)[0-9]{2}(?![0-9])"
_IN_YEAR = rf"(?: day)?(?:,? (?:of |in |de )?({_YEAR}|'[0-9]{{2}}))?"
_TO = r"(?: ?[-–] ?| (?:to|through|thru|until|till|and|bis) )(?:the )?"
_DATE = re.compile(
    r"(?<![\w.$/-])(?:"
    rf"(?P<iso>({_YEAR})[-/]([01]?[0-9])(?:[-/]([0-3]?[0-9]))?(?![0-9]))"
    rf"|(?P<numeric>([0-3]?[0-9])([./-])([0-3]?[0-9])[./-]({_YEAR}))"
    rf"|(?P<day_first>(?:({_DAY}){_TO})?({_DAY}) (?:of |de )?({_MONTH})\b{_IN_YEAR})"
    rf"|(?P<part>(first|second|last) (week|half) of (?:({_MONTH})\b{_IN_YEAR}|({_YEAR})))"
    rf"|(?P<month_first>({_MONTH})\b\.?(?: (?:the )?({_DAY})(?:{_TO}({_DAY})(?! {_MONTH}))?)?"
    rf"{_IN_YEAR})"
    rf"|(?P<holiday>({'|'.join(_HOLIDAYS)}){_IN_YEAR})"
    rf"|(?P<quarter>q([1-4])\b{_IN_YEAR})"
    r"|(?P<decade>((?:19|20)[0-9]0|(?<=the )[5-9]0)'?s\b)"
    rf"|(?P<year>({_YEAR})(?![\w%-]|[.,][0-9]| [0-9]))"
    r"|(?P<day>(?<=on the )([0-3]?[0-9])(?:st|nd|rd|th)\b))",
    re.ASCII,
)
_CLOCK = re.compile(
    r"(?<![0-9:.+-])(?:([0-2]?[0-9])(?::([0-5][0-9])(?::([0-5][0-9]))?(?: ?([ap])m\b)?| ?([ap])m\b)"
    rf"(?![0-9]|\.[0-9]+\.)|\b({'|'.join((*_HOURS, *_TIMES_OF_DAY))})\b)",
    re.ASCII,
)
# The first hour of "2 to 4pm".
_BARE_HOUR = re.compile(rf"(?<![0-9:.+/-])(1?[0-9]){_TO}\Z")
_RANGE = re.compile(_TO)
_LEAD = re.compile(
    r"\b(?:(?P<after>(?:after|since) the end of|after|(?:later|newer) than)"
    r"|(?P<before>before|prior to|(?:earlier|older) than)"
    r"|(?P<since>(?:since|from) the (?:start|beginning) of|since|seit|desde|depuis)"
    r"|(?P<until>(?:by|before|until|till) the end of|until|till|up to)"
    r"|(?P<between>between|zwischen|entre)|(?P<at>in|of|from|during|for|and)) (?:the )?\Z"
)
_TRAIL = re.compile(r" (?:(?P<since>onwards?|or (?:later|after|newer))|or (?:earlier|before))\b")
_WORD = re.compile(r"[0-9a-z\xe0-\xfc]+(?:[-./:][0-9a-z]+)*")
_MOST_PERIODS = 4


class _Mention(NamedTuple):
    """Words that name a stretch of time, from the start of `first` to the end of `last`."""

    start: int
    end: int
    first: Parts
    last: Parts


class When:
    def __init__(self, text: str) -> None:
        """`text` is in small letters."""
        # The text less the words that were read.
        self.rest = text
        self.words: list[str] = []
        self.days: list[Period] = []
        self.hours: list[Period] = []

    def read(self) -> None:
        self.days = self._periods(_with_years(list(_dates(self.rest))))
        clocks = list(_clocks(self.rest))
        # In "the morning, before ten o'clock" the clock says more than the word.
        self.hours = self._periods([it for it in clocks if it.first == it.last] or clocks)

    def _periods(self, mentions: list[_Mention]) -> list[Period]:
        text, periods = self.rest, list[Period]()
        previous = None
        # What a later turn says replaces what an earlier one did.
        last_turn = text.rfind("\f", 0, mentions[-1].start) if mentions else 0
        for mention in [it for it in mentions if it.start > last_turn][:_MOST_PERIODS]:
            lead = _lead(text, mention.start)
            link = previous and _RANGE.fullmatch(text, previous.end, mention.start)
            if (
                previous
                and link
                and ("and" not in link[0] or _lead(text, previous.start) == "between")
            ):
                periods[-1] = Period(previous.first, mention.last, False)
            elif lead == "since" and is_denied_since(text, mention.start):
                periods.append(Period(None, mention.first, True))
            elif text.endswith("since the end of ", 0, mention.start) and is_denied_since(
                text, mention.start
            ):
                periods.append(Period(None, mention.last, False))
            elif lead in ("after", "since") or (
                (trail := _TRAIL.match(text, mention.end)) and trail["since"]
            ):
                periods.append(
                    Period(
                        mention.last if lead == "after" else mention.first, None, lead == "after"
                    )
                )
            elif lead in ("before", "until") or trail:
                last = mention.first if lead == "before" else mention.last
                periods.append(Period(None, last, lead == "before"))
            else:
                periods.append(Period(mention.first, mention.last, False))
            previous = mention
            typed = text[mention.start : mention.end]
            self.words += [*_WORD.findall(typed), *re.findall("[0-9]+", typed)]
            self.rest = self.rest[: mention.start] + " " * len(typed) + self.rest[mention.end :]
        match periods:
            # "After March and before June" is one period.
            case [Period(start, None, is_strict), Period(None, end, _)]:
                return [Period(start, end, is_strict)]
        return list(dict.fromkeys(periods))


def _lead(text: str, start: int) -> str | None:
    found = _LEAD.search(text, max(start - 30, 0), start)
    return found and found.lastgroup


def _dates(text: str) -> Iterator[_Mention]:
    last_end = 0
    for found in _DATE.finditer(text):
        parts = found.groups()[found.lastindex :]
        is_doubtful = found[0] in _DOUBTFUL_MONTHS and not _lead(text, found.start())
        # In "assigned to April" it is somebody's name.
        is_a_name = found[0] in _MONTHS and text.endswith(" to ", 0, found.start())
        ends_a_range = _RANGE.fullmatch(text, last_end, found.start()) or _lead(text, found.start())
        is_doubtful |= is_a_name and not ends_a_range
        # In "more than 2000 pages" the number is an amount.
        is_doubtful |= found.lastgroup == "year" and is_compared(text, *found.span())
        for first, last in () if is_doubtful else _stretches(str(found.lastgroup), parts):
            if all(month <= 12 and day <= 31 and month and day for _, month, day in (first, last)):
                last_end = found.end()
                yield _Mention(*found.span(), first, last)


def _stretches(notation: str, groups: tuple[str, ...]) -> list[tuple[Parts, Parts]]:
    """The first and last year, month and day of each stretch that a date may stand for."""
    one, two, three, four, five = map(_number, (*groups, "", "", "", "")[:5])
    match notation:
        case "iso":
            return [((one, two, three),) * 2]
        case "numeric":
            # With points the day comes first. With slashes it may come second.
            orders = [(three, one)] if groups[1] == "." else [(one, three), (three, one)]
            return [((four, month, day),) * 2 for month, day in orders]
        case "day_first":
            return [((four, three, two if one == UNSAID else one), (four, three, two))]
        case "month_first":
            return [((four, one, two), (four, one, max(two, three)))]
        case "part" if three == UNSAID:
            return [
                ((five, 1, UNSAID), (five, 6, UNSAID))
                if one == 1
                else ((five, 7, UNSAID), (five, 12, UNSAID))
            ]
        case "part":
            length = 7 if groups[1] == "week" else 15
            start = 32 - length - 1 if groups[0] == "last" else (one - 1) * length + 1
            return [
                (
                    (four, three, start),
                    (four, three, min(start + length - (groups[0] != "last"), 31)),
                )
            ]
        case "holiday":
            return [((two, *_HOLIDAYS[groups[0]]),) * 2]
        case "quarter":
            return [((two, one * 3 - 2, UNSAID), (two, one * 3, UNSAID))]
        case "decade":
            year = one + 1900 * (one < 100)
            return [((year, UNSAID, UNSAID), (year + 9, UNSAID, UNSAID))]
        case "year":
            return [((one, UNSAID, UNSAID),) * 2]
    return [((UNSAID, UNSAID, one),) * 2]


def _number(word: str | None) -> int:
    """What a month, an ordinal or a year such as `'09` stands for."""
    if word and (digits := word.strip("'.stndrhe")).isdigit():
        century = 0 if word[0] != "'" else 1900 if int(digits) > 50 else 2000
        return century + int(digits)
    return _MONTHS.get(word or "") or _ORDINALS.get(word or "", UNSAID)


def _with_years(mentions: list[_Mention]) -> list[_Mention]:
    """A date without a year takes that of another, as in "from March to May 2020"."""
    years = [it.first[0] for it in mentions if it.first[0] != UNSAID]
    if not years or len(years) == len(mentions):
        return mentions
    return [
        it._replace(first=(years[-1], *it.first[1:]), last=(years[-1], *it.last[1:]))
        if it.first[0] == UNSAID
        else it
        for it in mentions
        if it.first[1:] != (UNSAID, UNSAID)
    ]


def _clocks(text: str) -> Iterator[_Mention]:
    for found in _CLOCK.finditer(text):
        if name := found[6]:
            first, last = _TIMES_OF_DAY.get(name) or (_HOURS[name],) * 2
            yield _Mention(*found.span(), (first, UNSAID, UNSAID), (last, UNSAID, UNSAID))
        elif (hour := int(found[1])) < 24:
            if half := found[4] or found[5]:
                hour = hour % 12 + 12 * (half == "p")
                if bare := _BARE_HOUR.search(text, max(found.start() - 12, 0), found.start()):
                    opening = (hour - (hour - int(bare[1])) % 12) % 24, UNSAID, UNSAID
                    yield _Mention(*bare.span(1), opening, opening)
            parts = (hour, _number(found[2]), _number(found[3]))
            # "At 5pm" is that hour, but "after 5pm" begins a minute later.
            if not found[2] and _lead(text, found.start()) == "after":
                parts = (hour, 0, UNSAID)
            yield _Mention(*found.span(), parts, parts)
