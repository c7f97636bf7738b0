"""With a store, the first form of a result stays. The Redis store is tested with the proxy."""

import dataclasses
import json
import pickle
import re
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from snugjson import Policy, trim_request
from snugjson._results.read_back import UNKNOWN_REF, placeholder

from ..core.processes import output_of
from .histories import Step, Use, as_text, conversation, listing, note, one_call
from .sdk_bodies import ANTHROPIC, CHAT, every_format
from .test_read_back import with_tool

# A store holds what either backend made.
pytestmark = pytest.mark.one_backend

BODY = CHAT.body(conversation(2, parallel=2))


class Memory:
    def __init__(self, records=()):
        self.records = dict(records)
        self.calls = 0

    def get(self, key):
        self.calls += 1
        return self.records.get(key)

    def put_if_absent(self, key, record):
        self.calls += 1
        return self.records.setdefault(key, record)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "forms.db"


@pytest.fixture
def url(file):
    # A busy test machine must not pass for a slow store.
    return f"sqlite:///{file}?timeout=60"


def fresh(budget, body=BODY):
    return trim_request(body, Policy(budget))


def assert_fresh_with_notice(policy, error):
    trimmed, expected = trim_request(BODY, policy), fresh(policy.budget)
    assert trimmed.body == expected.body
    assert trimmed.notices[1:] == expected.notices
    assert (trimmed.notices[0].kind, trimmed.notices[0].error) == ("store_failed", error)


@every_format
def test_a_new_policy_applies_only_to_new_steps(wire, url):
    steps = conversation(3, parallel=2)
    before, after = wire.body(steps[:2]), wire.body(steps)
    first = trim_request(before, Policy(400, store=url))
    assert first == fresh(400, before)
    later = trim_request(after, Policy(150, store=url))
    assert wire.results(later.body)[:4] == wire.results(first.body)
    assert wire.results(later.body)[4:] == wire.results(fresh(150, after).body)[4:]
    assert [notice.limit_value for notice in later.notices] == [400] * 4 + [150] * 2


def test_a_result_that_was_sent_whole_stays_whole_and_a_cut_one_cut(url):
    small, large = (CHAT.body(one_call(note(1, words))) for words in (100, 900))
    assert trim_request(small, Policy(8000, store=url)).body is small
    assert trim_request(small, Policy(20, store=url)).body is small
    assert trim_request(large, Policy(20, store=url)) == fresh(20, large)
    assert trim_request(large, Policy(80_000, store=url)) == fresh(20, large)


def test_what_shadow_mode_let_through_stays_whole(url):
    policy, steps = Policy(200, store=url), conversation(3)
    seen, grown = CHAT.body(steps[:2]), CHAT.body(steps)
    for _ in range(2):
        shadow = trim_request(seen, policy, dry_run=True)
        assert (shadow.body, shadow.notices) == (seen, fresh(200, seen).notices)
    for live in (policy, Policy(200, store=url)):
        results = CHAT.results(trim_request(grown, live).body)
        assert results == [listing(), listing(), CHAT.results(fresh(200, grown).body)[2]]


def test_a_form_outlives_its_question_and_the_way_it_is_encoded(url):
    step = Step(
        [Use("call_Xk3f9QmB2vLr", "search", {"a": "é", "b": 2}, listing() + " é")],
        "Show sample-41.",
    )
    messages = ANTHROPIC.items([step])
    first = trim_request(json.dumps({"messages": messages}), Policy(300, store=url)).body
    messages[1]["content"][-1]["input"] = {"b": 2, "a": "é"}
    kept = {"messages": messages[1:]}
    later = trim_request(kept, Policy(300, store=url)).body
    assert later["messages"][-1] == json.loads(first)["messages"][-1]
    assert later != fresh(300, kept).body


def with_tools(wire, steps):
    return json.dumps(with_tool(wire, wire.items(steps)))


def read_back_of(short, call_id, mode="gateway"):
    arguments = {"ref": re.search(r"ref (\w+)", as_text(short))[1], "offset": 31}
    answer = placeholder(arguments) if mode == "client" else "No such tool."
    return Step([Use(call_id, "read_back", arguments, answer)])


@pytest.mark.parametrize("mode", ["client", "gateway"])
@every_format
def test_a_page_of_read_back_outlives_a_new_budget_and_its_original(wire, mode, url):
    first, second = (Policy(budget, read_back=mode, store=url) for budget in (300, 900))
    steps = one_call(listing())
    (short,) = wire.results(trim_request(with_tools(wire, steps), first).body)
    steps.append(read_back_of(short, "toolu_01Xk3f9QmB2vLr", mode))

    # The page comes from the original, even for a policy that finds the short form in the store.
    sent = wire.results(trim_request(with_tools(wire, steps), second).body)
    assert sent[0] == short
    assert note(33) in as_text(sent[1])
    assert wire.results(trim_request(with_tools(wire, steps), first).body) == sent
    compacted = trim_request(with_tools(wire, [steps[1]._replace(question="Go on.")]), first)
    assert (wire.results(compacted.body), compacted.notices) == (sent[1:], [])


