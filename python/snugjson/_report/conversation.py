"""Split the history of a request into the turns that led to it.

Only `_wire` knows the formats, and it says where results lie. All else follows from what the
formats share: a history is a list, and its items have roles or types.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from .._wire import History, find_histories
from .._wire.call import ToolResult
from .._wire.payload import Path, dump_json
from .._wire.shape import at
from .entry import Entry

_MODEL_ROLES = ("assistant", "model")
# An item with a type in place of a role is the model's, unless the type names a person or a result.
_TYPE_SENT_TO_MODEL = re.compile(r"^user|(?:result|_response|(?<!model)_output)$")
# Keys whose values no model reads as text. Clients also change some from one request to the next.
_UNREAD_KEYS = frozenset({
    "role", "type", "id", "call_id", "tool_call_id", "tool_use_id", "toolUseId", "status",
    "cache_control", "cachePoint", "prompt_cache_breakpoint",
    "signature", "thoughtSignature", "thought_signature", "encrypted_content", "redactedContent",
    "source", "image_url", "inlineData", "inline_data", "file_data", "input_audio",
})  # fmt: skip
# Keys of a call's arguments, all of which the model wrote.
_ARGUMENT_KEYS = frozenset({"arguments", "args", "input"})
# What a request holds for the model beside its history. Its other keys are settings.
_INSTRUCTION_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_TOOL_KEYS = ("tools", "functions", "toolConfig")
_TOOLS_ITEM = "additional_tools"  # Codex sends its tools as an item of the history.


class Result(NamedTuple):
    """A tool result, as the model reads it.

    Attributes:
        position: Its place among the results of its conversation.
        key: The same in every request that repeats it.
    """

    position: int
    key: bytes
    tool: str | None
    text: str


@dataclass
class Turn:
    """What one request adds to the one before it, and the reply that it got.

    Attributes:
        said: The strings and numbers that the model wrote just before.
        words: Those that came with the results or in their place, as from a person.
        reply: What the model wrote next, if the recording shows it. The next turn has it as `said`.
        key: The same in every request that repeats this turn, even if the client has since changed
            its instructions or dropped older messages.
    """

    said: list[str]
    results: list[Result] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    reply: list[str] = field(default_factory=list)
    key: bytes = b""

    @property
    def reply_key(self) -> bytes:
        return digest(self.key, *self.reply)


class Conversation(NamedTuple):
    """One history of a request.

    Attributes:
        request: A request that holds this history alone.
        preamble: Its instructions, and the JSON of its tools.
    """

    entry: Entry
    request: dict[str, Any]
    preamble: list[str]
    turns: list[Turn]

    @property
    def results(self) -> list[Result]:
        return [result for turn in self.turns for result in turn.results]

    @property
    def keys(self) -> list[bytes]:
        """Those of its turns and of their replies, in order."""
        pairs = ((turn.key, turn.reply_key) if turn.reply else (turn.key,) for turn in self.turns)
        return list(chain.from_iterable(pairs))

    @property
    def opening_key(self) -> bytes | None:
        """What tells a lone first request from others that ask the same of other instructions."""
        return digest(self.turns[0].key, *self.preamble) if len(self.turns) == 1 else None

    @property
    def chars(self) -> int:
        texts = (
            chain(turn.said, turn.words, (r.text for r in turn.results)) for turn in self.turns
        )
        return sum(map(len, chain(self.preamble, *texts)))


def conversations(entry: Entry) -> Iterator[Conversation]:
    """Yield each conversation of a request. Only a batch has more than one."""
    for history in find_histories(entry.body):
        request = at(entry.body, history.path[:-1])
        instructions = [request.get(key) for key in _INSTRUCTION_KEYS]
        preamble = [leaf for leaf in _leaves(instructions, (), {}) if isinstance(leaf, str)]
        turns = _turns(request[history.path[-1]], history)
        yield Conversation(entry, request, [*preamble, tools_of(request)], turns)


def longest(all_of: Iterable[Conversation], most_chars: int) -> Iterator[Conversation]:
    """Leave out conversations that a later one goes on from, holding few at a time.

    A recording repeats a history in every request, and this spares replaying it for each.
    """
    held: dict[bytes, tuple[Conversation, int]] = {}
    held_chars = 0
    for conversation in all_of:
        # A later line does not show which instructions its first request had.
        if conversation.opening_key:
            yield conversation
            continue
        prefix = b""
        for key in conversation.keys:
            prefix = digest(prefix, key)
            held_chars -= held.pop(prefix, (None, 0))[1]
        held[prefix] = (conversation, chars := conversation.chars)
        held_chars += chars
        while held_chars > most_chars:
            oldest, chars = held.pop(next(iter(held)))
            held_chars -= chars
            yield oldest
    yield from (conversation for conversation, _ in held.values())


def tools_of(request: dict[str, Any]) -> str:
    """Return the JSON of a request's tools."""
    lists = [request.get(key) for key in _TOOL_KEYS]
    if isinstance(items := request.get("input"), list):
        lists += (item.get("tools") for item in items if at(item, ("type",)) == _TOOLS_ITEM)
    return "".join(dump_json(tools).decode() for tools in lists if tools)


