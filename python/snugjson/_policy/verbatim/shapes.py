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
_ESCAPED_NUMBER = re.compile(rb"\\n *\d+(?:\\t|\xe2\x86\x92)")
# A line that is a path, or a match after its path or number, or a branch of a tree.
_LISTED_LINE = re.compile(
    rb"^(?:[\w./\\-]*[\w-][:-]\d+[:-].*|\d+[:-].*|[\w./\\-]+[./\\][\w-]+(?::.*)?\r?$"
    rb"|[-dl][-rwx]{9}.*|\xe2\x94.*)\n?",
    re.MULTILINE,
)
# Hunks and line numbers show this early or not at all, which spares other text a full search.
_FIRST_HUNK_BYTES = 8192
_FIRST_NUMBER_BYTES = 1024
# The last quote is optional, or text that was cut off in a string would take quadratic time.
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_OPENS_AS_JSON = re.compile(rb'\s*(?:\{\s*"|\[\s*[\[{"])')
# A list whose first item is an object or a list, at the top of a text or under an early key.
_OPENS_AS_LIST = re.compile(rb"\s*\[\s*[\[{]|\{.*\}\r?\n\{")
_HOLDS_A_LIST = re.compile(rb"""\[\s*\{\s*["']""")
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
    rb"\n(?:E   |Traceback |={5,} \w| *File \"|\s+at \S.*:\d"
    rb"|\S*(?:error|warning)[:\[]|\S+:\d+:| *\d+ \|)"
)
# A heading of Markdown or reStructuredText, a section of TOML or INI, or the opening of a block.
_STRUCTURE = re.compile(
    rb"\n(?:#{1,4} \S|```|[=~^-]{4,}\r?(?=\n)|\[[\w.\[\]\"' -]+\]\r?(?=\n)"
    rb"|[\w.#@][^\n{]*\{\r?(?=\n))"
)


def is_file_or_diff(data: bytes) -> bool:
    """Tell a diff or a file with numbered lines, also as the one large string of a JSON object."""
    if data.startswith(b"{"):
        # In a string, a line feed is an escape.
        head = data[:_FIRST_HUNK_BYTES]
        if b"\\n@@" not in head and not _ESCAPED_NUMBER.search(head, 0, _FIRST_NUMBER_BYTES):
            return False
        text = main_string(data)
        return text is not None and _is_file_or_diff(text.encode(errors="replace"))
    return _is_file_or_diff(data)


def is_records(data: bytes) -> bool:
    """Tell JSON that is more than a wrapper around one text."""
    return bool(_OPENS_AS_JSON.match(data)) and main_string(data) is None


def is_list(data: bytes, *, or_holds_one: bool) -> bool:
    """Tell a list of records in JSON or JSON Lines, and perhaps an object that opens on one."""
    if _OPENS_AS_LIST.match(data):
        return True
    is_object = or_holds_one and data[:_FIRST_LIST_BYTES].lstrip().startswith(b"{")
    return is_object and bool(_HOLDS_A_LIST.search(data, 0, _FIRST_LIST_BYTES))


def is_log(data: bytes) -> bool:
    text = main_string(data) if data.startswith(b"{") else None
    return _fills(_LOG_LINE, data if text is None else text.encode(errors="replace"))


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


def is_listing(data: bytes) -> bool:
    """Tell a list of paths or of a search's matches."""
    text = main_string(data) if data.startswith(b"{") else None
    return _fills(_LISTED_LINE, data if text is None else text.encode(errors="replace"))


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


def _is_file_or_diff(text: bytes) -> bool:
    if b"@@ -" in text[:_FIRST_HUNK_BYTES] and _fills(_FILE_DIFF, text):
        return True
    is_numbered = _NUMBERED_LINE.search(text, 0, _FIRST_NUMBER_BYTES) is not None
    return is_numbered and _fills(_NUMBERED_LINE, text)


def _fills(pattern: re.Pattern[bytes], text: bytes) -> bool:
    return 2 * sum(found.end() - found.start() for found in pattern.finditer(text)) > len(text)
