"""JSON as it really arrives: saved by people, in lines, inside other text, or broken."""

import json

import pytest

from snugjson import Compactor, compact_json

from .generators import dump, records
from .reader import check_json, checked, load, load_lines

ITEMS = [item | {"город": "Тула"} for item in records(120)]
INDENTED = json.dumps(ITEMS, indent=2, ensure_ascii=False)
WANTED = dump(ITEMS[77])


def compact(text):
    return Compactor(400).compact(text, "parcel-77")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + INDENTED,
        INDENTED.replace("\n", "\r\n") + "\r\n",
        json.dumps(ITEMS, indent="\t"),
        json.dumps(ITEMS, separators=(" , ", " : ")),
        f"\n\n  {INDENTED}\n\n",
    ],
    ids=["BOM", "CRLF", "tabs and escapes", "spaces", "blank lines"],
)
def test_the_way_a_file_was_saved_changes_nothing(saved):
    expected = compact(dump(ITEMS)).text
    assert compact(saved).text == expected
    assert compact(saved.encode()).text == expected.encode()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_bytes_keep_their_items_or_say_why_not(encoding):
    result = compact(f"\ufeff{INDENTED}".encode(encoding))
    assert WANTED.encode() in result.text or b"UTF-16" in result.text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Warning: the token expires soon\n", ""),
        ("// exported on Monday\n", "\n"),
        ("Search [beta] returned: ", "\n(page 3 of 8)"),
        ("```json\n", "\n```"),
    ],
)
def test_json_inside_other_text_keeps_its_items_and_the_text(before, after):
    result = compact(before + INDENTED + after)
    assert result.text.startswith(before)
    assert result.text.endswith(after)
    inside = result.text.removeprefix(before).removesuffix(after)
    check_json(load(inside), load(INDENTED))
    assert WANTED in inside
    assert result.items_total == 120


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (INDENTED.removesuffix("\n]") + ",\n]", "a trailing comma at line 842"),
        (INDENTED.replace('"\n  }', '",\n  }'), "a trailing comma at line 8"),
        (INDENTED.replace('"id": 3002,', '"id": 3002, // checked'), "a comment at line 17"),
        (INDENTED.replace('"id": 3100,', '"id": 3100, /* late */'), "a comment at line 703"),
    ],
    ids=["last comma", "every comma", "early comment", "late comment"],
)
def test_almost_json_says_what_is_wrong_and_keeps_the_answer(saved, cause):
    result = compact(saved)
    assert cause in result.reason
    assert cause in result.text
    assert "parcel-77" in result.text


def test_a_printed_list_is_shown_as_json_and_says_so():
    notice, _, shown = compact(repr(ITEMS)).text.partition("\n")
    assert "Python repr" in notice
    assert WANTED in shown
    check_json(load(shown), load(INDENTED))


@pytest.mark.parametrize("lost", [1, 2, 9, 60, 3001])
def test_json_cut_off_by_an_earlier_layer_is_closed_and_says_so(lost):
    result = compact(dump({"total": 120, "items": ITEMS})[:-lost])
    shown = json.loads(result.text)
    assert (result.kind, shown["total"]) == ("json", 120)
    assert ITEMS[77] in shown["items"]
    assert result.reason == "the JSON ends early"
    assert result.reason in result.text


def test_the_error_that_broke_json_off_is_not_lost():
    assert "connection reset" in compact(dump(ITEMS)[:-1] + " ERROR: connection reset").text


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\n\n", " ", ""], ids=ascii)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_run_of_values_is_a_list(separator, indent):
    result = compact(separator.join(json.dumps(item, indent=indent) for item in ITEMS))
    assert (result.kind, result.items_total) == ("json_lines", 120)
    assert WANTED in result.text.split("\n")
    check_json(load_lines(result.text), load(INDENTED))


def test_stray_lines_in_json_lines_are_items_too():
    lines = [*map(dump, ITEMS)]
    lines.insert(50, 'panic: "disk" is full')
    result = Compactor(400).compact("\n".join(["starting up", *lines]), "disk")
    assert (result.kind, result.items_total) == ("json_lines", 122)
    assert 'panic: "disk" is full' in load_lines(result.text)


def test_json_inside_a_string_is_shortened_as_json():
    inner = json.dumps({"rows": ITEMS, "total": 5120, "page": 2})
    shown = json.loads(checked({"exit": 0, "stdout": inner}, 500, "parcel-77"))
    inside = json.loads(shown["stdout"])
    assert (shown["exit"], inside["total"], inside["page"]) == (0, 5120, 2)
    assert ITEMS[77] in inside["rows"]


def test_a_log_inside_a_string_keeps_its_error():
    lines = [item["note"] for item in records(400, words=6)]
    lines[250] = "ERROR: the vault is sealed"
    assert lines[250] in checked({"exit": 1, "stderr": "\n".join(lines)}, 400)


def test_duplicate_keys_are_ordinary():
    twice = '{"id":9,"name":"zeppelin","tag":"old","tag":"new"}'
    result = Compactor(300).compact(f"{dump(ITEMS)[:-1]},{twice}]", "zeppelin")
    assert (result.kind, result.reason) == ("json", None)
    assert twice in result.text


def test_nan_and_infinity_are_copied():
    odd = {"id": 1, "name": "zeppelin", "mean": float("nan"), "low": float("-inf")}
    assert '"mean":NaN,"low":-Infinity' in checked([*ITEMS, odd], 300, "zeppelin")


@pytest.mark.parametrize("text", ["", b"", "a\ud83d b\udc00", b"a\xff\xc3", '{ "a": 1.0,\r\n'])
@pytest.mark.parametrize("unit", ["tokens", "chars", "bytes"])
def test_input_that_fits_comes_back_whatever_is_in_it(text, unit):
    result = Compactor(50, unit=unit).compact(text)
    assert result.text is text
    assert (result.changed, result.kind, result.reason) == (False, "unchanged", None)


@pytest.mark.parametrize("frame", ["{}", '{{"log":"{}"}}'], ids=["text", "json"])
def test_shortened_output_has_a_replacement_for_what_is_not_unicode(frame):
    text = frame.format("job-5 \udcf0 began " + "and went on " * 500)
    assert "job-5 \ufffd began" in compact_json(text, 100)
    assert "job-5 \ufffd began" in compact_json(text.encode(errors="surrogateescape"), 100).decode()


@pytest.mark.parametrize(
    ("budget", "expected"), [(1, "["), (5, "[Trim"), (9, "[Trimmed]"), (13, '["[Trimmed]"]')]
)
def test_a_tiny_budget_gets_as_much_of_a_notice_as_fits(budget, expected):
    assert compact_json(INDENTED, budget, unit="chars") == expected
