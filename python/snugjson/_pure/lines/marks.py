"""What one clean line says about a run: a command, a pass, an alarm or an exit status."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum, auto

from snugjson._pure.rules import marks as rules


class Alarm(IntEnum):
    NONE = 0
    WARNING = 1
    # It speaks of trouble in passing.
    MENTION = 2
    # It has a word of failure that is written as a verdict, such as `Error:` or `FAILED`.
    ERROR = 3
    # Of the errors: an exception with its message, or a compiler's error.
    CAUSE = 4
    # A test failed. Exceptions are often logged by tests that pass, so this is graver still.
    FAILED_TEST = 5


class Role(IntEnum):
    """Those up to `PROGRESS` can be routine."""

    PLAIN = auto()
    # It has a level such as `INFO`.
    RECORD = auto()
    PASS = auto()
    # It opens with a word such as `Compiling`.
    PROGRESS = auto()
    # It counts tests or errors.
    SUMMARY = auto()
    COMMAND = auto()
    GOOD_EXIT = auto()
    BAD_EXIT = auto()
    # A bad exit of the whole job, which mostly repeats that of one command.
    BAD_END = auto()

    @property
    def is_bad_exit(self) -> bool:
        return self in (Role.BAD_EXIT, Role.BAD_END)


@dataclass(slots=True)
class Marks:
    role: Role = Role.PLAIN
    alarm: Alarm = Alarm.NONE
    # The alarm is the first thing that the line says.
    opens_with_alarm: bool = False
    # For an alarm, its word and the next. For a pass or progress, the word that says so.
    topic: bytes = b""


# The topic of a pass that is marked by a sign, and by no word.
TICK = b"tick"
# A word ends at a hump too, so `KeyError` is two.
_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LETTERS = re.compile(rb"[A-Za-z]+")
_NAME = re.compile(rb"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]*")
_CUES = frozenset(
    spelling
    for words in (
        *(rules.ERROR_WORDS, rules.MENTION_WORDS, rules.WARNING_WORDS, rules.PASS_WORDS),
        *(rules.COUNTED_WORDS, rules.LEVEL_WORDS, rules.EXIT_WORDS),
    )
    for word in words
    for spelling in (word, word.upper(), word.title())
)
_COMMANDS = (b"$ ", b"##[group]Run ")
_FAILED_STEP = b"##[error]"
_TICKS = tuple(sorted(rules.TICKS))
_CROSSES = tuple(sorted(rules.CROSSES))
# How test runners open a failure: TAP, a numbered list, and pytest's two ways.
_FAILED_TEST = re.compile(rb" *+(?:not ok |[0-9]++\) [^ ])|E   |___++ [^ ]")
# As in `cart/total.go:41:`.
_PLACE = re.compile(rb"[ \t]*+[^ :]*\.[A-Za-z]++:[0-9]++:")
_IN_NAME_BEFORE = frozenset(b"_-/.\\=0123456789")
_IN_NAME_AFTER = re.compile(rb"[-_/(=>0-9A-Za-z]|\.[A-Za-z]|::")
_NOTHING_AFTER = re.compile(
    rb'"?: *+(?:0(?![.:]?[0-9A-Za-z])|(?:false|null|None|""|\[\]|\{\})(?! ?[0-9A-Za-z]))'
)
_COUNT_BEFORE = re.compile(rb"(?<![^ (\[])([0-9]++) (?:[a-z]++ )?\Z")
_STATUS = re.compile(
    rb"(?: with)?(?: code| status)?:? \(?-?([0-9]++)(?: during .*|[^A-Za-z0-9]*+)\Z"
)
# How far before its word a count is sought.
_COUNT_REACH = 24


def read_marks(line: bytes) -> Marks:
    marks = Marks()
    if line.startswith(_COMMANDS):
        marks.role = Role.COMMAND
        return marks
    first = _LETTERS.search(line)
    reader = _Reader(line, first.start() if first else len(line), marks)
    if not _CUES.isdisjoint(_WORD.findall(line)):
        for word in _WORD.finditer(line):
            if word[0] in _CUES:
                reader.read_cue(word.start(), word.end())
    is_plain = line.isascii()
    if not is_plain and any(tick in line for tick in _TICKS):
        reader.passed = TICK
    is_crossed = not is_plain and any(cross in line for cross in _CROSSES)
    if is_crossed or _FAILED_TEST.match(line):
        reader.raise_to(Alarm.FAILED_TEST, reader.first)
        reader.has_failed = True
    elif _PLACE.match(line):
        reader.raise_to(Alarm.CAUSE if marks.alarm >= Alarm.ERROR else Alarm.MENTION, reader.first)

    if line.startswith(_FAILED_STEP):
        marks.role = Role.BAD_EXIT
    elif reader.passed and not reader.has_failed and marks.role is not Role.SUMMARY:
        # The name of a test that passed can say anything.
        return Marks(Role.PASS, topic=reader.passed)
    elif first and not marks.alarm and marks.role is Role.PLAIN and _is_progress(first[0], line):
        return Marks(Role.PROGRESS, topic=first[0])
    return marks


def _is_progress(word: bytes, line: bytes) -> bool:
    is_verb = (len(word) > 5 and word.endswith(b"ing")) or word in rules.PROGRESS_WORDS
    return is_verb and word[:1].isupper() and not line.endswith(b":")


class _Reader:
    def __init__(self, line: bytes, first: int, marks: Marks) -> None:
        self._line, self._marks = line, marks
        # Where the first letter is.
        self.first = first
        # The word that says that a test passed or was skipped.
        self.passed = b""
        # It says so plainly that something failed that no such word outweighs it.
        self.has_failed = False

    def _is_opening(self, start: int) -> bool:
        """Whether `start` is in the line's first stretch without blanks."""
        opening = self._line[:start].lstrip(b" \t")
        return b" " not in opening and b"\t" not in opening

    def raise_to(self, alarm: Alarm, start: int) -> None:
        marks, line = self._marks, self._line
        if alarm > marks.alarm:
            marks.alarm, marks.opens_with_alarm = alarm, self._is_opening(start)
            marks.topic = b" ".join(_NAME.findall(line[start:])[:2])

    def read_cue(self, start: int, end: int) -> None:
        line, marks = self._line, self._marks
        written, before, after = line[start:end], line[:start], line[end:]
        word, is_capitals = written.lower(), written.isupper()
        if _IN_NAME_AFTER.match(after):
            return
        if before[-1:].isalpha():
            self._read_class_name(start, end)
            return
        if before and before[-1] in _IN_NAME_BEFORE and not before.endswith(b".."):
            return
        count = _COUNT_BEFORE.search(line, max(start - _COUNT_REACH, 0), start)
        is_counted = count is not None and word in rules.COUNTED_WORDS
        # After a tab a count is in a table's cell. TAP gives its totals as in `# pass 12`.
        is_total = (is_counted and not is_capitals and b"\t" not in before) or (
            word == b"pass" and start == self.first and after.lstrip(b" ").isdigit()
        )
        if is_total and marks.role <= Role.RECORD:
            marks.role = Role.SUMMARY
        is_zero = count is not None and count[1] == b"0"
        is_denied = is_zero or before.endswith((b"no ", b"No ")) or _NOTHING_AFTER.match(after)
        is_first = start == self.first
        is_label = after.startswith((b":", b"[", b"]")) or (
            before.endswith(b"  ") and after.startswith(b"  ")
        )
        if word in rules.ERROR_WORDS and not is_denied:
            is_opening = is_first and (written[:1].isupper() or word == b"error")
            is_diagnosis = word == b"error" and before.endswith((b": ", b" - "))
            alarm = Alarm.MENTION
            if word.startswith(b"fail") and (is_capitals or (is_first and is_label)):
                alarm = Alarm.FAILED_TEST
            elif is_capitals or is_label or is_opening or is_diagnosis or is_counted:
                alarm = Alarm.ERROR
            # The code of a compiler's error stands in brackets.
            if word == b"panicked" or (word == b"error" and after.startswith(b"[")):
                alarm = Alarm.CAUSE
            self.raise_to(alarm, start)
            self.has_failed |= is_capitals and (is_first or not _LETTERS.search(after))
        elif word in rules.MENTION_WORDS and not is_denied:
            self.raise_to(Alarm.MENTION, start)
        elif word in rules.WARNING_WORDS and not is_denied:
            if is_capitals or is_label or is_first:
                self._warn(start)
        elif word in rules.PASS_WORDS:
            is_result = before.endswith((b". ", b"..")) or (is_first and word == b"ok")
            if is_result or (is_capitals and (is_first or word != b"ok")):
                self.passed = word
        elif word in rules.LEVEL_WORDS:
            if marks.role is Role.PLAIN and (is_capitals or is_label):
                marks.role = Role.RECORD
        elif word in rules.EXIT_WORDS and (status := _STATUS.match(after)):
            self._read_exit(start, word, status)

    def _warn(self, start: int) -> None:
        """What follows the word is what it warns of, and no error."""
        if self._marks.alarm < Alarm.ERROR:
            self._marks.alarm = Alarm.NONE
            self.raise_to(Alarm.WARNING, start)

    def _read_class_name(self, start: int, end: int) -> None:
        """The last word of a name such as `KeyError`."""
        line = self._line
        word, after = line[start:end], line[end:]
        if word == b"Warning" and after.startswith(b":"):
            self._warn(start)
        elif word in (b"Error", b"Exception", b"Failure"):
            # After other words a bare one is code, as in `except KeyError:`.
            is_bare = after in (b"", b":") and self._is_opening(start)
            if is_bare or after.startswith(b": "):
                self.raise_to(Alarm.CAUSE, start)

    def _read_exit(self, start: int, word: bytes, status: re.Match[bytes]) -> None:
        line, marks = self._line, self._marks
        # A bare `exit 1` is a line of a script.
        if word == b"exit" and status.start(1) <= len(b": (-"):
            return
        if not status[1].strip(b"0"):
            marks.role, marks.alarm = Role.GOOD_EXIT, Alarm.NONE
        else:
            is_of_job = any(phrase in line for phrase in rules.JOB_ENDS)
            marks.role = Role.BAD_END if is_of_job else Role.BAD_EXIT
            self.raise_to(Alarm.ERROR, start)
            self.has_failed = True
