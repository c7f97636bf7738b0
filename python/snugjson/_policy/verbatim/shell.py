"""What a shell script prints, as far as its commands tell: POSIX shells, PowerShell and cmd."""

import re
from collections.abc import Iterator, Mapping
from enum import Flag, auto
from typing import TypeGuard

from .known import COMMANDS

COMMAND_KEYS = ("command", "cmd", "commands", "argv", "script", "CommandLine")

# A longer script is a program, and no plain read.
_MAX_SCRIPT_CHARS = 4096
_MAX_WRAPPERS = 8
# How much of a command the patterns see, which bounds their time.
_WORDS = 32
_WORD_CHARS = 128
_TOKEN = re.compile(
    r"""
      (?P<ignored> [ \t\r]+ | \\\r?\n | \#.* | 2>[ ]*(?:&1|/dev/null|\$null|nul)
                 | \)\[[\d.]+\] | (?<![<>$])\( | \) | <(?![<(])
                 # PowerShell: a slice, an assignment, the console's setup, a block for each line.
                 | \$\w+\[[^][]*\] | \$[\w:]+[ ]*=[ ]*(?:'[^']*'|"[^"]*"|\d+)?
                 | \[Console\]::[^;\n]*
                 | (?: (?<=%[ ]) | (?<=(?i:foreach-object)[ ]) ) \{ (?:[^{}]|\{[^{}]*\})* \} )
    | (?P<to_file> [1&]?>>?[ ]* (?!/dev/(?!null)) [\w./$~-]+ )
    | (?P<end> &&? | \|\| | [;\n] )
    | (?P<pipe> \| )
    | (?P<word> (?: '[^']*' | "(?:[^"\\]|\\[\s\S])*" | \$\([^()]*\) | \\. | [^\s'"\\|&;<>()] )+ )
    | (?P<unknown> [\s\S] )
    """,
    re.VERBOSE | re.ASCII,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*)\"""")
_AROUND_PROGRAM = re.compile(r"^[^=]*[/\\]|\.exe$")
_GIT_OPTIONS = re.compile(r"^git(?: (?:-[Cc]|--git-dir|--work-tree) \S+| -\S+)+")
# One that ends its script, so that no other command prints after it.
_HERE_DOCUMENT = re.compile(r"""<<-? ?['"]?(\w++)['"]?[ \t]*\n(.*)\n\s*\1\s*\Z""", re.DOTALL)
_READS_ALL = re.compile(
    r"\.read\b(?:\(\)|[ (]+['\"\\])|read_?(?:text|lines|file|all)\w*\(|file_get_contents\(",
    re.IGNORECASE | re.ASCII,
)
_COMPUTES = re.compile(
    r"\b(?:loads?|parse|findall|match|search|filter|count|len|sum|sorted|exec|eval|urlopen|popen)\("
    r"|\b(?:if|subprocess|replace|write_text|writeFileSync)\b|(?<!stdout)\.write\(",
    re.ASCII,
)


class Prints(Flag):
    """The kinds of output that a call gives. `LITTLE`, the empty set, is a few lines at most.

    `FILE` stands for all that is verbatim whatever it holds, a diff and a report among them.
    `OTHER` may turn out to be a file or a diff, and `DATA` keeps its budget even if it does.
    `PERHAPS_FILE` is taken for a file unless it is plainly something else. `DOCUMENT` is one that
    the model may write back, and `DOCUMENTS` is either that or a list of them. `UNKNOWN` is for a
    result of which nothing at all is known, and is taken for a file if it is laid out as one.
    `READ` is the file that the call names, and `PERHAPS_READ` is either that or a report on it.
    """

    LITTLE = 0
    FILE = auto()
    PROSE = auto()
    LISTING = auto()
    OTHER = auto()
    DATA = auto()
    PERHAPS_FILE = auto()
    UNKNOWN = auto()
    DOCUMENT = auto()
    DOCUMENTS = auto()
    READ = auto()
    PERHAPS_READ = auto()


