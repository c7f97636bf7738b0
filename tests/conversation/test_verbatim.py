"""Which results the budget leaves whole: by the tool's name, by the call and by the result."""

import difflib
import json

import pytest

from snugjson import Policy, count_tokens, trim_request

from .histories import listing, note, source_file

# What is whole is decided above the backends.
pytestmark = pytest.mark.one_backend

POLICY = Policy(200)
SOURCE = source_file(100)
LOG = "".join(f"12:{n % 60:02} job {n} took {n * 7 % 90} ms\n" for n in range(200))
MATCHES = "".join(f"src/rock_{n}.py:{n + 3}:    {note(n, 4)}\n" for n in range(100))
DIFF = "".join(
    difflib.unified_diff([], SOURCE.splitlines(keepends=True), "a/depths.py", "b/depths.py")
)
NUMBERED = "".join(f"{n:6}\t{line}\n" for n, line in enumerate(SOURCE.splitlines(), 1))


def sent(name, arguments, *texts, policy=POLICY):
    """Return the text blocks of one result after trimming."""
    blocks = [{"type": "input_text", "text": text} for text in texts]
    items = [
        {"type": "custom_tool_call", "call_id": "c", "name": name, "input": arguments},
        {"type": "custom_tool_call_output", "call_id": "c", "output": blocks},
    ]
    output = trim_request({"input": items}, policy).body["input"][1]["output"]
    return [block["text"] for block in output]


def is_whole(name, arguments, text=SOURCE):
    (short,) = sent(name, arguments if isinstance(arguments, str) else json.dumps(arguments), text)
    assert short == text or count_tokens(short) <= POLICY.budget
    return short == text


@pytest.mark.parametrize(
    "name",
    [
        *("Read", "read_file", "readFile", "view", "str_replace_based_edit_tool", "git_diff"),
        *("mcp__fs__read_text_file", "fs.read", "filesystem_read_file", "git-git_diff_staged"),
        *("github/get_pull_request_diff", "default_api:read_many_files", "mcp_fs_read"),
        *("Skill", "activate_skill", "load_skill_resource", "ExitPlanMode", "exit_plan_mode"),
        *("AskUserQuestion", "request_user_input", "ask_user", "question"),
        *("Agent", "task", "invoke_agent", "collaboration.wait_agent"),
    ],
)
def test_reads_instructions_answers_and_reports_are_whole(name):
    assert is_whole(name, {})


@pytest.mark.parametrize(
    "name",
    [
        *("mark_as_read", "thread_file", "preview", "read_logs", "Bash", "mcp_mail_mark_as_read"),
        *("list_skills", "get_task", "search_memory", "mcp__tracker__task", "mcp_crm_agent"),
    ],
)
def test_names_that_only_resemble_them_are_cut(name):
    assert not is_whole(name, {})


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": ["bash", "-lc", "cat app.py | tail -n +5"]},
        {"command": ["powershell.exe", "-NoProfile", "-Command", "Get-Content app.py"]},
        {"command": ["cat", "app.py"]},
        {"commands": ["cat a.py", "git show HEAD:b.py"]},
        {"cmd": "nl -ba app.py | sed -n 1,600p"},
        {"command": "view", "path": "/memories/notes.md"},
        {"subagent_type": "reviewer", "prompt": "Look it over."},
    ],
)
def test_arguments_can_make_any_tool_a_read(arguments):
    assert is_whole("run", arguments)


