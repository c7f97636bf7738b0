"""Time trim_request with an SQLite store against the same request with none."""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence

import orjson

import payloads
from report import print_setting, print_table
from snugjson import Policy, trim_request

# How many results a request has, and the bytes of each.
SHAPES = ((20, 200_000), (20, 50_000), (300, 2_000))


def request(outputs: Sequence[str], last_id: str) -> bytes:
    messages: list[object] = [{"role": "user", "content": payloads.QUERY}]
    for number, output in enumerate(outputs, 1):
        call_id = last_id if number == len(outputs) else f"call-{number}"
        call = {"id": call_id, "function": {"name": "search", "arguments": '{"state": "open"}'}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call_id, "content": output},
        ]
    return orjson.dumps({"messages": messages})


def compare(store: str, next_body: Callable[[], bytes], rounds: int) -> str:
    """The two policies take turns, so that a noisy moment hits both. The first round warms up."""
    samples: dict[Policy, list[float]] = {Policy(): [], Policy(store=store): []}
    for _ in range(rounds + 1):
        body = next_body()
        for policy, seconds in samples.items():
            start = time.process_time()
            notices = trim_request(body, policy).notices
            seconds.append(time.process_time() - start)
            if problems := [notice for notice in notices if notice.kind != "trimmed"]:
                raise SystemExit(str(problems[0]))
    without, with_store = (statistics.median(seconds[1:]) for seconds in samples.values())
    return f"{with_store / without:.2f}x of {without * 1000:.1f} ms"


def measure(count: int, size: int, rounds: int) -> list[str]:
    outputs = [payloads.listing(payloads.issue, size, seed).decode() for seed in range(count)]
    replayed = request(outputs, "replayed")
    new_ids = map(str, itertools.count())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = f"sqlite:///{folder}/forms.db?timeout=30"
        return [
            f"{count} results of {size // 1000} KB",
            compare(store, lambda: replayed, rounds),
            compare(store, lambda: request(outputs, next(new_ids)), rounds),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=41)
    rounds = parser.parse_args().rounds
    print_setting("snugjson", "orjson")
    print_table(
        ["Request", "Replayed", "With one new step"],
        (measure(count, size, rounds) for count, size in SHAPES),
    )


if __name__ == "__main__":
    main()
