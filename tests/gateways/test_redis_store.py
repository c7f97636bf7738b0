"""Two real proxies with different budgets, on one real Redis or Valkey server."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import pytest
import redis

from snugjson import Policy, count_tokens, trim_request

from .servers import HTTP, SNUGJSON, Upstream, free_port, gateway, wait_until

pytestmark = pytest.mark.one_backend

BUDGETS = (200, 600)


@contextmanager
def server(directory, port):
    program = shutil.which("valkey-server") or shutil.which("redis-server")
    if program is None:
        give_up = pytest.fail if os.environ.get("SNUGJSON_REQUIRE_REDIS") else pytest.skip
        give_up("neither valkey-server nor redis-server is on the PATH")
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL) as process,
        redis.Redis.from_url(f"redis://127.0.0.1:{port}") as client,
    ):

        def is_up():
            assert process.poll() is None
            with suppress(redis.ConnectionError):
                return client.ping()

        try:
            wait_until(is_up)
            yield process, client
        finally:
            process.kill()


def request(name, steps):
    messages = [{"role": "user", "content": "Which parcels are late?"}]
    for step in range(steps):
        parcels = [{"id": n, "note": f"{name} left it at gate {n + step}"} for n in range(300)]
        call = {"id": f"{name}-{step}", "function": {"name": "parcels", "arguments": "{}"}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(parcels)},
        ]
    return json.dumps({"messages": messages}).encode()


def results(body):
    return [message["content"] for message in json.loads(body)["messages"][2::2]]


def test_two_proxies_send_the_same_bytes(tmp_path):
    port = free_port()
    with ExitStack() as running:
        store, client = running.enter_context(server(tmp_path, port))
        upstream = running.enter_context(Upstream().running())

        def start(budget):
            # A busy test machine must not pass for a slow store.
            settings = f"budget = {budget}\nstore = 'redis://127.0.0.1:{port}?timeout=60&ttl=900'"
            (tmp_path / f"{budget}.toml").write_text(settings)
            options = ["--upstream", upstream.url, "--policy", f"{budget}.toml"]
            proxy = gateway([*SNUGJSON, "proxy", *options], tmp_path, health="/health")
            return running.enter_context(proxy)

        def send(proxy, body):
            """Return what reached the provider."""
            tag = os.urandom(8).hex()
            url = f"{proxy.url}/v1/chat/completions"
            assert HTTP.post(url, content=body, headers={"x-tag": tag}).status_code == 200
            return next(got.body for got in upstream.received if got.headers["x-tag"] == tag)

        tight, wide = map(start, BUDGETS)

        # They take turns. Each step keeps the form of the proxy that saw it first.
        send(tight, request("turns", 1))
        shared = send(wide, request("turns", 2))
        assert send(tight, request("turns", 2)) == shared
        first, second = map(count_tokens, results(shared))
        assert first <= BUDGETS[0] < second <= BUDGETS[1]
        assert [0 < client.ttl(key) <= 900 for key in client.scan_iter()] == [True, True]

        # They race.
        with ThreadPoolExecutor(2) as pool:
            for race in range(10):
                one, other = pool.map(send, (tight, wide), [request(f"race{race}", 3)] * 2)
                assert one == other

        # One is killed, and the other takes over a conversation that it has never seen.
        orphan = send(wide, request("orphan", 2))
        wide.process.kill()
        wide.process.wait()
        assert send(tight, request("orphan", 2)) == orphan

        # The server is stopped. Known forms stay, and new results get fresh ones.
        store.kill()
        store.wait()
        *known, new = results(send(tight, request("orphan", 3)))
        assert known == results(orphan)
        assert count_tokens(new) <= BUDGETS[0]
        assert "the store failed with ConnectionError" in tight.log.read_text()


def test_a_frozen_or_full_server_fails_no_request_and_is_used_again(tmp_path):
    port = free_port()
    url = f"redis://127.0.0.1:{port}?timeout="
    body = request("frozen", 2)
    fresh = trim_request(body, Policy(200))
    with server(tmp_path, port) as (store, client):
        store.send_signal(signal.SIGSTOP)
        trimmed = trim_request(body, Policy(200, store=url + "0.05"))
        assert (trimmed.body, trimmed.notices[0].error) == (fresh.body, "TimeoutError")
        store.send_signal(signal.SIGCONT)

        policy = Policy(200, store=url + "60")
        client.config_set("maxmemory", 1)
        trimmed = trim_request(body, policy)
        assert (trimmed.body, trimmed.notices[0].kind) == (fresh.body, "store_failed")
        client.config_set("maxmemory", 0)

        client.client_kill_filter(_type="normal", skipme=True)
        assert trim_request(body, policy) == fresh
        assert trim_request(body, Policy(600, store=url + "60")) == fresh
