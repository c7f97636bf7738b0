"""Checks what a header or a marker says of many items, by working it out again from all of them."""

import copy
import operator
import re
import unicodedata
from collections import Counter, defaultdict
from datetime import UTC, datetime
from fractions import Fraction
from typing import NamedTuple

from .generators import dump

ABSENT = "(absent)"
_KINDS = "whole|shortened|with selected fields"
_SENTENCE = re.compile(
    r"(?s)(?P<total>\d+) items?, "
    r"(?:all complete|(?P<shown>all|\d+) shown(?: (?P<only>[a-z ]+)|: (?P<kinds>[^;]+))?)"
    r"(?:; a row may stop early)?"
    r"(?:; 0 where (?P<unmet>.+?))?"
    r"(?:; (?P<bound>at least )?(?P<related>\d+) "
    r"(?:related to the call contains? '(?P<words>.+?)'|where (?P<clauses>.+?))"
    r"(?: \((?P<related_shown>all|\d+) shown\))?)?"
    r"(?:; (?:the|at least) (?P<top>one|\d+)(?: of the (?P<ties>\d+))?"
    r" with the (?P<end>greatest|least) '(?P<by>.*)' of (?P<scope>all|those) \w+ shown)?"
    r"(?:; (?P<further>\d+) of those contains? '(?P<further_word>.+?)')?"
    r"(?:; no item has the word '(?P<nowhere>.+)')?"
    r"(?:; figures leave out \d+ rows? of totals)?"
)
_RANGE = re.compile(
    r"(?s)min (.+?) \((.+)\), max (.+?) \((.+?)\)"
    r"(?:, sum ([^\s,]+(?: (?!of )[^\s,]+)?)(?: of (\d+) values?)?)?"
    r"(?:, leaving out (\d+) values? that could not be read)?"
)
_AMOUNT = r"-?[\d.]+(?: (?!and\b|or\b|to\b)[^\s)]+)?"
_BOUND = r"(in|from|after|before|up to) ([-:\d*]+)"
_CLAUSE = re.compile(
    r"(?s)(?P<column>.+?) (?:(?P<verb>is not|is|has a value other than|has|lacks) '(?P<values>.*?)'"
    r"|is (?P<presence>true|(?:not )?empty, false or 0)"
    rf"|(?P<sign>[<>]=?) (?P<limit>{_AMOUNT})|is from (?P<low>{_AMOUNT}) to (?P<high>{_AMOUNT})"
    rf"|is (?P<period>{_BOUND}(?:(?: or| and)? {_BOUND})*))"
    r"(?P<joint> or (?!')|\)?(?: and |\Z))"
)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]{1,3})?")
# The manual's limit. A longer number is counted among those that could not be read.
_MOST_DIGITS = 38
_GROUPED = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")
# The worth of each unit in bytes, seconds or percent.
_UNITS = {"%": 1, "B": 1, "ms": Fraction(1, 1000), "s": 1, "min": 60, "h": 3600}
_UNITS |= {"cores": 1, "m": Fraction(1, 1000)}
_UNITS |= {unit: 1000**power for power, unit in enumerate(("kB", "MB", "GB"), 1)}
_UNITS |= {f"{k}i{b}": 1024**power for power, k in enumerate("KMG", 1) for b in ("", "B")}
_WITH_UNIT = re.compile(rf"(-?[0-9]+(?:\.[0-9]+)?) ?({'|'.join(_UNITS)})")
# A key such as `wait_ms` gives the unit of its plain numbers.
_UNITS_IN_KEYS = {"ms": "ms", "seconds": "s", "minutes": "min", "kb": "kB", "mb": "MB"}
_VERSION = re.compile(r"[0-9]+(\.[0-9]+){2,3}")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_NOTHING = ("", "null", "false", "no", "n", "none", "n/a", "-", "0", "[]", "{}")
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_PERIODS = {"in": operator.eq, "from": operator.ge, "after": operator.gt, "before": operator.lt}


class Untrue(AssertionError):
    """The output says something that the input does not."""


def require(condition, what, shown, original):
    if not condition:
        raise Untrue(f"{what}\n  shown:    {shown!r:.600}\n  original: {original!r:.600}")


