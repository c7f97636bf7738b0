"""Write `recording.jsonl.gz`: an invented shop assistant's requests, to try `snugjson report` on.

    python docs/make_recording.py

Like a real recording, it has one line for each request, so each line repeats the history of the
one before. Of one long stocktake it has only the last request, which implies the others.
"""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

GOODS = ("kettle", "lamp", "rug", "stool", "mirror", "vase", "clock", "shelf", "blanket", "tray")
FINISHES = ("oak", "brass", "linen", "slate", "walnut", "copper", "birch", "wool")
STATES = ("paid", "paid", "packed", "shipped", "shipped", "delivered")


class Turn(NamedTuple):
    question: str
    tool: str
    arguments: dict[str, Any]
    result: str
    answer: str


def find_order(random: Random) -> Turn:
    """The person names what they want, so a small budget will do."""
    first = random.randrange(41_000, 89_000)
    orders = [
        {
            "id": first + n,
            "item": f"{random.choice(FINISHES)} {random.choice(GOODS)}",
            "state": random.choice(STATES),
            "total": random.randrange(1100, 9900) / 100,
            "tracking": f"TRK{random.randrange(10**6):06}",
            "currency": "EUR",
        }
        for n in range(random.randrange(70, 130))
    ]
    order = random.choice(orders)
    return Turn(
        f"Where is order {order['id']}, and what did it cost?",
        "list_orders",
        {"period": "week"},
        json.dumps({"orders": orders}, indent=2),
        f"It is {order['state']} as {order['tracking']}, and came to {order['total']} euros.",
    )


def read_log(random: Random) -> Turn:
    """The answer is the one error among many routine lines."""
    lines = [
        f"09:{n // 60:02}:{n % 60:02} INFO checkout served /cart in {random.randrange(8, 90)} ms"
        for n in range(random.randrange(200, 400))
    ]
    payment, code = f"pay_{random.randrange(16**6):06x}", f"E{random.randrange(10**5):05}"
    at = random.randrange(len(lines))
    lines[at] = f"{lines[at][:8]} ERROR checkout {payment} was declined with {code}"
    return Turn(
        "Did anything go wrong at checkout this morning?",
        "read_logs",
        {"service": "checkout"},
        "\n".join(lines),
        f"One payment failed: {payment}, with the code {code}.",
    )


def browse(random: Random) -> Turn:
    """The model picks by taste, which nothing in the request foretells. Small budgets lose it."""
    products = [
        {
            "sku": f"SKU-{random.randrange(10**5):05}",
            "name": f"{random.choice(FINISHES)} {random.choice(GOODS)}",
            "price": random.randrange(1100, 9900) / 100,
            "stock": random.randrange(1, 40),
        }
        for _ in range(random.randrange(80, 120))
    ]
    picks = ", ".join(f"{p['sku']} at {p['price']}" for p in random.sample(products, 2))
    return Turn(
        "Pick two things for the shop window.",
        "browse_catalogue",
        {"section": "home"},
        json.dumps(products),
        f"These go well together: {picks}.",
    )


def read_rates(random: Random) -> Turn:
    """A file read, which no budget cuts."""
    rates = [f"rate_zone_{zone} = {random.randrange(1100, 4900) / 100}" for zone in range(1, 81)]
    return Turn(
        "What do we charge for the furthest zone?",
        "read_file",
        {"path": "shipping.toml"},
        "\n".join(rates),
        f"The file has {rates[-1]}.",
    )


def check_aisle(random: Random, aisle: int) -> Turn:
    """One of many small results, which add up."""
    bins: list[dict[str, Any]] = [
        {"bin": f"B{aisle:02}-{n:03}", "item": random.choice(GOODS), "units": random.randrange(60)}
        for n in range(45)
    ]
    return Turn(
        f"Which bin of aisle {aisle} has the most units?",
        "list_bins",
        {"aisle": aisle},
        json.dumps(bins),
        f"The fullest is {max(bins, key=lambda found: found['units'])['bin']}.",
    )


def requests(turns: list[Turn]) -> Iterator[dict[str, Any]]:
    """Yield what a Chat Completions client sends once each tool has run, and at the end."""
    messages: list[dict[str, Any]] = [{"role": "system", "content": "You help to run a shop."}]
    for number, turn in enumerate(turns):
        function = {"name": turn.tool, "arguments": json.dumps(turn.arguments)}
        call = {"id": f"call_{number}", "type": "function", "function": function}
        messages += [
            {"role": "user", "content": turn.question},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": turn.result},
        ]
        yield {"model": "example", "messages": list(messages)}
        messages.append({"role": "assistant", "content": turn.answer})
    yield {"model": "example", "messages": [*messages, {"role": "user", "content": "Thanks."}]}


def recording() -> bytes:
    random = Random(1)
    days = [(find_order, browse), (read_log, find_order), (browse, read_log), (read_rates,)] * 3
    bodies = [body for tasks in days for body in requests([task(random) for task in tasks])]
    bodies.append(list(requests([check_aisle(random, aisle) for aisle in range(1, 61)]))[-1])
    return "".join(f"{json.dumps({'body': body})}\n" for body in bodies).encode()


if __name__ == "__main__":
    Path(__file__).with_name("recording.jsonl.gz").write_bytes(gzip.compress(recording(), mtime=0))
