"""Tell a tool's output from the text that a client appended to it.

Clients put instructions there: a message that the person typed meanwhile, or a folder's rules. Any
web page can forge their marks, so they count only at the very end of a result.
"""

_MARKS = {
    "</system-reminder>": "<system-reminder>",
    "</hook_context>": "<hook_context>",
    "--- End Project Context ---": "--- Newly Discovered Project Context ---",
}


def split_appended(text: str) -> tuple[str, str]:
    """Return the tool's own output, and the marked blocks after it with the space before them."""
    start = len(text)
    while True:
        end = _before_space(text, start)
        closing = next((mark for mark in _MARKS if text.endswith(mark, 0, end)), None)
        opening = text.rfind(_MARKS[closing], 0, end) if closing else -1
        if opening < 0:
            return text[:start], text[start:]
        start = _before_space(text, opening)


def _before_space(text: str, end: int) -> int:
    while end and text[end - 1] in " \t\r\n":
        end -= 1
    return end
