"""Collects a stream. Unlike the extension's spool, this one holds it all in memory."""

from __future__ import annotations

from snugjson._pure.error import check_length


class Spool:
    """A stream on its way in. Nothing is written to `folder`."""

    def __init__(self, folder: str) -> None:
        self._buffer: bytearray | None = bytearray()

    def write(self, chunk: bytes) -> None:
        buffer = self._unused_buffer()
        check_length(len(buffer) + len(chunk))
        buffer += chunk

    def finish(self) -> bytes:
        buffer, self._buffer = self._unused_buffer(), None
        return bytes(buffer)

    def _unused_buffer(self) -> bytearray:
        if self._buffer is None:
            raise ValueError("the spool was used already")
        return self._buffer
