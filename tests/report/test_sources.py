"""The logs of LiteLLM, Claude Code and Codex read as the requests that they describe."""

import json

import pytest

from snugjson import count_tokens

from .recordings import bill_of, chat, code, lines, reply, stock, use, user

pytestmark = pytest.mark.one_backend

TEXT, OTHER = stock(), stock(first=500)
ANSWER = f"Take {code(0)} or {code(101)}."
ITEMS = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "go"}]},
    {"type": "function_call", "name": "stock", "arguments": "{}", "call_id": "c1"},
    {"type": "function_call_output", "call_id": "c1", "output": TEXT},
]
SAID = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": ANSWER}],
}
CHOICES = {"choices": [{"message": {"role": "assistant", "content": ANSWER, "tool_calls": None}}]}
# A token costs 1, whether it is read or written.
FLAT = ("--budgets", 300, "--price", 1e6, "--cache-read", 1, "--cache-write", 1)


def call(call_id):
    return {"type": "tool_use", "id": call_id, "name": "stock", "input": {}}


def result(call_id, text):
    return {"type": "tool_result", "tool_use_id": call_id, "content": text}


def summary(found):
    """Turns, results, used values, lost values, and bad lines."""
    total = found["total"]
    lost = total["budgets"][0]["values_lost"]
    return found["bill"]["turns"], total["results"], total["values_used"], lost, found["bad_lines"]


def payload(call_type, messages, response):
    return {
        "id": "chatcmpl-1",
        "call_type": call_type,
        "status": "success",
        "model": "example",
        "metadata": {"user_api_key_alias": code(0)},
        "messages": messages,
        "response": response,
        "model_parameters": {"stream": False},
    }


@pytest.mark.parametrize(
    "logged",
    [
        payload("acompletion", chat(user("go"), use(TEXT))["messages"], CHOICES),
        payload("aresponses", ITEMS, {"output": [SAID]}),
        payload(
            "anthropic_messages",
            chat(user("go"), reply([call("c1")]), user([result("c1", TEXT)]))["messages"],
            CHOICES,
        ),
    ],
    ids=lambda logged: logged["call_type"],
)
@pytest.mark.parametrize("indent", [None, 4])
def test_a_litellm_payload_gives_its_request_and_its_reply(report, logged, indent):
    assert summary(report.json(json.dumps(logged, indent=indent))) == (2, 1, 2, 1, [])


@pytest.mark.parametrize("messages", [user("redacted-by-litellm"), None, "{}"])
def test_a_litellm_payload_with_no_messages_says_so(report, messages):
    status, _, err = report.run(lines(payload("acompletion", messages, {})))
    assert status == 1
    assert "a LiteLLM payload that leaves out its messages: line 1" in err


def entry(uuid, parent, role, content, **message):
    return {
        "parentUuid": parent,
        "isSidechain": False,
        "sessionId": "s1",
        "type": role,
        "uuid": uuid,
        "message": {"role": role, "content": content, **message},
    }


USAGE = {"input_tokens": 3, "cache_creation_input_tokens": 900, "cache_read_input_tokens": 9000}
# Two calls in one reply. The first result is written before the second call, and neither is the
# parent of the other.
SESSION = [
    {"type": "file-history-snapshot", "messageId": "u1", "snapshot": {}},
    entry("u1", None, "user", "go"),
    entry("a1", "u1", "assistant", [call("c1")], id="m1", usage=USAGE),
    entry("r1", "a1", "user", [result("c1", TEXT)]) | {"toolUseResult": {"stdout": TEXT}},
    entry("a2", "a1", "assistant", [call("c2")], id="m1", usage=USAGE),
    entry("r2", "a2", "user", [result("c2", OTHER)]),
    {"type": "attachment", "uuid": "x1", "parentUuid": "r2", "sessionId": "s1"},
    entry("a3", "x1", "assistant", [{"type": "text", "text": ANSWER}], id="m2"),
    {"type": "some-later-kind", "sessionId": "s1"},
]


def test_claude_code_entries_are_gathered_into_messages(report):
    found = report.json(lines(*SESSION), *FLAT)
    assert summary(found) == (2, 2, 2, 1, [])
    added = 2 * count_tokens("stock") + count_tokens(TEXT) + count_tokens(OTHER)
    assert bill_of(found, None)["total"] == pytest.approx(9903 + (9903 + added))


@pytest.mark.parametrize(
    ("more", "turns"),
    [
        (SESSION, 2),
        ([entry("u2", "a3", "user", "left"), entry("u3", "a3", "user", "right")], 4),
        ([entry("e1", "a3", "assistant", f"Error {code(7)}", model="<synthetic>")], 2),
        ([entry("s1", None, "user", "Look around.") | {"isSidechain": True, "agentId": "b"}], 3),
        (
            [
                {"type": "system", "subtype": "compact_boundary", "uuid": "b", "parentUuid": None},
                entry("u2", "b", "user", "A summary."),
                entry("a4", "u2", "assistant", code(133), id="m3"),
            ],
            3,
        ),
    ],
    ids=["resumed", "rewound", "an error", "a sub-agent", "compacted"],
)
def test_claude_code_conversations_part_where_the_tree_does(report, more, turns):
    assert summary(report.json(lines(*SESSION, *more))) == (turns, 2, 2, 1, [])


def rollout(kind, **payload):
    return {"timestamp": "2026-01-02T03:04:05Z", "type": kind, "payload": payload}


def items(*all_of):
    return [rollout("response_item", **item) for item in all_of]


ROLLOUT = [
    rollout("session_meta", id="t1", base_instructions={"text": "Be brief."}),
    rollout("turn_context", model="example"),
    *items(*ITEMS[:2]),
    rollout("event_msg", type="token_count", info=None),
    rollout("event_msg", type="token_count", info={"last_token_usage": {"input_tokens": 7000}}),
    *items(ITEMS[2]),
    rollout("event_msg", type="agent_message", message=ANSWER),
    *items(SAID),
]


def test_a_codex_rollout_is_one_history(report):
    found = report.json(lines(*ROLLOUT), *FLAT)
    assert summary(found) == (2, 1, 2, 1, [])
    added = count_tokens("stock") + count_tokens(TEXT)
    assert bill_of(found, None)["total"] == pytest.approx(7000 + (7000 + added))


@pytest.mark.parametrize(
    "event",
    [
        rollout("compacted", message="A summary."),
        rollout("compacted", message="", replacement_history=ITEMS[:1]),
        rollout("event_msg", type="thread_rolled_back", num_turns=1),
        rollout("session_meta", id="t2"),
    ],
    ids=["summary", "replacement", "rolled back", "another session"],
)
def test_codex_forgets_what_an_event_takes_away(report, event):
    later = items(*user("And now?"), *reply(code(133)))
    assert summary(report.json(lines(*ROLLOUT, event, *later))) == (3, 1, 2, 1, [])


@pytest.mark.parametrize("records", [SESSION, ROLLOUT, [payload("aresponses", ITEMS, CHOICES)]])
def test_a_value_of_the_wrong_type_anywhere_raises_nothing(report, records):
    def spoiled(value):
        yield from (None, 7, [[]], {"a": {}})
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                for member in spoiled(value[key]):
                    copy = value.copy()
                    copy[key] = member
                    yield copy

    records = json.loads(json.dumps(records).replace(json.dumps(TEXT), '"ok"'))
    records = json.loads(json.dumps(records).replace(json.dumps(OTHER), '"ok"'))
    for variant in spoiled(records):
        assert report.run(json.dumps(variant), "--budgets", 8000)[0] in (0, 1)
