"""The proxy's limits on size and time."""

import json
import socket

import anthropic
import httpx
import openai
import pytest

from . import clients
from .samples import BODY, CHAT, ORDERS, anthropic_messages, assert_trimmed, chat_messages
from .servers import HTTP, PATIENCE, Stall, start_proxy, wait_until

pytestmark = pytest.mark.one_backend


@pytest.fixture(scope="module")
def impatient(running_upstream, tmp_path_factory):
    directory = tmp_path_factory.mktemp("impatient")
    with start_proxy(directory, running_upstream.url, "--timeout", "0.5") as running:
        yield running


def connect(proxy):
    return socket.create_connection(("127.0.0.1", httpx.URL(proxy.url).port), PATIENCE)


def test_a_body_past_the_limit_gets_a_413_that_clients_can_read(proxy, upstream):
    with (
        clients.openai_client(proxy.url) as client,
        pytest.raises(openai.APIStatusError, match="limit of 1048576 bytes") as caught,
    ):
        client.chat.completions.create(model="gpt", messages=chat_messages(*[ORDERS] * 6))
    assert caught.value.status_code == 413
    assert upstream.received == []


def test_a_413_reaches_a_client_that_reads_only_after_it_has_sent_everything(proxy):
    with proxy.connect() as connection:
        connection.request("POST", CHAT, bytes(30 << 20), {"Connection": "close"})
        assert connection.getresponse().status == 413


def test_a_batch_past_the_limit_of_other_bodies_is_trimmed(proxy, upstream):
    requests = [
        {"custom_id": f"r{n}", "params": {"messages": anthropic_messages()}} for n in range(10)
    ]
    assert len(json.dumps(requests)) > 2 << 20
    with clients.anthropic_client(proxy.url) as client:
        client.messages.batches.create(requests=requests)
    arrived = upstream.received[0].json()["requests"]
    assert len(arrived) == len(requests)
    for request in arrived:
        assert_trimmed(clients.APIS["messages"][1](request["params"]))


def test_an_abandoned_upload_is_not_blamed_on_the_upstream(proxy, upstream):
    before = proxy.metrics()
    with proxy.connect() as connection:
        connection.request("POST", "/v1/files", b"half", {"Content-Length": "8"})
        wait_until(lambda: upstream.unfinished)
    wait_until(lambda: not upstream.unfinished)
    assert proxy.metrics() == before


@pytest.mark.parametrize("path", [CHAT, "/v1/files"])
def test_a_stalled_upload_gets_a_408_and_is_closed(impatient, upstream, path):
    with connect(impatient) as client, client.makefile("rb") as reply:
        client.sendall(f"POST {path} HTTP/1.1\r\nHost: a\r\nContent-Length: 8\r\n\r\nhalf".encode())
        assert reply.read().startswith(b"HTTP/1.1 408 ")
    assert upstream.received == []


def test_half_sent_headers_are_not_waited_for(impatient):
    half = b"POST /v1/messages HTTP/1.1\r\nHos"
    with connect(impatient) as silent, connect(impatient) as new, impatient.connect() as used:
        new.sendall(half)
        used.request("GET", "/health")
        used.getresponse().read()
        used.sock.sendall(half)
        assert [client.recv(1) for client in (silent, new, used.sock)] == [b""] * 3


def test_the_wait_between_requests_is_not_a_stall(impatient):
    with impatient.connect() as idle:
        idle.request("GET", "/health")
        idle.getresponse().read()
        with connect(impatient) as silent:
            assert silent.recv(1) == b""  # The deadline for headers has now passed.
        idle.request("GET", "/health")
        assert idle.getresponse().status == 200


def test_a_slow_upstream_gives_a_504_or_a_cut_off_reply(impatient, upstream):
    upstream.handler = stall = Stall()
    with pytest.raises(anthropic.APIStatusError, match=r"within 0\.5 seconds") as caught:
        clients.messages(impatient.url)
    assert caught.value.status_code == 504
    assert stall.cut_off.wait(PATIENCE)

    upstream.handler = Stall(b"data: first\n\n")
    with pytest.raises(httpx.RemoteProtocolError, match="incomplete chunked read"):
        HTTP.post(impatient.url + CHAT, content=BODY)
