"""The answer to the person's question survives, although no call's arguments repeat it."""

import json
import random

import pytest

from snugjson import Policy, trim_request

from ..core.reader import check_json, load
from .histories import Step, Use, as_text, note, records
from .sdk_bodies import CHAT, every_format

TASK = (
    "Good morning. We are getting the yearly audit ready, and the committee would like a careful "
    "summary before Thursday afternoon. Remember that previous reports confused several readers, "
    "because tables appeared without explanations, headings changed between chapters, and nobody "
    "checked whether totals agreed. Write plainly, avoid jargon, number every paragraph, mention "
    "sources, and keep speculation separate from measurements. "
)


def samples():
    rng = random.Random(5)
    items = [
        item
        | {
            "site": rng.choice(("ridge", "quarry", "shore")),
            "grams": rng.randrange(100, 900),
            "price": round(rng.uniform(10, 90), 2),
            "collected": f"2031-{rng.randint(2, 11):02}-{rng.randint(1, 28):02}T08:00:00Z",
        }
        for item in records(400)
    ]
    items[137]["note"] += " with a trilobite"
    items[88]["grams"], items[251]["grams"] = 990, 12
    items[199]["price"], items[305]["price"] = 99.5, 2.25
    items[61]["collected"], items[340]["collected"] = "2031-12-30T08:00:00Z", "2031-01-02T08:00:00Z"
    return items


ITEMS = samples()
TEXT = json.dumps(ITEMS)
FOSSIL = ITEMS[137]["note"]


def sent(question, arguments=None, result=TEXT, *, tool="search", budget=700, **options):
    """What the model gets of one result, which has been found to be true."""
    body = CHAT.body([Step([Use("c1", tool, arguments or {}, result)], question)])
    (output,) = CHAT.results(trim_request(body, Policy(budget, read_back="off", **options)).body)
    check_json(load(output), load(result))
    return output


def has_row(output, item, field):
    rows = (json.dumps(row) for row in json.loads(output)[1:] if not isinstance(row, str))
    return any(str(item["id"]) in row and str(item[field]) in row for row in rows)


@every_format
def test_the_question_ranks_in_every_format(wire):
    body = wire.body([Step([Use("c1", "search", {}, TEXT)], "Which one holds a trilobite?")])
    (output,) = wire.results(trim_request(body, Policy(500)).body)
    assert FOSSIL in as_text(output)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_long_message_gives_its_telling_word_wherever_that_stands(place):
    parts = [TASK, TASK.replace(" ", "s ")]
    parts.insert(place, "One of them holds a trilobite. ")
    assert "trilobite" in sent("".join(parts)).partition("\n[")[2]


def test_a_word_in_a_clients_reminder_ranks_nothing():
    reminder = "<system-reminder>Earlier notes mention a trilobite.</system-reminder>"
    assert sent(f"{reminder}\nWhat is sample-20?") == sent("What is sample-20?")


def test_the_question_can_be_turned_off_and_the_arguments_still_count():
    deaf = sent("Which one holds a trilobite?", {"q": "sample-300"}, use_question=False)
    assert deaf == sent(None, {"q": "sample-300"})
    assert note(300) in deaf
    assert FOSSIL not in deaf


def test_the_question_outweighs_the_arguments():
    output = sent("What is sample-20?", {"q": "sample-300"}, budget=250)
    assert note(20) in output
    assert note(300) not in output


def test_an_exact_argument_does_not_hide_a_word_of_the_question():
    assert "with a trilobite" in sent("Which one holds a trilobite?", {"q": "sample-300"})


def test_a_later_message_changes_no_earlier_result():
    first = Step([Use("c1", "search", {}, TEXT)], "What is sample-20?")
    second = Step([Use("c2", "search", {}, TEXT)], "Which one holds a trilobite?")
    (alone,), (earlier, later) = (
        CHAT.results(trim_request(CHAT.body(steps), Policy(500)).body)
        for steps in ([first], [first, second])
    )
    assert earlier == alone
    assert FOSSIL in later


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", {"limit": 7100, "offset": 7200, "pageSize": 137, "max_results": 300}),
        ("search", {"sort": "grams", "order": "desc", "cursor": "sample-300"}),
        ("search", {"project": "trilobite", "state": "quarry"}),
        ("search", {"q": "repo:trilobite is:quarry"}),
        ("fetch", {"url": "https://example.test/trilobite/list?per_page=137&page=300"}),
        ("shell", {"command": "trilobite list --quarry -n 137 | head -300"}),
    ],
    ids=["paging", "sorting", "scope", "qualifiers", "address", "command"],
)
def test_what_the_tool_has_applied_ranks_nothing(tool, arguments):
    assert sent(None, arguments, tool=tool) == sent(None, tool=tool)


