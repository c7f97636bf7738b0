"""Reads what `compact_stream` accepts as chunks of bytes."""

import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeAlias

from .options import wrong_type

Source: TypeAlias = os.PathLike[str] | IO[bytes] | Iterable[bytes]

_CHUNK = 1 << 20


def chunks_of(source: Any) -> Iterator[bytes]:
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            yield from chunks_of(file)
        return
    if hasattr(source, "read"):
        pieces: Iterable[object] = iter(lambda: source.read(_CHUNK), b"")
    elif isinstance(source, Iterable) and not isinstance(source, str | bytes | bytearray):
        pieces = source
    else:
        # A str could be a file's name or its contents, so it is taken for neither.
        raise wrong_type("source", "a Path, a binary file or an iterable of bytes", source)
    for piece in pieces:
        if not isinstance(piece, bytes | bytearray | memoryview):
            raise wrong_type("each chunk of source", "bytes", piece)
        yield bytes(piece)
