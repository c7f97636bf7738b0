"""`where`, `sort` and `stats` give what plain Python gives on the parsed input."""

import json
import operator
import random
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import pytest

from snugjson import _backend, compact_json, count_tokens, expand

from .generators import Number, dump, prose
from .reader import size

ROOMY = 10**6
OPS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Several of these are one float, and several are one number.
NUMBERS = [
    *("0", "-0.0", "1", "1.0", "1.10", "1.1", "-7", "12", "1e2", "100", "2.5E-3", "1e400", "2e400"),
    *("0.1", "0.10000000000000000001", "9007199254740992", "9007199254740993"),
]
WORDS = ["open", "Open", "closed", "time zone", 'a "b"\\', "é", "語", "🦩", "\uffff", "x\ty", ""]
DATES = ["2024-01-05", "2024-01-06T10:00:00Z", "2023-12-31", "2025-06-01"]


def number(rng):
    text = rng.choice(NUMBERS)
    return text if rng.random() < 0.2 else Number(text)


MAKERS = {
    "amount": number,
    "state": lambda rng: rng.choice(WORDS),
    "day": lambda rng: rng.choice(DATES),
    "done": lambda rng: rng.random() < 0.5,
    "mixed": lambda rng: rng.choice((number(rng), rng.choice(WORDS), True)),
}
# Each field's name, and the keys that lead to it.
FIELDS = {name: (name,) for name in MAKERS} | {
    "owner.rank": ("owner", "rank"),
    "rank": ("owner", "rank"),
    "parts[].size": ("parts", "size"),
    "tags": ("tags",),
}


def random_items(rng):
    def some(members):
        kept = {key: value for key, value in members.items() if rng.random() < 0.85}
        return {key: None if rng.random() < 0.1 else value for key, value in kept.items()}

    def item():
        return {name: make(rng) for name, make in MAKERS.items()} | {
            "owner": {"rank": number(rng)},
            "parts": [{"size": number(rng)} for _ in range(rng.randrange(4))],
            "tags": rng.sample(WORDS, rng.randrange(3)),
        }

    # A column's type comes from its values, so one item has a value of each.
    complete = item() | {"parts": [{"size": number(rng)}], "mixed": Number("1"), "tags": ["open"]}
    listed = [complete, *(some(item()) for _ in range(rng.randint(4, 30)))]
    return [{"id": at} | item for at, item in enumerate(listed)]


class Exact(Fraction):
    """A number that knows how it was spelled."""

    def __init__(self, text):
        self.text = text


def values_at(value, keys):
    if isinstance(value, list):
        return [found for element in value for found in values_at(element, keys)]
    if not keys:
        text = value.text if isinstance(value, Number) else value
        return [Exact(text) if text in NUMBERS else value]
    return values_at(value[keys[0]], keys[1:]) if keys[0] in (value or ()) else []


def meaning(found):
    """What a value is compared by. A blank string is no value."""
    if isinstance(found, bool):
        return json.dumps(found)
    return found.lower() or None if isinstance(found, str) else found


def random_condition(rng):
    """Its text, and a test of an item."""
    name = rng.choice(list(FIELDS))
    op = rng.choice([*OPS, "=", "!=", "has", "in"])
    own = {"state": WORDS[:-1], "tags": WORDS[:-1], "day": DATES, "done": ["true", "false"]}
    choices = own.get(name, NUMBERS)
    if op == "has":
        name, choices = rng.choice(("state", "tags")), ("OPE", "zone", "É", '"b')
    elif op not in "<=>=" or op == "=":
        choices = [*choices, *WORDS[:3], None]
    values = [rng.choice(choices) for _ in range(3 if op == "in" else 1)]
    spelled = [it if it and rng.random() < 0.5 else json.dumps(it) for it in values]
    wanted = [Exact(it) if it in NUMBERS else meaning(it) for it in values]

    def holds(found):
        found = meaning(found)
        if op == "has":
            return found is not None and wanted[0] in found
        if op in ("=", "!=", "in"):
            return found in wanted
        return type(found) is type(wanted[0]) and OPS[op](found, wanted[0])

    return (
        f"{name} {op} {', '.join(spelled)}",
        lambda item: any(map(holds, values_at(item, FIELDS[name]) or [None])) != (op == "!="),
    )


