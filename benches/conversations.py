"""Time trim_request against an orjson load and dump, and the trimmer against the SDK's.

Needs openai-agents.
"""

import argparse
import gc
import json
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import orjson
from agents.extensions import ToolOutputTrimmer as SdkTrimmer
from agents.run_config import CallModelData, ModelInputData

import payloads
import snugjson
from report import HEADINGS, Row, print_setting, print_table, row
from snugjson import Policy, ToolOutputTrimmer, trim_request

REPLAY_TARGET = 3
ARGUMENTS = {"q": payloads.QUERY}

Items = list[dict[str, Any]]
# Makes a fresh input, off the clock, and returns the call to time on it.
Contender = Callable[[], Callable[[], object]]


def chat_step(call_id: str, output: Any) -> Items:
    function = {"name": "search", "arguments": json.dumps(ARGUMENTS)}
    return [
        {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]},
        {"role": "tool", "tool_call_id": call_id, "content": output},
    ]


def responses_step(call_id: str, output: Any) -> Items:
    call = {"call_id": call_id, "name": "search", "arguments": json.dumps(ARGUMENTS)}
    return [
        {"type": "function_call", **call},
        {"type": "function_call_output", "call_id": call_id, "output": output},
    ]


def anthropic_step(call_id: str, output: Any) -> Items:
    call = {"type": "tool_use", "id": call_id, "name": "search", "input": ARGUMENTS}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
    return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]


def gemini_step(call_id: str, output: Any) -> Items:
    call = {"id": call_id, "name": "search", "args": ARGUMENTS}
    result = {"id": call_id, "name": "search", "response": as_object(output)}
    return [
        {"role": "model", "parts": [{"functionCall": call}]},
        {"role": "user", "parts": [{"functionResponse": result}]},
    ]


def converse_step(call_id: str, output: Any) -> Items:
    call = {"toolUseId": call_id, "name": "search", "input": ARGUMENTS}
    result = {"toolUseId": call_id, "content": [{"json": as_object(output)}]}
    return [
        {"role": "assistant", "content": [{"toolUse": call}]},
        {"role": "user", "content": [{"toolResult": result}]},
    ]


def as_object(output: str) -> Any:
    return json.loads(output) if output.startswith("{") else {"output": output}


# The history's key, one step of it, and how the provider's SDK writes JSON.
FORMATS = {
    "Chat Completions": ("messages", chat_step, orjson.dumps),
    "Responses": ("input", responses_step, orjson.dumps),
    "Anthropic": ("messages", anthropic_step, orjson.dumps),
    "Gemini": ("contents", gemini_step, lambda body: json.dumps(body).encode()),
    "Converse": ("messages", converse_step, lambda body: json.dumps(body).encode()),
}


def median_seconds(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """Contenders take turns, so that a noisy moment hits them all. The first round warms up."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, prepare in contenders.items():
            call = prepare()
            gc.disable()
            start = time.perf_counter()
            call()
            samples[name].append(time.perf_counter() - start)
            gc.enable()
    return {name: statistics.median(seconds[1:]) for name, seconds in samples.items()}


def time_request(body: bytes, results: int, rounds: int) -> dict[str, float]:
    for_bytes, for_dicts = Policy(), Policy()
    if [notice.kind for notice in trim_request(body, for_bytes).notices] != ["trimmed"] * results:
        raise SystemExit("the benchmark needs every result to be trimmed")
    return median_seconds(
        {
            "orjson": lambda: lambda: orjson.dumps(orjson.loads(body)),
            "cold": lambda: partial(trim_request, body, Policy()),
            "bytes": lambda: partial(trim_request, body, for_bytes),
            # Parsed anew, or the cache would find its own strings and skip comparing them.
            "dict": lambda: partial(trim_request, orjson.loads(body), for_dicts),
        },
        rounds,
    )


def request_rows(results: int, size: int, rounds: int) -> Iterator[list[str]]:
    kinds = {"JSON": partial(payloads.listing, payloads.issue), "logs": payloads.log}
    for kind, make in kinds.items():
        outputs = [make(size, seed).decode() for seed in range(results)]
        for name, (key, step, dumps) in FORMATS.items():
            history = [item for n, output in enumerate(outputs) for item in step(f"c{n}", output)]
            body = dumps({"model": "m", key: history})
            seconds = time_request(body, results, rounds)
            ratios = [seconds[case] / seconds["orjson"] for case in ("cold", "bytes", "dict")]
            yield [
                f"{name}, {kind}",
                f"{len(body) / 1e6:.1f} MB",
                f"{seconds['orjson'] * 1000:.1f} ms",
                *(f"{ratio:.1f}x" for ratio in ratios),
                "yes" if max(ratios[1:]) <= REPLAY_TARGET else "NO",
            ]


def trimmer_rows(rounds: int) -> Iterator[Row]:
    text = payloads.listing(payloads.issue, 20_000).decode()
    parts = [{"type": "input_text", "text": text}, {"type": "input_image", "file_id": "f"}]
    for turns, kind, output in ((5, "text", text), (200, "text", text), (200, "parts", parts)):
        items = [
            item
            for turn in range(turns)
            for item in ({"role": "user", "content": "go"}, *responses_step(f"c{turn}", output))
        ]
        data = CallModelData(ModelInputData(items, None), agent=None, context=None)
        trimmers = {
            "sdk": SdkTrimmer(),
            "ours": ToolOutputTrimmer(),
            "compact": ToolOutputTrimmer(compact=True),
        }
        seconds = median_seconds(
            {name: partial(partial, trimmer, data) for name, trimmer in trimmers.items()},
            rounds * 5,
        )
        ratio = seconds["ours"] / seconds["sdk"]
        history = f"{turns} turns of {kind}"
        yield row(f"Trimmer, {history}", f"{ratio:.2f}x the SDK's time", "1x", met=ratio <= 1)
        yield row("The same with compact=True", f"{seconds['compact'] * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=20, help="tool results in a request")
    parser.add_argument("--size", type=int, default=200_000, help="bytes in a result")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()

    print_setting("snugjson", "orjson", "numpy", "openai-agents")
    print(f"Backend: {snugjson.BACKEND}")
    headings = ["Request", "Size", "orjson load and dump", "Cold", "Replayed", "Replayed as a dict"]
    print_table(
        [*headings, f"Replays within {REPLAY_TARGET}x"],
        request_rows(arguments.results, arguments.size, arguments.rounds),
    )
    print_table(HEADINGS, trimmer_rows(arguments.rounds))


if __name__ == "__main__":
    main()
