"""`expand` reads lists that stand side by side as the short form shows them."""

import json

import pytest

from snugjson import compact_json, expand

HOURS = {"hour": [f"h{n}" for n in range(300)], "wind": [n * 37 % 307 for n in range(300)]}
TEXT = json.dumps({"place": "Bay", "hourly": HOURS})
JOINED = "hour, wind (lists joined by position)"


@pytest.mark.parametrize("path", [None, "", "/hourly", f"/hourly/{JOINED}"])
def test_joined_lists_are_filtered_as_items(path):
    assert JOINED in compact_json(TEXT, 300)
    page = json.loads(expand(TEXT, 300, path=path, where=["wind = 37"]))
    assert page == [{"hour": "h1", "wind": 37}, "… [1 of 300 items match]"]


def test_they_are_joined_inside_a_string_too():
    page = json.loads(expand(json.dumps({"output": TEXT}), 300, offset=2))
    assert page[0] == {"hour": "h2", "wind": 74}


def test_a_path_still_reaches_one_of_them():
    assert json.loads(expand(TEXT, 300, path="/hourly/wind"))[:3] == [0, 37, 74]
