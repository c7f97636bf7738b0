"""Seeded calls on lifelike tool results.

Close contests show a changed weight best. So fields come and go, rival names meet in one item,
and sizes and budgets spread over several powers of two.
"""

# ruff: noqa: SIM905 (the word lists are easier to read as text)

import base64
import json
import random
import re
from functools import lru_cache
from typing import NamedTuple

from . import lifelike_text as texts
from .lifelike_text import NOUNS, digits, moment, paragraph, path, sentence, slug, spread

IDS = """number num iid full_name filename file_path path key id arn identifier name login username
slug sku doi isbn symbol uuid uid guid oid version code tag sha hash ref email file""".split()
LABELS = """title subject headline name display_name full_name summary label display message msg
description text body content output log line login note""".split()
STATUSES = """status state phase conclusion severity level health outcome verdict status_code
exit_code levelname action event type kind priority reason category""".split()
FLAGS = "result ok success healthy passed valid ready broken failed deprecated yanked draft".split()
DATES = "created_at date time timestamp ts created updated last_seen".split()
PLACES = "path file filename dir url uri href".split()
PAGING = """next cursor total page has_more offset continue continuation marker is_truncated
pagination paging next_token""".split()
VERDICTS = ("failed", "error", "CrashLoopBackOff", "pending", "cancelled", "unhealthy", "firing")
QUESTIONS = (
    "{value}",
    "{value} {other}",
    "what is the {key} of {value}?",
    "list the {key} and {second} of each {noun}",
    "which {noun}s have {value} in their {key}?",
    "show all {key}s",
    "who owns {value}, and when did it change?",
    "why did {value} fail?",
    "what failed?",
    "give me the link for {other}",
    "Please find the {noun} about {value}. I also need its {key}, {second} and {other}.",
)


class Call(NamedTuple):
    text: str
    budget: int
    query: str | None
    arguments: dict
    options: dict


def key_for(rng, words):
    """A word of the list, alone or as the last of a longer key."""
    word = rng.choice(words)
    if rng.random() < 0.6:
        return word
    owner = rng.choice(NOUNS[:6])
    return rng.choice((f"{owner}_{word}", owner + word.title(), f"is_{owner}_{word}", owner + word))


def mostly(rng, usual, unusual):
    odds = rng.choice((0, 0.01, 0.03, 0.08, 0.2, 0.5))
    return lambda n: rng.choice(unusual) if rng.random() < odds else usual


