"""Pages through the lines of a text or a long string."""

from __future__ import annotations

from snugjson._pure.expand.pager import Pager
from snugjson._pure.job import Job
from snugjson._pure.lines.line import Line, count_lines
from snugjson._pure.rank.search import Syntax
from snugjson._pure.render.markers import Markers, counted
from snugjson._pure.render.passage import Passage
from snugjson._pure.strings.letters import char_start, is_continuation
from snugjson._records import NoPageError

# An offset from here on is this number plus a place in bytes, which is how a page goes on inside
# a line. No text has so many lines. Either kind means the same at every budget.
BYTE_OFFSETS = 3_000_000_000


def page_of_lines(pager: Pager, text: bytes) -> bytes:
    job, offset = pager.job, pager.request.offset
    if offset == 0 and job.fits(text, job.options.budget):
        return text
    if (start := _place_of(text, offset)) >= len(text):
        lines = counted(count_lines(text), "line").decode()
        raise NoPageError(f"offset {offset} is past the end of {lines}")
    rest, markers = text[start:], Markers(text, Syntax.PLAIN)

    def onward(left: int, following: int) -> bytes:
        return markers.note(counted(left, "more line") + b" not shown; next offset=%d" % following)

    reserved = job.size(onward(len(rest), BYTE_OFFSETS))

    def draft(budget: int) -> bytes | None:
        if job.fits(rest, budget):
            return rest
        if not (page := rest[: _page_length(job, rest, budget - reserved)]):
            return None
        by_lines = offset < BYTE_OFFSETS and page.endswith(b"\n")
        following = offset + count_lines(page) if by_lines else BYTE_OFFSETS + start + len(page)
        # No line break is added, so that pages without their markers join to the text.
        return page + onward(count_lines(rest[len(page) :]), following)

    return pager.tighten(draft)


def _place_of(text: bytes, offset: int) -> int:
    """Where the page at `offset` starts. Past the text if there is none."""
    if offset < BYTE_OFFSETS:
        parts = text.split(b"\n", offset)
        return len(text) - len(parts[-1]) if len(parts) > offset else len(text)
    at = offset - BYTE_OFFSETS
    while at < len(text) and is_continuation(text[at]):
        at += 1
    return at


def _page_length(job: Job, text: bytes, room: int) -> int:
    """The length of the whole lines that fit `room`; or if none does, of a part of the first."""
    length, left = 0, room
    while length < len(text):
        end = Line.around(text, length).end
        if (size := job.size_within(text[length:end], left)) is None:
            break
        length, left = end, left - size
    if length:
        return length
    line = text[: Line.around(text, 0).end]
    most = min(job.hopeless_length(room), len(line) - 1)
    while most := char_start(line, most):
        if (size := job.size(line[:most])) <= room:
            at_a_word = Passage(line, Syntax.PLAIN).cut_back(most, 0)
            return at_a_word if at_a_word * 2 > most else most
        most = min(most * room // size, most - 1)
    return 0
