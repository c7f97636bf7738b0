"""Reads a short form as a model would, and checks each thing that it says against the input.

It shares no code with the product, and knows the wording of notices but not what gets chosen.
What is said of many items at once is checked in `statements`.
"""

import json
import re
from itertools import pairwise

from snugjson import compact_json, count_tokens

from . import statements
from .generators import Number, dump
from .statements import ABSENT, fields, holds, leaves, require

# The addresses and hashes that the generators write.
_ATOM = re.compile(r"https://example\.test/[!#-\[\]-~]+3|/var/data/[\w/]+\.log|\b[0-9a-f]{40}\b")
_BLOB = re.compile(r"(?=.*[0-9])[A-Za-z0-9+/=]+")
_CHARS_GAP = re.compile(r"… \[(\d+) chars? not shown\]")
_CODE = re.compile(r"\x1b\[[0-?]*[@-~]|\x1b\([AB]|\x1b[=>78M]|\^\[\[[\d;]*m")
_TIME = re.compile(
    r"^([^\t]{1,120}\t[^\t]{1,120}\t)??\ufeff?"
    r"\[?(?:[\d/-]{10}[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]?(?: |(?=\r)|$)"
)
_JOINED = " (lists joined by position)"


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


def mark_for(output, texts):
    """The run of ellipses that opens the notices in `output`, and none of the input's `texts`."""
    # A cut inside a string or line has no mark of its own, and may follow the data's ellipses.
    opening = r'(?m)(?:^|(?<![^\n\[{,:])")(…+)(?: \[(?!\d+ chars? not)|\w*":)'
    used = set(map(len, re.findall(opening, output)))
    taken = {len(text) - len(text.lstrip("…")) for text in texts if isinstance(text, str)}
    return "…" * max(used - taken, default=max(taken, default=0) + 1)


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
    """Every line is exact but for the noise that a notice names, or an excerpt, or counted.

    Returns how many are shown.
    """
    lines = lines_of(original)
    # Cleaning can bring an ellipsis to the start of a line, so then the notice tells the mark.
    notice = re.search(r"(?m)^(…+) \[removed: ", shown)
    mark = notice[1] if notice and notice[0] not in original else mark_for(shown, lines)
    if hint:
        shown = shown.removesuffix(f"{mark} [{hint}]")
    at = kept = 0
    removed = []
    for line in lines_of(shown):
        if gap := re.fullmatch(
            rf"{mark} \[(\d+) (similar )?lines? not shown(?:; [^]]+)?\]\n?", line
        ):
            at += int(gap[1])
        elif notice := re.fullmatch(rf"{mark} \[removed: (.*)\]\n", line):
            removed = notice[1].split(", ")
        elif not line.startswith((f"{mark} [read as text: ", f"{mark} [commonest lines: ")):
            require(at < len(lines), "a line too many", line, original)
            check_line(line.removesuffix("\n"), lines[at].removesuffix("\n"), removed)
            at, kept = at + 1, kept + 1
    require(at == len(lines), f"{at} of {len(lines)} lines are accounted for", shown, original)
    return kept


def check_line(shown, original, removed):
    prefix = _TIME.match(original)
    body = original[prefix.end() :] if prefix else original
    openings = [prefix[0] if prefix else ""]
    if prefix and "timestamps" in removed:
        job = prefix[1] or ""
        openings = [job, ""] if "repeated job names" in removed else [job]
    if "colour codes" in removed:
        body = _CODE.sub("", body)
    if "overwritten progress" in removed and "\r" in body:
        # Some of the parts between returns, in order, and always the last.
        parts = body.split("\r")
        for opening in openings:
            own, rest = shown.removeprefix(opening).rstrip("\r").split("\r"), iter(parts)
            if parts[-1] in ("", own[-1]) and all(part in rest for part in own):
                return
        pieces = re.split(rf"\r| ?{_CHARS_GAP.pattern} ?", shown.removeprefix(openings[0]))[::2]
        is_excerpt = _CHARS_GAP.search(shown) and all(piece in body for piece in pieces)
        require(is_excerpt, "not what a terminal was sent", shown, original)
    elif shown not in (opening + body for opening in openings):
        is_excerpt = any(holds(check_excerpt, shown, opening + body) for opening in openings)
        require(is_excerpt, "not a piece of the line", shown, original)


