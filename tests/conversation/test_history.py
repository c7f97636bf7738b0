"""`history_budget`: all results together stay within it, and what ages can be read back."""

import json
import random
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from snugjson import Policy, count_tokens, trim_request
from snugjson._results.history.forms import Forms
from snugjson._wire import find_steps
from snugjson._wire.transcript import Transcript

from .histories import as_text, note, source_file
from .test_read_back_formats import CHAT_TOOLS, FORMATS, FUNCTION, Format, chat

pytestmark = pytest.mark.one_backend

POLICY = Policy(read_back="gateway", history_budget=4000)
LINE = re.compile(r"\[Trimmed: an old result\. For more, call read_back with ref (\w+)\.\]")
THINKING = {"type": "thinking", "thinking": "Hm.", "signature": "c2lnbmVk"}


def anthropic(number, name, arguments, result, thinking=()):
    call = {"type": "tool_use", "id": f"c{number}", "name": name, "input": arguments}
    answer = {"type": "tool_result", "tool_use_id": f"c{number}", "content": as_text(result)}
    return [
        {"role": "assistant", "content": [*thinking, call]},
        {"role": "user", "content": [answer]},
    ]


def converse(number, name, arguments, result):
    call = {"toolUseId": f"c{number}", "name": name, "input": arguments}
    content = [{"text": result} if isinstance(result, str) else {"json": result}]
    return [
        {"role": "assistant", "content": [{"toolUse": call}]},
        {
            "role": "user",
            "content": [{"toolResult": {"toolUseId": f"c{number}", "content": content}}],
        },
    ]


def responses(number, name, arguments, result):
    call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    answer = {"type": "function_call_output", "output": as_text(result)}
    return [{**item, "call_id": f"c{number}"} for item in (call, answer)]


def chat_text(number, name, arguments, result):
    return chat(number, name, arguments, as_text(result))


def chat_blocks(number, name, arguments, result):
    blocks = [{"type": "text", "text": text} for text in ("Done in 0.2 s.", as_text(result))]
    return chat(number, name, arguments, blocks)


class Converse(Format):
    def request(self, history):
        return {"messages": history, "toolConfig": {"tools": self.tools}}


CHAT = Format(chat_text, "messages", CHAT_TOOLS)
ANTHROPIC = Format(anthropic, "messages", [{"name": "list_probes", "input_schema": {}}])
RESPONSES = Format(responses, "input", [{"type": "function", **FUNCTION}])
CONVERSE = Converse(converse, "messages", [{"toolSpec": {"name": "list_probes"}}])
ALL_FORMATS = {
    "chat": CHAT,
    "chat, blocks": Format(chat_blocks, "messages", CHAT_TOOLS),
    "anthropic": ANTHROPIC,
    "responses": RESPONSES,
    "converse": CONVERSE,
    **FORMATS,
}


def rows(number, count=20):
    return {"rows": [{"id": f"k{number}x{n}z", "note": note(number + n, 8)} for n in range(count)]}


def run(wire, count, first=0):
    steps = (wire.step(n, "list_probes", {}, rows(n)) for n in range(first, first + count))
    return [item for step in steps for item in step]


def pieces(body):
    """The texts of each result."""
    return [[as_text(slot.value) for slot in r.slots] for step in find_steps(body) for r in step]


def texts(body):
    return ["\n".join(of_result) for of_result in pieces(body)]


def tokens(body):
    return sum(count_tokens(text) for of_result in pieces(body) for text in of_result)


def kinds(trimmed):
    return [notice.kind for notice in trimmed.notices if notice.kind != "trimmed"]


