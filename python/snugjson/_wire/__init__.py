"""The providers' request formats, one module each.

A format is not detected: a guess could change as a conversation grows. Their results have shapes
that cannot be confused, so every format whose history a body has gets to read it.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from . import anthropic, chat, converse, gemini, responses
from .call import ToolResult
from .payload import Path

_FORMATS = (chat, responses, anthropic, gemini, converse)


def find_steps(body: object) -> list[list[ToolResult]] | None:
    """Return a request's tool results, grouped by model step, or None for an unknown format."""
    histories = [
        (wire.read, history, path)
        for wire in _FORMATS
        for pattern in wire.HISTORIES
        for history, path in _follow(body, pattern, ())
        if _is_history(history) or (wire is responses and isinstance(history, str))
    ]
    if not histories:
        return None
    return [
        [result for result in step if result is not None]
        for read, history, path in histories
        for is_boundary, step in groupby(read(history, path), key=lambda result: result is None)
        if not is_boundary
    ]


def _follow(value: Any, pattern: tuple[str, ...], path: Path) -> Iterator[tuple[Any, Path]]:
    if not pattern:
        yield value, path
    elif pattern[0] == "*" and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _follow(item, pattern[1:], (*path, index))
    elif isinstance(value, dict) and pattern[0] in value:
        yield from _follow(value[pattern[0]], pattern[1:], (*path, pattern[0]))


def _is_history(value: object) -> bool:
    return isinstance(value, list) and (not value or any(isinstance(v, dict) for v in value))
