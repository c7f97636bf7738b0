"""Tell what a person typed from what their client added to the message.

Clients move and reword their additions from one request to the next. Without them, a message
reads the same every time, and so do the results that are ranked by it. The marks decide what a
request looks like after trimming, so a change to them is a change of FORMAT_VERSION.
"""

import re
from collections.abc import Iterator

from .payload import is_text_block, members_of
from .raw_value import is_text, opened

# An element with one of these tags is the client's, with all that is in it.
_TAGS = (
    # Claude Code and opencode
    *("system-reminder", "task-notification", "ide_opened_file", "ide_selection"),
    *("command-name", "command-message", "bash-input", "bash-stdout", "bash-stderr"),
    *("local-command-caveat", "local-command-stdout", "local-command-stderr"),
    # Codex
    *("environment_context", "user_instructions", "skill", "turn_aborted"),
    *("user_shell_command", "subagent_notification"),
    # Gemini CLI
    *("session_context", "hook_context", "state_snapshot"),
)
# A text that opens with one of these is the client's to its end.
_OPENINGS = (
    "Base directory for this skill:",
    "This session is being continued from",
    "# AGENTS.md instructions for",
    "Another language model started to solve",
    "Here is the user's editor context",
)
# Lines that a client sends in the person's name.
_STOCK_LINES = (
    "[Request interrupted by user]",
    "[Request interrupted by user for tool use]",
    "Please continue.",
)
# A client frames what was typed during a turn, or after a slash command. By the start of each
# frame: the ways in which it may end.
_FRAMES = {
    "The user sent a new message while you were working:": (
        "\n\nIMPORTANT: After completing",
        "\n\nThis is how Claude Code",
    ),
    "The user sent the following message:": ("\nPlease address this message",),
    "<command-args>": ("</command-args>",),
}

_FRAME_STARTS = tuple(_FRAMES)
_START_TAG = re.compile(f"<({'|'.join(_TAGS)})>")


def typed_words(content: object) -> str | None:
    """Return what the person typed in a user message, or None if all of it is the client's.

    Args:
        content: A string, or a list of strings and content blocks. Only text is read.
    """
    pieces = (piece for text in texts_in(content) for piece in _typed_pieces(text))
    return "\n".join(filter(None, pieces)) or None


def texts_in(content: object) -> Iterator[str]:
    """Yield the texts of a message's content."""
    for block in content if isinstance(content, list) else [content]:
        members = members_of(block)
        text = members["text"] if members and is_text_block(members) else block
        if is_text(text):
            yield opened(text)


def _typed_pieces(text: str) -> Iterator[str]:
    for piece, is_tagged in _split_at_elements(text):
        if piece.startswith(_FRAME_STARTS):
            yield _unframed(piece)
        elif is_tagged:
            continue
        elif piece.startswith(_OPENINGS):
            return
        else:
            first_line, _, rest = piece.partition("\n")
            yield rest.lstrip() if first_line in _STOCK_LINES else piece


def _split_at_elements(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the stripped pieces of a text, each with whether it is inside a client's element."""
    done = 0
    # Looking for the end of such a tag at each of its starts would take quadratic time.
    never_closed: set[str] = set()
    for tag in _START_TAG.finditer(text):
        if tag.start() < done or tag[1] in never_closed:
            continue
        end_tag = f"</{tag[1]}>"
        end = text.find(end_tag, tag.end())
        if end < 0:
            never_closed.add(tag[1])
            continue
        yield text[done : tag.start()].strip(), False
        yield text[tag.end() : end].strip(), True
        done = end + len(end_tag)
    yield text[done:].strip(), False


def _unframed(piece: str) -> str:
    start = next(filter(piece.startswith, _FRAME_STARTS))
    end = max(map(piece.rfind, _FRAMES[start]))
    return piece[len(start) : end if end >= 0 else None].strip()