@pytest.mark.parametrize(
    "command",
    [
        "cat src/app.py",
        "/bin/cat 'a b.py' \"c|d.py\" 2>/dev/null",
        "sed -n '1,600p;700q' app.py",
        "sed -En '1,600p' app.py",
        "awk 'NR>=10 && NR<=600' app.py",
        "tail -n +40 app.py | head -n 300",
        "git diff HEAD~1 -- src 2>&1",
        "git -C repo --no-pager diff",
        "git diff \\\n  --cached",
        "GIT_PAGER=cat LC_ALL=C git diff",
        "git log -p -3",
        "git stash show -p",
        "gh pr diff 12",
        "diff old.py new.py",
        "cd repo && cat a.py; echo ---\ncat b.py",
        "# Look at what's there\ncat 'a #1.py' b#2.py  # It's short",
        "cat a.py 2>/dev/null || true",
        "pwd && ls -la && wc -l a.py && cat a.py",
        "git status --short && git diff HEAD && git log -n 3",
        "make 2>&1 | tail -5; cat a.py",
        "rg -n depth src && sed -n 1,600p a.py",
        "(cd src && cat < a.py)",
        'for f in a.py b.py; do echo "== $f"; cat "$f"; done',
        "if [ -f a.py ]; then cat a.py; fi",
        "cat $(git rev-parse --show-toplevel)/a.py",
        "sudo -u web timeout 5 cat a.py",
        "docker exec -i web cat /srv/a.py",
        "kubectl -n shop exec web-0 -- cat /srv/a.py",
        "ssh -p 22 web 'cd /srv && cat a.py'",
        "Get-Content -Raw src\\app.py",
        "Set-Location src; gc app.py | Select-Object -Skip 10 -First 500",
        "(Get-Content app.py)[0..500]",
        'pwsh -NoLogo -Command "Get-Content app.py"',
        "cmd /c type src\\app.py",
    ],
)
def test_commands_that_print_files_are_whole(command):
    assert is_whole("Bash", {"command": command})


@pytest.mark.parametrize(
    "command",
    [
        "cat data.json | jq .items",
        "cat app.log | grep ERROR",
        "gh issue list --json title | cat",
        "cat a.py && pytest",
        "cat a.py\npytest",
        "cat a.py && git log",
        "cat > a.py <<EOF\nx\nEOF",
        "cat <(make)",
        "cat a.py |",
        "sed s/a/b/ app.py",
        "sed -i.bin s/a/b/ app.py",
        "awk '{print $1}' app.log",
        "tail -n 500 app.log",
        "Get-Content app.log -Tail 500",
        "Get-Content app.log | Select-String ERROR",
        "git log --grep diff",
        "git status",
        "make | head -n 900",
        "echo cat",
        "# cat a.py\npytest",
        "cat a.py # first\npytest",
        "cat 'a #1.py' b#2.py; pytest",
        "PAGER=cat pytest",
        "PAGER=/bin/cat",
        "cat 'unclosed",
        "bash -c 'make | cat'",
        "docker exec cat make",
        "catalog list",
        "",
    ],
)
def test_other_commands_are_cut(command):
    assert not is_whole("Bash", {"command": command})


def test_a_search_beside_a_read_is_cut_when_its_matches_fill_the_result():
    call = {"command": "cat setup.cfg; grep -rn depth src"}
    assert not is_whole("Bash", call, "[flake8]\n" + MATCHES)
    assert is_whole("Bash", call, SOURCE + MATCHES[:200])


@pytest.mark.parametrize(
    "program",
    [
        'const r = await tools.exec_command({cmd: "cat a.py"}); text(r.output);',
        "text(await tools.exec_command({workdir: '/a', 'cmd': 'sed -n \\'1,9p\\' a.py'}));",
        "for (const f of files) text(await tools.exec_command({cmd: `cat ${f}`}));",
        'const all = ["cat a.py", "pwd && cat b.py"];\n'
        "await Promise.allSettled(all.map(cmd => tools.exec_command({cmd})));",
        '// It\'s tools.deploy() that we avoid\ntext(await tools.mcp__fs__read_file({path: "a"}));',
    ],
)
def test_a_program_that_only_reads_is_whole(program):
    assert is_whole("exec", program)