def test_a_scope_word_ranks_nothing_in_the_question_either():
    items = [
        item | {"note": f"{item['note']} {'fossils' * (item['id'] % 9 == 4)}"} for item in ITEMS
    ]
    output = sent("Look in fossils.", {"repo": "fossils"}, json.dumps(items))
    assert output == sent(None, result=json.dumps(items))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", {"query": "trilobite", "limit": 300}),
        ("get", {"sample_id": 7137, "page": 2}),
        ("fetch", {"url": "https://example.test/list?page=2&search=trilobite"}),
        ("shell", {"command": "rocks list --json | grep -C 300 trilobite"}),
    ],
    ids=["words", "id", "address", "command"],
)
def test_what_a_call_seeks_still_ranks(tool, arguments):
    assert FOSSIL in sent("Go on.", arguments, tool=tool)


@pytest.mark.parametrize(
    ("question", "at", "field"),
    [
        ("Which sample has the most grams?", 88, "grams"),
        ("Which one is the heaviest?", 88, "grams"),
        ("Which has the fewest grams?", 251, "grams"),
        ("What is the most expensive sample?", 199, "price"),
        ("Show me the cheapest.", 305, "price"),
        ("Which is the newest?", 61, "collected"),
        ("What did we collect most recently?", 61, "collected"),
        ("Which is the oldest one?", 340, "collected"),
    ],
)
def test_a_question_for_an_extreme_gets_that_item(question, at, field):
    assert has_row(sent(question), ITEMS[at], field)


@pytest.mark.parametrize(
    ("question", "field", "passes"),
    [
        ("Which samples are over 870 grams?", "grams", lambda grams: grams > 870),
        ("Which have a price below 13?", "price", lambda price: price < 13),
        ("Which were collected after 2031-11-20?", "collected", lambda day: day > "2031-11-21"),
    ],
)
def test_a_question_with_a_limit_gets_all_that_pass_it(question, field, passes):
    output, wanted = sent(question, budget=1500), [it for it in ITEMS if passes(it[field])]
    assert len(wanted) > 10
    assert all(has_row(output, item, field) for item in wanted)


@pytest.mark.parametrize("question", ["How many grams in total?", "What do they weigh together?"])
def test_a_question_for_a_total_gets_the_sum(question):
    assert f"sum {sum(item['grams'] for item in ITEMS)}" in sent(question)


def test_a_question_for_a_count_gets_the_counts():
    counts = json.loads(sent("How many samples are there per site?"))[0]["counts"]["site"]
    assert counts["shore"] == sum(item["site"] == "shore" for item in ITEMS)


def test_all_beside_the_name_of_a_field_keeps_the_id():
    command = "rocks list --state all --json id,name,collected"
    columns = json.loads(sent("List all of them.", {"command": command}, tool="shell"))[0][
        "columns"
    ]
    assert columns[:2] == ["id", "name"]


@pytest.mark.parametrize(
    ("question", "field", "usual", "outermost"),
    [
        ("Which has the highest purity?", "purity", lambda n: f"{n % 80}%", "97%"),
        ("Which takes the most space?", "space", lambda n: f"{n % 900}Mi", "990Mi"),
        ("Which has the highest rebate?", "rebate", lambda n: n % 50 if n else "n/a", 80),
        ("Which has the most flaws?", "flaws", lambda n: ["crack"] * (n % 4), ["crack"] * 9),
        ("Which is the oldest?", "year", lambda n: 1960 + n % 60, 1931),
    ],
    ids=["percent", "unit", "gaps", "list", "year"],
)
def test_an_extreme_is_found_however_its_field_is_written(question, field, usual, outermost):
    items = [
        it | {"grams": at * 31 % 977, field: usual(at * 7)} for at, it in enumerate(records(300))
    ]
    items[170][field] = outermost
    assert '"sample-170"' in sent(question, result=json.dumps(items))


def test_a_question_for_the_top_twenty_gets_twenty():
    output = sent("The top 20 by price, please.", budget=1200)
    dearest = sorted(ITEMS, key=lambda item: -item["price"])[:20]
    assert all(has_row(output, item, "price") for item in dearest)


def test_an_extreme_is_sought_among_the_items_that_match():
    items = [item | {"grams": item["grams"] // (1 + (item["site"] == "shore"))} for item in ITEMS]
    heaviest = max((it for it in items if it["site"] == "shore"), key=lambda it: it["grams"])
    output = sent("Which from the shore has the most grams?", result=json.dumps(items))
    assert has_row(output, heaviest, "grams")


@pytest.mark.parametrize(
    ("question", "field", "usual", "few"),
    [
        ("Which are polished?", "polished", False, True),
        ("Which have no owner?", "owner", "Ida", None),
    ],
)
def test_a_named_flag_or_null_gets_the_few_items_that_have_it(question, field, usual, few):
    items = [item | {field: usual if at % 35 else few} for at, item in enumerate(ITEMS)]
    output = sent(question, result=json.dumps(items))
    assert all(f'"{item["name"]}"' in output for item in items[::35])


def test_a_question_after_a_long_paste_is_still_read():
    frames = "\n".join(f'  File "/app/m{at}.py", line {at}, in f{at}' for at in range(400))
    assert "with a trilobite" in sent(f"It broke:\n{frames}\nWhich one holds a trilobite?")
