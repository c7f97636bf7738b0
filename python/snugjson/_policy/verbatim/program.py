"""What a JavaScript program prints, as far as its calls tell.

Codex reaches its tools this way: `const r = await tools.exec_command({cmd: "cat a.py"})`. The
result has one block for each `text(r.output)` that ran.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import reduce
from operator import or_

from .known import is_verbatim_tool
from .shell import Prints, script_prints

_MAX_PROGRAM_CHARS = 16384
# The last quote is optional, which keeps the time linear when it is missing.
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"?+|'(?:[^'\\\n]|\\.)*+'?+|`(?:[^`\\]|\\.)*+`?+)"""
_TOKEN = re.compile(
    rf"""
      (?P<string> {_STRING} ) | //.*
    | \b(?P<name> \w++ ) \s*+=\s*+ await \s++ (?=tools\.)
    | \[ (?P<names> [\w\s,]++ ) \] \s*+=\s*+ await \s++ Promise\.all\w*+ \(\s*+\[\s*+ (?=tools\.)
    | \btext\( (?= (?P<label> {_STRING}\) ) | (?P<printed> [^;\n)]{{0,200}} ) )
    | \btools\.(?P<tool> \w+ ) \s*\(\s* (?:
        \{{ (?:{_STRING}|[^{{}}"'`])*? (?P<runs> ["']?\b(?:cmd|command)\b["']? )
        (?: \s*:\s* (?P<script> {_STRING} ) )?
      )?
    """,
    re.VERBOSE | re.ASCII,
)
_VARIABLE = re.compile(r"(?<![\w.])\w+", re.ASCII)
_ESCAPE = re.compile(r"\\(.)")


def program_prints(program: str) -> list[Prints]:
    """Judge each `text(…)` if all can be traced to their calls, and otherwise each call."""
    if len(program) > _MAX_PROGRAM_CHARS:
        return []
    tokens = list(_TOKEN.finditer(program))
    calls = list(_calls(tokens))
    return (calls and _texts(tokens, calls)) or [prints for call in calls for prints in call]


def _calls(tokens: list[re.Match[str]]) -> Iterator[list[Prints]]:
    """Judge each call in the source. One in a loop has an entry for each command it may run."""
    # A command that is held in a variable is one of the strings with a space in them.
    loose = [token["string"] for token in tokens if " " in (token["string"] or "")]
    for call in (token for token in tokens if token["tool"]):
        if is_verbatim_tool(call["tool"]):
            yield [Prints.FILE]
        elif call["script"]:
            yield [_literal_prints(call["script"])]
        elif loose and (call["runs"] or call["tool"].endswith("_command")):
            yield list(map(_literal_prints, loose))
            loose = []
        else:
            yield [Prints.OTHER]


def _texts(tokens: list[re.Match[str]], calls: list[list[Prints]]) -> list[Prints]:
    """Judge each `text(…)` by the variables in it. Return nothing if one of them is not traced."""
    in_order = iter(calls)
    unassigned: deque[str] = deque()
    held: dict[str, Prints] = {}
    texts = []
    for token in tokens:
        if names := token["name"] or token["names"]:
            unassigned = deque(map(str.strip, names.split(",")))
        elif token["tool"]:
            prints = reduce(or_, next(in_order))
            if unassigned:
                held[unassigned.popleft()] = prints
        elif token["label"] and "${" not in token["label"]:
            texts.append(Prints.LITTLE)
        elif (printed := token["label"] or token["printed"]) is not None:
            sources = [held[name] for name in _VARIABLE.findall(printed) if name in held]
            if not sources:
                return []
            texts.append(reduce(or_, sources))
    return texts if any(texts) else []


def _literal_prints(literal: str) -> Prints:
    return script_prints(_ESCAPE.sub(lambda e: "\n" if e[1] == "n" else e[1], literal[1:-1]))