COMMON_IDS = ["", "c1", "call_0", "toolu_01", "functions.search:12", "call_1712345678", "toolCall1"]


@pytest.mark.parametrize("call_id", COMMON_IDS)
def test_without_an_id_of_its_own_a_conversation_gets_no_other_ones_form(call_id, url):
    policy = Policy(300, store=url)
    for question in ("Show sample-41.", "Show sample-23.", None):
        body = CHAT.body([Step([Use(call_id, "search", {}, listing())], question)])
        assert trim_request(body, policy) == fresh(300, body)
        assert trim_request(body, Policy(90, store=url)) == fresh(300, body)


@pytest.mark.parametrize(
    "call_id",
    ["call_Xk3f9QmB2vLr", "chatcmpl-tool-9f2c4e1ab7", "D681PevKs", "search-1712345678-a3f9c2e1"],
)
def test_an_id_that_was_drawn_at_random_finds_its_form_under_any_question(call_id, url):
    first, second = (
        trim_request(
            CHAT.body([Step([Use(call_id, "search", {}, listing())], question)]),
            Policy(300, store=url),
        ).body
        for question in ("Show sample-41.", "Show sample-23.")
    )
    assert CHAT.results(first) == CHAT.results(second)


@pytest.mark.parametrize("call_id", ["", "call_1"])
def test_a_page_goes_only_to_a_conversation_that_holds_its_original(call_id):
    store = Memory()

    def last(steps):
        policy = Policy(300, read_back="gateway", store=store)
        return CHAT.results(trim_request(with_tools(CHAT, steps), policy).body)[-1]

    fetch = one_call(listing())
    ask = read_back_of(last(fetch), call_id)._replace(question="Read on.")
    assert last([ask]) == UNKNOWN_REF
    assert len(store.records) == 1
    assert note(33) in last([*fetch, ask])
    assert last([ask]) == UNKNOWN_REF


def test_of_policies_that_race_one_wins_for_all(url):
    start = threading.Barrier(6)

    def send(budget):
        start.wait()
        return trim_request(BODY, Policy(budget, store=url))

    with ThreadPoolExecutor(6) as pool:
        first, *others = pool.map(send, range(100, 700, 100))
    assert others == [first] * 5
    assert {notice.kind for notice in first.notices} == {"trimmed"}


def test_forked_workers_share_a_file_that_their_parent_is_using(url):
    script = f"""
import itertools, os, signal, threading
from snugjson import Policy, trim_request

def sent(number, budget):
    result = {{"role": "tool", "tool_call_id": str(number), "content": "flint " * 300}}
    trimmed = trim_request({{"messages": [result]}}, Policy(budget, store={url!r}))
    assert [notice.kind for notice in trimmed.notices] == ["trimmed"], trimmed.notices
    return trimmed.notices[0].limit_value

def serve():
    for number in itertools.count(100):
        sent(number, 30)

sent("parent", 30)
threading.Thread(target=serve, daemon=True).start()
for number in range(12):
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit((sent("parent", 50), sent(number, 50)) != (30, 50))
    assert os.waitpid(child, 0)[1] == 0
    assert sent(number, 30) == 50
print("agreed", flush=True)
os._exit(0)
"""
    assert output_of(script) == "agreed"


def test_a_replay_does_not_reach_the_store():
    store = Memory()
    policy = Policy(200, store=store)
    first = trim_request(BODY, policy)
    calls = store.calls
    assert trim_request(BODY, policy) == first
    assert trim_request(BODY, dataclasses.replace(policy, budget=90)) == first
    assert store.calls == calls


def test_records_expire_unless_they_are_used(url, file, monkeypatch):
    clocks, days = (time.time, time.monotonic), [0]
    monkeypatch.setattr(time, "time", lambda: clocks[0]() + days[0] * 86400)
    monkeypatch.setattr(time, "monotonic", lambda: clocks[1]() + days[0] * 86400)
    policy, idle = Policy(200, store=url), CHAT.body(one_call(listing(50)))
    trim_request(idle, policy)
    trim_request(CHAT.body(one_call("forgotten")), policy)
    for days[0] in (0, 4, 8):
        trim_request(BODY, policy)
    assert trim_request(BODY, Policy(90, store=url)) == fresh(200)
    assert trim_request(idle, Policy(90, store=url)) == fresh(90, idle)
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("SELECT count(*) FROM snugjson_records").fetchone() == (3,)


def test_only_its_owner_can_read_the_file(url, file):
    trim_request(BODY, Policy(store=url))
    assert {path.stat().st_mode & 0o077 for path in file.parent.iterdir()} == {0}


def test_a_file_that_is_no_database_is_left_alone_until_it_is_removed(url, file):
    file.write_text("minutes of the meeting\n" * 99)
    policy = Policy(200, store=url)
    assert_fresh_with_notice(policy, "DatabaseError")
    assert file.read_text() == "minutes of the meeting\n" * 99
    file.unlink()
    assert trim_request(BODY, policy) == trim_request(BODY, Policy(90, store=url)) == fresh(200)


