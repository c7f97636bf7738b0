"""Request bodies with a `Content-Encoding`."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable

from starlette.datastructures import Headers

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_READERS: dict[str, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    "gzip": gzip.open,
    "x-gzip": gzip.open,
    "zstd": zstd.open,
}
_CHUNK_BYTES = 256 * 1024

ENCODINGS = tuple(_READERS)
DAMAGE_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)


def content_encoding(headers: Headers) -> str:
    return headers.get("content-encoding", "").strip().lower() or "identity"


def decompress(body: bytes, encoding: str, limit: int) -> bytes | None:
    """Return the plain body, or None as soon as it passes `limit` bytes.

    A damaged body raises one of `DAMAGE_ERRORS`.
    """
    plain = io.BytesIO()
    with _READERS[encoding](io.BytesIO(body)) as reader:
        while chunk := reader.read(_CHUNK_BYTES):
            if plain.tell() + len(chunk) > limit:
                return None
            plain.write(chunk)
    return plain.getvalue()
