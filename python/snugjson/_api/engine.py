"""One set of options bound to a backend. Here the two get text that they can both read."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from .. import _backend
from .._question import with_intent
from .._records import Answer, Query, Request
from .options import LARGEST, Options, without_surrogates

Text: TypeAlias = str | bytes
T = TypeVar("T")


class Engine:
    """Works in one of the backend's own units."""

    # Text of this many bytes fits for certain.
    sure_length = -1
    # A call on a short text is too brief to hold up an event loop.
    is_quick = False

    def __init__(self, options: Options) -> None:
        self.options = options
        self.sure_length = min(options.budget, LARGEST)
        self.is_quick = _backend.BACKEND == "rust"
        self._core = _backend.core
        self._engine = self._core.Engine(options.for_backend())

    def size(self, text: Text) -> int:
        return self._with_valid(text, self._engine.size)

    def compact(self, text: Text, query: Query, as_text: bool) -> Answer:
        return self._with_valid(text, self._engine.compact, self._read(query, text), as_text)

    def open(self, text: Text, path: str | None, wants_items: bool) -> Any:
        """The backend's `Target` for what `path` leads to in `text`."""
        return self._with_valid(text, _backend.core.Target, path, wants_items)

    def page(self, target: Any, request: Request) -> str:
        return self._engine.page(target, request)

    def compact_many(
        self, texts: list[Text], queries: list[Query], threads: int
    ) -> Sequence[Answer]:
        queries = list(map(self._read, queries, texts))
        try:
            return self._engine.compact_many(texts, queries, threads)
        except UnicodeEncodeError:
            return self._engine.compact_many(list(map(self._valid, texts)), queries, threads)

    def compact_chunks(self, chunks: Iterable[bytes], query: Query) -> Answer:
        """The answer for the joined chunks. It always has its text, as bytes."""
        import tempfile

        spool = self._core.Spool(tempfile.gettempdir())
        for chunk in chunks:
            spool.write(chunk)
        return self._engine.compact_spool(spool, with_intent(query))

    def _read(self, query: Query, text: Text) -> Query:
        """`query` with its intent, unless `text` is too short to be in need of one."""
        return query if len(text) * 4 <= self.sure_length else with_intent(query)

    def _with_valid(self, text: Text, call: Callable[..., T], *arguments: object) -> T:
        # Looking for surrogates first would cost every call a pass over the text.
        try:
            return call(text, *arguments)
        except UnicodeEncodeError:
            return call(self._valid(text), *arguments)

    def _valid(self, text: Text) -> Text:
        if isinstance(text, bytes):
            return text
        return without_surrogates(text, join_pairs=self.options.unit == "tokens")