def column(rng, depth):
    """A key, and a function that makes its value for the item at a position."""
    words, start, step = spread(rng, 2, 70), rng.randrange(10**4), rng.choice((1, 1, 1, 2, 4))
    pool = [sentence(rng, words) for _ in range(rng.choice((1, 2, 5, 9)))]
    ids = (
        lambda n: start + n // step,
        lambda n: str(10 ** (9 + start % 9) + n * 7919),
        lambda n: f"{NOUNS[start % 6]}-{n // step}",
        lambda n: digits(rng, 6 + start % 60),
        lambda n: path(rng, start % 5),
    )
    labels = (
        lambda n: sentence(rng, words),
        lambda n: sentence(rng, 2 + words // 10),
        lambda n: rng.choice(pool),
        lambda n: slug(rng),
    )
    states = (mostly(rng, "running", VERDICTS), lambda n: rng.choice(NOUNS[: 2 + start % 13]))
    others = (
        lambda n: rng.randrange(90) * (1000 if rng.random() < 0.03 else 1),
        lambda n: round(rng.random() * 100, 2),
        lambda n: f"https://api.example.com/{path(rng, 1)}" + "{/id}" * (start % 4 == 0),
        lambda n: rng.sample(NOUNS, rng.randrange(2 + start % 6)),
        lambda n: base64.b64encode(rng.randbytes(100 + start % 300)).decode(),
        lambda n: pool[0],
        mostly(rng, None, ["timed out", 3, {"error": "refused"}]),
    )
    kinds = [
        *[(IDS, ids), (LABELS, labels)] * 3,
        *[(STATUSES, states), (NOUNS, others)] * 2,
        (NOUNS, ids + labels + states),
        (FLAGS, [mostly(rng, True, [False])]),
        (DATES, [lambda n: moment(start + n * 977), lambda n: 1767225600 + n * 61]),
        (PLACES, [lambda n: path(rng, start % 7), lambda n: f"My {sentence(rng, words)}"]),
    ]
    if depth < 3 and rng.random() < 0.17:
        inner = record_maker(rng, rng.randint(1, 5), depth + 1)
        nested = (
            inner,
            inner,
            lambda n: [inner(n + at) for at in range(rng.choice((1, 1, 1, 2, 2 + start % 5)))],
            lambda n: [{"Key": key, "Value": rng.choice(NOUNS)} for key in NOUNS[: 1 + start % 4]],
        )
        return key_for(rng, NOUNS[:8] + STATUSES[:3]), rng.choice(nested)
    names, makers = rng.choice(kinds)
    return key_for(rng, names), rng.choice(makers)


def record_maker(rng, width, depth=0):
    shares = (1, 1, 1, 1, 1, 0.9, 0.6, 0.3, 0.05)
    columns = [(*column(rng, depth), rng.choice(shares)) for _ in range(width)]
    return lambda n: {key: make(n) for key, make, share in columns if rng.random() < share}


def many(rng, make):
    count = spread(rng, 8_000, 40_000) // (len(json.dumps(make(0))) + 20)
    return [make(n) for n in range(max(min(count, spread(rng, 8, 900)), 3))]


def inventory(rng):
    return many(rng, record_maker(rng, spread(rng, 3, 24)))


def issues(rng):
    def issue(n):
        return {
            "url": f"https://api.example.com/repos/shop/web/issues/{900 - n}",
            "id": 2 * 10**9 + rng.randrange(10**8),
            "number": 900 - n,
            "title": sentence(rng, rng.randint(3, 14)),
            "user": {"login": rng.choice(NOUNS), "id": rng.randrange(999), "type": "User"},
            "labels": [{"name": name} for name in rng.sample(NOUNS, rng.randrange(4))],
            "state": state(n),
            "comments": spread(rng, 1, 200),
            "created_at": moment(10**7 - n * 9000),
            "body": paragraph(rng, spread(rng, 1, 20)),
        }

    state = mostly(rng, "open", ["closed"])
    return many(rng, issue)


def pods(rng):
    def pod(n):
        name, reason = slug(rng), waiting(n)
        containers = [
            {"name": noun, "image": f"registry.example.com/{noun}:1.{n % 4}", "ready": not reason}
            for noun in rng.sample(NOUNS, rng.choice((1, 1, 2, 5)))
        ]
        return {
            "metadata": {"name": name, "uid": digits(rng, 32), "labels": {"app.io/name": name[:5]}},
            "spec": {"nodeName": f"node-{n % 5}", "containers": containers, **extra(n)},
            "status": {"phase": "Running", **({"waiting": {"reason": reason}} if reason else {})},
        }

    waiting, extra = mostly(rng, None, VERDICTS), record_maker(rng, rng.randrange(5), 1)
    return many(rng, pod)


def packages(rng):
    make = rng.choice((record_maker(rng, rng.randint(1, 7)), lambda n: f"^{n % 9}.{n}.0"))
    return {f"node_modules/{slug(rng)}": value for value in many(rng, make)}


def events(rng):
    level, extra = mostly(rng, "info", ["warn", "error"]), record_maker(rng, rng.randrange(4), 2)
    line = texts.chatter(rng)
    return many(rng, lambda n: {"time": moment(n), "level": level(n), "msg": line(n), **extra(n)})


def series(rng):
    def points(count):
        return [[1767225600 + 15 * n, str(rng.randrange(999))] for n in range(count)]

    count = spread(rng, 3, 200)
    metrics = many(rng, lambda n: {"metric": {"job": slug(rng)}, "values": points(count)})
    return rng.choice((metrics, points(count * 5), [slug(rng) for _ in range(count * 4)]))


def document(rng):
    """One large record, whose long values compete for the budget."""
    parts = (
        lambda: paragraph(rng, spread(rng, 3, 120)),
        lambda: inventory(rng)[: spread(rng, 1, 30)],
        lambda: record_maker(rng, spread(rng, 3, 60))(0),
        lambda: rng.choice(texts.KINDS)(rng)[: spread(rng, 500, 9000)],
        lambda: json.dumps(events(rng)[:30]),
    )
    large = {key_for(rng, NOUNS + LABELS): rng.choice(parts)() for _ in range(rng.randint(1, 5))}
    return {**record_maker(rng, spread(rng, 2, 50))(0), **large}


def translated(rng):
    words = rng.choice(texts.OTHER_SCRIPTS)
    space, length = " " * (words is texts.OTHER_SCRIPTS[0]), spread(rng, 4, 200)
    return many(rng, lambda n: {"id": n, words[0]: space.join(rng.choices(words, k=length))})


def envelope(rng, value):
    cursors = (digits(rng, spread(rng, 8, 600)), 40, True)
    paging = {key: rng.choice(cursors) for key in rng.sample(PAGING, rng.randrange(4))}
    beside = record_maker(rng, spread(rng, 1, 40))(0)
    key = rng.choice(("data", "items", *(f"{noun}s" for noun in NOUNS[:6])))
    return {**beside, key: value, **rng.choice((paging, {"meta": paging}))}


def as_json(rng):
    kinds = (*[inventory] * 8, *[document] * 3, issues, pods, packages, events, series, translated)
    value = rng.choice(kinds)(rng)
    if isinstance(value, list) and rng.random() < 0.15:
        return "\n".join(map(json.dumps, value))
    while rng.random() < 0.35:
        value = envelope(rng, value)
    text = json.dumps(value, indent=rng.choice((None, None, 1)), ensure_ascii=False)
    framed = f"{paragraph(rng, spread(rng, 1, 40))}\n{text}\n{sentence(rng, 6)}"
    unusual = (json.dumps({"exit_code": 0, "stdout": text}), framed, text[: len(text) * 9 // 10])
    return rng.choice(unusual) if rng.random() < 0.12 else text


@lru_cache(maxsize=1)
def result(number):
    rng = random.Random(f"result/{number}")
    return rng.choice(texts.KINDS)(rng) if number % 4 == 0 else as_json(rng)


def call(number):
    """Four calls in a row share a result."""
    rng, text = random.Random(f"call/{number}"), result(number // 4)

    def nearby(pattern):
        found = re.findall(pattern, text[rng.randrange(len(text)) :][:600])
        return rng.choice(found or NOUNS)

    value, other = nearby(r'\w[\w./-]+(?: \w+)?(?![\w"]*:)'), nearby(r"\w{3,}")
    key, second = nearby(r'"(\w+)":'), nearby(r'"(\w+)":')
    arguments = {"q": value, "fields": [key, second], rng.choice(("limit", "page", "id")): 20}
    question = rng.choice(QUESTIONS).format(
        value=value, other=other, key=key, second=second, noun=rng.choice(NOUNS[:6])
    )
    query = rng.choice((None, None, json.dumps(arguments), *[question] * 5))
    unusual = {
        "unit": rng.choice(("chars", "bytes")),
        "layout": "objects",
        "related_share": rng.choice((0.2, 0.8)),
        "keep": [key],
        "drop": [second],
        "hint": "Call read_back for the rest.",
    }
    options = {name: choice for name, choice in unusual.items() if rng.random() < 0.07}
    budget = spread(rng, 80, max(len(text) // 4, 400)) * (3 if "unit" in options else 1)
    return Call(text, budget, query, arguments, options)
