"""Time the installed snugjson beside its peers and two JSON parsers.

Needs Linux and the `bench` dependency group.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest import mock

import orjson

import payloads
import snugjson
import systems
from payloads import QUERY, Payload
from report import HEADINGS, Row, print_setting, print_table
from systems import BUDGET
from timing import Timings

PEERS = ("llmslim", "headson", "headroom-ai")
PARSERS = ("orjson.loads", "simdjson parse")
LARGE_BYTES = 256 * 1024
# Run in a bare interpreter, so that no import is already paid for.
START_UP = """
import sys, time
def resident():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if "VmRSS" in line)
data = sys.stdin.buffer.read()
{before}
memory, start = resident(), time.perf_counter()
{timed}
print(time.perf_counter() - start, (resident() - memory) * 1024 / 1e6)
"""


def times(speedup: float) -> str:
    return f"{speedup:,.0f}×" if speedup >= 20 else f"{speedup:.2f}×"


def ratio(measure: str, speedups: Sequence[float]) -> Row:
    """The geometric mean, with the median and the worst file, since one outlier can lift a mean."""
    if not speedups:
        return measure, "no such file"
    figure = times(statistics.geometric_mean(speedups))
    if len(speedups) > 1:
        figure += f" (median {times(statistics.median(speedups))}, worst {times(min(speedups))})"
    return measure, figure


def time_json(files: Sequence[Payload], rounds: int) -> Timings:
    contenders = {
        "snugjson": systems.snugjson(),
        "snugjson, str": systems.snugjson(takes_str=True),
        "snugjson, again": systems.snugjson(has_seen_payloads=True),
        "llmslim": systems.llmslim(),
        "headson": systems.headson(),
        "headroom-ai": systems.headroom(),
        "orjson.loads": systems.orjson(),
        # A new thread has a cold allocator, so each row compares two systems that run alike.
        "orjson.loads, again": systems.orjson(has_seen_payloads=True),
        "simdjson parse": systems.simdjson(),
    }
    return Timings(contenders, files, rounds)


def json_rows(timings: Timings) -> Iterator[Row]:
    for files, least in (("All JSON", 0), ("JSON from 256 KB", LARGE_BYTES)):
        measure = f"{files}, against `orjson.loads`"
        yield ratio(measure, timings.speedups("snugjson", "orjson.loads", least))
        again = timings.speedups("snugjson, again", "orjson.loads, again", least)
        yield ratio("The same, when the token cache has seen the files", again)
    by_peer = {peer: timings.speedups("snugjson", peer) for peer in PEERS}
    fastest = min(PEERS, key=lambda peer: statistics.geometric_mean(by_peer[peer]))
    for peer in PEERS:
        note = ", the fastest peer" if peer == fastest else ""
        yield ratio(f"All JSON, against {peer}{note}", by_peer[peer])
    again = timings.speedups("snugjson, again", fastest)
    yield ratio(f"Against {fastest}, when the token cache has seen the files", again)
    yield ratio("All JSON, against simdjson parse", timings.speedups("snugjson", "simdjson parse"))
    yield ratio("`str` input, against `bytes`", timings.speedups("snugjson, str", "snugjson"))
    for system, kind in (("snugjson", "bytes"), ("snugjson, str", "str")):
        rate = statistics.geometric_mean(timings.throughputs(system))
        p50, p99 = (timings.percentile(system, n, timings.payloads) * 1e3 for n in (50, 99))
        yield (f"JSON as `{kind}`", f"{rate:,.0f} MB/s; p50 {p50:.2f} ms, p99 {p99:.2f} ms")


def counting_row(files: Sequence[Payload], rounds: int) -> Row:
    contenders = {"snugjson": systems.snugjson_counter(), "tiktoken": systems.tiktoken()}
    timings = Timings(contenders, [replace(file, queries=("",)) for file in files], rounds)
    return ratio("`count_tokens`, against tiktoken", timings.speedups("snugjson", "tiktoken"))


def against_llmslim(files: Sequence[Payload], rounds: int, backend: str) -> list[float]:
    if backend != snugjson.BACKEND:
        raise RuntimeError(f"expected the {backend} backend, not {snugjson.BACKEND}")
    contenders = {"snugjson": systems.snugjson(), "llmslim": systems.llmslim()}
    return Timings(contenders, files, rounds).speedups("snugjson", "llmslim")


def fallback_row(files: Sequence[Payload], rounds: int) -> Row:
    with (
        mock.patch.dict(os.environ, SNUGJSON_BACKEND="python"),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
    ):
        speedups = process.submit(against_llmslim, files, rounds, "python").result()
    return ratio("JSON on the pure-Python fallback, against llmslim", speedups)


def fitting_row() -> Row:
    texts = [payloads.listing(payloads.event, 950, seed) for seed in range(100)]
    names = {"compact": snugjson.compact_json, "loads": orjson.loads, "texts": texts}
    ours, theirs = (
        min(timeit.repeat(f"for text in texts: {call}", globals=names, number=20, repeat=20))
        for call in (f"compact(text, {BUDGET}, {QUERY!r})", "loads(text)")
    )
    return ratio("1 KB that already fits, against `orjson.loads`", [theirs / ours])


def start_up(before: str, timed: str) -> tuple[float, float]:
    """The median seconds and megabytes that `timed` takes in a new process."""
    command = [sys.executable, "-c", START_UP.format(before=before, timed=timed)]
    data = payloads.listing(payloads.issue, 50_000)
    runs = [subprocess.check_output(command, input=data).split() for _ in range(7)]
    seconds, megabytes = (
        statistics.median(map(float, column)) for column in zip(*runs, strict=True)
    )
    return seconds, megabytes


def start_up_rows() -> Iterator[Row]:
    ours, memory = start_up(
        "", f"import snugjson; snugjson.compact_json(data, {BUDGET}, {QUERY!r})"
    )
    theirs, _ = start_up("import tiktoken", "tiktoken.get_encoding('o200k_base')")
    figure = f"{ours / theirs:.2f} ({ours * 1e3:.0f} ms of {theirs * 1e3:.0f})"
    measure = "Import and first call"
    yield f"{measure}, share of tiktoken's load", figure
    yield f"{measure}, memory added", f"{memory:.1f} MB"


def wheel_row(dist: Path) -> Row:
    sizes = [wheel.stat().st_size / 1e6 for wheel in dist.glob("snugjson-*.whl")]
    return "Wheel size", f"{max(sizes):.1f} MB" if sizes else "not built: run .ci/build-wheels"


def print_files(timings: Timings) -> None:
    others = (*PEERS, *PARSERS)
    rows = [
        (
            file.name,
            f"{len(file.data) / 1e3:,.0f}",
            *(f"{timings.percentile('snugjson', n, [file]) * 1e3:.3f}" for n in (50, 99)),
            *(f"{timings.typical(system, file) * 1e3:.3f}" for system in others),
        )
        for file in timings.payloads
    ]
    print_table(("File (times in ms)", "KB", "snugjson p50", "snugjson p99", *others), rows)


def all_rows(files: Sequence[Payload], timings: Timings, rounds: int, dist: Path) -> Iterator[Row]:
    yield from json_rows(timings)
    yield counting_row(files, rounds)
    texts = [file for file in files if file.is_text]
    yield ratio("Line path, against llmslim", against_llmslim(texts, rounds, "rust"))
    yield fitting_row()
    yield from start_up_rows()
    yield wheel_row(dist)
    yield fallback_row(timings.payloads, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="DIR",
        help="a folder with a manifest.json; default: generated payloads",
    )
    parser.add_argument("--quick", action="store_true", help="one round, one query for each file")
    parser.add_argument(
        "--dist",
        type=Path,
        default=Path(__file__).parent.parent / "dist",
        metavar="DIR",
        help="where the wheels are",
    )
    options = parser.parse_args()
    if snugjson.BACKEND != "rust":
        parser.error("the installed snugjson is not using its native extension")
    if options.corpus and not (options.corpus / "manifest.json").is_file():
        parser.error(f"{options.corpus} has no manifest.json")
    files = payloads.from_folder(options.corpus) if options.corpus else payloads.generated()
    if not any(file.is_json for file in files):
        parser.error(f"{options.corpus} lists no .json file")
    if options.quick:
        files = [replace(file, queries=file.queries[:1]) for file in files]
    rounds = 1 if options.quick else 3

    systems.stay_offline()
    print_setting("snugjson", *PEERS, "orjson", "pysimdjson", "tiktoken")
    print(f"{len(files)} files, {BUDGET:,} tokens, one thread. Above 1×, snugjson is faster.")
    timings = time_json([file for file in files if file.is_json], rounds)
    print_files(timings)
    print_table(HEADINGS, all_rows(files, timings, rounds, options.dist))


if __name__ == "__main__":
    main()
