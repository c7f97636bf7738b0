"""A fake provider, and real gateways in processes of their own. All listen on loopback."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
from aiohttp import web

from .replies import STREAMED, WHOLE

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
}
# How long to wait for something that must happen. No test passes because this runs out.
PATIENCE = 120
SNUGJSON = [sys.executable, "-m", "snugjson"]


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


class Upstream:
    """Records requests. It answers as a provider would, unless a test sets `handler`."""

    def __init__(self):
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
        body = await request.content.read()
        self.received.append(Received(request.method, request.raw_path, request.headers, body))
        return await self.handler(request, body)


async def _answer_as_provider(request, body):
    route = next((route for route in WHOLE if request.path.endswith(route)), None)
    if route is None:
        return web.json_response({})
    if not json.loads(body).get("stream"):
        return web.json_response(WHOLE[route])
    events = [
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in STREAMED[route]
    ]
    return web.Response(text="".join(events), content_type="text/event-stream")


class Gateway(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path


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
            return httpx.get(running.url + health).is_success

    try:
        wait_until(is_up)
        yield running
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