def check_label(shown, original):
    """An opening, an ellipsis, and then later words, which reach the end unless they say not."""
    for ellipsis in re.finditer("…(?= )", shown):
        opening, later = shown[: ellipsis.start()], shown[ellipsis.end() :]
        if not original.startswith(opening):
            break
        rest = original[len(opening) + 1 :]
        if rest.endswith(later):
            return check_cuts([len(opening), len(original) - len(later)], shown, original)
        if later.endswith("…") and later[:-1] in rest:
            start = original.index(later[:-1], len(opening) + 1)
            return check_cuts([len(opening), start, start + len(later) - 1], shown, original)
    return require(False, "not a label cut in the middle", shown, original)


def check_string(shown, original):
    """An opening, a cut label, an excerpt, or the short form of the JSON or lines that it holds."""
    if shown.endswith("…") and original.startswith(shown[:-1]):
        check_cuts([len(shown) - 1], shown, original)
        return
    if holds(check_label, shown, original):
        return
    try:
        inner = load(shown), load(original)
    except ValueError:
        if not holds(check_lines, shown, original):
            check_excerpt(shown, original)
    else:
        check_json(*inner)


def without_trailer(shown, mark, name, pattern):
    """`shown` less the notice about the whole output that ends it, and that notice's match."""
    notice = rf"{mark} \[{pattern}\]"
    if isinstance(shown, dict) and mark + name in shown:
        match = re.fullmatch(notice, shown[mark + name])
        require(match, "another notice", shown, pattern)
        return {key: member for key, member in shown.items() if key != mark + name}, match
    if isinstance(shown, list) and shown and (match := re.fullmatch(notice, str(shown[-1]))):
        return shown[:-1], match
    # A string holds no other notice from which to learn the mark.
    if isinstance(shown, str) and (match := re.search(rf" …+ \[{pattern}\]\Z", shown)):
        return shown[: match.start()], match
    return shown, None


def with_lists_joined(shown, original):
    """`original`, with one list of items for the lists that a key of `shown` says are joined."""
    for key in shown.keys() - original.keys():
        if key.endswith(_JOINED):
            names = key.removesuffix(_JOINED).split(", ")
            lists = [original.get(name) for name in names]
            is_even = all(isinstance(it, list) and len(it) == len(lists[0]) for it in lists)
            require(is_even, "these are no lists of one length", key, original)
            items = [dict(zip(names, row, strict=True)) for row in zip(*lists, strict=True)]
            members = ((key, items) if it[0] in names else it for it in original.items())
            return dict(members)
    return original


