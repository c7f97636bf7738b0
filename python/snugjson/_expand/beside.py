"""What stands beside the main list or text, which a call with no path does not read."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from .._api.engine import Engine, Text
from .._records import NoPageError
from .fields import listed, mention
from .lines import CHARS_PER_TOKEN
from .wording import counted, joined, one_line

# A note takes at most one part in this many of the budget.
_SHARE = 3
_MOST_VALUES = 12
_MOST_LISTS = 5


class Neighbour(NamedTuple):
    pointer: str
    text: str


def neighbours(engine: Engine, text: Text, main: Any) -> list[Neighbour]:
    """The other members of all that holds `main`, which is the target of no path in `text`."""
    found: list[Neighbour] = []
    if not main.is_text:
        if not main.pointer:
            return found
        own, values = main.beside_main()
        above = main.pointer.removesuffix(own)
        found = [Neighbour(above + pointer, value) for pointer, value in values]
        if not above:
            return found
    # A string has lost the document around it, and so has the JSON inside one.
    root = engine.open(text, "", False)
    return found if root.is_text else [*map(Neighbour._make, root.beside_main()[1]), *found]


def note_on_values(engine: Engine, found: Sequence[Neighbour]) -> str:
    """Gives the shortest values, as many as fit, and names the others."""
    if not found:
        return ""
    room = engine.options.budget // _SHARE
    places = sorted(range(len(found)), key=lambda at: len(found[at].text))[:_MOST_VALUES]
    places = [at for at in places if len(found[at].text) <= room * CHARS_PER_TOKEN]
    for count in range(len(places), -1, -1):
        given = sorted(places[:count])
        values = ", ".join(f"{mention(found[at].pointer)}: {found[at].text}" for at in given)
        paths = listed(it.pointer for at, it in enumerate(found) if at not in given)
        note = one_line(joined([values and f"also {values}", paths and f"more at path {paths}"]))
        if engine.size(note) <= room:
            return note
    note = "an empty path has the other fields"
    return note if engine.size(note) <= room else ""


def note_on_lists(
    engine: Engine, main: Any, found: Sequence[Neighbour], count: Callable[[Any], int | None]
) -> str:
    """Says which other lists the question suits, and how many items of each it would choose.

    Two lists with the same fields may be `added` and `removed`, so their items are never pooled.

    Args:
        count: Gives None for a list that lacks what is asked for, and raises if it cannot tell.
    """
    suited, refused = [], []
    for place, target in _lists(engine, found):
        try:
            if (own := count(target)) is not None:
                suited.append((place, own))
        except NoPageError:
            refused.append(place)
    if not suited and not refused:
        return ""
    note = f"only the list at path {mention(main.pointer)} was read"
    if refused:
        note += f"; {counted(len(refused), 'list')} could not be compared, as at path {refused[0]}"
    others = counted(len(suited), "other list")
    if not (matching := sorted((it for it in suited if it[1]), key=lambda it: -it[1])):
        return f"{note}; nothing matches in {others}" if suited else note
    total = sum(own for _, own in matching)
    note += f"; it leaves out {counted(total, 'matching item')} in {len(matching)} of {others}"
    for most in range(_MOST_LISTS, 0, -1):
        places = ", ".join(f"{own} at path {place}" for place, own in matching[:most])
        whole = f"{note}: {places}{', …' * (len(matching) > most)}"
        if engine.size(whole) * _SHARE <= engine.options.budget:
            break
    return whole


def _lists(engine: Engine, found: Sequence[Neighbour]) -> Iterator[tuple[str, Any]]:
    """The main list of each, and its path. A string just before it may be its title."""
    for at, (pointer, text) in enumerate(found):
        if text.startswith(("[", "{")):
            target = engine.open(text, None, True)
            if target.is_collection and target.count:
                before = found[at - 1].text if at else ""
                title = f" (after {one_line(mention(before))})" * before.startswith('"')
                yield mention(pointer + target.pointer) + title, target
