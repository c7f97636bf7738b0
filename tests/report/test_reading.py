"""Recordings as people save them, bad lines and bad arguments."""

import gzip
import json
import runpy
import sys
from pathlib import Path

import pytest

from ..core.processes import python
from .recordings import chat, code, lines, reply, stock, use

pytestmark = pytest.mark.one_backend

DOCS = Path(__file__).parents[2] / "docs"
BODIES = [chat(use(stock(first=n), "café\u2028"), reply(code(n + 101))) for n in (0, 300)]
CLEAN = lines(*BODIES)
SAVED = {
    "gzip": gzip.compress(CLEAN.encode()),
    "joined gzip": b"".join(gzip.compress(lines(body).encode("utf-8-sig")) for body in BODIES),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzipped utf-16": gzip.compress(CLEAN.encode("utf-16")),
    "blank lines": "\n" + CLEAN.replace("\n", " \n\n").rstrip(),
    "indented": "\n".join(json.dumps(body, indent=2) for body in BODIES),
    "a list": json.dumps(BODIES),
    "an indented list": json.dumps(BODIES, indent="\t"),
    "by the proxy": lines(*({"snugjson_recording": 1, "time": 1.5, "body": b} for b in BODIES)),
    "under body": lines(*({"at": 1, "body": body} for body in BODIES)),
    "under request": lines(*({"request": body} for body in BODIES)),
    "as text in a request": lines(*({"request": {"body": json.dumps(body)}} for body in BODIES)),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_as_a_clean_one(report, saved):
    clean = report.json(CLEAN)
    assert (clean["requests"], clean["bad_lines"]) == (2, [])
    assert report.json(saved) == clean


def test_standard_input_may_be_gzipped(report):
    done = python(
        "-m", "snugjson", "report", "-", "--json", "--budgets", "300", stdin=SAVED["gzip"]
    )
    assert (json.loads(done.stdout), done.stderr) == (report.json(CLEAN), b"")


def test_bad_lines_are_named_and_the_rest_is_read(report):
    recording = (
        b'{"messages": [\n\n{"a": 1}\n"caf\xe9"\n' + b"[" * 200_000 + b"\n7\n" + CLEAN.encode()
    )
    found = report.json(recording)
    assert found["total"] == report.json(CLEAN)["total"]
    assert [tuple(bad.values()) for bad in found["bad_lines"]] == [
        (1, "not JSON"),
        (3, "not a request in a known format"),
        (4, "not valid UTF-8"),
        (5, "nested too deeply"),
        (6, "not a request in a known format"),
    ]
    assert "2 bad lines, not a request in a known format: lines 3, 6\n" in report.run(recording)[1]


def test_a_gzip_file_that_is_still_being_written_is_read_up_to_its_end(report):
    found = report.json(SAVED["gzip"][:-200])
    assert found["requests"] == 1
    assert found["bad_lines"] == [{"line": 2, "problem": "the file is damaged or cut off here"}]


@pytest.mark.parametrize("recording", ["", "a,b\n1,2\n", '{"type": "log", "at": 1}', "[]"])
def test_a_file_with_no_request_is_an_error_that_names_what_is_read(report, recording):
    status, out, err = report.run(recording)
    assert (status, out) == (1, "")
    assert all(kind in err for kind in ("proxy --record", "LiteLLM", "Claude Code", "Codex"))


def test_indented_json_that_is_cut_off_spoils_only_itself(report):
    found = report.json(json.dumps(BODIES[0], indent=2)[:-20] + "\n" + CLEAN)
    assert (found["requests"], found["bad_lines"]) == (2, [{"line": 1, "problem": "not JSON"}])


def test_a_later_version_of_the_recording_is_not_guessed_at(report):
    found = report.json(CLEAN + lines({"snugjson_recording": 2, "body": BODIES[0]}))
    assert found["bad_lines"] == [{"line": 3, "problem": "recorded by a newer snugjson"}]


def test_several_files_are_one_recording_and_a_bad_line_names_its_file(report, tmp_path):
    (other := tmp_path / "other.jsonl").write_text(lines(BODIES[1]) + "oops\n", "utf-8")
    status, out, _ = report.run(lines(BODIES[0]), other, "--json", "--budgets", 300)
    bad = [{"file": str(other), "line": 2, "problem": "not JSON"}]
    assert (status, json.loads(out)) == (0, report.json(CLEAN) | {"bad_lines": bad})


def test_bad_arguments_name_their_cause(report, tmp_path):
    causes = {
        ("--budgets", 0): "budget must be at least 1",
        ("--policy", tmp_path / "none.toml"): "none.toml: No such file",
        ("--html", tmp_path / "none" / "r.html"): "not a file in a folder that exists",
        ("--html", report.file): "would overwrite an input",
    }
    for flags, cause in causes.items():
        status, out, err = report.run(CLEAN, *flags)
        assert (status, out) == (2, "")
        assert cause in err


def test_a_terminal_is_shown_progress_which_is_then_wiped(report, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    *shown, wiped, end = report.run(CLEAN)[2].split("\r")
    assert shown[1].startswith("Reading line 1 (")
    assert (wiped, end) == (" " * len(shown[-1]), "")


def test_the_sample_is_what_its_generator_writes(report):
    sample = (DOCS / "recording.jsonl.gz").read_bytes()
    assert gzip.decompress(sample) == runpy.run_path(DOCS / "make_recording.py")["recording"]()
    small, large = report.json(sample, "--budgets", 500, 4000)["total"]["budgets"]
    assert small["tokens_saved"] > large["tokens_saved"] > 0
    assert small["values_lost"] > large["values_lost"]
