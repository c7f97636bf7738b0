"""The proxy as an operator runs it: options, shadow mode, named policies and metrics."""

import json
import shlex
import subprocess
import sys
from importlib.metadata import version

import psutil
import pytest

from snugjson import FORMAT_VERSION, Policy, count_tokens, trim_request
from snugjson._results.read_back import placeholder
from snugjson.cli.proxy import main

from .samples import (
    BODY,
    CHAT,
    NAMED_POLICIES,
    ORDERS,
    POLICY,
    POLICY_HEADER,
    chat_messages,
    documented,
)
from .servers import HTTP, PATIENCE, Upstream, start_proxy, wait_until

pytestmark = pytest.mark.one_backend


@pytest.fixture(scope="module")
def bystander():
    """A server that no request should reach."""
    with Upstream().running() as running:
        yield running


@pytest.fixture(scope="module")
def shadow(running_upstream, bystander, tmp_path_factory):
    """A proxy in shadow mode, with the other settings that the shared one lacks."""
    options = "--shadow", "--max-body", "1MB", "--keep-alive", "60"
    env = {"http_proxy": bystander.url, "https_proxy": bystander.url, "no_proxy": ""}
    directory = tmp_path_factory.mktemp("shadow")
    with start_proxy(directory, f"{running_upstream.url}/base/", *options, env=env) as running:
        yield running


def about(tokens):
    """The proxy estimates, and counts the few tokens around a result too."""
    return pytest.approx(tokens, rel=0.1)


def test_shadow_mode_changes_nothing_and_counts_what_it_would_cut(shadow, upstream):
    before = shadow.metrics()
    HTTP.post(shadow.url + CHAT, content=BODY).raise_for_status()
    assert upstream.received[0].body == BODY
    counted = shadow.metrics() - before
    trimmed = trim_request(BODY, POLICY)
    [notice] = trimmed.notices
    short = json.loads(trimmed.body)["messages"][-1]["content"]
    assert counted["snugjson_request_bytes_after_total",] == len(trimmed.body)
    assert counted["snugjson_request_tokens_before_total",] == about(count_tokens(ORDERS))
    assert counted["snugjson_request_tokens_after_total",] == about(count_tokens(short))
    assert counted["snugjson_notices_total", "trimmed"] == 1
    assert counted["snugjson_tool_bytes_after_total", "list_orders"] == notice.bytes_after


@pytest.mark.parametrize("is_chunked", [False, True])
def test_shadow_mode_relays_a_body_past_the_limit(shadow, upstream, is_chunked):
    body = json.dumps({"messages": chat_messages(*[ORDERS] * 12)}).encode()
    HTTP.post(shadow.url + CHAT, content=iter([body]) if is_chunked else body).raise_for_status()
    assert upstream.received[0].body == body


def test_keep_alive_reuses_a_connection(shadow, upstream):
    for _ in range(2):
        HTTP.post(shadow.url + CHAT, content=b"{}").raise_for_status()
    first, second = upstream.received
    assert first.client_port == second.client_port


def test_requests_stay_under_the_upstream_url(shadow, upstream, bystander):
    host = bystander.url.removeprefix("http://")
    for target in (f"//{host}/a", f"http://{host}/a", f"@{host}/a", "/../a", "/%2e%2e/a"):
        with shadow.connect() as connection:
            connection.request("GET", target, headers={"Host": host})
            assert connection.getresponse().status in (200, 400)
    assert bystander.received == []
    assert {request.target for request in upstream.received} - {"/base/a"} == {f"/base//{host}/a"}


def test_tools_past_the_hundredth_share_a_label(shadow, upstream):
    names = ['"quoted"\n\ud800', "long" * 100, None, *(f"tool_{n}" for n in range(120))]
    text = " ".join(map(str, range(1500)))
    messages = [message for name in names for message in chat_messages(text, tool=name)]
    before = shadow.metrics()
    HTTP.post(shadow.url + CHAT, content=json.dumps({"messages": messages})).raise_for_status()

    def cuts(metrics):
        return {key[1]: n for key, n in metrics.items() if key[0] == "snugjson_tool_cuts_total"}

    after = shadow.metrics()
    assert sum(cuts(after - before).values()) == len(names)
    assert cuts(after).keys() >= {'"quoted"??', "long" * 32, "tool_0", "(unknown)", "(other)"}
    assert len(cuts(after)) == 100 + 2


