"""A wrong argument raises an error that names it, and limits are as stated."""

import io
import json
import sys

import numpy as np
import pytest

from snugjson import Compactor, compact_json, compact_stream, compact_text, count_tokens, expand

from .generators import dump, records
from .processes import output_of

CALLS = {
    "compact_json": lambda **arguments: compact_json("x", **arguments),
    "compact_text": lambda **arguments: compact_text("x", **arguments),
    "compact_stream": lambda **arguments: compact_stream([b"x"], **arguments),
    "expand": lambda **arguments: expand("x", **arguments),
    "Compactor": Compactor,
}
WRONG_OPTIONS = {
    ValueError: {
        "budget": [0, -5],
        "unit": ["words", "TOKENS"],
        "tokenizer": ["gpt2", "../o200k_base"],
        "layout": ["rows"],
        "related_share": [-0.1, 1.5, float("nan")],
    },
    TypeError: {
        "budget": [100.0, "100", None, True, [1]],
        "unit": [None, ["bytes"]],
        "tokenizer": [None, 200],
        "layout": [1],
        "related_share": ["half", None, True],
        "keep": [7, b"id", [1], ("id", ["x"])],
        "drop": [7, [None]],
        "hint": [b"more", 1],
        "colour": ["red"],
    },
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("error", WRONG_OPTIONS)
def test_a_wrong_option_is_named_even_if_the_input_fits(call, error):
    call(budget=100)
    call(budget=1, related_share=1)
    for name, values in WRONG_OPTIONS[error].items():
        for value in values:
            with pytest.raises(error, match=name):
                call(**{"budget": 100, name: value})


def test_an_unknown_value_gets_the_known_ones():
    with pytest.raises(ValueError, match="'tokens', 'chars', 'bytes', not 'words'"):
        compact_json("x", 5, unit="words")


@pytest.mark.parametrize("text", [None, 7, ("x",), bytearray(b"x")], ids=repr)
def test_text_is_a_str_or_bytes(text):
    for function in (compact_json, compact_text, expand):
        with pytest.raises(TypeError, match="text must be a str or bytes"):
            function(text, 100)
    for function in (Compactor(100).compact, count_tokens):
        with pytest.raises(TypeError, match="text must be a str or bytes"):
            function(text)


@pytest.mark.parametrize("budget", [60, 10**5])
def test_a_dict_or_a_list_is_read_as_its_json(budget):
    listed = [{"id": at, "town": "Tromsø", "load": float("nan")} for at in range(99)]
    compactor = Compactor(budget)
    for value in (listed, {"items": listed}):
        text = json.dumps(value)
        for function in (compact_json, compact_text, expand):
            assert function(value, budget) == function(text, budget)
        assert compactor.compact(value) == compactor.compact(text)
        assert compactor.compact_many([value]).texts == [compact_json(text, budget)]


def test_a_value_that_is_no_json_is_named():
    with pytest.raises(TypeError, match="text cannot be written as JSON: Object of type set"):
        compact_json([{1}], 100)
    (circle := []).append(circle)
    with pytest.raises(ValueError, match="text cannot be written as JSON: Circular"):
        compact_json(circle, 100)


@pytest.mark.parametrize("query", [b"x", 7, {"q": "x"}], ids=repr)
def test_a_query_is_a_str(query):
    for name in ("compact_json", "compact_text", "compact_stream", "expand"):
        with pytest.raises(TypeError, match="query"):
            CALLS[name](budget=100, query=query)
    with pytest.raises(TypeError, match="query"):
        Compactor(100).compact("x", query)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("offset", -1, ValueError),
        ("offset", "3", TypeError),
        ("path", 0, TypeError),
        ("ids", [None], TypeError),
        ("ids", b"7", TypeError),
        ("fields", [1], TypeError),
    ],
)
def test_a_wrong_request_is_named(name, value, error):
    with pytest.raises(error, match=name):
        expand("[1]", 100, **{name: value})


@pytest.mark.parametrize("source", ["data.json", b"{}", 7, ["{}"], io.StringIO("{}")])
def test_a_wrong_source_is_named(source):
    with pytest.raises(TypeError, match="source"):
        compact_stream(source, 100)


def test_a_budget_may_be_any_integer():
    text = dump(records(50))
    assert compact_json(text, np.int32(90)) == compact_json(text, 90)
    assert compact_json(text, 10**30) is text
    assert json.loads(expand(text, 10**30)) == records(50)


def test_arguments_may_hold_lone_surrogates():
    odd = "parcel-7 \ud83d"
    output = compact_json(dump(records(50)), 300, odd, keep=[odd], hint=odd)
    assert records(50)[7] in json.loads(output)
    assert "parcel-7 \ufffd" in output


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_nesting_up_to_the_limit_is_json_and_past_it_is_text(opening, closing):
    def nested(depth):
        return Compactor(100).compact(opening * depth + dump("word " * 900) + closing * depth)

    assert (nested(512).kind, nested(512).reason) == ("json", None)
    assert json.loads(nested(512).text)
    for result in (nested(513), nested(100_000)):
        assert (result.kind, result.reason) == ("text", "the JSON is nested more than 512 deep")
        assert result.reason in result.text


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_input_past_the_size_limit_is_refused_without_being_read():
    # Zeroed memory that nobody touches takes no room.
    script = """
import resource, snugjson
text = bytes(2**31 + 1)
for function in (snugjson.compact_json, snugjson.compact_text, snugjson.expand):
    try:
        function(text, 100)
    except ValueError as error:
        print(error)
print(open("/proc/self/statm").read().split()[1], resource.getpagesize())
"""
    *errors, memory = output_of(script).splitlines()
    pages, page_size = map(int, memory.split())
    assert errors == ["the input is larger than the limit of 2 GiB"] * 3
    assert pages * page_size < 2**28
