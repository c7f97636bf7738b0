"""What users saved with release 0.1.0 still loads. Never regenerate or edit these samples."""

import base64
import pickle

import pytest

from snugjson import Compactor, Notice, Policy

pytestmark = pytest.mark.one_backend

# Written by `pickle.dumps` in that release, and given here in Base64.
POLICY = """
gASVWAEAAAAAAACMCWZ1bmN0b29sc5SMB3BhcnRpYWyUk5SMEHNudWdqc29uLl9wb2xpY3mUjAZQb2xpY3mUk5SFlFKUKGgF
KX2UKIwGYnVkZ2V0lE2EA4wOc2l6ZV90aHJlc2hvbGSUSgAAAQCMDWJhdGNoX2NlaWxpbmeUSgAAEACMBXRvb2xzlH2UKIwF
Y3JtXyqUfZQoaAlNLAGMBGtlZXCUjARuYW1llIWUdYwFZmV0Y2iUfZSMCHZlcmJhdGltlIhzdYwEdW5pdJSMBWNoYXJzlIwJ
dG9rZW5pemVylIwLY2wxMDBrX2Jhc2WUjAZsYXlvdXSUjAdvYmplY3RzlIwNcmVsYXRlZF9zaGFyZZRHP9AAAAAAAABoEIwC
aWSUhZSMBGRyb3CUjAN1cmyUhZSMBGhpbnSUjApBc2sgYWdhaW4ulIwKY2FjaGVfc2l6ZZRKAACAAHVOdJRiKVKULg==
"""
COMPACTOR = """
gASV4gAAAAAAAACMCWZ1bmN0b29sc5SMB3BhcnRpYWyUk5SME3NudWdqc29uLl9jb21wYWN0b3KUjAlDb21wYWN0b3KUk5SF
lFKUKGgFKX2UKIwGYnVkZ2V0lE2EA4wEdW5pdJSMBWNoYXJzlIwJdG9rZW5pemVylIwLY2wxMDBrX2Jhc2WUjAZsYXlvdXSU
jAdvYmplY3RzlIwNcmVsYXRlZF9zaGFyZZRHP9AAAAAAAACMBGtlZXCUjAJpZJSFlIwEZHJvcJSMA3VybJSFlIwEaGludJSM
CkFzayBhZ2Fpbi6UdU50lGIpUpQu
"""
NOTICE = """
gASVUwAAAAAAAACMEHNudWdqc29uLl9ub3RpY2WUjAZOb3RpY2WUk5QpgZRdlCiMB3RyaW1tZWSUjAZzZWFyY2iUjAJjMZRL
AE2EA00sAYwGYnVkZ2V0lEtkTmViLg==
"""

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


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (POLICY, SAME_POLICY),
        (COMPACTOR, Compactor(900, **OPTIONS)),
        (NOTICE, Notice("trimmed", "search", "c1", 0, 900, 300, "budget", 100)),
    ],
    ids=["Policy", "Compactor", "Notice"],
)
def test_a_pickle_loads(saved, expected):
    assert pickle.loads(base64.b64decode(saved)) == expected


def test_a_policy_file_loads(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text(POLICY_FILE)
    assert Policy.from_toml(path) == SAME_POLICY
