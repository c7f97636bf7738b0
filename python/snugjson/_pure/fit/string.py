"""Fits a long string: as the JSON or the lines that it holds, or else by passages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snugjson._pure.fit.piece import Nesting, Piece
from snugjson._pure.job import Job
from snugjson._pure.rank.search import EXACT, Syntax, within
from snugjson._pure.render.passage import Passage
from snugjson._pure.rules import nested as rules
from snugjson._pure.scan.document import Value
from snugjson._pure.scan.string import quote, unescape
from snugjson._pure.strings.names import Name
from snugjson._pure.strings.texture import Texture

if TYPE_CHECKING:
    from snugjson._pure.fit import Fitter

# The longest string that is decoded to be read as a document of its own. It bounds memory.
_LONGEST_DECODED = 16 << 20


def fit_string(fitter: Fitter, value: Value, budget: int, nesting: Nesting) -> Piece | None:
    job, found, inside = fitter.job, fitter.found, value.inside
    if Texture.of(inside, Name.of(value.key).is_atomic) is not Texture.PROSE:
        return None
    if not (text := _as_document(job, inside, budget, nesting)):
        hits = within(found.matches, value.start, value.end) or [
            hit for hit in within(found.alarms, value.start, value.end) if hit.traits & EXACT
        ]
        passage = Passage(inside, Syntax.JSON)
        if not (excerpt := passage.excerpt(job, hits, value.start + 1, budget - job.tokens(1))):
            return None
        text = b'"%b"' % excerpt.text
    return Piece(text, job.price(text))


def _as_document(job: Job, inside: bytes, budget: int, nesting: Nesting) -> bytes | None:
    """A string that holds JSON or a log, shortened as that input would be, and quoted again."""
    # A document holds strings and a string may hold a document, so the two modules need each other.
    from snugjson._pure.fit.document import Target

    if len(inside) > _LONGEST_DECODED or budget < job.tokens(rules.DOCUMENT_TOKENS):
        return None
    head = inside[:4096]
    openings = (b'{\\"', b"{\\n", b"{\\r")
    holds_json = head.startswith(b"[") or any(opening in head[:256] for opening in openings)
    is_log = head.count(b"\\n") >= max(
        len(head) // 256, rules.LOG_LINE_COUNT
    ) and budget >= job.tokens(rules.LOG_TOKENS)
    if not holds_json and not is_log:
        return None
    target = Target(
        job,
        budget,
        first_try=budget * 7 // 8,
        measure=lambda text: job.price(quote(text)),
        # Each string level multiplies the attempts, so it counts for several.
        nesting=Nesting(nesting.path, nesting.level + 3, is_inline=True, is_in_string=True),
        hint=None,
        takes_text=is_log,
    )
    text = target.shorten(unescape(inside)).text
    return None if text is None else quote(text)
