"""The `snugjson` command."""

import json
import os
import re
import subprocess
import sys
import time

import pytest

from snugjson import FORMAT_VERSION, compact_json

from .generators import records
from .processes import python

TEXT = json.dumps([item | {"город": "Тула 🦩"} for item in records(90)], ensure_ascii=False)
DATA = TEXT.encode()


def run(*arguments, **keywords):
    return python("-m", "snugjson", *arguments, **keywords)


def test_a_file_goes_to_standard_output(tmp_path):
    path = tmp_path / "parcels.json"
    path.write_bytes(DATA)
    done = run(path, "--budget", "300", "--query", "parcel-7")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout == compact_json(DATA, 300, "parcel-7")


@pytest.mark.parametrize(("name", "unit"), [([], "bytes"), (["-"], "chars")])
def test_standard_input_is_read_whatever_the_locale(name, unit):
    done = run(*name, "--budget", "900", "--unit", unit, stdin=DATA, PYTHONIOENCODING="ascii")
    assert done.stdout == compact_json(DATA, 900, unit=unit)


@pytest.mark.parametrize("data", [b"", b"caf\xe9\r\n"])
def test_input_that_fits_is_passed_on_byte_for_byte(data):
    done = run("--budget", "50", stdin=data)
    assert (done.returncode, done.stdout) == (0, data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_file_with_a_byte_order_mark_is_read(tmp_path, encoding):
    path = tmp_path / "saved.json"
    path.write_bytes(f"\ufeff{TEXT}\r\n".encode(encoding))
    assert run(path, "--budget", "300").stdout == compact_json(DATA, 300)


def test_stats_go_to_standard_error():
    done = run("--budget", "300", "--stats", stdin=DATA)
    assert done.stdout == compact_json(DATA, 300)
    (line,) = done.stderr.decode().splitlines()
    assert f"{len(DATA)} bytes in, {len(done.stdout)} bytes out" in line
    assert re.search(r"\d+ of 300 tokens; \d+ of 90 items shown", line)


@pytest.mark.parametrize("name", ["absent.json", "."])
def test_a_file_that_cannot_be_read_gets_one_line(tmp_path, name):
    done = run(tmp_path / name, "--budget", "300")
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"")
    assert line.startswith(f"snugjson: {tmp_path / name}: ")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "budget"),
        (["--budget", "0"], "budget"),
        (["--budget", "many"], "budget"),
        (["--budget", "5", "--unit", "words"], "unit"),
    ],
)
def test_a_wrong_argument_is_named(arguments, named):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, b"")
    assert named in done.stderr.decode().splitlines()[-1]
    assert b"Traceback" not in done.stderr


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "snugjson", "--budget", "300"]
    with open(writing, "wb") as pipe:
        done = subprocess.run(command, input=DATA, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_input_shows_progress_on_a_terminal():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "snugjson", "--budget", "50"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, stderr=terminal, **pipes) as process:
        # The write returns once the command is reading, and the pause makes the input a long one.
        process.stdin.write(b"a line\n" * 300_000)
        time.sleep(0.4)
        output, _ = process.communicate(b"the end")
    os.write(terminal, b".")
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert output.endswith(b"the end")
    assert b"read 2 MB" in shown


def test_help_lists_every_option():
    done = run("--help")
    assert done.returncode == 0
    for option in (b"FILE", b"--budget", b"--query", b"--unit", b"--stats", b"--version"):
        assert option in done.stdout


def test_version_names_the_backend_and_the_format(backend):
    pattern = rf"snugjson \d+\.\d+\.\S+ \({backend} backend, format {FORMAT_VERSION}\)"
    done = run("--version")
    assert re.fullmatch(pattern, done.stdout.decode().strip()), done.stderr.decode()


@pytest.mark.one_backend
def test_zero_bytes_are_not_taken_for_utf16():
    assert run("--budget", "50", stdin=b".\0./a\0./b\0").stdout == b".\0./a\0./b\0"


@pytest.mark.one_backend
def test_input_that_is_not_utf8_loses_no_letter():
    data = "café\n".encode("cp1252") * 300
    warned = run("--budget", "50", stdin=data)
    assert (warned.returncode, warned.stdout) == (0, compact_json("caf«0xe9»\n" * 300, 50).encode())
    assert warned.stderr.count(b"the input is not UTF-8") == 1
    named = run("--budget", "50", "--encoding", "cp1252", stdin=data)
    assert (named.stdout, named.stderr) == (compact_json("café\n" * 300, 50).encode(), b"")


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("encoding", "message"),
    [("ascii", b"the input is not ascii"), ("hex", b"'hex' is not a known text encoding")],
)
def test_a_wrong_encoding_is_an_error(encoding, message):
    done = run("--budget", "50", "--encoding", encoding, stdin=b"caf\xe9")
    assert (done.returncode, done.stdout) == (2, b"")
    assert message in done.stderr


@pytest.mark.one_backend
def test_other_formats_are_read_unless_that_is_turned_off():
    data = b"id,name\n" + b"".join(b"%d,parcel\n" % n for n in range(300))
    assert run("--budget", "150", "--stats", stdin=data).stderr.startswith(b"csv: ")
    assert run("--budget", "150", "--no-detect-formats", stdin=data).stdout.startswith(b"id,name\n")
