"""With no query, what differs from the rest survives: paging, failures, rare values and spikes."""

import base64
import random

import pytest

from snugjson import compact_json, compact_text

from .generators import digest, dump, prose, records
from .reader import checked, load

CURSOR = digest(random.Random(1), 120)
REASON = "the billing service did not give the answer that the checkout expected: 200, but got 503"


@pytest.mark.parametrize(
    "beside",
    [
        {"pageInfo": {"hasNextPage": True, "endCursor": CURSOR}},
        {"LastKey": {"tenant": {"S": "north"}, "order": {"S": CURSOR}}},
        {"errors": [{"message": "results are partial", "extensions": {"code": "RATE_LIMITED"}}]},
        {"skipped": records(4, words=3)},
    ],
    ids=lambda beside: next(iter(beside)),
)
def test_a_modest_envelope_is_whole_at_any_depth(beside):
    output = compact_json(dump({"items": records(300), **beside}), 2000, unit="bytes")
    assert output.endswith(dump(beside)[1:])


def test_a_nested_cursor_and_an_error_outlast_a_large_envelope():
    settings = {f"setting{n}": prose(random.Random(n), 6) for n in range(60)}
    value = {
        "settings": settings,
        "items": records(300),
        "meta": {"continue": CURSOR, "region": "north"},
        "errors": [{"message": "results are partial", "path": ["items", 300], "code": 429}],
    }
    output = compact_json(dump(value), 2000, unit="bytes")
    assert CURSOR in output
    assert "results are partial" in output


@pytest.mark.parametrize(("well", "unwell"), [("passed", "failed"), (True, False)])
def test_a_few_failed_items_show_why(well, unwell):
    listed = [item | {"result": well, "message": ""} for item in records(300)]
    listed[140] |= {"result": unwell, "message": REASON}
    assert dump(listed[140]) in compact_json(dump(listed), 1000)


def test_a_failed_item_too_large_to_be_whole_is_shrunk_from_inside():
    listed = [item | {"level": "info"} for item in records(300)]
    listed[140] |= {"level": "error", "note": "calm " * 3000 + "Error: no such tenant"}
    checked(listed, 1000)
    assert "Error: no such tenant" in compact_json(dump(listed), 1000)


def test_failed_items_come_before_the_names_of_the_others():
    listed = [
        {"id": n, "name": f"job-{n}", "status": "failed" if n % 25 == 12 else "passed"}
        for n in range(300)
    ]
    output = compact_json(dump(listed), 1500, unit="bytes")
    assert all(f'"job-{n}"' in output for n in range(12, 300, 25))


def test_a_common_failure_leaves_room_for_a_rare_status():
    listed = [item | {"status": "passed" if item["id"] % 3 else "failed"} for item in records(300)]
    listed[151]["status"] = "cancelled"
    lines = checked(listed, 1000, unit="bytes").split("\n")
    assert any("3151" in line and "cancelled" in line for line in lines)


@pytest.mark.parametrize("budget", [400, 12_000])
@pytest.mark.parametrize(
    ("key", "usual", "rare"),
    [("sync", "Synced", "Drifted"), ("шифр", True, False), ("latency", None, 98_000)],
)
def test_a_rare_value_survives_whatever_its_field_is_called(key, usual, rare, budget):
    listed = [item | {key: usual or 40 + item["id"] % 13} for item in records(500)]
    listed[217][key] = rare
    assert dump(rare) in compact_json(dump(listed), budget)


@pytest.mark.parametrize(("usual", "rare"), [(["up"], "down"), (range(40, 60), 98_000)])
def test_a_rare_item_survives_among_mere_values(usual, rare):
    values = [usual[n % len(usual)] for n in range(900)]
    values[450] = rare
    assert f"\n{dump(rare)}," in compact_json(dump(values), 300, unit="bytes")
    keyed = {f"service-{n}": value for n, value in enumerate(values)}
    assert f'"service-450":{dump(rare)}' in compact_json(dump(keyed), 600, unit="bytes")


@pytest.mark.parametrize(
    "line",
    [
        "Segmentation fault (core dumped)",
        "Out of memory: Killed process 4121",
        "not ok 200 - refund rounds",
        "ОШИБКА: нет места на диске",
        "错误：数据库连接中断",
    ],
)
def test_a_failure_is_known_by_more_words_than_error(line):
    rng = random.Random(3)
    lines = [prose(rng, 7) for _ in range(400)]
    lines[200] = line
    assert line in compact_text("\n".join(lines), 400)


def test_a_line_that_departs_from_a_steady_number_is_not_called_similar():
    lines = [f"worker {n} ended with code {137 if n == 200 else 0}" for n in range(400)]
    output = compact_text("\n".join(lines), 200)
    assert lines[200] in output
    assert "similar lines" in output


def test_a_path_whose_first_folder_has_spaces_is_whole():
    paths = [f"Shared Reports/Finance Team/Quarterly Numbers {n}.xlsx" for n in range(300)]
    listed = [item | {"title": path} for item, path in zip(records(300), paths, strict=True)]
    output = compact_json(dump(listed), 600)
    assert output.count("Shared") == output.count(".xlsx") > 0


@pytest.mark.parametrize("frame", ["{}", "-----BEGIN DATA-----\n{}-----END DATA-----\n"])
def test_base64_in_lines_is_whole_or_named_by_its_size(frame):
    content = frame.format(base64.encodebytes(random.Random(4).randbytes(4000)).decode())
    output = load(compact_json(dump({"name": "logo.png", "content": content}), 400))
    assert output["content"].endswith(f", {len(content)} chars not shown]")


def test_items_that_are_all_alike_show_more_than_one_field():
    output = compact_json(dump([{"msg": "retrying", "level": "warn"}] * 400), 400, unit="bytes")
    assert "retrying" in output
    assert "warn" in output


def test_a_key_that_one_item_has_is_shown():
    listed = records(200)
    listed[150]["replaced_by"] = "parcel-9"
    assert '"replaced_by":"parcel-9"' in compact_json(dump(listed), 500)


def test_a_long_item_of_another_kind_keeps_its_own_keys():
    events = [{"type": "delta", "text": item["note"]} for item in records(200)]
    events.append({"type": "done", "answer": prose(random.Random(1), 40), "cost": 0.12})
    assert '{"type":"done","answer":"' in compact_json("\n".join(map(dump, events)), 400)


@pytest.mark.parametrize("budget", [400, 600, 800])
def test_a_short_field_comes_before_the_opening_of_a_long_text(budget):
    listed = [
        {"id": item["id"], "price": 7.25 * at, "note": item["note"]}
        for at, item in enumerate(records(6, words=200))
    ]
    assert "36.25" in compact_json(dump(listed), budget, unit="bytes")


def test_a_long_cursor_may_take_more_than_half_of_the_budget():
    cursor = digest(random.Random(2), 620)
    assert cursor in compact_json(dump({"items": records(99), "next": cursor}), 1200, unit="bytes")


def test_the_error_of_a_command_outweighs_its_longer_output():
    error = "fatal: could not write to /var/lib/data: no space left on device"
    lines = [item["note"] for item in records(400, words=7)]
    value = {"stdout": "\n".join(lines), "stderr": "\n".join([*lines[:40], error]), "code": 128}
    assert error in compact_json(dump(value), 600, unit="bytes")


def test_the_least_of_budgets_goes_to_the_failure():
    listed = [item | {"state": "failed" if item["id"] == 3090 else "ok"} for item in records(200)]
    assert "3090" in compact_json(dump(listed), 200, unit="bytes")