def sorted_by(listed, keys, descending):
    ordered = []
    for kind in (Exact, str):
        left = [item for item in listed if item not in ordered]
        found = {it["id"]: map(meaning, values_at(it, keys)) for it in left}
        own = {at: [v for v in values if type(v) is kind] for at, values in found.items()}
        ordered += sorted(
            (item for item in left if own[item["id"]]),
            key=lambda item, own=own: (max if descending else min)(own[item["id"]]),
            reverse=descending,
        )
    return ordered + [item for item in listed if item not in ordered]


def random_call(seed):
    """A text, the arguments of a call on it, and the items that it chooses."""
    rng = random.Random(seed)
    listed = random_items(rng)
    conditions = [random_condition(rng) for _ in range(rng.choice((0, 1, 1, 1, 2)))]
    chosen = [item for item in listed if all(holds(item) for _, holds in conditions)]
    name, descending = rng.choice(list(FIELDS)), rng.random() < 0.5
    arguments = {"where": [text for text, _ in conditions], "sort": "-" * descending + name}
    text = dump({"count": len(listed), "items": listed}, escape=rng.random() < 0.5)
    return text, arguments, sorted_by(chosen, FIELDS[name], descending)


def items_of(page):
    return [item for item in json.loads(page) if not isinstance(item, str)]


def ids_of(page):
    return [item["id"] for item in items_of(page)]


def test_where_and_sort_agree_with_plain_python(backend):
    for seed in range(600 if backend == "rust" else 40):
        text, arguments, chosen = random_call(seed)
        page = expand(text, ROOMY, **arguments)
        if chosen:
            assert ids_of(page) == [item["id"] for item in chosen], (seed, arguments)
            assert f"{len(chosen)} of {json.loads(text)['count']} items match" in page
        else:
            assert page.startswith("no item matches (0 of"), (seed, arguments)


def test_stats_agree_with_plain_python(backend):
    for seed in range(300 if backend == "rust" else 20):
        text, arguments, chosen = random_call(seed)
        page = expand(text, ROOMY, where=arguments["where"], stats=list(FIELDS))
        answer = json.loads(page, parse_float=Decimal)
        assert answer["matched"] == len(chosen), seed
        for name, keys in FIELDS.items():
            # Such a condition chooses among an item's parts too.
            if name == "parts[].size" and name in str(arguments["where"]):
                continue
            told, found = answer["stats"][name], [values_at(item, keys) for item in chosen]
            values = [value for own in found for value in own]
            numbers = [value for value in values if type(value) is Exact]
            rest = [it for it in values if type(it) is not Exact and it not in DATES]
            figures = {"unread": sum(it not in (None, "") for it in rest) * (name == "mixed")}
            if numbers:
                figures |= {"count": len(numbers), "min": min(numbers), "max": max(numbers)}
                figures |= {"sum": sum(numbers)}
            assert {key: Fraction(it) for key, it in told.get("numbers", {}).items()} == {
                key: it for key, it in figures.items() if it or key != "unread"
            }, (seed, name)
            dates = [value for value in values if value in DATES]
            if dates:
                assert told["dates"] == {"count": len(dates), "min": min(dates), "max": max(dates)}
            counts = Counter(it.lower() if isinstance(it, str) else json.dumps(it) for it in rest)
            counts += Counter("(absent)" for own in found if not own)
            ranged = (*NUMBERS, *DATES)
            shown = {
                key.lower(): n for key, n in told.get("counts", {}).items() if key not in ranged
            }
            assert shown.items() <= counts.items() if "…" in told else shown == counts


@pytest.mark.one_backend
def test_the_backends_agree_and_obey_the_budget(monkeypatch):
    for seed in range(120):
        text, arguments, _ = random_call(seed)
        rng = random.Random(seed)
        budget, unit = rng.choice((8, 60, 150, 400, 900)), rng.choice(("tokens", "bytes"))
        extras = {"fields": ["owner", "parts.0"], "stats": ["tags", "amount"], "query": "zone open"}
        extras |= {"by": rng.choice(("state", "tags", "parts.size")), "limit": rng.randrange(4)}
        arguments |= {key: it for key, it in extras.items() if rng.random() < 0.25}
        arguments |= {"unit": unit, "offset": rng.choice((0, 0, 2))}
        pages = []
        for module in ("snugjson._native", "snugjson._pure"):
            monkeypatch.setattr(_backend, "core", import_module(module))
            pages.append(expand(text, budget, **arguments))
        assert pages[0] == pages[1], seed
        assert size(pages[0], unit) <= budget


