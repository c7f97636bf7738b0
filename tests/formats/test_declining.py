"""Prose, code and logs are never taken for another format, and no input makes a reader fail."""

import json
import random
from pathlib import Path

import pytest

from snugjson._formats import convert, may_convert

from ..core import generators
from .writers import WRITERS, boxed, nested, table

pytestmark = pytest.mark.one_backend

ROOT = Path(__file__).parents[2]
LINES = {
    "log with milliseconds": "2026-01-02 10:00:{n:02},123 INFO served {word}",
    "log with bars": "INFO | {word} | served in {n} ms",
    "log in columns": "INFO   {word:<12}   served   {n}",
    "log with labels": "INFO: served {word}\n  at: {n}",
    "logfmt": "n={n} level=info msg='{word}'",
    "test run": "ok\texample.com/{word}\t0.{n}s",
    "rows with no header": "job-{n}\t{word}\t{n}s",
    "numbered source": "{n:6}\t{word} = f(a, b)",
    "prose": "When {word} came, nobody looked up",
    "bullets": "- {word}: add option {n}",
    "outline of a page": '- listitem [ref=e{n}]:\n  - link "{word}" [ref=f{n}]',
    "calls": "route(name='{word}', port={n})",
    "list in code": '    "{word}", "{word}s",',
    "fields in code": "\t{word}\tstring",
    "search hits": "src/{word}.py:{n}:    a, b = f()",
    "file listing": "{word}.py   {word}_{n}.py   test_{n}.py",
    "titles with numbers": "- title: Fix #{n}\n  by: {word}",
}


@pytest.mark.parametrize("name", LINES)
def test_lines_that_only_look_regular(name):
    for seed in range(10):
        rng = random.Random(seed)
        words = ("".join(rng.choices("abcdefgh", k=rng.randint(3, 9))) for _ in range(60))
        text = "\n".join(LINES[name].format(n=n, word=word) for n, word in enumerate(words))
        assert convert(text).text is None, seed


@pytest.mark.parametrize(
    "text",
    [
        "<div align='center'><h1>Tool</h1></div>\n\n## Use\n\nRun it.\n",
        "<html><body>{% for row in rows %}<p>{{ row }}{% endfor %}</body></html>",
        "<output>\n" + "a line of a log\n" * 50 + "</output>",
        "<doc>" + "<p>Some <b>bold</b> words in a sentence.</p>" * 20 + "</doc>",
        "---\ntitle: A\ntags:\n  x: 1\n  y: 2\n---\n" + "Some words here.\n" * 50,
        "".join(f"# What key {n} is for, at length.\nk{n}:\n  a: 1\n  b: 2\n" for n in range(30)),
        "Rows: " + json.dumps(table(1), indent=2),
        "A paragraph.\n" * 200 + boxed(table(1, count=4)),
    ],
    ids=["readme", "template", "wrapper", "prose", "front matter", "comments", "label", "aside"],
)
def test_texts_that_hold_a_little_of_a_format(text):
    assert convert(text).text is None


def test_the_sources_of_this_project():
    patterns = ["python/**/*.py", "src/**/*.rs", "tests/**/*.py", "*.toml", "README.md", "LICENSE"]
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert len(paths) > 100
    assert [path for path in paths if convert(path.read_bytes()).text] == []


def test_generated_logs_and_json():
    for seed in range(100):
        for make in (generators.log, generators.json_text, generators.json_lines):
            assert convert(make(random.Random(seed))).text is None, (seed, make)


@pytest.mark.parametrize("value", [table(1), {"rows": table(2)}, list(range(2000)), [[1, 2]] * 900])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_starts_no_reader(value, indent):
    assert not may_convert(json.dumps(value, indent=indent))


def damaged(rng, text):
    pieces = [
        *"\"'\\,|\t\n\r:#&*!<>[]{}()=-+ \0\ud800",
        "  ",
        "\\u",
        "\\x",
        "b'",
        "</",
        "--",
        "\n\n",
    ]
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(rng.choice([80, len(text) + 1]))
        end = at + rng.choice([0, 0, 1, 9, len(text)])
        text = text[:at] + rng.choice([*pieces, text[at // 2 : at]]) + text[end:]
    return text


def check_damage(name, seeds):
    write, _ = WRITERS[name]
    samples = [write(table(seed, count=8)) for seed in range(4)]
    if name == "repr":
        samples += [f"a=1 b=[Text(text={json.dumps(nested(1)[:3])!r}), <x>, (1,), {{2}}]"]
    read = 0
    for seed in seeds:
        rng = random.Random(seed)
        text = damaged(rng, rng.choice(samples))
        conversion = convert(text)
        if conversion.text and conversion.format != "html":
            assert isinstance(json.loads(conversion.text), dict | list), seed
        if "\ud800" not in text:
            as_bytes = convert(text.encode()).text
            assert (as_bytes and as_bytes.decode()) == conversion.text, seed
        read += conversion.text is not None
    assert 0 < read < len(seeds)


@pytest.mark.parametrize("name", WRITERS)
def test_damaged_input_gives_valid_json_or_nothing(name):
    check_damage(name, range(300))
