"""The reader on which the property tests rest does notice a lie."""

import json

import pytest

from .reader import Untrue, check_json, check_lines, load

pytestmark = pytest.mark.one_backend

ORIGINAL = {
    "total": 4,
    "items": [
        {"id": 1, "ok": True, "v": 1.5, "note": "see /var/data/a1.log now", "tags": [1, 2]},
        {"id": 2, "ok": True, "v": None},
        {"id": 3, "ok": True, "v": None},
        {"id": 4, "ok": True, "note": ""},
    ],
}
TRUTH = """{"total":4,"items":[
{"…":"4 items: 2 show short fields","columns":["id","v","note","tags"],"same":{"ok":true},
"counts":{"v":{"null":2}}},
[1,1.5,"see…","[2 items]"],
"… [2 more items not shown: 2, 3]",
[4,"(absent)","","(absent)"]]}"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"total":4,', ""),
        ("2 show", "3 show"),
        ('"ok":true', '"ok":1'),
        ('"null":2', '"null":3'),
        ("1.5", "1.50"),
        ("see…", "see"),
        ("see…", "see /var/da…"),
        ("[2 items]", "[3 items]"),
        ("2 more", "3 more"),
        ("2, 3", "2, 4"),
        ('4,"(absent)"', "4,null"),
        ('"",', '"(absent)",'),
    ],
)
def test_a_lie_about_json_is_noticed(true, false):
    original = load(json.dumps(ORIGINAL))
    check_json(load(TRUTH), original)
    with pytest.raises(Untrue):
        check_json(load(TRUTH.replace(true, false)), original)


@pytest.mark.parametrize(("true", "false"), [("2 lines", "1 line"), ("a \n", "a\n"), ("4", "3")])
def test_a_lie_about_lines_is_noticed(true, false):
    original, truth = "a \nb\nc\nd e f", "a \n… [2 lines not shown]\nd… [4 chars not shown]"
    assert check_lines(truth, original) == 2
    with pytest.raises(Untrue):
        check_lines(truth.replace(true, false), original)
