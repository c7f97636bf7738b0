"""Less common ways to spell a read, and the look-alikes that must still be cut."""

import pytest

from .test_verbatim import LOG, MATCHES, SOURCE, is_whole, sent

pytestmark = pytest.mark.one_backend

HEADER = "Script completed\n"
RUN, READ = (f'tools.exec_command({{cmd: "{command}"}})' for command in ("pytest", "cat a.py"))


@pytest.mark.parametrize(
    "command",
    [
        "source .venv/bin/activate && git checkout main && cat a.py",
        "pushd src >/dev/null && cat a.py",
        "git show HEAD:a.py > /tmp/a.py && cat /tmp/a.py",
        "sed -i s/a/b/ a.py && cat a.py",
        "bash -euo pipefail -c 'cat a.py'",
        "docker run --rm -v /a:/a web cat /a/a.py",
        "git ls-files src | xargs -n 1 cat",
        "find src -name '*.py' -exec cat {} +",
        "cat a.py | tr -d '\\r' | cut -c1-200",
        "awk '{print NR \": \" $0}' a.py",
        "grep -n '' a.py",
        "sed 400q a.py",
        "tail -n 300 src/main.rs",
        "$lines = Get-Content a.py; $lines[10..400]",
        "$i=0; Get-Content a.py | ForEach-Object { $i++; '{0}: {1}' -f $i, $_ }",
        "[Console]::OutputEncoding=[Text.Encoding]::UTF8; Get-Content a.py",
    ],
)
def test_reads_are_whole(command):
    assert is_whole("Bash", {"command": command})


@pytest.mark.parametrize(
    "command",
    [
        "cat a.py > b.py",
        "cat a.py; make >&2",
        "cat a.py; make > /dev/stderr",
        "cat hosts | xargs -n 1 ping",
        "find . -exec grep depth {} +",
        "cat a.csv | cut -d, -f2",
        "grep -n depth a.py",
        "uv run pytest",
        "git diff --name-only",
        "git show --stat",
        "Get-Content app.log -Wait",
        "$out = make; $out",
    ],
)
def test_look_alikes_are_cut(command):
    assert not is_whole("Bash", {"command": command}, MATCHES)


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": "git", "args": ["show", "HEAD:a.py"]},
        {"argv": ["cat", "a"]},
        {"script": "cat a"},
    ],
)
def test_a_command_may_be_under_other_keys(arguments):
    assert is_whole("run", arguments)


@pytest.mark.parametrize(
    "calls",
    [
        f"const a = await {RUN}; const b = await {READ};",
        f"const [a, b] = await Promise.all([{RUN}, {READ}]);",
    ],
)
def test_a_programs_blocks_follow_what_it_prints_and_not_its_order_of_calls(calls):
    program = f'{calls} text("File:"); text(b.output); text(`Tests: ${{a.output}}`);'
    *_, source, log = sent("exec", program, HEADER, "File:", SOURCE, LOG)
    assert source == SOURCE
    assert len(log) < len(LOG)


def test_a_call_that_is_not_printed_does_not_count():
    calls = f"const a = await {RUN}; const b = await {READ};"
    assert sent("exec", f"{calls} text(b.output);", HEADER, SOURCE)[1] == SOURCE
    assert sent("exec", f"{calls} text(a.output);", HEADER, LOG)[1] != LOG