def test_a_read_back_is_counted_once_and_a_request_for_a_count_is_none_for_a_model(proxy, upstream):
    first = chat_messages()
    asked = first + chat_messages("Unknown tool", "Unknown tool", tool="read_back")[1:]
    stubbed = asked + chat_messages(placeholder({"ref": "0"}), tool="exec")[1:]
    answered = [*stubbed, {"role": "assistant", "content": "Here"}, first[0]]
    later = answered + chat_messages("ok")[1:]
    before = proxy.metrics()
    for messages in (first, asked, stubbed, answered, later):
        for path in ("/v1/messages/count_tokens", CHAT):
            HTTP.post(proxy.url + path, json={"messages": messages}).raise_for_status()
    counted = proxy.metrics() - before
    assert counted["snugjson_read_backs_total",] == 3
    assert counted["snugjson_model_requests_total",] == 5


def test_health_gives_the_versions(proxy, shadow):
    for running in (proxy, shadow):
        reply = HTTP.get(f"{running.url}/health")
        assert reply.status_code == 200
        assert reply.json() == {
            "status": "ok",
            "version": version("snugjson"),
            "format_version": FORMAT_VERSION,
            "shadow": running is shadow,
        }


def test_a_header_chooses_the_policy_and_is_not_forwarded(proxy, upstream):
    for path in (CHAT, "/v1/files"):
        HTTP.post(proxy.url + path, content=BODY, headers={POLICY_HEADER: "small"})
    HTTP.post(proxy.url + CHAT, content=BODY)
    small, default = (
        trim_request(BODY, p).body for p in (Policy(**NAMED_POLICIES["small"]), POLICY)
    )
    assert [request.body for request in upstream.received] == [small, BODY, default]
    assert len(small) < len(default)
    assert not any(POLICY_HEADER in request.headers for request in upstream.received)


@pytest.mark.parametrize("names", [["smal"], ["small", "client"]], ids=["unknown", "two"])
def test_a_header_that_names_no_one_policy_gets_a_400(proxy, upstream, names):
    reply = HTTP.post(proxy.url + CHAT, content=BODY, headers=[(POLICY_HEADER, n) for n in names])
    assert reply.status_code == 400
    assert f"{POLICY_HEADER} header names no policy" in reply.text
    assert upstream.received == []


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
                HTTP.post(proxy.url + CHAT, content=BODY).raise_for_status()
            finally:
                worker.resume()
        counted = proxy.metrics()

    expected = trim_request(BODY, Policy.from_toml(tmp_path / "policy.toml"))
    short = json.loads(expected.body)["messages"][-1]["content"]
    assert [request.body for request in upstream.received] == [expected.body] * 2
    assert counted["snugjson_trim_seconds_count",] == 2
    assert counted["snugjson_trim_seconds_sum",] > 0
    assert {key: count for key, count in counted.items() if "seconds" not in key[0]} == {
        ("snugjson_requests_total", "200"): 2,
        ("snugjson_notices_total", "trimmed"): 2,
        ("snugjson_notices_total", "failed"): 0,
        ("snugjson_model_requests_total",): 2,
        ("snugjson_read_backs_total",): 0,
        ("snugjson_request_bytes_before_total",): 2 * len(BODY),
        ("snugjson_request_bytes_after_total",): 2 * len(expected.body),
        ("snugjson_request_tokens_before_total",): about(2 * count_tokens(ORDERS)),
        ("snugjson_request_tokens_after_total",): about(2 * count_tokens(short)),
        ("snugjson_result_bytes_before_total",): 2 * len(ORDERS),
        ("snugjson_result_bytes_after_total",): 2 * expected.notices[0].bytes_after,
        ("snugjson_tool_cuts_total", "list_orders"): 2,
        ("snugjson_tool_bytes_before_total", "list_orders"): 2 * len(ORDERS),
        ("snugjson_tool_bytes_after_total", "list_orders"): 2 * expected.notices[0].bytes_after,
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
        (["--max-in-flight", "0"], "--max-in-flight"),
        (["--record", "no/folder.jsonl"], "folder.jsonl"),
        (["--record", "typo.toml"], "not JSON Lines"),
        (["--record", "new.jsonl", "--max-record", "0"], "--max-record"),
        (["--keep-alive", "-1"], "--keep-alive"),
        (["--upstream", "http://127.0.0.1:secret"], "must be a URL"),
        (["--upstream", "https://127.0.0.1:1"], "HTTPS_PROXY"),
        (["--policy-header", "x-plan"], "together"),
        (["--named-policy", "a=empty.toml"], "together"),
        (["--policy-header", "x plan", "--named-policy", "a=empty.toml"], "a header's name"),
        (["--policy-header", "x-plan", "--named-policy", "empty.toml"], "small=small.toml"),
        (["--policy-header", "x-plan", "--named-policy", "a=typo.toml"], "budgit"),
        (["--policy-header", "x-plan", *["--named-policy", "a=empty.toml"] * 2], "twice"),
    ],
)
def test_a_bad_option_ends_in_one_line(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("https_proxy", "socks5://ana:secret@127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "")
    (tmp_path / "empty.toml").touch()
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
