"""Which list is found, what its items show, and who is dropped."""

import json
import random
import re

import pytest

from snugjson import Compactor, compact_json, count_tokens

from .generators import digest, dump, prose, records
from .reader import check_json, checked, load


def issues():
    rng = random.Random(80)
    listed = [
        {
            "url": f"https://example.test/repos/shop/issues/{4000 + at}",
            "labels_url": f"https://example.test/repos/shop/issues/{4000 + at}/labels{{/name}}",
            "id": 918_000_000 + at * 7919,
            "node_id": f"I_kw{digest(rng, 14)}",
            "number": 4000 + at,
            "title": prose(rng, 4).capitalize(),
            "user": {"login": f"dev{at % 9}", "id": 500 + at % 9, "type": "User"},
            "labels": [{"name": "bug", "color": "d73a4a"}] * (at % 3),
            "state": "open" if at % 3 else "closed",
            "locked": False,
            "comments": at % 7,
            "created_at": f"2031-{at // 28 + 1:02}-{at % 28 + 1:02}T09:{at % 60:02}:00Z",
            "body": prose(rng, 120),
        }
        for at in range(80)
    ]
    listed[41]["title"] = "Refund rounding is off by a cent"
    listed[41]["body"] = "Two partial refunds of 0.335 add up to 0.68. " + prose(rng, 60)
    return listed


def test_eighty_issues_are_all_listed_and_the_one_asked_about_is_whole():
    listed = issues()
    output = checked(listed, 3108, "refund rounding")
    header, *rows = json.loads(output)
    assert count_tokens(output) <= 3108
    assert len(rows) == 80
    assert rows[41] == listed[41]
    for row, issue in zip(rows, listed, strict=True):
        shown = row if isinstance(row, dict) else dict(zip(header["columns"], row, strict=True))
        for field in ("number", "title", "state", "created_at"):
            assert shown[field] == issue[field]


@pytest.mark.parametrize("depth", [1, 3, 40])
def test_the_list_is_found_at_any_depth_and_the_envelope_stays(depth):
    value = {"tags": ["a", "b", "c", "d"], "hits": records(200), "next_cursor": "cGFnZTo3=="}
    for level in range(depth):
        value = {"took": level, "result": value}
    result = Compactor(900).compact(dump(value), "parcel-77")
    shown = json.loads(result.text)
    for _ in range(depth):
        shown, value = shown["result"], value["result"]
    assert list(shown) == list(value)
    assert (shown["tags"], shown["next_cursor"]) == (value["tags"], value["next_cursor"])
    assert value["hits"][77] in shown["hits"]
    assert result.items_total == 200


def test_json_with_no_list_is_shrunk_as_json():
    value = {"id": 7, "owner": {"login": "wren"}, "text": prose(random.Random(1), 3000), "ok": True}
    shown = json.loads(checked(value, 150))
    assert shown | {"text": value["text"]} == value
    assert shown["text"].startswith(value["text"][:60])


def test_a_smaller_budget_shortens_items_before_it_drops_any():
    items = records(30, words=100)
    results = [Compactor(budget).compact(dump(items)) for budget in (1500, 700, 400, 100)]
    assert [result.items_shown == 30 for result in results] == [True, True, True, False]
    assert items[0]["note"][:60] in results[0].text
    assert items[0]["note"][:60] not in results[2].text


@pytest.mark.parametrize(("count", "words"), [(8, 100), (20, 60), (40, 30)])
def test_a_larger_budget_never_drops_what_a_smaller_one_lists(count, words):
    text = dump(records(count, words))
    lists_all = [Compactor(n).compact(text).items_shown == count for n in range(60, 900, 25)]
    assert lists_all[-1]
    assert lists_all == sorted(lists_all)


def test_items_that_share_no_keys_still_show_something():
    _, *rows = json.loads(checked([{f"event{at % 40}": {"at": at}} for at in range(400)], 300))
    assert not [row for row in rows if isinstance(row, list) and set(row) == {"(absent)"}]


