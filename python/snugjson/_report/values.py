"""Find the values that a model copied from a tool result, with no labels and no model.

A value counts as used when the model writes it, and until then it stood in one result and nowhere
else. It must be too particular for the model to have come up with it unaided.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from .conversation import Conversation, Result

# A run of backslashes matches even with nothing after it, so that it is read only once.
_ESCAPED = re.compile(r'\\+(?:u[0-9a-fA-F]{4}(?:\\+u[0-9a-fA-F]{4})*|[nrt"/])?')

# Ids, numbers, paths and addresses: ASCII letters and digits with the marks that join them.
_TOKEN = re.compile(r"\w+(?:[-.:/@?=&%+~]+\w+)*", re.ASCII)
_TOKEN_PARTS = re.compile(r"[:/?=&]+")
_GROUPED_NUMBER = re.compile(r"\b\d{1,3}(?:,\d{3})+(?:\.\d+)?\b")
_NUMBER = re.compile(r"[\d.,]+")
# A year, a round number, a small number with a unit ("30-day"), or a short name ("GitHub").
_GUESSABLE = re.compile(r"(?:19|20)\d\d|\d{1,2}0+|\d{1,3}-?[A-Za-z]+|[A-Za-z]{1,7}")
_NOT_A_PLAIN_WORD = re.compile(r"[\d_@]|[a-z][A-Z]|\w\w\.[a-z]{2}")
# Where a reply sets a phrase apart: quotes, code, bold, the text of a link, or a table's cell.
_SET_APART = re.compile(r'["“”«»「」《》`|\[\]]|\*\*')
# The pieces of a value that are whole pieces of any text that shows it: see `_runs_on`.
_ATOM = re.compile(r"[a-z]+|[0-9]+|[^\x00-\x7f]")

_SHORTEST_NUMBER = 4
_SHORTEST_TOKEN = 6
# In UTF-8 bytes, since a few Chinese characters say as much as a few English words.
_SHORTEST_PHRASE = 12
# Anything longer is the model's own prose or code, or a signature.
_LONGEST_VALUE = 200


class Text:
    """A text in which to look for values, whatever its case, spacing and JSON escapes."""

    def __init__(self, original: str) -> None:
        self._original = original

    @cached_property
    def folded(self) -> str:
        return unescape(self._original).lower()

    def shows(self, value: str) -> bool:
        """Tell whether the value is here, other than as part of a longer number or word."""
        text, value = self.folded, value.lower()
        start = text.find(value)
        while start >= 0:
            end = start + len(value)
            before, after = text[start - 1 : start], text[end : end + 1]
            if not _runs_on(value[0], before) and not _runs_on(value[-1], after):
                return True
            start = text.find(value, start + 1)
        return False


class Use(NamedTuple):
    """Values that the model took from a result, in its reply to the request of one turn."""

    turn: int
    result: Result
    values: list[str]


def find_uses(conversation: Conversation) -> Iterator[Use]:
    """Yield what each reply took from each result, in order."""
    turns = conversation.turns
    # Nothing can be taken from a result before there is one.
    first = next((index for index, turn in enumerate(turns) if turn.results), len(turns))
    candidates = {index: set(_candidates(turns[index].reply)) for index in range(first, len(turns))}
    memory = _Memory(chain.from_iterable(candidates.values()))
    if not memory.is_needed:
        return
    memory.add(conversation.preamble)
    for index, turn in enumerate(turns):
        memory.add(turn.said)
        for result in turn.results:
            memory.add([result.text], result)
        memory.add(turn.words)
        for result, values in memory.sources(candidates.get(index, ())).items():
            yield Use(index, result, values)


class _Passage(NamedTuple):
    text: Text
    atoms: set[str]
    result: Result | None


class _Memory:
    """All that a model has read or written so far, indexed for the values that it will write.

    A value is sought only in the passages that have all of its atoms, so a conversation takes time
    in proportion to its length.
    """

    def __init__(self, values: Iterable[str]) -> None:
        self._atoms = {value: set(_ATOM.findall(value.lower())) for value in values}
        self._passages: dict[str, list[_Passage]] = {
            atom: [] for atoms in self._atoms.values() for atom in atoms
        }

    @property
    def is_needed(self) -> bool:
        return bool(self._passages)

    def add(self, texts: Sequence[str], result: Result | None = None) -> None:
        text = Text("\n".join(texts))
        atoms = self._passages.keys() & _ATOM.findall(text.folded)
        for atom in atoms:
            self._passages[atom].append(_Passage(text, atoms, result))

    def sources(self, values: Iterable[str]) -> dict[Result, list[str]]:
        """Return those of the values that stand in one result and nowhere else, by that result."""
        used: dict[Result, list[str]] = {}
        # Longest first, so that an address is one value, and not one more for each of its parts.
        for value in sorted(values, key=lambda v: (-len(v), v)):
            if source := self._only_source(value):
                taken = used.setdefault(source, [])
                if not any(value.lower() in longer.lower() for longer in taken):
                    taken.append(value)
        return used

    def _only_source(self, value: str) -> Result | None:
        atoms = self._atoms[value]
        only = None
        for passage in min((self._passages[atom] for atom in atoms), key=len, default=()):
            if atoms <= passage.atoms and passage.text.shows(value):
                if only or not passage.result:
                    return None
                only = passage.result
        return only


def unescape(text: str) -> str:
    """Undo JSON's escapes, however deeply nested, and make each run of white space one space."""
    return " ".join(_ESCAPED.sub(_unescaped, text).split())


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[0].replace("\\", "")
    if code.startswith("u"):
        return bytes.fromhex(code.replace("u", "")).decode("utf-16-be", "replace")
    return " " if code.isalpha() else code or "\\"


def _runs_on(edge: str, neighbour: str) -> bool:
    """Tell whether two characters belong to one number or word. Some scripts have no spaces."""
    pair = edge + neighbour
    return bool(neighbour) and pair.isascii() and (pair.isdigit() or pair.isalpha())


def _candidates(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        tokens = _TOKEN.findall(text)
        for number in _GROUPED_NUMBER.findall(text):
            tokens += (number, number.replace(",", ""))
        for token in tokens:
            if len(token) <= _LONGEST_VALUE:
                yield from filter(_is_particular, (token, *_TOKEN_PARTS.split(token)))
        # A short string is a phrase as it stands, as most arguments of a call are.
        phrases = [text, *(p for line in text.splitlines() for p in _SET_APART.split(line)[1:-1])]
        for phrase in phrases:
            if len(phrase) <= _LONGEST_VALUE:
                phrase = unescape(phrase).strip(" .,:;*")
                if len(phrase.encode(errors="replace")) >= _SHORTEST_PHRASE and phrase[0].isalnum():
                    yield phrase


def _is_particular(token: str) -> bool:
    if _GUESSABLE.fullmatch(token.replace(",", "")):
        return False
    if _NUMBER.fullmatch(token):
        return len(token) >= _SHORTEST_NUMBER
    return len(token) >= _SHORTEST_TOKEN and _NOT_A_PLAIN_WORD.search(token) is not None
