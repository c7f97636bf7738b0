from collections.abc import Sequence
from typing import Self, TypeAlias, final

__all__ = ["Engine", "Spool", "marks"]

_Answer: TypeAlias = tuple[str | bytes | None, int, int, int, int, str, str | None]

def marks(document: bytes) -> bytes: ...

@final
class Spool:
    def __new__(cls, folder: str) -> Self: ...
    def write(self, chunk: bytes) -> None: ...

@final
class Engine:
    def __new__(
        cls,
        budget: int,
        unit: str,
        vocabulary_path: str | None,
        layout: str,
        related_share: int,
        keep: Sequence[str],
        drop: Sequence[str],
        hint: str | None,
    ) -> Self: ...
    def size(self, text: str | bytes) -> int: ...
    def compact(self, text: str | bytes, query: str, as_text: bool) -> _Answer: ...
    def compact_many(
        self, texts: Sequence[str | bytes], queries: Sequence[str], threads: int
    ) -> list[_Answer]: ...
    def compact_spool(self, spool: Spool, query: str) -> _Answer: ...
    def expand(
        self,
        text: str | bytes,
        path: str | None,
        ids: Sequence[str],
        fields: Sequence[str],
        query: str,
        offset: int,
    ) -> str | bytes: ...