def random_result(rng, number):
    """A tool's name, its result, and a value that stands only there."""
    count = rng.choice([1, 3, 12, 30, 60])
    if rng.random() < 0.6:
        return "list_probes", rows(number, count), f"k{number}x{rng.randrange(count)}z"
    text = "".join(f"k{number}x{n}z = {note(n + number, 6)!r}\n" for n in range(count))
    return rng.choice(["read_file", "logs"]), text, f"k{number}x{rng.randrange(count)}z"


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_the_budget_holds_and_every_aged_value_can_be_read_back(name):
    wire, rng = ALL_FORMATS[name], random.Random(name)
    policy = replace(
        POLICY, budget=rng.choice([700, 8000]), history_budget=rng.choice([3000, 5000])
    )
    unbounded = replace(policy, history_budget=None)
    history, values, before, moves = [], [], [], 0
    for number in range(40):
        tool, result, value = random_result(rng, number)
        history += wire.step(number, tool, {}, result)
        values.append(value)
        body = wire.request(history)
        trimmed = trim_request(body, policy)
        assert (tokens(trimmed.body) <= policy.history_budget, kinds(trimmed)) == (True, [])
        assert json.loads(trim_request(json.dumps(body).encode(), policy).body) == trimmed.body
        now = texts(trimmed.body)
        assert now[-1] == texts(trim_request(body, unbounded).body)[-1]
        assert all(len(new) <= len(old) for old, new in zip(before, now, strict=False))
        before, moves = now, moves + (now[:-1] != before)
    assert 1 < moves < 15
    # Another replica, with nothing cached.
    assert trim_request(body, replace(policy, cache_size=0)).body == trimmed.body

    lost = [(value, text) for value, text in zip(values, now, strict=True) if value not in text]
    assert len(lost) > 15
    for value, text in lost:
        arguments = {"ref": re.findall(r"with ref (\w+)", text)[-1], "query": value}
        asked = history + wire.step(99, "read_back", arguments, "No such tool.")
        assert value in texts(trim_request(wire.request(asked), policy).body)[-1]


def test_the_oldest_are_lines_the_next_are_short_and_the_newest_are_whole():
    body = CHAT.request(run(CHAT, 40))
    trimmed = trim_request(body, POLICY)
    stages = "".join(
        "w" if new == old else "l" if LINE.fullmatch(new) else "s"
        for old, new in zip(texts(body), texts(trimmed.body), strict=True)
    )
    assert re.fullmatch("l{20,}s{2,}w{2,}", stages)
    assert [notice.index for notice in trimmed.notices] == list(range(stages.index("w")))
    first = trimmed.notices[0]
    assert (first.kind, first.limit, first.limit_value) == ("trimmed", "history_budget", 4000)
    assert (first.bytes_before, first.bytes_after) == (
        len(texts(body)[0]),
        len(texts(trimmed.body)[0]),
    )


@pytest.mark.parametrize(("unit", "size"), [("bytes", lambda t: len(t.encode())), ("chars", len)])
def test_the_budget_is_in_the_policys_unit(unit, size):
    history = [item for n in range(40) for item in CHAT.step(n, "logs", {}, f"{n} é ü\n" * 200)]
    body = trim_request(
        CHAT.request(history), replace(POLICY, unit=unit, history_budget=12_000)
    ).body
    assert 6000 < sum(map(size, texts(body))) <= 12_000


def test_a_history_within_its_budget_is_left_alone():
    body = {"messages": run(CHAT, 5)}
    assert trim_request(body, Policy(history_budget=tokens(body))).body is body
    assert trim_request(body, Policy(history_budget=tokens(body) - 1)).body != body


