"""Recognise the calls whose results an agent edits from: file reads and diffs.

These lists decide what a request looks like after trimming, so a change to them is a change of
FORMAT_VERSION.
"""

import re
import shlex
from collections.abc import Iterator, Mapping

READ_BACK_TOOL = "read_back"

# Gateways and MCP clients join a server's name to a tool's with one of these.
_PREFIX_END = re.compile(r"__+|[./:]")
_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])")

# One common word counts only as the whole name: `mark_as_read` reads no file.
_READ_TOOLS = frozenset({"read", "view", "cat", "readfile"})
# These say enough to count after any prefix, even one joined by a single "_" or "-".
_READ_TOOL_ENDINGS = (
    "_diff",
    "_file_read",
    "_fs_read",
    "_get_file_content",
    "_get_file_contents",
    "_git_diff_staged",
    "_git_diff_unstaged",
    "_git_show",
    "_notebook_read",
    "_open_file",
    "_read_file",
    "_read_files",
    "_read_many_files",
    "_read_multiple_files",
    "_read_text_file",
    "_str_replace_based_edit_tool",
    "_str_replace_editor",
    "_text_editor",
    "_view_file",
)

_COMMAND_KEYS = ("command", "cmd", "commands")
_MAX_COMMAND_CHARS = 4096
_SHELLS = frozenset({"sh", "bash", "zsh", "dash"})
_READERS = frozenset({"cat", "head", "nl"})
# These may accompany a reader without making its output something else.
_COMPANIONS = frozenset({"cd", "echo", "tail", "true"})
_GIT_OPTIONS_WITH_VALUE = frozenset({"-C", "-c", "--git-dir", "--work-tree"})
_MAY_READ = re.compile(r"\b(?:cat|head|nl|sed|git)\b")
_STDERR_REDIRECT = re.compile(r"2>\s*(?:&1|/dev/null)")
# A comment or a line continuation. The group is text in which neither can begin.
_NO_WORD = re.compile(r"""\\\n|('[^']*'|"(?:[^"\\]|\\.)*"|\\.)|(?<!\S)#.*""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SED_QUIET = re.compile(r"-[Eer]*n[Eer]*|--quiet")
_SEPARATORS = "|&;\n"
_REDIRECTS_AND_GROUPS = "<>()"


def bare_names(name: str) -> list[str]:
    """Return a tool's name, then what is left of it after each prefix."""
    return [name, *(name[prefix.end() :] for prefix in _PREFIX_END.finditer(name))]


def is_read_back(name: str) -> bool:
    return _words(name).endswith(f"_{READ_BACK_TOOL}")


def is_read_tool(name: str) -> bool:
    return bare_names(name)[-1].lower() in _READ_TOOLS or _words(name).endswith(_READ_TOOL_ENDINGS)


def runs_plain_read(arguments: object) -> bool:
    """Tell whether parsed arguments hold a shell command that only prints files or a diff."""
    script = _script(arguments)
    if len(script) > _MAX_COMMAND_CHARS or not _MAY_READ.search(script):
        return False
    try:
        commands = [words for words in _commands(script) if words[0] not in _COMPANIONS]
    except ValueError:
        return False
    return bool(commands) and all(map(_is_reader, commands))


def _words(name: str) -> str:
    return "_" + _WORD_BREAK.sub("_", name).lower()


def _script(arguments: object) -> str:
    if not isinstance(arguments, Mapping):
        return arguments if isinstance(arguments, str) else ""
    for key in _COMMAND_KEYS:
        value = arguments.get(key)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return "\n".join(value) if key == "commands" else shlex.join(value)
    return ""


def _commands(script: str) -> Iterator[list[str]]:
    """Split a script into simple commands. Raise ValueError if it is more than that."""
    lexer = shlex.shlex(
        _STDERR_REDIRECT.sub("", _NO_WORD.sub(r"\1", script)) + "\n",
        posix=True,
        punctuation_chars=_SEPARATORS + _REDIRECTS_AND_GROUPS,
    )
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    words: list[str] = []
    for token in lexer:
        if not token or token.strip(_SEPARATORS + _REDIRECTS_AND_GROUPS):
            if words or not _ASSIGNMENT.match(token):
                words.append(token)
        elif token.strip(_SEPARATORS):
            raise ValueError("redirection or subshell")
        elif words:
            yield [words[0].rpartition("/")[2], *words[1:]]
            words = []


def _is_reader(words: list[str]) -> bool:
    program, *rest = words
    if program in _SHELLS:
        return len(rest) == 2 and rest[0].endswith("c") and runs_plain_read(rest[1])
    if program == "sed":
        return any(map(_SED_QUIET.fullmatch, rest))
    if program == "git":
        while rest and rest[0].startswith("-"):
            rest = rest[2 if rest[0] in _GIT_OPTIONS_WITH_VALUE else 1 :]
        return rest[:1] in (["diff"], ["show"])
    return program in _READERS
