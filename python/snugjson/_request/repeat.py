"""Most turns add a few short messages, and need the very replacements of the turn before.

Such a request is known by its bytes alone, and only what it adds is even checked to be JSON. That
takes about half the time of a `LatestTurn`, which handles every request that is in any doubt.
"""

from bisect import bisect
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .. import _backend
from .._notice import Notice
from .._policy import READ_BACK_TOOL, Prepared
from .progress import weight_of
from .raw import Replacement, spliced

_READ_BACK = READ_BACK_TOOL.encode()
# A body is filed under the bytes just before a round offset, one of four in each doubling of its
# length. A longer one tries them from its end. A short body costs less to read than to look up.
_OFFSETS = [quarters << zeros for zeros in range(10, 32) for quarters in (4, 5, 6, 7)]
_KEY_BYTES = 96


class Precedent(NamedTuple):
    """A request that was trimmed: a head, the settled messages, any others, and a trailer.

    Attributes:
        start: Where the history starts, after the head.
        settled: Where the messages end that the next request is expected to repeat.
        longest: The most bytes that a history may have for it to serve.
        trailer_bytes: How many there are from the history's closing bracket on.
        ending: The last few bytes before `settled`.
        digests: Those of the head, the settled messages and the trailer.
        replacements: Those in the trailer have negative places, which count from the end.
    """

    start: int
    settled: int
    longest: int
    trailer_bytes: int
    ending: bytes
    digests: tuple[bytes, bytes, bytes]
    replacements: Sequence[Replacement]
    notices: Sequence[Notice]


class Precedents:
    """Finds and keeps the precedent for one request."""

    def __init__(self, data: bytes, prepared: Prepared, dry_run: bool) -> None:
        self._data, self._prepared, self._dry_run = data, prepared, dry_run
        self._found_under: Hashable = None
        # A store records every result.
        self.may_serve = prepared.store is None

    def repeat(self) -> tuple[bytes, list[Notice]] | None:
        """Return the body to send and its notices, if a precedent settles them."""
        data, prepared = self._data, self._prepared
        if not self.may_serve or len(data) < prepared.sure_bytes:
            return None
        # A precedent has a long message, so none is filed much before that many bytes.
        first = max(bisect(_OFFSETS, prepared.sure_bytes) - 1, 0)
        get, fingerprint, dry_run = prepared.cache.get, prepared.fingerprint, self._dry_run
        for offset in reversed(_OFFSETS[first : bisect(_OFFSETS, len(data))]):
            key = (fingerprint, dry_run, offset, data[offset - _KEY_BYTES : offset])
            precedent: Precedent | None = get(key)
            if precedent and data.endswith(precedent.ending, 0, precedent.settled):
                self._found_under = key
                return self._follow(precedent)
        return None

    def keep(
        self,
        history: tuple[int, int],
        settled: int,
        longest: int,
        digest: bytes,
        replacements: Sequence[Replacement],
        notices: Sequence[Notice],
    ) -> None:
        """Keep what was done to this request, in place of the precedent that did not serve.

        Args:
            history: Where it starts and ends.
            settled: The end of a message in it, after which none has needed a change.
            longest: As in `Precedent`.
            digest: That of the history up to there.
        """
        data, cache, digest_of = self._data, self._prepared.cache, _backend.core.digest
        if settled < _OFFSETS[0]:
            return
        start, closer, size = history[0], history[1] - 1, len(data)
        precedent = Precedent(
            start,
            settled,
            longest,
            size - closer,
            data[settled - _KEY_BYTES : settled],
            (digest_of(data, 0, start), digest, digest_of(data, closer)),
            [
                (a - size, b - size, new) if a > closer else (a, b, new)
                for a, b, new in replacements
            ],
            tuple(notices),
        )
        offset = _OFFSETS[bisect(_OFFSETS, settled) - 1]
        near = data[offset - _KEY_BYTES : offset]
        key = (self._prepared.fingerprint, self._dry_run, offset, near)
        if self._found_under not in (None, key):
            cache.remove(self._found_under)
        cache.put(key, precedent, weight=weight_of(replacements, notices))

    def _follow(self, precedent: Precedent) -> tuple[bytes, list[Notice]] | None:
        data, prepared, core = self._data, self._prepared, _backend.core
        start, settled, longest, trailer_bytes, _, digests, replacements, notices = precedent
        size = len(data)
        closer = size - trailer_bytes
        if closer < settled or closer - start >= longest:
            return None
        added = b"[{}%b]" % data[settled:closer]
        try:
            outline = core.Outline(added, (), 1)
        except ValueError:
            return None
        if (
            outline.count_to_last_longer(0, prepared.sure_bytes)
            or outline.has(_READ_BACK, 0, len(added))
            or digests
            != (
                core.digest(data, 0, start),
                core.digest(data, start, settled),
                core.digest(data, closer),
            )
        ):
            return None
        if replacements and replacements[-1][0] < 0:
            replacements = [(a % size, b % size, new) for a, b, new in replacements]
        return spliced(data, replacements), list(notices)