def test_a_whole_item_that_is_an_array_is_not_taken_for_a_row():
    tags = [[{"Key": key, "Value": f"{key}-{at}"} for key in ("env", "team")] for at in range(90)]
    assert "team-45" in checked(tags, 300, "team-45")


def test_dropping_is_from_the_middle_and_gives_the_range_of_ids():
    items = [{"id": item["id"], "note": item["note"]} for item in records(243)]
    header, first, *middle, last = json.loads(checked(items, 500))
    assert header["…"].startswith("243 items")
    assert (3000 in first, 3242 in last) == (True, True)
    (marker,) = (element for element in middle if isinstance(element, str))
    assert re.fullmatch(r"… \[\d+ more items not shown: \d{4} to \d{4}\]", marker)


def test_there_is_one_item_a_line():
    output = checked({"items": records(100)}, 400, "parcel-50")
    lines = output.split("\n")[1:-1]
    assert [json.loads(line.removesuffix(",")) for line in lines] == json.loads(output)["items"]


def test_the_figures_count_items():
    result = Compactor(300).compact(dump(records(150)), "parcel-50")
    _, *elements = json.loads(result.text)
    assert (result.kind, result.reason, result.items_total) == ("json", None, 150)
    assert result.items_shown == sum(not isinstance(element, str) for element in elements)


def test_rare_and_failing_rows_survive_with_no_query():
    items = records(500, words=8)
    items[170]["state"], items[333]["state"] = "failed", "quarantined"
    output = checked(items, 400)
    header, *rows = json.loads(output)
    assert header["counts"]["state"] == {"sent": 498, "failed": 1, "quarantined": 1}
    for at in (170, 333):
        assert any(f"parcel-{at}" in dump(row) and items[at]["state"] in dump(row) for row in rows)


def test_an_object_keyed_by_id_is_a_list():
    packages = {
        f"node_modules/lib-{at}": {"version": f"1.{at}.0", "dev": True} for at in range(300)
    }
    result = Compactor(400).compact(dump({"lockfileVersion": 3, "packages": packages}), "lib-151")
    shown = json.loads(result.text)
    assert shown["packages"]["node_modules/lib-151"] == {"version": "1.151.0", "dev": True}
    assert (shown["lockfileVersion"], result.items_total) == (3, 300)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda item: {"cursor": digest(random.Random(item["id"])), "node": item},
        lambda item: {"starred_at": "2031-01-01T00:00:00Z", "repo": item},
        lambda item: {"kind": "Pod", "metadata": {"name": item["name"]}, "spec": item["note"]},
        lambda item: list(item.values()),
    ],
    ids=["edges", "starred", "metadata", "arrays"],
)
def test_identity_is_found_inside_an_item(wrap):
    output = checked([wrap(item) for item in records(40, words=80)], 900)
    assert all(f'"parcel-{at}"' in output for at in range(40))


def test_several_large_lists_each_get_a_share():
    shown = json.loads(checked({"sent": records(200), "held": records(150, seed=1)}, 1200))
    assert [shown[name][0]["…"].split()[0] for name in shown] == ["200", "150"]


def test_a_second_list_is_named_even_if_none_of_it_is_shown():
    shown = json.loads(checked({"sent": records(200), "held": records(100, seed=1)}, 300))
    assert list(shown) == ["sent", "held"]


def test_a_list_of_scalars_shows_both_ends_and_counts_the_rest():
    hosts = [f"host-{digest(random.Random(at), 8)}" for at in range(400)]
    shown = json.loads(checked({"hosts": hosts, "region": "north-4"}, 200))
    assert (shown["hosts"][0], shown["hosts"][-1]) == (hosts[0], hosts[-1])
    assert shown["region"] == "north-4"


