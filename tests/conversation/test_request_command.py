"""`snugjson request`, run as a user runs it."""

import os
import subprocess
import sys

import pytest

from snugjson import Policy, trim_request

from .histories import conversation
from .sdk_bodies import ANTHROPIC

COMMAND = [
    sys.executable,
    "-c",
    "import sys, snugjson.cli; sys.exit(snugjson.cli.main())",
    "request",
]


@pytest.fixture
def body(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent = ANTHROPIC.body(conversation(2))
    (tmp_path / "body.json").write_bytes(sent)
    (tmp_path / "policy.toml").write_text("budget = 300\n")
    (tmp_path / "bad.toml").write_text("bugdet = 300\n")
    return sent


def run(*arguments, stdin=b""):
    done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr.decode().splitlines()


def test_the_body_goes_to_standard_output_and_the_notices_to_standard_error(body):
    expected = trim_request(body, Policy(300))
    notices = list(map(str, expected.notices))
    assert len(notices) == 2
    assert run("body.json", "--policy", "policy.toml") == (0, expected.body, notices)
    assert run(stdin=body) == (0, body, [])

    status, printed, errors = run("--dry-run", "--policy", "policy.toml", stdin=body)
    assert (status, printed.decode().splitlines(), errors) == (0, notices, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_comes_out_as_plain_utf8(body, encoding):
    status, printed, _ = run("--policy", "policy.toml", stdin=body.decode().encode(encoding))
    assert (status, printed) == (0, trim_request(body, Policy(300)).body)


@pytest.mark.parametrize("sent", [b'{"messages": [', b'{"prompt": "hi"}', b"\xff\xfe{"])
def test_what_is_no_request_passes_through_with_status_1(sent):
    status, printed, (line,) = run(stdin=sent)
    assert (status, printed) == (1, sent)
    assert "unchanged" in line


@pytest.mark.usefixtures("body")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.json"], "absent.json"),
        (["body.json", "--policy", "absent.toml"], "absent.toml"),
        (["body.json", "--policy", "bad.toml"], "bad.toml: unknown key 'bugdet'"),
    ],
)
def test_an_error_is_one_line(arguments, cause):
    status, printed, (line,) = run(*arguments)
    assert (status, printed) == (2, b"")
    assert cause in line


@pytest.mark.usefixtures("body")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        done = subprocess.run([*COMMAND, "body.json"], stdout=closed, stderr=subprocess.PIPE)
    assert done.stderr == b""


@pytest.mark.one_backend
def test_a_dry_run_records_nothing(body, tmp_path):
    (tmp_path / "policy.toml").write_text("budget = 300\nstore = 'sqlite:///forms.db?timeout=60'")
    assert run("body.json", "--dry-run", "--policy", "policy.toml")[0] == 0
    assert run("body.json", "--policy", "policy.toml")[1] == trim_request(body, Policy(300)).body
