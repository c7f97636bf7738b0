"""The size of a whole request in tokens: its JSON with strings unescaped, and without media."""

import json
import re
import string

from ..._api import count_tokens
from ..._api.options import Tokenizer

# Counting a new body whole takes longer than trimming it. So many pieces give its size within a
# few percent, and the errors cancel in a sum over requests.
_SAMPLES = 8
_SAMPLE_BYTES = 256
# Other threads run between pieces.
_PIECE_BYTES = 64 * 1024

# Images, files and signatures, which a model is not given as text.
_BASE64_LETTERS = f"{string.ascii_letters}{string.digits}+/_-".encode()
_BASE64_TO_ZEROS = bytes.maketrans(_BASE64_LETTERS, bytes(len(_BASE64_LETTERS)))
_SHORTEST_BASE64 = bytes(128)
_BASE64 = re.compile(rb"(?<![\w+/-])[\w+/-]{%d,}" % len(_SHORTEST_BASE64))
_CODE_POINTS = re.compile(rb"\\u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*")
# JSON has no raw NUL, so one stands for an escaped backslash while the other escapes are undone.
_ESCAPES = {rb"\\": b"\0", rb"\"": b'"', rb"\n": b"\n", rb"\r": b"\r", rb"\t": b"\t", rb"\/": b"/"}


def tokens_in(body: bytes, tokenizer: Tokenizer) -> int:
    starts = range(0, len(body), _PIECE_BYTES)
    return sum(_count(body[start : start + _PIECE_BYTES], tokenizer) for start in starts)


def estimated_tokens_in(body: bytes, tokenizer: Tokenizer) -> int:
    """Scale the count of evenly spaced samples, so that the cost is the same for any body."""
    stride = len(body) // _SAMPLES
    if stride <= _SAMPLE_BYTES:
        return _count(body, tokenizer)
    starts = range((stride - _SAMPLE_BYTES) // 2, stride * _SAMPLES, stride)
    samples = b"".join([body[start : start + _SAMPLE_BYTES] for start in starts])
    return _count(samples, tokenizer) * len(body) // len(samples)


def _count(piece: bytes, tokenizer: Tokenizer) -> int:
    for escape, character in _ESCAPES.items():
        piece = piece.replace(escape, character)
    piece = _CODE_POINTS.sub(_characters, piece).replace(b"\0", b"\\")
    # The pattern is slow, so it runs only where it will find something.
    if _SHORTEST_BASE64 in piece.translate(_BASE64_TO_ZEROS):
        piece = _BASE64.sub(b"", piece)
    return count_tokens(piece.decode(errors="ignore"), tokenizer)


def _characters(escapes: re.Match[bytes]) -> bytes:
    text: str = json.loads(b'"%b"' % escapes[0])
    return text.encode(errors="ignore")
