"""Rows show what tells items apart, and lists of other shapes keep their meaning."""

import json
import random
import unicodedata

import pytest

from snugjson import compact_json, count_tokens

from .generators import WORDS, digest, dump, moment, prose, records
from .reader import checked


def lines_with(output, *values):
    return [line for line in output.split("\n") if all(str(value) in line for value in values)]


def members():
    rng = random.Random(7)
    return [
        {
            "avatar_url": f"https://example.test/a/{digest(rng, 10)}",
            "node_id": f"MDQ6{digest(rng, 20)}",
            "left_on": moment(rng) if at % 7 == 0 else None,
            "club": "rowing",
            "id": 800 + at,
            "name": prose(rng, 2).title(),
            "phone": f"+44 20 7946 {1000 + at}",
            "locker": 40_000 + at * 13,
            "squad": rng.choice(("juniors", "seniors", "masters")),
            "about": prose(rng, 40),
        }
        for at in range(120)
    ]


@pytest.mark.parametrize("budget", [500, 1200, 2500])
@pytest.mark.parametrize(
    ("query", "named"),
    [("phone", ["phone"]), ("I need the squad, locker and phone", ["squad", "locker", "phone"])],
)
def test_the_id_and_the_label_come_first_and_then_each_named_field(query, named, budget):
    columns = json.loads(checked(members(), budget, query))[0]["columns"]
    assert columns[:2] == ["id", "name"]
    assert set(columns[2 : 2 + len(named)]) == set(named)


@pytest.mark.parametrize("budget", [2000, 3000, 4000])
def test_null_constant_opaque_and_link_fields_come_last(budget):
    columns = json.loads(checked(members(), budget))[0]["columns"]
    late = {"avatar_url", "node_id", "left_on", "club"}
    assert "squad" in columns
    assert late.isdisjoint(columns) or {"phone", "locker"} <= set(columns)


@pytest.mark.parametrize(
    "ending", [lambda at: f"depot{at}", lambda at: f"{digest(random.Random(at))} at night"]
)
def test_a_cut_label_keeps_the_part_that_differs(ending):
    opening = "Automatic weekly check of the fire doors and the alarm panels in the building of"
    items = [item | {"title": f"{opening} {ending(at)}"} for at, item in enumerate(records(50))]
    rows = [row for row in json.loads(checked(items, 900)) if isinstance(row, list)]
    assert len(rows) > 15
    assert all(ending(row[0] - 3000).split()[0] in row[1] for row in rows)


def test_each_list_in_a_list_of_lists_shows_all_of_its_parts():
    rng, ports = random.Random(1), ("Oban", "Mull", "Iona", "Coll", "Tiree")
    routes = [
        [
            {"ferry": f"F{at}{leg}", "port": rng.choice(ports), "about": prose(rng, 30)}
            for leg in "ab"
        ]
        for at in range(25)
    ]
    output = checked(routes, 1000)
    assert all(lines_with(output, f"F{at}a", f"F{at}b") for at in range(25))


@pytest.mark.parametrize("under", ["heading", "sibling"])
def test_a_position_in_rows_is_found_by_its_name(under):
    names, rng = ["well", "depth", "flow"], random.Random(2)
    rows = [[f"W{at}", rng.randrange(100, 900), rng.randrange(100, 900)] for at in range(600)]
    rows[333][2] = 950
    value = [names, *rows] if under == "heading" else {"columns": names, "rows": rows}
    output = checked(value, 400, "which well has the highest flow?")
    assert dump(names) in output
    assert dump(rows[333]) in output


def test_lists_side_by_side_stay_aligned():
    days = {
        "day": [f"2031-{1 + at // 28:02}-{1 + at % 28:02}" for at in range(336)],
        "rain": [at * 5 % 336 + 1000 for at in range(336)],
        "wind": [at * 11 % 336 + 2000 for at in range(336)],
    }
    output = checked({"place": "Oban", "daily": days}, 500, "2031-07-09")
    assert lines_with(output, *(column[176] for column in days.values()))


def test_each_kind_in_a_mixed_list_shows_its_own_fields():
    items = [
        {"id": item["id"], "type": "book", "pages": 60_000 + at, "blurb": item["note"]}
        if at % 2
        else {"id": item["id"], "type": "film", "minutes": 70_000 + at, "plot": item["note"]}
        for at, item in enumerate(records(40, words=60))
    ]
    output = checked(items, 1000)
    assert all(lines_with(output, it["id"], it.get("pages") or it["minutes"]) for it in items)


