"""What is said above the lines: the noise that they are shown without, and the commonest kinds."""

from __future__ import annotations

from snugjson._pure.lines import Text
from snugjson._pure.lines.clean import CODES, JOBS, REDRAWS, TIMES
from snugjson._pure.lines.shape import first_word
from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.passage import Passage
from snugjson._pure.rules import lines as rules

_NOISE_NAMES = (
    (CODES, b"colour codes"),
    (REDRAWS, b"overwritten progress"),
    (TIMES, b"timestamps"),
    (JOBS, b"repeated job names"),
)


def noise_notice(text: Text, noise: int) -> bytes:
    names = b", ".join(name for sort, name in _NOISE_NAMES if noise & sort)
    return text.markers.note(b"removed: " + names) + b"\n" if noise else b""


def commonest_notice(text: Text) -> bytes:
    """Counts the commonest messages, if they are most of a long text. Alarms come first."""
    groups = [
        group
        for group in text.kinds.groups
        if group.is_common and group.shape.word_count >= rules.MESSAGE_WORD_COUNT
    ]
    if sum(group.count for group in groups) * 2 <= max(len(text.entries), rules.COUNTED_LINE_COUNT):
        return b""
    groups.sort(key=lambda group: (not text.entries[group.first].marks.alarm, -group.count))
    at_least = b"at least " * (len(text.entries) < text.count)
    counts = []
    for group in groups[: rules.COMMONEST_COUNT]:
        head = text.head(group.first)
        start = first_word(head)
        # The head can end inside a character.
        end = min(len(head.decode(errors="ignore").encode()), start + rules.SAMPLE_BYTES)
        if part := Passage(head, Syntax.PLAIN).part(start, end):
            sample = head[slice(*part)].strip(b" \t\f\r")
            counts.append(b'%b%d like "%b"' % (at_least, group.count, sample))
    return text.markers.note(b"commonest lines: " + b"; ".join(counts)) + b"\n" if counts else b""
