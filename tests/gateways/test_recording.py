"""`snugjson proxy --record`."""

import gzip
import json
import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from snugjson.cli import main
from snugjson.integrations._server.recording import Recorder, Recording, line_for

from .clients import KEY
from .samples import BODY, CHAT, assert_trimmed
from .servers import HTTP, start_proxy, wait_until

pytestmark = [
    pytest.mark.one_backend,
    pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and locks"),
]


def bodies_in(path):
    return [json.loads(line)["body"] for line in path.read_bytes().splitlines()]


def recorded(path, bodies, max_bytes=1 << 30):
    """Give the bodies to one recorder, and return the fate of each."""
    fates = []
    recorder = Recorder(Recording(str(path), max_bytes), fates.append)
    for body in bodies:
        recorder.add(body)
    wait_until(lambda: len(fates) == len(bodies))
    recorder.close()
    return fates


def test_workers_record_what_came_for_its_owner_and_the_report(upstream, tmp_path, capsys):
    file = tmp_path / "requests.jsonl"
    file.touch(0o644)
    bodies = [{**json.loads(BODY), "model": f"m{n}"} for n in range(12)]
    with start_proxy(tmp_path, upstream.url, "--record", file.name, "--workers", "2") as proxy:

        def send(body):
            content = gzip.compress(json.dumps(body, indent=1).replace("\n", "\r\n").encode())
            headers = {"x-api-key": KEY, "content-encoding": "gzip"}
            HTTP.post(f"{proxy.url}{CHAT}?key={KEY}", content=content, headers=headers)

        with ThreadPoolExecutor(6) as pool:
            list(pool.map(send, bodies))
        HTTP.post(proxy.url + "/v1/messages/count_tokens", content=BODY)
        HTTP.post(proxy.url + "/v1/files", content=BODY)
        HTTP.post(proxy.url + "/api/chat", content=b"no JSON")
        wait_until(lambda: proxy.metrics()["snugjson_records_total", "written"] == len(bodies))

    assert_trimmed(upstream.received[0].json()["messages"][-1]["content"])
    assert sorted(bodies_in(file), key=bodies.index) == bodies
    assert KEY not in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert main(["report", str(file), "--budgets", "2000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["requests"] == len(bodies)


def test_credentials_in_a_body_are_left_out_and_the_conversation_is_not():
    def body(secret):
        schema = {"properties": {"api_key": {"type": "string"}}, "$defs": {"Url": {}}}
        return {
            "api_key": secret,
            "extra_headers": secret,
            "max_tokens": 9,
            "mcp_servers": [{"name": "shop", "url": secret, "authorization_token": secret}],
            "tools": [
                {"type": "mcp", "authorization": secret, "headers": secret},
                {"name": "fetch", "input_schema": schema},
            ],
            "messages": [{"role": "assistant", "content": [{"input": {"url": "/orders"}}]}],
        }

    for secret in (KEY, {"X-Key": KEY}):
        line = line_for(json.dumps(body(secret)).encode(), 0)
        assert json.loads(line)["body"] == body("[removed]")


@pytest.mark.parametrize(
    "template",
    [
        '{"input":[{"type":"additional_tools","tools":[{"type":"mcp","authorization":%s}]},"hi"]}',
        '{"data_sources":[{"type":"search","parameters":{"authentication":%s}}]}',
        '{"data_sources":[{"type":"search","parameters":{"connection_string":%s}}]}',
        '{"tools":[{"environment":{"network_policy":{"domain_secrets":%s}}}]}',
        '{"tools":[{"retrieval":{"apiKeyString":%s}}],"generationConfig":{"maxOutputTokens":9}}',
        *(f'{{"{key}":%s}}' for key in ("api_keys", "auth", "Cookie", "passwd", "JWTValue", "env")),
    ],
)
def test_credentials_are_known_by_any_word_of_their_key_wherever_tools_stand(template):
    line = line_for((template % json.dumps(KEY)).encode(), 0)
    assert json.loads(line)["body"] == json.loads(template % '"[removed]"')


def test_a_key_that_comes_twice_hides_no_credential():
    body = f'{{ "api_key":"{KEY}", "a":1, "extra":{{"token":"{KEY}"}}, "extra":2, "api_key":""}}'
    line = line_for(body.encode(), 0)
    assert KEY.encode() not in line
    assert json.loads(line)["body"] == {"a": 1, "extra": 2, "api_key": "[removed]"}


def test_schemas_and_settings_that_only_sound_like_credentials_are_recorded():
    schema = {"properties": {"url": {"type": "string"}}}
    keys = ("parameters", "parameter_definitions", "response", "parametersJsonSchema")
    body = {
        "tools": [{"name": "fetch", key: schema} for key in keys],
        "thinking": {"budget_tokens": 9},
        "metadata": {"author": "Ann", "keywords": "tax", "security": "high"},
        "promptCacheKey": "a",
    }
    assert json.loads(line_for(json.dumps(body).encode(), 0))["body"] == body


def test_the_file_stops_at_its_cap_with_one_warning(tmp_path, caplog):
    file, cap = tmp_path / "requests.jsonl", len(BODY) * 5 // 2
    assert recorded(file, [BODY] * 4, cap) == ["written"] * 2 + ["file_full"] * 2
    assert bodies_in(file) == [json.loads(BODY)] * 2
    assert caplog.text.count("--max-record") == 1


def test_a_line_that_a_crash_tore_spoils_no_other(tmp_path):
    file = tmp_path / "requests.jsonl"
    file.write_bytes(torn := line_for(BODY, 0)[:900])
    Recording(str(file), 1 << 30).check()
    recorded(file, [BODY])
    first, second = file.read_bytes().splitlines()
    assert (first, json.loads(second)["body"]) == (torn, json.loads(BODY))


def test_a_full_disk_leaves_no_part_of_a_line(tmp_path):
    import resource

    file, limits = tmp_path / "requests.jsonl", resource.getrlimit(resource.RLIMIT_FSIZE)
    recording = Recording(str(file), 1 << 40)
    # The limit holds for every file of this process, so it is far past the size of any other.
    file.touch()
    os.truncate(file, 1 << 32)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((1 << 32) + 100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            recording.append(line_for(BODY, 0))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.stat().st_size == 1 << 32
    file.unlink()


def test_a_disk_that_hangs_or_fails_holds_up_no_request(upstream, tmp_path):
    import fcntl

    folder = tmp_path / "disk"
    folder.mkdir()
    file = folder / "requests.jsonl"
    large = {"messages": [{"role": "user", "content": "ab " * 7_000_000}]}
    with start_proxy(tmp_path, upstream.url, "--record", str(file)) as proxy:

        def wait_for(fate):
            wait_until(lambda: proxy.metrics()["snugjson_records_total", fate] == 1)

        with file.open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)  # The writer now waits, as it would for a disk.
            for _ in range(2):
                HTTP.post(proxy.url + CHAT, json=large).raise_for_status()
            wait_for("disk_slow")
        wait_for("written")
        assert bodies_in(file) == [large]

        folder.rename(tmp_path / "gone")
        HTTP.post(proxy.url + CHAT, content=BODY).raise_for_status()
        wait_for("failed")
        folder.mkdir()
        HTTP.post(proxy.url + CHAT, content=BODY).raise_for_status()
    assert bodies_in(file) == [json.loads(BODY)]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
