import base64
import gzip
import hashlib
import json
import logging
import re
import threading
import tracemalloc

import pytest
from botocore.auth import SigV4Auth, SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from fastapi import FastAPI, Request, WebSocket
from starlette.testclient import TestClient

from snugjson import Policy, trim_request
from snugjson._request import begin
from snugjson.integrations._compression import zstd
from snugjson.integrations.asgi import TrimMiddleware

from . import samples
from .samples import (
    BODY,
    CHAT,
    FRAGILE_POLICY,
    ORDERS,
    POISON,
    POLICY,
    assert_trimmed,
    chat_messages,
)

pytestmark = pytest.mark.one_backend

MESSAGES = {"messages": samples.anthropic_messages()}
INPUT = {"input": samples.responses_input()}
CONTENTS = {"contents": samples.gemini_contents()}
CONVERSE = {"messages": samples.converse_messages()}
INTERACTION = {"input": samples.interactions_input()}
INPUTS = {"inputs": samples.mistral_inputs()}
COMPRESS = {"identity": bytes, "gzip": gzip.compress, "zstd": zstd.compress}
ROUTES = {
    CHAT: {"messages": chat_messages()},
    "/openai/deployments/d/chat/completions?api-version=1": {"messages": chat_messages()},
    "/v1/responses": INPUT,
    "/v1/responses/compact": INPUT,
    "/v1/responses/input_tokens": INPUT,
    "/v1/messages?beta=true": MESSAGES,
    "/anthropic/v1/messages/count_tokens": MESSAGES,
    "/v1/messages/batches": {"requests": [{"custom_id": "a", "params": MESSAGES}]},
    "/v1/projects/p/publishers/anthropic/models/m:rawPredict": MESSAGES,
    "/v1/projects/p/publishers/anthropic/models/m:streamRawPredict": MESSAGES,
    "/v1beta/models/m:generateContent": CONTENTS,
    "/v1/models/m:streamGenerateContent?alt=sse": CONTENTS,
    "/v1/models/m:countTokens": {"generateContentRequest": CONTENTS},
    "/model/m%3A0/converse": CONVERSE,
    "/model/arn%3Aaws%3Ainference-profile%2Fm/converse-stream": CONVERSE,
    "/model/m/count-tokens": {"input": {"converse": CONVERSE}},
    "/model/m/invoke": MESSAGES,
    "/model/m/invoke-with-response-stream": MESSAGES,
    "/v1internal:streamGenerateContent?alt=sse": {"request": CONTENTS},
    "/v1beta/interactions": INTERACTION,
    "/v1beta1/projects/p/locations/global/interactions": INTERACTION,
    "/api/chat": {"messages": chat_messages()},
    "/v2/chat": {"messages": chat_messages()},
    "/v1/agents/completions": {"messages": chat_messages()},
    "/v1/conversations": INPUTS,
    "/v1/conversations/conv_1": INPUTS,
    "/v1/conversations/conv_1/restart": INPUTS,
}
OTHER_PATHS = ("/v1/files", "/rooms/1/messages", "/a/invoke", "/chat", "/discord/interactions")


class Gateway:
    """A FastAPI application behind the middleware, which remembers what reached it."""

    def __init__(self, policy=POLICY, **options):
        self.app = FastAPI()
        self.app.add_middleware(TrimMiddleware, policy=policy, **options)
        self.client = TestClient(self.app)
        self.body = None

        @self.app.api_route("/{path:path}", methods=["POST", "PUT"])
        async def record(request: Request):
            self.body, self.headers = await request.body(), request.headers
            self.loop_thread = threading.current_thread()

    def post(self, content=BODY, path=CHAT, **options):
        return self.client.post(path, content=content, **options)

    def results(self):
        return [message["content"] for message in json.loads(self.body)["messages"][2:]]


@pytest.mark.parametrize("path", ROUTES)
def test_each_provider_path_is_trimmed(path):
    gateway, body = Gateway(), json.dumps(ROUTES[path]).encode()
    gateway.post(body, path)
    assert gateway.body == trim_request(body, POLICY).body
    assert int(gateway.headers["content-length"]) == len(gateway.body) < len(body) // 10


@pytest.mark.parametrize(
    ("method", "path"),
    [("PUT", CHAT), *(("POST", path) for path in OTHER_PATHS)],
)
def test_other_requests_pass_whatever_their_size(method, path):
    gateway = Gateway(max_body="1KB")
    gateway.client.request(method, path, content=BODY)
    assert gateway.body == BODY


def test_lifespan_and_websockets_pass():
    gateway = Gateway()

    @gateway.app.websocket("/v1/responses")
    async def greet(websocket: WebSocket):
        await websocket.accept()
        await websocket.send_text("Hello")

    with gateway.client as client, client.websocket_connect("/v1/responses") as websocket:
        assert websocket.receive_text() == "Hello"