def holds(check, *arguments):
    try:
        check(*arguments)
    except Untrue:
        return False
    return True


def fields(value, name=None, found=None):
    """Each column name that could stand for a part of `value`, and those parts."""
    found = defaultdict(list) if found is None else found
    if name is not None:
        found[name].append(value)

    if isinstance(value, dict):
        for key, member in value.items():
            if name is None or "." not in key:
                fields(member, key if name is None else f"{name}.{key}", found)
            if "." in key:
                fields(member, f"{name or ''}[{key}]", found)
    elif isinstance(value, list):
        for position, element in enumerate(value):
            fields(element, f"{name or ''}[]", found)
            if name is None or name.endswith("[]"):
                found[f"{name or ''}[{position}]"].append(element)
            pair = list(element.values()) if isinstance(element, dict) else []
            if len(pair) == 2 and isinstance(pair[0], str):
                fields(pair[1], f"{name or ''}[{pair[0]}]", found)
    return found


def leaves(value):
    """Every key and scalar in a value."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for member in value:
            yield from leaves(member)
    else:
        yield value


def spelled(value):
    return value if isinstance(value, str) else dump(value)


class Seen(NamedTuple):
    """What stands under a header."""

    # The earliest and the latest position that each item may have. They differ only if one marker
    # counts all gaps, and rows are alike.
    places: list[int]
    latest: list[int]
    # How many of them are rows of cells, and how many lack nothing.
    rows: int
    whole: int

    def surely(self):
        return {at for at, last in zip(self.places, self.latest, strict=True) if at == last}

    def perhaps(self):
        spans = zip(self.places, self.latest, strict=True)
        return {at for first, last in spans for at in range(first, last + 1)}


class Items:
    """A list's items, by column."""

    def __init__(self, items, keys):
        self.items, self.keys = items, keys
        self.among = set(range(len(items)))
        # A row of text above rows with numbers names their positions, and no figure counts it.
        if len(items) > 1 and _has_numbers(items[0]) is False and _has_numbers(items[-1]):
            self.among -= {0} if len(items[0]) == len(items[-1]) else set()
        self.parts = [fields(item) for item in items]
        self.names = {name for parts in self.parts for name in parts}

    def column(self, name):
        """Each value with the position of its item. Mere values are a column of their own."""
        if name == "values" and name not in self.names:
            return [(at, self.items[at]) for at in sorted(self.among)]
        return [(at, it) for at in sorted(self.among) for it in self.parts[at].get(name, ())]

    def ordered(self, name, is_time):
        """A column's amounts, or its times, each with the position of its item."""
        ranks = ((_rank(spelled(value), is_time), at) for at, value in self.column(name))
        return [pair for pair in ranks if pair[0] is not None]

    def leaves(self, name):
        """The column, with each element of a list on its own."""
        cells = self.column(name)
        return [(at, it) for at, v in cells for it in (v if isinstance(v, list) and v else [v])]

    def only(self, positions):
        """The same list, but that the other items have no values."""
        part = copy.copy(self)
        part.among = positions
        return part

    def meeting(self, clauses):
        """The positions of the items that meet `a is 'x' and (b > 3 or c is true)`."""
        met, either, at, is_in_brackets = self.among, set(), 0, False
        while at < len(clauses):
            if clauses[at] == "(":
                at, is_in_brackets = at + 1, True
            clause = _CLAUSE.match(clauses, at)
            require(clause, "an unknown condition", clauses, None)
            holders = {at for at, value in self.leaves(clause["column"]) if _passes(value, clause)}
            is_denied = (clause["verb"] or clause["presence"] or "").startswith(
                ("is not", "la", "em")
            )
            either, at = either | (met - holders if is_denied else met & holders), clause.end()
            if clause["joint"] != " or ":
                is_closed = clause["joint"].startswith(")")
                require(is_closed == is_in_brackets, "brackets do not pair", clauses, None)
                met, either, is_in_brackets = either, set(), False
            else:
                require(is_in_brackets, "alternatives without brackets", clauses, None)
        return met

    def containing(self, words):
        """The positions of the items that surely contain all the words, and of those that may.

        A word matches in other forms too, so only its opening has to be there.
        """
        surely, perhaps = set(), set()
        for at, item in enumerate(self.items):
            texts = [*map(spelled, leaves(item)), *(self.keys[at : at + 1] if self.keys else ())]
            whole = {word for text in texts for word in text.lower().split(" ")}
            surely.update([at] * whole.issuperset(words))
            text = _plain(dump(texts))
            openings = (re.match("v?([a-z0-9]{,3})", word)[1] for word in words)
            perhaps.update([at] * all(opening in text for opening in openings))
        return surely, perhaps

    def names_of(self, at):
        """Every way to name one item."""
        yield f"item {at + 1} of the list"
        yield from self.keys[at : at + 1] if self.keys else ()
        for name, values in self.parts[at].items():
            yield f"{name.rpartition('.')[2]} {spelled(values[0])}"


