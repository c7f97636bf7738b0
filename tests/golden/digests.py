"""Thousands of calls, each pinned by a short digest of all that it returns."""

import hashlib
import json
from functools import partial
from pathlib import Path

from snugjson import Compactor, Policy, compact_text, expand, trim_request

from ..core import generators
from . import lifelike, lifelike_requests

PINNED = Path(__file__).parent / "digests.txt"
ROUNDS = 300
LIFELIKE_CALLS = 2000
REQUESTS = 500
FAILING_LISTS = 40


def whole_call(case):
    result = Compactor(case.budget, **case.options).compact(case.text, case.query)
    return result.text, result.size, result.items_total, result.items_shown, result.kind


def line_path(case):
    return compact_text(case.text, case.budget, case.query, **case.options)


def page(case):
    return expand(case.text, case.budget, **generators.request(case), **case.options)


def lifelike_call(number):
    """Most are direct. One in ten is a request, and one in ten a page."""
    case = lifelike.call(number)
    if number % 10 == 3:
        use = {"type": "tool_use", "id": "u1", "name": "search", "input": case.arguments}
        result = {"type": "tool_result", "tool_use_id": "u1", "content": case.text}
        turns = [("user", case.query or "Go on."), ("assistant", [use]), ("user", [result])]
        body = {"messages": [{"role": role, "content": content} for role, content in turns]}
        return trim_request(json.dumps(body), Policy(case.budget, **case.options)).body
    if number % 10 == 7:
        fields = case.arguments["fields"] if number % 3 == 0 else None
        return expand(case.text, case.budget, query=case.query, fields=fields, **case.options)
    return whole_call(case)


def lifelike_request(number):
    body, budget = lifelike_requests.request(number)
    return trim_request(body, Policy(budget)).body


def failing_list(number):
    """Ever more of the items have failed, until that is no longer news."""
    items = [
        {"id": at, "name": f"job-{at}", "outcome": "failed" if at * 37 % 80 < 2 * number else at}
        for at in range(80)
    ]
    return Compactor(250).compact(json.dumps(items)).text


def calls():
    """Each call's name, and a function that makes the call."""
    for number in range(ROUNDS):
        for shape in generators.SHAPES:
            case = generators.call(f"{shape}/{number}")
            yield case.seed, partial(whole_call, case)
            if number % 3 == 0:
                other = page if number % 2 else line_path
                yield f"{case.seed}/{other.__name__}", partial(other, case)
    for number in range(LIFELIKE_CALLS):
        yield f"lifelike/{number}", partial(lifelike_call, number)
    for number in range(REQUESTS):
        yield f"request/{number}", partial(lifelike_request, number)
    for number in range(FAILING_LISTS):
        yield f"failing/{number}", partial(failing_list, number)


def digest(output):
    return hashlib.sha256(ascii(output).encode()).hexdigest()[:8]


def pinned():
    return dict(line.split() for line in PINNED.read_text().splitlines())
