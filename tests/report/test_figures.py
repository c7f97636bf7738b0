"""What the report counts as saved, used and lost."""

import json
import tracemalloc

import pytest

from snugjson import Policy, count_tokens, trim_request
from snugjson._report import tally
from snugjson._report.entry import Entry

from .recordings import chat, code, lines, reply, stock, use, user

pytestmark = pytest.mark.one_backend

FIRST, MIDDLE, OTHER = code(0), code(101), code(133)
ANSWER = f"Take {FIRST} or {MIDDLE}."
TEXT = stock()
BLOCKS = [{"type": "text", "text": json.dumps(item)} for item in json.loads(TEXT)]
CALL = {"name": "stock", "arguments": "{}"}


def anthropic(content, **marks):
    call = {"type": "tool_use", "id": "c1", "name": "stock", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": content, **marks}
    return chat(
        user("go"),
        reply([call]),
        user([result]),
        reply([{"type": "text", "text": ANSWER, **marks}]),
    )


GEMINI = {
    "contents": [
        {"parts": [{"text": "go"}]},
        {"role": "model", "parts": [{"functionCall": {"name": "stock", "args": {}}}]},
        {"parts": [{"functionResponse": {"name": "stock", "response": {"all": json.loads(TEXT)}}}]},
        {"role": "model", "parts": [{"text": ANSWER}]},
        {"parts": [{"text": f"And {OTHER}?"}]},
    ]
}
FORMATS = {
    "chat": chat(user("go"), use(TEXT), reply(ANSWER), user(f"And {OTHER}?")),
    "anthropic": anthropic(TEXT),
    "many blocks": anthropic(BLOCKS),
    "batch": {"requests": [{"params": chat(user(ANSWER))}, {"params": anthropic(TEXT)}]},
    "gemini": GEMINI,
    "gemini cli": {"model": "m", "request": GEMINI},
    "converse": chat(
        reply([{"toolUse": {"toolUseId": "c1", "name": "stock", "input": {}}}]),
        user([{"toolResult": {"toolUseId": "c1", "content": [{"text": TEXT}]}}]),
        reply([{"text": ANSWER}]),
    ),
    "responses": {
        "input": [
            {"type": "function_call", "call_id": "c1", **CALL},
            {"type": "function_call_output", "call_id": "c1", "output": TEXT},
            {"type": "computer_call_output", "output": {"text": OTHER}},
            {"type": "custom_tool_call", "call_id": "c2", "name": "order", "input": ANSWER},
        ]
    },
    "interactions": {
        "input": [
            {"type": "function_call", "id": "c1", **CALL},
            {"type": "function_result", "call_id": "c1", "result": TEXT},
            {"type": "model_output", "content": [{"type": "text", "text": ANSWER}]},
            {"type": "user_input", "content": [{"type": "text", "text": f"And {OTHER}?"}]},
        ]
    },
    "mistral": {
        "inputs": [
            {"type": "function.call", "tool_call_id": "c1", **CALL},
            {"type": "function.result", "tool_call_id": "c1", "result": TEXT},
            {"type": "message.output", "role": "assistant", "content": ANSWER},
        ]
    },
}


@pytest.mark.parametrize("body", FORMATS.values(), ids=FORMATS)
def test_every_format_has_its_used_and_lost_values(report, body):
    (tool,) = report.json(lines(body))["tools"]
    (cost,) = tool["budgets"]
    assert (tool["tool"], tool["results"], tool["values_used"]) == ("stock", 1, 2)
    assert (cost["results_cut"], cost["values_in_cut_results"], cost["values_lost"]) == (1, 2, 1)


def test_tokens_saved_are_those_of_trim_request(report):
    body = chat(user("go"), use(TEXT), use("small", call_id="c2"))
    total = report.json(lines(body), "--budgets", 900, 300, 300, 90_000)["total"]
    assert total["tokens"] == count_tokens(TEXT) + count_tokens("small")
    assert [cost["budget"] for cost in total["budgets"]] == [300, 900, 90_000]
    for cost in total["budgets"]:
        short = trim_request(body, Policy(cost["budget"])).body["messages"][2]["content"]
        assert cost["tokens_saved"] == count_tokens(TEXT) - count_tokens(short)


@pytest.mark.parametrize(("use_question", "lost"), [("true", 0), ("false", 1)])
def test_the_question_helps_as_it_does_in_a_gateway(report, tmp_path, use_question, lost):
    items = json.loads(TEXT)
    items[101]["note"] = items[101]["note"].replace("grey", "violet")
    (tmp_path / "p.toml").write_text(f"budget = 300\nuse_question = {use_question}")
    body = chat(user("Which one is violet?"), use(json.dumps(items)), reply(MIDDLE))
    (cost,) = report.json(lines(body), "--policy", tmp_path / "p.toml")["total"]["budgets"]
    assert (cost["budget"], cost["values_in_cut_results"], cost["values_lost"]) == (300, 1, lost)


def test_growing_requests_count_as_the_last_one_does_in_any_order(report):
    parts = [user("go"), use(TEXT), reply(FIRST), use(stock(first=500), call_id="c2")]
    parts += [reply(f"{MIDDLE}, {code(600)} and {FIRST}"), user("more"), reply(f"{OTHER} {MIDDLE}")]
    bodies = [chat(*parts[:count]) for count in range(1, len(parts) + 1)]
    last = report.json(lines(bodies[-1]))["total"]
    assert (last["results"], last["values_used"], last["budgets"][0]["values_lost"]) == (2, 4, 3)
    assert report.json(lines(*bodies))["total"] == last
    assert report.json(lines(*reversed(bodies), *bodies))["total"] == last


def test_a_moving_cache_mark_makes_nothing_count_twice(report):
    marked = anthropic([{"type": "text", "text": TEXT}], cache_control={"type": "ephemeral"})
    assert (
        report.json(lines(marked, anthropic(TEXT)))["total"] == report.json(lines(marked))["total"]
    )


def test_a_call_id_that_is_used_again_is_another_result(report):
    assert report.json(lines(chat(use("one")), chat(use("two"))))["total"]["results"] == 2


@pytest.mark.parametrize(
    "body",
    [
        chat(user(f"Is {MIDDLE} there?"), use(TEXT), reply(MIDDLE)),
        chat(use(TEXT, near=MIDDLE), reply(MIDDLE)),
        chat(use(TEXT), use(MIDDLE, call_id="c2"), reply(MIDDLE)),
        chat(use(TEXT), reply(MIDDLE)) | {"system": f"Prefer {MIDDLE}."},
        chat(use(TEXT), user(MIDDLE)),
        chat(use("In 2024, 5000 used GitHub for 30-day trials"), reply("2024 5000 GitHub 30-day")),
        chat(use("order 9123456"), reply("order number 12345")),
    ],
    ids=["question", "call", "two results", "system", "person", "guessable", "part of a number"],
)
def test_a_value_with_another_possible_source_is_not_used(report, body):
    assert report.used_and_lost(body) == (0, 0)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ('{"total": 48213}', reply("It came to 48,213.")),
        ('{"total": 48213}', use("ok", call_id="c2", amount=48213)),
        (r'{"at": "https:\/\/a.example\/pull\/77123"}', reply("See https://a.example/pull/77123.")),
        (
            json.dumps(json.dumps({"t": "Crème brûlée 🍮 for two"})),
            reply("**crème brûlée 🍮 for two**"),
        ),
        ("Fix the\n  login page", reply("| Fix the login page | open |")),
        ("书名是三体黑暗森林的书", reply("是《三体黑暗森林》。")),
        ("Harbour View Hotel", use("ok", call_id="c2", name="Harbour View Hotel")),
    ],
)
def test_a_value_is_found_once_however_it_is_spelled(report, result, words):
    assert report.used_and_lost(chat(use(result), words)) == (1, 0)


def test_a_file_read_loses_nothing(report):
    assert report.used_and_lost(chat(use(TEXT, "read_file"), reply(ANSWER))) == (2, 0)


def test_memory_does_not_grow_with_what_was_read(monkeypatch):
    monkeypatch.setattr(tally, "_CACHE_BYTES", 200_000)
    monkeypatch.setattr(tally, "_HELD_CHARS", 200_000)

    def peak(count):
        bodies = (chat(use(stock(400, 400 * n)), reply(code(400 * n + 201))) for n in range(count))
        tracemalloc.start()
        try:
            found = tally.build_report(map(Entry, range(count), bodies), Policy(), [300])
            assert found.total.effects[300].values_lost == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(60) - peak(15) < 45 * len(stock(400)) / 10
