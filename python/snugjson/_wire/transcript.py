"""What every format and framework has in common: calls, results, steps and questions."""

from collections import defaultdict, deque

from .call import Call, Sequel, ToolResult
from .payload import Path, Slot
from .question import Purpose, UserTurn, asked_after


class Transcript:
    """Is told of one history from start to end, and collects its results.

    A result learns only of what came before it. So it stays the same as the history grows, and
    providers that use a call's id again do no harm.

    Args:
        thinks: Whether the request asks for signed thinking. Clients may drop the oldest, so then
            all that precedes the first in the history counts as signed.
        asked: What `pause` gave, to go on from there.

    Attributes:
        steps: The results, grouped by the model step that they answer. No step is empty.
        thinks: Whether it still waits for that first one.
        opening: The sequel of the step before all that it was told of.
        lacks_a_call: Whether a result's call may lie before all that it was told of.
    """

    def __init__(self, *, thinks: bool = False, asked: tuple[str, ...] = ()) -> None:
        self.steps: list[list[ToolResult]] = []
        self.thinks = thinks
        self.opening = Sequel.SIGNED if thinks else Sequel.NONE
        self.lacks_a_call = False
        self._step_is_open = False
        self._has_spoken = False  # The model, since the last result.
        self._calls_by_id: dict[str, Call] = {}
        self._by_code: set[str | None] = set()
        # The latest step's calls that no result has answered yet, by name. None has them all.
        self._waiting: defaultdict[str | None, deque[Call]] = defaultdict(deque)
        self._has_answers = False
        self._asked = asked
        self._unread_turns: list[UserTurn] = []
        # The content of the model's messages since the last result or user message.
        self._said: list[object] = []
        self._question: Purpose | None = None

    def user_says(self, content: object) -> None:
        """Note a user message: a string, or a list of strings and content blocks."""
        self._unread_turns.append(UserTurn(content, self._said))
        self._said = []
        if self._has_spoken and not self._sequel():
            self._follow_step(Sequel.RESENT)

    def forget_question(self) -> None:
        """Note a compaction. A client may or may not go on sending what precedes it."""
        self._asked, self._question = (), None
        self._unread_turns.clear()
        del self._said[:-1]

    def model_speaks(self, content: object = None) -> None:
        """End the step: the next result begins another. `content` is as in `user_says`."""
        self._step_is_open, self._has_spoken = False, True
        self._said.append(content)

    def model_signs(self) -> None:
        """Note thinking whose signature is tied to all that precedes it."""
        self.thinks = False
        self._follow_step(self._sequel() | Sequel.SIGNED)

    def add_call(self, call: Call, *, other_id: str | None = None, by_code: bool = False) -> None:
        """Note a call. If the model's own code made it, that code needs all of its result."""
        self._step_is_open, self._has_spoken = False, True
        if self._has_answers:
            self._waiting.clear()
            self._by_code.clear()
            self._has_answers = False
        # A message can hold one call in two forms, of which only one names the caller.
        if by_code:
            self._by_code.add(call.id)
        if by_code or (call.id and call.id in self._by_code):
            call = call._replace(is_by_code=True)
        self._waiting[None].append(call)
        if call.name is not None:
            self._waiting[call.name].append(call)
        if call.id:
            self._calls_by_id[call.id] = call
        if other_id:
            self._calls_by_id[other_id] = call

    def call_for(self, call_id: str | None, name: str | None = None) -> Call:
        """Find the call that a result answers: by its id, or else by its name and in order."""
        self._has_answers = True
        # An unknown id with no name beside it says only that the call is not in this history.
        waiting = self._waiting.get(name) if name or not call_id else None
        in_order = waiting.popleft() if waiting else None
        if call := self._calls_by_id.get(call_id or ""):
            return call
        self.lacks_a_call |= in_order is None or call_id is not None
        return in_order._replace(id=call_id) if in_order else Call(name, id=call_id, is_unseen=True)

    def pause(self) -> tuple[str, ...] | None:
        """Return all that later steps need to know, or None unless a step's results came last."""
        is_after_results = self._step_is_open and not self._said
        return asked_after(self._unread_turns, self._asked) if is_after_results else None

    def add_result(self, call: Call, slots: list[Slot], path: Path = ()) -> None:
        if call.is_by_code:
            return
        if self._unread_turns or not self._step_is_open:
            if self._unread_turns:
                self._asked, self._unread_turns = asked_after(self._unread_turns, self._asked), []
            self._question, self._said = Purpose(self._asked, self._said), []
        if not self._step_is_open:
            self.steps.append([])
            self._step_is_open = True
        self.steps[-1].append(ToolResult(call, slots, self._question, path))
        if self.thinks:
            self._follow_step(Sequel.SIGNED)
        self._has_spoken = False

    def _sequel(self) -> Sequel:
        return self.steps[-1][-1].sequel if self.steps else self.opening

    def _follow_step(self, sequel: Sequel) -> None:
        if self.steps:
            self.steps[-1][-1] = self.steps[-1][-1]._replace(sequel=sequel)
        else:
            self.opening = sequel
