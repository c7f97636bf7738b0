"""Reads a short form as a model would, and checks each thing that it says against the input.

It shares no code with the product, and knows the wording of notices but not what gets chosen.
"""

import json
import re
from collections import Counter, defaultdict

from snugjson import compact_json, count_tokens

from .generators import Number, dump

ABSENT = "(absent)"
# The addresses and hashes that the generators write.
_ATOM = re.compile(r"https://example\.test/[!#-\[\]-~]+3|/var/data/[\w/]+\.log|\b[0-9a-f]{40}\b")
_BLOB = re.compile(r"(?=.*[0-9])[A-Za-z0-9+/=]+")
_CHARS_GAP = re.compile(r"… \[(\d+) chars? not shown\]")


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


def size(text, unit="tokens", tokenizer="o200k_base", **_):
    if unit == "tokens":
        return count_tokens(text, tokenizer)
    if unit == "chars":
        return len(as_str(text))
    return len(text if isinstance(text, bytes) else text.encode(errors="surrogatepass"))


def as_str(text):
    return text.decode(errors="replace") if isinstance(text, bytes) else text


def load(text):
    """JSON with each number as it is spelled."""
    return json.loads(text, parse_int=Number, parse_float=Number, parse_constant=Number)


def load_lines(text):
    return [load(line) for line in as_str(text).split("\n") if line.strip()]


def lines_of(text):
    return re.findall(r"[^\n]*\n|[^\n]+", text)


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


def mark_for(output, texts):
    """The run of ellipses that opens the notices in `output`, and none of the input's `texts`."""
    # A cut inside a string or line has no mark of its own, and may follow the data's ellipses.
    opening = r'(?m)(?:^|(?<![^\n\[{,:])")(…+)(?: \[(?!\d+ chars? not)|\w*":)'
    used = set(map(len, re.findall(opening, output)))
    taken = {len(text) - len(text.lstrip("…")) for text in texts if isinstance(text, str)}
    return "…" * max(used - taken, default=max(taken, default=0) + 1)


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
            if name is None:
                found[f"[{position}]"].append(element)
            pair = list(element.values()) if isinstance(element, dict) else []
            if len(pair) == 2 and isinstance(pair[0], str):
                fields(pair[1], f"{name or ''}[{pair[0]}]", found)
    return found


def check_excerpt(shown, original):
    """Pieces of `original` in their places, with gaps that are counted and split no address."""
    at, cuts = 0, []
    for turn, piece in enumerate(_CHARS_GAP.split(shown)):
        if turn % 2:
            cuts += [at, at + int(piece)]
            at += int(piece)
        else:
            # A space follows a notice: the text's own, if it has one there.
            piece = piece if not turn or original.startswith(" ", at) else piece.removeprefix(" ")
            require(original.startswith(piece, at), "not a piece of the text", shown, original)
            at += len(piece)
    require(at == len(original), "characters are neither shown nor counted", shown, original)
    check_cuts(cuts, shown, original)


def check_cuts(cuts, shown, original):
    spans = [atom.span() for atom in _ATOM.finditer(original)]
    spans += [(0, len(original))] if _BLOB.fullmatch(original) else []
    for start, end in spans:
        split = any(start < cut < end for cut in cuts)
        require(not split, f"a cut splits {original[start:end]:.80}", shown, original)


def check_lines(shown, original, hint=None):
    """Every line is exact, an excerpt or counted. Returns how many are shown."""
    lines = lines_of(original)
    mark = mark_for(shown, lines)
    if hint:
        shown = shown.removesuffix(f"{mark} [{hint}]")
    at = kept = 0
    for line in lines_of(shown):
        if gap := re.fullmatch(
            rf"{mark} \[(\d+) (?:similar )?lines? not shown(?:; [^]]+)?\]\n?", line
        ):
            at += int(gap[1])
        elif not line.startswith(f"{mark} [read as text: "):
            require(at < len(lines), "a line too many", line, original)
            if line not in (lines[at], lines[at] + "\n"):
                check_excerpt(line.removesuffix("\n"), lines[at].removesuffix("\n"))
            at, kept = at + 1, kept + 1
    require(at == len(lines), f"{at} of {len(lines)} lines are accounted for", shown, original)
    return kept


