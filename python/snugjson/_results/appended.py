"""Tell a tool's output from the text that a client appended to it.

Clients put instructions there: a message that the person typed meanwhile, or a folder's rules. Any
web page can forge their marks, so they count only at the very end of a result, and lift no limit.
"""

import json
import re
from collections.abc import Sequence

from .._wire.payload import dump_json
from .piece import MARK, Piece

# Each closing mark, and the opening mark that starts a line before it.
_MARKS = {
    b"</system-reminder>": b"<system-reminder>",
    b"</hook_context>": b"<hook_context>",
    b"--- End Project Context ---": b"--- Newly Discovered Project Context ---",
}
_MAX_BLOCKS = 32
_MARKED = re.compile(
    rb"(\s*+(?:%b)\n?+)(.*?)(\n?(?:%b)\s*)"
    % tuple(b"|".join(map(re.escape, marks)) for marks in (_MARKS.values(), _MARKS)),
    re.DOTALL,
)
# Gemini CLI's result is an object, and the text is appended to the string that comes first in it.
_FIRST_STRING = re.compile(rb'(\{"(?:output|error)":)("(?:[^"\\]++|\\.)*+")')
# The closing mark is looked for this near the object's end.
_ENDING_BYTES = 1024


def split_appended(text: str) -> tuple[str, str]:
    """Return the tool's own output, and the marked blocks after it with the space before them."""
    _, blocks = _split(text.encode(errors="surrogatepass"))
    appended = b"".join(blocks).decode(errors="surrogatepass")
    return text.removesuffix(appended), appended


def detach(pieces: Sequence[Piece]) -> tuple[list[Piece], list[list[bytes]]]:
    """Return a result's pieces without what was appended, and the blocks taken from each."""
    outputs = list(pieces)
    blocks: list[list[bytes]] = [[] for _ in pieces]
    for index in reversed(range(len(pieces))[-_MAX_BLOCKS:]):
        piece = pieces[index]
        data, blocks[index] = (_split_json if piece.is_json else _split)(piece.data)
        outputs[index] = piece._replace(data=data)
        if data:
            break
    return outputs, blocks


def attach(output: Piece, appended: bytes, original: Piece) -> Piece:
    """Undo `detach` for one piece, whose output and blocks may both have been shortened."""
    if not appended or not output.is_json:
        return output._replace(data=output.data + appended)
    escaped = dump_json(appended.decode())[1:-1]
    before, after = _FIRST_STRING.match(original.data), _FIRST_STRING.match(output.data)
    assert before is not None
    if after is None or after[1] != before[1]:
        return output._replace(data=b'%b"%b%b"}' % (before[1], MARK, escaped))
    end = after.end() - 1
    return output._replace(data=output.data[:end] + escaped + output.data[end:])


def split_marks(block: bytes) -> tuple[bytes, bytes, bytes]:
    """Return the opening mark of a block from `detach`, what is between the marks, and the rest."""
    found = _MARKED.fullmatch(block)
    return (found[1], found[2], found[3]) if found else (b"", block, b"")


def _split(text: bytes) -> tuple[bytes, list[bytes]]:
    blocks: list[bytes] = []
    start = len(text)
    while len(blocks) < _MAX_BLOCKS:
        end = _before_space(text, start)
        opening = next((_MARKS[mark] for mark in _MARKS if text.endswith(mark, 0, end)), None)
        if opening is None:
            break
        line = text.rfind(b"\n" + opening, 0, end) + 1
        if not text.startswith(opening, line):
            break
        start, previous = _before_space(text, line), start
        blocks.insert(0, text[start:previous])
    return text[:start], blocks


def _split_json(data: bytes) -> tuple[bytes, list[bytes]]:
    ending = data[-_ENDING_BYTES:]
    if not any(mark in ending for mark in _MARKS) or not (first := _FIRST_STRING.match(data)):
        return data, []
    output, blocks = _split(json.loads(first[2]).encode(errors="replace"))
    if not blocks:
        return data, []
    return first[1] + dump_json(output.decode()) + data[first.end() :], blocks


def _before_space(text: bytes, end: int) -> int:
    while end and text[end - 1] in b" \t\r\n":
        end -= 1
    return end