def test_a_missing_folder_fails_no_request(file):
    assert_fresh_with_notice(Policy(200, store=f"sqlite:///{file}/x"), "FileNotFoundError")


def test_a_locked_file_fails_no_request(url, file):
    trim_request(CHAT.body(one_call("ok")), Policy(store=url))
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        trimmed = trim_request(BODY, Policy(200, store=f"sqlite:///{file}?timeout=0.05"))
    assert (trimmed.body, trimmed.notices[0].kind) == (fresh(200).body, "store_failed")


def test_a_store_that_hangs_is_not_waited_for():
    store, over = Memory(), threading.Event()
    store.get = lambda key: over.wait()
    try:
        assert_fresh_with_notice(Policy(200, store=store), "TimeoutError")
    finally:
        over.set()


def test_a_full_store_still_gives_the_forms_that_it_has():
    def refuse(key, record):
        raise OSError("no space left for the secret")

    store = Memory()
    trim_request(BODY, Policy(300, store=store))
    store.put_if_absent = refuse
    trimmed = trim_request(BODY, Policy(200, store=store))
    assert trimmed.body == fresh(300).body
    assert str(trimmed.notices[0]) == "the store failed with OSError: some forms may be fresh"
    store.records.clear()
    assert_fresh_with_notice(Policy(200, store=store), "OSError")


@pytest.mark.parametrize(
    "damage",
    [
        lambda records: [record.replace(b"7000", b"7001") for record in records],
        lambda records: [record[:-9] for record in records],
        lambda records: [record.decode() for record in records],
        lambda records: records[::-1],
    ],
    ids=["altered", "cut off", "not bytes", "under another key"],
)
def test_a_damaged_record_is_never_sent(damage):
    store = Memory()
    trim_request(BODY, Policy(300, store=store))
    store.records = dict(zip(store.records, damage(list(store.records.values())), strict=True))
    assert_fresh_with_notice(Policy(200, store=store), "CorruptRecordError")


def test_a_result_whose_trimming_failed_is_not_recorded():
    store = Memory()
    failed = trim_request(BODY, Policy(200, tokenizer=lambda text: 1 // 0, store=store))
    assert {notice.kind for notice in failed.notices} == {"failed"}
    assert trim_request(BODY, Policy(200, store=store)) == fresh(200)


def test_the_key_and_the_record_are_frozen():
    """Stores hold these very bytes. To change either, raise the version in the key's prefix."""
    calls = [
        {"name": "list", "id": "call_Xk3f9QmB2vLr", "args": {"q": "é", "n": 2}},
        {"name": "ping"},
    ]
    results = [
        {"name": "list", "id": "call_Xk3f9QmB2vLr", "response": {"rocks": ["gneiß", 1.5] * 9}},
        {"name": "ping", "response": "ok"},
    ]
    body = {
        "contents": [
            {"role": "model", "parts": [{"functionCall": call} for call in calls]},
            {"role": "user", "parts": [{"functionResponse": result} for result in results]},
        ]
    }
    frozen = {
        "snugjson:1:ca54db7e68c8c420e5a95285671c70e81326d5b0493982deca5b3146b0509ec6": (
            b'0cf2ac8d52c79c33[{"bytes":[128,19],"limit":["budget",3],'
            b'"shorts":["{\\"\\u2026\\":\\"[Trimmed]\\"}"]},'
            b'{"bytes":[2,2],"limit":[null,null],"shorts":[null]}]'
        )
    }
    written = Memory()
    expected = trim_request(body, Policy(3, store=written))
    assert written.records == frozen
    assert trim_request(body, Policy(store=Memory(frozen))) == expected


def test_a_url_is_a_key_of_a_policy_file_and_survives_a_pickle(tmp_path, url):
    (tmp_path / "policy.toml").write_text(f"store = '{url}'")
    assert pickle.loads(pickle.dumps(Policy.from_toml(tmp_path / "policy.toml"))).store == url


@pytest.mark.parametrize(
    "store",
    [
        *("forms.db", "sqlite:///", "sqlite://forms.db", "postgres://me:secret@127.0.0.1", 5, {}),
        *("sqlite:///x?ttl=soon", "sqlite:///x?timeout=0", "sqlite:///x?mode=ro"),
        "sqlite:///:memory:",
        *("redis://me:secret/@127.0.0.1", "redis://127.0.0.1?ttl=-1", "redis://127.0.0.1?tll=9"),
    ],
)
def test_a_bad_store_is_refused_without_its_password(store):
    with pytest.raises((TypeError, ValueError), match="store") as refusal:
        Policy(store=store)
    assert "secret" not in str(refusal.value)


def test_a_password_is_not_in_the_repr():
    assert "secret" not in repr(Policy(store="redis://me:secret@127.0.0.1"))
