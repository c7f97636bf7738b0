"""Tells a log from content, and finds the commands that failed."""

from __future__ import annotations

from collections import Counter
from enum import IntEnum

from snugjson._pure.lines.entry import Entry
from snugjson._pure.lines.form import Form
from snugjson._pure.lines.kinds import Kinds
from snugjson._pure.lines.marks import TICK, Alarm, Role
from snugjson._pure.rules import genre as rules


class Genre(IntEnum):
    # A log in which a command failed.
    FAILURE = 0
    LOG = 1
    # Paths, or a search's hits. They come sorted by name, and not by worth.
    LISTING = 2
    # All else: a page, a table, ranked results.
    CONTENT = 3

    @property
    def is_log(self) -> bool:
        return self <= Genre.LOG


def judge(entries: list[Entry], kinds: Kinds, is_terminal: bool) -> tuple[Genre, list[range]]:
    """The genre, and for a failure the entries of each command that failed."""
    filled = [entry for entry in entries if entry.length]
    roles = Counter(entry.marks.role for entry in filled)
    forms = Counter(entry.form for entry in filled)
    timed = sum(entry.prefix.end > 0 or entry.marks.role is Role.RECORD for entry in filled)
    progress = sum(
        entry.marks.role is Role.PROGRESS and kinds.groups[entry.kind].is_common for entry in filled
    )
    # Ticks with no summary are a list of checks, each of which may be wanted.
    passes = sum(it.marks.role is Role.PASS and it.marks.topic != TICK for it in filled)
    has_tests = roles[Role.SUMMARY] > 0 or passes >= rules.MANY_PASSES_COUNT
    calm = progress + roles[Role.PASS] * has_tests
    is_logged = is_terminal or timed * 2 > len(filled) or calm * rules.CALM_COUNT > len(filled)
    ends_badly = any(map(_is_closing_error, filled[-rules.CLOSING_COUNT :]))
    paths = forms[Form.PATH] + forms[Form.HIT] + forms[Form.FOLDER] * rules.FOLDER_COUNT
    has_commands = roles[Role.COMMAND] + forms[Form.JOB] > 0
    if paths * 2 > len(filled) and not ends_badly and not has_commands:
        return Genre.LISTING, []
    # A page or a report can quote a log.
    titles = forms[Form.TITLE_2] + forms[Form.TITLE_3]
    if not is_logged and (forms[Form.FENCE] or titles >= rules.TITLE_COUNT):
        return Genre.CONTENT, []
    if steps := _failed_steps(entries, filled, has_commands):
        return Genre.FAILURE, steps
    return Genre.LOG if is_logged or ends_badly else Genre.CONTENT, []


def _is_closing_error(entry: Entry) -> bool:
    marks = entry.marks
    is_plain = marks.opens_with_alarm or marks.role is Role.SUMMARY
    return marks.alarm >= Alarm.ERROR and is_plain and marks.role is not Role.BAD_EXIT


def _failed_steps(entries: list[Entry], filled: list[Entry], has_commands: bool) -> list[range]:
    """Each goes from a command to its last bad exit status."""
    ends: dict[int, int] = {}
    start = 0
    for at, entry in enumerate(entries):
        role = entry.marks.role
        if role in (Role.COMMAND, Role.GOOD_EXIT) or entry.form is Form.JOB:
            start = at
        if role is Role.BAD_EXIT or (role is Role.BAD_END and not ends):
            ends[start] = at
    steps = [range(start, end + 1) for start, end in ends.items()][-rules.STEP_COUNT :]
    if has_commands or not steps:
        return steps
    # The output of a single command has its status at one end. Any other is of something it ran.
    last = entries[steps[-1][-1]].number
    if last >= filled[-min(rules.STATUS_COUNT, len(filled))].number:
        return steps[-1:]
    has_errors = sum(entry.marks.alarm >= Alarm.ERROR for entry in filled) > 1
    is_on_top = any(it.marks.role is Role.BAD_EXIT for it in filled[: rules.STATUS_COUNT])
    return [range(len(entries))] if is_on_top and has_errors else []
