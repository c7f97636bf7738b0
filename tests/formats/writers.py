"""Seeded tables and record lists, and the ways in which programs and people write them down."""

import csv
import io
import json
import pprint
import random
from xml.sax.saxutils import escape, quoteattr

import yaml

from snugjson._formats import convert

WORDS = ["harbour", "Lantern", "gravel", "été", "orbit", "Тула", "pelican", "no", "o'clock"]
NAMES = ["owner", "state", "region", "note", "price", "created_at", "version", "label"]
AWKWARD = ['say "hi"', "a,b", "a;b", "a|b", "x < y & z", "50%s", "back\\slash", "#tag", "🦩"]


class Number(str):
    """A number as it is spelled."""

    def __repr__(self):
        return str(self)


def load(text):
    """JSON, with each number as its spelling."""
    return json.loads(text, parse_int=Number, parse_float=Number)


def form_of(text, expected):
    conversion = convert(text)
    assert conversion.format == expected
    return load(conversion.text)


def typed(value):
    """`value` with its numbers marked, so that `1` and `"1"` do not compare as equal."""
    if isinstance(value, dict):
        return [(key, typed(member)) for key, member in value.items()]
    if isinstance(value, list):
        return [typed(element) for element in value]
    return (type(value).__name__, value)


def table(seed, *, extra=(), count=None):
    """Flat records with an id. `extra` are more values that a text column may have."""
    rng = random.Random(seed)
    kinds = [
        lambda: rng.choice(WORDS),
        lambda: " ".join(rng.choices([*WORDS, *AWKWARD], k=rng.randint(1, 4))),
        lambda: Number(f"{rng.randint(-99, 999)}.{rng.randint(0, 9)}0"),
        lambda: Number(rng.getrandbits(80)),
        lambda: f"00{rng.randint(1, 99)}",
        lambda: f"2026-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}T08:00:00Z",
        lambda: rng.choice([*WORDS, *extra]),
    ]
    columns = {name: rng.choice(kinds) for name in rng.sample(NAMES, rng.randint(2, 6))}
    return [
        {"id": Number(100 + at), **{name: make() for name, make in columns.items()}}
        for at in range(count or rng.randint(30, 60))
    ]


def nested(seed):
    rng = random.Random(seed)
    items = table(seed, extra=["", "two\nlines", "tab\there", "null", "1e3x", "long " * 30 + "end"])
    for item in items:
        item["tags"] = rng.sample(WORDS, rng.randint(0, 3))
        item["spec"] = {"on": rng.choice([True, False, None]), "size": Number(rng.randint(0, 9))}
    return items


def grid(items):
    return [list(items[0]), *(list(item.values()) for item in items)]


def delimited(items, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **{"lineterminator": "\n", **options}).writerows(
        grid(items)
    )
    return out.getvalue()


def padded(rows, pad=str.ljust):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [list(map(pad, row, widths)) for row in rows], widths


def aligned(items, pad=str.ljust, *, ruled=False):
    rows, widths = padded(grid(items), pad)
    rows[1:1] = [["-" * width for width in widths]] * ruled
    return "".join(("  " if ruled else "   ").join(row).rstrip() + "\n" for row in rows)


def markdown(items, *, edges=True):
    header, *rows = [[cell.replace("|", "\\|") for cell in row] for row in grid(items)]
    line = "| {} |\n" if edges else "{}\n"
    return "".join(line.format(" | ".join(row)) for row in [header, [":---"] * len(header), *rows])


def psql(items):
    rows, widths = padded(grid(items))
    header, *lines = [f" {' | '.join(row)}".rstrip() for row in rows]
    rule = "+".join("-" * (width + 2) for width in widths)
    return "\n".join([header, rule, *lines, f"({len(items)} rows)", ""])


def boxed(items, bar="|", dash="-", joint="+"):
    rows, widths = padded(grid(items))
    header, *lines = [f"{bar} {f' {bar} '.join(row)} {bar}" for row in rows]
    rule = joint + joint.join(dash * (width + 2) for width in widths) + joint
    return "\n".join([rule, header, rule, *lines, rule, ""])


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):
    pass


_Dumper.add_representer(
    Number,
    lambda dumper, it: dumper.represent_scalar(
        f"tag:yaml.org,2002:{'float' if '.' in it else 'int'}", str(it)
    ),
)


def as_yaml(documents, **options):
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, **options)


def xml_elements(items):
    rows = (
        "".join(f"\n    <{key}>{escape(value)}</{key}>" for key, value in item.items())
        for item in items
    )
    body = "".join(f"\n  <item>{row}\n  </item>" for row in rows)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<items>{body}\n</items>\n'


def xml_attributes(items):
    rows = (" ".join(f"{key}={quoteattr(value)}" for key, value in item.items()) for item in items)
    return "<items>" + "".join(f"<item {row}/>" for row in rows) + "</items>"


def pretty(items):
    return pprint.pformat(items, sort_dicts=False)


def page(items):
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in grid(items))
    rows = "\n".join(f"<tr>{row}</tr>" for row in cells)
    return f"<!DOCTYPE html>\n<html><body><h1>Stock</h1><table>{rows}</table></body></html>\n"


# A way to write flat records for each reader, with the format that it is read as.
WRITERS = {
    "csv": (delimited, "csv"),
    "aligned": (aligned, "table"),
    "markdown": (markdown, "table"),
    "psql": (psql, "table"),
    "yaml": (lambda items: as_yaml([items], allow_unicode=True), "yaml"),
    "xml": (xml_elements, "xml"),
    "repr": (repr, "python"),
    "escaped": (lambda items: json.dumps(json.dumps(items))[1:-1], "json"),
    "html": (page, "html"),
}
