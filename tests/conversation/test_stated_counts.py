"""A count in the header is the answer to the question, and not a true count of something else."""

import json
import re

import pytest

from snugjson import compact_json, count_tokens

from .parcels import View, parcels

ITEMS = parcels()
PEOPLE = ("Ida", "Omar", "Wen")


def more(**fields):
    return [it | {key: make(at) for key, make in fields.items()} for at, it in enumerate(ITEMS)]


def renamed(items, old, new):
    return [{new if key == old else key: value for key, value in it.items()} for it in items]


CASES = {
    "no item passes": ("How many had a delay over 500?", ITEMS, lambda it: False),
    "no item is of that day": ("How many were sent on 3 May 1999?", ITEMS, lambda it: False),
    "no item meets both": (
        "How many at Graz were returned?",
        [it for it in ITEMS if (it["depot"], it["status"]) != ("Graz", "returned")],
        lambda it: False,
    ),
    "a prefix denies": (
        "How many uninsured are at Graz?",
        ITEMS,
        lambda it: it["depot"] == "Graz" and not it["insured"],
    ),
    "a later word denies": (
        "How many have tracking disabled?",
        more(tracking_enabled=lambda at: at % 9 > 0),
        lambda it: not it["tracking_enabled"],
    ),
    "a prefix that is none": (
        "How many go by United?",
        more(carrier=lambda at: ("United", "Ited")[at % 9 > 0]),
        lambda it: it["carrier"] == "United",
    ),
    "out of": (
        "How many are out of stock?",
        more(in_stock=lambda at: at % 9 > 0),
        lambda it: not it["in_stock"],
    ),
    "not since": (
        "How many have not been sent since March 2030?",
        ITEMS,
        lambda it: it["sent_at"] < "2030-03",
    ),
    "a value of two columns": (
        "How many are assigned to Omar?",
        more(courier=lambda at: PEOPLE[at % 3], assignee=lambda at: PEOPLE[at % 7 % 3]),
        lambda it: it["assignee"] == "Omar",
    ),
    "a word that names the date": (
        "How many were shipped in July?",
        renamed(more(status=lambda at: ("shipped", "lost")[at % 3 > 0]), "sent_at", "shipped_at"),
        lambda it: it["shipped_at"][5:7] == "07",
    ),
    "after an hour": ("How many were sent after 9pm?", ITEMS, lambda it: it["sent_at"][11:] > "21"),
    "hours with one pm": (
        "How many were sent between 2 and 4pm?",
        ITEMS,
        lambda it: "14" <= it["sent_at"][11:13] <= "16",
    ),
    "a first week": (
        "How many were sent in the first week of March?",
        more(sent_at=lambda at: f"2030-03-{at % 28 + 1:02}"),
        lambda it: it["sent_at"] <= "2030-03-07",
    ),
    "dollars are no cents": ("How many cost over $15?", ITEMS, lambda it: it["price"] > 15),
    "an amount like a year": ("How many cost over 1850?", ITEMS, lambda it: it["price"] > 1850),
    "a column of years": (
        "How many were made before 1960?",
        more(year=lambda at: 1950 + at % 70),
        lambda it: it["year"] < 1960,
    ),
    "a plural number": (
        "How many 404s?",
        more(status=lambda at: (200, 404)[at % 9 == 0]),
        lambda it: it["status"] == 404,
    ),
    "names in a sorted list": (
        "How many are from Town7?",
        [{"name": f"Town{at // 5}", "size": at} for at in range(600)],
        lambda it: it["name"] == "Town7",
    ),
}


@pytest.mark.parametrize(("question", "items", "passes"), CASES.values(), ids=CASES)
def test_the_first_count_is_the_answer(question, items, passes):
    stated = re.search(r"; (\d+) where ", View(items, question).sentence)
    assert int(stated[1]) == sum(map(passes, items))


def test_a_word_that_no_condition_took_is_counted_among_the_matches():
    items = more(name=lambda at: f"{('kettle', 'lamp', 'rug')[at % 3]} {at}")
    count = sum(it["depot"] == "Graz" and "kettle" in it["name"] for it in items)
    view = View(items, "How many kettles are at Graz?")
    assert f"; {count} of those contain 'kettles'" in view.sentence


@pytest.mark.parametrize("question", ["Any 5xx?", "Which were never sent?", "Any 8-core ones?"])
def test_a_turn_of_speech_is_not_said_to_be_nowhere(question):
    assert not re.search("word '(5xx|never|8-core)'", View(ITEMS, question).sentence)


def test_the_past_few_days_are_no_limit():
    assert " where " not in View(ITEMS, "What was sent over the past three days?").sentence


def test_a_field_is_stated_once_in_each_part_of_the_header():
    header = View(ITEMS, "What is the total price?").text.split("\n")[1]
    assert header.count('"price":"min') == 1


def test_a_match_shows_its_state_if_some_items_are_not_well():
    items = more(status=lambda at: ("installed", "removed")[at % 8 == 7])
    for at in range(100, 130):
        items[at]["name"] = f"kernel image {at}"
    assert View(items, "Which kernel images are there?").lacking(items[100:130], "status") == []


def test_an_address_is_no_age():
    items = renamed(more(ip=lambda at: f"10.0.{at % 7}.{at}"), "sent_at", "LaunchTime")
    assert "least 'LaunchTime'" in View(items, "Which is the oldest?").sentence


def test_without_dates_the_most_recent_have_the_greatest_numbers():
    items = [{"number": at * 37 % 401, "title": f"Fault in part {at}"} for at in range(400)]
    assert "greatest 'number'" in View(items, "Which are the 5 most recent?").sentence


def test_each_kind_shows_its_own_extreme():
    view = View(ITEMS, "What was the highest price at each depot?")
    depots = {it["depot"] for it in ITEMS}
    best = [
        max((it for it in ITEMS if it["depot"] == own), key=lambda it: it["price"])
        for own in depots
    ]
    assert view.lacking(best, "depot", "price") == []


def test_matches_get_the_same_columns_before_any_is_whole():
    items = [
        {
            "day": f"2030-{at // 28 + 1:02}-{at % 28 + 1:02}",
            "mm": at % 7,
            "low": at % 9,
            "sky": ("sun", "fog")[at % 2],
        }
        for at in range(336)
    ]
    text = View(items, "What was July 2030 like?", budget=800).text
    days = [line for line in text.split("\n")[2:] if "2030-07" in line]
    assert len(days) == 28
    assert all('"sun"' in line or '"fog"' in line for line in days)


def test_items_without_names_show_all_their_few_values():
    items = [{"day": at, "rain": at * 8 % 29 * (at % 5 == 0)} for at in range(1, 366)]
    assert json.loads(compact_json(items, 300))[0]["columns"] == ["day", "rain"]


def test_more_of_the_very_same_leaves_the_budget_unspent():
    assert count_tokens(compact_json([{"state": "ok", "zone": "north"}] * 5000, 2000)) < 200
