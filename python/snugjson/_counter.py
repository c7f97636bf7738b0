"""Budgets in a caller's own tokens: drafts are made in bytes, and only whole drafts are counted."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ._engine import Answer, Engine, Request, Text
from ._options import Options, without_surrogates

# A draft that fills this much of the budget is not worth another count.
_FULL_ENOUGH = 0.93
# After this many drafts, one that fits is taken, and each that does not halves the next.
_CAREFUL_DRAFTS = 4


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

    def compact(self, text: Text, query: str, as_text: bool) -> Answer:
        size, length = self.size(text), _length(text)
        if size <= self.options.budget:
            return None, size, length, 0, 0, "unchanged", None
        answer, size = self._search(
            lambda engine: engine.compact(text, query, as_text),
            guess=length * self.options.budget // size,
            too_large=length,
            empty=(text[:0], 0, length, 0, 0, "text", None),
        )
        return answer[0], size, *answer[2:]

    def expand(self, text: Text, request: Request) -> Any:
        sample = text[:20_000]
        guess = _length(sample) * self.options.budget * 7 // (8 * max(self.size(sample), 1))
        answer, _ = self._search(
            lambda engine: (engine.expand(text, request), 0, 0, 0, 0, "text", None),
            guess=guess,
            too_large=max(guess, 1) + 1,
            empty=(text[:0], 0, 0, 0, 0, "text", None),
        )
        return answer[0]

    def compact_many(self, texts: list[Text], queries: list[str], threads: int) -> Sequence[Answer]:
        return [self.compact(*call, False) for call in zip(texts, queries, strict=True)]

    def compact_chunks(self, chunks: Iterable[bytes], query: str) -> Answer:
        text = b"".join(chunks)
        answer = self.compact(text, query, False)
        return text if answer[0] is None else answer[0], *answer[1:]

    def _search(
        self, draft: Callable[[Engine], Answer], *, guess: int, too_large: int, empty: Answer
    ) -> tuple[Answer, int]:
        """The largest draft found to fit and its count, for byte budgets below `too_large`."""
        budget = self.options.budget
        best, fitting, drafts = (empty, 0), 0, 0
        while fitting + 1 < too_large and not (fitting and drafts >= _CAREFUL_DRAFTS):
            guess = min(max(guess, fitting + 1), too_large - 1)
            answer = draft(Engine(self.options._replace(budget=guess, unit="bytes")))
            size, length = self.size(answer[0]), _length(answer[0])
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
