"""Measure how `expand` filters, sorts and sums up large lists, beside `orjson.loads`.

Times are the least CPU time of several calls. Memory is the rise in a new process's peak during
one call, which needs Linux.
"""

import argparse
import gc
import multiprocessing
import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import orjson

import payloads
from report import print_setting, print_table
from snugjson import expand

BUDGET = 2000
MB = 1_000_000


def reading(rng: random.Random, place: int) -> dict[str, Any]:
    return {"id": place, "sensor": rng.randrange(50), "value": round(rng.gauss(20, 5), 3)}


def pair(rng: random.Random, second: int) -> Any:
    return [1_700_000_000 + second, str(round(rng.random() * 100, 4))]


def number(rng: random.Random, _: int) -> Any:
    """The least that an item can be, which makes the most work for each byte."""
    return rng.randrange(10**7)


# Each filter passes most items, so that most are sorted.
CASES: list[tuple[payloads.Record, str, str]] = [
    (payloads.issue, "state = open", "-created_at"),
    (payloads.pod, "phase = Running", "metadata.name"),
    (payloads.event, "ms > 1", "-ms"),
    (reading, "sensor < 45", "-value"),
    (pair, "1 > 10", "-1"),
    (number, "value > 1000000", "-value"),
]


def least_times(rounds: int, *calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a noisy moment hits them all."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for samples, call in zip(times, calls, strict=True):
            # Collecting garbage and freeing the result are left out, which spares the peer most.
            gc.disable()
            start = time.process_time()
            result = call()
            samples.append(time.process_time() - start)
            gc.enable()
            del result
    return list(map(min, times))


def peak_rise(data: bytes, where: str, sort: str) -> int:
    expand(b"[1,2]", BUDGET, where=["value > 1"])
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak()
    expand(data, BUDGET, where=[where], sort=sort)
    return _peak() - before


def _peak() -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) * 1024


def rows(sizes: list[int], rounds: int) -> Iterator[list[str]]:
    for record, where, sort in CASES:
        for size in sizes:
            data = payloads.listing(record, size * MB)
            loads, sorting, summing = least_times(
                rounds,
                partial(orjson.loads, data),
                partial(expand, data, BUDGET, where=[where], sort=sort),
                partial(expand, data, BUDGET, where=[where], stats=[sort.lstrip("-")]),
            )
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                memory = process.submit(peak_rise, data, where, sort).result()
            yield [
                f"{record.__name__}s, {size} MB",
                f"{loads * 1000:.0f} ms",
                f"{sorting / loads:.1f}x",
                f"{summing / loads:.1f}x",
                f"{memory / len(data):.1f}x",
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 30])
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print_setting("snugjson", "orjson")
    headings = ("List", "orjson.loads", "where and sort", "where and stats", "Memory, of the input")
    print_table(headings, rows(arguments.megabytes, arguments.rounds))


if __name__ == "__main__":
    main()
