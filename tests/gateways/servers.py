"""A fake provider, and real gateways in processes of their own. All listen on loopback."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from .replies import provider_reply
from .samples import BUDGET

# Without these, the frameworks call home when they are imported or started.
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_TELEMETRY_MODE": "off",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    "LITELLM_MODE": "PRODUCTION",
    "LITELLM_TELEMETRY_DISABLED": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}
# How long to wait for something that must happen. No test passes because this runs out.
PATIENCE = 120
SNUGJSON = [sys.executable, "-m", "snugjson"]
# One client for all tests, since making one loads every root certificate.
HTTP = httpx.Client(
    timeout=PATIENCE, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0)
)


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes
    client_port: int

    def json(self):
        return json.loads(self.body)


class Upstream:
    """Records requests. It answers as a provider would, unless a test sets `handler`."""

    def __init__(self):
        self.unfinished = 0  # Requests whose body is still arriving.
        self.reset()

    def reset(self):
        self.received = []
        self.handler = _answer_as_provider

    @contextmanager
    def running(self):
        async def start():
            server = web.Server(self._handle, handler_cancellation=True, auto_decompress=False)
            runner = web.ServerRunner(server, shutdown_timeout=1)
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            return runner

        loop = asyncio.new_event_loop()
        runner = loop.run_until_complete(start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield self
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _handle(self, request):
        self.unfinished += 1
        try:
            body = await request.content.read()
        finally:
            self.unfinished -= 1
        _, port = request.transport.get_extra_info("peername")
        self.received.append(
            Received(request.method, request.raw_path, request.headers, body, port)
        )
        return await self.handler(request, body)


async def _answer_as_provider(request, body):
    return provider_reply(request, body)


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


class Gateway(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path

    def connect(self):
        """A plain connection, which sends any request as it is given."""
        address = self.url.removeprefix("http://")
        return closing(http.client.HTTPConnection(address, timeout=PATIENCE))

    def metrics(self):
        families = text_string_to_metric_families(HTTP.get(f"{self.url}/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return Counter({(s.name, *s.labels.values()): s.value for s in samples})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def gateway(command, directory, *, health, env=()):
    """Run a command that takes --port, from when its health route answers."""
    port = free_port()
    log = directory / f"{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=directory,
            env={**os.environ, **dict(env)},
            stdout=output,
            stderr=output,
        )
    running = Gateway(f"http://127.0.0.1:{port}", process, log)

    def is_up():
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return HTTP.get(running.url + health).is_success

    try:
        wait_until(is_up)
        yield running
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()


def start_proxy(directory, upstream_url, *options, env=()):
    (directory / "policy.toml").write_text(f"budget = {BUDGET}")
    command = [*SNUGJSON, "proxy", "--upstream", upstream_url, "--policy", "policy.toml", *options]
    return gateway(command, directory, health="/health", env=env)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
