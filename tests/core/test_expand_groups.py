"""`limit`, `by`, totals through nested lists, rows of totals, folders and lines."""

import json
import re
from collections import Counter

import pytest

from snugjson import count_tokens, expand

TRIPS = [{"id": n, "depot": "AAbBC"[n % 5], "km": n * 37 % 101} for n in range(200)]
TEXT = json.dumps(TRIPS)
ORDERS = [
    {
        "id": n,
        "shop": "xy"[n % 2],
        "lines": [{"sku": "abc"[(n + at) % 3], "cost": f"${n + at}.50"} for at in range(n % 4)],
    }
    for n in range(60)
]
SOLD = [
    (order["shop"], it["sku"], float(it["cost"][1:])) for order in ORDERS for it in order["lines"]
]
LOG = "".join(f"job {n} {'Timed out' if n % 90 == 7 else 'out, timed'}\r\n" for n in range(900))


def stats(text, **arguments):
    return json.loads(expand(text, 2000, **arguments))


def sums(answer, field):
    return {name: it[field]["sum"] for name, it in answer["groups"].items() if "sum" in it[field]}


def test_a_limit_gives_the_first_and_says_how_many_match():
    page = stats(TEXT, where=["depot in a, c"], sort="-km", limit=2, offset=1)
    chosen = sorted((it for it in TRIPS if it["depot"] in "AC"), key=lambda it: -it["km"])
    assert page == [*chosen[1:3], "… [120 of 200 items match; limited to 2]"]
    assert stats(TEXT, limit=1)[:-1] == TRIPS[:1]


@pytest.mark.parametrize("more", [{}, {"sort": "km"}, {"stats": ["km"]}, {"by": "depot"}], ids=str)
def test_a_limit_of_zero_only_counts(more):
    assert expand(TEXT, 900, where=["depot = B"], limit=0, **more) == "80 of 200 items match"


def test_by_gives_stats_for_each_value_in_any_case():
    km = {
        name: sum(it["km"] for it in TRIPS if it["depot"].lower() == name.lower()) for name in "AbC"
    }
    answer = stats(TEXT, stats=["km"], by="depot")
    assert list(sums(answer, "km").items()) == list(km.items())
    assert [group["(count)"] for group in answer["groups"].values()] == [80, 80, 40]
    least = stats(TEXT, stats=["km"], by="depot", sort="km", limit=1)
    assert sums(least, "km") == {"C": km["C"]}
    assert least["…"] == "2 more groups not shown; next offset=1"


def test_by_alone_counts_numbers_too():
    counts = stats(TEXT, by="km", where=["id < 110"])["stats"]["km"]["counts"]
    assert counts == Counter(str(trip["km"]) for trip in TRIPS[:110])


def test_groups_that_do_not_fit_are_paged():
    counts, offset = {}, 0
    while offset is not None:
        page = expand(TEXT, 600, stats=["id"], by="km", offset=offset)
        assert count_tokens(page) <= 600
        counts |= {int(km): group["(count)"] for km, group in json.loads(page)["groups"].items()}
        offset = int(onward[1]) if (onward := re.search(r"next offset=(\d+)", page)) else None
    assert counts == Counter(trip["km"] for trip in TRIPS)


def test_totals_through_a_nested_list_pair_the_fields_of_each_element():
    text = json.dumps(ORDERS)
    by_sku = {sku: sum(cost for _, own, cost in SOLD if own == sku) for sku in "abc"}
    assert sums(stats(text, stats=["lines.cost"], by="lines[].sku"), "lines.cost") == by_sku
    answer = stats(text, stats=["cost"], where=["sku = a"])
    assert answer["stats"]["cost"]["numbers"]["sum"] == by_sku["a"]
    assert answer["…"] == "only the elements of lines that match are counted"
    answer = stats(text, stats=["cost"], where=["sku != a", "cost > 20"], by="shop")
    assert sums(answer, "cost") == {
        shop: sum(cost for own, sku, cost in SOLD if own == shop and sku != "a" and cost > 20)
        for shop in "xy"
    }


@pytest.mark.parametrize("denial", ["not has wontfix", "!= wontfix", "not in wontfix, spam"])
def test_a_denial_holds_if_no_element_meets_what_it_denies(denial):
    labels = [["bug", "wontfix"], ["wontfix"], ["bug", "ui"], []]
    for name, spell in (("labels", str), ("labels.name", lambda it: {"name": it})):
        text = json.dumps(
            [{"id": at, "labels": [*map(spell, own)]} for at, own in enumerate(labels)]
        )
        where = [f"{name} {denial}"]
        assert re.findall(r'"id":(\d)', expand(text, 300, where=where)) == ["2", "3"]
        assert stats(text, where=where, stats=["id"])["stats"]["id"]["numbers"]["sum"] == 5
        assert stats(text, where=where, by=name)["stats"][name]["counts"]["bug"] == 1


def test_the_pairs_of_a_list_of_tags_belong_to_their_item():
    tags = [[("team", "ab"[n % 2]), ("cost", str(n))] for n in range(10)]
    text = json.dumps([{"Tags": [{"Key": k, "Value": v} for k, v in own]} for own in tags])
    assert sums(stats(text, stats=["cost"], by="Tags[team]"), "cost") == {"a": 20, "b": 25}


