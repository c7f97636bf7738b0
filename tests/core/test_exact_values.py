"""A value that is shown is the value that came in."""

import json
import random
import re

import pytest

from snugjson import compact_json

from .generators import NUMBERS, Number, blob, digest, dump, prose, records
from .reader import checked, load, size


def test_number_text_is_copied():
    spellings = [*NUMBERS, str(2**53 + 1), str(-(2**63) - 7), str(2**64 + 3), str(2**128 + 5)]
    items = [
        {"id": Number(spelling), "note": item["note"]}
        for spelling, item in zip(spellings, records(len(spellings), words=150), strict=True)
    ]
    output = checked(items, 1500, unit="bytes")
    assert all(re.search(rf"[\[,:]{re.escape(spelling)}[,\]}}]", output) for spelling in spellings)


@pytest.mark.parametrize("layout", ["auto", "objects"])
def test_null_empty_and_absent_stay_distinct(layout):
    values = [None, "", "null", "042", 42, [], {}, False, 0, 'x,y|\n"z"']
    items = [item | {"status": v} for item, v in zip(records(10, words=90), values, strict=True)]
    output = checked([*items, {"id": 1}], 500, layout=layout)
    header, *rows = json.loads(output)
    if layout == "auto":
        at = header["columns"].index("status")
        rows = [{"status": row[at]} if isinstance(row, list) else row for row in rows]
    assert dump([row.get("status", "(absent)") for row in rows]) == dump([*values, "(absent)"])


@pytest.mark.parametrize(
    ("key", "make"),
    [
        ("path", lambda stem: f"/mnt/{stem}/Tide Tables/{'old logs/' * 12}week 4.csv"),
        ("file", lambda stem: "\\".join(["C:", stem, *["My Files"] * 12, "week 4.csv"])),
        ("link", lambda stem: f"https://example.test/{stem}/{'a,b;c/' * 25}?q=語"),
        ("sha", lambda stem: stem * 11),
        ("cursor", lambda stem: f"{stem}{'Zm9v' * 40}=="),
    ],
)
def test_an_address_is_whole_or_absent(key, make):
    stems = [digest(random.Random(at), 12) for at in range(8)]
    items = [{key: make(stem), "note": prose(random.Random(stem), 150)} for stem in stems]
    for budget in range(150, 2700, 250):
        output = checked(items, budget, unit="bytes")
        whole = [dump(item[key])[1:-1] in output for item in items]
        assert [stem in output for stem in stems] == whole
    assert all(whole)


def test_a_cut_in_prose_never_splits_a_url():
    url = "https://example.test/84fc08?a=1,2;b=3"
    for before in range(0, 60, 3):
        text = f"{'word ' * 30}{'x' * before} {url} zeppelin {'word ' * 200}"
        for budget in (110, 140, 170, 200):
            assert "zeppelin" in checked({"text": text}, budget, "zeppelin", unit="chars")


def test_a_cut_never_splits_a_key_in_a_run_of_keys():
    keys = [f"key_{digest(random.Random(at), 44)}" for at in range(100)]
    for budget in range(600, 650, 7):
        shown = re.findall(r"\w{10,}", compact_json(" ".join(keys), budget, unit="bytes"))
        assert shown
        assert set(shown) <= set(keys)


@pytest.mark.parametrize(
    ("prefix", "kind"), [("data:image/webp;base64,", "data URL"), ("", "base64")]
)
def test_a_blob_is_replaced_by_its_kind_and_size(prefix, kind):
    picture = prefix + blob(random.Random(7), 6000)
    shown = json.loads(checked({"picture": picture, "height": 480, "alt": "a pier"}, 200))
    notice = f"… [{kind}, {len(picture)} chars not shown]"
    assert shown == {"picture": notice, "height": 480, "alt": "a pier"}


def test_a_long_cursor_in_the_envelope_is_kept_whole():
    cursor = blob(random.Random(8), 400)
    shown = json.loads(checked({"items": records(200), "next_cursor": cursor}, 1500))
    assert shown["next_cursor"] == cursor


@pytest.mark.parametrize("spell", [str, json.dumps], ids=["text", "json"])
def test_no_cut_splits_a_character_or_an_escape(spell):
    text = spell("a" + '═港🦩ñ"\\\x01' * 400).encode()
    for budget in range(300, 325):
        output = compact_json(text, budget, unit="bytes")
        assert size(output, "bytes") <= budget
        readable = output.decode() if spell is str else json.loads(output)
        assert "═港🦩ñ" in readable
        assert "\ufffd" not in readable


def test_letters_that_came_as_escapes_go_out_as_letters():
    items = [item | {"путь": "Омск → Тула"} for item in records(60)]
    output = checked(items, 500, "Омск", escape=True)
    assert '"Омск → Тула"' in output
    assert "\\u" not in output


@pytest.mark.parametrize("cluster", ["👩\u200d💻", "e\u0301", "👍🏽"])
def test_no_cut_parts_a_character_from_what_is_attached_to_it(cluster):
    for budget in range(200, 230):
        output = compact_json(dump({"text": cluster * 900}), budget, unit="bytes")
        shown = load(output)["text"].partition("…")[0]
        assert shown == cluster * (len(shown) // len(cluster)) != ""
