"""Results that stay whole: those for code, those written back, and those of unseen calls."""

import json

import anthropic
import openai
import pytest
from google.genai import types as genai

from snugjson import Policy, count_tokens, trim_request

from ..core.processes import output_of
from .histories import listing, note, records
from .test_read_back import trimmed

pytestmark = pytest.mark.one_backend

POLICY = Policy(200)
ROWS = listing()
PROGRAM = "".join(f"def depth_{n}(x):\n    return x * {n}\n\n" for n in range(100))
PROSE = "".join(f"{note(n, 9).capitalize()}.\n" for n in range(100))
LOG = "".join(f"2031-02-03 12:{n % 60:02}:00 job {n} took {n * 7 % 90} ms\n" for n in range(200))
DOCUMENT = json.dumps({"id": "d1", "title": "Quarries", "panels": records()})
BY_CODE = {"type": "code_execution_20260120", "tool_id": "s1"}


def is_whole(sent, got):
    assert got == sent or count_tokens(got) <= POLICY.budget
    return got == sent


def chat(name, result, arguments=None, tools=(), **on_call):
    function = {"name": name, "arguments": json.dumps(arguments or {})}
    call = {"id": "c1", "type": "function", "function": function, **on_call}
    messages = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": result},
    ]
    tools = [{"name": tool} if isinstance(tool, str) else tool for tool in tools]
    return {"messages": messages, "tools": [{"function": tool} for tool in tools]}


def stays_whole(name, result, *more, **options):
    after = trimmed(chat(name, result, *more, **options), POLICY)
    return is_whole(result, after["messages"][-1]["content"])


@pytest.mark.parametrize(
    ("on_call", "expected"),
    [
        ({"caller": BY_CODE}, True),
        ({"caller": {"type": "program"}}, True),
        ({"provider_specific_fields": {"caller": BY_CODE}}, True),
        ({"caller": {"type": "direct"}}, False),
        ({"caller": None}, False),
    ],
)
def test_a_result_for_the_models_own_code_is_whole(on_call, expected):
    assert stays_whole("search", ROWS, **on_call) == expected


def test_the_caller_counts_in_either_form_of_one_call():
    body = chat("search", ROWS)
    block = {"type": "tool_use", "id": "c1", "name": "search", "caller": BY_CODE}
    body["messages"][0]["content"] = [block]
    assert trimmed(body, POLICY) is body