def tickets(count=60, words=150):
    rng = random.Random(0)
    return [
        {
            "body": prose(rng, words),
            "id": 100 + at,
            "title": f"Ticket {at} of the week",
            "state": "closed" if at % 3 else "open",
            "meta": {"history": [prose(rng, 20)] * 3, "votes": at * 37 % 61},
        }
        for at in range(count)
    ]


TICKETS = tickets()
TEXT = json.dumps({"total": 60, "items": TICKETS})


@pytest.mark.parametrize("tokenizer", ["o200k_base", count_tokens], ids=["bundled", "counter"])
def test_pages_of_large_items_show_the_id_the_label_and_the_compared_fields(tokenizer):
    shown, offset, pages = [], 0, 0
    while offset is not None:
        arguments = {"where": ["state = closed"], "sort": "-votes", "offset": offset}
        page = expand(TEXT, 500, tokenizer=tokenizer, **arguments)
        assert count_tokens(page) <= 500
        assert "40 of 60 items match" in page
        shown, pages = shown + items_of(page), pages + 1
        offset = int(onward[1]) if (onward := re.search(r"next offset=(\d+)", page)) else None

    def brief(item):
        return item["id"], item["title"], item["state"], item["meta"]["votes"]

    closed = [brief(item) for item in TICKETS if item["state"] == "closed"]
    assert list(map(brief, shown)) == sorted(closed, key=lambda it: -it[3])
    assert pages <= 5


def test_a_few_matches_are_whole():
    assert items_of(expand(TEXT, 2000, where=["id <= 101"])) == TICKETS[:2]


def test_has_shows_the_passage_of_a_long_value():
    listed = tickets(12, 600)
    for item in listed[::2]:
        item["body"] += " the Zeppelin is late " + prose(random.Random(1), 300)
    page = expand(json.dumps(listed), 700, where="body has zeppelin")
    assert page.count("the Zeppelin is late") == 6


def test_the_arguments_combine():
    page = expand(
        TEXT, 300, ids=[100, 101, 103, 106], where=["state=open"], sort="-id", fields=["title"]
    )
    assert items_of(page) == [{"id": 100 + at, "title": TICKETS[at]["title"]} for at in (6, 3, 0)]
    page = expand(TEXT, 300, query="closed", sort="-id", fields=["state"], offset=38)
    assert ids_of(page) == [102, 101]
    stats = json.loads(expand(TEXT, 300, query="closed", where=["id < 110"], stats=["id"]))
    assert (stats["matched"], stats["stats"]["id"]["numbers"]["sum"]) == (6, 627)


HOSTS = [
    {
        "id": at,
        "Tags": [{"Key": "team", "Value": "web"}, {"Key": "env", "Value": f"env{at}"}],
        "meta": {"labels": {"app.example/name": f"app{at}"}, "name": f"meta{at}"},
        "disks": [{"name": f"boot{at}"}, {"name": f"data{at}", "gb": at}],
        "a": {"b": f"nested{at}"},
        "a.b": f"flat{at}",
        "Unit Price <net>": f"price{at}",
        'q"[x]': f"odd{at}",
    }
    for at in range(9)
]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Tags[env]", "env4"),
        ("env", "env4"),
        ("meta.labels[app.example/name]", "app4"),
        ("meta.labels.app.example/name", "app4"),
        ('meta.labels["app.example/name"]', "app4"),
        ("disks[].name", "data4"),
        ("disks[*].name", "boot4"),
        ("disks.*.name", "boot4"),
        ("disks.1.name", "data4"),
        ("disks[0].name", "boot4"),
        ("/meta/name", "meta4"),
        ("$.meta.name", "meta4"),
        ("me*me", "meta4"),
        ("a.b", "nested4"),
        ("[a.b]", "flat4"),
        ("Unit Price <net>", "price4"),
        ('q"[x]', "odd4"),
    ],
)
def test_a_field_may_be_spelled_as_a_header_or_a_model_would(name, value):
    text = json.dumps(HOSTS)
    assert ids_of(expand(text, 300, where=[f"{name} = {value}"])) == [4]
    page = expand(text, 300, ids=[4], fields=[name])
    assert value in page
    assert ("nested4" in page) == (value == "nested4")


