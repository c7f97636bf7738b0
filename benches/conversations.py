"""Time trim_request against an orjson load and dump, and the trimmer against the SDK's.

Needs openai-agents.
"""

import argparse
import gc
import json
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import orjson
from agents.extensions import ToolOutputTrimmer as SdkTrimmer
from agents.run_config import CallModelData, ModelInputData

import payloads
import snugjson
from payloads import CYRILLIC, QUESTION
from report import HEADINGS, Row, print_setting, print_table
from snugjson import Policy, ToolOutputTrimmer, trim_request

SMALL, SMALL_SIZE = 300, 2000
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


def spaced(body: object) -> bytes:
    return json.dumps(body).encode()


ASKED = {"role": "user", "content": QUESTION}
# The history's key, the question in it, one step of it, and how the provider's SDK writes JSON.
FORMATS = {
    "Chat Completions": ("messages", ASKED, chat_step, orjson.dumps),
    "Responses": ("input", ASKED, responses_step, orjson.dumps),
    "Anthropic": ("messages", ASKED, anthropic_step, orjson.dumps),
    "Gemini": ("contents", {"role": "user", "parts": [{"text": QUESTION}]}, gemini_step, spaced),
    "Converse": ("messages", {**ASKED, "content": [{"text": QUESTION}]}, converse_step, spaced),
}
# One whose results are strings, and one whose results are objects.
TWO_FORMATS = ("Chat Completions", "Gemini")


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


def requests(outputs: list[str], formats: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for name in formats:
        key, question, step, dumps = FORMATS[name]
        steps = (item for n, output in enumerate(outputs) for item in step(f"c{n}", output))
        yield name, dumps({"model": "m", key: [question, *steps]})


def time_request(body: bytes, cuts: int, rounds: int) -> dict[str, float]:
    for_bytes, for_dicts = Policy(), Policy()
    if [notice.kind for notice in trim_request(body, for_bytes).notices] != ["trimmed"] * cuts:
        raise SystemExit(f"the benchmark needs exactly {cuts} results to be trimmed")
    return median_seconds(
        {
            "orjson": lambda: lambda: orjson.dumps(orjson.loads(body)),
            "new": lambda: partial(trim_request, body, Policy()),
            "bytes": lambda: partial(trim_request, body, for_bytes),
            # Parsed anew, since a str keeps the UTF-8 copy that an earlier call made of it.
            "dict": lambda: partial(trim_request, orjson.loads(body), for_dicts),
        },
        rounds,
    )


def request_rows(results: int, size: int, rounds: int) -> Iterator[list[str]]:
    listings = [payloads.listing(payloads.issue, size, seed).decode() for seed in range(results)]
    logs = [payloads.log(size, seed).decode() for seed in range(results)]
    small = [payloads.listing(payloads.issue, SMALL_SIZE, seed).decode() for seed in range(SMALL)]
    # Each kind: its results, how many of them are cut, and the formats to send them in.
    kinds = {
        "JSON": (listings, results, FORMATS),
        "logs": (logs, results, TWO_FORMATS),
        "JSON, not ASCII": ([text.translate(CYRILLIC) for text in listings], results, TWO_FORMATS),
        f"{SMALL} small results": (small, 0, TWO_FORMATS),
        f"{SMALL} small results and a large one": ([*small, listings[0]], 1, TWO_FORMATS),
    }
    for kind, (outputs, cuts, formats) in kinds.items():
        for name, body in requests(outputs, formats):
            seconds = time_request(body, cuts, rounds)
            yield [
                f"{name}, {kind}",
                f"{len(body) / 1e6:.1f} MB",
                f"{seconds['orjson'] * 1000:.1f} ms",
                *(f"{seconds[case] / seconds['orjson']:.2f}x" for case in ("new", "bytes", "dict")),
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
        yield (f"Trimmer, {history}", f"{ratio:.2f}x the SDK's time")
        yield ("The same with compact=True", f"{seconds['compact'] * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=20, help="tool results in a request")
    parser.add_argument("--size", type=int, default=200_000, help="bytes in a result")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()

    print_setting("snugjson", "orjson", "openai-agents")
    print(f"Backend: {snugjson.BACKEND}")
    headings = ["Request", "Size", "orjson load and dump", "New", "Replayed", "Replayed as a dict"]
    print_table(headings, request_rows(arguments.results, arguments.size, arguments.rounds))
    print_table(HEADINGS, trimmer_rows(arguments.rounds))


if __name__ == "__main__":
    main()
