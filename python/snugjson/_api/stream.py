"""Reads what `compact_stream` accepts as chunks of bytes."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeAlias

from .options import LARGEST, wrong_type

Source: TypeAlias = os.PathLike[str] | IO[bytes] | Iterable[bytes]

_CHUNK = 1 << 20


def chunks_of(source: Any) -> Iterator[bytes]:
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            yield from chunks_of(file)
        return
    if hasattr(source, "read"):
        if _bytes_left(source) > LARGEST:
            raise ValueError(f"the input is larger than the limit of {LARGEST >> 30} GiB")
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


def _bytes_left(file: Any) -> int:
    """What is left to read of a file on disk, or zero for a source that cannot tell."""
    if not isinstance(getattr(file, "raw", file), io.FileIO) or not file.seekable():
        return 0
    position: int = file.tell()
    return os.fstat(file.fileno()).st_size - position
