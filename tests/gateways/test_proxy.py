"""The proxy as a relay: what reaches the upstream, and what comes back."""

import gzip
import socket
from contextlib import contextmanager

import anthropic
import httpx
import openai
import pytest
from aiohttp import web

from . import clients
from .read_back import assert_recovers_a_cut_value
from .samples import BODY, CHAT, ORDERS, WANTED, anthropic_messages, assert_trimmed
from .servers import HTTP, PATIENCE, Stall, start_proxy, wait_until

pytestmark = pytest.mark.one_backend


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_get_their_answer(proxy, upstream, api, stream):
    ask, result_in = clients.APIS[api]
    assert ask(proxy.url, stream) == "Hello"
    [request] = upstream.received
    assert_trimmed(result_in(request.json()))
    assert clients.KEY in request.headers.get("x-api-key", request.headers.get("authorization"))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("mode", ["client", "gateway"])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_read_back_a_cut_value(proxy, upstream, api, mode, stream):
    assert_recovers_a_cut_value(proxy.url, upstream, api, mode, stream)


def test_json_printed_by_bash_is_trimmed_as_json_but_a_file_read_is_not(proxy, upstream):
    for command in (f"shop orders --json --around {WANTED}", "cat orders.json"):
        clients.messages(proxy.url, tool="Bash", arguments={"command": command})
    printed, read = (clients.APIS["messages"][1](request.json()) for request in upstream.received)
    assert_trimmed(printed)
    assert read == ORDERS


def test_tokens_are_counted_for_what_will_be_sent(proxy, upstream):
    with clients.anthropic_client(proxy.url) as client:
        client.messages.count_tokens(model="claude", messages=anthropic_messages())
    clients.messages(proxy.url)
    counted, sent = (request.json()["messages"] for request in upstream.received)
    assert counted == sent != anthropic_messages()


def test_a_rate_limit_reaches_the_client(proxy, upstream):
    headers = {"retry-after": "7", "anthropic-ratelimit-tokens-remaining": "0"}

    async def refuse(request, body):
        return web.json_response({"error": {"message": "Slow down"}}, status=429, headers=headers)

    upstream.handler = refuse
    with pytest.raises(anthropic.RateLimitError, match="Slow down") as caught:
        clients.messages(proxy.url)
    assert {name: caught.value.response.headers[name] for name in headers} == headers


def test_only_connection_headers_are_changed(proxy, upstream):
    """No login is added either, though this proxy's .netrc has one for the upstream."""
    target = "/v1/files/a%2Fb%20c?key=x%2By&q=%7E"
    headers = {"Connection": "x-hop", "X-Hop": "1", "X-Kept": "2", "Accept-Encoding": "br"}
    with proxy.connect() as connection:
        connection.request("GET", target, headers=headers)
        assert connection.getresponse().status == 200
    [request] = upstream.received
    assert (request.method, request.target) == ("GET", target)
    assert {name.lower(): value for name, value in request.headers.items()} == {
        "host": upstream.url.removeprefix("http://"),
        "x-kept": "2",
        "accept-encoding": "br",
        "connection": "close",
    }


def test_a_reply_is_relayed_without_being_acted_on(proxy, upstream):
    packed = gzip.compress(b"Moved")
    cookies = [("set-cookie", "a=1"), ("set-cookie", "b=2")]

    async def redirect(request, body):
        headers = [("location", "/elsewhere"), ("content-encoding", "gzip"), *cookies]
        return web.Response(status=307, body=packed, headers=headers)

    upstream.handler = redirect
    for _ in range(2):
        with proxy.connect() as connection:
            connection.request("GET", "/v1/models")
            reply = connection.getresponse()
            assert (reply.status, reply.read()) == (307, packed)
            assert [header for header in reply.getheaders() if header[0] == "set-cookie"] == cookies
    assert [request.target for request in upstream.received] == ["/v1/models"] * 2
    assert "cookie" not in upstream.received[1].headers


def test_a_long_reply_header_passes(proxy, upstream):
    async def answer(request, body):
        return web.Response(headers={"x-trace": "a" * 20_000})

    upstream.handler = answer
    reply = HTTP.get(proxy.url + "/v1/models")
    assert (reply.status_code, reply.headers.get("x-trace")) == (200, "a" * 20_000)


def test_a_request_that_the_upstream_drops_is_not_sent_again(proxy, upstream):
    async def hang_up(request, body):
        request.transport.close()
        return web.Response()

    HTTP.post(proxy.url + CHAT, content=BODY).raise_for_status()
    upstream.handler = hang_up
    reply = HTTP.post(proxy.url + CHAT, content=BODY)
    assert (reply.status_code, len(upstream.received)) == (502, 2)
    assert "gave no valid reply" in reply.json()["error"]["message"]


