"""Turns one mechanism off at a time, and counts the answers that it wins and loses on a corpus.

    python -m tools.ablate CORPUS... [--budget 1000] [--only dates limits]

A corpus is a folder of tool results, with a `tasks.json` that lists questions about them:

    [{"file": "orders.json", "question": "Which were late?", "shows": ["A-17", "A-52"]}]

A task is met if its view has every string in `shows`. A string of digits does not count inside a
longer number. These keys say more:

    turns     In place of `question`: `[role, text]` pairs. If the last is the assistant's, it says
              that as it makes the call.
    evidence  In place of `shows`: alternatives, of which one must hold. Each is a list of groups,
              and a group is strings that must share a line.

An optional `calls.json` gives each file's call: `{"orders.json": {"tool": "…", "arguments": {}}}`.

Views come from `trim_request` on the fallback, which gives the same bytes as the extension and
whose functions can be replaced. So the product needs no switches.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from snugjson import Policy, _pure, _question, trim_request
from snugjson._wire.question import _leaned_on


def _nothing(*_: object) -> list[Any]:
    return []


# For each mechanism, the names in `snugjson` that carry it, and what stands in for them.
MECHANISMS: dict[str, dict[str, Callable[..., object]]] = {
    "dates": {"_pure.ask.times.clauses": _nothing},
    "limits": {"_pure.ask.limits.clauses": _nothing},
    "categories": {"_pure.ask.categories._columns_hit": _nothing},
    "presence": {"_pure.ask.categories._presence": _nothing},
    "denials": {"_question.words.denies": lambda *_: False},
    "extremes": {"_pure.ask.extremes.outermost": _nothing},
    "each-group": {"_pure.ask.extremes.of_each_group": lambda *_: None},
    "onward": {"_pure.ask.Asked.onward": _nothing},
    "word-ranking": {"_pure.table.matches.Matches._score": lambda *_: 0},
    "named-columns": {"_pure.ask.named_columns": _nothing},
    "notable-items": {"_pure.fit.list.notable.find": _nothing},
    "header-facts": {
        "_pure.fit.list.facts.Facts.about": lambda *_: None,
        "_pure.fit.list.facts.Facts.sums": lambda *_: None,
    },
    "header-reading": {"_pure.fit.list.sentence._conditions": lambda *_: None},
    "dropped-ids": {"_pure.fit.list.filler._set_ids_aside": _nothing},
    "every-item": {"_pure.fit.list.view.View.list_every_item": _nothing},
    "featured-items": {
        "_pure.fit.list.picked.feature": _nothing,
        "_pure.fit.list.picked.show_whole": _nothing,
    },
    "wider-matches": {
        "_pure.fit.list.picked.widen": _nothing,
        "_pure.fit.list.picked.widen_alike": _nothing,
    },
    "row-growth": {
        "_pure.fit.list.growth.lengthen_labels": _nothing,
        "_pure.fit.list.growth.widen": _nothing,
        "_pure.fit.list.growth.deepen": _nothing,
    },
    "earlier-turns": {"_wire.question._leaned_on": lambda *turns: islice(_leaned_on(*turns), 1)},
    "model-words": {"_wire.question._last_words": lambda _: ""},
}


class Task(NamedTuple):
    result: str
    call: Mapping[str, Any]
    turns: Sequence[Sequence[str]]
    evidence: Sequence[Sequence[Sequence[str]]]


def read_corpus(folder: Path) -> list[Task]:
    listing = folder / "calls.json"
    calls = json.loads(listing.read_bytes()) if listing.exists() else {}
    return [
        Task(
            (folder / entry["file"]).read_bytes().decode(errors="replace"),
            calls.get(entry["file"], {"tool": "fetch", "arguments": {}}),
            entry.get("turns") or [("user", entry["question"])],
            entry.get("evidence") or [[[text] for text in entry["shows"]]],
        )
        for entry in json.loads((folder / "tasks.json").read_bytes())
    ]


def view_of(task: Task, budget: int) -> str:
    messages: list[dict[str, Any]] = [{"role": role, "content": text} for role, text in task.turns]
    if messages[-1]["role"] != "assistant":
        messages.append({"role": "assistant", "content": None})
    function = {"name": task.call["tool"], "arguments": json.dumps(task.call["arguments"])}
    messages[-1]["tool_calls"] = [{"id": "c1", "type": "function", "function": function}]
    messages.append({"role": "tool", "tool_call_id": "c1", "content": task.result})
    tools = [{"type": "function", "function": {"name": task.call["tool"]}}]
    # A policy remembers its views, so each call gets a new one.
    body = trim_request({"messages": messages, "tools": tools}, Policy(budget)).body
    return str(body["messages"][-1]["content"])


def _has(line: str, text: str) -> bool:
    if text.isdigit():
        return text in re.findall(r"\d+", line)
    return text in line or json.dumps(text, ensure_ascii=False)[1:-1] in line


def is_met(task: Task, budget: int) -> bool:
    lines = view_of(task, budget).split("\n")

    def shares_a_line(group: Sequence[str]) -> bool:
        return any(all(_has(line, text) for text in group) for line in lines)

    return any(all(map(shares_a_line, groups)) for groups in task.evidence)


@contextmanager
def fallback_without(*mechanisms: str) -> Iterator[None]:
    """Raises `AttributeError` if a name that one of them replaces is gone."""
    with ExitStack() as stack:
        stack.enter_context(patch.multiple("snugjson._backend", core=_pure, BACKEND="python"))
        # A remembered reading of the question would have been made with other mechanisms.
        stack.enter_context(patch.object(_question, "_read", _question._read.__wrapped__))
        for mechanism in mechanisms:
            for name, stand_in in MECHANISMS[mechanism].items():
                stack.enter_context(patch(f"snugjson.{name}", stand_in))
        yield


def tasks_met(tasks: Sequence[Task], budget: int, *without: str) -> set[int]:
    with fallback_without(*without):
        return {at for at, task in enumerate(tasks) if is_met(task, budget)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--budget", type=int, default=1000, help="in tokens")
    parser.add_argument("--only", nargs="+", choices=MECHANISMS, default=MECHANISMS)
    options = parser.parse_args(arguments)
    tasks = [task for folder in options.corpora for task in read_corpus(folder)]
    met = tasks_met(tasks, options.budget)
    print(f"{len(met)} of {len(tasks)} tasks are met at {options.budget} tokens.")
    print("A mechanism wins those met only with it, and loses those met only without it.")
    print(f"{'mechanism':16}{'won':>5}{'lost':>5}", flush=True)
    for mechanism in options.only:
        without = tasks_met(tasks, options.budget, mechanism)
        print(f"{mechanism:16}{len(met - without):5}{len(without - met):5}", flush=True)


if __name__ == "__main__":
    main()
