"""The bill, against sums worked out here."""

import json

import pytest

from snugjson import Policy, count_tokens, trim_request
from snugjson._report import tally, values
from snugjson._report.bill import Bill, Fate, Rates, TurnSize, price

from .recordings import bill_of, chat, code, lines, reply, stock, use, user

pytestmark = pytest.mark.one_backend

# A token read costs 1, and a token written 10.
RATES = Rates(1e6, 1, 10)
FLAGS = ("--budgets", 300, "--price", 1e6, "--cache-read", 1, "--cache-write", 10)
TURNS = [TurnSize(100, 0, 20), TurnSize(5, 1, 0), TurnSize(7, 2, 3), TurnSize(9, 0, 4)]
FATES = [Fate(1000), Fate(200), Fate(300)]


def test_each_turn_reads_the_one_before_and_writes_what_it_adds():
    reads = 120 + 1125 + 1635
    assert price(TURNS, FATES, 0, RATES) == Bill(reads, writes=10 * (120 + 1005 + 510 + 13))


def test_the_definition_is_written_once_and_then_read():
    assert price(TURNS, FATES, 50, RATES).tool_definition == 10 * 50 + 3 * 50


def test_all_that_follows_an_aged_result_is_written_again():
    fates = [Fate(1000), Fate(200, aged=((3, 30),)), Fate(300)]
    bill = price(TURNS, fates, 0, RATES)
    assert (bill.reads, bill.writes) == (120 + 1125 + (1125 + 7), 10 * 1648)
    assert (bill.broken_prefixes, bill.prefixes_broken) == (10 * (30 + 300 + 3), 1)


def test_a_lost_value_costs_a_turn_and_its_page_stays_in_the_prompt():
    bill = price(TURNS, [Fate(1000, missed_in=2), *FATES[1:]], 50, RATES)
    assert (bill.further_turns, bill.turns_added) == (50 + 1635 + 10 * 1000, 1)
    assert bill.reads == 120 + 1125 + (1635 + 1000)


def test_a_recording_is_billed_turn_by_turn(report, tmp_path):
    (tmp_path / "p.toml").write_text('read_back = "gateway"')
    answer = f"Take {code(101)} or {code(133)}."
    tools = [{"type": "function", "function": {"name": "stock"}}]
    body = chat(user("What is there?"), use(stock()), reply(answer), user("Thanks."))
    body["tools"] = tools
    sent = trim_request(body, Policy(300, read_back="gateway")).body
    found = report.json(lines(body), *FLAGS, "--policy", tmp_path / "p.toml")

    def tokens(value):
        return count_tokens(json.dumps(value, separators=(",", ":")))

    first = tokens(tools) + count_tokens("What is there?")
    call, last = count_tokens("stock"), count_tokens(answer) + count_tokens("Thanks.")
    whole, short = count_tokens(stock()), count_tokens(sent["messages"][2]["content"])
    definition = tokens(sent["tools"]) - tokens(tools)
    assert (found["bill"]["turns"], definition > 100) == (3, True)
    assert bill_of(found, None)["total"] == pytest.approx(
        first + (first + call + whole) + 10 * (first + call + whole + last)
    )
    expected = {
        "reads": first + (first + call + short + short),
        "writes": 10 * (first + call + short + last),
        "broken_prefixes": 0,
        "tool_definition": 10 * definition + 2 * definition,
        # Two values are lost, of one result.
        "further_turns": definition + first + call + short + 10 * short,
    }
    assert bill_of(found, 300) == pytest.approx(
        {"budget": 300, "history_budget": None, "prefixes_broken": 0, "turns_added": 1}
        | expected
        | {"total": sum(expected.values())}
    )


def test_a_history_budget_is_billed_as_its_requests_would_be(report):
    """The sum here trims each request on its own, and compares it with the one before."""
    parts = [user("go"), *(use(stock(25, 25 * n), call_id=f"c{n}") for n in range(30))]
    parts += [use(stock(200, 900), call_id="big"), reply("Done.") + user("And?")]
    expected, before, breaks = 0, [], 0
    for count in range(1, len(parts) + 1):
        now = trim_request(chat(*parts[:count]), Policy(history_budget=5000)).body["messages"]
        shared = next((n for n, old in enumerate(before) if old != now[n]), len(before))
        sizes = [count_tokens(message.get("content", "stock")) for message in now]
        expected += sum(sizes[:shared]) + 10 * sum(sizes[shared:])
        before, breaks = now, breaks + (shared < len(before))

    found = report.json(lines(chat(*parts)), *FLAGS, "--history-budgets", 5000)
    bill = bill_of(found, 8000, 5000)
    assert (bill["total"], bill["prefixes_broken"]) == (pytest.approx(expected), breaks)
    assert breaks > 5


