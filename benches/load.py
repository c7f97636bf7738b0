"""Drives `snugjson proxy` on loopback, and compares trimming with a plain relay.

    python benches/load.py [--seconds 10] [--model-ms 0 200] [--budget 8000] [PROXY OPTION ...]
    python benches/load.py --large [PROXY OPTION ...]
    python benches/load.py --turns RECORDING.jsonl.gz [PROXY OPTION ...]

Each request has a question and a 200 KB tool result. The relay is the same proxy, given the same
bodies on a path that it does not read. With --large, it gives the peak memory for 56 MB bodies.
With --turns, it replays recorded conversations one request at a time, with and without TLS.
Needs the proxy extra, psutil and, for TLS, the openssl command.
The clients and the fake model share this process.
"""

import argparse
import asyncio
import gzip
import itertools
import json
import os
import re
import socket
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

from payloads import QUERY, issue, listing
from report import print_setting, print_table

CONNECTIONS = 64
RESULT_BYTES = 200_000
DOCUMENTS = 64
WARM_UP_SECONDS = 3
LARGE_BYTES = 56_000_000
QUESTION = "A customer says that their refund is one cent short. Is that a known rounding bug?"
RELAYED, TRIMMED = "/v1/relayed-unread", "/v1/chat/completions"
SERIAL = b"SERIAL000000"
SNUGJSON = [sys.executable, "-m", "snugjson"]


@dataclass
class Figures:
    latencies: list[float] = field(default_factory=list)
    resident: list[int] = field(default_factory=list)
    bytes_upstream: int = 0
    errors: int = 0
    seconds: float = 0
    cpu_seconds: float = 0

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    @property
    def cpu_per_request(self) -> float:
        return self.cpu_seconds / len(self.latencies)


