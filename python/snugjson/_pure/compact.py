"""The entry point: it applies the size limit, passes input that fits, and holds the last resort."""

from __future__ import annotations

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from snugjson._pure import scan
from snugjson._pure.error import check_length
from snugjson._pure.fit.document import Outcome, Target
from snugjson._pure.fit.piece import Nesting
from snugjson._pure.job import Job
from snugjson._pure.options import Options
from snugjson._pure.render.markers import TRIMMED
from snugjson._records import Query


def compact(data: bytes, query: Query, options: Options, *, as_text: bool) -> Outcome:
    """Shrinks `data` to the budget."""
    check_length(len(data))
    text, budget, meter = scan.repair(data), options.budget, options.meter
    check_length(len(text))
    if (size := meter.size_within(data if meter.unit == "bytes" else text, budget)) is not None:
        return Outcome(None, size, 0, 0, "unchanged", None)
    job = Job(options, query, text)
    job.may_clean = options.cleans_logs and not as_text

    def measure(draft: bytes) -> int:
        """A draft of more bytes than the input counts as over by as much."""
        least = budget * len(draft) // len(data) + 1 if len(draft) > len(data) else 0
        return max(job.size(draft), least)

    first_try = budget - budget // 128 * job.in_tokens
    target = Target(job, budget, first_try, measure, Nesting(), options.hint, takes_text=True)
    if as_text:
        outcome = target.text(text, None)
    elif data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        outcome = target.text(text, "the input is UTF-16, not UTF-8")
    else:
        outcome = target.shorten(text)
    if outcome.text is not None:
        return outcome
    start = TRIMMED
    while start and measure(start) > budget:
        start = start[:-1]
    return outcome._replace(text=start, size=job.size(start))
