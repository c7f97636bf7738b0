"""Invented conversations, in no provider's format."""

import json
import random
from typing import NamedTuple

WORDS = ["basalt", "chalk", "flint", "gneiss", "jade", "marble", "onyx", "quartz", "shale", "tuff"]


class Use(NamedTuple):
    """A tool call and its output: text, or a dict that travels as JSON where the format can."""

    id: str
    name: str
    arguments: dict
    output: str | dict


class Step(NamedTuple):
    """The calls of one model step, and the user message before them if there is one."""

    uses: list[Use]
    question: str | None = None


def note(seed, words=25):
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def records(count=60):
    return [{"id": 7000 + n, "name": f"sample-{n}", "note": note(n)} for n in range(count)]


def listing(count=60):
    return json.dumps(records(count))


def source_file(lines=600):
    return "".join(f"\tdepth_{n} = measure({n}, {note(n, 3)!r})  \r\n" for n in range(lines))


def conversation(turns, steps=1, parallel=1, tool="search", output=None):
    """Return `turns` user messages with `steps` steps each, and `parallel` calls a step."""
    return [
        Step(
            [
                Use(f"c{turn}_{step}_{n}", tool, {"q": f"sample-{turn + 20}"}, output or listing())
                for n in range(parallel)
            ],
            None if step else f"question {turn}",
        )
        for turn in range(turns)
        for step in range(steps)
    ]


def one_call(output, name="search", arguments=None):
    return [Step([Use("c1", name, arguments or {}, output)], "go")]


def as_text(output):
    if isinstance(output, str):
        return output
    return json.dumps(output, ensure_ascii=False, separators=(",", ":"))


def size(output):
    return len(as_text(output).encode(errors="surrogatepass"))