@pytest.mark.parametrize(
    "program",
    [
        'text(await tools.exec_command({cmd: "pytest", justification: "cat a.py"}));',
        'text(await tools.mcp__crm__search({q: "cat food"}));',
        'await tools.exec_command({cmd: "cat a.py"}); await tools.exec_command({cmd: "make"});',
        "text(await tools.exec_command({cmd: load('next')}));",
    ],
)
def test_other_programs_are_cut(program):
    assert not is_whole("exec", program)


def test_a_program_that_reads_and_runs_has_only_the_run_cut():
    calls = ", ".join(f'tools.exec_command({{cmd: "{c}"}})' for c in ("pytest", "cat a.py"))
    program = f"for (const r of await Promise.allSettled([{calls}])) text(r.value.output);"
    header, log, source = sent("exec", program, "Script completed\n", LOG, SOURCE)
    assert source == SOURCE
    assert count_tokens(header) + count_tokens(log) <= POLICY.budget


@pytest.mark.parametrize(
    "text",
    [
        DIFF,
        f"commit 1f2e\n\n    Measure depths\n\ndiff --git a/depths.py b/depths.py\n{DIFF}",
        "".join(f"\x1b[32m{line}\x1b[m\n" for line in DIFF.splitlines()),
        json.dumps({"exit_code": 0, "output": DIFF}),
        NUMBERED,
        json.dumps({"output": NUMBERED}),
    ],
    ids=["diff", "commit", "coloured", "wrapped diff", "numbered", "wrapped numbered"],
)
def test_a_diff_or_a_numbered_file_is_whole_if_the_call_might_give_one(text):
    assert is_whole("Bash", {"command": "make changes"}, text)
    assert is_whole("pull_request_read", {"method": "get_diff"}, text)
    assert is_whole("show_patch", {}, text)
    assert is_whole(None, {}, text)
    assert not is_whole("fetch", {"url": "https://shop.example/changes"}, text)


@pytest.mark.parametrize(
    "text",
    [
        DIFF[:400] + "\n" + LOG,
        "--- a/x\n+++ b/x\n@@ -1 +1 @@\n" + LOG,
        json.dumps([{"file": n, "patch": DIFF[:600]} for n in range(9)]),
        "".join(f"{n}\t{note(n, 4)}\n" for n in range(200)),
        "<skill_content>\n" + listing() + "\n</skill_content>",
    ],
    ids=["quoted diff", "forged header", "list of patches", "tab-separated", "forged tag"],
)
def test_a_result_that_only_holds_or_imitates_one_is_cut(text):
    assert not is_whole("Bash", {"command": "make changes"}, text)


def test_a_verbatim_table_past_the_byte_cap_keeps_exact_lines():
    table = "id,rock,depth\n" + "".join(f"{n},{note(n, 1)},{n * 3}\n" for n in range(900))
    body = {"messages": [{"role": "tool", "name": "read_file", "content": table}]}
    short = trim_request(body, Policy(size_threshold="2KB")).body["messages"][0]["content"]
    assert all(line.startswith("…") for line in set(short.splitlines()) - set(table.splitlines()))


def test_a_tool_with_a_clients_name_for_prose_is_cut_when_it_gives_records():
    assert not is_whole("task", {"id": 4}, listing())
    assert is_whole("task", {"id": 4}, json.dumps({"report": SOURCE}))
    assert is_whole("task", {"subagent_type": "surveyor"}, listing())


@pytest.mark.parametrize(
    ("name", "text"), [("Read", NUMBERED), ("Task", SOURCE), ("show_patch", DIFF)]
)
def test_a_budget_under_a_tools_own_name_applies_and_one_under_a_glob_does_not(name, text):
    arguments = json.dumps({"subagent_type": "surveyor"} if name == "Task" else {})
    by_name, by_glob = (Policy(tools={key: {"budget": 90}}) for key in (name, "*"))
    assert count_tokens(*sent(name, arguments, text, policy=by_name)) <= 90
    assert sent(name, arguments, text, policy=by_glob) == [text]
