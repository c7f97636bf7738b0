"""One turn of a conversation, of which only the new messages are read.

A result's short form depends on nothing after its step. So a request that begins with the bytes of
an earlier one gets that one's replacements, and its history is read on from there. Whenever the new
messages need more than a checkpoint knows, all is read from the start, to the same bytes. So
it is in the few turns in which a history budget makes old results shrink.
"""

import math
import re
import sys
import time
from collections.abc import Iterator

from .._notice import Notice
from .._policy import READ_BACK_TOOL, Prepared
from .._results.content import bytes_at_most
from .._results.history import Tally, Trail
from .._results.read_back import Steps
from .._results.read_back.gateway import Answered, answer_calls
from .._wire.call import ToolResult
from .._wire.shape import objects
from .._wire.thinking import THINKING_KEYS, asks_for_thinking
from .._wire.tools import OPENING_ITEMS
from .._wire.transcript import Transcript
from .plan import plan_answered
from .progress import MOST_CHECKPOINTS, Checkpoint, Memory, Progress
from .raw import RawBody, RawHistory, Replacement, spliced
from .repeat import Precedents
from .tools import known_offer

# Both a call of the tool and a placeholder hold these bytes, in which no sender escapes anything.
_READ_BACK = READ_BACK_TOOL.encode()
# Checkpoints are looked for after this many of a history's last items.
_WATCHED_ITEMS = 48
# A client puts its cache marks on some of so many last items, and takes them off in the next turn.
_MARKED_ITEMS = 4
# A mark lies this near one end of its item. Missing one only costs the next turn its precedent.
_MARK_BYTES = 192
_CACHE_MARK = re.compile(rb"cache(?:_control|_breakpoint|Point)")
# After a notice of any other kind, the next request must try again.
_LASTING_NOTICES = ("trimmed", "over_ceiling")
# These are of the whole history, and each turn gives them anew.
_PASSING_NOTICES = ("over_history", "signed_thinking")


