"""Small recordings, and a way to run the command on them."""

import json

from snugjson.cli import main

NOTE = "kept in the back room, on the shelf by the door, under a grey cloth"


def stock(count=200, first=0):
    """A list in which nothing stands out, so that a small budget keeps only its ends."""
    return json.dumps(
        [{"code": code(n), "note": f"{NOTE} {n}"} for n in range(first, first + count)]
    )


def code(n):
    return f"ZX-{n * 7919 % 100_003:06}-{n * 104_729 % 1_000_003:07}"


def user(text):
    return [{"role": "user", "content": text}]


def reply(text):
    return [{"role": "assistant", "content": text}]


def use(output, tool="stock", call_id="c1", **arguments):
    call = {"id": call_id, "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": output},
    ]


def chat(*parts):
    return {"messages": [message for part in parts for message in part]}


def lines(*bodies):
    return "".join(json.dumps(body, ensure_ascii=False) + "\n" for body in bodies)


def bill_of(found, budget, history_budget=None):
    settings = found["bill"]["settings"]
    (bill,) = (
        s for s in settings if (s["budget"], s["history_budget"]) == (budget, history_budget)
    )
    return bill


class Command:
    """Runs `snugjson report` on a recording, given as its bytes or its text."""

    def __init__(self, folder, capture):
        self.file = folder / "requests.jsonl"
        self._capture = capture

    def run(self, recording, *flags):
        self.file.write_bytes(recording if isinstance(recording, bytes) else recording.encode())
        status = main(["report", str(self.file), *map(str, flags)])
        return status, *self._capture.readouterr()

    def json(self, recording, *flags):
        status, out, err = self.run(recording, "--json", *(flags or ("--budgets", 300)))
        assert (status, err) == (0, "")
        return json.loads(out)

    def used_and_lost(self, *bodies):
        total = self.json(lines(*bodies))["total"]
        return total["values_used"], total["budgets"][0]["values_lost"]
