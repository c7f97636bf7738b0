"""What a result is, as far as its own lines tell.

Each test asks what fills most of the text. So a page that quotes a diff is still a page.
"""

import json
import re

# A terminal's colour codes, which `git diff --color` puts before a line's first character.
_COLOUR = rb"(?:\x1b\[[\d;]*m)*+"
# The header of one file in a unified diff, and all its hunks.
_FILE_DIFF = re.compile(
    rb"^%b--- .*\n%b\+\+\+ .*\n%b@@+ -\d.*\n(?:%b(?:[-+ \\@].*|\r)?(?:\n|\Z))++" % ((_COLOUR,) * 4),
    re.MULTILINE,
)
# A line as `cat -n` or an editor tool numbers it.
_NUMBERED_LINE = re.compile(rb"^(?=[ \d]{6}\t| *\d+\xe2\x86\x92) *\d+.*\n?", re.MULTILINE)
# A line that is a path, or a match after its path or number, or a branch of a tree.
_LISTED_LINE = re.compile(
    rb"^(?:[\w./\\-]*[\w-][:-]\d+[:-].*|\d+[:-].*|[\w./\\-]+[./\\][\w-]+(?::.*)?\r?$"
    rb"|[-dl][-rwx]{9}.*|\xe2\x94.*)\n?",
    re.MULTILINE,
)
# A line's number, as any tool may put it before the line.
_LINE_NUMBER = re.compile(rb"^ *L?(\d{1,7}) ?[:|]", re.MULTILINE)
# Hunks and line numbers show this early or not at all, which spares other text a full search.
_FIRST_HUNK_BYTES = 8192
_FIRST_NUMBER_BYTES = 1024
# The last quote is optional, or text that was cut off in a string would take quadratic time.
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_OPENS_AS_JSON = re.compile(rb'\s*(?:\{\s*"|\[\s*[\[{"])')
# JSON or JSON Lines of records, an envelope around them in JSON or YAML, or a command's table.
_OPENS_AS_LIST = re.compile(
    rb"\s*\[\s*[\[{]|\{.*\}\r?\n\{"
    rb'|\s*\{[^\[{]{0,400}"(?:items|results|records|rows|data|value|entries)"\s*:\s*\[\s*\{'
    rb"|(?:\w+: .*\n){0,4}items:\r?\n *- "
    rb"|[A-Z]++(?: [A-Z]++)?(?:  ++[A-Z][A-Z()/%-]*+(?: [A-Z]++)?){2}"
)
_HOLDS_A_LIST = re.compile(rb"""\[\s*\{\s*["']""")
# An object with nothing but scalars before a long string.
_WRAPS_A_TEXT = re.compile(rb'\{(?:[^"\[{]|"(?:[^"\\]|\\.){0,200}+")*+"(?:[^"\\]|\\.){200}')
_FIRST_LIST_BYTES = 512
# A line that starts with a time or a level, perhaps after a bracket.
_LOG_LINE = re.compile(
    rb"^[\[(]?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} [ \d]\d |[IWEF]\d{4} )?\d\d:\d\d.*\n?"
    rb"|^[\[(]?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b.*\n?|^.* (?:PASSED|\.\.\. ok)\b.*\n?",
    re.MULTILINE,
)
# Source code is told from this much of its start.
_SOURCE_BYTES = 4096
_DECLARATION = re.compile(
    rb"\n[ \t]*(?:def|class|import|from \S+ import|return|function|export|const|let|var|fn|pub|use"
    rb"|func|package|public|private|static|#include|#define)[ \t]"
)
# An indented line, a comment, a closing bracket, an assignment, or a statement by its last mark.
_SOURCE_LINE = re.compile(rb"[ \t]+[^ \t\d]|[#@})\]]|/[/*]|[\w.]+ = |.*[;{(:]\r?\Z")
# What a compiler or a test runner writes around the source lines that it quotes.
_QUOTES_SOURCE = re.compile(
    rb"\n(?:E   |Traceback |={5,} \w| *File \"|[ \t]+at \S.*:\d"
    rb"|\S*(?:error|warning)[:\[]|\S+:\d+:| *\d+ \|)"
)
# A heading of Markdown or reStructuredText, a section of TOML or INI, or the opening of a block.
_STRUCTURE = re.compile(
    rb"\n(?:#{1,4} \S|```|[=~^-]{4,}\r?(?=\n)|\[[\w.\[\]\"' -]+\]\r?(?=\n)"
    rb"|[\w.#@][^\n{]*\{\r?(?=\n))"
)


