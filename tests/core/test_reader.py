"""The reader on which the property tests rest does notice a lie."""

import json

import pytest

from .reader import check_json, check_lines, load
from .statements import Untrue

pytestmark = pytest.mark.one_backend

SHARED = {"ok": True, "log": "[9 rows omitted]"}
ORIGINAL = {
    "total": 6,
    "items": [
        {"id": 1, "v": 1.5, "kg": 7, "note": "see /var/data/a1.log now", "tags": [1, 2]} | SHARED,
        {"id": 2, "v": None, "kg": 0.1} | SHARED,
        {"id": 3, "v": None, "kg": 0.2, "tags": []} | SHARED,
        {"id": 4, "kg": 0.1, "note": "", "due": "2031-05-01T09:00:00+02:00"} | SHARED,
        {"id": 5, "kg": 3, "due": "2031-05-01T08:00:00Z"} | SHARED,
        {"id": 6, "kg": 10, "note": "Copy of the ledger to Oslo at night"} | SHARED,
    ],
    "towns": {"Avon, Bath": 1, "Wells": 2},
    "hour": [0, 1],
    "rain": [5, 6],
}
TRUTH = """{"total":6,"items":[
{"…":"6 items, 2 shown with selected fields; 2 related to the call contain 'tags' (1 shown); \
the 2 with the greatest 'kg' of all are shown",
"columns":["id","v","note","tags"],"same":{"ok":true},
"counts":{"v":{"1.5":1,"null":2,"(absent)":3}},
"ranges":{"kg":"min 0.1 (at id 2 and 1 more), max 10 (at id 6), sum 20.4",
"due":"min 2031-05-01T09:00:00+02:00 (at id 4), max 2031-05-01T08:00:00Z (at item 5 of the list)"},
"fields not shown":"kg, due, and at least 1 more"},
[1,1.5,"see…","[2 items]"],
"… [4 more items not shown: 2 to 5]",
[6,"(absent)","Copy of… to Oslo…","(absent)",{"kg":10}]],
"towns":{"…gap1":"… [2 more items not shown: \\"Avon, Bath\\", Wells]"},
"hour, rain (lists joined by position)":[{"hour":0,"rain":5},{"hour":1,"rain":6}],
"…earlier":"… [the input says '[9 rows omitted]', so it may hold only a part]"}"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"total":6,', ""),
        ("6 items", "7 items"),
        ("2 shown", "3 shown"),
        ("2 shown", "all shown"),
        ("with selected fields", "whole"),
        ("with selected fields", "shortened"),
        (" with selected fields", ": 1 whole, 1 with selected fields"),
        ("2 related", "1 related"),
        ("2 related", "at least 3 related"),
        ("(1 shown)", "(all shown)"),
        ("'tags'", "'tags' and 'oslo'"),
        ("at least 1 more", "at least 9 more"),
        ("the 2 with", "the 3 with"),
        ("greatest", "least"),
        ('"ok":true', '"ok":1'),
        ('"ok":true', '"kg":7'),
        ('"null":2', '"null":3'),
        ('"1.5":1,', ""),
        (',"(absent)":3', ""),
        ('"(absent)":3', '"(absent)":2'),
        ("min 0.1 (at id 2 and 1 more)", "min 0.2 (at id 3)"),
        ("id 2 and", "id 3 and"),
        (" and 1 more)", ")"),
        ("at id 2 and 1 more", "3 times"),
        ("max 10 (at id 6)", "max 7 (at id 1)"),
        ("20.4", "20.400000000000002"),
        ("min 2031-05-01T09:00:00+02:00 (at id 4)", "min 2031-05-01T08:00:00Z (at id 5)"),
        ("item 5 of", "item 4 of"),
        ("kg, due", "kg, note"),
        ("kg, due", "kg, price"),
        ("[1,1.5", "[1,1.50"),
        ("see…", "see"),
        ("see…", "see /var/da…"),
        ("Oslo…", "Oslo"),
        ("Oslo…", "Bonn…"),
        ("[2 items]", "[3 items]"),
        ("4 more", "3 more"),
        ("2 to 5", "2 to 6"),
        ("2 to 5", "2 to 4"),
        ("2 to 5", "5 to 2"),
        ("2 to 5", "2, 4, …"),
        ('\\"Avon, Bath\\"', "Avon, Bath"),
        ('6,"(absent)"', "6,null"),
        ('"[2 items]"', '"(absent)"'),
        ('{"kg":10}', '{"kg":7}'),
        ('"rain":5', '"rain":6'),
        ("9 rows", "8 rows"),
    ],
)
def test_a_lie_about_json_is_noticed(true, false):
    original = load(json.dumps(ORIGINAL))
    check_json(load(TRUTH), original)
    with pytest.raises(Untrue):
        check_json(load(TRUTH.replace(true, false)), original)


DISKS = [
    {"id": 1, "at": "2031-05-01T23:30:00Z", "free": "2Gi", "wait_ms": 2500},
    {"id": 2, "at": "2031-05-01T12:00:00Z", "free": "990Mi", "wait_ms": 3000},
    {"id": 3, "at": "2031-06-01T00:30:00Z", "free": "10Mi", "wait_ms": 900},
    {"id": "Total", "free": "3048Mi"},
]
OF_DISKS = """[{"…":"4 items, 1 shown with selected fields; \
1 where at is in *-05 or in *-06 and from 23:* up to 01:00 and wait_ms > 2 s; \
figures leave out 1 row of totals","columns":["id"],
"ranges":{"free":"min 10Mi (at id 3), max 2Gi (at id 1), sum 3048 Mi"}},
[1],
"… [3 more items not shown]"]"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("in *-05 or ", ""),
        ("from 23:*", "from 11:*"),
        ("2 s", "2 ms"),
        ("1 row", "2 rows"),
        ("; figures leave out 1 row of totals", ""),
        ("max 2Gi (at id 1)", "max 990Mi (at id 2)"),
        ("3048 Mi", "3048 Ki"),
    ],
)
def test_a_lie_about_hours_units_or_totals_is_noticed(true, false):
    original = load(json.dumps(DISKS))
    check_json(load(OF_DISKS), original)
    with pytest.raises(Untrue):
        check_json(load(OF_DISKS.replace(true, false)), original)


@pytest.mark.parametrize(("true", "false"), [("2 lines", "1 line"), ("a \n", "a\n"), ("4", "3")])
def test_a_lie_about_lines_is_noticed(true, false):
    original, truth = "a \nb\nc\nd e f", "a \n… [2 lines not shown]\nd… [4 chars not shown]"
    assert check_lines(truth, original) == 2
    with pytest.raises(Untrue):
        check_lines(truth.replace(true, false), original)