def shell_prints(arguments: Mapping[str, object]) -> Prints:
    """Judge the script, the list of scripts or the list of words in a call's arguments."""
    for key in COMMAND_KEYS:
        value = arguments.get(key)
        if isinstance(value, str):
            words = arguments.get("args")
            return _command_prints([value, *words]) if _is_words(words) else script_prints(value)
        if _is_words(value):
            return script_prints("\n".join(value)) if key == "commands" else _command_prints(value)
    code = arguments.get("code")
    return Prints.PERHAPS_FILE if isinstance(code, str) and reads_a_file(code) else Prints.OTHER


def script_prints(script: str) -> Prints:
    if len(script) > _MAX_SCRIPT_CHARS:
        return Prints.OTHER
    prints = Prints.LITTLE
    try:
        for pipeline in _pipelines(script):
            prints |= _pipeline_prints(pipeline)
    except ValueError:
        document = _HERE_DOCUMENT.search(script)
        return Prints.PERHAPS_FILE if document and reads_a_file(document[2]) else Prints.OTHER
    return prints


def reads_a_file(program: str) -> bool:
    """Tell whether code in any language takes in all of a file, and is not seen to work on it."""
    program = program[:_MAX_SCRIPT_CHARS]
    return bool(_READS_ALL.search(program)) and not _COMPUTES.search(program)


def _is_words(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and bool(value) and all(isinstance(w, str) for w in value)


def _pipelines(script: str) -> Iterator[list[list[str]]]:
    """Yield each pipeline that prints, as its commands' words. Raise ValueError at other syntax."""
    pipeline: list[list[str]] = [[]]
    is_redirected = False
    for token in _TOKEN.finditer(script + "\n"):
        match token.lastgroup:
            case "word":
                word = token[0]
                is_quoted = "'" in word or '"' in word
                pipeline[-1].append(_QUOTED.sub(_unquoted, word) if is_quoted else word)
            case "pipe":
                pipeline.append([])
            case "to_file":
                is_redirected = True
            case "end" if pipeline[-1]:
                if not is_redirected:
                    yield pipeline
                pipeline, is_redirected = [[]], False
            case "unknown":
                raise ValueError("a here-document, a substitution or an open quote")


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[1] or (quoted[2] or "").replace('\\"', '"')


def _pipeline_prints(commands: list[list[str]]) -> Prints:
    if not all(commands):
        return Prints.OTHER
    # What comes before `xargs` only gives it names.
    start = max((at for at, words in enumerate(commands) if words[0] == "xargs"), default=0)
    first, *rest = commands[start:]
    prints = _command_prints(first)
    if not rest:
        return prints
    has_file = Prints.FILE in prints
    if has_file and all(_kind(_line(words), "reads", "filters") for words in rest):
        return prints
    if _kind(_line(rest[-1]), "ends"):
        return Prints.LITTLE
    return Prints.OTHER if has_file else prints


def _command_prints(words: list[str]) -> Prints:
    line = _line(words)
    for _ in range(_MAX_WRAPPERS):
        if not (wrapper := COMMANDS["wrappers"].match(line)):
            break
        words = words[len(wrapper[0].split()) :]
        if len(words) == 1 and " " in words[0]:
            return script_prints(words[0])
        if not words:
            return Prints.LITTLE
        line = _line(words)
    match _kind(line, "brief", "reads", "listings"):
        case "brief":
            return Prints.LITTLE
        case "reads":
            return Prints.FILE
        case "listings":
            return Prints.LISTING
    return Prints.PERHAPS_FILE if reads_a_file(words[-1]) else Prints.OTHER


def _kind(line: str, *kinds: str) -> str | None:
    """Return the first of these kinds of command that the line is."""
    line = _GIT_OPTIONS.sub("git", line)
    for kind in kinds:
        if COMMANDS[kind].match(line):
            return kind
    return None


def _line(words: list[str]) -> str:
    """Write a command for the patterns: its bare program, and one space between any two words."""
    first, *rest = ["".join(word[:_WORD_CHARS].split()) or "_" for word in words[:_WORDS]]
    return " ".join([_AROUND_PROGRAM.sub("", first) or "_", *rest])