def check_string(shown, original):
    """An opening, an excerpt, or the short form of the JSON or the lines that the string holds."""
    if shown.endswith("…") and original.startswith(shown[:-1]):
        check_cuts([len(shown) - 1], shown, original)
        return
    try:
        inner = load(shown), load(original)
    except ValueError:
        if not holds(check_lines, shown, original):
            check_excerpt(shown, original)
    else:
        check_json(*inner)


def check_json(shown, original, hint=None):
    """`shown` is a true short form of `original`, and accounts for all of it."""
    reader = Reader(mark_for(dump(shown), leaves(original)))
    notice = f"{reader.mark} [{hint}]"
    if isinstance(shown, dict):
        shown = {key: member for key, member in shown.items() if key != f"{reader.mark}hint"}
    elif isinstance(shown, list):
        shown = [element for element in shown if element != notice]
    elif isinstance(shown, str):
        shown = shown.removesuffix(f" {notice}")
    if shown not in ("[Trimmed]", ["[Trimmed]"], {reader.mark: "[Trimmed]"}):
        reader.value(shown, original)


class Reader:
    def __init__(self, mark):
        self.mark = mark

    def value(self, shown, original, is_short=False):
        """`is_short`: a header above has said that this item shows only some fields."""
        if shown == original:
            return
        is_container = isinstance(shown, list | dict) and type(shown) is type(original)
        require(is_container or isinstance(shown, str), "another value", shown, original)
        if isinstance(shown, str):
            self.string(shown, original)
        elif isinstance(shown, list):
            header = shown[0] if shown and self.is_header(shown[0]) else None
            self.items(header, shown[bool(header) :], original, is_short)
        elif self.is_header(shown.get(self.mark)):
            self.keyed(shown, original)
        else:
            self.record(shown, original, is_short)

    def is_header(self, value):
        summary = value.get(self.mark) if isinstance(value, dict) else None
        return isinstance(summary, str) and re.match(r"\d+ items?\b", summary)

    def gap(self, value):
        pattern = rf"(?s){self.mark} \[(\d+) more items? not shown(?:: (.*))?\]"
        return re.fullmatch(pattern, value) if isinstance(value, str) else None

    def string(self, shown, original):
        if isinstance(original, list | dict):
            form = r"\[(\d+) items?\]" if isinstance(original, list) else r"\{(\d+) fields?\}"
            count = re.fullmatch(form, shown)
            require(count and int(count[1]) == len(original), "wrong size", shown, original)
        elif stub := re.fullmatch(rf"{self.mark} \[[\w ]+, (\d+) chars? not shown\]", shown):
            length = len(original if isinstance(original, str) else dump(original))
            require(int(stub[1]) == length, "wrong length", shown, original)
        else:
            require(isinstance(original, str), "another value", shown, original)
            check_string(shown, original)

    def record(self, shown, original, is_short):
        if any(self.gap(member) for member in shown.values()):
            self.keyed(shown, original)
            return
        members = {key: member for key, member in shown.items() if key != self.mark}
        for key, member in members.items():
            require(key in original, f"an invented key {key!r}", shown, original)
            self.value(member, original[key], is_short)
        if self.mark in shown or not is_short:
            hidden = re.fullmatch(r"(\d+) more fields?", shown.get(self.mark, "0 more fields"))
            is_counted = hidden and len(members) + int(hidden[1]) == len(original)
            require(is_counted, "fields are neither shown nor counted", shown, original)

    def keyed(self, shown, original):
        members = {key: member for key, member in shown.items() if key != self.mark}
        places = self.items(
            shown.get(self.mark),
            list(members.values()),
            list(original.values()),
            False,
            [*original],
        )
        keys = [key for key, member in members.items() if not self.gap(member)]
        require(keys == [[*original][at] for at in places], "keys moved", shown, original)

    def items(self, header, shown, original, is_short, keys=None):
        """Returns the positions of the items that are shown."""
        at, places = 0, []
        for element in shown:
            if gap := self.gap(element):
                end = at + int(gap[1])
                self.names(gap[2] or "", (keys or original)[at:end])
                at = end
                continue
            require(at < len(original), "an item too many", shown, original)
            if header and isinstance(element, list) and self.is_row(header, original[at]):
                self.row(header, element, original[at])
            else:
                self.value(element, original[at], is_short or bool(header))
            places.append(at)
            at += 1
        require(at == len(original), "items are neither shown nor counted", shown, original)
        if header:
            self.header(header, len(places), original)
        return places

    def is_row(self, header, item):
        """Whether an array that stands for `item` is to be read by the header's columns."""
        return isinstance(item, dict) or ("columns" in header and item != [])

    def names(self, listed, dropped):
        """The ids in a marker belong to items that it stands for, in their order."""
        rest = listed and f"{listed}, "
        for item in dropped:
            own = {f"{leaf if isinstance(leaf, str) else dump(leaf)}, " for leaf in leaves(item)}
            rest = rest.removeprefix(max(filter(rest.startswith, own), key=len, default=""))
        require(rest in ("", "…, "), "a marker names what it does not stand for", listed, dropped)

    def row(self, header, cells, item):
        columns, parts = header.get("columns", []), fields(item)
        require(len(cells) == len(columns), "a row does not match its header", cells, header)
        for column, cell in zip(columns, cells, strict=True):
            self.cell(column, cell, parts[column])

    def cell(self, column, cell, values):
        """A column through a nested list has a list of values, unless there is just one."""
        if not values or cell == ABSENT:
            require(not values and cell == ABSENT, f"column {column!r}", cell, values)
        elif len(values) == 1:
            self.value(cell, values[0], True)
        elif "[]" in column or not any(holds(self.value, cell, v, True) for v in values):
            self.value(cell, values, True)

    def header(self, header, shown, original):
        total, *parts = map(int, re.findall(r"(?<!of )\b\d+", header[self.mark]))
        is_complete = ": all " in header[self.mark] or ", all " in header[self.mark]
        is_true = total == len(original) and shown == (total if is_complete else sum(parts))
        require(is_true, f"{shown} of {len(original)} items are shown", header, original)
        if header.keys() & {"same", "counts"}:
            every = [fields(item) if isinstance(item, dict | list) else {} for item in original]
        for column, cell in header.get("same", {}).items():
            for parts in every:
                require(parts.get(column), f"not every item has {column!r}", header, parts)
                self.cell(column, cell, parts[column][: 1 if "[]" in column else None])
        for column, counts in header.get("counts", {}).items():
            values = [value for parts in every for value in parts.get(column, ())] or original
            actual = Counter(value if isinstance(value, str) else dump(value) for value in values)
            actual[ABSENT] += sum(column not in parts for parts in every)
            for value, count in counts.items():
                require(int(count.text) == actual[value], "a wrong count", counts, actual)


def restore(shown, mark="…"):
    """The value for which lossless output stands. Whatever else it is given stays unequal."""
    if not isinstance(shown, list | dict):
        return shown
    is_keyed = isinstance(shown, dict)
    members = dict(shown if is_keyed else enumerate(shown))
    if Reader(mark).is_header(header := members.get(mark if is_keyed else 0)):
        del members[mark if is_keyed else 0]
        for key, row in members.items():
            cells = zip(header.get("columns", []), row, strict=False)
            members[key] = header.get("same", {}) | {n: cell for n, cell in cells if cell != ABSENT}
    else:
        members = {key: restore(member, mark) for key, member in members.items()}
    return members if is_keyed else list(members.values())


def checked(value, budget, query=None, *, escape=False, **options):
    """The short form of `value`, which has been found to fit and to be true."""
    text = dump(value, escape=escape)
    output = compact_json(text, budget, query, **options)
    require(size(output, **options) <= budget < size(text, **options), "size", output, text)
    require(output != '["[Trimmed]"]', "nothing is shown", output, text)
    check_json(load(output), load(text), options.get("hint"))
    return output