def result_texts(request: object) -> list[str]:
    """Return the text of each result, in the order of `Result.position`."""
    return [text_of(result) for history in find_histories(request) for result in _results(history)]


def text_of(result: ToolResult) -> str:
    values = (slot.value for slot in result.slots)
    return "\n".join(v if isinstance(v, str) else dump_json(v).decode() for v in values)


def digest(*parts: str | bytes) -> bytes:
    """Stand in for texts, in a size that does not depend on theirs."""
    hashed = blake2b(digest_size=16)
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8))
        hashed.update(data)
    return hashed.digest()


def _results(history: History) -> Iterator[ToolResult]:
    return chain.from_iterable(history.steps)


def _turns(items: object, history: History) -> list[Turn]:
    places: dict[Path, Result] = {}
    with_ids: set[int] = set()
    for position, found in enumerate(_results(history)):
        call, text = found.call, text_of(found)
        key = digest(repr((call.name, call.id, call.arguments)), text)
        if call.id:
            with_ids.add(position)
        # Its path is that of its content, which an empty result may lack.
        places[found.path[:-1]] = Result(position, key, call.name, text)

    turns: list[Turn] = []
    said: list[str] = []
    is_model_turn = True
    for index, item in enumerate(items if isinstance(items, list) else [items]):
        is_from_model = _is_from_model(item)
        if is_model_turn and not is_from_model:
            turns.append(Turn(said))
            said = turns[-1].reply
        is_model_turn = is_from_model
        for leaf in _leaves(item, (*history.path, index), places):
            if not isinstance(leaf, Result):
                (said if is_from_model else turns[-1].words).append(leaf)
            elif turns:
                turns[-1].results.append(leaf)

    repeats: Counter[bytes] = Counter()
    question = ""
    for turn in turns:
        key = digest(*turn.said, "", *([result.key for result in turn.results] or turn.words))
        # Other conversations have the same first call, or the same "Done." and "Go on".
        if not any(result.position in with_ids for result in turn.results):
            key = digest(key, question)
        if turn.words and not turn.results:
            question = turn.words[-1]
        repeats[key] += 1
        turn.key = digest(key, str(repeats[key]))
    return turns


def _is_from_model(item: object) -> bool:
    if not isinstance(item, dict) or item.get("type") == _TOOLS_ITEM:
        return False
    if "role" in item:
        return item["role"] in _MODEL_ROLES
    return "type" in item and not _TYPE_SENT_TO_MODEL.search(str(item["type"]))


def _leaves(root: object, root_path: Path, places: Mapping[Path, Result]) -> Iterator[str | Result]:
    """Yield the strings, numbers and results that a model reads in a value, in their order."""
    pending = [(root_path, root, False)]
    while pending:
        path, value, is_argument = pending.pop()
        if path in places:
            yield places[path]
        elif isinstance(value := _opened(value) if is_argument else value, list):
            pending += reversed([((*path, n), item, is_argument) for n, item in enumerate(value)])
        elif isinstance(value, dict):
            if is_argument or value.get("type") not in (_TOOLS_ITEM, "redacted_thinking"):
                pending += (
                    ((*path, key), value[key], is_argument or key in _ARGUMENT_KEYS)
                    for key in reversed(value)
                    if is_argument or key not in _UNREAD_KEYS
                )
        elif value is not None and not isinstance(value, bool) and value != "":
            yield str(value)


def _opened(value: object) -> object:
    """Parse a string that holds an object, as a call's arguments do in some formats."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return json.loads(value, parse_float=str)
        except (ValueError, RecursionError):
            pass
    return value
