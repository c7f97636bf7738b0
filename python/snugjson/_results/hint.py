"""The sentence that ends a notice, and tells the model how to get more.

It names a result by a digest of the content. Call ids would not do: some providers reuse them, and
not every model is shown them.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._policy import READ_BACK_TOOL
from .._wire.call import ToolResult
from .._wire.payload import Slot
from .appended import detach
from .content import decoded, holds_json
from .piece import Piece

# For a model that has no tool to read back with.
ASK_FOR_LESS = "For more, call the tool again with narrower arguments."

REF_DIGITS = 12


class Hint(NamedTuple):
    """Tells the model to read back with the tool of this name."""

    tool: str = READ_BACK_TOOL

    def __call__(self, result: ToolResult) -> str:
        return self.with_ref(ref_of(next(contents_of(result))))

    def with_ref(self, ref: str) -> str:
        return f"For more, call {self.tool} with ref {ref}."


hint_for = Hint()


def contents_of(result: ToolResult) -> Iterator[bytes]:
    """Yield all that a ref can name: the whole result, and then each of its blocks."""
    yield _content(result.slots)
    if len(result.slots) > 1:
        yield from (_content([slot]) for slot in result.slots)


def ref_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:REF_DIGITS]


def _content(slots: Sequence[Slot]) -> bytes:
    """What a client appended is not part of it."""
    outputs, _ = detach([Piece(decoded(slot), holds_json(slot)) for slot in slots])
    return b"\n".join(output.data for output in outputs if output.data)
