"""Thousands of calls, each pinned by a short digest of all that it returns."""

import hashlib
from functools import partial
from pathlib import Path

from snugjson import Compactor, compact_text, expand

from ..core import generators

PINNED = Path(__file__).parent / "digests.txt"
ROUNDS = 300


def whole_call(case):
    result = Compactor(case.budget, **case.options).compact(case.text, case.query)
    return result.text, result.size, result.items_total, result.items_shown, result.kind


def line_path(case):
    return compact_text(case.text, case.budget, case.query, **case.options)


def page(case):
    return expand(case.text, case.budget, **generators.request(case), **case.options)


def calls():
    """Each call's name, and a function that makes the call."""
    for number in range(ROUNDS):
        for shape in generators.SHAPES:
            case = generators.call(f"{shape}/{number}")
            yield case.seed, partial(whole_call, case)
            if number % 3 == 0:
                other = page if number % 2 else line_path
                yield f"{case.seed}/{other.__name__}", partial(other, case)


def digest(output):
    return hashlib.sha256(ascii(output).encode()).hexdigest()[:8]


def pinned():
    return dict(line.split() for line in PINNED.read_text().splitlines())