@pytest.mark.parametrize(
    ("rows", "items"),
    [
        ([("a", 5), ("b", 7), ("Total", 12)], [0, 1]),
        ([("GRAND TOTAL:", "$1,205"), ("a", "$5"), ("b", "$1,200")], [1, 2]),
        ([("a", "1.1G"), ("b", "250M"), ("total", "1.3G")], [0, 1]),
        ([("a", 1), ("b", 2), ("Subtotal", 3), ("c", 4), ("c total", 4), ("Summe", 7)], [0, 1, 3]),
        ([("a", 5), ("b", 7), ("c", 2), ("", 14)], [0, 1, 2]),
        ([("a", 5), ("b", 7), ("c", 2), (None, 15)], [0, 1, 2, 3]),
        ([("Shell", 50), ("BP", 70), ("Total", 60)], [0, 1, 2]),
        ([("a", 5), ("b", 7), ("Total Recall", 90)], [0, 1, 2]),
        ([("a", 5), ("b", 7), ("c", 12)], [0, 1, 2]),
        ([("a", 5), ("b", 7), ("Total", 12), ("Average", 6)], [0, 1]),
        ([("a", 5), ("b", 7), ("Mean", 6), ("Max", 7), ("Total", 12), ("Count", 2)], [0, 1]),
        ([("Avg. size", 6), ("Total", 12), ("a", 5), ("b", 7)], [2, 3]),
        ([("a", "1.1G"), ("b", "250M"), ("total", "1.3G"), ("max", "1.1G")], [0, 1]),
        ([*(("a", n) for n in range(1, 9)), ("Average", 4.5)], list(range(8))),
        ([*(("a", n) for n in range(1, 9)), ("Average", 7)], list(range(9))),
        ([("good", 5), ("poor", 7), ("average", 6)], [0, 1, 2]),
        ([("Ann", 500), ("Bo", 700), ("Max", 1), ("Total pay", 1201)], [0, 1, 2]),
    ],
    ids=str,
)
def test_a_row_that_totals_the_others_is_no_item(rows, items):
    text = json.dumps([{"name": name, "id": at, "n": n} for at, (name, n) in enumerate(rows)])
    page = expand(text, 900, where=["n > 0"])
    assert [int(found) for found in re.findall(r'"id":(\d+)', page)] == items
    assert f"{len(items)} of {len(items)} items" in page
    assert ("of totals left out" in page) == (len(items) < len(rows))
    assert stats(text, stats=["n"])["stats"]["n"]["numbers"]["count"] == len(items)


def test_paths_are_counted_and_grouped_by_folder():
    folders = ["src/ui/", "src/ui/", "src/db/", "docs/", ""]
    files = [{"path": f"app/{folders[n % 5]}f{n}.py", "size": n % 5} for n in range(50)]
    counts = {"app/src/": 30, "app/docs/": 10, "app/*": 10, "app/src/ui/": 20, "app/src/db/": 10}
    assert stats(json.dumps(files), stats=["path"])["stats"]["path"] == {"folders": counts}
    listed = "\n".join(file["path"] for file in files)
    assert stats(listed, by="line", detect_formats=False)["stats"]["line"] == {"folders": counts}
    answer = stats(json.dumps(files), stats=["size"], by="path")
    assert sums(answer, "size") == {"app/src/": 30, "app/docs/": 30, "app/*": 40}


def test_the_lines_of_a_search_are_counted_by_file():
    found = "\n".join(f"{'ab'[n > 6]}.c:{n}: see x/y" for n in range(10))
    answer = stats(found, stats=["line"], detect_formats=False)
    assert answer["stats"]["line"] == {"folders": {"a.c": 7, "b.c": 3}}


def test_lines_are_chosen_by_an_exact_phrase():
    assert expand(LOG, 900, where=["line has timed out"], limit=0) == "10 of 900 lines match"
    page = expand(LOG, 900, where=["line has timed out", "line not has job 7"], limit=2)
    assert (
        page
        == "98: job 97 Timed out\n188: job 187 Timed out\n… [8 of 900 lines match; limited to 2]"
    )
    assert expand(LOG, 900, query="187", limit=0) == "1 of 900 lines match"
    assert len(expand(LOG, 900, query="job", limit=3).splitlines()) == 4
    assert expand(LOG, 900, limit=1, offset=2).startswith("3: job 2 out, timed\n… [")
    assert "only field is line" in expand(LOG, 900, where=["job > 5"])


@pytest.mark.parametrize(("unit", "budget"), [("tokens", 60), ("bytes", 150)])
def test_pages_of_lines_fit_and_give_each_once(unit, budget):
    numbers, offset = [], 0
    while offset is not None:
        page = expand(LOG, budget, unit=unit, where=["line has job 8"], offset=offset)
        assert (count_tokens(page) if unit == "tokens" else len(page.encode())) <= budget
        numbers += map(int, re.findall(r"^(\d+): ", page, re.MULTILINE))
        offset = int(onward[1]) if (onward := re.search(r"next offset=(\d+)", page)) else None
    assert numbers == [n + 1 for n in range(900) if str(n).startswith("8")]


def test_a_long_line_shows_its_phrase_and_json_has_lines_too():
    long = "short\n" + "words " * 900 + "the Zeppelin is late " + "words " * 900
    assert "the Zeppelin is late" in expand(long, 60, where=["line has zeppelin"])
    events = "\n".join(map(json.dumps, TRIPS))
    assert expand(events, 900, where=['line has "km": 5}'], limit=0) == "2 of 200 lines match"
