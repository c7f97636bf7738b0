"""Request bodies in memory, with a bound on each and a bound on their sum."""

import io
from functools import partial

import anyio
from starlette.datastructures import Headers
from starlette.types import Message, Receive

from ._compression import content_encoding, decompress
from ._http import HttpError, Upload

# Up to this size a body needs no room, so ordinary requests never wait behind large ones.
SMALL_BYTES = 1024 * 1024


class Room:
    """The bytes that large bodies may take together. They get it in the order that they ask."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._taken = 0
        self._queue = anyio.Lock()
        self._freed: anyio.Event | None = None

    async def take(self, size: int) -> None:
        """Wait until `size` bytes are free. A body larger than the room waits to be alone."""
        async with self._queue:
            while self._taken and self._taken + size > self._size:
                self._freed = anyio.Event()
                await self._freed.wait()
            self._taken += size

    def give_back(self, size: int) -> None:
        self._taken -= size
        if self._freed is not None:
            self._freed.set()


class HeldBody:
    """One body, from its first byte until the application has been given its last.

    Attributes:
        content: What has been read of it, or what is to go on in its place.
    """

    def __init__(self, headers: Headers, upload: Upload, room: Room, limit: int) -> None:
        self._upload = upload
        self._room = room
        self._limit = limit
        self._encoding = content_encoding(headers)
        length = headers.get("content-length", "")
        # float, unlike int, reads any number of digits.
        self._stated_size = float(length) if length.isdecimal() else None
        self._room_taken = 0
        self.content = b""

    async def read(self) -> None:
        """Read the whole body, or raise `ClientDisconnect` or an `HttpError`."""
        if self._stated_size and self._stated_size > self._limit:
            raise self._too_large()
        received = io.BytesIO()
        try:
            while not self._upload.is_complete:
                received.write(await self._upload.read())
                if received.tell() > self._limit:
                    raise self._too_large()
                if received.tell() > SMALL_BYTES:
                    await self._take_room()
        finally:
            self.content = received.getvalue()
            # A failure's traceback would keep the buffer until the next garbage collection.
            received.close()

    async def decompressed(self, threads: anyio.CapacityLimiter) -> bytes:
        """Return the plain body, or raise an `HttpError` or one of `DAMAGE_ERRORS`."""
        if self._encoding == "identity":
            return self.content
        up_to = partial(decompress, self.content, self._encoding)
        plain = await anyio.to_thread.run_sync(
            up_to, min(self._limit, SMALL_BYTES), limiter=threads
        )
        if plain is None:
            await self._take_room()
            plain = await anyio.to_thread.run_sync(up_to, self._limit, limiter=threads)
        if plain is None:
            raise self._too_large()
        return plain

    def replay(self, receive: Receive) -> Receive:
        """Give the content, and after it whatever the server says, such as a disconnect.

        It goes in pieces, so that its room stays taken for as long as the application takes to
        send it on, and not for the minutes that a reply can stream.
        """
        self._keep_room(len(self.content))
        given, is_done = 0, False

        async def replay() -> Message:
            nonlocal given, is_done
            if is_done:
                return await receive()
            piece = self.content[given : given + SMALL_BYTES]
            given += len(piece)
            if is_done := given >= len(self.content):
                self.release()
            has_more = not (is_done and self._upload.is_complete)
            return {"type": "http.request", "body": piece, "more_body": has_more}

        return replay

    def release(self) -> None:
        self.content = b""
        self._keep_room(0)

    async def _take_room(self) -> None:
        """Take room once, for the most that the body could need.

        Bodies that held some room while they waited for more could wait for each other for ever.
        """
        if self._room_taken:
            return
        stated_size = self._stated_size if self._encoding == "identity" else None
        size = int(stated_size or self._limit)
        with anyio.CancelScope(deadline=self._upload.deadline):
            await self._room.take(size)
            self._room_taken = size
            return
        raise HttpError(503, "too many large request bodies are in flight")

    def _keep_room(self, size: int) -> None:
        if size < self._room_taken:
            self._room.give_back(self._room_taken - size)
            self._room_taken = size

    def _too_large(self) -> HttpError:
        return HttpError(413, f"the request body is larger than the limit of {self._limit} bytes")
