"""What users saved with a release still loads. Never regenerate or edit these samples."""

import json

import pytest

from snugjson import Policy
from snugjson.cli import main
from snugjson.integrations._server.recording import line_for

pytestmark = pytest.mark.one_backend

POLICY_FILE = """
budget = 900
size_threshold = "64KB"
batch_ceiling = "1MB"
cache_size = "8MB"
unit = "chars"
tokenizer = "cl100k_base"
layout = "objects"
related_share = 0.25
keep = ["id"]
drop = ["url"]
hint = "Ask again."

[tools."crm_*"]
budget = 300
keep = ["name"]

[tools.fetch]
verbatim = true
"""

# Version 1 of what `snugjson proxy --record` writes, with a line that a crash tore.
RECORDING = """\
{"snugjson_recording":1,"time":1767180000.123,"body":{ "api_key": "[removed]", "messages": [\
{"role": "user", "content": "Größe?"}] }}
{"snugjson_recording":1,"time":1767180001.000,"body":{"messages":[{"role":"us
{"snugjson_recording":1,"time":1767180002.500,"body":{"messages":[\
{"role":"user","content":"Größe?"},{"role":"assistant","tool_calls":[\
{"id":"c","function":{"name":"measure","arguments":"{}"}}]},\
{"role":"tool","tool_call_id":"c","content":"1.50 m"}]}}
""".encode()

OPTIONS = {
    "unit": "chars",
    "tokenizer": "cl100k_base",
    "layout": "objects",
    "related_share": 0.25,
    "keep": ["id"],
    "drop": ["url"],
    "hint": "Ask again.",
}
TOOLS = {"crm_*": {"budget": 300, "keep": ["name"]}, "fetch": {"verbatim": True}}
SAME_POLICY = Policy(900, "64KB", "1MB", TOOLS, cache_size="8MB", **OPTIONS)


def test_a_policy_file_loads(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text(POLICY_FILE)
    assert Policy.from_toml(path) == SAME_POLICY


def test_a_recording_is_read_and_is_still_what_the_proxy_writes(tmp_path, capsys):
    path = tmp_path / "requests.jsonl"
    path.write_bytes(RECORDING)
    assert main(["report", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["requests"] == 2

    body = '{\n"api_key": "sk-1", "messages": [{"role": "user", "content": "Größe?"}]\n}'
    assert RECORDING.startswith(line_for(body.encode(), 1767180000.123))
