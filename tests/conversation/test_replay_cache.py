"""The cache saves work on a replay, and can change nothing else."""

import dataclasses
import gc
import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from snugjson import Policy, trim_request
from snugjson._policy import share_cache
from snugjson._results import step_fitter

from ..core.processes import output_of
from .histories import Step, Use, conversation, listing, note, one_call, records
from .sdk_bodies import CHAT, CONVERSE, GEMINI, every_format


def counting_policy(**settings):
    counted = []
    return Policy(900, tokenizer=lambda text: counted.append(1) or len(text), **settings), counted


@every_format
def test_a_replay_does_no_compacting(wire):
    body = wire.body(conversation(3, parallel=2))
    policy, counted = counting_policy(batch_ceiling="1KB")
    cold = trim_request(body, policy)
    assert counted
    counted.clear()
    assert trim_request(body, policy) == cold
    assert not counted


def test_it_can_be_switched_off():
    body = CHAT.body(conversation(1))
    policy, counted = counting_policy(cache_size=0)
    trim_request(body, policy)
    counted.clear()
    trim_request(body, policy)
    assert counted


def test_it_never_answers_for_a_result_that_differs_in_one_character():
    policy, text = Policy(300), listing()
    start = text.index("sample-41") + 22
    seen = set()
    for at in range(start, start + 60):
        body = CHAT.body(one_call(f"{text[:at]}X{text[at + 1 :]}", arguments={"q": "sample-41"}))
        request = trim_request(body, policy)
        assert request == trim_request(body, Policy(300, cache_size=0))
        seen.add(request.body)
    assert len(seen) == 60


def test_it_never_answers_for_another_call_or_kind():
    settings = {"budget": 300, "tools": {"wide": {"budget": 600}, "lean": {"drop": ["name"]}}}
    policy, output = Policy(**settings), {"items": records()}
    minified = json.dumps(output, separators=(",", ":"))
    calls = [("search", {"q": f"sample-{n}"}) for n in (23, 41)]
    calls += [(name, {}) for name in ("search", "wide", "lean", "read_file")]
    for name, arguments in calls:
        for result in (output, minified):
            body = json.loads(CONVERSE.body(one_call(result, name, arguments)))
            assert trim_request(body, policy) == trim_request(body, Policy(**settings))


def test_changing_a_trimmed_body_does_not_reach_the_cache():
    policy, body = Policy(300), json.loads(GEMINI.body(one_call({"items": records()})))
    first = trim_request(body, policy).body
    expected = json.dumps(first)
    first["contents"][-1]["parts"][0]["functionResponse"]["response"]["items"].clear()
    assert json.dumps(trim_request(body, policy).body) == expected


@pytest.mark.one_backend
def test_its_memory_is_bounded():
    template = CHAT.body(one_call("NUMBER é " + note(1, 3000)))

    def memory_kept(cache_size):
        policy = Policy(2000, cache_size=cache_size)
        trim_request(template, policy)
        tracemalloc.start()
        try:
            for number in range(40):
                trim_request(template.replace(b"NUMBER", b"%d" % number), policy)
            gc.collect()
            return tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()

    besides = memory_kept(0)
    assert memory_kept("128KB") - besides <= 128 * 1024 < memory_kept("64MB") - besides


def test_threads_that_share_a_small_cache_get_the_right_answers():
    uses = [Use("c", "search", {"q": f"sample-{n}"}, listing()) for n in range(8)]
    bodies = [CHAT.body([Step([use], "go")]) for use in uses]
    expected = [trim_request(body, Policy(200)) for body in bodies]
    policy = Policy(200, cache_size="6KB")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda body: trim_request(body, policy), bodies * 8)) == expected * 8


def spy_on(monkeypatch, name):
    """Return a list that grows with each call of one of the step fitter's functions."""
    calls, function = [], getattr(step_fitter, name)
    monkeypatch.setattr(step_fitter, name, lambda *args: calls.append(1) or function(*args))
    return calls


def hits_in_turns(monkeypatch, texts, cache_size):
    """Send each text in turn three times, and count the hits of the last round."""
    policy, fitted = Policy(2000, unit="chars", cache_size=cache_size), spy_on(monkeypatch, "fit")
    for _ in range(3):
        fitted.clear()
        for text in texts:
            trim_request({"messages": [{"role": "tool", "content": text}]}, policy)
    return len(texts) - len(fitted)


@pytest.mark.one_backend
def test_it_still_helps_past_its_size(monkeypatch):
    texts = [note(n, 900) for n in range(40)]
    assert 15 < hits_in_turns(monkeypatch, texts, "100KB") < 40


@pytest.mark.one_backend
def test_emoji_take_no_extra_room_and_originals_none(monkeypatch):
    texts = ["🦉 " + note(n, 3000) for n in range(30)]
    assert hits_in_turns(monkeypatch, texts, "100KB") == 30


@pytest.mark.one_backend
def test_it_never_answers_for_another_question():
    policy = Policy(300)
    for number in (23, 41):
        body = CHAT.body([Step([Use("c", "search", {}, listing())], f"Show sample-{number}.")])
        assert note(number) in CHAT.results(trim_request(body, policy).body)[0]
        deaf = dataclasses.replace(policy, use_question=False)
        assert note(number) not in CHAT.results(trim_request(body, deaf).body)[0]


@pytest.mark.one_backend
@pytest.mark.parametrize(
    "variant",
    [
        lambda base, **settings: dataclasses.replace(base, **settings),
        lambda _, **settings: share_cache(Policy(**settings)),
    ],
    ids=["replaced", "chosen for a request"],
)
def test_variants_made_anew_share_it_and_keep_their_own_forms(monkeypatch, variant):
    base, body = Policy(), CHAT.body(conversation(1))
    variants = [
        {"budget": 200},
        {"budget": 300},
        {"budget": 300, "hint": "Ask again."},
        {"budget": 300, "tokenizer": len},
        {"budget": 300, "tokenizer": lambda text: len(text) // 2},
        {"tools": {"search": {"budget": 100}}},
    ]
    expected = [trim_request(body, Policy(**settings)) for settings in variants]
    assert [trim_request(body, variant(base, **settings)) for settings in variants] == expected
    fitted = spy_on(monkeypatch, "fit")
    assert [trim_request(body, variant(base, **settings)) for settings in variants] == expected
    assert not fitted


@pytest.mark.one_backend
@pytest.mark.parametrize("reader", ["parse_arguments", "query_for", "call_prints"])
def test_results_that_share_a_call_read_it_once(monkeypatch, reader):
    messages = CHAT.items(one_call(listing(9), arguments={"q": note(1, 200)}))
    messages += [messages[-1], {"role": "assistant", "content": None}] * 20
    reads = spy_on(monkeypatch, reader)
    assert len(trim_request({"messages": messages}, Policy(50)).notices) == 21
    assert len(reads) == 1


@pytest.mark.one_backend
@pytest.mark.parametrize("lock", ["_policy.replay import _writing", "_fork import importing"])
def test_a_fork_while_another_thread_holds_a_lock_leaves_the_child_working(lock):
    script = f"""
import os, signal, threading, time
from snugjson import Policy, trim_request
from snugjson.{lock} as lock

def hold():
    with lock:
        held.set()
        time.sleep(0.2)

held = threading.Event()
threading.Thread(target=hold).start()
held.wait()
if not (child := os.fork()):
    signal.alarm(20)
    with lock:
        trim_request({{"messages": [{{"role": "tool", "content": "flint " * 99}}]}}, Policy(20))
    os._exit(0)
print(os.waitpid(child, 0)[1])
"""
    assert output_of(script) == "0"
