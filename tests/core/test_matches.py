"""However many items match, and however weakly, the count is true and the budget is spent well."""

import json
import random
import re

import pytest

from snugjson import Compactor

from .generators import UNITS, digest, dump, moment, prose
from .reader import checked

_RELATED = re.compile(
    r"(at least )?(\d+) (?:related to the call|where)[^(;\"]*(?:\((all|\d+) shown\))?"
)
_COMMON_QUERIES = ("open", "the lantern or the ledger", "is it in the north depot, and still open?")
_WEAK_QUERIES = (
    "Could you check whether the harbour pipeline finished overnight?",
    "What did the customer in the north say about delays, prices and returns?",
    "Thanks. Now tidy up the walnut module, run the checks again and tell me what you think.",
    '{"state": "open", "sort": "created", "per_page": 100}',
)


@pytest.fixture
def seeds(backend):
    return range(60 if backend == "rust" else 4)


def tickets(rng, count):
    """Items with the same few words all over them, and ids of one of three kinds."""
    own_id = rng.choice((lambda at: 100 + at, lambda at: f"T-{at}", lambda _: digest(rng, 12)))
    words = rng.choice((0, 8, 60))
    return [
        {
            "id": own_id(at),
            "title": prose(rng, 4),
            "state": rng.choice(("open", "closed", "closed")),
            "depot": rng.choice(("north", "south")),
            "created": moment(rng),
            "body": prose(rng, words),
        }
        for at in range(count)
    ]


def test_the_count_of_related_items_is_true(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        items = tickets(rng, rng.choice((120, 600)))
        planted = rng.sample(items, rng.choice((1, 2, 7, 47, 48, 49, 60)))
        for item in planted:
            field = rng.choice(("title", "body"))
            spelling = rng.choice(("zeppelin", "Zeppelins", "ZEPPELIN"))
            item[field] = f"{item[field]} {spelling} no {item['id']}"
        output = checked(items, rng.choice((600, 1500)), "zeppelin")
        bound, count, _ = _RELATED.search(output).groups()
        assert (bound, int(count)) == (None, len(planted)), seed


@pytest.mark.parametrize(("count", "times"), [(120, 400), (30_000, 1)])
def test_a_count_that_stopped_early_says_at_least(count, times):
    items = [
        {"id": at, "text": "calm" if at % 3 else "zeppelin " * times + str(at)}
        for at in range(count)
    ]
    bound, stated, _ = _RELATED.search(
        Compactor(900).compact(dump(items), "zeppelin").text
    ).groups()
    assert bound
    assert 0 < int(stated) <= count // 3


def test_only_the_items_with_all_of_the_quoted_words_are_counted():
    items = tickets(random.Random(1), 300)
    for at, item in enumerate(items):
        item["title"] += " zeppelin" * (at % 10 == 0) + " hangar" * (at % 6 == 0)
    output = checked(items, 900, "zeppelin hangar")
    assert "; 10 related to the call contain 'zeppelin' and 'hangar' (all shown)" in output


def test_a_weak_match_shows_at_least_half_as_many_items_as_no_query(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        text = dump(tickets(rng, rng.choice((150, 500))))
        compactor, query = Compactor(rng.choice((400, 1000, 2500))), rng.choice(_WEAK_QUERIES)
        shown, plain = (compactor.compact(text, it).items_shown for it in (query, None))
        assert shown * 2 >= plain, (seed, query)


def test_a_common_match_shows_about_half_as_many_items_and_mostly_its_own(seeds):
    """Scattered rows pay for a marker each, so there are fewer of them than from the start."""
    for seed in seeds:
        rng = random.Random(seed)
        text, word = dump(tickets(rng, 300)), rng.choice(("open", "north"))
        compactor = Compactor(rng.choice((600, 1000, 2500)))
        asked, plain = (compactor.compact(text, it) for it in (word, None))
        assert asked.items_shown >= plain.items_shown * 0.4, seed
        _, related, shown = _RELATED.search(asked.text).groups()
        assert int(related if shown == "all" else shown) * 2 > asked.items_shown, seed


def test_little_budget_is_left_while_items_are_hidden(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        text, unit = dump(tickets(rng, rng.choice((150, 500)))), rng.choice(UNITS)
        budget = rng.choice((400, 1000, 2500)) * (1 if unit == "tokens" else 3)
        query = rng.choice((None, "T-77", "the newest", *_COMMON_QUERIES, *_WEAK_QUERIES))
        assert Compactor(budget, unit=unit).compact(text, query).size >= budget * 0.85, seed


@pytest.mark.parametrize("budget", [500, 2000])
def test_when_more_match_than_fit_the_rows_go_to_matches(budget):
    items = [{"bay": 1 + at, "load": "empty" if at % 8 else "timber"} for at in range(4000)]
    header, *rows = json.loads(checked(items, budget, "timber"))
    rows = [dump(row) for row in rows if not isinstance(row, str)]
    assert "; 500 where load is 'timber' (" in header["…"]
    assert sum("timber" in row for row in rows) >= max(budget // 40, len(rows) * 0.6)
