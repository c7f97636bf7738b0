"""Seeded inputs. A seed gives the same call in every process, so a failure names its own case."""

import base64
import json
import random
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

SCRIPTS = (
    "harbour lantern invoice gravel pelican orbit walnut ledger thimble meadow copper sparrow",
    "retryCount max_depth HTTPServer v2.14.0 node-7 E1042 timeout error failed warning",
    "причал фонарь накладная гравий пеликан орбита Ёлка счёта",
    "größe façade İstanbul ÅNGSTRÖM naïve e\u0301tude λιμάνι ΦΑΡΟΣ ميناء נמל",
    "港口 灯笼 发票 请求书 ありがとう 등대 ท่าเรือ 🦩 👩‍🚀 𝒳",
)
WORDS = [script.split() for script in SCRIPTS]
AWKWARD = (
    *("", " ", "null", "007", "true", '"', "\\", '\\"', "\\u0041", "\\n", "a,b", '"],["', "\t"),
    *("\n", "\r\n", "\x00", "\x1b[31m", "\x7f", "\u2028", "\x85", "\ufeff", "</tool>", "{", "]"),
    *("…", "……", "(absent)", "[Trimmed]", "[3 items]", "… [3 more items not shown: 1, 2]"),
    *("… [9 lines not shown]", "<|endoftext|>"),
)
NUMBERS = ("0", "-0", "1.0", "1.10", "1e400", "2E-7", "0.1000000000000000055", "-12.50", "9" * 41)
KEYS = (
    *("name", "title", "state", "status", "type", "created_at", "url", "path", "body", "labels"),
    *("user", "metadata", "count", "score", "message", "level", "sha", "tags", "columns", "same"),
    *("имя", "名前", "a.b", "a/b~c", "with space", 'quo"te', "", "…", "value", "key"),
)
MEASURES = ("price", "size", "score", "count", "created_at")
SHAPES = ("json", "json_lines", "text", "damaged")
UNITS = ("tokens", "chars", "bytes")


class Number(NamedTuple):
    """A JSON number as it is spelled."""

    text: str


class Call(NamedTuple):
    seed: str
    text: str | bytes
    budget: int
    query: str | None
    options: dict

    def __repr__(self):
        return f"call({self.seed!r}): budget={self.budget}, query={self.query!r}, {self.options}"


def prose(rng, count, words=WORDS[0]):
    return " ".join(rng.choices(words, k=count))


def digest(rng, length=40):
    return f"{rng.getrandbits(4 * length):0{length}x}"


def address(rng):
    steps = "/".join(digest(rng, 6) for _ in range(rng.choice((1, 3, 14))))
    return rng.choice((f"https://example.test/{steps}?a=1,2;b=3", f"/var/data/{steps}.log"))


def blob(rng, length):
    return base64.b64encode(rng.randbytes(length)).decode()


def sentence(rng, longest=60):
    words = rng.choice((WORDS[0], WORDS[0] + WORDS[1], WORDS[0] + rng.choice(WORDS)))
    parts = rng.choices(words, k=rng.randint(1, longest))
    for _ in range(rng.choice((0, 0, 1, 3))):
        extra = rng.choice((rng.choice(AWKWARD), address(rng), digest(rng)))
        parts.insert(rng.randrange(len(parts) + 1), extra)
    return " ".join(parts)


def moment(rng):
    return f"{datetime(2031, 1, 1) + timedelta(minutes=rng.randrange(10**6)):%Y-%m-%dT%H:%M:%SZ}"


def measure_maker(rng):
    """A function from an item's position to an amount or a time."""
    return rng.choice(
        (
            lambda _: rng.randrange(10**6),
            lambda _: rng.randrange(-3, 12),
            lambda _: Number(f"{rng.uniform(-50, 900):.2f}"),
            lambda _: f"{rng.uniform(0, 120):.1f}",
            lambda _: 2**63 + rng.randrange(40),
            lambda _: rng.randrange(500) if rng.random() < 0.9 else rng.choice((None, "n/a")),
            lambda _: moment(rng),
            lambda _: moment(rng)[:10],
        )
    )


