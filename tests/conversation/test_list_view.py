"""What the view of a list says of all its items, and how it lays out those that it shows."""

import json
import random
import re
from collections import Counter
from itertools import pairwise

import pytest

from ..core.generators import digest
from .histories import note
from .parcels import DEPOTS, View, parcels

ITEMS = parcels()


def test_counts_tell_absent_from_null():
    items = [dict(it) for it in ITEMS]
    for item in items[5::9]:
        del item["courier"]
    counts = View(items, "How many does each courier have?").header["counts"]["courier"]
    assert counts == Counter(it.get("courier", "(absent)") or "null" for it in items)


def test_counts_give_the_commonest_values_and_say_how_many_more_there_are():
    rng = random.Random(2)
    items = [it | {"town": f"town-{int(rng.expovariate(0.1))}"} for it in ITEMS]
    every = Counter(it["town"] for it in items)
    counts = View(items, "What is the most common town?").header["counts"]["town"]
    more = counts.pop("…")
    assert list(counts.items()) == every.most_common(len(counts))
    assert more == f"{len(every) - len(counts)} more values"


def test_paths_are_counted_by_the_folders_below_the_one_that_holds_them_all():
    folders = ["api"] * 90 + ["web/forms"] * 40 + ["web/charts"] * 30 + ["jobs"] * 25
    files = [{"path": f"shop/{it}/part_{at}.py", "size": at} for at, it in enumerate(folders)]
    counts = View(files, "What is in this repository?", budget=600).header["counts"]
    assert counts["path by folder"] == {"shop/api/": 90, "shop/web/": 70, "shop/jobs/": 25}


def sums_by_depot(items):
    prices = {depot: [it["price"] for it in items if it["depot"] == depot] for depot in DEPOTS}
    return {depot: f"{sum(own)} of {len(own)}" for depot, own in prices.items()}


@pytest.mark.parametrize("question", ["The total price by depot?", "Average price per depot?"])
def test_a_sum_by_group_comes_with_the_size_of_each_group(question):
    assert View(ITEMS, question).header["sums"]["price by depot"] == sums_by_depot(ITEMS)


def test_figures_of_those_are_over_the_items_that_meet_the_conditions():
    met = [it for it in ITEMS if it["sent_at"].startswith("2031")]
    prices = [it["price"] for it in met]
    header = View(ITEMS, "The total price by depot in 2031?", budget=1500).header
    assert header["counts of those"]["depot"] == Counter(it["depot"] for it in met)
    assert header["sums of those"]["price by depot"] == sums_by_depot(met)
    assert re.fullmatch(
        rf"min {min(prices)} .*, max {max(prices)} .*, sum {sum(prices)} of {len(met)} values",
        header["ranges of those"]["price"],
    )


@pytest.mark.parametrize("is_last", [True, False])
def test_a_row_of_totals_is_shown_and_is_in_no_figure(is_last):
    items = [{key: it[key] for key in ("id", "name", "price")} for it in ITEMS]
    prices = [it["price"] for it in items]
    total = {"id": None, "name": "Total", "price": sum(prices)}
    view = View([*items, total] if is_last else [total, *items], "The highest price?", budget=500)
    assert view.sentence.endswith("; figures leave out 1 row of totals")
    assert re.search(rf"max {max(prices)} .*, sum {sum(prices)}$", view.header["ranges"]["price"])
    assert view.lacking([total, max(items, key=lambda it: it["price"])]) == []


@pytest.mark.parametrize("zero", [lambda at: 0, lambda at: 0 if at % 7 else None])
@pytest.mark.parametrize("question", ["Give me an overview.", "Which has the most dents?"])
def test_a_field_with_one_amount_gets_no_range(zero, question):
    items = [it | {"dents": zero(at)} for at, it in enumerate(ITEMS)]
    ranges = View(items, question).header["ranges"]
    assert "price" in ranges
    assert "dents" not in ranges


@pytest.mark.parametrize("budget", [250, 400, 700, 1200])
def test_a_featured_item_never_shows_less_than_a_row(budget):
    # Bulk stands before the fields that a row has, where a cut from the end would keep it.
    items = [
        {f"remark_{n}": note(at + n, 12) for n in range(20)} | it for at, it in enumerate(ITEMS)
    ]
    view = View(items[:60], "What is the price of parcel-41?", budget=budget)
    assert view.lacking([items[41]], "price") == []
    others = [set(shown) for key, shown in view.items.items() if key != items[41]["id"]]
    assert set.intersection(*others) <= set(view.items[items[41]["id"]])


def test_prose_that_matches_is_whole():
    items = [it | {"remark": note(at, 30)} for at, it in enumerate(ITEMS)]
    for at in (20, 55, 70, 101, 140):
        items[at]["remark"] = f"{note(at, 14)} left with a neighbour {note(-at, 14)}"
    view = View(items, "What was left with a neighbour?")
    assert view.lacking([it for it in items if "neighbour" in it["remark"]], "remark") == []


@pytest.mark.parametrize(
    "wrap",
    [
        lambda items: {"page": {"parcels": items}},
        lambda items: {"inbound": items[:80], "outbound": items[80:]},
        lambda items: [{"van": "a", "load": items[:80]}, {"van": "b", "load": items[80:]}],
    ],
    ids=["in an envelope", "side by side", "in items"],
)
def test_each_item_of_a_nested_list_has_a_line_of_its_own(wrap):
    lines = View(wrap(ITEMS), "Which were returned?").text.split("\n")
    names = [re.findall(r'"parcel-\d+"', line) for line in lines]
    assert sum(map(len, names)) > 10
    assert max(map(len, names)) == 1


def test_scattered_matches_share_one_marker_that_counts_the_gaps():
    view = View(ITEMS, "Which are at Graz?", budget=700)
    places = [-1, *(key - ITEMS[0]["id"] for key in view.items), len(ITEMS)]
    gaps = sum(after - before > 1 for before, after in pairwise(places))
    markers = [it for it in json.loads(view.text) if isinstance(it, str)]
    assert gaps > 10
    assert markers == [f"… [{len(ITEMS) - len(view.items)} more items not shown, in {gaps} gaps]"]


@pytest.mark.parametrize("key", ["api_key", "password", "access_token"])
@pytest.mark.parametrize(
    "question",
    [
        "What is the {} of parcel-41?",
        "List each {}.",
        "Which {} is the most common?",
        "Which has no {}?",
        "Which has SECRET-3?",
    ],
)
def test_a_secret_appears_only_under_its_own_key(key, question):
    """A redactor knows a secret by its key, which a cell, a count or a marker would not have."""
    rng = random.Random(4)
    spell = {
        "api_key": lambda at: f"SECRET-{at}-{digest(rng, 8)}",
        "password": lambda at: f"SECRET-{at % 4}" if at % 11 else None,
        "access_token": lambda at: "SECRET-3",
    }[key]
    items = [{key: spell(at)} | it for at, it in enumerate(ITEMS[:60])]
    text = View(items, question.format(key), budget=800).text
    assert f'"{key}":"SECRET' in text or "parcel-41" not in question
    # The header may quote the question.
    assert "SECRET" not in re.sub(rf""""{key}":"SECRET|contains? 'SECRET-3'""", "", text)