@pytest.mark.one_backend
def test_every_column_of_a_header_is_a_field():
    text = json.dumps([host | {"id": at} for at, host in enumerate(HOSTS * 3)])
    columns = json.loads(compact_json(text, 1500))[0]["columns"]
    assert any("[" in column for column in columns)
    stats = json.loads(expand(text, ROOMY, stats=columns))["stats"]
    assert list(stats) == columns
    assert all("(absent)" not in told.get("counts", ()) for told in stats.values())


def test_rows_scalars_and_keys_can_be_compared():
    rows = json.dumps([[at, str(at * 7 % 10)] for at in range(10)])
    assert items_of(expand(rows, 200, where=["[0] > 6"], sort="-1")) == [
        [7, "9"],
        [8, "6"],
        [9, "3"],
    ]
    assert json.loads(expand("[3,1,20,2]", 200, sort="-value"))[:4] == [20, 3, 2, 1]
    keyed = json.dumps({f"lib-{at}": {"size": at} for at in range(30)})
    page = json.loads(expand(keyed, 200, where=["key has -2"], sort="-size"))
    assert list(page)[:11] == [f"lib-{at}" for at in (*range(29, 19, -1), 2)]


@pytest.mark.one_backend
def test_versions_compare_by_their_parts_and_a_word_is_no_number():
    listed = [{"id": at, "v": v} for at, v in enumerate(["1.5", "2.0.1", "n/a", "3.1"])]
    assert ids_of(expand(json.dumps(listed), 200, where=["v > 2"])) == [1, 3]
    assert ids_of(expand(json.dumps(listed), 200, where=["v < 2.0.2"])) == [0, 1]


def test_a_year_among_dates_is_a_date():
    listed = [{"id": at, "out": out} for at, out in enumerate(["2019", "2012-03-01", "2021-01-09"])]
    assert ids_of(expand(json.dumps(listed), 200, sort="out")) == [1, 0, 2]
    assert ids_of(expand(json.dumps(listed), 200, where=["out > 2015"])) == [0, 2]


def test_of_duplicate_keys_the_last_counts():
    text = "[" + ",".join(f'{{"id":{at},"n":{at},"m":0,"n":{9 - at}}}' for at in range(6)) + "]"
    assert ids_of(expand(text, 300, where=["n > 7"])) == [0, 1]
    assert expand(text, 300, path="/0/n") == "9"
    assert '"n":0' not in expand(text, 300, ids=[0], fields=["n", "m"])


def test_a_table_is_read_as_its_rows_and_a_blank_cell_has_no_value():
    rows = (
        f"{at},part {at},{'' if at % 4 else f'2025-01-{at + 1:02}'},{at}.10" for at in range(20)
    )
    text = "\n".join(["id,name,shipped,price", *rows])
    page = expand(text, 900, where=["shipped < 2025-01-10"], sort="-price")
    assert ids_of(page) == [8, 4, 0]
    assert "CSV" in page
    assert '"sum":192}' in expand(text, 200, stats=["price"])
    assert "this is text" in expand(text, 200, sort="price", detect_formats=False)


def test_the_list_is_found_in_an_envelope_a_string_or_around_a_longer_list():
    assert ids_of(expand(TEXT, 900, path="", where=["id = 105"])) == [105]
    assert ids_of(expand(json.dumps({"out": TEXT}), 900, path="/out", where=["id = 105"])) == [105]
    few = [{"id": 1, "state": "open", "files": list(range(99))}, {"id": 2, "state": "closed"}]
    assert ids_of(expand(json.dumps(few), 900, where=["state = closed"])) == [2]
    for condition in ("value > 97", "value > 99"):
        assert "only the list at path /0/files" in expand(json.dumps(few), 900, where=[condition])


@pytest.mark.one_backend
def test_counts_that_do_not_fit_are_counted_and_paged():
    counts, offset = {}, 0
    while offset is not None:
        page = expand(TEXT, 150, stats=["title"], offset=offset)
        assert count_tokens(page) <= 150
        told = json.loads(page)["stats"]["title"]
        counts |= told["counts"]
        assert told.get("…", f"{60 - len(counts)} more").startswith(f"{60 - len(counts)} more")
        offset = int(told["…"].rpartition("=")[2]) if "…" in told else None
    assert counts == {item["title"]: 1 for item in TICKETS}


