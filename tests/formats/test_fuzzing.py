"""Generated input whose right reading is known: a reader gives that, or declines."""

import json
import os
import random
import re
import unicodedata
from importlib import import_module

import pytest
import yaml

from snugjson import _native, _pure
from snugjson._formats import convert
from snugjson._formats.account import accounts_for_its_input
from snugjson._formats.form import clean
from snugjson._formats.work import LimitError, Work

from .test_declining import damaged
from .writers import WRITERS, delimited, load, nested, table

pytestmark = pytest.mark.one_backend

# FUZZ_EFFORT=20 pytest tests/formats/test_fuzzing.py tries twenty times as many inputs.
EFFORT = int(os.environ.get("FUZZ_EFFORT", "1"))
MODULES = {
    **dict.fromkeys(["markdown", "psql"], "tables.barred"),
    **{name: name for name in ("yaml", "xml", "escaped", "html")},
    "csv": "tables.delimited",
    "aligned": "tables.aligned",
    "repr": "python",
}


def untested_form(name, text):
    """What a reader gives, before the test that would hide its losses."""
    try:
        return import_module(f"snugjson._formats.{MODULES[name]}").read(text, Work(text, len(text)))
    except LimitError:
        return None


@pytest.mark.parametrize("name", WRITERS)
def test_no_reader_loses_a_word_of_damaged_input(name):
    seeds = range(250 * EFFORT)
    samples = [WRITERS[name][0](table(seed, count=12)) for seed in range(4)]
    if name == "repr":
        samples.append(f"a=1 b=[Text(text={json.dumps(nested(1)[:3])!r}), <x>, (1,), {{2: b'x'}}]")
    read = 0
    for seed in seeds:
        rng = random.Random(seed)
        text = clean(damaged(rng, rng.choice(samples)))
        if form := untested_form(name, text):
            assert accounts_for_its_input(form), (seed, text)
            read += 1
    assert read > 10


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("parcel7004", "", 1),
        lambda text: text.replace("parcel7004", "parcel 7004", 1),
        lambda text: text[: len(text) * 9 // 10],
    ],
    ids=["a lost value", "a word cut in two", "a lost end"],
)
def test_a_form_that_loses_something_fails(name, spoil):
    items = [{"id": str(n), "name": f"parcel{7000 + n}", "zone": "north"} for n in range(40)]
    form = untested_form(name, WRITERS[name][0](items))
    assert accounts_for_its_input(form)
    assert not accounts_for_its_input(form._replace(text=spoil(form.text)))


def test_a_form_that_fails_is_not_used(monkeypatch):
    text = delimited(table(1))
    monkeypatch.setattr("snugjson._formats.tables.table.array_of", lambda _: "[]")
    assert convert(text).text is None


def display_width(text):
    return sum(
        0 if unicodedata.combining(it) else 1 + (unicodedata.east_asian_width(it) in "WF")
        for it in text
    )


def printed_table(rng):
    """Rows as some program prints them, with the names and cells that they were made from."""
    words = ["ana", "Running", "東京", "佐藤健太郎", "cafe\u0301", "Тула", "📦", "eu-west", "x"]
    kinds = [
        (lambda: rng.choice(words), False),
        (lambda: rng.choice([*words, "", ""]), False),
        (lambda: " ".join(rng.choices(words, k=rng.randint(1, 3))), False),
        (lambda: str(rng.randrange(10 ** rng.randint(1, 8))), True),
        (lambda: rng.choice(["", f"{rng.randrange(999)}Mi"]), True),
        (lambda: f"{rng.randint(2, 59)} {rng.choice(['days', 'hours'])} ago", False),
        (lambda: f"2026-03-{rng.randint(10, 28)} 08:{rng.randint(10, 59)}", rng.random() < 0.5),
    ]
    known = ["STATE", "OWNER", "LAST SEEN", "SIZE", "NOMINATED NODE", "ZONE", "CPU%", "RESTARTS"]
    names = ["NAME", *rng.sample(known, rng.randint(2, 5))]
    columns = [(lambda: f"job-{rng.randrange(9999)}", False), *rng.choices(kinds, k=len(names) - 1)]
    rows = [[make() for make, _ in columns] for _ in range(rng.choice([5, 30, 250]))]
    measure = rng.choice([display_width, display_width, len, lambda text: len(text.encode())])
    widths = [max(map(measure, column)) for column in zip(names, *rows, strict=True)]
    rule = [["-" * width for width in widths]] * (rng.random() < 0.3)

    def padded(cell, width, is_right):
        room = " " * (width - measure(cell))
        return room + cell if is_right else cell + room

    gap, sides = " " * rng.randint(2, 3), [is_right for _, is_right in columns]
    lines = (gap.join(map(padded, row, widths, sides)).rstrip() for row in [names, *rule, *rows])
    return "\n".join(lines), [dict(zip(names, row, strict=True)) for row in rows]


