"""How the middleware reads bodies, driven one ASGI message at a time."""

import asyncio
import gc
import gzip
import json
import threading
import tracemalloc

import anyio
import pytest
from starlette.requests import Request
from starlette.responses import Response

from snugjson import Policy
from snugjson._formats.lanes import lane_for
from snugjson._request import begin
from snugjson.integrations.asgi import TrimMiddleware

from .samples import CHAT, chat_messages

pytestmark = [pytest.mark.one_backend, pytest.mark.anyio]

MB = 1 << 20


class Client:
    """One request, whose chunks wait in `unread` until the middleware takes them."""

    def __init__(self, middleware, *chunks, ends=True, headers=None, path=CHAT):
        self.unread = asyncio.Queue()
        self.status = self.unread_at_reply = None
        self.upload(*chunks, ends=ends)
        raw = [(name.encode(), str(value).encode()) for name, value in (headers or {}).items()]
        scope = {"type": "http", "method": "POST", "path": path, "headers": raw}
        self.served = asyncio.create_task(middleware(scope, self.unread.get, self._take_reply))

    def upload(self, *chunks, ends=True):
        for number, chunk in enumerate(chunks, 1):
            more = not (ends and number == len(chunks))
            self.unread.put_nowait({"type": "http.request", "body": chunk, "more_body": more})

    def leave(self):
        self.unread.put_nowait({"type": "http.disconnect"})

    async def outcome(self):
        await asyncio.wait_for(self.served, 60)
        return self.status

    async def _take_reply(self, message):
        if "status" in message:
            self.status, self.unread_at_reply = message["status"], self.unread.qsize()


async def read_and_answer(scope, receive, send):
    await Request(scope, receive).body()
    await Response()(scope, receive, send)


def large_request(middleware, megabytes, *, ends=True, **options):
    """With `ends=False`, it lacks its last byte."""
    chunks = [b" " * MB] * megabytes
    headers = {"content-length": megabytes * MB + (not ends)}
    return Client(middleware, *chunks, ends=ends, headers=headers, **options)


@pytest.mark.parametrize(("headers", "unread"), [({}, 95), ({"content-length": 102400}, 100)])
async def test_a_413_comes_at_the_limit_and_the_rest_is_then_drained(headers, unread):
    middleware = TrimMiddleware(read_and_answer, max_body="4KB")
    client = Client(middleware, *[b" " * 1024] * 100, headers=headers)
    assert await client.outcome() == 413
    assert (client.unread_at_reply, client.unread.qsize()) == (unread, 0)


@pytest.mark.parametrize(("size", "status"), [(256 * MB, None), (256 * MB + 1, 413)])
async def test_the_default_limit_admits_anthropics_largest_batch(size, status):
    middleware = TrimMiddleware(read_and_answer)
    client = Client(middleware, headers={"content-length": size}, path="/v1/messages/batches")
    client.leave()
    assert await client.outcome() == status


async def test_a_body_that_the_client_abandons_goes_nowhere():
    client = Client(TrimMiddleware(read_and_answer), b"{", ends=False)
    client.leave()
    assert await client.outcome() is None


async def test_an_abandoned_body_is_freed_without_a_garbage_collection():
    client = large_request(TrimMiddleware(read_and_answer), 8, ends=False)
    client.leave()
    gc.disable()
    tracemalloc.start()
    try:
        await client.outcome()
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < MB < 8 * MB < peak


async def test_a_pause_gets_a_408_long_before_the_deadline(monkeypatch):
    monkeypatch.setattr("snugjson.integrations._http.STALL_SECONDS", 0.01)
    assert await Client(TrimMiddleware(read_and_answer), b"{", ends=False).outcome() == 408


async def test_a_trickle_gets_a_408_at_the_deadline():
    client = Client(TrimMiddleware(read_and_answer, upload_timeout=0.05))
    with anyio.fail_after(60):
        while not client.served.done():
            client.upload(b" ", ends=False)
            await asyncio.sleep(0.005)
    assert await client.outcome() == 408


