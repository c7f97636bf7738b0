"""What users saved with release 0.1.0 still loads. Never regenerate or edit these samples."""

import pytest

from snugjson import Policy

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