def test_each_cell_lies_under_its_own_name():
    seeds = range(150 * EFFORT)
    whole = 0
    for seed in seeds:
        text, items = printed_table(random.Random(seed))
        if form := convert(text).text:
            found = load(form)
            rows = found["rows"] if isinstance(found, dict) else found
            assert [row for row in rows if isinstance(row, dict) and row not in items] == [], seed
            whole += rows == items
    assert whole > len(seeds) * 0.85


TAGS = """p div span b a li ul ol td tr table th pre h1 h3 s sup nav footer main button option
select label textarea blockquote dl dd details noscript font wbr br hr""".split()  # noqa: SIM905
ATTRIBUTES = ["", "", "", " hidden", " href=/to", " href=#", " colspan=2", " rowspan=3", " id=menu"]


def test_tags_in_any_order_lose_no_word_of_a_page():
    seeds = range(300 * EFFORT)
    for seed in seeds:
        rng = random.Random(seed)
        words = [f"w{n}z" for n in range(40)]
        soup = "".join(
            rng.choice([f"<{tag}{rng.choice(ATTRIBUTES)}>", f"</{tag}>", f"<{tag}>"])
            + rng.choice(["", " ", "\n"])
            + (word if tag == tags[0] else "")
            for word in words
            for tags in [rng.sample(TAGS, 3)]
            for tag in tags
        )
        form = convert(f"<html><body>{soup}</html>").text
        assert set(re.findall(r"w\d+z", form or "")) == set(words), (seed, soup)
        assert not re.search("[\0-\x08]", form), seed


YAML_PARTS = [
    "a: b\nc: d e\n",
    "l:\n- 1\n- a: b\n  c: 'd e'\n- [x, {y: z}, \"q\\n\\u00e9\"]\n",
    "t: |\n  one\n   two\n\nu: >-\n  a\n  b\n",
    "p: &a {q: r}\ns: *a\nv: !T x\nw: !!str 1 # c\n",
    '? k\n: v\nm: "a\n  b"\n---\nz: 1\n...\n',
]
YAML_DAMAGE = [
    *"\t\t\t\t \n:?-,[]{}#&*!|>'\"%\\\r",
    *[
        ": ",
        "- ",
        "\n\t",
        "%YAML 1.2\n---\n",
        "%NEW\n---\n",
        "\\ud800",
        "\\U00110000",
        "|2",
        "\x85",
    ],
]


def test_yaml_gives_the_same_without_libyaml(monkeypatch):
    seeds = range(400 * EFFORT)
    start = "".join(f"k{n}:\n  x: {'some words ' * 9}\n  y: 2\n" for n in range(3))
    texts = []
    for rng in map(random.Random, seeds):
        part = rng.choice(YAML_PARTS)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(part) + 1)
            part = part[:at] + rng.choice(YAML_DAMAGE) + part[at + rng.randrange(2) :]
        texts.append(start + part)
    with_libyaml = list(map(convert, texts))
    monkeypatch.delattr(yaml, "CBaseLoader")
    assert list(map(convert, texts)) == with_libyaml
    assert sum(conversion.format == "yaml" for conversion in with_libyaml) > len(texts) // 2


def test_both_backends_count_the_same_words():
    pieces = [*'ab12 ,\n\\\\"_é§\u1680\u2014\u2c00\u3000\ufeff語😀\ud800', "\\u001", "\\u001f"]
    verdicts = []
    for seed in range(2000 * EFFORT):
        rng = random.Random(seed)
        shown = rng.choices(pieces, k=12)
        owed = [rng.choice(pieces) if rng.random() < 0.1 else piece for piece in shown]
        texts = ["".join(it).encode(errors="surrogatepass") for it in (shown, owed)]
        both = [_native.WordCounts(), _pure.WordCounts()]
        for counts in both:
            counts.add(texts[0], seed % 2 == 0)
        native, pure = (counts.take(texts[1]) for counts in both)
        assert native == pure, texts
        verdicts.append(native)
    assert 100 < sum(verdicts) < len(verdicts) - 100
