"""`expand` reads back what was cut, and paging to the end yields all of it."""

import json
import random
import re

import pytest

from snugjson import compact_json, count_tokens, expand

from .generators import UNITS, blob, dump, items, log, prose, records
from .reader import leaves, load, load_lines, mark_for, size

ITEMS = records(90)
TEXT = json.dumps({"total": 90, "a/b": {"m~n": [1.5, None]}, "page": {"items": ITEMS}})
NEXT = re.compile(r"…+ \[[^\[\]]*next offset=(\d+)\]")


def pages(text, budget, **arguments):
    offset = 0
    while True:
        page = expand(text, budget, offset=offset, **arguments)
        assert size(page, **arguments) <= budget
        yield page
        if not (onward := NEXT.search(page)):
            return
        assert int(onward[1]) > offset
        offset = int(onward[1])


def paged_items(text, budget, read=json.loads, **arguments):
    elements = (element for page in pages(text, budget, **arguments) for element in read(page))
    return [element for element in elements if not isinstance(element, str)]


def paged_text(text, budget, **arguments):
    return "".join(NEXT.sub("", page) for page in pages(text, budget, **arguments))


@pytest.mark.parametrize("unit", UNITS)
def test_paging_yields_every_item_of_the_main_list(unit):
    assert paged_items(TEXT, 700, unit=unit) == ITEMS


def test_paging_works_in_a_callers_tokens():
    assert paged_items(TEXT, 300, tokenizer=lambda text: len(text) // 4) == ITEMS


def test_paging_json_lines_gives_json_lines():
    assert paged_items("\n".join(map(dump, ITEMS)), 400, load_lines) == load(dump(ITEMS))


def test_paging_yields_every_member_of_an_object_keyed_by_id():
    keyed, found = {item["name"]: item for item in ITEMS}, {}
    for page in pages(dump(keyed), 400):
        found |= json.loads(page)
    del found["…next"]
    assert list(found.items()) == list(keyed.items())


def test_paging_yields_every_generated_item_whole(backend):
    for seed in range(150 if backend == "rust" else 15):
        listed = [item for _ in range(4) for item in items(random.Random(seed))[:15]]
        original, found = load(dump(listed)), []
        budget = 100 + 2 * max(size(dump(item)) for item in listed)
        for page in pages(dump(listed), budget):
            mark = mark_for(page, leaves(original))
            found += [item for item in load(page) if not str(item).startswith(f"{mark} [")]
        assert found == original, seed


@pytest.mark.parametrize("unit", UNITS)
def test_the_pages_of_a_text_join_to_the_text(backend, unit):
    for seed in range(40 if backend == "rust" else 4):
        text = log(random.Random(seed))
        assert paged_text(text, 600, unit=unit) == text, seed


@pytest.mark.parametrize(
    "string",
    ['a "quoted" line\twith 語\n' * 200, prose(random.Random(1), 900), blob(random.Random(2), 900)],
    ids=["lines", "one line", "blob"],
)
def test_the_pages_of_a_long_string_join_to_the_string(string):
    assert paged_text(dump({"id": 1, "body": string}), 200, path="/body") == string


def test_the_pages_of_a_text_join_in_a_callers_tokens():
    rng = random.Random(3)
    text = "\n".join([prose(rng, 3000), blob(rng, 1500), prose(rng, 300)])
    assert paged_text(text, 300, tokenizer=count_tokens) == text


def test_an_offset_means_the_same_at_every_budget():
    text = prose(random.Random(4), 600) + "".join(f"\nline {at}" for at in range(400))
    small, large = (expand(text, budget, offset=100) for budget in (300, 1000))
    assert large.startswith(NEXT.sub("", small))


def test_an_item_too_large_for_a_page_says_where_the_rest_is():
    large = {"id": 2, "body": "a line of the body\n" * 300}
    text = dump({"a/b": [ITEMS[0], large, *ITEMS[1:4]]})
    page = expand(text, 200, offset=1)
    assert json.loads(page)[0]["id"] == 2
    assert "path /a~1b/1]" in page
    assert "next offset=2]" in page
    assert paged_text(text, 200, path="/a~1b/1/body") == large["body"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/total", 90),
        ("/a~1b/m~0n", [1.5, None]),
        ("/a~1b/m~0n/1", None),
        ("/page/items/7", ITEMS[7]),
        ("", json.loads(TEXT)),
    ],
    ids=["number", "escapes", "null", "item", "root"],
)
def test_a_path_is_a_json_pointer(path, expected):
    assert json.loads(expand(TEXT, 9000, path=path)) == expected