def _plain(text):
    """Text in lower case and without accents."""
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _text_of(item):
    """An item's values without their keys, in lower case."""
    return dump(list(item.values()) if isinstance(item, dict) else item).lower()


def _has_numbers(row):
    return any(_NUMBER.fullmatch(spelled(it)) for it in row) if isinstance(row, list) else None


def _category(value):
    return None if value is None else spelled(value).strip(" ").lower()


def _passes(value, clause):
    text = spelled(value)
    if clause["verb"]:
        is_said = text.strip(" ").lower() in map(_category, clause["values"].split("' or '"))
        if "other" in clause["verb"]:
            return not is_said and value not in (None, "", [], {})
        return is_said
    if clause["presence"]:
        return text.strip(" ").strip("()<>").lower() not in _NOTHING
    if clause["period"]:
        # Any of the days, and any of the hours.
        choices = (part.split(" or ") for part in clause["period"].split(" and "))
        text += "-01-01" * (len(text) == 4)
        text = "2000-01-01T" * (text[2:3] == ":") + text
        return _DATE.match(text) and all(any(_lies_in(text, it) for it in own) for own in choices)
    if " " in (clause["limit"] or clause["low"]) and _NUMBER.fullmatch(text):
        text += _UNITS_IN_KEYS.get(clause["column"].rpartition("_")[2], "")
    if (number := _rank(text, False)) is None:
        return False
    if clause["sign"]:
        return _COMPARISONS[clause["sign"]](number, _rank(clause["limit"], False))
    return _rank(clause["low"], False) <= number <= _rank(clause["high"], False)


def _lies_in(time, period):
    """A period whose ends have changed places runs over midnight or over New Year."""
    bounds = re.findall(_BOUND, period)
    wraps = len(bounds) == 2 and bounds[0][1] > bounds[1][1]
    return (any if wraps else all)(_lies(time, *bound) for bound in bounds)


def _lies(time, word, bound):
    parts = time[11:19].split(":") if ":" in bound else time[:10].split("-")
    pairs = zip(parts, re.split("[-:]", bound), strict=False)
    said = [(own, it) for own, it in pairs if it != "*"]
    return _PERIODS.get(word, operator.le)(*zip(*said, strict=True))


def _rank(text, is_time):
    if not is_time:
        if _VERSION.fullmatch(text):
            return sum(int(it) * 10 ** (9 * (5 - at)) for at, it in enumerate(text.split(".")))
        if amount := _WITH_UNIT.fullmatch(text):
            return Fraction(amount[1]) * _UNITS[amount[2]]
        text = text.replace(",", "") if _GROUPED.fullmatch(text) else text
        is_read = _NUMBER.fullmatch(text) and len(text) <= _MOST_DIGITS
        return Fraction(text) if is_read else None
    if not _DATE.match(text):
        return None
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def check_header(header, mark, seen, original, keys):
    every = Items(original, keys)
    if stated := re.search(r"; figures leave out (\d+) rows? of totals\Z", header[mark]):
        totals = {at for at, item in enumerate(original) if "total" in _text_of(item)}
        require(len(totals) == int(stated[1]), "other rows are totals", header, totals)
        every.among -= totals
    met = _check_sentence(header[mark], seen, every)
    known = {mark, "columns", "same", "fields not shown"}
    for scope, items in (("", every), (" of those", every.only(met))):
        known |= {f"counts{scope}", f"ranges{scope}", f"sums{scope}"}
        for column, counts in header.get(f"counts{scope}", {}).items():
            _check_counts(column, counts, items, mark)
        for column, text in header.get(f"ranges{scope}", {}).items():
            _check_range(column, text, items)
        for columns, sums in header.get(f"sums{scope}", {}).items():
            _check_sums(*columns.split(" by "), sums, items)
    require(header.keys() <= known, "an unknown statement", header, known)
    if "fields not shown" in header:
        _check_hidden(header, every)


