"""A page's text while it is being written, and how that becomes its lines.

In a draft a line break ends a line, empty lines do not count, and a run of spaces counts as one.
Control characters, which a page's own text loses, stand for what must outlast that.
"""

import re

from ..form import chunks

KEPT_SPACE, _KEPT_TAB = "\x01", "\x02"
# Shows as nothing, but keeps its line or its cell from being empty.
KEPT_ROOM = "\x03"
_LINK, _TARGET, _END_OF_LINK = "\x04", "\x05", "\x06"
_AS_SHOWN = {
    KEPT_SPACE: " ",
    _KEPT_TAB: "\t",
    KEPT_ROOM: "",
    _LINK: "[",
    _TARGET: "](",
    _END_OF_LINK: ")",
}
_FLOWING = dict.fromkeys([*range(0x20), 0x7F], " ")
_PREFORMATTED = _FLOWING | {ord(" "): KEPT_SPACE, ord("\t"): _KEPT_TAB, ord("\n"): f"{KEPT_ROOM}\n"}
_LINK_MARKS = re.compile(f"{_LINK}|{_TARGET}[^{_END_OF_LINK}]*+{_END_OF_LINK}")
_BEFORE_A_LABEL = re.compile(f"{_END_OF_LINK}(?=[{_LINK}0-9A-Za-z])")
_LINE_BREAK = re.compile("\n")
_SPACES = re.compile("  +")
# What opens a line, and then its text.
_LINE = re.compile(f"(?m)^( *+{KEPT_SPACE}*+(?:(?:#++|[->]|[0-9]++\\.) )*+)(.*[^ \n{KEPT_ROOM}])")


def flowing(text: str) -> str:
    # Line breaks are nearly always the only ones, and `translate` is slow.
    text = text.replace("\n", " ")
    return text if text.isprintable() else text.translate(_FLOWING)


def preformatted(text: str) -> str:
    return text.translate(_PREFORMATTED)


def on_one_line(draft: str) -> str:
    return draft.replace(KEPT_ROOM, "").replace("\n", " ").strip()


def link(label: str, target: str) -> str:
    return f"{_LINK}{label}{_TARGET}{target}{_END_OF_LINK}"


def without_links(draft: str) -> str:
    """Only the labels, with a space between those that a menu's styles set apart."""
    spaced = (_BEFORE_A_LABEL.sub(f"{_END_OF_LINK} ", it) for it in chunks(draft, _LINE_BREAK))
    return "".join([_LINK_MARKS.sub("", chunk) for chunk in spaced])


def marked(draft: str, before: str, after: str) -> str:
    """Each line gets its own marks, since it may be shown without the others."""

    def mark(line: re.Match[str]) -> str:
        return f"{line[1]}{before}{line[2]}{after}"

    return "".join([_LINE.sub(mark, chunk) for chunk in chunks(draft, _LINE_BREAK)])


def as_shown(draft: str) -> str:
    """The lines, each with its line break."""
    parts = []
    for chunk in chunks(draft, _LINE_BREAK):
        lines = map(str.strip, _SPACES.sub(" ", chunk).split("\n"))
        part = "\n".join([*filter(None, lines), ""])
        for sign, meaning in _AS_SHOWN.items():
            part = part.replace(sign, meaning)
        parts.append(part)
    return "".join(parts)
