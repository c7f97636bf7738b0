"""Tells from an input's first lines which readers are worth trying. Most logs get no further."""

import re
from importlib import import_module

from .form import Form

# How many characters of an input are looked at.
HEAD = 4096
# How many lines may stand above a table's header.
TITLE_LINES = 12

# What a tool prints before its payload: an HTTP response's head, or a few lines that are not code.
_PREAMBLE = r"""(?:HTTP/\d.*+\n(?:[\w-]++:.*+\n)*+|(?:[\w$][^\n<{'"=]{0,200}+\n\s*+){0,3}?)\s*+"""
_PAGE = r"(?i:<!doctype\s++html|<html[\s>])"
_PART_OF_A_PAGE = (
    r"<(?i:head|body|main|article|section|div|table|[ou]l|h[1-6]|p|nav|header|meta|title)[\s>]"
)
_PROLOG = r"(?:<\?xml[^>]*+>\s*+)?(?:<!--(?s:.*?)-->\s*+)*+"
# A quote of Python's own, a tuple, or a class. JSON opens with none of them.
_REPR = (
    r"(?:[\[{]\s*+)++(?:[bu]?'|\(|<\w|[\w.]++\(|(?:-?\d++|None|True|False)[:,] [^\n\"]*?['(])"
    r"|\{-?\d++: |\((?:[\[{(']|\d++, )|b?'[\[{]"
    r"|(?:[A-Z]\w*+|defaultdict|deque|dict_[a-z]++|namespace)\((?:\w++=|[\[{<])"
)
# The group that matches names the reader, and starts where its payload does.
OPENING = re.compile(
    rf"{_PREAMBLE}(?:(?P<html>{_PROLOG}{_PAGE})|(?P<xml><\?xml\s)"
    rf"|(?:[A-Za-z ]{{1,40}}+: )?(?P<python>{_REPR}))"
)
_BARE_OPENING = re.compile(
    rf"\s*+(?:(?P<markup>{_PROLOG}{_PART_OF_A_PAGE})|(?P<xml><[A-Za-z_!])"
    r"""|(?P<python>\w++=(?:None |True |False |-?[\d.]++ |['\[{<]|[\w.]++\())"""
    r"""|(?P<escaped>"?[\[{](?:[\[{\s]|\\++[nrt])*+\\++")"""
    r"""|(?P<json>[\[{]\s*+["\[{\]}])"""
    r"|(?:#.*+\s++)*+(?P<yaml>---\s|%YAML|(?:- ++)?[\w\"'$/][^\n:]{0,60}+:"
    r"""(?!\s*+[\[{][\s{]*+")(?:\r?\n| \S)))"""
)
_CELL = r"[^\n\t,;|={}]{0,80}+"
_HEADER = re.compile(
    rf"(?:.*+\n){{0,{TITLE_LINES}}}?(?:"
    rf"(?P<delimited>[^\n\t,;|={{}}:]{{0,80}}+([\t,;|])(?:.{{0,80}}?\2)??{_CELL}(?:\2|\r?\n))"
    r"|(?P<aligned>[ ]*+[^\s:=]++(?:[ ][^\s:=]++){0,3}+[ ]{2,}+[^\W\d]))"
)
_RULE_WITH_BARS = re.compile(r"\n[ |+:├┡╞╠]*+[-=─━═]++[ :]*+[|+┼╇╪╬]")
_RULE_WITH_GAPS = re.compile(r"\n *+(?:\+\+\+-=|[-=─]{2,}+ ++[-=─]{2})")
_READERS = {"markup": ["html", "xml"], "escaped": ["escaped"], "json": []}


def suspects(head: str) -> list[str]:
    """The modules of the readers to try, in order."""
    opening = OPENING.match(head) or _BARE_OPENING.match(head)
    kind = opening.lastgroup if opening else None
    if kind and kind != "yaml":
        return _READERS.get(kind, [kind])
    found = [kind] if kind else []
    if _RULE_WITH_BARS.search(head):
        found.append("barred")
    if _HEADER.match(head):
        found += ["delimited", "aligned"]
    elif _RULE_WITH_GAPS.search(head):
        found.append("aligned")
    return found


def read_with(readers: list[str], text: str) -> Form | None:
    """The form from the first reader that takes `text`. Each is imported when first needed."""
    for name in readers:
        form: Form | None = import_module(f"{__package__}.{name}").read(text)
        if form:
            return form
    return None


def payload_start(text: str) -> int:
    """Where markup or a repr starts, after what the tool printed before it."""
    opening = OPENING.match(text, 0, HEAD)
    return opening.start(opening.lastgroup or 0) if opening else len(text) - len(text.lstrip())