def id_maker(rng):
    """Ids that count up or down, skip, repeat, or hold what separates ids in a marker."""
    return rng.choice(
        (
            lambda at: 5000 + at,
            lambda at: 5300 - at,
            lambda at: 5000 + at + at // 25 * 3,
            lambda at: str(5000 + at // 2),
            lambda at: f"job-{at}",
            lambda at: f"{rng.choice(WORDS[0])}{rng.choice((', ', ' to ', '-'))}{at}",
        )
    )


def maker(rng, depth):
    """A function from an item's position to its value in one field."""
    constant, category = sentence(rng, 8), rng.choices(WORDS[0], k=3)
    makers = [
        lambda _: rng.choice((None, True, False, "", [], {})),
        lambda _: Number(rng.choice(NUMBERS)),
        measure_maker(rng),
        measure_maker(rng),
        lambda _: constant,
        lambda _: rng.choice(category) if rng.random() < 0.95 else "failed",
        lambda _: rng.choice(AWKWARD),
        lambda _: sentence(rng, 6),
        lambda _: sentence(rng),
        lambda _: "".join(rng.choices(WORDS[4], k=rng.randint(1, 60))),
        lambda _: address(rng),
        lambda _: digest(rng),
        lambda _: blob(rng, rng.choice((9, 300))),
        lambda at: f"2031-{at % 12 + 1:02}-{at % 28 + 1:02}T08:00:00Z",
        lambda at: f"{rng.choice(category)}-{at}",
    ]
    if depth > 0 and rng.random() < 0.35:
        inner, nested = maker(rng, depth - 1), record_maker(rng, depth - 1, 4)
        makers = [
            nested,
            lambda at: [inner(at) for _ in range(rng.choice((0, 1, 2, 6)))],
            lambda at: [nested(at) for _ in range(rng.choice((0, 1, 2, 5)))],
            lambda at: [{"Key": word, "Value": inner(at)} for word in sorted(set(category))],
            lambda at: [[1_900_000_000 + 60 * n, str(rng.randrange(90))] for n in range(6)],
            lambda at: {"before": (old := nested(at)), "after": old if at % 5 else nested(at)},
            lambda at: dump(nested(at)),
            lambda at: rng.choice((inner, nested))(at),
        ]
    return rng.choice(makers)


def record_maker(rng, depth, widest):
    keys = rng.sample(KEYS, rng.randint(1, widest))
    fields = [(key, maker(rng, depth), rng.choice((1, 1, 1, 0.6, 0.05))) for key in keys]
    return lambda at: {key: make(at) for key, make, share in fields if rng.random() < share}


def items(rng):
    count = rng.choice((1, 2, 3, 4, 7, 20, 20, 60, 210))
    record, plain = record_maker(rng, 2 if count < 100 else 1, 8), maker(rng, 1)
    cells = [maker(rng, 0) for _ in range(rng.randint(1, 5))]
    own_id, opening = id_maker(rng), prose(rng, rng.choice((1, 12)))
    measures = {key: measure_maker(rng) for key in rng.sample(MEASURES, 2)}

    def measured(at):
        title = f"{opening} {sentence(rng, 9)}"
        return {"id": own_id(at), "title": title} | {key: it(at) for key, it in measures.items()}

    make = rng.choice(
        (
            lambda at: {"id": own_id(at), **record(at)},
            lambda at: {"id": own_id(at), **record(at)},
            lambda at: record(at) | measured(at),
            lambda at: record(at) | measured(at),
            lambda at: {"cursor": blob(rng, 12), "node": {"number": at, **record(at)}},
            lambda at: [at, *(cell(at) for cell in cells)],
            lambda at: rng.choice((record, record, record, plain))(at),
            record,
            plain,
        )
    )
    return [make(at) for at in range(count)]


def document(rng):
    """A list, bare or keyed by id, under any number of envelopes."""
    value = items(rng)
    if rng.random() < 0.2:
        value = {f"pkg/{rng.choice(WORDS[0])}-{at}": item for at, item in enumerate(value)}
    elif rng.random() < 0.08:
        columns = {key: measure_maker(rng) for key in rng.sample(MEASURES, 3)}
        value = {key: list(map(make, range(len(value) * 3))) for key, make in columns.items()}
    if rng.random() < 0.05:
        value = rng.choice((dump(value), log(rng), sentence(rng, 900)))
    for _ in range(rng.choice((0, 0, 1, 1, 2, 4))):
        members = [*record_maker(rng, 2, 5)(0).items(), ("data", value)]
        if rng.random() < 0.2:
            members.append(("others", items(rng)))
        rng.shuffle(members)
        value = dict(members) if rng.random() < 0.9 else [value]
    return value


def dump(value, *, gap="", escape=False):
    """JSON with `gap` after each comma and opening bracket."""
    if isinstance(value, Number):
        return value.text
    if isinstance(value, list):
        return f"[{gap}" + f",{gap}".join(dump(v, gap=gap, escape=escape) for v in value) + "]"
    if isinstance(value, dict):
        members = (
            f"{dump(key, escape=escape)}:{dump(member, gap=gap, escape=escape)}"
            for key, member in value.items()
        )
        return f"{{{gap}" + f",{gap}".join(members) + "}"
    return json.dumps(value, ensure_ascii=escape)


def log(rng):
    ending, lines = rng.choice(("\n", "\n", "\r\n")), []
    for at in range(rng.choice((1, 2, 8, 40, 150))):
        kind = rng.random()
        if kind < 0.05:
            lines += [f"  fetched chunk {step} of 30" for step in range(rng.randint(2, 30))]
        elif kind < 0.15:
            lines.append(rng.choice(("", "\t", rng.choice(AWKWARD[-8:]), sentence(rng, 400))))
        else:
            level = rng.choice(("INFO",) * 12 + ("WARN", "ERROR"))
            lines.append(f"[{level}] 09:{at % 60:02} {sentence(rng, 12)}")
    return ending.join(["$ run", *lines]) + rng.choice(("", ending))


def json_text(rng):
    gap = rng.choice(("", "", " ", "\n    ", "\r\n\t"))
    return dump(document(rng), gap=gap, escape=rng.random() < 0.3)


def json_lines(rng):
    record, ending = record_maker(rng, 2, 6), rng.choice(("\n", "\r\n"))
    gap, escape = rng.choice(("", " ")), rng.random() < 0.3
    values = [{"seq": at, **record(at)} for at in range(rng.choice((2, 3, 9, 40, 150)))]
    return "".join(dump(value, gap=gap, escape=escape) + ending for value in values)


def damaged(rng):
    """Valid input after a few accidents, as bytes or as a str with lone surrogates."""
    data = rng.choice((json_text, json_text, json_lines, log))(rng).encode()
    for _ in range(rng.choice((1, 1, 2, 6))):
        at = rng.randrange(len(data) + 1)
        scrap = rng.choice(
            (
                *(
                    b"\xff",
                    b"\xe2\x82",
                    b"\xed\xa0\xbd",
                    b"\\ud83d",
                    b"\\",
                    b'"',
                    b",",
                    b"}",
                    b"\n",
                ),
                *(b"NaN", b"// note\n", b"[" * 600, b"\x00", b"\xef\xbb\xbf", rng.randbytes(9)),
            )
        )
        data = rng.choice(
            (
                data[:at],
                data[at:],
                data[:at] + scrap + data[at:],
                data[:at] + scrap + data[at + len(scrap) :],
                b"Fetched 1 page:\n" + data + b"\nDone.",
                data + data[:at],
            )
        )
    return data if rng.random() < 0.5 else data.decode(errors="surrogateescape")


def query(rng, text):
    readable = text.decode(errors="replace") if isinstance(text, bytes) else text
    at = rng.randrange(len(readable) + 1)
    return rng.choice(
        (
            None,
            None,
            readable[at : at + rng.randint(1, 40)],
            f"which {rng.choice(KEYS)} does each one have?",
            json.dumps({"id": 5000 + rng.randrange(20), "q": sentence(rng, 2)}),
            f"job-{rng.randrange(20)}",
            prose(rng, 2, rng.choice(WORDS)),
            sentence(rng, 5),
            f"which has the {rng.choice(('highest', 'lowest'))} {rng.choice(MEASURES)}?",
            rng.choice(("the newest", "the oldest", "the largest", "which cost more than 500?")),
        )
    )


def options(rng):
    patterns = (*KEYS, "*", "user.*", "*.name", "data.*.id", "node.*", "id")
    unusual = {
        "tokenizer": "cl100k_base",
        "layout": "objects",
        "related_share": rng.choice((0, 0.1, 0.9, 1)),
        "keep": rng.sample(patterns, 2),
        "drop": rng.sample(patterns, 2),
        "hint": rng.choice(("Call read_more for the rest.", 'Use "more"\\ещё')),
    }
    chosen = {name: value for name, value in unusual.items() if rng.random() < 0.15}
    return {"unit": rng.choice(UNITS), **chosen}


@lru_cache(maxsize=2000)
def call(seed):
    """The call for a seed such as "json/17"."""
    rng = random.Random(seed)
    make = dict(zip(SHAPES, (json_text, json_lines, log, damaged), strict=True))
    text = make[seed.partition("/")[0]](rng)
    if not seed.startswith("damaged") and rng.random() < 0.3:
        text = text.encode()
    chosen = options(rng)
    whole = len(text) // (3 if chosen["unit"] == "tokens" else 1)
    budgets = (
        rng.randint(1, 40),
        round(2 ** rng.uniform(4, 12)),
        round(2 ** rng.uniform(7, 12)),
        1 + int(whole * rng.uniform(0, 1.1)),
    )
    return Call(seed, text, rng.choice(budgets), query(rng, text), chosen)


def records(count, words=20, seed=0):
    """A plain list, for tests that change one thing in it."""
    rng = random.Random(seed)
    return [
        {"id": 3000 + at, "name": f"parcel-{at}", "state": "sent", "note": prose(rng, words)}
        for at in range(count)
    ]


def request(case):
    """The arguments of an `expand` call on a generated text."""
    rng = random.Random(case.seed)
    return {
        "path": rng.choice((None, None, None, "", "/data", "/0", "/data/1", "/data/data")),
        "ids": rng.choice((None, None, [5001, "job-2", 1, "pkg/orbit-1"])),
        "fields": rng.choice((None, None, rng.sample(KEYS, 6), ["node.*", "id"])),
        "query": rng.choice((None, case.query)),
        "offset": rng.choice((0, 0, 1, 5)),
    }
