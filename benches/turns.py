"""Replay whole conversations turn by turn through trim_request, against an orjson load and dump.

python benches/turns.py [RECORDING] [--budgets 8000 2000]

A recording has a request on each line, bare or under "body", and may be gzipped. Each is taken for
the last of its conversation, and is cut back to the request before each message of the model.
With no recording, the conversations are invented. Times are CPU time.
"""

import argparse
import gzip
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise, repeat
from pathlib import Path
from typing import Any

import orjson

import payloads
from report import print_setting, print_table
from snugjson import Policy, trim_request

Body = dict[str, Any]

HISTORY_BUDGET = 30_000
CONVERSATIONS, STEPS = 8, 24
# The bytes of an invented result, and how often it has that size.
SIZES = {300: 10, 1500: 6, 6000: 3, 20_000: 1, 60_000: 0.4}
TOOLS = ("Bash", "Edit", "Grep", "Read", *(f"mcp__tracker__tool_{n}" for n in range(20)))


def turns_of(body: Body) -> Iterator[Body]:
    """Yield each request that the client sent on its way to this one."""
    key = next(key for key in ("messages", "input", "contents") if key in body)
    history = body[key]
    by_model = [*map(is_by_model, history), True]
    for end, (before, after) in enumerate(pairwise(by_model), 1):
        if after and not before:
            yield {**body, key: history[:end]}


def is_by_model(item: Body) -> bool:
    if "role" in item:
        return item["role"] in ("assistant", "model")
    return not item.get("type", "").endswith("_output")


def recorded(path: Path) -> Iterator[Body]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for line in filter(bytes.strip, lines):
            entry = orjson.loads(line)
            yield from turns_of(entry.get("body", entry))


def invented(*, moves_marks: bool) -> Iterator[Body]:
    """Yield the requests of a coding client, in Anthropic's form."""
    rng = random.Random(1)
    schema = {"type": "object", "properties": {"query": {"type": "string"}}}
    tools = [
        {"name": name, "description": "Finds. " * 50, "input_schema": schema} for name in TOOLS
    ]
    for conversation in range(CONVERSATIONS):
        messages: list[Body] = [{"role": "user", "content": payloads.QUESTION}]
        for step in range(STEPS):
            seed, (size,) = conversation * STEPS + step, rng.choices([*SIZES], [*SIZES.values()])
            is_log = rng.random() < 0.5
            output = (
                payloads.log(size, seed) if is_log else payloads.listing(payloads.issue, size, seed)
            )
            call_id = f"toolu_{rng.getrandbits(96):x}"
            call = {"type": "tool_use", "id": call_id, "name": TOOLS[-1], "input": {"q": "open"}}
            result = {"type": "tool_result", "tool_use_id": call_id, "content": output.decode()}
            messages.append({"role": "assistant", "content": [call]})
            messages.append({"role": "user", "content": [result]})
            marked = {
                "role": "user",
                "content": [{**result, "cache_control": {"type": "ephemeral"}}],
            }
            yield {
                "messages": [*messages[:-1], marked] if moves_marks else [*messages],
                "tools": tools,
            }


def lap(requests: Sequence[bytes], policy: Policy) -> list[tuple[float, float]]:
    """Return the seconds of trim_request and of orjson for each request. They go first in turns."""
    calls: list[Callable[[bytes], object]] = [
        lambda body: trim_request(body, policy),
        lambda body: orjson.dumps(orjson.loads(body)),
    ]
    times = []
    for number, body in enumerate(requests):
        pair = [0.0, 0.0]
        for side in (0, 1) if number % 2 else (1, 0):
            start = time.process_time()
            calls[side](body)
            pair[side] = time.process_time() - start
        times.append((pair[0], pair[1]))
    return times


def measure(requests: Sequence[bytes], policies: Iterable[Policy]) -> list[str]:
    """Each lap has a new policy and a new thread, so that no cache knows it. The first warms up."""
    rounds = []
    for policy in policies:
        with ThreadPoolExecutor(1) as thread:
            rounds.append(thread.submit(lap, requests, policy).result())
    by_request = list(zip(*rounds[1:], strict=True))
    ours, theirs = (
        [statistics.median(pair[n] for pair in laps) for laps in by_request] for n in (0, 1)
    )
    percentiles = statistics.quantiles(ours, n=100, method="inclusive")
    return [
        f"{sum(ours) / sum(theirs):.2f}x",
        *(f"{percentiles[n] * 1000:.2f} ms" for n in (49, 98)),
    ]


def rows(recording: Path | None, budgets: Sequence[int], laps: int) -> Iterator[list[str]]:
    sets: dict[str, Iterable[Body]] = (
        {recording.name: recorded(recording)}
        if recording
        else {
            "Invented": invented(moves_marks=False),
            "Invented, a cache mark moves": invented(moves_marks=True),
        }
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stores = (f"sqlite:///{folder}/{n}.db?timeout=30" for n in count())
        for name, bodies in sets.items():
            requests = list(map(orjson.dumps, bodies))
            for budget in budgets:
                for variant, urls, history in (
                    ("no store", repeat(None), None),
                    ("SQLite", stores, None),
                    (f"history budget {HISTORY_BUDGET:,}", repeat(None), HISTORY_BUDGET),
                ):
                    policies = [
                        Policy(budget, store=url, history_budget=history)
                        for url in islice(urls, laps + 1)
                    ]
                    label = [f"{name}, {len(requests):,} requests", f"{budget:,}, {variant}"]
                    yield [*label, *measure(requests, policies)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", type=Path)
    parser.add_argument("--budgets", type=int, nargs="+", default=[8000, 2000])
    parser.add_argument("--laps", type=int, default=5)
    arguments = parser.parse_args()
    print_setting("snugjson", "orjson")
    print_table(
        ["Conversations", "Policy", "CPU against orjson", "Median request", "99th percentile"],
        rows(arguments.recording, arguments.budgets, arguments.laps),
    )


if __name__ == "__main__":
    main()