def test_an_upstream_that_closes_idle_connections_loses_no_request(proxy, upstream):
    async def close_when_reused(request, body):
        if [earlier.client_port for earlier in upstream.received].count(client_port()) > 1:
            request.transport.close()
        return web.Response()

    def client_port():
        return upstream.received[-1].client_port

    upstream.handler = close_when_reused
    assert [HTTP.post(proxy.url + CHAT, content=b"{}").status_code for _ in range(3)] == [200] * 3
    assert len(upstream.received) == 3


def test_a_websocket_upgrade_gets_a_426(proxy, upstream):
    headers = {"connection": "keep-alive, Upgrade", "upgrade": "WebSocket"}
    assert HTTP.get(f"{proxy.url}/v1/responses", headers=headers).status_code == 426
    assert upstream.received == []
    assert "pip install" not in proxy.log.read_text()


def test_chunked_bodies_arrive_whole(proxy, upstream):
    upload = [bytes([n]) * 100_000 for n in range(30)]
    HTTP.post(f"{proxy.url}/v1/files", content=iter(upload)).raise_for_status()
    HTTP.post(proxy.url + CHAT, content=iter([BODY[:1000], BODY[1000:]])).raise_for_status()
    assert upstream.received[0].body == b"".join(upload)
    assert_trimmed(upstream.received[1].json()["messages"][-1]["content"])


def test_an_offer_to_upgrade_to_http2_does_not_lose_the_body(proxy, upstream):
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    with proxy.connect() as connection:
        connection.request("POST", CHAT, BODY, headers)
        assert connection.getresponse().status == 200
    assert_trimmed(upstream.received[0].json()["messages"][-1]["content"])


def test_a_reply_streams_and_stops_when_the_client_leaves(proxy, upstream):
    upstream.handler = stall = Stall(b"data: first\n\n")
    with HTTP.stream("POST", proxy.url + CHAT, content=BODY) as reply:
        chunks = reply.iter_raw()
        assert next(chunks) == stall.first
        assert not stall.cut_off.is_set()
    assert stall.cut_off.wait(PATIENCE)


@pytest.mark.parametrize("path", [CHAT, "/v1/files"])
def test_the_upstream_call_stops_when_the_client_leaves_before_the_reply(proxy, upstream, path):
    upstream.handler = stall = Stall()
    with proxy.connect() as connection:
        connection.request("POST", path, BODY)
        wait_until(lambda: upstream.received)
        assert not stall.cut_off.is_set()
    assert stall.cut_off.wait(PATIENCE)


def test_a_reply_that_breaks_off_does_not_look_whole(proxy, upstream):
    async def break_off(request, body):
        reply = web.StreamResponse()
        await reply.prepare(request)
        await reply.write(b"data: first\n\n")
        request.transport.close()
        return reply

    upstream.handler = break_off
    with pytest.raises(httpx.RemoteProtocolError, match="incomplete chunked read"):
        HTTP.post(proxy.url + CHAT, content=BODY)


def test_https_proxy_is_asked_for_a_tunnel(upstream, tmp_path):
    async def refuse(request, body):
        return web.Response(status=407)

    upstream.handler = refuse  # It plays the outbound proxy.
    env = {"https_proxy": upstream.url.replace("http://", "ana:secret@"), "no_proxy": "localhost"}
    with closed_port() as address, start_proxy(tmp_path, f"https://{address}", env=env) as proxy:
        reply = HTTP.post(proxy.url + CHAT, content=BODY, headers={"x-api-key": clients.KEY})
    [request] = upstream.received
    assert (request.method, request.target) == ("CONNECT", address)
    assert request.headers["proxy-authorization"] == "Basic YW5hOnNlY3JldA=="
    assert "x-api-key" not in request.headers
    assert reply.status_code == 502
    assert "the outbound proxy answered 407" in reply.text
    assert "secret" not in reply.text + proxy.log.read_text()


def test_a_dead_upstream_that_no_proxy_exempts_gives_a_502(upstream, tmp_path):
    env = {"https_proxy": upstream.url, "no_proxy": "localhost, 127.0.0.1"}
    with closed_port() as address, start_proxy(tmp_path, f"https://{address}", env=env) as proxy:
        with pytest.raises(
            openai.APIStatusError, match=f"{address} could not be reached"
        ) as caught:
            clients.chat(proxy.url)
        assert caught.value.status_code == 502
        assert proxy.metrics()["snugjson_requests_total", "502"] == 1
    assert upstream.received == []


@contextmanager
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_the_log_holds_neither_credentials_nor_content(proxy, upstream):
    async def talk_nonsense(request, body):
        request.transport.write(b"porter\r\n\r\n")
        return web.Response()

    url = f"{proxy.url}{CHAT}?key={clients.KEY}"
    headers = {"authorization": f"Bearer {clients.KEY}"}
    assert HTTP.post(url, content=BODY, headers=headers).status_code == 200
    upstream.handler = talk_nonsense
    assert HTTP.post(url, content=BODY[:-1], headers=headers).status_code == 502

    log = proxy.log.read_text()
    assert "trimmed result 0 of 'list_orders'" in log
    assert "gave no valid reply" in log
    assert clients.KEY not in log
    assert "porter" not in log