def _check_counts(column, counts, items, mark):
    """The commonest values, how many others there are, and how many items have none."""
    stated = {key: int(count.text) for key, count in counts.items() if key != mark}
    if column.endswith(" by folder"):
        paths = [it for _, it in items.column(column.removesuffix(" by folder"))]
        for folder, count in stated.items():
            inside = [it.removeprefix(folder) for it in paths if spelled(it).startswith(folder)]
            inside = paths if folder == "./" else inside
            is_true = count in (len(inside), sum("/" not in it for it in inside))
            require(is_true, f"a wrong count of {folder!r}", counts, paths)
        return
    holders = defaultdict(set)
    for at, value in items.leaves(column.removeprefix("items by ")):
        holders[_category(value)].add(at)
    absent = len(items.among - set().union(*holders.values()))
    if absent:
        require(stated.pop(ABSENT, 0) == absent, f"{absent} items lack {column!r}", counts, None)
    for value, count in stated.items():
        key = None if value == "null" and None in holders else _category(value)
        require(len(holders.pop(key, ())) == count, f"wrong counts of {column!r}", counts, value)
    require(int(counts.get(mark, "0").split()[0]) == len(holders), "more values", counts, holders)
    is_top = all(len(it) <= min(stated.values()) for it in holders.values())
    require(is_top, "other values are commoner", counts, holders)


def _check_sums(column, by, sums, items):
    groups = defaultdict(list)
    owners = {at: spelled(value).lower() for at, value in items.column(by)}
    for number, at in items.ordered(column, False):
        groups[owners.get(at)].append(number)
    for value, text in sums.items():
        total, count = text.split(" of ")
        own = groups[value.lower()]
        require((Fraction(total), int(count)) == (sum(own), len(own)), "a wrong sum", sums, own)


def _check_sentence(sentence, seen, items):
    """Returns the positions of the items that meet the conditions which it states."""
    said, total, shown = _SENTENCE.fullmatch(sentence), len(items.items), len(seen.places)
    require(said, "an unknown sentence", sentence, None)
    places, met = seen.perhaps(), items.among

    def expect(condition, what):
        require(condition, what, sentence, f"{total} items, {seen}")

    expect(int(said["total"]) == total, "a wrong number of items")
    expect(shown == (total if said["shown"] in ("all", None) else int(said["shown"])), "not shown")
    if said["only"] or said["kinds"]:
        listed = re.findall(
            rf"(\d+) ({_KINDS})(?:, |$)", said["kinds"] or f"{shown} {said['only']}"
        )
        kinds = Counter({kind: int(count) for count, kind in listed})
        expect(kinds.total() == shown, "the kinds do not add up")
        expect(kinds["whole"] <= seen.whole, "fewer are whole")
        expect(kinds["with selected fields"] >= seen.rows, "more are rows")
    if said["unmet"]:
        expect(not items.meeting(said["unmet"]), "some item meets the conditions")
    if said["related"]:
        related, part = int(said["related"]), said["related_shown"]
        if said["clauses"]:
            met = surely = perhaps = items.meeting(said["clauses"])
        else:
            surely, perhaps = items.containing(said["words"].split("' and '"))
        expect(related <= len(perhaps), "fewer are related")
        expect(related >= len(surely) or said["bound"], "more are related")
        part = related if part in ("all", None) else int(part)
        expect(part <= len(perhaps & places), "fewer of the related are shown")
        expect(
            part >= len(surely & seen.surely()) or said["bound"], "more of the related are shown"
        )
    if said["further"]:
        surely, perhaps = items.containing([said["further_word"].lower()])
        expect(len(surely & met) <= int(said["further"]) <= len(perhaps & met), "others hold it")
    if said["top"]:
        scope = items.only(met) if said["scope"] == "those" else items
        every = scope.ordered(said["by"], True) or scope.ordered(said["by"], False)
        every.sort(reverse=said["end"] == "greatest")
        top = 1 if said["top"] == "one" else int(said["top"])
        of_shown = [rank for rank, at in every if at in places][:top]
        is_true = len(of_shown) == top and of_shown == [rank for rank, _ in every[:top]]
        expect(is_true, "other items stand at that end")
        ties = sum(rank == every[0][0] for rank, _ in every)
        expect(ties == int(said["ties"]) if said["ties"] else ties <= top, "ties are miscounted")
    for word in said["nowhere"].split("' or '") if said["nowhere"] else ():
        expect(not items.containing([word.lower()])[0], f"an item has {word!r}")
    return met


