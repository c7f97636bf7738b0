"""Finds what each line stands under: its command, its record, its section or its parent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from snugjson._pure.lines.entry import Entry
from snugjson._pure.lines.form import Form, path_of
from snugjson._pure.lines.kinds import Kinds
from snugjson._pure.lines.marks import Role
from snugjson._pure.lines.shape import Kind
from snugjson._pure.rules import kinds as rules

# The styles of title that are no form of a single line.
_COMMAND, _EXAMPLE, _RECORD = range(Form.PLAIN + 1, Form.PLAIN + 4)
# A line above a row of marks has this style, plus the kind of that row.
_UNDERLINED = _RECORD + 1
_SHORTEST_UNDERLINE = 3
# An underline is as long as its title, or as this.
_LONG_UNDERLINE = 10


def set_headings(entries: list[Entry], kinds: Kinds, is_log: bool) -> list[tuple[int, int]]:
    """Gives each entry its heading. Returns the entries that open a part, each after its depth.

    A title holds until the next of its style, so the style that comes first is the outer one.
    Under the last title, lines nest by their indentation.
    """
    opener = None if is_log else _record_opener(entries, kinds)
    titles: list[tuple[int, int]] = []
    parents: list[int] = []
    openings: dict[int, int] = {}
    # A fence that is never closed would hide all later titles.
    has_fences = not is_log and sum(entry.form is Form.FENCE for entry in entries) % 2 == 0
    is_fenced = False
    for at, entry in enumerate(entries):
        # No heading holds past lines that were not read.
        if at and entries[at - 1].number + 1 < entry.number:
            titles, parents = [], []
        is_fenced ^= has_fences and entry.form is Form.FENCE
        is_record = not entry.indent and kinds.groups[entry.kind].shape.families[0] == opener
        style = None if is_fenced else _RECORD if is_record else _style(entries, at, is_log)
        if style is not None:
            ended = (n for n, (other, _) in enumerate(titles) if _ends(style, other))
            del titles[next(ended, len(titles)) :]
            parents = []
        while entry.length and parents and entries[parents[-1]].indent >= entry.indent:
            parents.pop()
        entry.heading = parents[-1] if parents else titles[-1][1] if titles else None
        entry.depth = len(titles) + len(parents)
        if style is not None:
            if style != Form.HUNK:
                openings[at] = len(titles)
            titles.append((style, at))
        elif entry.length and not (titles and titles[-1][0] == Form.HUNK):
            if len(parents) == 1 and entries[parents[0]].form is not Form.BREAK:
                openings[parents[0]] = len(titles)
            parents.append(at)
    return [(depth, at) for at, depth in openings.items()]


def _is_underlined(entries: list[Entry], at: int) -> bool:
    """Whether a line opens a paragraph above a row of marks, perhaps with the same row over it."""
    if at + 1 == len(entries):
        return False
    title, under = entries[at : at + 2]
    start = at - (at > 0 and entries[at - 1].kind == under.kind)
    return (
        under.form is Form.BREAK
        and title.form not in (Form.FENCE, Form.BREAK)
        and not (title.indent or under.indent)
        and under.length >= min(max(title.length, _SHORTEST_UNDERLINE), _LONG_UNDERLINE)
        and (start == 0 or not entries[start - 1].length)
    )


def _style(entries: list[Entry], at: int, is_log: bool) -> int | None:
    """The style of the title at `at`, if it is one."""
    entry = entries[at]
    form, follows_break = entry.form, at == 0 or entries[at - 1].form is Form.BREAK
    if form is Form.JOB:
        return form
    if entry.marks.role is Role.COMMAND:
        return _COMMAND if is_log else _EXAMPLE
    if not is_log and form > Form.HUNK and _is_underlined(entries, at):
        return _UNDERLINED + entries[at + 1].kind
    if form <= Form.TITLE_4:
        # The same mark opens a comment.
        return None if is_log or (form is Form.TITLE_1 and not follows_break) else form
    if form is Form.PATH:
        # A search can print each file's name once, above its hits.
        is_above_hits = at + 1 < len(entries) and entries[at + 1].form is Form.PLAIN
        return Form.FOLDER if follows_break and is_above_hits and not is_log else None
    if form in (Form.NUMBERED, Form.FOLDER):
        return form if follows_break or not is_log else None
    return form if form < Form.FOLDER else None


def _ends(style: int, other: int) -> bool:
    """Whether a title of `style` ends the part under one of the `other` style."""
    if style in (Form.JOB, _COMMAND):
        return style == Form.JOB or other != Form.JOB
    return style == other or style < other <= Form.TITLE_4


def _record_opener(entries: list[Entry], kinds: Kinds) -> Kind | None:
    """The family of the lines that open records, such as `commit 4f1c` or `Package: zlib`.

    It is the first whose lines nearly all open a paragraph of several lines, or open two lines as
    the text does.
    """
    families = [kinds.groups[entry.kind].shape.families[0] for entry in entries]
    totals: Counter[Kind] = Counter()
    openers: Counter[Kind] = Counter()
    for at, entry in enumerate(entries[:-1]):
        if (
            entry.form is Form.PLAIN
            and not entry.indent
            and kinds.groups[entry.kind].shape.word_count
        ):
            follows_break = at == 0 or entries[at - 1].form is Form.BREAK
            is_like_start = families[at] == families[0] != families[at + 1] == families[1]
            has_body = entries[at + 1].form is not Form.BREAK
            totals[families[at]] += 1
            openers[families[at]] += (follows_break or is_like_start) and has_body
    for family, count in openers.items():
        least = 2 if family == families[0] else rules.RECORD_COUNT
        if count >= least and count * 100 >= totals[family] * rules.RECORD_PERCENT:
            return family
    return None


def path_openings(entries: list[Entry], head: Callable[[int], bytes]) -> list[tuple[int, int]]:
    """The first line of each file of a search and each folder of a listing, after its depth.

    A path is as deep as the folder in which it parts from the one before it.
    """
    parts: dict[bytes, tuple[int, int]] = {}
    last = b""
    for at, entry in enumerate(entries):
        if Form.FOLDER <= entry.form <= Form.HIT:
            path = path_of(head(at))
            path = path[: path.rfind(b"/") + 1] if entry.form is Form.PATH else path
            if path and path != last:
                shared = takewhile(lambda pair: pair[0] == pair[1], zip(path, last, strict=False))
                parts.setdefault(path, (sum(byte == ord("/") for byte, _ in shared), at))
                last = path
    return list(parts.values())