def test_a_result_ages_only_once_the_model_has_seen_it():
    history = CHAT.step(1, "list_probes", {}, rows(1, 300))
    unseen = trim_request(CHAT.request(history), POLICY)
    assert (unseen.body["messages"], kinds(unseen)) == (history, ["over_history"])
    history += [{"role": "assistant", "content": "Seen."}, {"role": "user", "content": "And?"}]
    seen = trim_request(CHAT.request(history), POLICY)
    assert (tokens(seen.body) <= 4000, kinds(seen)) == (True, [])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("AskUserQuestion", {}),
        ("human", {}),
        ("skill", {}),
        ("activate_skill", {}),
        ("ExitPlanMode", {}),
        ("write_todos", {}),
        ("read_file", {"path": "skills/pdf/SKILL.md"}),
        ("exec_command", {"cmd": "cat AGENTS.md"}),
        ("Read", {"file_path": "/r/CLAUDE.local.md"}),
        ("Read", {"file_path": "/r/AGENTS.override.md"}),
        ("Read", {"file_path": "C:\\r\\.claude\\rules\\style.md"}),
        ("read_file", {"path": ".github/copilot-instructions.md"}),
        ("read_file", {"path": ".cursorrules"}),
        ("call_tool", {"name": "ask_user", "arguments": {}}),
        ("handbook", {}),
    ],
)
def test_a_persons_words_skills_and_plans_never_age(tool, arguments):
    words = note(1, 400)
    history = CHAT.step(0, tool, arguments, words) + run(CHAT, 30, first=1)
    policy = replace(POLICY, tools={"handbook": {"verbatim": True}})
    body = trim_request(CHAT.request(history), policy).body
    assert (texts(body)[0], tokens(body) <= 4000) == (words, True)


@pytest.mark.parametrize("name", ["chat", "chat, blocks", "anthropic", "responses", "gemini cli"])
@pytest.mark.parametrize(
    ("opening", "lasts"),
    [
        ("The user doesn't want to proceed with this tool use. The user said:\n", True),
        ("Permission for this tool use was denied. The user said:\n", True),
        ("Error: The user rejected permission to use this specific tool call: ", True),
        ("The user denied this operation and provided the following feedback:\n", True),
        ("[Operation Cancelled] Reason: ", True),
        ("Wrote a.py. User modified the `content` to be: ", True),
        ("exec command rejected by user: ", True),
        ("12:00:01 user denied at the gate\n", False),
        ("Minutes\nThe user said: ", False),
    ],
)
def test_a_persons_words_inside_a_result_never_age(name, opening, lasts):
    wire, text = ALL_FORMATS[name], opening + note(1, 300)
    step = wire.step(0, "Edit", {}, {"error": text} if name == "gemini cli" else text)
    body = wire.request(step + run(wire, 30, first=1))
    after = trim_request(body, POLICY).body
    assert (texts(after)[0] == texts(body)[0], tokens(after) <= 4000) == (lasts, True)


def test_what_a_person_said_while_a_tool_ran_never_ages():
    text = f"{note(1, 300)}\n\nThe user provided this:\n<feedback>\nNot bay 7.\n</feedback>"
    body = CHAT.request(CHAT.step(0, "run", {}, text) + run(CHAT, 30, first=1))
    assert texts(trim_request(body, POLICY).body)[0] == text


@pytest.mark.parametrize(("error", "key"), [("No such bay.", "error"), (None, "…"), ("", "…")])
def test_an_old_failure_of_geminis_is_still_a_failure(error, key):
    wire = FORMATS["gemini cli"]
    history = wire.step(0, "run", {}, {"error": error, "log": note(1, 300)}) + run(wire, 30, 1)
    aged = json.loads(texts(trim_request(wire.request(history), POLICY).body)[0])
    assert (list(aged), bool(LINE.fullmatch(aged[key]))) == ([key], True)


def test_a_page_that_opens_as_a_refusal_keeps_its_budget():
    body = CHAT.request(CHAT.step(0, "fetch", {}, "The user said:\n" + note(1, 2000)))
    assert tokens(trim_request(body, replace(POLICY, budget=300)).body) <= 300


@pytest.mark.parametrize("tool", ["read_file", "Agent"])
def test_files_and_reports_age_and_keep_their_lines(tool):
    history, seen = CHAT.step(0, tool, {"path": "a.py"}, source_file(60)), set()
    for number in range(1, 30):
        history += CHAT.step(number, "list_probes", {}, rows(number, 45))
        seen.add(texts(trim_request(CHAT.request(history), POLICY).body)[0])
    line, short, whole = sorted(seen, key=len)
    assert (whole, bool(LINE.fullmatch(line))) == (source_file(60), True)
    assert set(short.splitlines()) & set(whole.splitlines())