@pytest.mark.parametrize("point", [lambda time, value: [time, value], lambda _, value: value])
def test_the_one_series_that_moves_shows_its_peak(point):
    def series(at):
        values = (88.5 if (at, n) == (41, 23) else 0 for n in range(50))
        return [point(1_900_000_000 + n * 30, value) for n, value in enumerate(values)]

    items = [{"sensor": f"probe-{at}", "points": series(at)} for at in range(70)]
    assert lines_with(checked(items, 1200), "probe-41", "88.5")


@pytest.mark.parametrize(("old", "new"), [("before", "after"), ("old", "new")])
def test_of_two_states_the_values_that_differ_are_shown(old, new):
    items = []
    for at, item in enumerate(records(80)):
        state = {"quota": 10 + at, "owner": WORDS[0][at % 12], "about": item["note"]}
        later = state | {"quota": 50_000 + at} if at % 20 == 7 else state
        items.append({"name": item["name"], old: state, new: later})
    output = checked(items, 900)
    assert all(lines_with(output, f"parcel-{at}", 10 + at, 50_000 + at) for at in range(7, 80, 20))


def test_a_failure_deep_in_an_item_that_calls_itself_well_is_shown():
    items = [
        item | {"disks": [{"slot": slot, "health": {"state": "online"}} for slot in range(3)]}
        for item in records(200)
    ]
    items[131]["disks"][2]["health"]["state"] = "degraded"
    assert lines_with(checked(items, 700), "parcel-131", "degraded")


def test_the_one_null_among_values_is_shown():
    items = [item | {"signed_at": moment(random.Random(item["id"]))} for item in records(400)]
    items[222]["signed_at"] = None
    assert lines_with(checked(items, 600), "parcel-222", "null")


def test_an_error_of_its_own_kind_is_shown_among_hundreds_of_another():
    events = [{"level": "error", "message": f"no reply from relay {at % 70}"} for at in range(500)]
    events[260]["message"] = "the certificate has expired"
    assert "certificate has expired" in compact_json("\n".join(map(dump, events)), 500)


def test_a_key_that_one_item_of_a_short_list_has_is_shown():
    items = records(20, words=80)
    items[13]["recalled_by"] = "customs"
    assert lines_with(checked(items, 400), "parcel-13", "customs")


def test_a_row_has_the_last_value_of_a_key_that_is_written_twice():
    text = dump(records(30, words=60)).replace('"name":', '"name":"draft","name":')
    output = compact_json(text, 500)
    assert all(f'"parcel-{at}"' in output for at in range(30))


def test_objects_with_a_comma_after_each_line_are_a_list():
    output = compact_json("".join(f"{dump(item)},\n" for item in records(60)), 900)
    assert all(lines_with(output, 3000 + at, f'"parcel-{at}"') for at in range(60))


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("São Tomé", "sao tome"),
        ("Zurich", "Zürich"),
        (unicodedata.normalize("NFD", "Besançon"), "Besançon"),
        ("жёлтый", "желтый"),
        ("والمخزن", "مخزن"),
        ("written in F#", "F#"),
        ("paid €2,310.75", "€2,310.75"),
    ],
)
def test_accents_prefixes_and_symbols_do_not_decide_a_match(written, asked):
    items = records(300)
    for item in items[::9]:
        item["note"] += " written in F and paid €310.75 or €2.75"
    items[140]["note"] += f" {written}"
    assert items[140] in json.loads(checked(items, 400, asked))


def test_addresses_joined_by_commas_are_cut_between_them():
    links = [f"https://cdn.example.org/{WORDS[0][at % 12]}{at}/map.png" for at in range(300)]
    assert links[170] in checked({"tiles": ",".join(links)}, 300, "invoice170")


def test_what_rows_of_very_large_items_leave_goes_to_the_first_items():
    draw = random.Random(3)
    items = [{"id": at, "readings": [draw.random() for _ in range(500)]} for at in range(60)]
    output = checked(items, 4000)
    assert count_tokens(output) > 3200
    assert dump(items[0]["readings"][0]) in output


def test_a_huge_key_names_no_column():
    items = [item | {"k" * 5000: at} for at, item in enumerate(records(100))]
    assert "k" * 1025 not in compact_json(dump(items), 3000)
