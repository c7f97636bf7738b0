"""Sizes of text in bytes, characters or tokens."""

from __future__ import annotations

from snugjson._pure.measure.vocabulary import LONGEST_TOKEN, load
from snugjson._pure.scan.string import count_chars


class Meter:
    """Measures UTF-8 text in one unit. It is cheap to make, and threads may share it."""

    __slots__ = ("_vocabulary", "unit")

    def __init__(self, unit: str, vocabulary_path: str | None = None) -> None:
        self.unit = unit
        self._vocabulary = None
        if unit == "tokens":
            if vocabulary_path is None:
                raise ValueError("counting tokens needs a vocabulary")
            self._vocabulary = load(vocabulary_path)

    def size(self, text: bytes) -> int:
        if self._vocabulary is not None:
            return self._vocabulary.count(text)
        if self.unit == "bytes" or text.isascii():
            return len(text)
        return count_chars(text)

    def size_within(self, text: bytes, limit: int) -> int | None:
        """The size if it is at most `limit`, in a time that depends on the limit alone."""
        if len(text) > limit * (4 if self._vocabulary is None else LONGEST_TOKEN):
            return None
        size = self.size(text) if self._vocabulary is None else self._vocabulary.count(text, limit)
        return size if size <= limit else None
