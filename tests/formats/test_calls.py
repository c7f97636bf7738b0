"""Other formats through each way in."""

import asyncio
import json
import pickle
import subprocess
import sys

import pytest

from snugjson import (
    Compactor,
    Policy,
    compact_json,
    compact_stream,
    compact_text,
    count_tokens,
    expand,
    trim_request,
)
from snugjson._formats import LARGEST_INPUT

from .writers import WRITERS, delimited, table

ITEMS = table(6, count=120)
ITEMS[70][list(ITEMS[70])[1]] = "zeppelin"
CSV = delimited(ITEMS)
SIZES = {"tokens": count_tokens, "chars": len, "bytes": lambda text: len(text.encode())}


@pytest.mark.parametrize("name", WRITERS)
def test_the_answer_survives_under_a_notice(name):
    write, expected = WRITERS[name]
    text = write(ITEMS)
    result = Compactor(400).compact(text, "zeppelin")
    notice, _, body = result.text.partition("\n")
    assert (result.format, result.kind, result.reason) == (expected, "text", None)
    assert result.input_bytes == len(text.encode())
    assert result.size == count_tokens(result.text) <= 400
    assert notice.startswith("… [")
    assert " shown as " in notice
    assert any("zeppelin" in line and "170" in line for line in body.splitlines())
    if expected != "html":
        assert result.items_total == len(ITEMS)
        json.loads(body)


@pytest.mark.one_backend
@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("unit", SIZES)
def test_the_budget_holds_and_the_output_is_never_the_longer(name, unit):
    text = WRITERS[name][0](ITEMS[:20])
    whole = SIZES[unit](text)
    for budget in [*range(1, 130, 9), *range(130, whole, whole // 12), whole - 1]:
        output = compact_json(text, budget, unit=unit, hint="Ask for more.")
        assert SIZES[unit](output) <= budget
        assert len(output.encode()) <= len(text.encode())
    assert compact_json(text, whole, unit=unit) is text


def test_every_way_in_gives_the_same(tmp_path):
    expected = compact_json(CSV, 300, "zeppelin")
    data, compactor = CSV.encode(), Compactor(300)
    assert expected.startswith("… [CSV shown as JSON]\n")
    assert compact_json(data, 300, "zeppelin") == expected.encode()
    assert compact_stream([data[:9], data[9:]], 300, "zeppelin") == expected
    assert compactor.compact_many(["a", CSV], [None, "zeppelin"]).texts == ["a", expected]
    assert asyncio.run(compactor.acompact(CSV, "zeppelin")).text == expected


@pytest.mark.one_backend
def test_a_callers_own_tokens():
    def count(text):
        return len(text.split()) + text.count(",")

    output = compact_json(CSV, 200, "zeppelin", tokenizer=count)
    assert output.startswith("… [CSV")
    assert 100 < count(output) <= 200
    assert "zeppelin" in output


@pytest.mark.one_backend
@pytest.mark.parametrize("detect_formats", [True, False])
def test_in_a_request(detect_formats):
    call = {"id": "c", "type": "function", "function": {"name": "export", "arguments": "{}"}}
    messages = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": CSV},
    ]
    policy = Policy(budget=300, detect_formats=detect_formats)
    output = trim_request({"messages": messages}, policy).body["messages"][1]["content"]
    assert output.startswith("… [CSV" if detect_formats else CSV[:20])


@pytest.mark.one_backend
def test_keep_and_drop_name_columns():
    rows = (f"{n},parcel {n},https://example.com/p/{n * 7919}" for n in range(100))
    text = "\n".join(["id,name,link", *rows])
    assert "example.com" not in compact_json(text, 500)
    assert "example.com" in compact_json(text, 500, keep=["link"])
    assert "parcel 0" in compact_json(text, 500)
    assert "parcel 0" not in compact_json(text, 500, drop=["name"])


@pytest.mark.one_backend
@pytest.mark.parametrize("name", WRITERS)
def test_what_was_left_out_is_read_back_from_the_same_form(name):
    items = [{"id": str(n), "name": f"parcel-{n}", "code": f"c{n * 7919}"} for n in range(200)]
    text = WRITERS[name][0](items)
    asked = {"query": "parcel-90"} if name == "html" else {"where": ["name = parcel-90"]}
    assert items[90]["code"] not in compact_json(text, 150)
    assert items[90]["code"] in expand(text, 300, **asked)


@pytest.mark.one_backend
def test_lines_stay_exact_when_asked():
    result = Compactor(300, detect_formats=False).compact(CSV)
    assert (result.text, result.format) == (compact_text(CSV, 300), "text")
    assert result.text.startswith(CSV[:20])
    with pytest.raises(TypeError, match="detect_formats must be a bool, not str"):
        compact_json(CSV, 300, detect_formats="no")


@pytest.mark.one_backend
def test_the_format_of_json_and_of_input_that_fits():
    texts = [json.dumps(ITEMS), "\n".join(map(json.dumps, ITEMS)), "[1]"]
    assert [Compactor(300).compact(text).format for text in texts] == ["json", "json_lines", "text"]


@pytest.mark.one_backend
def test_a_form_that_fits_whole_is_counted():
    text = WRITERS["xml"][0](ITEMS[:10])
    result = Compactor(len(text) - 1, unit="chars").compact(text)
    assert (result.items_total, result.items_shown) == (10, 10)


@pytest.mark.parametrize("wrap", [lambda text: {"exit": 0, "stdout": text}, lambda text: text])
def test_a_table_inside_a_json_string_stays_a_string(wrap):
    result = Compactor(500).compact(json.dumps(wrap(CSV)), "zeppelin")
    shown = json.loads(result.text)
    notice, _, body = (shown if isinstance(shown, str) else shown["stdout"]).partition("\n")
    assert (result.kind, result.format, notice) == ("json", "json", "… [CSV shown as JSON]")
    assert any(isinstance(item, dict) and "zeppelin" in item.values() for item in json.loads(body))


@pytest.mark.one_backend
def test_past_the_size_limit_a_table_is_cut_by_lines():
    header, _, rows = CSV.encode().partition(b"\n")
    data = header + b"\n" + rows * (LARGEST_INPUT // len(rows) + 1)
    result = Compactor(300).compact(data)
    assert (result.format, result.reason) == (
        "text",
        "the input is past the limit of 8 MiB for csv",
    )
    assert compact_stream([data], 300).encode() == result.text


@pytest.mark.one_backend
def test_a_result_keeps_its_format_in_a_pickle():
    result = Compactor(300).compact(CSV)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.one_backend
def test_parsers_are_imported_only_for_their_formats():
    script = (
        "import sys, snugjson; snugjson.compact_json('a line\\n' * 999, 99);"
        "print({'yaml', 'lxml', 'pyexpat'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
