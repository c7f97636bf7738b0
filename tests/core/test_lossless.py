"""Steps that lose nothing come first, and their output decodes to the input."""

import json
import random

import pytest

from snugjson import Compactor, compact_json

from .generators import UNITS, document, dump, prose, records
from .reader import checked, leaves, load, load_lines, mark_for, restore, size


def decoded(output, original, read=load):
    return restore(read(output), mark_for(output, leaves(original)))


@pytest.mark.parametrize("unit", UNITS)
def test_what_fits_minified_is_only_minified(unit):
    value = {"items": records(5), "город": "Омск", "next": None}
    minified = dump(value)
    assert compact_json(json.dumps(value, indent=4), size(minified, unit), unit=unit) == minified


def test_generated_documents_decode_to_the_input():
    as_rows = 0
    for seed in range(250):
        text = dump(document(random.Random(seed)))
        original = load(text)
        padded = compact_json(text + " ", len(text), unit="chars")
        assert load(padded) == original, seed
        output = compact_json(text, len(text) - 1, unit="chars")
        # Complete rows for one list can stand beside a cut in another value.
        if 'all complete"' in output and output.count("…") == text.count("…") + 1:
            assert decoded(output, original) == original, seed
            as_rows += 1
    assert as_rows >= 3


@pytest.mark.parametrize("shape", ["array", "envelope", "keyed", "lines"])
def test_complete_rows_decode_to_the_input(shape):
    items = records(30, words=3)
    for at, item in enumerate(items):
        item |= [{"extra": None}, {"extra": ""}, {}, {"extra": {"a": [1.5, "null"]}}][at % 4]
    value = {
        "envelope": {"total": 30, "page": {"items": items}},
        "keyed": {item["name"]: item for item in items},
    }.get(shape, items)
    text, read = dump(value), load
    if shape == "lines":
        text, read = "\n".join(map(dump, items)), load_lines
    result = Compactor(len(text) * 9 // 10, unit="chars").compact(text)
    assert decoded(result.text, read(text), read) == read(text)
    assert result.items_shown == result.items_total == 30


def test_a_value_that_all_items_share_is_said_once():
    advice = prose(random.Random(2), 100)
    text = dump([{"line": 40 + at, "advice": advice} for at in range(25)])
    output = compact_json(text, 1400, unit="bytes")
    assert output.count(advice) == 1
    assert restore(load(output)) == load(text)


def test_data_that_spells_the_sign_for_absent_is_not_taken_for_it():
    items = records(20, words=2)
    items[3]["note"] = "(absent)"
    del items[4]["note"]
    shown = json.loads(checked(items, len(dump(items)) - 1, unit="chars"))
    assert any(isinstance(row, dict) and row.get("note") == "(absent)" for row in shown)
