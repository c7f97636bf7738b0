"""Seeded requests in which a person asks about a whole list, in few words or in a long message."""

# ruff: noqa: SIM905 (the word lists are easier to read as text)

import json
import random

from . import lifelike
from .lifelike_text import NOUNS, digits, moment, paragraph, sentence, slug, spread

MEASURES = "size total price duration latency stars comments score length year weight".split()
EXTREMES = """most highest largest longest slowest heaviest busiest maximum top best least lowest
smallest shortest fastest cheapest fewest minimum newest latest recent last oldest earliest
first popular expensive""".split()
LIMITS = """over above exceeds greater larger higher under below less fewer smaller after since
later newer before earlier older until""".split()
QUESTIONS = (
    "which {noun} has the {extreme} {key}?",
    "which is the {extreme}?",
    "the {extreme} 15 by {key}, among those with {value}",
    "which have a {key} {limit} {amount}?",
    "how many are there per {key}?",
    "which are {value}, and what is their {key}?",
    "list all {noun}s",
    "give the {key} of each {noun}",
    "what changed?",
    "{value}",
)
STATES = (("before", "after"), ("old", "new"), ("prior", "planned"), ("expected", "actual"))


def ledger(rng):
    """Items with several measures, times and categories, any of which a question may mean."""

    def measure():
        top, unit = spread(rng, 3, 10**6), rng.choice(("", "", "", "%", "Mi"))
        return lambda n: f"{rng.randrange(top)}{unit}" if unit else rng.randrange(top)

    def category():
        values = [slug(rng) for _ in range(spread(rng, 2, 60))]
        return lambda n: values[min(rng.randrange(len(values)), rng.randrange(len(values)))]

    def stamp():
        width = rng.choice((8, 10, 13))
        return rng.choice(
            (lambda n: moment(n * 7919 % 10**6), lambda n: 10 ** (width - 1) + n * 61)
        )

    makers = {key: measure() for key in rng.sample(MEASURES, rng.randint(1, 7))}
    makers |= {key: category() for key in rng.sample(NOUNS + lifelike.STATUSES, rng.randrange(5))}
    makers |= {key: stamp() for key in rng.sample(lifelike.DATES, rng.randrange(3))}
    makers["body"] = lambda n: sentence(rng, 20)
    width = spread(rng, 3, 60)
    return [
        {"id": digits(rng, width), "title": sentence(rng, 4)}
        | {key: make(n) for key, make in makers.items()}
        for n in range(spread(rng, 10, 160))
    ]


def rows(rng):
    items = ledger(rng)
    heading = rng.choice(("columns", "cols", "headers", "header", "fields"))
    return {heading: list(items[0]), "rows": [list(item.values()) for item in items]}


def parallel(rng):
    items = ledger(rng)
    return {key: [item[key] for item in items] for key in items[0]}


def changes(rng):
    old, new = rng.choice(STATES)
    return [
        {"id": item["id"], old: item, new: item | {"title": slug(rng)} if n % 9 == 4 else item}
        for n, item in enumerate(ledger(rng)[:50])
    ]


def cut_short(rng):
    items = ledger(rng)
    mark = rng.choice(("truncated", "omitted", "clipped", "elided", "not shown"))
    items.insert(len(items) // 2, f"[... {spread(rng, 2, 900)} items {mark} ...]")
    return items


def request(number):
    """A body with one result, and a budget for it."""
    rng = random.Random(f"request/{number}")
    items = rng.choice((*[ledger] * 8, rows, parallel, changes, cut_short, lifelike.issues))(rng)
    text = json.dumps(items)
    words = [word for word in text.split('"') if word[:1].isalpha()]
    question = rng.choice(QUESTIONS).format(
        noun=rng.choice(NOUNS[:6]),
        extreme=rng.choice(EXTREMES),
        limit=rng.choice(LIMITS),
        amount=rng.choice(("500", "a thousand", "a million")),
        key=rng.choice([word for word in words[:30] if " " not in word]),
        value=rng.choice(words),
    )
    if rng.random() < 0.5:
        asides = [rng.choice((slug(rng), rng.choice(words))) for _ in range(spread(rng, 1, 30))]
        asides.insert(rng.randrange(len(asides)), question)
        question = " ".join([*asides, paragraph(rng, rng.randrange(2))])
    arguments = {rng.choice(("q", "repo", "limit")): rng.choice(words)}
    use = {"type": "tool_use", "id": "u1", "name": "search", "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "u1", "content": text}
    turns = [("user", question), ("assistant", [use]), ("user", [result])]
    body = {"messages": [{"role": role, "content": content} for role, content in turns]}
    return json.dumps(body), spread(rng, 120, max(len(text) // 6, 400))