@pytest.mark.parametrize("as_json", [False, True])
def test_what_a_client_appended_outlasts_its_result(as_json):
    typed = "\n\n<system-reminder>\nThe user says: never touch bay 7.\n</system-reminder>"
    wire = FORMATS["gemini cli"] if as_json else CHAT
    text = json.dumps(rows(0, 40)) + typed
    history, seen = wire.step(0, "list_probes", {}, {"output": text} if as_json else text), set()
    for number in range(1, 30):
        history += run(wire, 1, first=number)
        first = texts(trim_request(wire.request(history), POLICY).body)[0]
        seen.add(json.loads(first)["output"] if as_json else first)
    assert all(form.endswith(typed) for form in seen)
    assert LINE.fullmatch(min(seen, key=len).removesuffix(typed))


def test_a_budget_that_cannot_be_met_is_told_of_and_still_moves_seldom():
    history, sent = CHAT.step(0, "skill", {}, note(1, 4000)), []
    for number in range(1, 31):
        history += run(CHAT, 1, first=number)
        trimmed = trim_request(CHAT.request(history), POLICY)
        assert kinds(trimmed) == ["over_history"]
        sent.append(texts(trimmed.body))
    assert 2 < sum(now[:-1] != before for before, now in pairwise(sent)) < 8
    assert "history_budget 4000" in str(trimmed.notices[-1])


def signed(wire, block):
    """Put a block into the model's message of a step."""
    model, answer = run(wire, 1, first=500)
    return [{**model, "content": [block, *model["content"]]}, answer]


SIGNED_STEPS = {
    "anthropic": (ANTHROPIC, signed(ANTHROPIC, THINKING)),
    "redacted": (ANTHROPIC, signed(ANTHROPIC, {"type": "redacted_thinking", "data": "eA=="})),
    "converse": (
        CONVERSE,
        signed(
            CONVERSE, {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "eA"}}}
        ),
    ),
    "litellm": (CHAT, [run(CHAT, 1)[0] | {"thinking_blocks": [THINKING]}, run(CHAT, 1)[1]]),
}


@pytest.mark.parametrize(("wire", "step"), SIGNED_STEPS.values(), ids=SIGNED_STEPS)
def test_nothing_before_signed_thinking_is_changed(wire, step):
    body = wire.request(step * 20)
    trimmed = trim_request(body, POLICY)
    assert texts(trimmed.body) == texts(body)
    assert kinds(trimmed) == ["signed_thinking", "over_history"]
    assert "signed thinking" in str(trimmed.notices[0])


@pytest.mark.parametrize("seed", range(12))
def test_thinking_always_follows_the_text_that_it_was_signed_for(seed):
    """So what had aged before a model first thought must stay aged."""
    rng, history, signed_for, aged = random.Random(seed), [], [], False
    settings = {"thinking": {"type": "adaptive"}} if seed % 3 == 0 else {}
    for number in range(45):
        body = ANTHROPIC.request(history) | settings
        whole, resumed = trim_request(body, POLICY), trim_request(json.dumps(body), POLICY)
        assert (json.loads(resumed.body), resumed.notices) == (whole.body, whole.notices)
        sent = whole.body["messages"]
        assert sent[: len(signed_for)] == signed_for
        aged |= sent != history
        thinking = [THINKING] if rng.random() < 0.08 else []
        signed_for = sent if thinking else signed_for
        if rng.random() < 0.25:
            reply = {"role": "assistant", "content": [*thinking, {"type": "text", "text": "So."}]}
            history = [*history, reply, {"role": "user", "content": "Go on."}]
        else:
            result = rows(number, rng.choice([20, 40, 260]))
            history = history + anthropic(number, "list_probes", {}, result, thinking)
    assert aged


