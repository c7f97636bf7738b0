"""Price the input of a conversation's turns, as a provider with a prompt cache does.

Each request reads from the cache what it shares, from its start, with the request before it, and
writes the rest.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple, Self


class Rates(NamedTuple):
    """The price of a million input tokens, and what reading and writing cost as multiples of it."""

    price: float = 3.0
    cache_read: float = 0.1
    cache_write: float = 1.25


@dataclass(slots=True)
class Bill:
    """Money by its cause, and how often two of the causes arose.

    Attributes:
        reads: For what a request shares with the one before it.
        writes: For what it adds.
        broken_prefixes: For what it writes again, since something before that has changed.
        tool_definition: For `read_back`'s, in every request.
        further_turns: For the requests that fetch a lost value.
    """

    reads: float = 0
    writes: float = 0
    broken_prefixes: float = 0
    tool_definition: float = 0
    further_turns: float = 0
    prefixes_broken: int = 0
    turns_added: int = 0

    @property
    def parts(self) -> dict[str, float]:
        causes = ("reads", "writes", "broken_prefixes", "tool_definition", "further_turns")
        return {cause: getattr(self, cause) for cause in causes}

    @property
    def total(self) -> float:
        return sum(self.parts.values())

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class TurnSize(NamedTuple):
    """What a turn adds to the prompt besides its results, in tokens.

    Attributes:
        results: How many results stand between `before` and `after`.
        is_new: Whether to bill its request, which an earlier line may have held too.
        is_reply_new: The same for the further turns that its reply calls for.
    """

    before: int
    results: int
    after: int
    is_new: bool = True
    is_reply_new: bool = True


class Fate(NamedTuple):
    """What becomes of one result under one setting.

    Attributes:
        tokens: Its size when it is first sent.
        aged: Each later turn in which it shrinks, with its new size.
        missed_in: The first turn whose reply uses a value that the result has lost by then.
    """

    tokens: int
    aged: tuple[tuple[int, int], ...] = ()
    missed_in: int | None = None


def price(turns: Sequence[TurnSize], fates: Sequence[Fate], definition: int, rates: Rates) -> Bill:
    """Return the bill for a conversation, whose requests all carry `definition` more tokens."""
    read, write = (rates.price * rate / 1e6 for rate in (rates.cache_read, rates.cache_write))
    shrinks: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    pages: defaultdict[int, list[int]] = defaultdict(list)
    for position, fate in enumerate(fates):
        for index, tokens in fate.aged:
            shrinks[index].append((position, tokens))
        if fate.missed_in is not None:
            pages[fate.missed_in].append(fate.tokens)

    bill = Bill()
    # The prompt as a list of sizes, and the place of each result in it.
    prompt: list[int] = []
    places: list[int] = []
    size = 0
    for index, turn in enumerate(turns):
        for position, tokens in shrinks[index]:
            size += tokens - prompt[places[position]]
            prompt[places[position]] = tokens
        broken = sum(prompt[places[shrinks[index][0][0]] :]) if shrinks[index] else 0

        results = [fate.tokens for fate in fates[len(places) : len(places) + turn.results]]
        places += range(len(prompt) + 1, len(prompt) + 1 + len(results))
        prompt += (added := [turn.before, *results, turn.after])
        if turn.is_new:
            bill.reads += (size - broken) * read
            bill.broken_prefixes += broken * write
            bill.prefixes_broken += bool(shrinks[index])
            bill.writes += sum(added) * write
            bill.tool_definition += definition * (read if index else write)
        size += sum(added)

        # The page that holds a lost value is taken to be as large as the result first was.
        for page in pages[index]:
            if turn.is_reply_new:
                bill.further_turns += (definition + size) * read + page * write
                bill.turns_added += 1
            prompt.append(page)
            size += page
    return bill
