"""Writes a page of the lines of a text that match a query, each with its number."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from snugjson._pure.expand.find import hits, put_best_first
from snugjson._pure.expand.lines import BYTE_OFFSETS
from snugjson._pure.expand.pager import Pager
from snugjson._pure.job import Job
from snugjson._pure.lines.line import Line, count_lines
from snugjson._pure.rank import Evidence, Rarity, evidence_of
from snugjson._pure.rank.search import Hit, Syntax
from snugjson._pure.render.markers import Markers, counted
from snugjson._pure.render.passage import Passage
from snugjson._pure.strings.letters import char_start
from snugjson._records import NoPageError

# In a line of more bytes than this, the matches are passages.
_LONGEST_LINE = 1000
# Words that start this many bytes after the first, or fewer, are in the same passage.
_NEARBY = 200
# How many bytes a passage shows on either side of its words. The first of a page that is too large
# for it shows less.
_REACHES = (100, 50, 20, 0)
# When the search finds this many lines or fewer, they come with the lines around them.
_FEW_MATCHES = 5
_CONTEXT_LINES = 3


class _Match(NamedTuple):
    """A line that matches, or a passage of a long one."""

    line: Line
    # Counted from 1.
    number: int
    # Where the first word that matches starts and ends, and where the last ends.
    start: int
    first_word_end: int
    end: int
    evidence: Evidence


def matching_lines(pager: Pager, text: bytes) -> bytes:
    job, offset, lines = pager.job, pager.request.offset, count_lines(text)
    matches = list(_gather(text, hits(job, text, Syntax.PLAIN)))
    if not (total := len(matches)):
        raise NoPageError(
            f"no line of {lines} matches the query; try other words, or page with offset"
        )
    if offset >= total:
        raise NoPageError(f"offset {offset} is past the end of the matches, which number {total}")
    line_count = len({match.number for match in matches})
    rarity = Rarity(max(lines, total), (match.evidence for match in matches))
    matches.sort(key=lambda match: -rarity.score(match.evidence))
    best = put_best_first(matches, lambda match: match.evidence)

    tally = b"%d of %b match" % (line_count, counted(lines, "line"))
    if total > line_count:
        tally = b"%d passages in %b" % (total, tally)
    if best < total:
        tally += b" some word of the query, %d of them best" % best
    end = total if (limit := pager.request.limit) is None else min(total, offset + limit)
    if end == offset:
        raise NoPageError(tally.decode())
    markers = Markers(text, Syntax.PLAIN)

    def closing(following: int) -> bytes:
        onward = b"; %d more not shown; next offset=%d" % (total - following, following)
        return markers.note(tally + onward if following < total else tally)

    reserved = job.size(closing(offset)) + job.tokens(1)

    def draft(budget: int) -> bytes | None:
        page, following = _Page(job, text, budget - reserved), offset
        while following < end and page.add_match(matches[following]):
            following += 1
        if following == total <= _FEW_MATCHES:
            page.add_context(matches, offset)
        return page.write() + closing(following) if following > offset else None

    return pager.tighten(draft)


class _Page:
    def __init__(self, job: Job, text: bytes, room: int) -> None:
        self._job = job
        self._text = text
        self._room = room
        # What is shown, by its place in the text.
        self._rows: dict[int, bytes] = {}

    def write(self) -> bytes:
        return b"".join(row for _, row in sorted(self._rows.items()))

    def add_match(self, match: _Match) -> bool:
        """Adds a match if it fits. The first of a page is narrowed until it does."""
        text, line = self._text, match.line
        if line.end - line.start <= _LONGEST_LINE:
            usual = _numbered(text, line, match.number, b":")
        else:
            usual = _passage(text, match, match.end, _REACHES[0])
        reaches = () if self._rows else _REACHES
        narrowed = (_passage(text, match, match.first_word_end, reach) for reach in reaches)
        return any(self._add(match.start, row) for row in chain([usual], narrowed))

    def add_context(self, matches: list[_Match], offset: int) -> None:
        """Adds the lines around the matches, nearest first, for as long as they fit."""
        matching = {match.number for match in matches}
        for distance in range(1, _CONTEXT_LINES + 1):
            for match in matches[offset:]:
                for away in (distance, -distance):
                    line, number = self._line_away(match.line, away), match.number + away
                    if not line or line.start in self._rows or number in matching:
                        continue
                    if line.end - line.start > _LONGEST_LINE:
                        continue
                    if not self._add(line.start, _numbered(self._text, line, number, b"-")):
                        return

    def _line_away(self, line: Line | None, away: int) -> Line | None:
        for _ in range(abs(away)):
            line = line.neighbour(self._text, downward=away > 0) if line else None
        return line

    def _add(self, place: int, row: bytes) -> bool:
        if (size := self._job.size_within(row, self._room)) is None:
            return False
        self._room -= size
        self._rows[place] = row
        return True


def _gather(text: bytes, found: list[Hit]) -> Iterator[_Match]:
    """Groups hits into matches, in the order of the text."""
    line, number, at = Line(0, 0), 1, 0
    while at < len(found):
        first, start = found[at], at
        if first.start >= line.end:
            number += text.count(b"\n", line.start, first.start)
            line = Line.around(text, first.start)
        is_long = line.end - line.start > _LONGEST_LINE
        limit = min(line.end, first.start + _NEARBY + 1) if is_long else line.end
        while at < len(found) and found[at].start < limit:
            at += 1
        own = found[start:at]
        end = max(hit.end for hit in own)
        yield _Match(line, number, first.start, first.end, end, evidence_of(own))


def _content(text: bytes, line: Line) -> bytes:
    """A line without its line break."""
    return text[line.start : line.end].removesuffix(b"\n").removesuffix(b"\r")


def _numbered(text: bytes, line: Line, number: int, sign: bytes) -> bytes:
    """A whole line after its number. As in grep, `sign` tells a match from a line beside one."""
    return b"%d%b %b\n" % (number, sign, _content(text, line))


def _passage(text: bytes, match: _Match, words_end: int, reach: int) -> bytes:
    """The part of a line around the words from the match's first to `words_end`.

    It follows the line's number and the offset from which a page without a query reads on.
    """
    base, content = match.line.start, _content(text, match.line)
    line, first, last = Passage(content, Syntax.PLAIN), match.start - base, words_end - base
    farthest = char_start(content, max(first - reach, 0))
    start = line.cut_back(first - reach // 2, farthest) if farthest else 0
    end = line.cut_back(min(len(content), last + reach), last)
    shown = "…".encode() * (start > 0) + content[start:end] + "…".encode() * (end < len(content))
    return b"%d (offset=%d): %b\n" % (match.number, BYTE_OFFSETS + base + start, shown)
