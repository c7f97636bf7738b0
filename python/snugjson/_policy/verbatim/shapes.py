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
