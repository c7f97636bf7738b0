"""What the benchmarks compact: seeded imitations of tool output, or the files of a folder."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_PROSE = (
    "the a of to in is when after with not on for request retry timeout invoice customer payment "
    "cache worker queue deploy config token session upload export report schema index migration "
    "fails returns shows breaks expected missing duplicate slow empty invalid café naïve"
)
_WORDS = _PROSE.split()
_ANSWER = "refund rounding is off by a cent"
QUERY = "refund rounding"
QUESTION = f"Which of these is about the {QUERY}, and is it still open?"
# Letters that no escape, literal or exponent has, so that JSON stays valid.
CYRILLIC = str.maketrans("gikmopv", "гикмопв")


@dataclass(frozen=True)
class Payload:
    name: str
    data: bytes
    queries: tuple[str, ...] = (QUESTION,)

    @property
    def is_json(self) -> bool:
        return self.name.endswith(".json")

    @property
    def is_text(self) -> bool:
        return self.name.endswith((".txt", ".log"))


def words(rng: random.Random, count: int) -> str:
    return _ANSWER if rng.random() < 0.01 else " ".join(rng.choices(_WORDS, k=count))


def _time(rng: random.Random) -> str:
    month, day, hour, minute = (rng.randint(1, most) for most in (12, 28, 23, 59))
    return f"2025-{month:02}-{day:02}T{hour:02}:{minute:02}:00Z"


def issue(rng: random.Random, number: int) -> dict[str, Any]:
    login = f"{rng.choice(_WORDS)}{rng.randrange(100)}"
    return {
        "number": number,
        "node_id": rng.randbytes(12).hex(),
        "url": f"https://example.com/shop/issues/{number}",
        "title": words(rng, 7),
        "state": "closed" if rng.random() < 0.1 else "open",
        "locked": False,
        "user": {"login": login, "id": rng.randrange(10**7), "url": f"https://example.com/{login}"},
        "labels": [{"name": name, "default": False} for name in rng.sample(_WORDS, 2)],
        "milestone": None,
        "created_at": _time(rng),
        "body": "\n\n".join(words(rng, 30) for _ in range(rng.randint(1, 5))),
    }


def pod(rng: random.Random, number: int) -> dict[str, Any]:
    app = rng.choice(_WORDS)
    container = {
        "name": app,
        "image": f"example.com/{app}@sha256:{rng.randbytes(32).hex()}",
        "env": [{"name": name.upper(), "value": words(rng, 1)} for name in rng.sample(_WORDS, 4)],
        "resources": {"limits": {"cpu": "500m", "memory": f"{rng.randint(1, 8)}Gi"}},
    }
    return {
        "kind": "Pod",
        "metadata": {"name": f"{app}-{number}", "labels": {"app": app}, "created": _time(rng)},
        "spec": {"containers": [container], "nodeName": f"node-{rng.randrange(40)}"},
        "status": {"phase": "Failed" if rng.random() < 0.02 else "Running"},
    }


def event(rng: random.Random, number: int) -> dict[str, Any]:
    return {
        "id": number,
        "time": _time(rng),
        "level": "ERROR" if rng.random() < 0.02 else "INFO",
        "ms": round(rng.expovariate(0.02), 2),
        "message": words(rng, 8),
    }


Record = Callable[[random.Random, int], dict[str, Any]]


def items(record: Record, size: int, seed: int = 0, indent: int | None = None) -> Iterator[bytes]:
    """Encoded records that add up to `size` bytes, or just over."""
    rng, number = random.Random(seed), 1000
    while size > 0:
        item = json.dumps(record(rng, number), indent=indent, ensure_ascii=False).encode()
        yield item
        size, number = size - len(item) - 1, number + 1


def listing(record: Record, size: int, seed: int = 0, indent: int | None = None) -> bytes:
    return b'{"has_more":true,"items":[%b]}' % b",".join(items(record, size, seed, indent))


def log(size: int, seed: int = 0) -> bytes:
    rng = random.Random(seed)
    line = "{time} {level:5} request {id}: {message} ({ms} ms)\n"
    return "".join(line.format_map(event(rng, number)) for number in range(size // 100)).encode()


def generated() -> list[Payload]:
    payloads = []
    for size in (50_000, 300_000, 1_500_000):
        cyrillic = listing(issue, size * 4 // 5, size + 1).decode().translate(CYRILLIC).encode()
        payloads += [
            Payload(f"cyrillic-{size // 1000}k.json", cyrillic, (QUESTION.translate(CYRILLIC),)),
            Payload(f"issues-{size // 1000}k.json", listing(issue, size, size)),
            Payload(f"pods-{size // 1000}k.json", listing(pod, size, size, indent=2)),
            Payload(f"events-{size // 1000}k.json", listing(event, size, size)),
        ]
    return payloads + [Payload(f"log-{n // 1000}k.txt", log(n, n)) for n in (50_000, 300_000)]


def from_folder(folder: Path) -> list[Payload]:
    """Each `file` of the folder's manifest.json, with each `query` for it in questions.json."""
    names = [entry["file"] for entry in json.loads((folder / "manifest.json").read_bytes())]
    index = folder / "questions.json"
    questions = json.loads(index.read_bytes()) if index.exists() else []
    return [
        Payload(
            name,
            (folder / name).read_bytes(),
            tuple(q["query"] for q in questions if q["file"] == name and q["query"]) or (QUESTION,),
        )
        for name in sorted(names)
    ]