def check_json(shown, original, hint=None):
    """`shown` is a true short form of `original`, and accounts for all of it."""
    reader = Reader(mark_for(dump(shown), leaves(original)))
    shown, _ = without_trailer(shown, reader.mark, "hint", re.escape(str(hint)))
    quoting = "the input says '(.*)', so it may hold only a part"
    shown, earlier = without_trailer(shown, reader.mark, "earlier", quoting)
    require(not earlier or earlier[1] in dump(original), "an invented cut", earlier, original)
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
            self.keyed(shown, with_lists_joined(shown, original))
        else:
            self.record(shown, with_lists_joined(shown, original), is_short)

    def is_header(self, value):
        summary = value.get(self.mark) if isinstance(value, dict) else None
        return isinstance(summary, str) and re.match(r"\d+ items?\b", summary)

    def gap(self, value):
        pattern = rf"(?s){self.mark} \[(\d+) more items? not shown(?:: (.*))?\]"
        return re.fullmatch(pattern, value) if isinstance(value, str) else None

    def gaps(self, value):
        """The one marker that counts all gaps."""
        pattern = rf"{self.mark} \[(\d+) more items not shown, in (\d+) gaps\]"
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
        if any(self.gap(member) or self.gaps(member) for member in shown.values()):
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
            [*members],
        )
        keys = [key for key, it in members.items() if not (self.gap(it) or self.gaps(it))]
        require(keys == [[*original][at] for at in places], "keys moved", shown, original)

    def items(self, header, shown, original, is_short, keys=None, shown_keys=None):
        """Returns the positions of the items that are shown."""

        def check(element, item):
            if header and isinstance(element, list) and self.is_row(header, element, item):
                self.row(header, element, item)
            else:
                self.value(element, item, is_short or bool(header))

        if shown and (gaps := self.gaps(shown[-1])):
            lines = shown[:-1]
            require(len(lines) + int(gaps[1]) == len(original), "wrong count", shown, original)
            if keys:
                places = latest = [keys.index(key) for key in shown_keys[:-1]]
                require(places == sorted(set(places)), "keys moved", shown, original)
            else:
                places = _align(lines, original, check)
                backwards = _align(lines[::-1], original[::-1], check)
                latest = [len(original) - 1 - at for at in reversed(backwards)]
            runs = sum(b - a > 1 for a, b in pairwise([-1, *places, len(original)]))
            require(places != latest or runs == int(gaps[2]), "wrong gaps", shown, runs)
        else:
            lines = [element for element in shown if not self.gap(element)]
            places = latest = self.places(shown, original, keys)
        rows = whole = 0
        for element, at in zip(lines, places, strict=True):
            check(element, original[at])
            if header and isinstance(element, list) and self.is_row(header, element, original[at]):
                rows += not isinstance(element[-1] if element else None, dict)
                whole += element == [{"[]": original[at]}]
            else:
                whole += restore(element, self.mark) == original[at]
        if header:
            seen = statements.Seen(places, latest, rows, whole)
            statements.check_header(header, self.mark, seen, original, keys)
            self.same(header, original)
            if header[self.mark].endswith("all complete"):
                restored = restore([header, *shown], self.mark)
                require(restored == original, "items are not complete", shown, original)
        return places

    def places(self, shown, original, keys):
        """Where each item stands, if each gap has a marker."""
        at, places = 0, []
        for element in shown:
            gap = self.gap(element)
            end = at + (int(gap[1]) if gap else 1)
            if not gap:
                places.append(at)
            elif gap[2]:
                statements.check_ids(gap[2], range(at, end), original, keys)
            at = end
        require(at == len(original), "items are neither shown nor counted", shown, original)
        return places

    def is_row(self, header, array, item):
        """Whether an array that stands for `item` is to be read by the header's columns."""
        if array and isinstance(array[-1], dict) and list(array[-1]) == ["[]"]:
            return True
        # An item that is a list of objects shows their keys, so it does not look like a row.
        if array and isinstance(array[0], dict) and holds(self.value, array, item, True):
            return False
        return isinstance(item, dict) or ("columns" in header and item != [])

    def row(self, header, cells, item):
        """A cell for each of the first columns, and perhaps more of the item under its own keys."""
        columns, parts, sentence = header.get("columns", []), fields(item), header[self.mark]
        if cells and isinstance(cells[-1], dict) and not sentence.endswith("all complete"):
            *cells, more = cells
            if more:
                self.value(more["[]"] if isinstance(item, list) else more, item, True)
        may_stop = "a row may stop early" in sentence or not cells
        fits = len(cells) <= len(columns) if may_stop else len(cells) == len(columns)
        require(fits, "a row does not match its header", cells, header)
        for column, cell in zip(columns, cells, strict=False):
            self.cell(column, cell, parts[column])

    def cell(self, column, cell, values):
        """A column through a nested list has a list of values, unless there is just one."""
        if not values or cell == ABSENT:
            require(not values and cell == ABSENT, f"column {column!r}", cell, values)
        elif len(values) == 1:
            self.value(cell, values[0], True)
        elif "[]" in column or not any(holds(self.value, cell, v, True) for v in values):
            self.value(cell, values, True)

    def same(self, header, original):
        for column, cell in header.get("same", {}).items():
            for parts in map(fields, original):
                require(parts.get(column), f"not every item has {column!r}", header, parts)
                self.cell(column, cell, parts[column][: 1 if "[]" in column else None])


def _align(lines, items, check):
    """The earliest positions, in order, of the items for which `lines` can stand."""
    waiting, places = iter(enumerate(items)), []
    for line in lines:
        place = next((at for at, item in waiting if holds(check, line, item)), None)
        require(place is not None, "no item is left that this could be", line, items)
        places.append(place)
    return places


def restore(shown, mark="…"):
    """The value for which lossless output stands. Whatever else it is given stays unequal."""
    if not isinstance(shown, list | dict):
        return shown
    is_keyed = isinstance(shown, dict)
    members = dict(shown if is_keyed else enumerate(shown))
    header = members.get(mark if is_keyed else 0)
    if Reader(mark).is_header(header) and header[mark].endswith("all complete"):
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
