"""Calls whose output is pinned. `python -m tests.golden` writes the files again."""

import hashlib
import json
from pathlib import Path

from snugjson import Policy, compact_json, compact_text, expand, trim_request

EXPECTED = Path(__file__).parent / "expected"
# One digest of all the files for each format version. A line, once written, never changes.
VERSIONS = Path(__file__).parent / "versions.json"

ISSUES = (Path(__file__).parents[2] / "docs" / "issues.json").read_text("utf-8")
JOBS = [
    {
        "id": 500 + n,
        "name": f"build-{n * 7 % 31}",
        "status": "failed" if n in (90, 141) else "passed",
        "runner": {"os": "linux", "tags": [{"key": "zone", "value": f"z{n % 3}"}]},
        **({"retried": None} if n % 4 else {}),
    }
    for n in range(200)
]
PACKAGES = {f"node_modules/lib-{n}": {"version": f"1.{n}.0", "dev": n == 77} for n in range(120)}
LOG = "".join(
    [
        *(f"12:00:{n % 60:02} fetched layer {n} of 300\n" for n in range(300)),
        "12:05:01 linking the bundle\n12:05:02 TypeError: size is not a function\n",
        *(f"12:06:{n % 60:02} removed cache entry {n}\n" for n in range(300)),
    ]
)
CITIES = [
    {"город": name, "説明": f"{name} 第{n}号の記録"}
    for n, name in enumerate(["Тверь", "東京"] * 40)
]


def request(result):
    call = {"type": "tool_use", "id": "u1", "name": "list_jobs", "input": {"job": 612}}
    answer = {"type": "tool_result", "tool_use_id": "u1", "content": result}
    turns = [{"role": "assistant", "content": [call]}, {"role": "user", "content": [answer]}]
    return json.dumps({"messages": turns})


def outputs():
    jobs = json.dumps(JOBS)
    lines = "\n".join([*map(json.dumps, JOBS[:120]), "runner restarted"])
    return {
        "all_rows": compact_json(ISSUES, 3108, "refund rounding"),
        "dropped": compact_json(ISSUES, 600, "refund rounding", hint="Call read_back."),
        "objects": compact_json(ISSUES, 900, '{"q": "csv export"}', layout="objects"),
        "survey": compact_json(ISSUES, 900, "how many comments does each have"),
        "kept": compact_json(ISSUES, 2000, unit="bytes", keep=["user.*"], drop=["title"]),
        "rare": compact_json(jobs, 400, tokenizer="cl100k_base"),
        "lossless": compact_json(json.dumps(JOBS[:12]), 1200, unit="chars"),
        "keyed": compact_json(json.dumps({"packages": PACKAGES}), 300, "lib-61"),
        "json_lines": compact_json(lines, 300),
        "in_a_string": compact_json(json.dumps({"code": 0, "stdout": jobs}), 300, "job 612"),
        "in_prose": compact_json(f"Found these: {jobs}\n(page 1)", 300),
        "cut_off": compact_json(jobs[:-40], 300),
        "scripts": compact_json(json.dumps(CITIES), 300, "в Твери"),
        "log": compact_text(LOG, 200),
        "one_line": compact_text(LOG.replace("\n", " "), 100, "linking"),
        "request": trim_request(request(jobs), Policy(budget=300)).body,
        "page": expand(ISSUES, 200, fields=["title"], offset=10),
    }


def digest(texts):
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()
