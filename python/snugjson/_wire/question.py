"""What a result is wanted for, as far as the talk before it tells.

That is the person's last turn, what the model said as it made the call, and the earlier turns that
the last one leans on. These rules decide what a request looks like after trimming, so a change to
them is a change of FORMAT_VERSION.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from .typed import texts_in, typed_words

# Between the parts of a question's text. It is white space to a reader that does not know it.
_SEPARATOR = "\n\f\n"
# The engine reads the question for each result, so it is given only so many parts, and so much of
# each. A long turn keeps its ends, which say what to do with what was pasted between them, and from
# between them each word once, ids first.
_MAX_PARTS = 5
_END_CHARS = 1000
_MIDDLE_CHARS = 2000
_MAX_SEARCHED_CHARS = 32_768
_DIGIT = re.compile("[0-9]")
# The model sums up the last result first, and ends on what it wants next.
_MODEL_CHARS = 240
_SENTENCE_END = re.compile(r"[.!?:]\s+|[\n。！？]")

# A longer turn stands by itself, whatever its words.
_LEANING_CHARS = 160
_ANSWER_CHARS = 80
_QUESTION_MARKS = ("?", "？")
# What such a word stands for in a first sentence is mostly in the model's last reply.
_PRONOUN = re.compile(
    r"[^.?!]*\b(?:it|its|they|their|he|she|his|her|that(?=\W*\Z))\b", re.IGNORECASE | re.ASCII
)
# "Try again" stands for the earlier question if the model has said that it could not answer that.
_RETRY = re.compile(r"\b(?:again|retry|once more)\b", re.IGNORECASE | re.ASCII)
_FAILURE = re.compile(
    r"\b(?:fail|error|timed? ?out|throttl|rate.limit|unavailable|unable|could ?n[o'’]+t|wrong"
    r"|(?:4[02]|50)[0-9]\b)",
    re.IGNORECASE | re.ASCII,
)
_LEANS = re.compile(
    r"""\A\W* (?: yes | yeah | yep | no | nope | ok | okay | sure | fine | right | please\W*\Z
                | go\ (?:ahead|on) | (?:please\ )? do\ (?:it|so|that) | please\ do | continue
                | proceed | and | also | but | only | just | same | (?:what|how)\ about
                | sorry | actually | i\ meant ) \b
      | \b (?: those | these | them | instead | as\ well | too\W*\Z
             | (?:that|this|other|next|last|first|second)\ ones? | the\ (?:others|rest|same)
           ) \b""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


class UserTurn(NamedTuple):
    """A user message's content, and that of the model's messages just before it."""

    content: object
    replies_to: Sequence[object]


class Purpose:
    """What the results of one step are for. Most results need no cut, and never have it read."""

    __slots__ = ("_asked", "_said", "_text")

    def __init__(self, asked: Sequence[str], said: Sequence[object]) -> None:
        """`asked` is from `asked_after`, and `said` is the content of the model's messages."""
        self._asked, self._said = asked, said
        self._text: str | None = None

    @property
    def text(self) -> str:
        """The person's last turn, the model's words, and then earlier turns, the newest first."""
        if self._text is None:
            parts = (*self._asked[:1], _last_words(self._said), *self._asked[1:])
            self._text = _SEPARATOR.join(filter(None, parts))
        return self._text


def asked_after(turns: Sequence[UserTurn], earlier: tuple[str, ...]) -> tuple[str, ...]:
    """Return what stands asked after more turns, the newest first. Needless ones are not read."""
    if not turns:
        return earlier
    parts = tuple(_leaned_on(turns, earlier))
    # The oldest is what all the others lean on.
    return parts if len(parts) <= _MAX_PARTS else (*parts[: _MAX_PARTS - 1], parts[-1])


def _leaned_on(turns: Sequence[UserTurn], earlier: tuple[str, ...]) -> Iterator[str]:
    for turn in reversed(turns):
        if (typed := typed_words(turn.content)) is None:
            continue
        yield _condensed(typed)
        may_answer = len(typed) <= _ANSWER_CHARS and not typed.endswith(_QUESTION_MARKS)
        offer = _last_words(turn.replies_to) if may_answer else ""
        if offer.endswith(_QUESTION_MARKS):
            yield offer
        elif _RETRY.search(typed) and _FAILURE.search(offer):
            continue
        elif len(typed) > _LEANING_CHARS or not _LEANS.search(typed):
            if len(typed) <= _ANSWER_CHARS and _PRONOUN.match(typed):
                yield from filter(None, [_last_words(turn.replies_to)])
            return
    yield from earlier


def _condensed(text: str) -> str:
    if len(text) <= 2 * _END_CHARS + _MIDDLE_CHARS:
        return text
    words = dict.fromkeys(text[_END_CHARS:-_END_CHARS][:_MAX_SEARCHED_CHARS].split())
    ids = " ".join(filter(_DIGIT.search, words))[: _MIDDLE_CHARS // 2]
    others = " ".join(filterfalse(_DIGIT.search, words))[: _MIDDLE_CHARS - len(ids)]
    return f"{text[:_END_CHARS]}\n{ids} {others}\n{text[-_END_CHARS:]}"


def _last_words(contents: Sequence[object]) -> str:
    """Return the last sentences of the model's last text."""
    text = ""
    for content in filter(None, contents):
        for block in texts_in(content):
            text = block.strip() or text
    if len(text) <= _MODEL_CHARS:
        return text
    start = _SENTENCE_END.search(text, len(text) - _MODEL_CHARS, len(text) - 1)
    return text[start.end() if start else -_MODEL_CHARS :]
