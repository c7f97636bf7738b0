"""Which content a ref names when a result has several blocks."""

import json
import re

import pytest

from snugjson import Policy, trim_request

pytestmark = pytest.mark.one_backend

POLICY = Policy(budget=1200, read_back="gateway")
PROBES = [{"id": n, "depth": n * 37 % 991, "site": f"Bay {n}"} for n in range(900)]
TABLE = "id,depth,site\n" + "".join("{id},{depth},{site}\n".format(**probe) for probe in PROBES)


def step(name, arguments, *texts):
    blocks = [{"type": "input_text", "text": text} for text in texts]
    return [
        {"type": "function_call", "call_id": name, "name": name, "arguments": arguments},
        {"type": "function_call_output", "call_id": name, "output": blocks},
    ]


def last_output(history):
    body = {"input": history, "tools": [{"type": "function", "name": "exec"}]}
    return json.dumps(trim_request(body, POLICY).body["input"][-1]["output"])


def deepest_sites(*texts):
    """Ask each different ref in the result for its deepest probe."""
    history = step("exec", "{}", *texts)
    refs = dict.fromkeys(re.findall(r"with ref (\w+)", last_output(history)))
    calls = (json.dumps({"ref": ref, "sort": "-depth", "fields": ["site"]}) for ref in refs)
    pages = (last_output(history + step("read_back", call, "unsupported call")) for call in calls)
    return [re.search(r"Bay \d+", page)[0] for page in pages]


def test_each_output_of_a_script_is_read_back_by_itself():
    outputs = (json.dumps(PROBES[:200]), json.dumps({"exit_code": 0, "output": TABLE}))
    assert deepest_sites("Script completed\n", *outputs) == ["Bay 107", "Bay 616"]


def test_a_block_for_each_record_is_read_back_as_one_list():
    records = ({**probe, "log": TABLE[:1500]} for probe in PROBES[:6])
    assert deepest_sites(*map(json.dumps, records)) == ["Bay 5"]
