"""The providers' request formats, one module each.

A format is not detected: a guess could change as a conversation grows. Their calls and results
have shapes that cannot be confused, so each is read wherever it is found.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from . import gemini, items, messages
from .call import ToolResult
from .payload import Path, members_of
from .raw_value import is_text
from .shape import at, objects
from .thinking import asks_for_thinking
from .transcript import Transcript

# Tells a transcript of some items of a history, given with their indexes and the history's path.
Reader = Callable[[Iterable[tuple[int, dict[str, Any]]], Path, Transcript], None]

# Where a body may hold a history, and what reads it. "*" stands for each item of a list.
HISTORIES: dict[tuple[str, ...], Reader] = {
    ("messages",): messages.read,
    ("requests", "*", "params", "messages"): messages.read,  # Anthropic's batches
    ("input", "converse", "messages"): messages.read,  # Bedrock's token count
    ("input",): items.read,
    ("inputs",): items.read,  # Mistral Conversations
    ("contents",): gemini.read,
    ("request", "contents"): gemini.read,  # Gemini CLI with a Google login
    ("generateContentRequest", "contents"): gemini.read,  # Gemini's token count
    ("generate_content_request", "contents"): gemini.read,
}


class History(NamedTuple):
    """One conversation of a request: where it lies, and its results by model step."""

    path: Path
    steps: list[list[ToolResult]]


def find_histories(body: object) -> list[History]:
    """Return a request's conversations. A batch has many, and an unknown format has none."""
    histories = []
    for pattern, read in HISTORIES.items():
        if not isinstance(body, dict) or pattern[0] not in body:
            continue
        for history, path in _follow(body, pattern, ()):
            if _is_history(history) or (read is items.read and is_text(history)):
                transcript = Transcript(thinks=asks_for_thinking(at(body, path[:-1])))
                read(objects(history), path, transcript)
                histories.append(History(path, transcript.steps))
    return histories


def find_steps(body: object) -> list[list[ToolResult]] | None:
    """Return a request's tool results, grouped by model step, or None for an unknown format."""
    histories = find_histories(body)
    return [step for history in histories for step in history.steps] if histories else None


def _follow(value: Any, pattern: tuple[str, ...], path: Path) -> Iterator[tuple[Any, Path]]:
    if not pattern:
        yield value, path
    elif pattern[0] == "*" and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _follow(item, pattern[1:], (*path, index))
    elif isinstance(value, dict) and pattern[0] in value:
        yield from _follow(value[pattern[0]], pattern[1:], (*path, pattern[0]))


def _is_history(value: object) -> bool:
    return isinstance(value, list) and (not value or any(members_of(v) is not None for v in value))
