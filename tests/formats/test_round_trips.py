"""Generated records, written in each format as people save it, give the items of their JSON."""

import csv
import json
from functools import partial

import pytest
import yaml

from . import writers
from .writers import aligned, as_yaml, boxed, delimited, form_of, markdown, nested, table, typed

pytestmark = pytest.mark.one_backend

SEEDS = range(12)
SAVED = {
    "as written": lambda text: text,
    "with a byte order mark": lambda text: "\ufeff" + text,
    "as bytes with a mark": lambda text: ("\ufeff" + text).encode(),
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with CR": lambda text: text.replace("\n", "\r"),
    "in a code fence": lambda text: f"```text\n{text}\n```\n",
    "with no last line break": str.rstrip,
    "between blank lines": lambda text: f"\n\n{text}\n\n",
}


def check(write, expected, make=table, unwrap=lambda form: form):
    for seed in SEEDS:
        items = make(seed)
        text = write(items)
        for way, save in SAVED.items():
            assert typed(unwrap(form_of(save(text), expected))) == typed(items), (seed, way)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_separated_values(separator, quoting):
    write = partial(delimited, separator=separator, quoting=quoting)
    check(write, "csv", partial(table, extra=["", " padded", "tab\there"]))


def test_a_separator_at_the_end_of_each_line():
    check(partial(delimited, separator=";", lineterminator=";\n"), "csv")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_line_breaks_inside_quotes(ending):
    for seed in SEEDS:
        items = table(seed)
        for at, item in enumerate(items):
            item[list(item)[1]] = "one" if at % 3 else "one\n\ntwo,\r\nthree"
        text = delimited(items, lineterminator=ending, quoting=csv.QUOTE_ALL)
        assert typed(form_of(text, "csv")) == typed(items)


@pytest.mark.parametrize("above", ["Stock report\n\n", "# made on Monday, at noon\n", "Stock,,\n"])
def test_a_title_and_empty_rows(above):
    def write(items):
        lines = delimited(items).splitlines(keepends=True)
        lines[5:5] = ["\n", "," * (len(items[0]) - 1) + "\n"]
        return above + "".join(lines)

    def rows(form):
        assert form["text"] == above.strip("\n,")
        return form["rows"]

    check(write, "csv", unwrap=rows)


@pytest.mark.parametrize(
    "write",
    [
        aligned,
        partial(aligned, pad=str.rjust),
        partial(aligned, ruled=True),
        markdown,
        partial(markdown, edges=False),
        boxed,
        partial(boxed, bar="│", dash="─", joint="┼"),
    ],
)
def test_drawn_tables(write):
    check(write, "table")


def test_psql_tables():
    check(writers.psql, "table", partial(table, extra=[""]), lambda form: form["rows"])


@pytest.mark.parametrize(
    "write",
    [
        lambda items: as_yaml([items]),
        lambda items: as_yaml([items], allow_unicode=True, indent=4, default_flow_style=None),
        lambda items: as_yaml(items, explicit_start=True),
    ],
)
@pytest.mark.parametrize("has_libyaml", [True, False])
def test_yaml(write, has_libyaml, monkeypatch):
    if not has_libyaml:
        monkeypatch.delattr(yaml, "CBaseLoader")
    check(write, "yaml", lambda seed: nested(seed)[: 20 if has_libyaml else 3])


@pytest.mark.parametrize("write", [writers.xml_elements, writers.xml_attributes])
def test_xml(write):
    check(write, "xml", partial(table, extra=["", " padded"]), lambda form: form["items"]["item"])


@pytest.mark.parametrize(
    "write", [repr, ascii, writers.pretty, lambda items: "\n".join(map(repr, items))]
)
def test_reprs(write):
    check(write, "python", nested)


@pytest.mark.parametrize("layers", [1, 2])
def test_escaped_json(layers):
    items = json.loads(json.dumps(nested(3)))
    text = json.dumps(items, indent=2)
    for _ in range(layers):
        text = json.dumps(text)[1:-1]
    assert form_of(text, "json") == items