class LatestTurn:
    """Reads what is new in a request as it is made, and `finish` does the rest.

    Attributes:
        steps: Those that are still to be planned.
        may_wait: Whether planning them may ask a store, or read an original back.
    """

    steps: Steps = ()
    may_wait = False
    _progress: Progress | None = None
    _has_new_items = False
    _trail: Trail | None = None
    _reads_back = False
    # The last search for the tool's name, and what it found.
    _searched_from, _has_name = -1, False

    def __init__(
        self,
        raw: RawBody,
        history: RawHistory,
        prepared: Prepared,
        dry_run: bool,
        precedents: Precedents,
    ) -> None:
        self._raw, self._history, self._prepared, self._dry_run = raw, history, prepared, dry_run
        self._precedents = precedents
        self._offer, offer_digest = known_offer(raw, history, prepared)
        outline, store = raw.document.outline, prepared.store
        self._may_age = self._may_pass_history_budget(history.start, None)
        self._thinks = self._may_age and self._asks_for_thinking()
        # No item from this index on is long enough to hold a result that needs a cut.
        self._long_items = outline.count_to_last_longer(history.start, prepared.sure_bytes)
        if not (
            self._long_items or self._may_age or self._must_read(history.start, prepared.ceiling)
        ):
            return

        self._ends = outline.ends(history.start)
        scope = (
            prepared.fingerprint,
            offer_digest,
            dry_run,
            store and store.identity,
            self._may_age,
            self._thinks,
        )
        self._memory = Memory(prepared.cache, scope, raw.document.data, history.start)
        self._progress = self._memory.find(self._ends)
        since = self._since()
        if self._may_pass_history_budget(history.start + since.length, since.tally) or (
            since.items < len(self._ends)
            and (
                self._must_read(history.start + since.length, since.room)
                or (self._progress and self._progress.has_read_back)
                or self._has_long_result(since.items)
            )
        ):
            self._read()

    def finish(self) -> tuple[bytes, list[Notice]]:
        """Return the body to send, which is the given one if nothing changed, and the notices."""
        if not (self._long_items or self._has_new_items or self._progress or self._offer.edits):
            return self._raw.document.data, []
        replacements: list[Replacement] = []
        notices: list[Notice] = []
        if self._has_new_items:
            replacements, notices = self._plan()
        elif self._progress:
            replacements, notices = list(self._progress.replacements), list(self._progress.notices)
        start = self._history.start
        placed = [(start + begin, start + end, text) for begin, end, text in replacements]
        if self._offer.edits and not self._dry_run:
            placed = sorted(placed + self._raw.replacements(self._offer.edits))
        if self._long_items and self._precedents.may_serve:
            self._set_precedent(placed, notices)
        return spliced(self._raw.document.data, placed), notices

    def _set_precedent(self, replacements: list[Replacement], notices: list[Notice]) -> None:
        """Let later requests repeat this one, if short messages could change nothing in it."""
        history, ends = self._history, self._ends
        if (
            history.end - history.start > self._prepared.ceiling
            or self._reads_back
            or (self._progress and self._progress.has_read_back)
            or any(notice.kind not in _LASTING_NOTICES for notice in notices)
        ):
            return
        data = self._raw.document.data
        near = (
            data[max(end - _MARK_BYTES, 0) : end + _MARK_BYTES]
            for end in ends[-_MARKED_ITEMS - 1 :]
        )
        is_marked = _CACHE_MARK.search(b" ".join(near)) is not None
        settled = len(ends) - _MARKED_ITEMS * is_marked
        # A list of tools among the first items would change the offer.
        if settled >= max(self._long_items, OPENING_ITEMS * (history.path[-1] == "input")):
            end, extent = ends[settled - 1], (history.start, history.end)
            longest = min(self._prepared.ceiling, self._longest_unaged(end - history.start))
            if history.end - history.start <= longest:
                digest = self._memory.digest(end)
                self._precedents.keep(extent, end, longest, digest, replacements, notices)

    def _longest_unaged(self, settled: int) -> int:
        """Return a length up to which nothing more ages in a history that has `settled` bytes of
        this one."""
        if not (budget := self._prepared.policy.history_budget):
            return sys.maxsize
        if callable(self._prepared.policy.tokenizer):
            return 0
        for checkpoint in reversed(self._progress.checkpoints if self._progress else ()):
            if checkpoint.tally and checkpoint.length <= settled:
                return checkpoint.length + budget - checkpoint.tally.total
        return budget

    def _since(self) -> Checkpoint:
        if self._progress:
            return self._progress.checkpoints[-1]
        return Checkpoint(0, 0, 0, (), self._prepared.ceiling, self._thinks)

    def _may_pass_history_budget(self, start: int, before: Tally | None) -> bool:
        """The results from `start` on take no more than their bytes, unless pages are put in."""
        policy = self._prepared.policy
        if not policy.history_budget:
            return False
        most = (before.total if before else 0) + self._history.end - start
        is_bounded = not callable(policy.tokenizer) and not self._names_read_back(start)
        return most > policy.history_budget or not is_bounded

    def _asks_for_thinking(self) -> bool:
        members = self._raw.members_of(self._history.path[:-1])
        keys = [key for key in (*THINKING_KEYS, "model") if key in members]
        return asks_for_thinking({key: self._raw.document.value(members[key][0]) for key in keys})

    def _must_read(self, start: int, room: int) -> bool:
        """Tell whether the history from `start` on needs reading though its items are short."""
        # A store also records the results that stay as they are.
        has_store = self._prepared.store is not None
        return has_store or self._history.end - start > room or self._names_read_back(start)

    def _names_read_back(self, start: int) -> bool:
        if start != self._searched_from and self._prepared.policy.read_back != "off":
            self._has_name = self._raw.document.outline.has(_READ_BACK, start, self._history.end)
            self._searched_from = start
        return self._has_name

    def _has_long_result(self, first: int) -> bool:
        """In every format a result lies inside one object of a list. So none is left once the short
        objects of all lists are left out, unless it is long. True may also mean "perhaps"."""
        if first >= self._long_items:
            return False
        if self._progress:
            return True  # So little is new that reading it costs no more than this would.
        history, transcript = self._history, Transcript()
        shortest = min(self._prepared.sure_bytes + 1, sys.maxsize)
        items = self._raw.document.items(history.start, (first, self._long_items), shortest)
        history.read(objects(items), history.path, transcript)
        return bool(transcript.steps)

    def _read(self) -> None:
        """Read the items after the last checkpoint, and note where the next ones can be."""
        history, since = self._history, self._since()
        values = self._raw.document.items(history.start, (since.items, len(self._ends)))
        items = [(since.items + index, item) for index, item in objects(values)]
        transcript = Transcript(thinks=since.thinks, asked=since.asked)
        history.read(items[:-_WATCHED_ITEMS], history.path, transcript)
        # By the number of steps so far: the last item after which reading could pause.
        self._pauses: dict[int, tuple[int, tuple[str, ...], bool]] = {}
        for item in items[-_WATCHED_ITEMS:]:
            history.read((item,), history.path, transcript)
            if (asked := transcript.pause()) is not None:
                self._pauses[len(transcript.steps)] = item[0], asked, transcript.thinks
            elif transcript.steps and transcript.steps[-1][-1].path[len(history.path)] == item[0]:
                # An earlier pause in this step would now part it.
                self._pauses.pop(len(transcript.steps), None)
        if self._progress and transcript.lacks_a_call:
            self._progress = None
            self._read()
            return
        self._has_new_items = True
        self._items = items
        self._reads_back = self._names_read_back(history.start + since.length)
        self.steps = self._raw.settle(transcript.steps)
        self.may_wait = self._reads_back or (self._prepared.store is not None and bool(self.steps))
        if self._may_age:
            self._trail = Trail(since.tally, transcript.opening)
            self.may_wait |= self._may_pass_history_budget(
                history.start + since.length, since.tally
            )

    def _plan(self) -> tuple[list[Replacement], list[Notice]]:
        answered = self._answer()
        if self._progress and answered.lacks_an_original:
            self._progress = None
            self._read()
            answered = self._answer()
        conversations, start = [(self._offer, answered)], self._history.start
        edits, new = plan_answered(
            conversations, self._prepared, self._dry_run, self._since().results, self._trail
        )
        if self._trail and self._trail.is_due:
            self._progress = None
            self._read()
            return self._plan()
        passing = (
            [notice for notice in new if notice.kind in _PASSING_NOTICES] if self._trail else []
        )
        made = [(a - start, b - start, text) for a, b, text in self._raw.replacements(edits)]
        earlier = self._progress
        replacements = [*earlier.replacements, *made] if earlier else made
        # A store's failure is told first.
        told_first = [notice for notice in new if notice.kind == "store_failed"]
        notices = [*told_first, *(earlier.notices if earlier else ()), *new[len(told_first) :]]
        if self._pauses and all(
            notice.kind in _LASTING_NOTICES or notice in passing for notice in new
        ):
            self._keep(answered.steps, replacements, notices[: len(notices) - len(passing)])
        return replacements, notices

    def _answer(self) -> Answered:
        if not self._reads_back:
            return Answered(self.steps, [], [])
        body: object = dict(self._items)
        for key in reversed(self._history.path):
            body = {key: body}
        return answer_calls(body, self.steps, self._offer, self._prepared, self._earlier_results)

    def _earlier_results(self) -> Iterator[ToolResult]:
        history, transcript = self._history, Transcript()
        items = self._raw.document.items(history.start, (0, self._since().items))
        history.read(objects(items), history.path, transcript)
        return (result for step in self._raw.settle(transcript.steps) for result in step)

    def _keep(self, steps: Steps, replacements: list[Replacement], notices: list[Notice]) -> None:
        earlier, store, since = self._progress, self._prepared.store, self._since()
        checkpoints = list(earlier.checkpoints) if earlier else []
        for count, (index, asked, thinks) in list(self._pauses.items())[-MOST_CHECKPOINTS:]:
            tally = self._trail.tallies.get(count) if self._trail else None
            if self._trail and not tally:
                continue  # Some of the replacements were made after it.
            size = sum(bytes_at_most(slot) for result in steps[count - 1] for slot in result.slots)
            results = since.results + sum(map(len, steps[:count]))
            length, room = self._ends[index] - self._history.start, self._prepared.ceiling - size
            checkpoints.append(Checkpoint(index + 1, length, results, asked, room, thinks, tally))
        if not checkpoints:
            return
        if earlier:
            has_read_back, expires = earlier.has_read_back or self._reads_back, earlier.expires
        else:
            has_read_back = self._reads_back
            expires = time.monotonic() + store.renew_after if store else math.inf
        progress = Progress(checkpoints, replacements, notices, has_read_back, expires)
        is_all = checkpoints[-1].items == len(self._ends)
        self._progress = progress if is_all else progress.up_to(len(checkpoints))
        self._memory.keep(self._progress)
