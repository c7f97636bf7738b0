"""What is particular to YAML, XML and Python reprs."""

import inspect
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import pytest

from snugjson._formats import convert

from .writers import Number, as_yaml, delimited, form_of, load, table, typed, xml_elements

pytestmark = pytest.mark.one_backend

RECORDS = "a:\n  x: 1\n  y: 2\nb:\n  x: 3\n  y: 4\n"
ROWS = "<row n='1'/>" * 8


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1.10", Number("1.10")),
        ("'1.10'", "1.10"),
        ("!!str 12", "12"),
        ("0o17", "0o17"),
        ("no", "no"),
        ("2026-01-02", "2026-01-02"),
        ("", None),
        ("|\n  one\n  two", "one\ntwo\n"),
        ("!Ref bucket", {"!Ref": "bucket"}),
        ("!!python/object/apply:os.getcwd []", []),
        ("!!int '12'", Number("12")),
        ("! 12", "12"),
        ("[&p [&p q], *p]", [["q"], "q"]),
        ("a\tb\t# note", "a\tb"),
        ("[&p {q: r}, *p]", [{"q": "r"}, {"q": "r"}]),
    ],
)
def test_yaml_values_keep_their_text(source, expected):
    assert typed(form_of(f"{RECORDS}c: {source}\n", "yaml")["c"]) == typed(expected)


def test_yaml_says_that_comments_are_left_out():
    assert "comments" not in convert(f"{RECORDS}c: 'a # b'\n").notice
    assert "without its comments" in convert(f"{RECORDS}c: é # b\n").notice


def test_yaml_says_that_tags_are_left_out():
    assert "without" not in convert(f"{RECORDS}c: !Ref a\nd: !!str 1\n").notice
    assert "without its tags" in convert(f"{RECORDS}c: !!binary aGk=\n").notice


def test_aliases_that_multiply_are_refused():
    levels = "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(30))
    conversion = convert(f"{RECORDS}l0: &l0 ha\n{levels}")
    assert conversion.reason == "the YAML's aliases would take more than 10 times the input"


def test_yaml_that_breaks_off_keeps_the_rest_as_text():
    items = table(1)
    conversion = convert(as_yaml([items]) + "- id: 'cut sh")
    form = load(conversion.text)
    assert (form["data"][: len(items)], form["after"]) == (items, "- id: 'cut sh")
    assert "breaks off" in conversion.notice


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a><![CDATA[x < y]]></a>", "x < y"),
        ("<a>&#233;&amp;</a>", "é&"),
        ("<a unit='kg'>1.50</a>", {"unit": "kg", "#text": "1.50"}),
        ("<a id='1'><id>2</id></a>", {"@id": "1", "id": "2"}),
        ("<a><x:b>1</x:b></a>", {"x:b": "1"}),
        ("<a k='>'>see <b>this</b> now</a>", {"k": ">", "#text": "see <b>this</b> now"}),
        ("<a><k>p</k><v>1</v><k>q</k><v>2</v></a>", {"k": "p", "v": "1", "k#2": "q", "v#2": "2"}),
        ("<a><t>1</t></a><a><t>2</t><t>3</t></a>", [{"t": ["1"]}, {"t": ["2", "3"]}]),
    ],
)
def test_xml_elements(source, expected):
    assert form_of(f"<root>{ROWS}{source}</root>", "xml")["root"]["a"] == expected


@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "missing.txt"'])
def test_xml_entities_are_never_expanded(entity):
    conversion = convert(f"<!DOCTYPE root [<!ENTITY e {entity}>]><root>{ROWS}<a>&e;</a></root>")
    assert conversion.reason == "the XML declares entities, which are never expanded"


def test_xml_that_needs_its_dtd_is_declined():
    assert convert(f'<!DOCTYPE root SYSTEM "a.dtd"><root>{ROWS}<a b="&e;"/></root>').text is None


def test_xml_that_breaks_off_shows_no_part_of_a_value_as_the_whole():
    items = table(2)
    text = xml_elements(items)
    conversion = convert(text[: text.rindex("<id>") + len("<id>1")])
    form = load(conversion.text)
    assert form["data"]["items"]["item"] == items[:-1]
    assert form["after"].split() == ["<item>", "<id>1"]
    assert "breaks off" in conversion.notice


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("a:\n b: " + "[" * 5000, "YAML is nested more than 100"),
        ("<a>" * 5000, "XML is nested more than 100"),
        ("{'a': " * 5000, "Python repr is nested more than 100"),
        ("<html>" + "<div>" * 5000, "HTML is nested more than 512"),
    ],
    ids=["yaml", "xml", "python", "html"],
)
def test_depth_is_limited(text, what):
    assert convert(text).reason == f"the {what} deep"


