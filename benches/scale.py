"""Measure how the installed snugjson scales: in input size, in threads, and over many calls.

Each measure runs in a process of its own. Needs Linux, 3 GB of memory and 2 GB of temporary disk.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import random
import re
import statistics
import string
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import payloads
import snugjson
from payloads import QUERY
from report import HEADINGS, Row, print_setting, print_table
from systems import BUDGET

T = TypeVar("T")
MB = 1_000_000


def repeated(item: bytes, size: int) -> bytes:
    return b"[%b]" % b",".join([item] * max(1, size // (len(item) + 1)))


def records(record: payloads.Record, size: int) -> bytes:
    return repeated(b",".join(payloads.items(record, min(size, MB) - 2000)), size)


def distinct_keys(size: int) -> bytes:
    items = (b'{"id":%d,"key_%06d":1}' % (10**7 + n, n % 100_000) for n in range(size // 31))
    return b"[%b]" % b",".join(items)


def long_query() -> str:
    rng = random.Random(0)
    made_up = ("".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(9_950))
    return " ".join([*made_up, payloads.words(rng, 48), QUERY])


SHAPES: dict[str, Callable[[int], bytes]] = {
    "issues": partial(records, payloads.issue),
    "pods": partial(records, payloads.pod),
    "log records": partial(records, payloads.event),
    "log lines": lambda size: payloads.log(min(size, MB)) * max(1, size // MB),
    "tiny items": partial(repeated, b"7"),
    "one huge string": lambda size: b'{"text":"%b"}' % (b"lorem ipsum " * (size // 12)),
    "100,000 distinct keys": distinct_keys,
    "nesting 100 deep": partial(repeated, b'{"a":[' * 50 + b"1" + b"]}" * 50),
    "nesting without end": lambda size: b"[" * (size // 2) + b"]" * (size // 2),
    "10,000-word query": partial(records, payloads.issue),
}


def isolated(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def memory(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def observed(call: Callable[[], T]) -> tuple[T, float, int]:
    """The result, the seconds taken, and the bytes added to peak memory after start-up."""
    snugjson.compact_json(payloads.listing(payloads.issue, 50_000), BUDGET, QUERY)
    Path("/proc/self/clear_refs").write_text("5")  # Resets this process's peak to the present.
    before, start = memory("VmRSS"), time.perf_counter()
    result = call()
    return result, time.perf_counter() - start, max(0, memory("VmHWM") - before)


def compact_file(path: Path, query: str) -> tuple[str, float, int]:
    """The input is read from a file, since making it would leave freed memory to reuse."""
    call = partial(snugjson.compact_json, path.read_bytes(), BUDGET, query)
    text, first, added = observed(call)
    return text.decode(), min(first, seconds(call)), added


def stream_file(path: Path, source: str) -> tuple[str, float, int]:
    with path.open("rb") as file:
        chunks = iter(partial(file.read, 65_521), b"")
        given = path if source == "a path" else file if source == "a file" else chunks
        return observed(lambda: snugjson.compact_stream(given, BUDGET, QUERY))


def stream_rows(path: Path, size: int) -> Iterator[Row]:
    path.write_bytes(records(payloads.issue, size))
    expected, _, _ = isolated(compact_file, path, QUERY)
    for source in ("a path", "a file", "chunks"):
        text, taken, added = isolated(stream_file, path, source)
        same = "same text" if text == expected else "DIFFERENT TEXT"
        yield (
            f"`compact_stream`, {size // MB:,} MB from {source}",
            f"adds {added / MB:.0f} MB, {size / taken / MB:,.0f} MB/s, {same}",
        )


def growth_row(path: Path, shape: str, sizes: list[int]) -> Row:
    times, peaks = [], []
    for size in sizes:
        path.write_bytes(SHAPES[shape](size))
        _, taken, added = isolated(compact_file, path, long_query() if "query" in shape else QUERY)
        times.append(taken)
        peaks.append(added)
    return (
        f"{' / '.join(f'{size / MB:g}' for size in sizes)} MB, {shape}",
        f"{' / '.join(f'{taken * 1e3:,.1f}' for taken in times)} ms, "
        f"adds {' / '.join(f'{peak / MB:,.1f}' for peak in peaks)} MB",
    )


def compact_batch(texts: list[bytes], threads: int) -> list[str | bytes]:
    batch = snugjson.Compactor(BUDGET).compact_many(texts, [QUERY] * len(texts), threads=threads)
    return list(batch.texts)


def batch_rows() -> list[Row]:
    texts = [payloads.listing(payloads.issue, 200_000, seed) for seed in range(40)] * 10
    rounds = [[seconds(partial(compact_batch, texts, n)) for n in (1, 2)] for _ in range(7)]
    one, two = map(min, zip(*rounds, strict=True))
    with multiprocessing.get_context("fork").Pool(1) as worker:
        forked = worker.apply_async(compact_batch, (texts[:40], 2)).get(timeout=60)
    same = forked == [snugjson.compact_json(text, BUDGET, QUERY) for text in texts[:40]]
    return [
        ("`compact_many`, two threads", f"{one / two:.2f}×"),
        ("`compact_many` after a fork", "same texts" if same else "DIFFERENT TEXTS"),
    ]


@contextmanager
def beside(step: Callable[[], object]) -> Iterator[None]:
    """Repeats `step` in another thread, at least once after the block ends."""
    done = threading.Event()

    def repeat() -> None:
        while not done.is_set():
            step()
        step()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def stall_row(measure: str, ticks: list[float]) -> Row:
    longest = max(later - earlier for earlier, later in itertools.pairwise(ticks)) * 1e3
    whole = (ticks[-1] - ticks[0]) * 1e3
    return (measure, f"{longest:.1f} ms of {whole:.0f}")


async def loop_ticks(data: bytes) -> list[float]:
    task = asyncio.ensure_future(snugjson.Compactor(BUDGET).acompact(data, QUERY))
    ticks = [time.perf_counter()]
    while not task.done():
        await asyncio.sleep(0.001)
        ticks.append(time.perf_counter())
    await task
    return ticks


def concurrency_rows() -> list[Row]:
    large = records(payloads.issue, 50 * MB)
    short = partial(snugjson.compact_json, payloads.listing(payloads.issue, 30_000), BUDGET, QUERY)
    alone = statistics.median(seconds(short) for _ in range(300))
    with beside(lambda: None):
        crowded = statistics.median(seconds(short) for _ in range(300))

    def tick() -> None:
        time.sleep(0.001)
        ticks.append(time.perf_counter())

    ticks = [time.perf_counter()]
    with beside(tick):
        snugjson.compact_json(large, BUDGET, QUERY)
    return [
        (
            "A 30 KB call beside a busy thread",
            f"{crowded * 1e3:.2f} ms, {alone * 1e3:.2f} alone",
        ),
        stall_row("Longest stall of another thread, 50 MB call", ticks),
        stall_row("Longest stall of the loop, 50 MB `acompact`", asyncio.run(loop_ticks(large))),
    ]


def leak_row(calls: int) -> Row:
    texts = [payloads.listing(payloads.event, 1000, seed) for seed in range(499)]
    texts += [payloads.listing(payloads.issue, 1000, seed) for seed in range(250)]
    texts += [payloads.log(1000, seed) for seed in range(250)]
    resident = []
    for number in range(calls):
        data = texts[number % len(texts)].replace(b"2025", b"%d" % number, 1)
        text = data if number % 2 else data.decode()
        snugjson.compact_json(text, 50 + number % 200, f"{QUERY} {number}")
        if number + 1 in (calls // 10, calls):
            resident.append(memory("VmRSS") / MB)
    early, late = resident
    figure = f"{early:.1f} MB after a tenth, {late:.1f} MB after all"
    return (f"{calls:,} varied calls", figure)


def all_rows(parts: list[str], path: Path, divisor: int) -> Iterator[Row]:
    if "stream" in parts:
        yield from stream_rows(path, 1000 * MB // divisor)
    if "growth" in parts:
        for shape in SHAPES:
            yield growth_row(path, shape, [n * MB // divisor for n in (1, 10, 100)])
    if "threads" in parts:
        yield from isolated(batch_rows)
        yield from isolated(concurrency_rows)
    if "leaks" in parts:
        yield isolated(leak_row, 1_000_000 // divisor)


def main() -> None:
    parts = ["stream", "growth", "threads", "leaks"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--quick", action="store_true", help="a tenth of the sizes and calls")
    options = parser.parse_args()
    if snugjson.BACKEND != "rust":
        parser.error("the installed snugjson is not using its native extension")
    print_setting("snugjson")
    with tempfile.TemporaryDirectory() as folder:
        rows = all_rows(options.only, Path(folder, "input"), 10 if options.quick else 1)
        print_table(HEADINGS, rows)


if __name__ == "__main__":
    main()