@pytest.mark.one_backend
def test_only_the_commonest_of_many_numbers_are_counted():
    text = json.dumps([{"user": at % 200} for at in range(400)] + [{"user": 77}])
    told = json.loads(expand(text, ROOMY, stats=["user"]))["stats"]["user"]
    assert next(iter(told["counts"].items())) == ("77", 3)
    assert told["…"].startswith("188 more values")


@pytest.mark.one_backend
def test_counts_tell_a_string_from_what_it_spells():
    text = json.dumps([{"v": v} for v in (True, "true", None, "(absent)", "007", "007")] + [{}])
    told = json.loads(expand(text, 300, stats="v"))["stats"]["v"]
    names = ('"true"', '"(absent)"', "true", "null", "(absent)")
    assert told["counts"] == {"007": 2} | dict.fromkeys(names, 1)


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("arguments", "mentions"),
    [
        ({"where": ["stat = open"]}, ["no field stat", "nearest are state"]),
        ({"sort": "-vote"}, ["no field vote", "meta.votes"]),
        ({"stats": ["zzz"]}, ["no field zzz", "title", "state"]),
        ({"fields": ["titel", "id"], "ids": [100]}, ["no field titel", "nearest are title"]),
        ({"where": ["state is open"]}, ["state is open", "field op value", "has"]),
        ({"where": ["= open"]}, ["field op value"]),
        ({"where": ["state = opne"]}, ["0 of 60", "such as open"]),
        ({"where": ["votes > many"]}, ["cannot compare votes with many", "from 0 to 60"]),
        ({"by": "meta", "stats": ["id"]}, ["holds objects", "meta.votes"]),
        ({"where": ["id in " + "1," * 1001]}, ["at most 1000"]),
        ({"where": ["votes > 99"]}, ["0 of 60", "from 0 to 60"]),
        ({"where": ["state = open", "id = 101"]}, ["0 of 60"]),
        ({"sort": "meta"}, ["holds objects", "meta.votes"]),
        ({"stats": ["meta"]}, ['"(object)":60', "meta.votes"]),
        ({"where": ['title has "\\ud800"']}, ["0 of 60"]),
        ({"where": ["state = open"], "offset": 20}, ["past the end of 20 items"]),
        ({"path": "/total", "sort": "id"}, ["no items"]),
        ({"path": "/items/0/body", "stats": ["id"]}, ["this is text"]),
        ({"fields": [f"a{at}*" for at in range(101)]}, ["at most 100"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_gets_a_short_message_with_what_is_valid(arguments, mentions):
    message = expand(TEXT, 4000, **arguments)
    assert all(part in message for part in mentions), message
    assert size(message) < 60
    assert size(expand(TEXT, 5, **arguments)) <= 5


@pytest.mark.one_backend
def test_an_ambiguous_last_part_is_told_its_meanings():
    message = expand(json.dumps(HOSTS), 200, sort="name")
    assert message == "name is ambiguous; use one of meta.name, disks.name"


@pytest.mark.one_backend
@pytest.mark.parametrize("blank", [None, "", []], ids=repr)
def test_a_blank_argument_is_unused(blank):
    names = ("ids", "fields", "query", "offset", "where", "sort", "stats", "limit", "by")
    assert expand(TEXT, 500, **dict.fromkeys(names, blank)) == expand(TEXT, 500)


@pytest.mark.one_backend
@pytest.mark.parametrize("name", ["where", "sort", "stats", "limit", "by"])
def test_a_wrong_type_is_named(name):
    with pytest.raises(TypeError, match=name):
        expand(TEXT, 500, **{name: [7]})


@pytest.mark.parametrize("key", ["price", "unit_cost", "duration"])
def test_under_the_name_of_an_amount_3_10_is_a_decimal(key):
    items = [{"id": at, key: text} for at, text in enumerate(["3.9", "3.10", "3.12"])]
    assert re.findall(r"3\.\d+", expand(items, 200, sort=key)) == ["3.10", "3.12", "3.9"]
