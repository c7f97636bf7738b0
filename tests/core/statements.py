"""Checks what a header or a marker says of many items, by working it out again from all of them."""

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
    r"(?:; (?P<bound>at least )?(?P<related>\d+) related to the call contains? '(?P<words>.+?)'"
    r"(?: \((?P<related_shown>all|\d+) shown\))?)?"
    r"(?:; (?:the|at least) (?P<top>one|\d+)(?: of the (?P<ties>\d+))?"
    r" with the (?P<end>greatest|least) '(?P<by>.*)' of all \w+ shown)?"
)
_RANGE = re.compile(r"(?s)min (.+?) \((.+)\), max (.+?) \((.+)\)(?:, sum (\S+))?")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]{1,3})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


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

    # The positions of the items that are shown.
    places: list[int]
    # How many of them are rows of cells, and how many lack nothing.
    rows: int
    whole: int


class Items:
    """A list's items, by column."""

    def __init__(self, items, keys):
        self.items, self.keys = items, keys
        self.parts = [fields(item) for item in items]
        self.names = {name for parts in self.parts for name in parts}

    def column(self, name):
        """Each value with the position of its item. Mere values are a column of their own."""
        if name == "values" and name not in self.names:
            return list(enumerate(self.items))
        return [(at, value) for at, parts in enumerate(self.parts) for value in parts.get(name, ())]

    def ordered(self, name, is_time):
        """A column's amounts, or its times, each with the position of its item."""
        ranks = ((_rank(spelled(value), is_time), at) for at, value in self.column(name))
        return [pair for pair in ranks if pair[0] is not None]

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


def _rank(text, is_time):
    if not is_time:
        return Fraction(text) if _NUMBER.fullmatch(text) else None
    if not _DATE.match(text):
        return None
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def check_header(header, sentence, seen, original, keys):
    items = Items(original, keys)
    _check_sentence(sentence, seen, items)
    known = {"columns", "same", "counts", "ranges", "fields not shown"}
    require(len(header.keys() - known) == 1, "an unknown statement", header, known)
    for column, counts in header.get("counts", {}).items():
        actual = Counter(spelled(value) for _, value in items.column(column))
        stated = {value: int(count.text) for value, count in counts.items()}
        require(stated == actual, f"wrong counts of {column!r}", stated, actual)
    for column, text in header.get("ranges", {}).items():
        _check_range(column, text, items)
    if "fields not shown" in header:
        _check_hidden(header, items)


def _check_sentence(sentence, seen, items):
    said, total, shown = _SENTENCE.fullmatch(sentence), len(items.items), len(seen.places)
    places = set(seen.places)
    require(said, "an unknown sentence", sentence, None)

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
    if said["related"]:
        related, part = int(said["related"]), said["related_shown"]
        surely, perhaps = items.containing(said["words"].split("' and '"))
        expect(related <= len(perhaps), "fewer are related")
        expect(related >= len(surely) or said["bound"], "more are related")
        part = related if part in ("all", None) else int(part)
        expect(part <= len(perhaps & places), "fewer of the related are shown")
        expect(part >= len(surely & places) or said["bound"], "more of the related are shown")
    if said["top"]:
        every = items.ordered(said["by"], True) or items.ordered(said["by"], False)
        every.sort(reverse=said["end"] == "greatest")
        top = 1 if said["top"] == "one" else int(said["top"])
        of_shown = [rank for rank, at in every if at in places][:top]
        is_true = len(of_shown) == top and of_shown == [rank for rank, _ in every[:top]]
        expect(is_true, "other items stand at that end")
        ties = sum(rank == every[0][0] for rank, _ in every)
        expect(ties == int(said["ties"]) if said["ties"] else ties <= top, "ties are miscounted")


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
    if said[5]:
        total = sum(rank for rank, _ in every)
        require(Fraction(said[5]) == total, f"a wrong sum of {column!r}", text, total)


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