@pytest.mark.parametrize("ending", ["completes", "leaves", "is cancelled"])
async def test_large_bodies_wait_for_room_and_small_ones_do_not(ending):
    middleware = TrimMiddleware(read_and_answer, max_in_flight="8MB")
    first = large_request(middleware, 5, ends=False)
    await anyio.wait_all_tasks_blocked()
    second = large_request(middleware, 5)
    assert await Client(middleware, b"{}").outcome() == 200
    await anyio.wait_all_tasks_blocked()
    assert (first.unread.qsize(), second.unread.qsize()) == (0, 3)

    end = {"completes": lambda: first.upload(b" "), "leaves": first.leave}
    end.get(ending, first.served.cancel)()
    assert await second.outcome() == 200


@pytest.mark.parametrize("padding", [0, 2 * MB], ids=["ordinary", "large"])
async def test_no_request_waits_for_a_thread_behind_those_that_wait_for_a_reader(padding):
    def request(rows, mark, encoding="identity"):
        table = "order,city\n" + "".join(f"{n},Town {mark} {n % 9}\n" for n in range(rows))
        body = json.dumps({"messages": chat_messages(table)}).encode() + b" " * padding
        body = gzip.compress(body) if encoding == "gzip" else body
        headers = {"content-length": len(body), "content-encoding": encoding}
        return Client(middleware, body, headers=headers)

    middleware = TrimMiddleware(read_and_answer, Policy(budget=300), max_body="4MB")
    # It is as if a reader were busy with some other table of this size.
    with lane_for(50_000):
        waiting = [request(3000, n) for n in range(20)]
        for encoding in ("identity", "gzip"):
            assert await request(300, encoding, encoding).outcome() == 200
        assert {client.status for client in waiting} == {None}
    assert {await client.outcome() for client in waiting} == {200}
    assert middleware.notice_counts == {"trimmed": 22}


async def test_an_ordinary_body_does_not_wait_for_the_threads_of_large_ones(monkeypatch):
    may_finish, started = threading.Event(), []

    def held(body, policy, **options):
        if len(body) > MB:
            started.append(body)
            may_finish.wait(60)
        return begin(body, policy, **options)

    monkeypatch.setattr("snugjson.integrations.asgi.begin", held)
    middleware = TrimMiddleware(read_and_answer)
    large = [large_request(middleware, 2) for _ in range(20)]
    try:
        with anyio.fail_after(60):
            while len(started) < 16:
                await asyncio.sleep(0.01)
        assert await Client(middleware, b" " * (MB // 2)).outcome() == 200
        assert {client.status for client in large} == {None}
    finally:
        may_finish.set()
    assert {await client.outcome() for client in large} == {200}


async def test_a_body_larger_than_the_room_goes_alone():
    middleware = TrimMiddleware(read_and_answer, max_in_flight="2MB")
    clients = [large_request(middleware, 3) for _ in range(3)]
    assert [await client.outcome() for client in clients] == [200] * 3


async def test_room_is_free_again_while_the_reply_streams():
    async def stream_until_the_client_leaves(scope, receive, send):
        await read_and_answer(scope, receive, send)
        await receive()

    middleware = TrimMiddleware(stream_until_the_client_leaves, max_in_flight="2MB")
    streaming, later = large_request(middleware, 2), large_request(middleware, 2)
    later.leave()
    assert await later.outcome() == 200
    assert not streaming.served.done()
    streaming.leave()
    assert await streaming.outcome() == 200


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
async def test_a_body_that_gets_no_room_in_time_gets_a_503(encoding):
    holds_room = anyio.Event()

    async def never_read(scope, receive, send):
        holds_room.set()
        await anyio.sleep_forever()

    middleware = TrimMiddleware(never_read, max_in_flight="2MB", upload_timeout=0.2)
    first = Client(middleware, b" " * 2 * MB)
    await holds_room.wait()
    body = gzip.compress(b" " * 2 * MB) if encoding == "gzip" else b" " * 2 * MB
    assert await Client(middleware, body, headers={"content-encoding": encoding}).outcome() == 503
    first.served.cancel()