@pytest.mark.parametrize(
    ("wire", "settings", "ages"),
    [
        (ANTHROPIC, {"model": "claude-x", "thinking": {"type": "adaptive"}}, False),
        (RESPONSES, {"model": "anthropic/claude-x", "reasoning": {"effort": "low"}}, False),
        (ANTHROPIC, {"model": "claude-x", "thinking": {"type": "disabled"}}, True),
        (RESPONSES, {"model": "gpt-x", "reasoning": {"effort": "low"}}, True),
    ],
)
def test_a_client_may_have_dropped_the_thinking_that_its_request_asks_for(wire, settings, ages):
    body = wire.request(run(wire, 20)) | settings
    assert (texts(trim_request(body, POLICY).body) != texts(body)) == ages


def test_a_turn_reads_old_results_only_when_the_boundary_moves(monkeypatch):
    told, add_result = [], Transcript.add_result
    monkeypatch.setattr(Transcript, "add_result", lambda *args: told.append(add_result(*args)))
    policy, history, before = replace(POLICY, history_budget=8000), run(CHAT, 20), None
    for number in range(20, 60):
        history += run(CHAT, 1, first=number)
        told.clear()
        now = json.loads(trim_request(json.dumps(CHAT.request(history)), policy).body)["messages"]
        assert (len(told) < number) == (now[:-2] == before)
        before = now


def test_short_messages_alone_can_take_a_history_past_its_budget():
    """After one long result, such turns are repeated from the last without being read."""
    policy = replace(POLICY, budget=2000, history_budget=9000)
    history = CHAT.step(0, "list_probes", {}, rows(0, 300))
    for number in range(1, 70):
        history += run(CHAT, 1, first=number)
        body = CHAT.request(history)
        whole, resumed = trim_request(body, policy), trim_request(json.dumps(body), policy)
        assert (json.loads(resumed.body), resumed.notices) == (whole.body, whole.notices)
    assert LINE.fullmatch(texts(whole.body)[0])


def test_each_conversation_of_a_batch_has_the_whole_budget():
    one = {"messages": run(ANTHROPIC, 20)}
    policy = Policy(history_budget=4000)
    alone, both = (
        trim_request(one, policy),
        trim_request({"requests": [{"params": one}] * 2}, policy),
    )
    assert both.body["requests"] == [{"params": alone.body}] * 2
    assert both.notices[len(alone.notices)].index == 20


def test_a_store_keeps_first_forms_and_a_dry_run_changes_nothing(tmp_path):
    body, policy = CHAT.request(run(CHAT, 30)), replace(POLICY, budget=300)
    expected = trim_request(body, policy)
    stored = replace(policy, store=f"sqlite:///{tmp_path}/forms.db?timeout=30")
    assert trim_request(body, stored) == expected
    assert "an old result" not in str(trim_request(body, replace(stored, history_budget=None)).body)
    dry = trim_request(body, policy, dry_run=True)
    assert (dry.body is body, dry.notices) == (True, expected.notices)


def test_an_error_leaves_a_result_as_it_was_sent(monkeypatch):
    monkeypatch.setattr(Forms, "line", lambda *_: 1 / 0)
    body = CHAT.request(run(CHAT, 20))
    trimmed = trim_request(body, replace(POLICY, cache_size=0))
    assert texts(trimmed.body) == texts(body)
    assert (trimmed.notices[0].kind, trimmed.notices[0].error) == ("failed", "ZeroDivisionError")


def test_the_setting_is_checked_and_read_from_a_file(tmp_path):
    (tmp_path / "p.toml").write_text("history_budget = 30000")
    assert Policy.from_toml(tmp_path / "p.toml") == Policy(history_budget=30_000)
    with pytest.raises(ValueError, match="history_budget must be at least 1"):
        Policy(history_budget=0)
    with pytest.raises(TypeError, match="history_budget"):
        Policy(history_budget="30k")
