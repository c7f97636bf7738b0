"""What `expand` makes of calls that a model can be expected to write."""

import json

import pytest

from snugjson import expand

ROWS = [[n, f"Bay {n}", n * 37 % 991] for n in range(300)]
NAMES = ["id", "site", "depth"]
PROBES = [dict(zip(NAMES, row, strict=True)) for row in ROWS]


@pytest.mark.parametrize("columns", [NAMES, [{"name": name, "type": "any"} for name in NAMES]])
def test_rows_take_the_names_of_the_columns_beside_them(columns):
    text = json.dumps({"result": {"columns": columns, "rows": ROWS}})
    page = json.loads(expand(text, 300, where=["site has bay 24"], sort="-depth"))
    assert page[0] == [241, "Bay 241", 989]
    stats = json.loads(expand(text, 300, stats=["depth"]))["stats"]
    assert stats["depth"]["numbers"]["sum"] == sum(depth for *_, depth in ROWS)


@pytest.mark.parametrize(
    "table", [{"cols": NAMES, "rows": ROWS}, [NAMES, *ROWS]], ids=["beside", "first"]
)
def test_rows_have_the_headings_that_a_header_finds(table):
    stats = json.loads(expand(json.dumps(table), 300, stats=["depth"]))
    assert stats["items"] == stats["stats"]["depth"]["numbers"]["count"] == 300
    assert expand(json.dumps(table), 300, sort="dept").endswith("the nearest are depth")


def test_a_first_row_that_only_lacks_its_number_is_an_item():
    text = json.dumps([["Ann", None], ["Bob", 3], ["Cy", 4]])
    assert expand(text, 300, where=["0 has n"], limit=0) == "1 of 3 items match"


def test_names_that_do_not_fit_the_rows_are_not_used():
    text = json.dumps({"columns": ["depth", "site"], "rows": ROWS})
    assert expand(text, 300, sort="depth").startswith("no field depth")


def test_a_path_may_stop_at_the_envelope():
    text = json.dumps({"data": {"total": 300, "probes": PROBES}})
    assert json.loads(expand(text, 300, path="/data", sort="-depth"))[0] == PROBES[241]


def test_text_that_opens_with_numbers_is_said_to_be_ordered_as_text_and_is_not_compared():
    streets = json.dumps([{"at": f"{n} Mill Lane"} for n in range(30)])
    assert "ordered as text" in expand(streets, 300, sort="-at")
    assert expand(streets, 300, where=["at > 20"]).endswith("so it cannot be compared")
    padded = json.dumps([{"at": f"{n:02} Mill Lane"} for n in range(30)])
    assert "ordered as text" not in expand(padded, 300, sort="-at")
    assert "10 of 30" in expand(padded, 300, where=["at > 20"])


@pytest.mark.parametrize("values", [["Q4 2025", "Q1 2026"], ["March", "April"], ["low", "high"]])
def test_words_are_said_to_be_ordered_by_the_alphabet(values):
    text, where = json.dumps([{"at": it} for it in values]), [f"at >= {values[1]}"]
    for call in ({"sort": "at"}, {"where": where}, {"where": where, "stats": ["at"]}):
        assert "at is ordered as text, by the alphabet" in expand(text, 300, **call)


def test_two_conditions_in_one_get_advice():
    page = expand(json.dumps(PROBES), 300, where=["site = Bay 3 and depth > 5"])
    assert "entry of its own" in page


@pytest.mark.parametrize(
    "start",
    [
        "!= x and",
        "not has x or",
        "not in x, y and",
        "in Bay 3, y and",
        "> A and",
        '!= "x" &&',
        "!= x,",
    ],
)
def test_two_conditions_in_one_get_advice_under_any_op(start):
    page = expand(json.dumps(PROBES), 300, where=[f"site {start} depth > 5"])
    assert page.endswith("give each condition as an entry of its own; all must hold")


def test_a_value_may_look_like_two_conditions_if_it_is_there_or_is_quoted():
    text = json.dumps([{"dish": it} for it in ("salt and pepper in oil", "rice", "soup")])
    for condition, count in (("!= salt and pepper in oil", 2), ('!= "a and dish = b"', 3)):
        assert expand(text, 99, where=[f"dish {condition}"], limit=0) == f"{count} of 3 items match"


def test_a_query_finds_what_stands_beside_the_main_string():
    text = json.dumps({"rows": [{"id": "k4x0z", "note": "jade tuff basalt chalk flint " * 3}]})
    assert '"id":"k4x0z"' in expand(text, 300, query="k4x0z")
    assert expand(text, 300, query="zeppelin").startswith("no line")


def disks(hosts):
    def table(host):
        shares = (95 if (host, at) == (4, 7) else 10 + at for at in range(12))
        rows = (f"/dev/sd{at:<6}100G  {share}%   /data\n" for at, share in enumerate(shares))
        return f"Host: db{host}\nFilesystem   Size  Use%  Mounted\n{''.join(rows)}\n"

    return "".join(map(table, range(hosts)))


def test_an_answer_from_one_table_says_what_the_others_hold():
    text = disks(6)
    page = expand(text, 300, where=["Use% > 90"])
    assert '1 matching item in 1 of 5 other lists: 1 at path /rows#5 (after "Host: db4")' in page
    page = expand(text, 300, where=["Use% > 90"], path="/rows#5")
    assert "95%" in page
    assert "other list" not in page
    assert "nothing matches in 5 other lists" in expand(text, 300, where=["Use% > 99"])
    for call in ({"stats": ["Use%"]}, {"sort": "-Use%", "limit": 1}, {"by": "Size"}):
        assert "only the list at path /rows was read; it leaves out 60" in expand(text, 300, **call)


def test_only_lists_with_the_fields_are_told_of():
    text = json.dumps({"a": {"probes": PROBES}, "b": {"probes": PROBES[:2]}, "tags": [{"x": 1}]})
    assert "1 of 1 other list: 2 at path /b/probes" in expand(text, 300, stats=["depth"])
    assert expand(text, 300, where=["x = 1"]).endswith("1 at path /tags")
    text = json.dumps({"a": PROBES, "b": [{"depth": "$5"}, {"depth": "€7"}]})
    assert "1 list could not be compared, as at path /b" in expand(text, 300, where=["depth > 5"])


@pytest.mark.parametrize("out", ["a line\n" * 30, PROBES[:9], json.dumps(PROBES[:9])], ids=type)
def test_a_first_page_gives_what_stands_beside_it_or_names_it(out):
    text = json.dumps({"stdout": out, "stderr": "disk full", "exit_code": 3})
    assert 'also /stderr: "disk full", /exit_code: 3' in expand(text, 900).replace("\\", "")
    assert "stderr" not in expand(text, 900, offset=1) + expand(text, 900, path="/stdout")
    text = json.dumps({"stdout": out, "stderr": "x1 " * 30, "exit_code": 3})
    assert "also /exit_code: 3; more at path /stderr" in expand(text, 120)
    for budget in range(1, 120, 7):
        assert len(expand(text, budget, unit="chars")) <= budget
