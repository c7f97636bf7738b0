"""What an old result shrinks to: a short form, and then one line. Both say how to get it back."""

from collections.abc import Sequence

from ..._policy.verbatim import names_lasting_file
from ..._wire.call import ToolResult
from ..._wire.payload import dump_json
from ..appended import attach, detach
from ..fit import Limits, fit
from ..piece import MARK, Piece
from ..short import Short
from ..step_fitter import StepFitter

_LINE = "[Trimmed: an old result.{hint}]"


def line(fitter: StepFitter, result: ToolResult, first: Short) -> list[Piece] | None:
    """Return a result as one line, or None if it never ages. `first` is how it was first sent."""
    if fitter.prepared.rule_for(result.call.name).is_lasting:
        return None
    originals = fitter.pieces(result)
    is_read = any(piece.is_verbatim for piece in originals)
    if is_read and fitter.once(names_lasting_file, result.call.arguments):
        return None

    sent = _as_sent(originals, first)
    outputs, appended = detach(sent)
    lines = []
    hints: set[str | None] = set()
    for output, blocks, piece in zip(outputs, appended, sent, strict=True):
        # Blocks that are read back together need to say so only once.
        sentence = _LINE.format(hint=f" {output.hint}" if output.hint else "")
        data = _in_kind(MARK.decode() if output.hint in hints else sentence, output, bool(blocks))
        if len(data) < len(output.data):
            hints.add(output.hint)
            piece = attach(output._replace(data=data), b"".join(blocks), piece)
        lines.append(piece)
    return lines


def short_form(
    fitter: StepFitter, result: ToolResult, first: Short, budget: int
) -> list[Piece] | None:
    """Return a result within `budget`, or None if that would not say how to get it back.

    What a client appended may be a person's words, so it stays, on top of the budget.
    """
    originals = fitter.pieces(result)
    outputs, _ = detach(originals)
    rule = fitter.prepared.rule_for(result.call.name)
    limits = Limits(budget, rule.size_threshold, fitter.options(result, rule))
    shorts = shortened(outputs, limits)
    for short, output in zip(shorts, outputs, strict=True):
        if short.data != output.data and (output.hint or "").encode() not in short.data:
            return None
    sent = _as_sent(originals, first)
    return list(map(attach, shorts, map(b"".join, detach(sent)[1]), sent))


def shortened(pieces: Sequence[Piece], limits: Limits) -> Sequence[Piece]:
    """Cut what the model has seen, verbatim or not. A file keeps its lines as they are."""
    if any(piece.is_verbatim for piece in pieces):
        limits = limits._replace(options={**limits.options, "detect_formats": False})
    return fit([piece._replace(is_verbatim=False) for piece in pieces], limits).pieces


def _as_sent(originals: Sequence[Piece], first: Short) -> list[Piece]:
    pairs = zip(originals, first.contents, strict=True)
    return [piece if data is None else piece._replace(data=data) for piece, data in pairs]


def _in_kind(text: str, piece: Piece, has_appended: bool) -> bytes:
    """Return a text in the type that the piece must keep."""
    if not piece.is_json:
        return text.encode()
    if not piece.data.startswith(b"{"):
        return dump_json([text])
    # Appended text goes back into the member that it came from, which is the first.
    return dump_json({piece.data.split(b'"', 2)[1].decode() if has_appended else "…": text})