@dataclass
class Parcel:
    id: int
    tags: tuple


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Decimal("1.10"), "Decimal('1.10')"),
        (date(2026, 1, 2), "datetime.date(2026, 1, 2)"),
        (Parcel(7, ("a",)), {"__class__": "Parcel", "id": "7", "tags": ["a"]}),
        ({1: 2, (3, 4): None}, {"1": "2", "(3, 4)": None}),
        ([{5}, (), {}, set()], [["5"], [], {}, "set()"]),
        ([float("nan"), 1e22, -0.0], ["nan", "1e+22", "-0.0"]),
        (b"\xff'", 'b"\\xff\'"'),
        (int, "<class 'int'>"),
        ("\x00\u200b\U000e0001\ud800'\"\\n", "\x00\u200b\U000e0001\ud800'\"\\n"),
    ],
)
def test_values_in_a_repr(value, expected):
    assert form_of(repr({"it": value}), "python") == {"it": expected}


def test_bare_names_are_values_only_inside_a_call():
    assert form_of("{'at': Time(zone=UTC)}", "python")["at"] == {"__class__": "Time", "zone": "UTC"}
    assert convert("{'at': now, 'zone': UTC}").text is None


def test_yaml_under_the_command_that_printed_it():
    assert form_of(f"$ cat a.yaml\n{RECORDS}", "yaml")["before"] == "$ cat a.yaml"


def test_a_large_container_inside_a_call_is_read():
    groups = defaultdict(list, {f"g{n}": [n] for n in range(50)})
    assert form_of(repr(groups), "python")["args"][1]["g7"] == ["7"]


def test_text_around_a_repr_is_kept():
    items = table(4)
    form = form_of(f"Ran in 2 s\nRows: {items!r}\nexit code 0", "python")
    assert form == {"before": "Ran in 2 s\nRows:", "after": "exit code 0", "data": items}


def wrapped(text):
    return f"meta=None content=[TextContent(type='text', text={text!r})] isError=False"


@pytest.mark.parametrize("write", [json.dumps, delimited, lambda items: as_yaml([items])])
def test_a_result_inside_a_repr_is_unpacked(write):
    items = table(5)
    form = form_of(wrapped(write(items)), "python")
    assert (form["content"][0]["text"], form["isError"]) == (items, False)


def test_a_repr_that_is_cut_anywhere_gives_only_true_values():
    items = [{"id": 1000 + n, "name": f"é \\ 'parcel' {n}"} for n in range(30)]
    whole = wrapped(json.dumps({"text": json.dumps(items)}))
    for end in range(len(whole) - 200, len(whole) - 40):
        conversion = convert(whole[:end])
        *first, last = json.loads(conversion.text)["content"][0]["text"]["text"]
        assert first == items[: len(first)]
        assert len(first) > 25
        for key, value in last.items():
            assert value == items[len(first)][key] or value.endswith("[the input ends here]")
        assert "breaks off" in conversion.notice


def test_yaml_gives_no_part_of_a_line_that_it_cannot_read():
    form = form_of(f"{RECORDS}c: {'word ' * 30}\nnote: see: this\n", "yaml")
    assert (list(form["data"]), form["after"]) == (["a", "b", "c"], "note: see: this")


def test_a_key_with_no_value_stays_in_the_text_after_a_repr():
    items = table(4)
    assert form_of(f"{{'rows': {items!r}, 'next': oops}} x", "python")["after"] == "'next': oops} x"


def test_xml_names_what_it_leaves_out():
    text = f"<!DOCTYPE root [<!ATTLIST row k CDATA 'v'>]><root><?sort by n?>{ROWS}</root>"
    assert convert(text).notice == "… [XML shown as JSON, without its DTD and instructions]\n"


DEFAULTS = "".join(f"a{n} CDATA 'x' " for n in range(900))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            f"%YAML 1.1\n%TAG !e! !{'x' * 9000}\n---\n" + "- a: !e!k 1\n  b: 2\n" * 300,
            "YAML's tags",
        ),
        (
            f"<!DOCTYPE r [<!ATTLIST p {DEFAULTS}>]><r>{'<p/>' * 3000}</r>",
            "XML's declared attributes",
        ),
        ("<html><table>" + "<tr><td colspan=999>some words<td>" * 300, "page's spanning cells"),
        (
            repr(["<html><table>" + "<tr><td colspan=999>some words<td>" * 40] * 9),
            "strings in the repr",
        ),
    ],
    ids=["yaml", "xml", "html", "pages in a repr"],
)
def test_one_budget_of_work_holds_for_a_whole_input(text, cause):
    conversion = convert(text)
    assert conversion.text is None
    assert conversion.reason == f"the {cause} would take more than 10 times the input"


def test_no_depth_needs_a_deep_stack():
    page = f"<html><body>{'<div>' * 400}{'<p>Some words.</p>' * 60}"
    texts = ["{'in': " * 95 + repr(page) + "}" * 95, "<a>" * 95 + ROWS + "</a>" * 95]
    expected = list(map(convert, texts))
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    try:
        found = list(map(convert, texts))
    finally:
        sys.setrecursionlimit(limit)
    assert found == expected
    assert [conversion.format for conversion in found] == ["python", "xml"]
