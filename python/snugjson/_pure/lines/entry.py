"""What is known of one line that was read."""

from __future__ import annotations

from dataclasses import dataclass

from snugjson._pure.lines.clean import Prefix
from snugjson._pure.lines.form import Form
from snugjson._pure.lines.line import Line
from snugjson._pure.lines.marks import Marks


@dataclass(slots=True)
class Entry:
    line: Line
    # How many lines come before it.
    number: int
    prefix: Prefix
    # The length of what follows the prefix once it is clean, less the blanks at its end.
    length: int
    marks: Marks
    form: Form
    indent: int
    # Its place among the kinds.
    kind: int
    # It has a number that is far from those of its kind.
    is_odd: bool = False
    # It is more of the same in a log: a pass, progress, or of a common kind.
    is_routine: bool = False
    # The entry that it stands under.
    heading: int | None = None
    # How many it stands under.
    depth: int = 0