def test_the_field_that_the_query_names_is_shown_for_every_item():
    rng = random.Random(3)
    pods = [
        {
            "metadata": {"name": f"web-{at}", "uid": digest(rng), "notes": prose(rng, 30)},
            "spec": {"node": digest(rng, 12), "containers": [{"image": f"shop/web:2.{at}"}]},
        }
        for at in range(30)
    ]
    lines = checked(pods, 700, "which image does each pod run").split("\n")
    for at in range(30):
        assert any(f'"web-{at}"' in line and f'"shop/web:2.{at}"' in line for line in lines)


def test_url_templates_come_after_fields_that_tell_items_apart():
    output = checked(issues(), 2600)
    assert "{/name}" not in output
    assert all(issue["title"] in output for issue in issues())


def test_nested_lists_are_counted_in_a_short_item():
    rng = random.Random(4)
    items = [{"id": at, "steps": [prose(rng, 30) for _ in range(5 + at)]} for at in range(60)]
    assert '"[64 items]"' in checked(items, 1500)


@pytest.mark.parametrize(
    "unusual",
    [
        {"labels": [None, {"name": "late"}]},
        {"labels": [{"name": "x"}], **{f"extra{at}": at for at in range(300)}},
    ],
    ids=["mixed list", "300 keys"],
)
def test_a_field_that_an_item_has_is_never_called_absent(unusual):
    items = [
        {"id": at, **(unusual if at == 5 else {"labels": [{"name": f"l{at}"}]}), "state": f"s{at}"}
        | {"note": prose(random.Random(at), 90)}
        for at in range(12)
    ]
    output = compact_json(dump(items), 300, keep=["labels.name", "state"])
    assert "columns" in output
    check_json(load(output), load(dump(items)))


def test_no_two_columns_have_one_name():
    items = [
        {"id": at, "a.b": f"flat{at}", "a": {"b": f"deep{at}"}, "note": item["note"]}
        for at, item in enumerate(records(10, words=90))
    ]
    columns = json.loads(checked(items, 400))[0]["columns"]
    assert len(set(columns)) == len(columns)


def test_an_element_of_a_nested_list_keeps_its_position():
    items = [item | {"checks": ["passed every step"] * 9} for item in records(60)]
    items[30]["checks"] = [*["passed every step"] * 4, "failed", *["passed every step"] * 4]
    assert '"failed"' in checked(items, 1200)


def columns_of(output):
    return load(re.search(r'"columns":(\[.*?"\])', output)[1])


def test_an_id_named_after_its_list_wins_in_any_letter_case():
    rng = random.Random(1)
    listed = [
        {"parentid": 900 + at, "revid": 901 + at, "comment": prose(rng, 30)} for at in range(200)
    ]
    assert columns_of(compact_json(dump({"revisions": listed}), 300))[0] == "revid"


def test_a_name_that_only_wraps_the_id_is_no_label():
    rng = random.Random(2)
    listed = [
        {"id": f"c36{at}vol", "name": f"t1_c36{at}vol", "body": prose(rng, 40)} for at in range(200)
    ]
    assert columns_of(compact_json(dump(listed), 300)) == ["id", "body"]


def test_a_column_that_repeats_the_key_is_left_out():
    keyed = {item["name"]: item for item in records(20, words=80)}
    assert "name" not in columns_of(compact_json(dump(keyed), 800))


def test_an_id_with_spaces_is_whole():
    ids = [f"crate-{at} 1.0.{at} (registry+https://example.test/index)" for at in range(300)]
    output = compact_json(dump([{"package_id": one, "note": "x " * 200} for one in ids]), 1000)
    assert f'["{ids[0]}"]' in output


def test_a_short_item_of_another_kind_is_no_row_of_gaps():
    output = compact_json(dump([*records(60), {"finished": True}]), 1000)
    assert output.endswith('{"finished":true}\n]')


def test_a_related_array_among_objects_is_not_taken_for_a_row():
    listed = records(100)
    listed[50] = ["zeppelin", "hangar"]
    output = compact_json(dump(listed), 500, "zeppelin")
    assert '\n[{"[]":["zeppelin","hangar"]}],\n' in output
