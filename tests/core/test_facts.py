"""A header gives what rows cannot: the ends and sum of a field, and which fields are hidden."""

import json
import random
import re

import pytest

from snugjson import compact_json

from .generators import Number, digest, dump, moment, prose, records
from .reader import check_json, checked, load


def shipments(count=300):
    rng = random.Random(11)
    return [
        item | {"weight": rng.randrange(100, 900), "left_at": moment(rng), "seal": digest(rng)}
        for item in records(count)
    ]


def header_of(output):
    return json.loads(output)[0]


def test_the_header_gives_the_ends_of_a_field_with_their_items_and_the_sum():
    items = shipments()
    items[120]["weight"], items[201]["weight"] = 3, 9000
    items[77]["left_at"], items[150]["left_at"] = "2020-01-01T00:00:00Z", "2040-01-01T00:00:00Z"
    total = sum(item["weight"] for item in items)
    assert header_of(checked(items, 1200))["ranges"] == {
        "weight": f"min 3 (at id 3120), max 9000 (at id 3201), sum {total}",
        "left_at": "min 2020-01-01T00:00:00Z (at id 3077), max 2040-01-01T00:00:00Z (at id 3150)",
    }


@pytest.mark.parametrize(
    ("usual", "least", "greatest"),
    [
        (lambda at: f"{20 + at % 70}.5", "9.5", "100.5"),
        (lambda at: 2**63 + 5 + at, 2**63 + 4, 2**63 + 1000),
        (lambda at: -at - 10, -1000, -9),
        (lambda at: at + 0.5, Number("1e-3"), Number("1E4")),
        (lambda at: at + 5 if at % 9 else None, 1, 400),
    ],
    ids=["strings", "past a float", "negative", "exponents", "nulls"],
)
def test_amounts_compare_by_their_exact_value(usual, least, greatest):
    items = [item | {"weight": usual(at)} for at, item in enumerate(records(300))]
    items[120]["weight"], items[201]["weight"] = least, greatest
    stated = header_of(checked(items, 900))["ranges"]["weight"]
    assert re.match(r"min \S+ \(at id 3120\), max \S+ \(at id 3201\)", stated)


def test_nothing_false_is_said_of_times_in_several_zones():
    items = [
        item | {"left_at": f"2031-05-01T{10 + at % 9}:{at % 60:02}:00+00:00"}
        for at, item in enumerate(records(300))
    ]
    items[120]["left_at"] = "2031-05-01T13:00:00+09:00"
    items[201]["left_at"] = "2031-05-01T13:00:00-08:00"
    checked(items, 900, "which left last, and which is the newest?")


@pytest.mark.parametrize(
    ("field", "odd"),
    [("weight", "over 5000"), ("weight", {"tons": 2}), ("weight", "n/a"), ("left_at", "never")],
)
def test_a_range_counts_the_values_that_it_could_not_read(field, odd):
    items = shipments()
    items[137][field] = odd
    output = checked(items, 1200, f"which has the greatest {field}?")
    assert header_of(output)["ranges"][field].endswith("leaving out 1 value that could not be read")
    assert f"the greatest '{field}'" not in output


@pytest.mark.parametrize(("field", "odd"), [("weight", "1,200"), ("left_at", "May 1, 2050")])
def test_a_value_in_another_notation_can_be_the_greatest(field, odd):
    items = shipments()
    items[137][field] = odd
    output = compact_json(dump(items), 1200, f"which has the greatest {field}?")
    assert f"max {odd} (at id 3137)" in header_of(output)["ranges"][field]


def test_a_sum_of_money_is_exact():
    items = [item | {"fee": Number(f"{at % 40}.10")} for at, item in enumerate(records(200))]
    stated = header_of(checked(items, 600, "the total fee"))["ranges"]["fee"]
    assert stated.endswith(", sum 3920 of 200 values")


def test_a_value_that_many_items_share_names_none_of_them():
    items = shipments()
    for item in items[::10]:
        item["weight"] = 0
    assert header_of(checked(items, 1200))["ranges"]["weight"].startswith("min 0 (30 times), ")


@pytest.mark.parametrize("budget", [700, 1500, 4000])
def test_each_field_is_a_column_or_the_same_or_named_as_hidden(budget):
    items = shipments()
    header = header_of(checked(items, budget))
    named = [*header["columns"], *header.get("same", {}), *header["fields not shown"].split(", ")]
    assert sorted(named) == sorted(items[0])


def test_hidden_fields_that_cannot_all_be_named_are_counted():
    items = [
        item | {f"gauge_{n}": at * n for n in range(60)} for at, item in enumerate(records(90))
    ]
    header = header_of(checked(items, 900))
    *names, rest = header["fields not shown"].split(", ")
    named = len(header["columns"]) + len(header.get("same", {})) + len(names)
    assert rest == f"and at least {len(items[0]) - named} more"


def test_the_hidden_parts_of_a_partly_shown_object_are_named():
    rng = random.Random(5)
    items = [
        {"id": 100 + at, "owner": {"login": f"user{at}", "bio": prose(rng, 40)}}
        | {"text": {"long": prose(rng, 60), "longer": prose(rng, 70)}}
        for at in range(60)
    ]
    header = header_of(checked(items, 700, "the login of each owner"))
    assert header["columns"] == ["id", "owner.login"]
    assert sorted(header["fields not shown"].split(", ")) == ["owner.bio", "text"]


