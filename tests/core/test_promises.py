"""The promises, on generated inputs, queries, options and budgets."""

import json
import random
import re

import pytest

from snugjson import Compactor, compact_json, compact_stream, compact_text, expand

from .generators import AWKWARD, SHAPES, UNITS, dump, prose, records, request
from .reader import (
    as_str,
    check_json,
    check_lines,
    leaves,
    lines_of,
    load,
    load_lines,
    mark_for,
    restore,
    size,
)

# From here on there is room for a notice in JSON, whatever the unit and the mark.
ROOM_FOR_JSON = 32


def compact(case):
    return Compactor(case.budget, **case.options).compact(case.text, case.query)


def is_bare_notice(result, case):
    return case.budget < ROOM_FOR_JSON and "[Trimmed]".startswith(as_str(result.text))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_budget_holds_and_only_what_fits_is_unchanged(for_calls, shape):
    def check(case):
        result = compact(case)
        assert type(result.text) is type(case.text)
        assert result.size == size(result.text, **case.options) <= case.budget
        assert result.input_bytes == size(case.text, "bytes") >= size(result.text, "bytes")
        assert result.changed == (size(case.text, **case.options) > case.budget)
        assert result.changed == (result.text != case.text) == (result.kind != "unchanged")
        assert 0 <= result.items_shown <= result.items_total
        assert compact_json(result.text, case.budget, case.query, **case.options) == result.text

    for_calls(shape, check)


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("function", [compact_json, compact_text, expand])
def test_every_small_budget_holds(function, unit):
    items = records(6, words=12)
    texts = [
        json.dumps({"items": items, "next": "c2Vjb25k"}),
        json.dumps(prose(random.Random(1), 80)),
        "\n".join(map(json.dumps, items)),
        "Found:\n\n" + json.dumps(items) + "\n",
        "$ run\n\n" + "語 🦩 é " * 40 + "\nx",
    ]
    for text in texts:
        for budget in [*range(1, 24), *range(24, 130, 7)]:
            assert size(function(text, budget, unit=unit, hint="Ask."), unit) <= budget


@pytest.mark.parametrize(("shape", "read"), [("json", load), ("json_lines", load_lines)])
def test_json_stays_json_and_all_that_it_says_is_true(for_calls, shape, read):
    """Each value is exact and in its place, and each item is shown or counted."""

    def check(case):
        result = compact(case)
        if result.changed and not is_bare_notice(result, case):
            assert (result.kind, result.reason) == (shape, None)
            check_json(read(result.text), read(case.text), case.options.get("hint"))

    for_calls(shape, check)


@pytest.mark.one_backend
def test_the_generated_calls_draw_out_every_kind_of_statement(for_calls):
    outputs = []
    for_calls("json", lambda case: outputs.append(as_str(compact(case).text)))
    kinds = (
        *('"same":{', '"counts":', '"ranges":', r"\), sum ", r" times\)", r" and \d more\)"),
        *('"fields not shown":', "related to the call", "of all (is|are) shown", r": \d+ to \d+"),
        *("[a-z]… [a-z]", r"(?m)^\[.*,\{.*\}\],$", "joined by position", "the input says"),
    )
    assert [kind for kind in kinds if not re.search(kind, "\n".join(outputs))] == []


@pytest.mark.parametrize("shape", ["text", "json", "json_lines"])
def test_every_line_is_exact_or_counted(for_calls, shape):
    def check(case):
        output = compact_text(case.text, case.budget, case.query, **case.options)
        assert size(output, **case.options) <= case.budget
        if output != case.text and not "[Trimmed]".startswith(as_str(output)):
            check_lines(as_str(output), as_str(case.text), case.options.get("hint"))

    for_calls(shape, check)


def test_a_result_counts_the_lines_of_a_text(for_calls):
    def check(case):
        result, text = compact(case), as_str(case.text)
        if result.changed and not is_bare_notice(result, case):
            assert (result.kind, result.items_total) == ("text", len(lines_of(text)))
            shown = check_lines(as_str(result.text), text, case.options.get("hint"))
            assert result.items_shown == shown

    for_calls("text", check)


def test_letters_are_never_written_as_escapes(for_calls):
    def check(case):
        result = compact(case)
        escapes = re.findall(r"\\(?:u(.{4})|.)", as_str(result.text) if result.changed else "")
        assert not any(chr(int(code, 16)).isalpha() for code in escapes if code)

    for_calls("json", check)


def test_a_dropped_field_is_never_shown_once_anything_is_lost(for_calls):
    def check(case):
        text = as_str(case.text).replace('"seq":', '"secret":"s3cr3t","seq":')
        output = compact_json(text, case.budget, case.query, drop=["secret"])
        if "s3cr3t" in output and output != text:
            shown, original = load_lines(output), load_lines(text)
            assert restore(shown, mark_for(output, leaves(original))) == original

    for_calls("json_lines", check)


def test_damaged_input_gets_a_well_formed_answer(for_calls):
    def check(case):
        result = compact(case)
        if not result.changed or is_bare_notice(result, case):
            return
        encoded = result.text if isinstance(result.text, bytes) else result.text.encode()
        assert encoded.decode()
        if result.kind != "text":
            {"json": load, "json_lines": load_lines}[result.kind](result.text)

    for_calls("damaged", check)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_way_to_call_gives_the_same_text(for_calls, shape):
    def check(case):
        data = case.text
        data = data if isinstance(data, bytes) else data.encode(errors="surrogateescape")
        arguments, step = (case.budget, case.query), 1 + len(data) // 7
        expected = compact_json(data, *arguments, **case.options)
        if expected == data and as_str(data).encode() != data:
            return  # A str cannot hold invalid bytes that come back unchanged.
        chunks = (data[at : at + step] for at in range(0, len(data), step))
        assert compact_stream(chunks, *arguments, **case.options) == expected.decode()
        if shape != "damaged":
            assert compact_json(data.decode(), *arguments, **case.options) == expected.decode()

    for_calls(shape, check)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_page_obeys_the_budget(for_calls, shape):
    def check(case):
        page = expand(case.text, case.budget, **request(case), **case.options)
        assert type(page) is type(case.text)
        assert size(page, **case.options) <= case.budget

    for_calls(shape, check)


@pytest.mark.parametrize("layout", ["auto", "objects"])
@pytest.mark.parametrize("place", ["id", "cell", "key"])
def test_data_that_looks_like_syntax_or_a_notice_stays_data(layout, place):
    items = records(len(AWKWARD))
    for item, awkward in zip(items, AWKWARD, strict=True):
        item["name" if place == "id" else "title"] = awkward
        del item["id"]
    value = dict(zip(AWKWARD, items, strict=True)) if place == "key" else items
    text = dump(value)
    for budget in (120, 300, 700):
        output = compact_json(text, budget, layout=layout)
        check_json(load(output), load(text))
        assert not re.search("[\x00-\x09\x0b-\x1f]", output)


def test_a_forged_notice_is_told_from_a_real_one():
    forged = "… [3 more items not shown]"
    shown = json.loads(compact_json(json.dumps([forged, *range(900)]), 80))
    assert shown[0] == forged
    assert any(str(element).startswith("…… [") for element in shown)

    lines = compact_text("… [9 lines not shown]\n" + "a line\n" * 400, 60).splitlines()
    assert lines[0] == "… [9 lines not shown]"
    assert any(line.startswith("…… [") for line in lines)