@pytest.mark.parametrize(
    "ids", [[3007, 3050], ["3050", "3007"], ["parcel-7", "parcel-50"], {3007, "parcel-50"}], ids=str
)
def test_items_are_found_by_the_values_that_identify_them(ids):
    assert json.loads(expand(TEXT, 400, ids=ids)) == [ITEMS[7], ITEMS[50]]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda item: item,
        lambda item: {"node": {"number": item["id"], "body": item["note"]}},
        lambda item: {"metadata": {"name": item["name"]}, "spec": item["note"]},
        lambda item: {"path": f'{item["id"]}"é\\', "blame": item["note"] * 9},
    ],
    ids=["flat", "wrapped", "nested", "escapes"],
)
@pytest.mark.parametrize(("budget", "query"), [(300, None), (400, "lantern"), (350, "parcel-33")])
def test_every_id_that_a_marker_names_can_be_read_back(wrap, budget, query):
    listed = [wrap(item) for item in ITEMS]
    shown = json.loads(compact_json(dump(listed), budget, query))
    markers = [re.search(r"shown: (.*)\]", row) for row in shown if isinstance(row, str)]
    names = [name for marker in markers if marker for name in marker[1].split(", ") if name != "…"]
    ids = [end for name in names for end in name.split(" to ")]
    found = paged_items(dump(listed), 2000, ids=ids)
    assert len(found) == len(ids) > 0
    for name, item in zip(ids, found, strict=True):
        assert item in listed
        assert name in map(str, leaves(item))


@pytest.mark.parametrize(("written", "asked"), [(3007.0, 3007), (3007, "3007.0")])
def test_a_whole_number_is_the_same_id_with_or_without_its_point(written, asked):
    keyed = json.dumps({str(written + at): item for at, item in enumerate(ITEMS)})
    assert json.loads(expand(keyed, 200, ids=[asked])) == {str(written): ITEMS[0]}


def test_the_key_is_the_id_in_an_object_keyed_by_id():
    text = dump({f"lib/{item['id']}": item for item in ITEMS})
    assert json.loads(expand(text, 200, ids="lib/3040")) == {"lib/3040": ITEMS[40]}


def test_fields_limit_each_item_and_keep_what_identifies_it():
    listed = [{"id": at, "user": {"login": f"u{at}", "age": at}, "x": "y"} for at in range(60)]
    expected = [{"id": at, "user": {"login": f"u{at}"}} for at in range(60)]
    assert paged_items(dump(listed), 200, fields=["user.log*"]) == expected


def test_a_query_returns_the_matches_and_pages_through_them():
    listed = records(90)
    for item in listed[::9]:
        item["note"] += " zeppelin"
    found = paged_items(dump(listed), 200, query="zeppelins")
    assert sorted(found, key=lambda item: item["id"]) == listed[::9]


def test_a_query_finds_lines_in_a_text():
    lines = [item["note"] for item in ITEMS]
    lines[40] = "the zeppelin is late"
    assert lines[40] in expand("\n".join(lines), 150, query="zeppelin")


@pytest.mark.parametrize(
    "text",
    [
        dump({"exit": 0, "stdout": TEXT}),
        dump({"exit": 0, "stdout": f"Found: {TEXT}"}),
        f"Found: {TEXT}\nDone.",
        TEXT[:-30],
    ],
    ids=["in a string", "in prose in a string", "in prose", "cut off"],
)
def test_items_are_read_back_from_wherever_compaction_found_them(text):
    assert "90 items" in compact_json(text, 400)
    assert json.loads(expand(text, 200, ids=[3007]))[0] == ITEMS[7]


@pytest.mark.parametrize(
    "text",
    [TEXT[:-30], TEXT.replace('"id": 3060,', '"id": 3060, /* late */')],
    ids=["cut off", "comment"],
)
def test_the_last_page_of_broken_json_says_that_it_broke(text):
    *_, last = pages(text, 1500)
    assert "the JSON" in last


@pytest.mark.parametrize(
    ("arguments", "mentions"),
    [
        ({"ids": ["crate-9"]}, ["crate-9", "offset"]),
        ({"ids": ["parcel-1", "crate-9"]}, ["crate-9", ITEMS[1]["note"]]),
        ({"path": "/page/rows"}, ["/page/rows", "items"]),
        ({"path": "/page/items/90"}, ["/page/items/90", "list of 90"]),
        ({"path": "/total/0"}, ["/total/0"]),
        ({"fields": ["colour"]}, ["name", "note"]),
        ({"query": "zeppelin"}, ["no item matches"]),
        ({"offset": 90}, ["past the end", "90 items"]),
        ({"offset": 10**30}, ["past the end"]),
    ],
    ids=str,
)
def test_a_wrong_request_gets_a_short_message_to_act_on(arguments, mentions):
    message = expand(TEXT, 4000, **arguments)
    assert size(message) < 100
    assert all(part in message for part in mentions)
    assert size(expand(TEXT, 5, **arguments)) <= 5


@pytest.mark.parametrize("arguments", [{"path": "/items"}, {"ids": [3]}], ids=str)
def test_a_request_for_json_in_a_text_is_told_so(arguments):
    assert "text" in expand("a line\n" * 500, 100, **arguments)
