"""How fast each reader is, and what it costs to find that an input is for none of them.

python benches/readers.py
"""

import csv
import html
import io
import json
import random
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import yaml

import payloads
from report import print_setting, print_table
from snugjson import Compactor
from snugjson._formats import convert

Records = list[dict[str, Any]]
_BUDGET = 1000
_RECORDS = 2000


def _cells(records: Records) -> list[list[str]]:
    return [list(records[0]), *([str(value) for value in it.values()] for it in records)]


def _csv(records: Records) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(_cells(records))
    return out.getvalue()


def _aligned(records: Records) -> str:
    rows = _cells(records)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows[0] = [name.upper() for name in rows[0]]
    return "\n".join("   ".join(map(str.ljust, row, widths)) for row in rows)


def _markdown(records: Records) -> str:
    header, *rows = _cells(records)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _elements(records: Records, row: str, cell: str) -> str:
    return "\n".join(
        row.format("".join(cell.format(key, html.escape(str(it[key]))) for key in it))
        for it in records
    )


def _formats() -> Iterator[tuple[str, Callable[[Records], str]]]:
    yield "CSV", _csv
    yield "Aligned table", _aligned
    yield "Markdown table", _markdown
    yield "YAML", partial(yaml.safe_dump, sort_keys=False)
    yield "XML", lambda it: f"<log>{_elements(it, '<event>{}</event>', '<{0}>{1}</{0}>')}</log>"
    yield "HTML", lambda it: f"<html><table>{_elements(it, '<tr>{}</tr>', '<td>{1}</td>')}</html>"
    yield "Python repr", repr
    yield "Escaped JSON", lambda it: json.dumps(json.dumps(it))[1:-1]


def _seconds(*calls: Callable[[], object], rounds: int) -> list[float]:
    """The least CPU time of each call. They take turns, so that a noisy moment hits them all."""
    best = [float("inf")] * len(calls)
    for _ in range(rounds):
        for at, call in enumerate(calls):
            start = time.process_time()
            call()
            best[at] = min(best[at], time.process_time() - start)
    return best


def _reader_rows() -> Iterator[list[str]]:
    rng = random.Random(0)
    records = [payloads.event(rng, number) for number in range(_RECORDS)]
    compactor, as_json = Compactor(_BUDGET), json.dumps(records).encode()
    for name, write in _formats():
        data = write(records).encode()
        if convert(data).text is None:
            raise SystemExit(f"the {name} sample was not read")
        reading, whole, peer = _seconds(
            partial(convert, data),
            partial(compactor.compact, data),
            partial(compactor.compact, as_json),
            rounds=7,
        )
        speed = f"{len(data) / reading / 1e6:.0f}"
        yield [name, f"{len(data) // 1000} KB", speed, f"{whole / peer:.0f}x"]


def _declining_rows() -> Iterator[list[str]]:
    compactor = Compactor(_BUDGET, detect_formats=False)
    inputs = {
        "Log": payloads.log,
        "Log with no times": lambda size: re.sub(rb"(?m)^\S+ ", b"", payloads.log(size)),
        "JSON": partial(payloads.listing, payloads.issue),
    }
    for name, make in inputs.items():
        for size in (5_000, 50_000, 1_000_000):
            data = make(size)
            if convert(data).text is not None:
                raise SystemExit(f"the {name} sample was taken for another format")
            deciding, call = _seconds(
                partial(convert, data), partial(compactor.compact, data), rounds=100
            )
            yield [
                name,
                f"{len(data) // 1000} KB",
                f"{deciding * 1e6:.1f}",
                f"{deciding / call:.1%}",
            ]


def main() -> None:
    print_setting("snugjson", "lxml", "pyyaml")
    print_table(("Format", "Size", "Reader, MB/s", "Call, against JSON's"), _reader_rows())
    print_table(("Input", "Size", "Deciding, µs", "Added to the call"), _declining_rows())


if __name__ == "__main__":
    main()
