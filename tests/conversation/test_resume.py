"""A turn reads only what is new in it, and gives the same bytes as if it had read all."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor, wait
from copy import deepcopy
from itertools import count

import pytest

from snugjson import Policy, compact_json, trim_request
from snugjson._formats.lanes import lane_for
from snugjson._request import begin
from snugjson._request.raw import RawBody
from snugjson._results.read_back import placeholder
from snugjson._wire.transcript import Transcript

from .histories import Step, Use, conversation, listing, note, one_call, records, source_file
from .sdk_bodies import ANTHROPIC, CHAT, GEMINI, every_format
from .test_read_back import with_tool
from .test_store import Memory

MARK = {"type": "ephemeral"}
TABLE = "id,note\n" + "".join(f"{n},{note(n, 3)}\n" for n in range(60))
QUESTIONS = [None, None, None, "Show sample-11.", "Which is flint?", "yes, do it", note(7, 300)]
SETTINGS = [
    {},
    {"read_back": "off"},
    {"read_back": "gateway"},
    {"read_back": "client", "batch_ceiling": "1KB"},
    {"read_back": "gateway", "batch_ceiling": "2KB", "budget": 900},
    {"read_back": "gateway", "store": Memory},
    {"read_back": "gateway", "history_budget": 1500},
    {"read_back": "gateway", "history_budget": 600, "store": Memory},
    {"read_back": "gateway", "cache_size": "24KB"},
]


def as_sent(wire, items):
    """Gemini's SDK spells its keys anew. A history that skips it may be what no SDK would send."""
    text = json.dumps(items, default=lambda _: "signature")
    return json.loads(text.replace("function_response", "functionResponse"))


class Client:
    """Keeps conversations that grow, branch, and are edited and compacted."""

    def __init__(self, wire, seed):
        self.wire, self.rng, self.ids = wire, random.Random(seed), count()
        self.request = with_tool(wire, wire.items(one_call("ok")))
        self.histories = [[]]
        self.read_back_rate = self.rng.choice([0, 0.2])
        self.refs = ["0" * 12]

    def use(self):
        rng = self.rng
        call_id = rng.choice([f"call_Xk3f9QmB{next(self.ids)}"] * 4 + ["c1", ""])
        if rng.random() < self.read_back_rate:
            arguments = {"ref": rng.choice(self.refs[-3:]), "offset": rng.randrange(20)}
            return Use(call_id, "read_back", arguments, rng.choice(["No.", placeholder(arguments)]))
        outputs = [note(1, 50), listing(12), {"items": records(14)}, TABLE, source_file(20)]
        outputs += ["ok"] * 7
        return Use(call_id, rng.choice(["search", "fetch", "read_file"]), {}, rng.choice(outputs))

    def step(self):
        uses = [self.use() for _ in range(self.rng.choice([1, 1, 1, 2, 3]))]
        items = as_sent(self.wire, self.wire.items([Step(uses, self.rng.choice(QUESTIONS))]))
        if self.wire is CHAT and self.rng.random() < 0.3:
            said = f"Now sample-{self.rng.randrange(12)}?"
            items.insert(self.rng.choice([0, len(items)]), {"role": "assistant", "content": said})
        return items

    def next_body(self):
        rng, history = self.rng, self.rng.choice(self.histories[-2:])
        at = rng.randrange(len(history) + 1)
        match rng.choices(range(8), [14, 2, 2, 1, 1, 2, 1, 1])[0]:
            case 0:
                history += self.step()
            case 1:
                history = history[: max(at, len(history) - 4)] + self.step()
                self.histories.append(history)
            case 2:  # One word changes, and no length.
                edited = json.dumps(history[at : at + 1]).replace("flint", "chalk", 1)
                history[at : at + 1] = json.loads(edited)
            case 3:
                del history[:at]
            case 4:  # Its call is far back, or there is none.
                history += deepcopy(history[at : at + 1])
            case 5:  # One more result for the last step.
                history += self.step()[-1:]
            case 6:
                self.request["system"] = note(at, at)
        marked = deepcopy(history)
        for item in marked[-rng.randrange(1, 4) :]:
            item["cache_control"] = MARK
        sent = marked if self.wire is ANTHROPIC else history
        head = {"id": note(at, 2) if rng.random() < 0.1 else note(1, 800)}
        return json.dumps(
            {**head, self.wire.history_key: None, **self.request} | {self.wire.history_key: sent}
        )


@pytest.mark.one_backend
@every_format
@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_the_bytes_are_the_same_with_the_caches_on_and_off(wire, seed):
    check_conversations(wire, seed, turns=30)


def test_the_fallback_resumes_to_the_same_bytes_too():
    check_conversations(ANTHROPIC, 2, turns=12)
    check_conversations(GEMINI, 3, turns=12)


def check_conversations(wire, seed, turns):
    def policy(**more):
        settings = {"budget": 450, **SETTINGS[seed % len(SETTINGS)], **more}
        return Policy(**settings | {"store": Memory() if "store" in settings else None})

    client, cached = Client(wire, f"{wire.step.__name__} {seed}"), policy()
    uncached, for_values = policy(cache_size=0), policy(cache_size=0)
    for _ in range(turns):
        body = client.next_body()
        dry_run = client.rng.random() < 0.05
        trimmed = trim_request(body, cached, dry_run=dry_run)
        assert trimmed == trim_request(body, uncached, dry_run=dry_run)
        # A dict is always read from its start, with no shortcut by sizes.
        whole = trim_request(json.loads(body), for_values, dry_run=dry_run)
        assert (json.loads(trimmed.body), trimmed.notices) == (whole.body, whole.notices)
        client.refs += re.findall(r"with ref (\w+)", trimmed.body)[-1:]