@pytest.mark.parametrize(
    ("command", "result", "expected"),
    [
        ("python3 -c \"print(open('notes.md').read())\"", PROSE, True),
        ("python - <<'E'\nimport pathlib\nprint(pathlib.Path('a').read_text())\nE", PROSE, True),
        ("node -e \"console.log(require('fs').readFileSync('a.md', 'utf8'))\"", PROSE, True),
        ("ruby -e 'puts File.read(\"a.md\")'", PROSE, True),
        ("perl -ne print app.py", PROGRAM, True),
        ("./show-source app", PROGRAM, True),
        ("python -c \"print(open('app.log').read())\"", LOG, False),
        ("python -c \"import json; print(json.loads(open('a').read())['x'])\"", PROSE, False),
        ("python -c 'import jobs; jobs.run()'", PROSE, False),
        ("./show-source app", json.dumps({"code": 0, "output": PROGRAM}), True),
        ("python - <<E\ns = open('a').read()\nopen('a', 'w').write(s + s)\nE", PROSE, False),
        ("python - <<E\nprint(open('a').read())\nE\nmake", PROSE, False),
        ("python -c 'print(open(\"a\").read())' && make", PROSE, False),
        ("pytest", f"===== FAILURES =====\n{PROGRAM}E   assert 1 == 2\n", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_is_whole_whatever_printed_it(command, result, expected):
    assert stays_whole("Bash", result, {"command": command}) == expected


def takes(name, **types):
    properties = {key: {"type": kind} for key, kind in types.items()}
    return {"name": name, "parameters": {"type": "object", "properties": properties}}


@pytest.mark.parametrize(
    ("name", "result", "tool", "expected"),
    [
        ("get_dashboard_by_uid", DOCUMENT, takes("update_dashboard", dashboard="object"), True),
        ("mcp__n8n__n8n_get_workflow", DOCUMENT, "mcp__n8n__n8n_update_full_workflow", True),
        ("getPage", PROSE, takes("updatePage", id="string", body="string"), True),
        ("dashboards.get", json.dumps({"notes": PROSE}), "dashboards.replace", True),
        ("get_dashboard", DOCUMENT, "update_folder", False),
        ("search_dashboard", DOCUMENT, "update_dashboard", False),
        ("get_order", DOCUMENT, takes("update_order", id="string", state="string"), False),
        ("kubectl_get", json.dumps({"kind": "List", "items": records()}), "kubectl_apply", False),
        (
            "kubectl_get",
            "NAME   READY   AGE\n" + "web    1/1     4d\n" * 99,
            "kubectl_apply",
            False,
        ),
        ("kubectl_get", "kind: List\nitems:\n" + "- name: web\n" * 99, "kubectl_apply", False),
        ("kubectl_get", "kind: Pod\nspec:\n" + "- name: web\n" * 99, "kubectl_apply", True),
        ("get_order", json.dumps({"output": ROWS}), "update_order", False),
        ("get_order", ROWS, "update_order", False),
        ("get_orders", json.dumps({"orders": records()}), "update_orders", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_document_is_whole_beside_a_tool_that_replaces_it(name, result, tool, expected):
    assert stays_whole(name, result, tools=[name, tool]) == expected


SETTINGS = "services:\n" + "".join(f"  web{n}:\n    image: app:1.{n}\n" for n in range(99))
FINDINGS = "".join(f"a.py:{n * 3}:1: E501 {note(n, 4)}\n" for n in range(99))
TABLE = "id,note\n" + "".join(f"{n},{note(n, 4)}\n" for n in range(99))
WRITE = takes("write_file", path="string", content="string")
YML = {"path": "compose.yml"}


@pytest.mark.parametrize(
    ("name", "arguments", "result", "expected"),
    [
        ("read_file_tool", YML, SETTINGS, True),
        ("FileReadTool", YML, SETTINGS, True),
        ("read_file_v2", YML, SETTINGS, True),
        ("mcp__jetbrains__get_file_text_by_path", {"pathInProject": "a.yml"}, SETTINGS, True),
        ("read_text", YML, SETTINGS, True),
        ("view_code", {**YML, "start_line": 1, "why": "To edit it"}, SETTINGS, True),
        ("slurp", {"fileName": "Dockerfile"}, PROSE, True),
        ("peek", YML, json.dumps({**YML, "content": SETTINGS}), True),
        ("peek", YML, "".join(f"{n}: {note(n, 4)}\n" for n in range(40, 140)), True),
        ("peek", {"path": "board.json"}, DOCUMENT, True),
        ("load_project_file", {"path": "rows.json"}, ROWS, True),
        ("read_sources", {"files": [YML]}, SETTINGS, True),
        ("workspace", {"action": "read", "path": "LICENSE"}, PROSE, True),
        ("read_text", {"path": "rocks.csv"}, TABLE, True),
        ("call_tool", {"name": "read_file", "arguments": YML}, SETTINGS, True),
        ("use_mcp_tool", {"tool_name": "view_code", "arguments": YML}, SETTINGS, True),
        ("call_tool", {"name": "search", "arguments": YML}, SETTINGS, False),
        ("workspace", {"action": "search", **YML}, SETTINGS, False),
        ("search_code", YML, SETTINGS, False),
        ("list_files", {"path": "src"}, PROSE, False),
        ("run_tests", {"path": "test_a.py"}, PROSE, False),
        ("read_text", {**YML, "pattern": "image"}, SETTINGS, False),
        ("csv", {"path": "rocks.csv", "sql": "select *"}, TABLE, False),
        ("read_csv", {"path": "rocks.csv"}, TABLE, False),
        ("read_log_lines", {"path": "app.log"}, LOG, False),
        ("get_text", {"path": "report.pdf"}, PROSE, False),
        ("get_file_problems", {"path": "a.py"}, FINDINGS, False),
        ("get_symbols", {"path": "a.py"}, ROWS, False),
        ("pytest", {"path": "a.py"}, f"F\n===== FAILURES =====\n{PROSE}", False),
        ("http_get", {"path": "/api/board"}, DOCUMENT, False),
        ("get_text", {"path": "https://example.com/a.html"}, PROSE, False),
        ("get_text", {"id": "a.txt"}, PROSE, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_a_call_names_is_whole_beside_a_tool_that_writes_files(
    name, arguments, result, expected
):
    assert stays_whole(name, result, arguments, [name, WRITE]) == expected


@pytest.mark.parametrize(
    ("tool", "key", "expected"),
    [
        (takes("Edit", file_path="string"), "path", True),
        ("apply_patch", "path", True),
        ("str_replace_based_edit_tool", "path", True),
        ("Bash", "path", True),
        (takes("save_file", target="string", body="string"), "target", True),
        (WRITE, "target", False),
        (takes("update_order", id="string"), "path", False),
        ("search", "path", False),
    ],
)
def test_the_requests_tools_tell_whether_a_file_can_be_edited(tool, key, expected):
    assert stays_whole("view_code", SETTINGS, {key: "a.yml"}, ["view_code", tool]) == expected


def test_a_budget_under_a_readers_own_name_applies():
    body = chat("view_code", SETTINGS, YML, [WRITE])
    assert trimmed(body, Policy(tools={"view_code": {"budget": 200}})) != body


@pytest.mark.parametrize(
    ("tools", "result", "expected"),
    [
        (["read_file"], ROWS, True),
        (["read_file", "search"], PROSE, True),
        (["shell", "search"], PROGRAM, True),
        (["view_code", WRITE], SETTINGS, True),
        ([takes("run", command="string")], PROSE, True),
        ([], PROSE, True),
        ([{"name": "search", "allowed_callers": ["programmatic"]}], ROWS, True),
        (["search"], PROGRAM, True),
        (["search"], PROSE, False),
        (["read_file", "search"], ROWS, False),
        (["read_file", "search"], json.dumps({"total": 60, "items": records()}), False),
        (["shell"], LOG, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_result_whose_call_is_with_the_provider_is_judged_by_the_tools(tools, result, expected):
    body = {
        "previous_response_id": "r1",
        "tools": [{"name": tool} if isinstance(tool, str) else tool for tool in tools],
        "input": [{"type": "function_call_output", "call_id": "c1", "output": result}],
    }
    assert is_whole(result, trimmed(body, POLICY)["input"][0]["output"]) == expected


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (f"# Quarries\n\n{PROSE[:999]}\n## Flint\n\n{PROSE}", True),
        ("".join(f"[site.n{n}]\ndepth = {n}\n" for n in range(99)), True),
        ("".join(f".rock-{n} {{\n  width: {n}px;\n}}\n" for n in range(99)), True),
        (PROGRAM, True),
        (PROSE, False),
        (LOG, False),
        (json.dumps(records(), indent=2), False),
    ],
    ids=["markdown", "toml", "css", "program", "prose", "log", "records"],
)
def test_with_neither_its_call_nor_tools_a_result_is_judged_by_its_layout(result, expected):
    after = trimmed({"messages": [{"role": "tool", "content": result}]}, POLICY)
    assert is_whole(result, after["messages"][0]["content"]) == expected


@pytest.mark.parametrize("name", ["read_file", "search"])
def test_a_history_may_hold_the_sdks_own_objects(name):
    call, answer = chat(name, PROSE)["messages"]
    use = {"type": "tool_use", "id": "c1", "name": name, "input": {}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": PROSE}
    item = {"type": "function_call", "call_id": "c1", "name": name, "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "c1", "output": PROSE}

    def last(key, *history):
        return trim_request({key: list(history)}, POLICY).body[key][-1]

    got = last("messages", openai.types.chat.ChatCompletionMessage(**call), answer)["content"]
    assert is_whole(PROSE, got) == (name == "read_file")
    said = {"role": "assistant", "content": [anthropic.types.ToolUseBlock(**use)]}
    assert last("messages", said, {"content": [result]})["content"][0]["content"] == got
    called = openai.types.responses.ResponseFunctionToolCall(**item)
    assert last("input", called, output)["output"] == got


def test_a_result_inside_an_sdks_object_is_cut_in_a_copy():
    part = genai.Part.from_function_response(name="search", response={"items": records()})
    content = genai.Content(role="user", parts=[part])
    (after,) = trim_request({"contents": [content]}, POLICY).body["contents"]
    assert len(part.function_response.response["items"]) == 60
    plain = trim_request({"contents": [content.model_dump(exclude_none=True)]}, POLICY).body
    assert after.model_dump(exclude_none=True) == plain["contents"][0]
    assert after != content


def test_the_bytes_are_the_same_without_orjson():
    script = """
import sys, datetime
{}
from snugjson import Policy, trim_request
values = [1e16, 1e-5, -1.25e-5, 2.5e-7, 1e-10, "1e-05", 0.1,
     float("inf"), None, datetime.date(2031, 2, 3), "é\\x7f\\x01"]
for value in values:
    response = {{"items": [{{"id": n, "value": value}} for n in range(99)]}}
    body = {{"contents": [{{"parts": [{{"functionResponse": {{"response": response}}}}]}}]}}
    trimmed = trim_request(body, Policy(150))
    assert [notice.kind for notice in trimmed.notices] == ["trimmed"]
    print(ascii(trimmed))
"""
    without = output_of(script.format("sys.modules['orjson'] = None"))
    assert without == output_of(script.format(""))
