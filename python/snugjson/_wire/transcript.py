"""What every format and framework has in common: calls, results, steps and questions."""

from collections import defaultdict, deque

from .call import Call, ToolResult
from .payload import Path, Slot
from .question import typed_words


class Transcript:
    """Is told of one history from start to end, and collects its results.

    A result learns only of what came before it. So it stays the same as the history grows, and
    providers that use a call's id again do no harm.

    Attributes:
        steps: The results, grouped by the model step that they answer. No step is empty.
    """

    def __init__(self) -> None:
        self.steps: list[list[ToolResult]] = []
        self._step_is_open = False
        self._calls_by_id: dict[str, Call] = {}
        self._is_by_code: dict[str | None, bool] = {}
        # The latest step's calls that no result has answered yet, by name. None has them all.
        self._waiting: defaultdict[str | None, deque[Call]] = defaultdict(deque)
        self._has_answers = False
        self._question: str | None = None
        self._unread_messages: list[object] = []

    def user_says(self, content: object) -> None:
        """Note a user message: a string, or a list of strings and content blocks."""
        self._unread_messages.append(content)

    def forget_question(self) -> None:
        """Note a compaction. A client may or may not go on sending what precedes it."""
        self._question = None
        self._unread_messages.clear()

    def model_speaks(self) -> None:
        """End the step: the next result begins another."""
        self._step_is_open = False

    def add_call(self, call: Call, *, other_id: str | None = None, by_code: bool = False) -> None:
        """Note a call. If the model's own code made it, that code needs all of its result."""
        self.model_speaks()
        if self._has_answers:
            self._waiting.clear()
            self._has_answers = False
        for name in {call.name, None}:
            self._waiting[name].append(call)
        for call_id in filter(None, (call.id, other_id)):
            self._calls_by_id[call_id] = call
        self._is_by_code[call.id] = by_code

    def call_for(self, call_id: str | None, name: str | None = None) -> Call:
        """Find the call that a result answers: by its id, or else by its name and in order."""
        self._has_answers = True
        # An unknown id with no name beside it says only that the call is not in this history.
        waiting = self._waiting.get(name) if name or not call_id else None
        in_order = waiting.popleft() if waiting else Call(name)
        return self._calls_by_id.get(call_id or "") or in_order._replace(id=call_id)

    def add_result(self, call: Call, slots: list[Slot], path: Path = ()) -> None:
        if self._is_by_code.get(call.id):
            return
        if not self._step_is_open:
            self.steps.append([])
            self._step_is_open = True
        if self._unread_messages:
            self._read_messages()
        self.steps[-1].append(ToolResult(call, slots, self._question, path))

    def _read_messages(self) -> None:
        """Take the newest one that a person wrote as the question. Older ones are never read."""
        typed = filter(None, map(typed_words, reversed(self._unread_messages)))
        self._question = next(typed, self._question)
        self._unread_messages.clear()
