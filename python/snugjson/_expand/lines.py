"""The lines of a text as items with one field, and a page of those that were chosen."""

import json
from collections.abc import Sequence
from typing import Any

from .._api.engine import Engine
from .._api.tighten import tighten
from .._records import NoPageError
from .wording import counted

# Of a line with more characters than this, a page shows the passage of the phrase that was sought.
_LONGEST_LINE = 1000
_PASSAGE = 300
# Few texts have more characters in a token.
CHARS_PER_TOKEN = 8


class Lines:
    def __init__(self, engine: Engine, text: str) -> None:
        self._engine = engine
        self._lines = [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]
        listed = json.dumps(self._lines if text else [], ensure_ascii=False)
        self.target: Any = engine.open(listed, "", False)

    def page(self, positions: Sequence[int], offset: int, left: int, note: str, sought: str) -> str:
        """The first of `positions` with their numbers. `left` lines are still to come in all."""

        def draft(room: int) -> str | None:
            rows: list[str] = []
            for position in positions:
                line = self._lines[position]
                longest = _LONGEST_LINE if rows else min(_LONGEST_LINE, room)
                if len(line) > longest:
                    line = _passage(line, sought, min(longest, _PASSAGE))
                room -= len(row := f"{position + 1}: {line}\n")
                if rows and room < 0:
                    break
                rows.append(row)
            more = f"; {left - len(rows)} more not shown; next offset={offset + len(rows)}"
            return f"{''.join(rows)}… [{note}{more * (left > len(rows))}]"

        options = self._engine.options
        room = options.budget * (CHARS_PER_TOKEN if options.unit == "tokens" else 1)
        if (page := tighten(draft, self._engine.size, options.budget, room=room)) is None:
            raise NoPageError(note)
        return page


def _passage(line: str, sought: str, length: int) -> str:
    found = max(line.lower().find(sought.lower()), 0)
    start = max(min(found - max(length - len(sought), 0) // 2, len(line) - length), 0)
    shown = "…" * (start > 0) + line[start : start + length] + "…" * (start + length < len(line))
    return f"{shown} [{counted(len(line) - length, 'char')} not shown]"