def request_body(seed: int, size: int = RESULT_BYTES) -> bytes:
    page = {"request_id": SERIAL.decode(), "page": json.loads(listing(issue, size, seed))}
    function = {"name": "search_issues", "arguments": json.dumps({"q": QUERY})}
    result = json.dumps(page, ensure_ascii=False, separators=(",", ":"))
    messages = [
        {"role": "user", "content": QUESTION},
        {
            "role": "assistant",
            "tool_calls": [{"id": "c", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "c", "content": result},
    ]
    return json.dumps({"model": "m", "messages": messages}, ensure_ascii=False).encode()


def distinct(documents: list[bytes]) -> Iterator[bytes]:
    """No two results are equal, so the proxy's replay cache never has the answer."""
    halves = itertools.cycle([document.split(SERIAL) for document in documents])
    return (b"%s%012d%s" % (head, serial, tail) for serial, (head, tail) in enumerate(halves))


@asynccontextmanager
async def fake_model(delay: float, tls: ssl.SSLContext | None = None) -> AsyncIterator[str]:
    """Answers with the number of bytes that it was sent."""

    async def answer(request: web.BaseRequest) -> web.Response:
        size = sum([len(chunk) async for chunk in request.content.iter_any()])
        await asyncio.sleep(delay)
        return web.json_response(size)

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def proxy(
    upstream: str, args: argparse.Namespace, *more_options: str
) -> AsyncIterator[tuple[aiohttp.ClientSession, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as directory:
        policy, log = Path(directory, "policy.toml"), Path(directory, "log")
        policy.write_text(f"budget = {args.budget}")
        options = {"upstream": upstream, "port": port, "policy": policy, "workers": args.workers}
        command = [*SNUGJSON, "proxy", *(f"--{name}={value}" for name, value in options.items())]
        command += [*more_options, *args.proxy_options]
        with log.open("wb") as output, subprocess.Popen(command, stderr=output) as process:
            try:
                async with asyncio.timeout(60):
                    while log.read_text().count("startup complete") < args.workers:
                        if process.poll() is not None:
                            sys.exit(log.read_text())
                        await asyncio.sleep(0.1)
                timeout = aiohttp.ClientTimeout(total=300)
                async with aiohttp.ClientSession(
                    f"http://127.0.0.1:{port}", timeout=timeout
                ) as session:
                    yield session, psutil.Process(process.pid)
            finally:
                process.terminate()


async def drive(
    session: aiohttp.ClientSession,
    server: psutil.Process,
    path: str,
    bodies: Iterator[bytes],
    seconds: float,
) -> Figures:
    figures = Figures()
    processes = [server, *server.children()]

    def cpu_seconds() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    async def connection() -> None:
        while time.perf_counter() < end:
            body, sent = next(bodies), time.perf_counter()
            try:
                async with session.post(path, data=body, raise_for_status=True) as reply:
                    size = await reply.json()
            except (aiohttp.ClientError, TimeoutError):
                figures.errors += 1
            else:
                figures.latencies.append(time.perf_counter() - sent)
                figures.bytes_upstream += size

    async def watch_memory() -> None:
        while time.perf_counter() < end:
            figures.resident.append(sum(process.memory_info().rss for process in processes))
            await asyncio.sleep(0.05)

    cpu_start, start = cpu_seconds(), time.perf_counter()
    end = start + seconds
    await asyncio.gather(watch_memory(), *(connection() for _ in range(CONNECTIONS)))
    figures.seconds = time.perf_counter() - start
    figures.cpu_seconds = cpu_seconds() - cpu_start
    return figures


def cells(figures: Figures, relay: Figures) -> list[str]:
    count, half = len(figures.latencies), len(figures.resident) // 2
    percentiles = statistics.quantiles(figures.latencies, n=100)
    peaks = max(figures.resident[:half]), max(figures.resident[half:])
    return [
        f"{figures.cpu_per_request * 1e3:.2f}",
        f"{figures.cpu_per_request / relay.cpu_per_request:.1f}x",
        f"{figures.rate:,.0f}",
        f"{percentiles[49] * 1e3:.0f}",
        f"{percentiles[98] * 1e3:.0f}",
        f"{figures.bytes_upstream / count / 1e3:.0f}",
        " → ".join(f"{peak / 1e6:.0f}" for peak in peaks),
        str(figures.errors),
    ]


async def measure(args: argparse.Namespace) -> int:
    documents = [request_body(seed) for seed in range(DOCUMENTS)]
    cases = {
        "relay": (RELAYED, distinct),
        "new": (TRIMMED, distinct),
        "replayed": (TRIMMED, itertools.cycle),
    }
    rows, errors = [], 0
    for model_ms in args.model_ms:
        measured = {}
        for case, (path, sequence) in cases.items():
            bodies = sequence(documents)
            async with fake_model(model_ms / 1e3) as url, proxy(url, args) as (session, server):
                await drive(session, server, path, bodies, WARM_UP_SECONDS)
                measured[case] = await drive(session, server, path, bodies, args.seconds)
            errors += measured[case].errors
            rows.append([f"{model_ms} ms", case, *cells(measured[case], measured["relay"])])

    print_setting("aiohttp", "uvicorn")
    print(f"{CONNECTIONS} connections, {args.workers} worker(s), budget {args.budget} tokens\n")
    headings = ["Model", "Results", "Proxy CPU ms/request", "Of the relay's", "Requests/s"]
    headings += ["p50 ms", "p99 ms", "KB sent on", "Peak MB, by half", "Errors"]
    print_table(headings, rows)
    return 1 if errors else 0


def peak_bytes(process: psutil.Process) -> int:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(kilobytes) * 1024


async def measure_large(args: argparse.Namespace) -> int:
    """Send large bodies all at once to a new proxy, and ask Linux for its peak memory."""
    turn = request_body(0, RESULT_BYTES * 10)
    turns = itertools.islice(distinct([turn]), LARGE_BYTES // len(turn))
    messages = [message for turn in turns for message in json.loads(turn)["messages"]]
    body = json.dumps({"model": "m", "messages": messages}, ensure_ascii=False).encode()

    async def pieces() -> AsyncIterator[memoryview]:
        for start in range(0, len(body), 1 << 20):
            yield memoryview(body)[start : start + (1 << 20)]

    async def send(session: aiohttp.ClientSession) -> None:
        headers = {"content-length": str(len(body))}
        async with session.post(TRIMMED, data=pieces(), headers=headers, raise_for_status=True):
            pass

    rows = []
    for count in (1, 16):
        async with fake_model(0) as url, proxy(url, args) as (session, server):
            await asyncio.gather(*(send(session) for _ in range(count)))
            peak = sum(map(peak_bytes, [server, *server.children()]))
        rows.append([f"{count} of {len(body) / 1e6:.0f} MB", f"{peak / 1e6:.0f}"])
    print_setting("aiohttp", "uvicorn")
    print_table(["Bodies at once", "Peak MB"], rows)
    return 0


def recorded_turns(recording: str) -> list[bytes]:
    """The request before each message of the model, in each conversation of a recording."""
    turns = []
    with gzip.open(recording) as lines:
        for body in (json.loads(line)["body"] for line in lines):
            roles = [message["role"] for message in body["messages"]] + ["assistant"]
            ends = (
                end for end in range(1, len(roles)) if roles[end] == "assistant" != roles[end - 1]
            )
            turns += [json.dumps({**body, "messages": body["messages"][:end]}) for end in ends]
    return [turn.encode() for turn in turns]


def trusted_tls(directory: str) -> ssl.SSLContext:
    """A server's context, with a certificate that the proxies started from now on will trust."""
    certificate, key = f"{directory}/certificate.pem", f"{directory}/key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=model"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], capture_output=True)
    os.environ["SSL_CERT_FILE"] = certificate
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


async def measure_turns(args: argparse.Namespace) -> int:
    """Each request goes through every proxy in turn, so that they share the machine's noise."""
    turns = recorded_turns(args.turns)
    async with AsyncExitStack() as stack:
        tls = trusted_tls(stack.enter_context(tempfile.TemporaryDirectory()))
        plain = await stack.enter_async_context(fake_model(0))
        secure = await stack.enter_async_context(fake_model(0, tls))
        cases = {
            "relay": (RELAYED, plain),
            "trimmed": (TRIMMED, plain),
            "trimmed, TLS": (TRIMMED, secure),
            "trimmed, TLS, `--keep-alive 0`": (TRIMMED, secure, "--keep-alive=0"),
        }
        proxies = {
            case: (path, *await stack.enter_async_context(proxy(url, args, *options)))
            for case, (path, url, *options) in cases.items()
        }
        figures = {case: Figures() for case in cases}
        for case, (_, _, server) in proxies.items():
            figures[case].cpu_seconds = -sum(server.cpu_times()[:2])
        for body in turns:
            for case, (path, session, _) in proxies.items():
                sent = time.perf_counter()
                async with session.post(path, data=body, raise_for_status=True) as reply:
                    await reply.read()
                figures[case].latencies.append(time.perf_counter() - sent)
        for case, (_, _, server) in proxies.items():
            figures[case].cpu_seconds += sum(server.cpu_times()[:2])

    print_setting("aiohttp", "uvicorn")
    print(f"{len(turns):,} requests, budget {args.budget} tokens")
    rows = [
        [
            case,
            f"{own.cpu_per_request * 1e3:.2f}",
            f"{own.cpu_per_request / figures['relay'].cpu_per_request:.2f}x",
            f"{statistics.median(own.latencies) * 1e3:.1f}",
        ]
        for case, own in figures.items()
    ]
    print_table(["Requests", "Proxy CPU ms/request", "Of the relay's", "p50 ms"], rows)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=10, help="for each row")
    parser.add_argument(
        "--model-ms", type=int, nargs="+", default=[0, 200], help="time that the fake model takes"
    )
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--budget", type=int, default=8000)
    parser.add_argument("--large", action="store_true", help="measure memory for large bodies")
    parser.add_argument("--turns", metavar="RECORDING", help="replay its conversations")
    args, args.proxy_options = parser.parse_known_args()
    if args.turns:
        return asyncio.run(measure_turns(args))
    return asyncio.run(measure_large(args) if args.large else measure(args))


if __name__ == "__main__":
    sys.exit(main())
