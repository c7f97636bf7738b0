"""Budgets in a caller's own tokens: drafts are made in bytes, and only whole drafts are counted."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .._records import Answer, Query, Request
from .engine import Engine, Text
from .options import Options, without_surrogates

# A draft that fills this much of the budget is not worth another count.
_FULL_ENOUGH = 0.93
# After this many drafts, one that fits is taken, and each that does not halves the next.
_CAREFUL_DRAFTS = 4
# The bytes for each token with which a page is first drafted, and those past which none is.
_USUAL_TOKEN_BYTES = 4
_LONG_TOKEN_BYTES = 8


class CountedEngine(Engine):
    def __init__(self, options: Options, counter: Callable[[str], int]) -> None:
        self.options = options
        self._counter = counter

    def size(self, text: Text) -> int:
        valid = without_surrogates(text) if isinstance(text, str) else text.decode(errors="replace")
        count = self._counter(valid)
        try:
            return operator.index(count)
        except TypeError:
            raise TypeError(f"tokenizer must return an int, not {type(count).__name__}") from None

    def compact(self, text: Text, query: Query, as_text: bool) -> Answer:
        size, length = self.size(text), _length(text)
        if size <= self.options.budget:
            return Answer(None, size, length, kind="unchanged")
        answer, size = self._search(
            lambda engine: engine.compact(text, query, as_text),
            guess=length * self.options.budget // size,
            too_large=length,
            empty=Answer(text[:0], 0, length),
        )
        return answer._replace(size=size)

    def page(self, target: Any, request: Request) -> str:
        answer, _ = self._search(
            lambda engine: Answer(engine.page(target, request), 0, 0),
            guess=self.options.budget * _USUAL_TOKEN_BYTES,
            too_large=self.options.budget * _LONG_TOKEN_BYTES,
            empty=Answer("", 0, 0),
        )
        page: str = answer.text
        return page

    def compact_many(
        self, texts: list[Text], queries: list[Query], threads: int
    ) -> Sequence[Answer]:
        return [self.compact(*call, False) for call in zip(texts, queries, strict=True)]

    def compact_chunks(self, chunks: Iterable[bytes], query: Query) -> Answer:
        text = b"".join(chunks)
        answer = self.compact(text, query, False)
        return answer._replace(text=text) if answer.text is None else answer

    def _search(
        self, draft: Callable[[Engine], Answer], *, guess: int, too_large: int, empty: Answer
    ) -> tuple[Answer, int]:
        """The largest draft found to fit and its count, for byte budgets below `too_large`."""
        budget = self.options.budget
        best, fitting, drafts = (empty, 0), 0, 0
        while fitting + 1 < too_large and not (fitting and drafts >= _CAREFUL_DRAFTS):
            guess = min(max(guess, fitting + 1), too_large - 1)
            answer = draft(Engine(self.options._replace(budget=guess, unit="bytes")))
            size, length = self.size(answer.text), _length(answer.text)
            drafts += 1
            if size > budget:
                too_large = min(guess, length)
            elif size >= budget * _FULL_ENOUGH:
                return answer, size
            else:
                best, fitting = (answer, size), guess
            guess = length * budget * 98 // (100 * max(size, 1))
            guess //= 2 if drafts >= _CAREFUL_DRAFTS else 1
        return best


def _length(text: Text) -> int:
    return len(text.encode(errors="surrogatepass") if isinstance(text, str) else text)