def _check_range(column, text, items):
    """`min 0 (17 times), max 13 (at number 4012 and 1 more), sum 240`."""
    said = _RANGE.fullmatch(text)
    require(said, "an unknown range", text, column)
    is_time = bool(_DATE.match(said[3]))
    every = items.ordered(column, is_time)
    require(every, f"{column!r} has no order", text, items.column(column))
    for value, whose, (end, _) in ((said[1], said[2], min(every)), (said[3], said[4], max(every))):
        holders = [at for rank, at in every if rank == end]
        require(_rank(value, is_time) == end, f"not an end of {column!r}", text, end)
        more = f" and {len(holders) - 1} more" * (len(holders) > 1)
        names = [f"at {name}{more}" for at in holders for name in items.names_of(at)]
        require(whose in (f"{len(holders)} times", *names), "other items have it", text, names)
    filled = [it for _, it in items.column(column) if spelled(it).strip(" ") not in ("", "null")]
    require(int(said[7] or 0) == len(filled) - len(every), "values are left out", text, filled)
    require(int(said[6] or len(every)) == len(every), "a sum of other values", text, len(every))
    if said[5]:
        total = sum(rank for rank, _ in every)
        stated = Fraction(said[5]) if _NUMBER.fullmatch(said[5]) else _rank(said[5], False)
        require(stated == total, f"a wrong sum of {column!r}", text, total)


def _check_hidden(header, items):
    """Some item has each of the fields, and no column shows a part of it."""
    said = re.fullmatch(r"(?s)(.*?)(?:, and at least (\d+) more)?", header["fields not shown"])
    listed, more = said[1], int(said[2] or 0)
    names = listed.split(", ")
    shown = [*header.get("columns", []), *header.get("same", {})]
    require(len(set(names)) == len(names), "a field is named twice", header, names)
    require(more <= len(items.names - {*names, *shown}), "fewer are hidden", header, items.names)
    for name in names:
        require(name in items.names, f"no item has {name!r}", header, items.names)
        parts = (it for it in shown if it == name or it.startswith((f"{name}.", f"{name}[")))
        require(not name or not any(parts), f"{name!r} is shown", header, shown)


def check_ids(listed, gap, original, keys):
    """A marker gives one field of its items, in order and with none left out but repeats."""
    columns = [keys] if keys else []
    parts = [fields(item) for item in original[: gap.stop]]
    for name in {name for it in parts[gap.start :] for name in it} if not keys else ():
        columns.append([it[name][0] if name in it else None for it in parts])
    columns.append(original)
    is_true = any(
        _lists_ids(listed, column[: gap.start], column[gap.start : gap.stop]) for column in columns
    )
    require(is_true, "a marker does not name its items", listed, original[gap.start : gap.stop])


def _lists_ids(listed, earlier, values):
    rest, named = f"{listed}, ", set(map(spelled, earlier))
    for value in values:
        if rest == "…, ":
            return True
        if value is None or isinstance(value, list | dict):
            continue
        if run := re.match(r"(\d+) to (\d+), ", rest):
            first, last = int(run[1]), int(run[2])
            step = 1 if first < last else -1
            rest = "".join(f"{n}, " for n in range(first, last + step, step)) + rest[run.end() :]
        name = spelled(value)
        entry = f'"{name}", ' if " " in name or "," in name else f"{name}, "
        if rest.startswith(entry):
            rest = rest.removeprefix(entry)
        elif name not in named and 1 <= len(name.encode()) <= 256:
            return False
        named.add(name)
    return rest in ("", "…, ")