def test_a_chunked_body_goes_on_with_a_length():
    gateway = Gateway()
    gateway.post(iter([BODY[:1000], BODY[1000:]]))
    assert_trimmed(*gateway.results())
    assert "transfer-encoding" not in gateway.headers
    assert int(gateway.headers["content-length"]) == len(gateway.body)


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_compressed_body_of_several_parts_goes_on_plain(encoding):
    gateway = Gateway()
    packed = COMPRESS[encoding](BODY[:1000]) + COMPRESS[encoding](BODY[1000:])
    gateway.post(packed, headers={"content-encoding": encoding.upper()})
    assert_trimmed(*gateway.results())
    assert "content-encoding" not in gateway.headers
    assert int(gateway.headers["content-length"]) == len(gateway.body)


@pytest.mark.parametrize(
    ("body", "encoding", "kinds"),
    [
        (gzip.compress(b'{"messages": []}'), "gzip", []),
        (gzip.compress(BODY)[:-20], "gzip", ["malformed"]),
        (BODY, "gzip", ["malformed"]),
        (zstd.compress(BODY)[:-20], "zstd", ["malformed"]),
        (BODY, "zstd", ["malformed"]),
        (BODY, "br", []),
        (BODY[:-1], "identity", ["malformed"]),
        (b"", "identity", ["malformed"]),
        (b'{"prompt": "Hi"}', "identity", ["unknown_format"]),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else str(value),
)
def test_a_body_that_is_not_cut_goes_on_as_it_came(body, encoding, kinds):
    notices = []
    gateway = Gateway(on_notice=notices.append)
    gateway.post(body, headers={"content-encoding": encoding})
    assert (gateway.body, gateway.headers["content-encoding"]) == (body, encoding)
    assert [notice.kind for notice in notices] == kinds


@pytest.mark.parametrize("signer", [SigV4Auth, SigV4QueryAuth])
def test_a_body_signed_by_botocore_is_unchanged(signer):
    body = json.dumps(CONVERSE).encode()
    request = AWSRequest("POST", "http://testserver/model/m/converse")
    signer(Credentials("id", "secret"), "bedrock", "us-east-1").add_auth(request)
    gateway = Gateway()
    gateway.post(body, request.url, headers=dict(request.headers))
    assert gateway.body == body


def test_a_body_with_a_digest_is_unchanged():
    digest = base64.b64encode(hashlib.sha256(BODY).digest()).decode()
    gateway = Gateway()
    gateway.post(headers={"content-digest": f"sha-256=:{digest}:"})
    assert gateway.body == BODY


@pytest.mark.parametrize(("spare", "status"), [(0, 200), (-1, 413)])
@pytest.mark.parametrize("encoding", COMPRESS)
def test_the_limit_counts_decompressed_bytes(encoding, spare, status):
    gateway = Gateway(max_body=len(BODY) + spare)
    reply = gateway.post(COMPRESS[encoding](BODY), headers={"content-encoding": encoding})
    assert reply.status_code == status
    if status == 413:
        assert gateway.body is None
        assert f"limit of {len(BODY) - 1} bytes" in reply.json()["error"]["message"]


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_body_that_inflates_past_the_limit_is_never_whole_in_memory(encoding):
    inflated = 64 << 20
    packed = COMPRESS[encoding](bytes(inflated), 1)
    gateway = Gateway(max_body="1MB")
    tracemalloc.start()
    try:
        reply = gateway.post(packed, headers={"content-encoding": encoding})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert reply.status_code == 413
    assert peak < inflated // 4


@pytest.fixture
def threads(monkeypatch):
    """The thread on which each request was finished."""
    finished = []

    def recording(body, policy, **options):
        pending = begin(body, policy, **options)

        def finish():
            finished.append(threading.current_thread())
            return pending.finish()

        return pending._replace(finish=finish)

    monkeypatch.setattr("snugjson.integrations.asgi.begin", recording)
    return finished


def test_a_large_body_is_trimmed_off_the_event_loop(threads):
    gateway = Gateway()
    gateway.post(json.dumps({"messages": chat_messages(ORDERS + " " * 300_000)}))
    assert threads
    assert gateway.loop_thread not in threads


TABLE = "order,city,total\n" + "".join(f"{n},Town {n % 9},{n * 7}\n" for n in range(900))
NUMBERS = json.dumps(list(range(1000)))


@pytest.mark.parametrize(
    ("results", "is_quick"),
    [([NUMBERS] * 8, True), ([NUMBERS] * 9, False), ([NUMBERS, TABLE], False)],
    ids=["a few cuts", "many cuts", "a reader"],
)
def test_only_quick_work_and_replays_run_on_the_event_loop(threads, results, is_quick):
    body, notices = json.dumps({"messages": chat_messages(*results)}).encode(), []
    gateway = Gateway(Policy(budget=500), on_notice=notices.append)
    for is_replay in (False, True):
        threads.clear()
        gateway.post(body)
        assert [thread is gateway.loop_thread for thread in threads] == [is_quick or is_replay]
        assert gateway.body == trim_request(body, Policy(budget=500)).body
    assert [notice.kind for notice in notices] == ["trimmed"] * 2 * len(results)


def test_a_read_back_is_answered_off_the_event_loop(threads):
    gateway, messages = Gateway(Policy(budget=500, read_back="gateway")), chat_messages()
    tools = [{"type": "function", "function": {"name": "list_orders", "parameters": {}}}]
    gateway.post(json.dumps({"messages": messages, "tools": tools}))
    [ref] = re.findall(r"with ref (\w+)", gateway.results()[0])
    function = {"name": "read_back", "arguments": json.dumps({"ref": ref, "offset": 40})}
    messages += [
        {"role": "assistant", "tool_calls": [{"id": "r", "function": function}]},
        {"role": "tool", "tool_call_id": "r", "content": "no such tool"},
    ]
    body = json.dumps({"messages": messages, "tools": tools}).encode()
    threads.clear()
    gateway.post(body)
    assert [thread is gateway.loop_thread for thread in threads] == [False]
    assert gateway.body == trim_request(body, Policy(budget=500, read_back="gateway")).body
    assert b"no such tool" not in gateway.body


def test_a_callers_counter_runs_off_the_event_loop():
    threads = set()

    def count(text):
        threads.add(threading.current_thread())
        return len(text) // 4

    gateway = Gateway(Policy(budget=500, tokenizer=count))
    gateway.post()
    assert threads
    assert gateway.loop_thread not in threads


def test_a_store_is_used_off_the_event_loop():
    threads = set()

    class Store:
        def get(self, *_, **__):
            threads.add(threading.current_thread())

        def put_if_absent(self, key, record, *_, **__):
            return record

    gateway = Gateway(Policy(budget=100, store=Store()))
    gateway.post(json.dumps({"messages": chat_messages(ORDERS[:4000])}))
    assert threads
    assert gateway.loop_thread not in threads


def test_a_function_chooses_the_policy_by_the_request():
    policies = {"free": Policy(budget=300), "paid": POLICY}
    notices = []
    gateway = Gateway(lambda request: policies[request.headers["x-plan"]], on_notice=notices.append)
    for plan, policy in policies.items():
        gateway.post(headers={"x-plan": plan})
        assert gateway.body == trim_request(BODY, policy).body
    gateway.post()
    assert gateway.body == BODY
    assert [notice.kind for notice in notices] == ["trimmed", "trimmed", "failed"]


@pytest.mark.parametrize("encoding", COMPRESS)
def test_shadow_mode_gives_the_notices_and_changes_nothing(encoding):
    notices, body = [], COMPRESS[encoding](BODY)
    gateway = Gateway(shadow=True, on_notice=notices.append)
    gateway.post(body, headers={"content-encoding": encoding})
    assert (gateway.body, gateway.headers["content-encoding"]) == (body, encoding)
    assert notices == trim_request(BODY, POLICY).notices != []


def test_a_failure_stays_in_its_result_and_is_reported(caplog):
    poisoned = json.dumps(samples.orders(POISON))
    notices = []
    gateway = Gateway(FRAGILE_POLICY, on_notice=notices.append)
    with caplog.at_level(logging.INFO, "snugjson"):
        gateway.post(json.dumps({"messages": chat_messages(poisoned, ORDERS)}))

    failed, trimmed = gateway.results()
    assert failed == poisoned
    assert len(trimmed) < len(ORDERS) // 10
    assert [(notice.kind, notice.call_id) for notice in notices] == [
        ("failed", "c0"),
        ("trimmed", "c1"),
    ]
    assert caplog.record_tuples == [
        ("snugjson", logging.WARNING, str(notices[0])),
        ("snugjson", logging.INFO, str(notices[1])),
    ]
    assert "porter" not in caplog.text


def test_a_broken_callback_does_not_stop_the_request(caplog):
    gateway = Gateway(on_notice=lambda notice: notice.no_such_field)
    assert gateway.post().status_code == 200
    assert_trimmed(*gateway.results())
    assert "no_such_field" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {"policy": "policy.toml"},
        {"max_body": "big"},
        {"on_notice": []},
        {"max_in_flight": 0},
        {"upload_timeout": "1"},
    ],
    ids=str,
)
def test_a_wrong_argument_is_refused_by_name(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        TrimMiddleware(FastAPI(), **options)
