"""Fits a whole document: drafts a short form, measures it, and tightens it until it fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from snugjson._pure import scan
from snugjson._pure.fit import Fitter, lossless
from snugjson._pure.fit.lines import Lines
from snugjson._pure.fit.parallel import join_parallel_lists
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.job import Job
from snugjson._pure.locate import main_list
from snugjson._pure.rank.cuts import earlier_cut
from snugjson._pure.rank.search import Syntax
from snugjson._pure.render import Trailer, append_markers, as_json_lines
from snugjson._pure.render.cells import Cells
from snugjson._pure.render.markers import TRIMMED, Markers
from snugjson._pure.scan import Form, Reading
from snugjson._pure.scan.document import Value

# How many drafts are tried. The first nearly always fits.
_MOST_DRAFTS = 8
# About what a trailer's key and quotes cost.
_TRAILER_TOKENS = 5


class Outcome(NamedTuple):
    """The answer to one call."""

    # Valid UTF-8; None if the input fits as it is.
    text: bytes | None
    # Of the output, in the budget's unit.
    size: int
    # The main list's items, or a text's lines. Both are zero for input that fits: it is not read.
    items_total: int
    items_shown: int
    kind: str
    # Why input that began like JSON is not, or not wholly.
    reason: str | None


class _Fitting(NamedTuple):
    """A draft that fits, the number of items that it shows, and its size."""

    text: bytes
    shown: int
    size: int


def _outcome(best: _Fitting | None, total: int, kind: str, reason: str | None) -> Outcome:
    if best is None:
        return Outcome(None, 0, total, 0, kind, reason)
    return Outcome(best.text, best.size, total, best.shown, kind, reason)


@dataclass(frozen=True, slots=True)
class Target:
    """What a short form has to meet."""

    job: Job
    budget: int
    # The budget of the first draft.
    first_try: int
    measure: Callable[[bytes], int]
    nesting: Nesting
    hint: str | None
    # Whether input that holds no JSON takes the line path, or gets no answer.
    takes_text: bool

    def shorten(self, text: bytes) -> Outcome:
        """Shortens valid UTF-8. The outcome has no text if not even a marker fits."""
        reading = scan.read(text)
        if reading.root is None:
            return self.text(text, reading.reason)
        if reading.form is not Form.FRAMED:
            return self._json(reading.root, reading)
        outcome = self._framed(reading.root, reading)
        return self.text(text, reading.reason) if outcome.text is None else outcome

    def _accept(self, text: bytes, shown: int = 0) -> _Fitting | None:
        size = self.measure(text)
        return _Fitting(text, shown, size) if size <= self.budget else None

    def _tighten(self, draft: Callable[[int], tuple[bytes, int] | None]) -> _Fitting | None:
        """The first draft that fits, each made for less by what the last was over."""
        budget = self.first_try
        for attempt in range(_MOST_DRAFTS):
            if budget <= 0 or not (drafted := draft(budget)):
                break
            if (size := self.measure(drafted[0])) <= self.budget:
                return _Fitting(*drafted, size)
            budget = budget * self.budget // size - 1 - budget * (1 + 2 * attempt**2) // 128
        return None

    def _if_modest(self, marker: bytes) -> bytes:
        """`marker`, if it leaves most of the budget to the content."""
        return marker if self.job.size(marker) * 2 <= self.budget else b""

    def _hint_marker(self, markers: Markers) -> bytes:
        return b"" if self.hint is None else self._if_modest(markers.note(self.hint.encode()))

    def _cut_marker(self, fitter: Fitter) -> bytes:
        """Quotes the mark that an earlier layer left where it cut the input.

        The value that holds it may be dropped, and the counts would then be taken for those of the
        whole result.
        """
        if self.nesting.is_inline or not (mark := earlier_cut(fitter.text, fitter.found)):
            return b""
        marker = fitter.markers.note(
            b"the input says '%b', so it may hold only a part" % fitter.text[mark]
        )
        return marker if self.job.size(marker) * 4 <= self.budget else b""

    def _json(self, root: Value, reading: Reading) -> Outcome:
        job, markers = self.job, Markers(root.text, Syntax.JSON)
        is_lines = reading.form is Form.LINES
        kind = "json_lines" if is_lines else "json"
        trailers: list[Trailer] = []
        if reading.form is Form.CUT_OFF:
            marker = f"{reading.reason}; it is shown up to its last whole value".encode()
            if reading.after:
                marker += b", and the input ends with: " + scan.repair(reading.after)
            trailers.append((b"input", markers.note(marker)))

        def finish(text: bytes, trailers: list[Trailer]) -> bytes:
            text = append_markers(text, markers, trailers)
            return as_json_lines(text) if is_lines else text

        best, is_broken = None, reading.form is Form.CUT_OFF
        # Line breaks for commas, and no brackets, make JSON Lines a little smaller than its array.
        if job.fits(root.text, self.budget + self.budget // 4 * is_lines + 2):
            best = self._accept(finish(root.text, trailers))
        if not best:
            rows = lossless.as_rows(
                job, Cells(markers, True, is_broken), root, self.budget, self.nesting.is_inline
            )
            best = self._accept(finish(rows, trailers)) if rows else None
        if best:
            total = len(main.children) if (main := main_list(root)) else 0
            return _outcome(best._replace(shown=total), total, kind, reading.reason)

        def shrink(fitter: Fitter) -> _Fitting | None:
            more = ((b"earlier", self._cut_marker(fitter)), (b"hint", self._hint_marker(markers)))
            own = [*trailers, *(trailer for trailer in more if trailer[1])]
            reserved = sum(job.size(marker) + job.tokens(_TRAILER_TOKENS) for _, marker in own)

            def draft(budget: int) -> tuple[bytes, int] | None:
                piece = fitter.shrink(fitter.root, budget - reserved, self.nesting)
                return (finish(piece.text, own), piece.shown) if piece else None

            return self._tighten(draft)

        # Joined lists must be shown to be of use, or a count of hidden fields would miss some.
        if not is_broken and (text := join_parallel_lists(root)) and (joined := scan.parse(text)):
            fitter = Fitter(job, joined, markers)
            if (best := shrink(fitter)) and best.shown:
                return _outcome(best, fitter.total, kind, reading.reason)
        fitter = Fitter(job, root, markers, is_broken=is_broken)
        best = shrink(fitter)
        if not best and (stub := fitter.stub(root, self.budget * 2)):
            best = self._accept(finish(stub.text, []))
        best = best or self._accept(finish(_least_json(root, markers), []))
        return _outcome(best, fitter.total, kind, reading.reason)

    def _framed(self, root: Value, reading: Reading) -> Outcome:
        job, markers = self.job, Markers(root.text, Syntax.JSON)
        fitter = Fitter(job, root, markers, is_broken=reading.reason is not None)
        broken = b""
        if reading.reason:
            broken = b"\n%b\n" % markers.note(
                f"{reading.reason}; the rest is read as text".encode()
            )
        hint = self._hint_marker(markers)
        opening, closing = Lines(job, reading.before), Lines(job, reading.after)
        everything = len(reading.before) + root.length + len(reading.after)

        def side(lines: Lines, budget: int) -> bytes:
            share = max(budget * len(lines.text.bytes) // everything, budget // 6)
            return lines.text.bytes if job.fits(lines.text.bytes, share) else lines.fit(share)[0]

        def draft(budget: int) -> tuple[bytes, int] | None:
            before = side(opening, budget)
            after = broken + side(closing, budget) + (hint and b"\n" + hint)
            piece = fitter.fit(root, budget - job.size(before) - job.size(after), self.nesting)
            return (before + piece.text + after, piece.shown) if piece else None

        return _outcome(self._tighten(draft), fitter.total, "text", reading.reason)

    def text(self, text: bytes, reason: str | None) -> Outcome:
        if not self.takes_text:
            return _outcome(None, 0, "text", reason)
        job, lines = self.job, Lines(self.job, text)
        why = b""
        if reason:
            why = self._if_modest(
                lines.text.markers.note(f"read as text: {reason}".encode()) + b"\n"
            )
        hint = self._hint_marker(lines.text.markers)

        def draft(budget: int) -> tuple[bytes, int]:
            body, shown = lines.fit(budget - job.size(why) - job.size(hint) - bool(hint))
            line_break = b"\n" if hint and not body.endswith(b"\n") else b""
            return why + body + line_break + hint, shown

        best = self._tighten(draft) or self._accept(*lines.fit(0))
        return _outcome(best, lines.text.count, "text", reason)


def _least_json(root: Value, markers: Markers) -> bytes:
    """The shortest marker that is JSON of the same type as `root`."""
    if root.is_object:
        return b'{"%b":"%b"}' % (markers.mark, TRIMMED)
    return (b'["%b"]' if root.is_array else b'"%b"') % TRIMMED
