"""`snugjson serve`. LiteLLM's own client of it is in test_litellm.py."""

import base64
import gzip
import json
import random

import pytest

from snugjson import count_tokens, trim_request
from snugjson.integrations._server.tokens import estimated_tokens_in, tokens_in

from . import samples
from .samples import BODY, ORDERS, POLICY, chat_messages
from .servers import HTTP

pytestmark = pytest.mark.one_backend

PATH = "/v1/compress"


@pytest.mark.parametrize(
    "body",
    [
        {"model": "gpt", "messages": chat_messages()},
        {"input": samples.responses_input()},
        {"contents": samples.gemini_contents()},
    ],
    ids=["messages", "input", "contents"],
)
def test_the_answer_is_the_trimmed_body_and_its_tokens(service, body):
    before = service.metrics()
    answer = HTTP.post(service.url + PATH, json=body).json()
    counted = service.metrics() - before
    tokens = answer.pop("tokens_before"), answer.pop("tokens_after")
    assert answer == trim_request(body, POLICY).body != body
    assert 0 < tokens[0] - count_tokens(ORDERS) < 100
    assert 0 < tokens[1] < samples.BUDGET + 100
    assert tokens == tuple(
        counted[f"snugjson_request_tokens_{side}_total",] for side in ("before", "after")
    )


def test_a_body_that_needs_no_cut_comes_back_as_it_was_written(service):
    members = b' "temperature": 0.10,\n"messages": [{"role": "user", "content": "%b"}] '
    members %= b"ab " * 700_000
    reply = HTTP.post(service.url + PATH, content=b"\xef\xbb\xbf {%b}\n" % members)
    assert reply.content.startswith(b"{" + members)
    assert reply.json()["tokens_before"] == reply.json()["tokens_after"] > 700_000


def test_a_file_stays_whole_though_its_call_was_held_back(service):
    notes = "".join(f"## Step {n}\n\nTurn dial {n * n} to the left.\n\n" for n in range(900))
    results = [{"role": "tool", "tool_call_id": "c", "content": text} for text in (notes, ORDERS)]
    file, records = HTTP.post(service.url + PATH, json={"messages": results}).json()["messages"]
    assert file["content"] == notes
    assert count_tokens(records["content"]) <= samples.BUDGET


def test_a_compressed_body_gets_the_same_answer(service):
    packed = HTTP.post(
        service.url + PATH, content=gzip.compress(BODY), headers={"content-encoding": "gzip"}
    )
    assert packed.json() == HTTP.post(service.url + PATH, content=BODY).json()


@pytest.mark.parametrize(
    ("content", "encoding", "status", "cause"),
    [
        (b'{"messages":\n[}', "", 400, "line 2, column 2"),
        (b"", "", 400, "cannot be read as JSON"),
        (b'{"messages": ["\xff"]}', "", 400, "UnicodeDecodeError"),
        (b"[]", "", 400, "no list under messages"),
        (b'{"prompt": "Hello"}', "", 400, "no list under messages"),
        (b"{}", "gzip", 400, "BadGzipFile"),
        (b"{}", "br", 400, "neither gzip nor zstd"),
        (bytes(4 << 20), "", 413, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_that_cannot_be_read_is_refused_with_the_cause(
    service, content, encoding, status, cause
):
    reply = HTTP.post(service.url + PATH, content=content, headers={"content-encoding": encoding})
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


def test_nothing_else_is_served(service):
    assert HTTP.post(service.url + samples.CHAT, content=BODY).status_code == 404
    assert HTTP.get(service.url + PATH).status_code == 405


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_tokens_are_those_of_the_text_however_it_is_escaped(ensure_ascii):
    text = "".join(f'Größe "{n}" in C:\\new\\{n * n} 注文 😀\n' for n in range(3000))
    image = base64.b64encode(random.Random(1).randbytes(30_000)).decode()
    body = json.dumps([text, image], ensure_ascii=ensure_ascii).encode()
    assert tokens_in(body, "o200k_base") == pytest.approx(count_tokens(text), rel=0.001)
    assert estimated_tokens_in(body, "o200k_base") == pytest.approx(count_tokens(text), rel=0.1)
