"""`unit`, `tokenizer`, `layout`, `keep`, `drop` and `hint`."""

import json
import random

import pytest

from snugjson import Compactor, compact_json, compact_stream, compact_text, count_tokens, expand

from .generators import WORDS, digest, dump, prose, records
from .reader import checked, load_lines, size

HINT = 'Call "read_more" for the rest.'


def orders():
    rng = random.Random(9)
    return [
        item | {f"ref{n}": digest(rng, 10) for n in range(8)} | {"ship": {"bay": digest(rng, 16)}}
        for item in records(30)
    ]


@pytest.mark.parametrize(
    "options",
    [{"unit": "chars"}, {"unit": "bytes"}, {"unit": "tokens"}, {"tokenizer": "cl100k_base"}],
    ids=str,
)
def test_the_budget_is_exact_and_mostly_used(options):
    rng = random.Random(10)
    text = dump([{"id": at, "note": prose(rng, 9, WORDS[2] + WORDS[4])} for at in range(150)])
    whole = size(text, **options)
    assert compact_json(text, whole, **options) is text
    assert compact_json(text, whole - 1, **options) != text
    assert 800 < size(compact_json(text, 1000, **options), **options) <= 1000


def test_the_default_is_tokens_of_o200k_base():
    result = Compactor(200).compact("причал " * 900)
    assert result.size == count_tokens(result.text, "o200k_base")
    assert result.size != count_tokens(result.text, "cl100k_base")


def test_the_objects_layout_leaves_every_item_its_keys():
    items = records(40)
    for budget in (600, 900):
        shown = json.loads(checked(items, budget, layout="objects"))
        assert not any(element.keys() & {"columns", "same"} for element in shown)
        names = [element["name"] for element in shown if "name" in element]
        assert names == [item["name"] for item in items]


def test_rows_show_more_than_objects():
    text = dump(records(100))
    rows, objects = (Compactor(800, layout=name).compact(text) for name in ("auto", "objects"))
    assert rows.items_shown > objects.items_shown


@pytest.mark.parametrize("pattern", ["ship.bay", "ship.*", "*.bay", "orders.*.ship.bay", "ship"])
def test_a_kept_field_is_shown_ahead_of_others(pattern):
    value = {"orders": orders()}
    bays = [order["ship"]["bay"] for order in value["orders"]]
    assert not all(bay in checked(value, 750) for bay in bays)
    output = checked(value, 750, keep=[pattern])
    assert all(bay in output for bay in bays)


@pytest.mark.parametrize("query", [None, "parcel-7"])
def test_a_dropped_field_is_left_out_first(query):
    items = orders()
    assert items[7]["ref0"] in checked(items, 2600, query)
    output = checked(items, 2600, query, drop=["ref*"])
    assert not any(item[f"ref{n}"] in output for item in items for n in range(8))
    assert "parcel-7" in output


def test_keep_and_drop_apply_to_the_envelope():
    value = {"debug": {"trace": "t-991"}, "memo": prose(random.Random(1), 90), "rows": records(99)}
    output = checked(value, 400, keep=["memo"], drop=["debug.trace"])
    assert json.loads(output)["memo"] == value["memo"]
    assert "t-991" not in output


def test_drop_leaves_input_that_fits_alone():
    text = dump(records(2))
    assert compact_json(text, 500, drop=["note"], hint=HINT) == text


def test_one_pattern_needs_no_list():
    assert checked(orders(), 750, keep="ship.bay") == checked(orders(), 750, keep=["ship.bay"])


def test_the_hint_is_said_once_inside_the_json():
    spelled = dump(HINT)[1:-1]
    for value in (records(99), {"rows": records(99)}, prose(random.Random(1), 900)):
        assert checked(value, 200, hint=HINT).count(spelled) == 1
    lines = compact_json("\n".join(map(dump, records(99))), 200, hint=HINT)
    assert load_lines(lines)[-1] == f"… [{HINT}]"


@pytest.mark.parametrize("hint", [HINT, "Call read_more\nfor the rest."])
def test_the_hint_is_the_last_line_of_a_text(hint):
    last = compact_text("a line\n" * 900, 100, hint=hint).splitlines()[-1]
    assert last.startswith("… [Call ")
    assert last.endswith(" for the rest.]")


def test_there_is_no_hint_where_nothing_was_lost():
    assert "read_more" not in compact_json(json.dumps(records(3), indent=8), 150, hint=HINT)


def test_without_a_hint_no_notice_names_a_way_to_get_more():
    for text in (dump(records(300)), "a line\n" * 900):
        output = compact_json(text, 200).lower()
        assert "not shown" in output
        assert not any(word in output for word in ("expand", "call", "tool", "read", "offset"))


COUNTERS = {
    "words": lambda text: len(text.split()) + text.count(","),
    "quarters": lambda text: len(text) // 4,
    "triple bytes": lambda text: 3 * len(text.encode()),
    "with overhead": lambda text: 20 + len(text) // 3 if text else 0,
    "costly notices": lambda text: len(text) // 4 + 40 * text.count("…"),
}


@pytest.mark.parametrize("counter", COUNTERS.values(), ids=COUNTERS)
@pytest.mark.parametrize("budget", [1, 7, 60, 900])
def test_a_callers_counter_sets_the_budget(counter, budget):
    text = json.dumps(records(120))
    result = Compactor(budget, tokenizer=counter).compact(text.encode())
    assert result.size == counter(result.text.decode()) <= budget
    assert counter(compact_text(text, budget, tokenizer=counter)) <= budget
    assert counter(expand(text, budget, tokenizer=counter)) <= budget
    assert compact_stream([text.encode()], budget, tokenizer=counter) == result.text.decode()


@pytest.mark.parametrize("counter", COUNTERS.values(), ids=COUNTERS)
def test_a_callers_counter_is_called_a_few_times_and_the_answer_survives(counter):
    items, seen = records(300), []
    output = compact_json(
        json.dumps(items), 2000, "parcel-77", tokenizer=lambda t: seen.append(t) or counter(t)
    )
    assert len(seen) <= 8
    assert items[77] in json.loads(output)
    assert counter(output) > 1000 or "not shown" not in output


def test_a_callers_counter_gets_valid_text_once_for_input_that_fits():
    seen = []
    for text in (b"caf\xff", "caf\udcff"):
        assert compact_json(text, 9, tokenizer=lambda t: seen.append(t) or 1) is text
    assert seen == ["caf\ufffd"] * 2


def test_a_callers_counter_may_raise_or_answer_wrongly():
    with pytest.raises(ZeroDivisionError):
        compact_json("text", 5, tokenizer=lambda _: 1 // 0)
    with pytest.raises(TypeError, match="tokenizer must return an int, not list"):
        compact_json("text", 5, tokenizer=str.split)
