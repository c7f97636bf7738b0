import asyncio
import gzip
import http.client
import json
import shlex
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import anthropic
import httpx
import openai
import psutil
import pytest
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from snugjson import Policy, trim_request
from snugjson.integrations.proxy import main

from . import clients
from .samples import (
    BUDGET,
    ORDERS,
    WANTED,
    anthropic_messages,
    assert_trimmed,
    chat_messages,
    documented,
)
from .servers import PATIENCE, SNUGJSON, gateway, wait_until

pytestmark = pytest.mark.one_backend

CHAT = "/v1/chat/completions"
BODY = json.dumps({"messages": chat_messages()}).encode()


def start_proxy(directory, upstream_url, *options, env=()):
    (directory / "policy.toml").write_text(f"budget = {BUDGET}")
    command = [*SNUGJSON, "proxy", "--upstream", upstream_url, *options]
    return gateway(command, directory, health="/health", env=env)


@pytest.fixture(scope="module")
def proxy(running_upstream, tmp_path_factory):
    options = "--policy", "policy.toml", "--max-body", "1MB", "--log-level", "info"
    with start_proxy(tmp_path_factory.mktemp("proxy"), running_upstream.url, *options) as running:
        yield running


def connect(proxy):
    return closing(http.client.HTTPConnection(proxy.url.removeprefix("http://"), timeout=PATIENCE))