def test_a_value_that_is_used_after_its_result_has_aged_costs_a_turn(report):
    steps = [use(stock(25, 25 * n), call_id=f"c{n}") for n in range(20)]
    body = chat(user("go"), steps[0], reply(code(11)), *steps[1:], reply(code(12)))
    found = report.json(lines(body), *FLAGS, "--history-budgets", 5000)
    assert [bill_of(found, 8000, history)["turns_added"] for history in (None, 5000)] == [0, 1]


def test_a_history_budget_is_suggested_where_it_is_cheapest(report):
    reads = (use(stock(25, 25 * n), "read_file", f"c{n}") for n in range(80))
    found = report.json(lines(chat(user("go"), *reads)), *FLAGS, "--history-budgets", 5000)
    assert "history_budget = 5000" in found["suggested_policy"]
    assert found["bill"]["suggested_total"] == min(s["total"] for s in found["bill"]["settings"])


@pytest.mark.parametrize("held_chars", [0, 10**6])
def test_a_turn_is_billed_once_however_the_recording_repeats_it(report, monkeypatch, held_chars):
    monkeypatch.setattr(tally, "_HELD_CHARS", held_chars)
    parts = [user("go"), use(stock()), reply(code(101)), user("more")]
    parts += [use(stock(first=500), call_id="c2"), reply(f"{code(133)} {code(601)}"), user("ok")]
    bodies = [chat(*parts[:count]) for count in range(1, len(parts) + 1)]
    last = report.json(lines(bodies[-1]), *FLAGS)
    assert (last["bill"]["turns"], bill_of(last, 300)["turns_added"]) == (5, 2)
    assert report.json(lines(*bodies), *FLAGS)["bill"] == last["bill"]
    assert report.json(lines(*reversed(bodies), *bodies), *FLAGS)["bill"] == last["bill"]


def test_instructions_that_change_with_each_request_add_no_turns(report):
    parts = [user("go"), *(use(f"r{n}", call_id=f"c{n}") for n in range(5))]
    bodies = [chat(*parts[:count]) | {"system": f"It is 9:0{count}."} for count in range(1, 7)]
    assert report.json(lines(*bodies))["bill"]["turns"] == 6


def test_one_question_about_several_documents_is_billed_for_each(report):
    bodies = [chat(user("Sum it up.")) | {"system": f"{word} " * 900} for word in ("red", "tan")]
    alone = [bill_of(report.json(lines(body), *FLAGS), None)["total"] for body in bodies]
    found = report.json(lines(*bodies, *bodies), *FLAGS)
    assert found["bill"]["turns"] == 2
    assert bill_of(found, None)["total"] == pytest.approx(sum(alone))


def test_conversations_that_take_the_same_step_are_each_billed_for_it(report):
    steps = (use("a.txt", call_id=None), reply("Done."), user("Go on."))
    bodies = [chat(user(question), *steps) for question in ("Fix the tax.", "Add a test.")]
    assert report.json(lines(*bodies))["bill"]["turns"] == 6


def test_a_branch_is_billed_from_where_it_parts(report):
    start = (user("go"), use("found"), reply("Which?"))
    found = report.json(lines(chat(*start, user("left")), chat(*start, user("right"))))
    assert found["bill"]["turns"] == 4


def test_a_call_that_is_repeated_with_no_id_is_another_turn(report):
    found = report.json(lines(chat(user("Wait."), *[use("pending", call_id=None)] * 3)))
    assert found["bill"]["turns"] == 4


def test_images_and_signatures_are_not_priced_as_text(report):
    def total(blob):
        image = {"type": "image", "source": {"type": "base64", "data": blob}}
        thought = {"type": "thinking", "thinking": "Hm.", "signature": blob}
        body = chat(user([image]), reply([thought]), user("Well?"))
        return bill_of(report.json(lines(body), *FLAGS), None)["total"]

    assert total("QUJD" * 5000) == total("QUJD")


@pytest.mark.parametrize("rate", ["-1", "nan", "inf", "cheap"])
def test_a_rate_must_be_a_number(report, capsys, rate):
    with pytest.raises(SystemExit, match="2"):
        report.run("", f"--cache-read={rate}")
    assert "must be a number, 0 or more" in capsys.readouterr().err


def test_the_search_for_values_grows_with_the_length_of_a_conversation(report, monkeypatch):
    searches, shows = [], values.Text.shows
    monkeypatch.setattr(values.Text, "shows", lambda *both: searches.append(1) or shows(*both))

    def count(turns):
        searches.clear()
        steps = (use(stock(5, 5 * n), call_id=f"c{n}") + reply(code(5 * n)) for n in range(turns))
        assert report.used_and_lost(chat(user("go"), *steps)) == (turns, 0)
        return len(searches)

    assert count(80) == 4 * count(20)