@pytest.fixture
def results_read(monkeypatch):
    """Grows with each result that a transcript is told of."""
    told, add_result = [], Transcript.add_result
    monkeypatch.setattr(Transcript, "add_result", lambda *args: told.append(add_result(*args)))
    return told


@pytest.mark.one_backend
@every_format
@pytest.mark.parametrize("settings", SETTINGS[:-3], ids=str)
def test_a_turn_reads_only_its_own_results(wire, settings, results_read):
    policy = Policy(**{"budget": 300, **settings, "store": settings.get("store") and Memory()})
    steps = conversation(4, steps=3, output=listing(40))
    for length in range(1, len(steps) + 1):
        results_read.clear()
        trimmed = trim_request(json.dumps(with_tool(wire, wire.items(steps[:length]))), policy)
        assert len(trimmed.notices) == length
        # Once to see that it is long, and once to cut it.
        assert len(results_read) <= 2


@pytest.mark.one_backend
def test_cache_marks_that_move_cost_only_the_steps_that_had_them(results_read):
    policy, steps = Policy(300), conversation(1, steps=20)
    for length in range(1, len(steps) + 1):
        messages = ANTHROPIC.items(steps[:length])
        for message in messages[2::2][-2:]:
            message["content"][-1]["cache_control"] = MARK
        results_read.clear()
        body = {"system": f"It is turn {length}.", "messages": messages}
        assert len(trim_request(json.dumps(body), policy).notices) == length
        assert len(results_read) <= 6


@pytest.mark.one_backend
def test_the_turns_after_a_read_back_do_not_look_for_its_original_again(results_read):
    policy, steps = Policy(300, read_back="gateway"), conversation(1, steps=6)

    def send():
        results_read.clear()
        return trim_request(json.dumps(with_tool(CHAT, CHAT.items(steps))), policy).body

    ref = re.search(r"with ref (\w+)", send())[1]
    steps.append(Step([Use("r", "read_back", {"ref": ref, "ids": ["7041"]}, "No such tool.")]))
    assert note(41) in send()
    steps += one_call("ok")
    assert note(41) in send()
    assert len(results_read) == 1


@pytest.mark.one_backend
def test_a_history_that_ends_as_another_one_does_gets_nothing_of_it():
    policy = Policy(300)
    for secret in ("basalt", "gneiss"):
        body = CHAT.body(one_call(listing().replace("sample-0", secret)) + one_call("ok"))
        assert secret.encode() in trim_request(body, policy).body


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("steps", "settings", "expected"),
    [
        (conversation(2), {}, True),
        (conversation(30, output="ok"), {}, True),
        (conversation(9), {}, False),
        (one_call(TABLE), {}, False),
        (one_call("ok", "read_back"), {}, False),
        (one_call("ok"), {"store": Memory()}, False),
    ],
    ids=["json", "no cut", "many cuts", "a reader", "read-back", "a store"],
)
def test_it_is_known_before_the_work_whether_that_is_quick(steps, settings, expected):
    body, policy = CHAT.body(steps), Policy(300, **settings)
    pending = begin(body, policy)
    assert (pending.is_quick, pending.queues_for_reader) == (expected, False)
    pending.finish()
    assert begin(body, policy).is_quick


@pytest.mark.one_backend
def test_long_inputs_take_turns_at_the_readers_and_short_ones_pass():
    long = TABLE + TABLE.partition("\n")[2] * 40
    assert begin(CHAT.body(one_call(long)), Policy(300)).queues_for_reader
    with ThreadPoolExecutor(2) as pool:
        with lane_for(len(long)):
            waiting = pool.submit(compact_json, long, 300)
            assert pool.submit(compact_json, TABLE, 300).result(60) != TABLE
            assert not wait([waiting], 0.2).done
        assert waiting.result(60) == compact_json(long, 300)


def long_then_short(wire, more, **fields):
    steps = one_call(listing()) + conversation(1, steps=4 + more, output="ok")
    return json.dumps({**with_tool(wire, wire.items(steps)), **fields}).encode()


@every_format
@pytest.mark.parametrize("read_back", ["auto", "gateway"])
def test_a_turn_that_adds_only_short_messages_is_not_outlined(wire, read_back, monkeypatch):
    policy = Policy(900, read_back=read_back)
    bodies = [long_then_short(wire, more) for more in range(3)]
    expected = [trim_request(body, Policy(900, read_back=read_back)) for body in bodies]
    assert trim_request(bodies[0], policy) == expected[0]
    monkeypatch.delattr(RawBody, "only_history")
    assert [trim_request(body, policy) for body in bodies] == expected


@pytest.mark.parametrize(
    "change",
    [
        lambda body: body.replace(b"sample-41", b"sample-14"),
        lambda body: body.replace(b'"messages"', b'"messagez"'),
        lambda body: body.replace(b'"name": "search", "param', b'"name": "sought", "param'),
        lambda body: body.replace(b'}], "tools"', b'},], "tools"'),
        lambda body: body.replace(b'}], "tools"', b'}], "x": [{}], "tools"'),
        lambda body: body[:-1],
    ],
    ids=["a result", "the head", "the tools", "no JSON", "another field", "cut off"],
)
def test_a_request_that_only_resembles_the_last_is_read_for_itself(change):
    policy, body = Policy(900, read_back="gateway"), long_then_short(CHAT, 0)
    trim_request(body, policy)
    assert (changed := change(body)) != body
    assert trim_request(changed, policy) == trim_request(changed, Policy(900, read_back="gateway"))
