"""The cache saves work on a replay, and can change nothing else."""

import gc
import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

from snugjson import Policy, trim_request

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

    assert memory_kept("128KB") <= 128 * 1024 < memory_kept("64MB")


def test_threads_that_share_a_small_cache_get_the_right_answers():
    uses = [Use("c", "search", {"q": f"sample-{n}"}, listing()) for n in range(8)]
    bodies = [CHAT.body([Step([use], "go")]) for use in uses]
    expected = [trim_request(body, Policy(200)) for body in bodies]
    policy = Policy(200, cache_size="48KB")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda body: trim_request(body, policy), bodies * 8)) == expected * 8
