"""How far a conversation's bytes have been trimmed, kept for the request that extends them.

Places count from the start of the history, since a client may change what precedes that.
"""

import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .. import _backend
from .._notice import Notice
from .._policy.replay import ReplayCache
from .._results.history import Tally
from .raw import Replacement

# A client rewrites its last messages: it moves its cache marks, or lets the person try again. So
# the ends of this many steps are kept.
MOST_CHECKPOINTS = 4
# So many bytes before a checkpoint tell at a glance whether a history may have it.
_ENDING_BYTES = 96
# Upper estimates of what each takes in memory, besides its texts.
_CHECKPOINT_OVERHEAD = 896
_ENTRY_OVERHEAD = 320


class Checkpoint(NamedTuple):
    """The end of a step, from which a history can be read on with nothing else known of it.

    Attributes:
        items: How many of the history's items precede it.
        length: How many bytes do.
        results: How many results do.
        asked: What stands asked there, for `Transcript`.
        room: The bytes that more results could add to that step, with the ceiling still met.
        thinks: `Transcript.thinks` there.
        tally: Where the history budget stands there, if the history is long enough to need it.
        ending: The last few of the bytes.
        digest: A cryptographic digest of all of them.
    """

    items: int
    length: int
    results: int
    asked: tuple[str, ...]
    room: int
    thinks: bool = False
    tally: Tally | None = None
    ending: bytes = b""
    digest: bytes = b""


class Progress(NamedTuple):
    """What was done to a history up to the last of its checkpoints.

    Attributes:
        checkpoints: The oldest first.
        has_read_back: Whether the tool's name occurs in it.
        expires: When its steps are to be renewed in the store, by `time.monotonic`.
    """

    checkpoints: Sequence[Checkpoint]
    replacements: Sequence[Replacement]
    notices: Sequence[Notice]
    has_read_back: bool
    expires: float

    def up_to(self, count: int) -> "Progress":
        """Return it as it stood at the last of its first `count` checkpoints."""
        last = self.checkpoints[count - 1]
        return self._replace(
            checkpoints=self.checkpoints[:count],
            replacements=[one for one in self.replacements if one[0] < last.length],
            notices=[one for one in self.notices if (one.index or 0) < last.results],
        )


class Memory:
    """Finds and keeps the progress of one request's history.

    A progress is filed under its oldest checkpoint, by a key that is quick to try at the end of
    each item. It is used only once the digest of all the bytes before a checkpoint agrees.

    Args:
        scope: Identifies all else that the trimming depends on.
        start: Where the history starts in `data`.
    """

    def __init__(self, cache: ReplayCache, scope: Hashable, data: bytes, start: int) -> None:
        self._cache, self._scope, self._data, self._start = cache, scope, data, start
        self._prefixes = _backend.core.Prefixes(data, start)
        self._found_under: Hashable = None

    def find(self, ends: Sequence[int]) -> Progress | None:
        """Return the furthest progress of a history whose items end at these places."""
        get, scope, data, start = self._cache.get, self._scope, self._data, self._start
        for end in reversed(ends):
            key = (scope, end - start, data[max(end - _ENDING_BYTES, start) : end])
            progress = get(key)
            if (
                progress
                and progress.expires > time.monotonic()
                and (agreed := self._agreed(progress))
            ):
                self._found_under = key
                return agreed
        return None

    def keep(self, progress: Progress) -> None:
        """Keep it in place of the one that was found. Its new checkpoints get their digests."""
        checkpoints = list(map(self._sealed, progress.checkpoints[-MOST_CHECKPOINTS:]))
        asked = {part for checkpoint in checkpoints for part in checkpoint.asked}
        weight = _CHECKPOINT_OVERHEAD * len(checkpoints) + 4 * sum(map(len, asked))
        weight += weight_of(progress.replacements, progress.notices)
        key = (self._scope, checkpoints[0].length, checkpoints[0].ending)
        if self._found_under not in (None, key):
            self._cache.remove(self._found_under)
        self._cache.put(key, progress._replace(checkpoints=checkpoints), weight=weight)

    def digest(self, end: int) -> bytes:
        """Return that of the history up to a place."""
        digest: bytes = self._prefixes.digest(end)
        return digest

    def _agreed(self, progress: Progress) -> Progress | None:
        checkpoints = progress.checkpoints
        for count in range(len(checkpoints), 0, -1):
            checkpoint = checkpoints[count - 1]
            end = self._start + checkpoint.length
            if (
                self._data.startswith(checkpoint.ending, end - len(checkpoint.ending))
                and self._prefixes.digest(end) == checkpoint.digest
            ):
                return progress if count == len(checkpoints) else progress.up_to(count)
        return None

    def _sealed(self, checkpoint: Checkpoint) -> Checkpoint:
        if checkpoint.digest:
            return checkpoint
        end = self._start + checkpoint.length
        ending = self._data[max(end - _ENDING_BYTES, self._start) : end]
        return Checkpoint(*checkpoint[:-2], ending, self.digest(end))


def weight_of(replacements: Sequence[Replacement], notices: Sequence[Notice]) -> int:
    """Return an upper estimate of the memory that they take."""
    weight = _ENTRY_OVERHEAD * (1 + len(replacements) + len(notices))
    for _, _, text in replacements:
        weight += len(text)
    for notice in notices:
        weight += len(notice.tool or "") + len(notice.call_id or "")
    return weight
