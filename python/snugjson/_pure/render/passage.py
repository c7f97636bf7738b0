"""Cuts inside one long string or line: its start, its end and the passages that match."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from snugjson._pure.job import Job
from snugjson._pure.rank import Rarity, evidence_of
from snugjson._pure.rank.search import Hit, Syntax
from snugjson._pure.render.markers import ELLIPSIS, counted
from snugjson._pure.render.secrets import secret_around
from snugjson._pure.rules import passage as rules
from snugjson._pure.scan.string import count_chars, count_unescaped_chars, is_escaped
from snugjson._pure.strings.letters import char_at, is_attached, is_continuation
from snugjson._pure.strings.texture import CLAUSE_ENDS

# How far a cut moves to reach a space, before a weak break will do.
_BREAK_REACH = 24
# How far back the start of a URL or path is sought.
_ADDRESS_REACH = 512
_LONGEST_COLOUR_CODE = 48
# About the length of a gap's marker.
MARKER_BYTES = 28
_PATH_OPENING = re.compile(rb"[~.]?/|[A-Z]:\\")
_REGIONAL_LETTER = "🇦".encode()[:3]
_BEFORE_A_BREAK = (b" ", b'",', b"},", b"],", *CLAUSE_ENDS)


class Excerpt(NamedTuple):
    text: bytes
    # It is only a marker.
    is_blank: bool


class Passage(NamedTuple):
    """Plain text, or the inside of a canonical JSON string."""

    text: bytes
    syntax: Syntax

    def _is_escaped_space(self, at: int) -> bool:
        return (
            self.syntax is Syntax.JSON
            and self.text.startswith((b"\\n", b"\\r", b"\\t"), at)
            and not is_escaped(self.text, at)
        )

    def _is_break(self, at: int) -> bool:
        """Whether a cut at `at` splits no word: it is at an end, a space, or between values."""
        text = self.text
        if at in (0, len(text)):
            return True
        is_between_words = (
            text[at] in b" \t\r\n"
            or text.endswith(_BEFORE_A_BREAK, 0, at)
            or self._is_escaped_space(at)
            or (at >= 2 and self._is_escaped_space(at - 2))
            or text.startswith(b",http", at - 1)
        )
        return is_between_words and not self._is_in_quoted_path(at)

    def _is_in_quoted_path(self, at: int) -> bool:
        behind = self.text[max(at - _ADDRESS_REACH, 0) : at]
        quote = max(behind.rfind(b'"'), behind.rfind(b"'"))
        if quote < 0 or not _PATH_OPENING.match(behind, quote + 1):
            return False
        # A quote after a space opens something else.
        end = self.text.find(behind[quote], at, at + _ADDRESS_REACH)
        return end >= 0 and self.text[end - 1] != ord(" ")

    def _is_in_colour_code(self, at: int) -> bool:
        """A terminal's colour code is an escape and then something like `[38;5;208m`."""
        behind = self.text[max(at - _LONGEST_COLOUR_CODE, 0) : at]
        opening = behind.rstrip(b"0123456789;")
        return behind.endswith(b";") and opening.endswith((b"\x1b[", b"\\u001b["))

    def _splits_a_flag(self, at: int) -> bool:
        """A flag is two regional letters, so a row of flags is counted from its start."""
        start = at
        while start >= 0 and self.text.startswith(_REGIONAL_LETTER, start):
            start -= 4
        return start < at and (at - start) // 4 % 2 == 0

    def _is_weak_break(self, at: int) -> bool:
        """Whether a cut at `at` will do in text that has no spaces, outside a URL or path."""
        before, after = self.text[at - 1], self.text[at]
        if is_continuation(after) or (before < 0x80 and after < 0x80 and before not in b",;>"):
            return False
        if self.text.endswith("\u200d".encode(), 0, at) or is_attached(char_at(self.text, at)):
            return False
        if self._is_in_colour_code(at) or self._splits_a_flag(at):
            return False
        word = self.text[max(at - _ADDRESS_REACH, 0) : at].rpartition(b" ")[2]
        return not (word.startswith(b"/") or b"://" in word or self._is_in_quoted_path(at))

    def _first_cut(self, places: range) -> int | None:
        """The first good place to cut among `places`. A weak break serves if no other is near."""
        strong = next(filter(self._is_break, places), None)
        if strong is not None and abs(strong - places[0]) <= _BREAK_REACH:
            return strong
        before_strong = takewhile(lambda at: at != strong, places)
        return next(filter(self._is_weak_break, before_strong), strong)

    def cut_back(self, at: int, floor: int) -> int:
        """The last good place to cut from `floor` to `at`, or else `floor`."""
        cut = self._first_cut(range(at, floor - 1, -1)) or floor
        while floor < cut < len(self.text) and (secret := secret_around(self.text, cut)):
            cut = self._first_cut(range(secret.start, floor - 1, -1)) or floor
        return cut

    def part(self, start: int, end: int) -> tuple[int, int] | None:
        """The most of the text from `start` to `end` that begins and ends at good places."""
        first = self._first_cut(range(start, end))
        while first and (secret := secret_around(self.text, first)):
            first = self._first_cut(range(secret.stop, end))
        if first is None or (last := self.cut_back(end, first)) <= first:
            return None
        return first, last

    def excerpt(self, job: Job, hits: list[Hit], offset: int, budget: int) -> Excerpt | None:
        """The start, the end and the best passages, within `budget`, with each gap counted.

        The hits' places count from `offset`.
        """
        if budget <= 0:
            return None
        anchors = [start - offset for start in _anchors(hits)]
        # Each next try is scaled by how far the last was off. Only the first may be too short.
        length = min(len(self.text), budget * 3 // job.tokens(1) * 3 // 2)
        for attempt in range(8):
            ranges = self._ranges(anchors, length)
            text = self._join(ranges)
            size = job.size(text)
            is_short = attempt == 0 and size < budget * 3 // 4 and length < len(self.text)
            if size <= budget and not is_short:
                return Excerpt(text, is_blank=not ranges)
            tried = length if is_short else min(length, len(text))
            scaled = tried * budget // max(size, 1) - 8 - length // 32
            length = min(max(scaled, 0), len(self.text))
        return None

    def _ranges(self, anchors: list[int], length: int) -> list[tuple[int, int]]:
        """What to keep, in about `length` bytes with the markers; in order."""
        anchors = anchors[: 1 + length // rules.PASSAGE_BYTES]
        length = max(length - MARKER_BYTES * (len(anchors) + 1), 0)
        is_line = self.syntax is Syntax.PLAIN and not anchors
        if length < (rules.LINE_ENDS_BYTES if is_line else rules.BOTH_ENDS_BYTES):
            head, tail = 0 if anchors else length, 0
        elif anchors:
            head, tail = length // rules.HEAD_COUNT, length // rules.TAIL_COUNT
        else:
            head, tail = length * 2 // 3, length // 3
        total, each = len(self.text), (length - head - tail) // max(len(anchors), 1)
        wanted = [(0, head), (total - tail, total)]
        for anchor in anchors:
            start = max(min(anchor - each // 3, total - each), 0)
            # A passage that nearly meets either end takes it in: the marker would cost as much.
            if start <= head + MARKER_BYTES:
                start = min(start, head)
            wanted.append((start, total if start + each + MARKER_BYTES >= total else start + each))
        merged: list[tuple[int, int]] = []
        for start, end in sorted(wanted):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(merged[-1][1], end))
            else:
                merged.append((start, end))
        return [part for start, end in merged if (part := self.part(start, end))]

    def _join(self, ranges: list[tuple[int, int]]) -> bytes:
        text, parts, shown_until = self.text, [], 0
        count = count_unescaped_chars if self.syntax is Syntax.JSON else count_chars
        for start, end in (*ranges, (len(text), len(text))):
            if start > shown_until:
                hidden = counted(count(text[shown_until:start]), "char")
                space = b"" if text[start : start + 1] in (b"", b" ") else b" "
                parts.append(b"%b [%b not shown]%b" % (ELLIPSIS, hidden, space))
            parts.append(text[start:end])
            shown_until = end
        return b"".join(parts)


def _anchors(hits: list[Hit]) -> list[int]:
    """The rarest hit of each of the best passages, best first.

    Each adds a term that those before it lack.
    """

    def nearby(first: int) -> list[Hit]:
        end = hits[first].start + rules.NEARBY_BYTES
        return [hit for hit in hits[first : first + 16] if hit.start < end]

    rarity = Rarity(len(hits) + 1, (evidence_of([hit]) for hit in hits))
    passages = [evidence_of(nearby(first)) for first in range(len(hits))]
    anchors: list[int] = []
    while len(anchors) < rules.MOST_COUNT and any(passages):
        best = max(filter(None, passages), key=rarity.score)
        own = nearby(passages.index(best))
        news = [rarity.score(evidence_of([hit]) & best) for hit in own]
        anchors.append(own[news.index(max(news))].start)
        passages = [held & ~best for held in passages]
    return anchors