def unwrapped(data: bytes) -> bytes:
    """Return the text that an object only wraps, as in {"output": "..."}, and all else as it is."""
    text = main_string(data) if _WRAPS_A_TEXT.match(data, 0, _FIRST_HUNK_BYTES) else None
    return data if text is None else text.encode(errors="replace")


def is_records(data: bytes) -> bool:
    """Tell JSON that is more than a wrapper around one text."""
    return bool(_OPENS_AS_JSON.match(data)) and main_string(data) is None


def is_list(data: bytes, *, or_holds_one: bool) -> bool:
    """Tell a list of records, and perhaps any object that has one near its start."""
    if _OPENS_AS_LIST.match(data):
        return True
    is_object = or_holds_one and data[:_FIRST_LIST_BYTES].lstrip().startswith(b"{")
    return is_object and bool(_HOLDS_A_LIST.search(data, 0, _FIRST_LIST_BYTES))


def is_log(text: bytes) -> bool:
    return _fills(_LOG_LINE, text)


def is_source(data: bytes) -> bool:
    """Tell a program's text by its first lines, whichever command printed it."""
    head = b"\n" + data[:_SOURCE_BYTES]
    declarations = len(_DECLARATION.findall(head))
    if declarations < 3 or _QUOTES_SOURCE.search(head):
        return False
    lines = [line for line in head.split(b"\n") if line.strip()]
    code = sum(bool(_SOURCE_LINE.match(line) or _DECLARATION.match(b"\n" + line)) for line in lines)
    return 4 * code >= 3 * len(lines)


def is_laid_out(data: bytes) -> bool:
    """Tell a document or a file of settings by its headings, sections or blocks."""
    head = b"\n" + data[:_SOURCE_BYTES]
    return len(_STRUCTURE.findall(head)) >= 2 and not (_QUOTES_SOURCE.search(head) or is_log(data))


def is_report(text: bytes) -> bool:
    """Tell what a tool says about a file from the file itself, if that is not JSON."""
    if is_records(text):
        return True
    # Matches and findings are numbered too, but only a file's numbers leave none out.
    numbers = list(map(int, _LINE_NUMBER.findall(text, 0, _SOURCE_BYTES)))
    if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    return bool(_QUOTES_SOURCE.search(text, 0, _SOURCE_BYTES)) or is_listing(text) or is_log(text)


def is_listing(text: bytes) -> bool:
    """Tell a list of paths or of a search's matches."""
    return _fills(_LISTED_LINE, text)


def main_string(data: bytes) -> str | None:
    """Return the string that takes more than half of a JSON text, if there is one."""
    for string in _JSON_STRING.finditer(data):
        if 2 * (string.end() - string.start()) > len(data):
            try:
                return str(json.loads(string[0]))
            except ValueError:
                break
        if 2 * string.start() > len(data):
            break
    return None


def is_file_or_diff(text: bytes) -> bool:
    """Tell a diff, or a file with numbered lines."""
    if b"@@ -" in text[:_FIRST_HUNK_BYTES] and _fills(_FILE_DIFF, text):
        return True
    is_numbered = _NUMBERED_LINE.search(text, 0, _FIRST_NUMBER_BYTES) is not None
    return is_numbered and _fills(_NUMBERED_LINE, text)


def _fills(pattern: re.Pattern[bytes], text: bytes) -> bool:
    return 2 * sum(found.end() - found.start() for found in pattern.finditer(text)) > len(text)
