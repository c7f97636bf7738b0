"""Changes rules by half, one at a time, and reports those that no pinned digest notices.

    python -m tools.mutate_rules [COUNT [SEED]]

A number grows by half, and a word list loses every other word. It runs on the fallback, in a new
process for each rule, and writes no file. A rule that is missed takes about a minute.
"""

import os
import random
import sys
from multiprocessing import get_context
from types import ModuleType
from typing import Any

from . import generate_rules


def changed(rule: Any) -> Any:
    if isinstance(rule, int):
        return rule + max(rule // 2, 1)
    if isinstance(rule, str):
        return ",".join(rule.split(",")[1::2]) or "-"
    return rule[1::2]


def first_to_notice(table: str, name: str) -> str | None:
    """The name of a call whose output changes with this rule."""
    rules = generate_rules.load()
    rules[table][name] = changed(rules[table][name])
    sources = generate_rules.sources(rules)
    module = sys.modules["snugjson._pure.rules"] = ModuleType("rules")
    exec(next(sources[path] for path in sources if path.suffix == ".py"), vars(module))
    # The engine reads some rules as it is imported.
    from tests.golden import digests

    pinned = digests.pinned()
    # A rule matters to some kinds of call only, so the kinds are mixed.
    calls = list(digests.calls())
    random.Random(0).shuffle(calls)
    return next((key for key, call in calls if digests.digest(call()) != pinned[key]), None)


def main(count: int | None = None, seed: int = 0) -> None:
    os.environ["SNUGJSON_BACKEND"] = "python"
    names = [(table, name) for table, rules in generate_rules.load().items() for name in rules]
    chosen = random.Random(seed).sample(names, count) if count else names
    missed = 0
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for table, name in chosen:
            call = pool.apply(first_to_notice, (table, name))
            missed += call is None
            print(f"{table}.{name}: {call or 'MISSED'}", flush=True)
    print(f"The digests caught {len(chosen) - missed} of {len(chosen)}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
