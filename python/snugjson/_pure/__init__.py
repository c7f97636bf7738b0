"""The fallback: all that the extension does, in the standard library, with the same bytes.

A call passes through these stages, one module each: `scan` validates and minifies the input,
`locate` finds its main list, `rank` finds the query in it, `table` learns the items' fields, `fit`
spends the budget and `render` writes the result. Text that is not JSON goes to `lines`.
"""

from __future__ import annotations

from collections.abc import Sequence

from snugjson._pure import compact
from snugjson._pure.expand import Target
from snugjson._pure.measure import Meter
from snugjson._pure.options import Options
from snugjson._pure.scan import repair
from snugjson._pure.scan.outline import Outline, Prefixes, digest
from snugjson._pure.scan.spool import Spool
from snugjson._pure.scan.words import WordCounts
from snugjson._records import Answer, Query, Request, Settings

__all__ = ["Engine", "Outline", "Prefixes", "Spool", "Target", "WordCounts", "digest"]


def _utf8(text: str | bytes) -> bytes:
    """A lone surrogate raises `UnicodeEncodeError`."""
    return text.encode() if isinstance(text, str) else text


def _like(text: str | bytes, output: bytes) -> str | bytes:
    return output.decode() if isinstance(text, str) else output


class Engine:
    """One set of options. The Python layer has validated all arguments already."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._meter = Meter(settings.unit, settings.vocabulary_path)
        self._options = Options(
            settings.budget,
            self._meter,
            settings.layout == "objects",
            settings.related_thousandths,
            settings.keep,
            settings.drop,
            settings.hint,
            settings.cleans_logs,
        )

    def size(self, text: str | bytes) -> int:
        return self._options.meter.size(repair(_utf8(text)))

    def compact(self, text: str | bytes, query: Query, as_text: bool) -> Answer:
        data = _utf8(text)
        outcome = compact.compact(data, query, self._options, as_text=as_text)
        output = None if outcome.text is None else _like(text, outcome.text)
        return Answer(output, outcome.size, len(data), *outcome[2:])

    def compact_many(
        self, texts: Sequence[str | bytes], queries: Sequence[Query], threads: int
    ) -> list[Answer]:
        """Runs on the caller's thread, since more would only take turns at the GIL."""
        return [self.compact(*call, as_text=False) for call in zip(texts, queries, strict=True)]

    def compact_spool(self, spool: Spool, query: Query) -> Answer:
        data = spool.finish()
        answer = self.compact(data, query, as_text=False)
        return answer._replace(text=data) if answer.text is None else answer

    def page(self, target: Target, request: Request) -> str:
        return target.page(request, self._options).decode()