def counters(proxy):
    families = text_string_to_metric_families(httpx.get(f"{proxy.url}/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


class Stall:
    """An upstream handler that sends `first`, if given, and then nothing until it is cut off."""

    def __init__(self, first=None):
        self.first = first
        self.cut_off = threading.Event()

    async def __call__(self, request, body):
        try:
            if self.first:
                reply = web.StreamResponse()
                await reply.prepare(request)
                await reply.write(self.first)
            await asyncio.Future()
        finally:
            self.cut_off.set()


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_get_their_answer(proxy, upstream, api, stream):
    ask, result_in = clients.APIS[api]
    assert ask(proxy.url, stream) == "Hello"
    [request] = upstream.received
    assert_trimmed(result_in(request.json()))
    assert clients.KEY in request.headers.get("x-api-key", request.headers.get("authorization"))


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
    target = "/v1/files/a%2Fb%20c?key=x%2By&q=%7E"
    headers = {"Connection": "x-hop", "X-Hop": "1", "X-Kept": "2", "Accept-Encoding": "br"}
    with connect(proxy) as connection:
        connection.request("GET", target, headers=headers)
        assert connection.getresponse().status == 200
    [request] = upstream.received
    assert (request.method, request.target) == ("GET", target)
    assert {name.lower(): value for name, value in request.headers.items()} == {
        "host": upstream.url.removeprefix("http://"),
        "x-kept": "2",
        "accept-encoding": "br",
    }


def test_a_reply_is_relayed_without_being_acted_on(proxy, upstream):
    packed = gzip.compress(b"Moved")
    cookies = [("set-cookie", "a=1"), ("set-cookie", "b=2")]

    async def redirect(request, body):
        headers = [("location", "/elsewhere"), ("content-encoding", "gzip"), *cookies]
        return web.Response(status=307, body=packed, headers=headers)

    upstream.handler = redirect
    for _ in range(2):
        with connect(proxy) as connection:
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
    reply = httpx.get(proxy.url + "/v1/models")
    assert (reply.status_code, reply.headers.get("x-trace")) == (200, "a" * 20_000)


def test_an_upstream_that_hangs_up_is_not_called_unreachable(proxy, upstream):
    async def hang_up(request, body):
        request.transport.close()
        return web.Response()

    upstream.handler = hang_up
    reply = httpx.post(proxy.url + "/v1/files", content=b"{}")
    assert reply.status_code == 502
    assert "gave no valid reply" in reply.json()["error"]["message"]


def test_chunked_bodies_arrive_whole(proxy, upstream):
    upload = [bytes([n]) * 100_000 for n in range(30)]
    httpx.post(f"{proxy.url}/v1/files", content=iter(upload)).raise_for_status()
    httpx.post(proxy.url + CHAT, content=iter([BODY[:1000], BODY[1000:]])).raise_for_status()
    assert upstream.received[0].body == b"".join(upload)
    assert_trimmed(upstream.received[1].json()["messages"][-1]["content"])


def test_an_offer_to_upgrade_to_http2_does_not_lose_the_body(proxy, upstream):
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    with connect(proxy) as connection:
        connection.request("POST", CHAT, BODY, headers)
        assert connection.getresponse().status == 200
    assert_trimmed(upstream.received[0].json()["messages"][-1]["content"])


def test_an_abandoned_upload_is_not_blamed_on_the_upstream(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        with start_proxy(tmp_path, f"http://127.0.0.1:{listener.getsockname()[1]}") as proxy:
            with connect(proxy) as connection:
                connection.request("POST", "/v1/files", b"half", {"Content-Length": "8"})
                relayed, _ = listener.accept()
            relayed.settimeout(PATIENCE)
            with relayed, relayed.makefile("rb") as stream:
                assert stream.read().endswith(b"half")
            assert ("snugjson_requests_total", "502") not in counters(proxy)
    assert "could not be reached" not in proxy.log.read_text()


def test_a_body_past_the_limit_gets_a_413_that_clients_can_read(proxy, upstream):
    with (
        clients.openai_client(proxy.url) as client,
        pytest.raises(openai.APIStatusError, match="limit of 1048576 bytes") as caught,
    ):
        client.chat.completions.create(model="gpt", messages=chat_messages(*[ORDERS] * 6))
    assert caught.value.status_code == 413
    assert upstream.received == []


def test_requests_stay_under_the_upstream_url(upstream, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        host = f"127.0.0.1:{other.getsockname()[1]}"
        env = {"HTTP_PROXY": f"http://{host}", "NO_PROXY": ""}
        with start_proxy(tmp_path, f"{upstream.url}/base/", env=env) as proxy:
            for target in (f"//{host}/a", f"http://{host}/a", f"@{host}/a", "/../a", "/%2e%2e/a"):
                with connect(proxy) as connection:
                    connection.request("GET", target, headers={"Host": host})
                    assert connection.getresponse().status in (200, 400)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert {request.target for request in upstream.received} - {"/base/a"} == {f"/base//{host}/a"}


def test_a_reply_streams_and_stops_when_the_client_leaves(proxy, upstream):
    upstream.handler = stall = Stall(b"data: first\n\n")
    with httpx.stream("POST", proxy.url + CHAT, content=BODY, timeout=PATIENCE) as reply:
        chunks = reply.iter_raw()
        assert next(chunks) == stall.first
        assert not stall.cut_off.is_set()
    assert stall.cut_off.wait(PATIENCE)


@pytest.mark.parametrize("path", [CHAT, "/v1/files"])
def test_the_upstream_call_stops_when_the_client_leaves_before_the_reply(proxy, upstream, path):
    upstream.handler = stall = Stall()
    with connect(proxy) as connection:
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
        httpx.post(proxy.url + CHAT, content=BODY)


@contextmanager
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_a_dead_upstream_gives_a_502(tmp_path):
    with closed_port() as url, start_proxy(tmp_path, url) as proxy:
        with pytest.raises(openai.APIStatusError, match=f"{url} could not be reached") as caught:
            clients.chat(proxy.url)
        assert caught.value.status_code == 502
        assert counters(proxy)["snugjson_requests_total", "502"] == 1


def test_a_slow_upstream_gives_a_504_or_a_cut_off_reply(upstream, tmp_path):
    upstream.handler = stall = Stall()
    with start_proxy(tmp_path, upstream.url, "--timeout", "0.5") as proxy:
        with pytest.raises(anthropic.APIStatusError, match=r"within 0\.5 seconds") as caught:
            clients.messages(proxy.url)
        assert caught.value.status_code == 504
        assert stall.cut_off.wait(PATIENCE)

        upstream.handler = Stall(b"data: first\n\n")
        with pytest.raises(httpx.RemoteProtocolError, match="incomplete chunked read"):
            httpx.post(proxy.url + CHAT, content=BODY, timeout=PATIENCE)


def test_the_log_holds_neither_credentials_nor_content(proxy, upstream):
    async def talk_nonsense(request, body):
        request.transport.write(b"porter\r\n\r\n")
        return web.Response()

    url = f"{proxy.url}{CHAT}?key={clients.KEY}"
    headers = {"authorization": f"Bearer {clients.KEY}"}
    assert httpx.post(url, content=BODY, headers=headers).status_code == 200
    upstream.handler = talk_nonsense
    assert httpx.post(url, content=BODY[:-1], headers=headers).status_code == 502

    log = proxy.log.read_text()
    assert "trimmed result 0 of 'list_orders'" in log
    assert "gave no valid reply" in log
    assert clients.KEY not in log
    assert "porter" not in log


def test_it_listens_on_loopback_by_default(proxy):
    sockets = psutil.Process(proxy.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_two_workers_give_the_same_bytes_and_one_count(upstream, tmp_path):
    _, _, _, _, *options = shlex.split(documented("sh"))
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with start_proxy(tmp_path, upstream.url, *options, env={"TMPDIR": str(temporary)}) as proxy:
        wait_until(lambda: proxy.log.read_text().count("Application startup complete") == 2)
        children = psutil.Process(proxy.process.pid).children()
        workers = [child for child in children if child.net_connections()]
        assert len(workers) == 2
        # While one worker is suspended, only the other can answer.
        for worker in workers:
            worker.suspend()
            try:
                httpx.post(proxy.url + CHAT, content=BODY, timeout=PATIENCE).raise_for_status()
            finally:
                worker.resume()
        counted = counters(proxy)

    expected = trim_request(BODY, Policy.from_toml(tmp_path / "policy.toml"))
    assert [request.body for request in upstream.received] == [expected.body] * 2
    assert counted == {
        ("snugjson_requests_total", "200"): 2,
        ("snugjson_notices_total", "trimmed"): 2,
        ("snugjson_notices_total", "failed"): 0,
        ("snugjson_result_bytes_before_total",): 2 * len(ORDERS),
        ("snugjson_result_bytes_after_total",): 2 * expected.notices[0].bytes_after,
    }
    assert proxy.process.returncode == 0
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--upstream", "127.0.0.1:1"], "must be a URL"),
        (["--upstream", "http://ana:secret@127.0.0.1:1"], "no credentials"),
        (["--upstream", "http://127.0.0.1:1?key=secret"], "no credentials"),
        (["--policy", "missing.toml"], "missing.toml"),
        (["--policy", "typo.toml"], "budgit"),
        (["--workers", "0"], "--workers"),
        (["--port", "70000"], "--port"),
        (["--timeout", "nan"], "--timeout"),
        (["--max-body", "big"], "--max-body"),
    ],
)
def test_a_bad_option_ends_in_one_line(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.toml").write_text("budgit = 1")
    assert main(["--upstream", "http://127.0.0.1:1", *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert "secret" not in line


def test_without_the_extra_it_ends_in_one_line():
    hide = "import sys; sys.modules.update(dict.fromkeys(['aiohttp', 'starlette', 'uvicorn']))"
    script = f"{hide}; import snugjson.__main__"
    command = [sys.executable, "-c", script, "proxy", "--upstream", "http://127.0.0.1:1"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 2
    [line] = ended.stderr.splitlines()
    assert "snugjson[proxy]" in line