def machines():
    rng = random.Random(6)
    return [
        {"name": f"{digest(rng)[:6]}-{at}", "note": prose(rng, 40)}
        | {"detail": {"machineIP": f"10.0.{at}.7", "phase": "Running" if at % 4 else "Stopped"}}
        for at in range(60)
    ]


def test_a_question_that_names_a_status_by_its_value_gets_that_column():
    header = header_of(checked(machines(), 600, "Which machines are not running?"))
    assert "detail.phase" in header["columns"]
    assert header["counts"]["detail.phase"] == {"Stopped": 15, "Running": 45}


def test_words_that_every_item_holds_are_not_said_to_relate_any():
    items = [item | {"origin": "central warehouse"} for item in records(80)]
    assert "related" not in header_of(checked(items, 600, "central warehouse"))["…"]


def test_a_tie_for_the_greatest_is_not_passed_off_as_a_winner():
    items = [item | {"weight": 900 if at % 2 else at} for at, item in enumerate(records(300))]
    said = header_of(checked(items, 900, "which has the greatest weight?"))["…"]
    assert re.search(r"at least \d+ of the 150 with the greatest 'weight'", said)


def test_a_field_that_an_item_lacks_does_not_look_like_a_hidden_one():
    items = records(30, words=80)
    for item in items[::2]:
        item["courier"] = f"van-{item['id']}"
    header, first, second, *_ = json.loads(checked(items, 500, "the courier of each"))
    place = header["columns"].index("courier")
    assert (first[place], second[place]) == ("van-3000", "(absent)")
    assert "note" in header["fields not shown"]


@pytest.mark.parametrize("first", [1, 9000])
@pytest.mark.parametrize("step", [1, -1])
def test_a_run_of_ids_is_a_range_and_the_room_goes_to_rows(first, step):
    rng, ids = random.Random(2), range(first, first + 1500)[::step]
    items = [{"number": n, "title": prose(rng, 3), "text": prose(rng, 30)} for n in ids]
    _, *elements = json.loads(checked(items, 1000))
    (marker,) = (element for element in elements if isinstance(element, str))
    assert re.search(r": \d+ to \d+\]", marker)
    assert len(elements) > 60


def test_ids_that_mean_nothing_do_not_crowd_out_rows():
    rng = random.Random(3)
    items = [
        {"id": digest(rng, 16), "title": prose(rng, 3), "text": prose(rng, 30)} for _ in range(400)
    ]
    output = checked(items, 1000)
    assert "not shown: " not in output
    assert len(json.loads(output)) > 35


def test_an_id_with_a_comma_or_a_space_is_quoted():
    towns = [f"town{at}" for at in range(90)]
    towns[40:42] = "Leeds, York", "1 to 5"
    output = checked({town: {"founded": 1200 + at} for at, town in enumerate(towns)}, 400)
    assert r", \"Leeds, York\", \"1 to 5\", " in output


@pytest.mark.parametrize("wrap", [list, lambda items: {"items": items}], ids=["list", "object"])
def test_the_mark_of_an_earlier_cut_outlives_the_item_that_held_it(wrap):
    items = records(300)
    items[150]["note"] += " [... 5120 rows truncated ...]"
    assert "5120 rows truncated" in checked(wrap(items), 400)


def test_a_word_such_as_truncated_is_no_earlier_cut():
    items = records(300)
    items[150]["note"] = "the label was truncated at 40 letters"
    assert "the input says" not in checked(items, 400)


@pytest.mark.parametrize("budget", [110, 140, 170])
def test_a_field_in_which_the_input_broke_off_is_not_called_absent(budget):
    text = dump([{"bay": at, "load": f"crate {at}", "dock": at % 3} for at in range(16)])
    assert "(absent)" not in compact_json(text[: text.rindex("crate")], budget)


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_the_answer_survives_in_json_inside_strings(depth):
    value = {"items": records(300)}
    for level in range(depth):
        value = {"status": 200 + level, "payload": dump(value)}
    output = compact_json(dump(value), 2000, "parcel-212")
    check_json(load(output), load(dump(value)))
    shown = json.loads(output)
    for _ in range(depth):
        shown = json.loads(shown["payload"])
    assert records(300)[212] in shown["items"]


@pytest.mark.parametrize(("after", "is_cut"), [("", True), ("\n", True), ("\nThe end.", False)])
def test_a_mark_among_the_lines_of_a_value_is_no_cut_of_the_list(after, is_cut):
    items = [{"id": at, "readme": "words " * 30} for at in range(200)]
    items[150]["readme"] = f"Example:\n… [11 more items not shown]{after}"
    assert ("may hold only a part" in compact_json(json.dumps(items), 600)) == is_cut


def test_one_long_value_does_not_keep_the_others_from_being_counted():
    items = [it | {"state": ("open", "shut")[at % 3 == 0]} for at, it in enumerate(records(300))]
    items[151]["state"] = "held up for a reason that takes many words to tell " * 2
    counts = header_of(checked(items, 600, "How many in each state?"))["counts"]["state"]
    assert counts == {"open": 199, "shut": 100, "…": "1 more value"}
