"""Tells from an input's first lines which readers are worth trying. Most logs get no further."""

import re

# How much of an input is looked at.
HEAD = 4096
# How many lines may stand above a table's header.
TITLE_LINES = 12

_DELIMITED = re.compile(rf"(?:.*+\n){{0,{TITLE_LINES}}}?[^\n,;|\t:=]{{0,80}}+[,;|\t]")


def suspects(head: str) -> list[str]:
    """The names of the readers' modules, in the order in which to try them."""
    return ["delimited"] if _DELIMITED.match(head) else []
