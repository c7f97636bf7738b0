"""Building a policy, in code and from a file."""

import copy
import dataclasses
import pickle

import pytest

from snugjson import Policy

# Nothing here reaches the compactor.
pytestmark = pytest.mark.one_backend

# Every key of the file format. A later release has to open this very text.
EVERY_KEY = """
budget = 4000
size_threshold = "128kb"
batch_ceiling = "1MB"
unit = "tokens"
tokenizer = "cl100k_base"
layout = "objects"
related_share = 0.25
keep = ["*.id"]
drop = ["*.node_id"]
hint = "Ask for a narrower page — it is cheap."
cache_size = "8MB"
use_question = false
detect_formats = false
read_back = "client"

[tools."mcp__github__*"]
budget = 2000
size_threshold = 65536
keep = ["*.title"]
drop = []

[tools.fetch]
verbatim = true
size_threshold = "unlimited"
"""
SAME_IN_CODE = {
    "budget": 4000,
    "size_threshold": 131_072,
    "batch_ceiling": 1_048_576,
    "tools": {
        "fetch": {"verbatim": True, "size_threshold": "UNLIMITED"},
        "mcp__github__*": {"budget": 2000, "size_threshold": "64KB", "keep": "*.title", "drop": []},
    },
    "tokenizer": "cl100k_base",
    "layout": "objects",
    "related_share": 0.25,
    "keep": ["*.id"],
    "drop": ("*.node_id",),
    "hint": "Ask for a narrower page — it is cheap.",
    "cache_size": 8 * 1024 * 1024,
    "use_question": False,
    "detect_formats": False,
    "read_back": "client",
}


def test_defaults():
    policy = Policy()
    assert (policy.budget, policy.size_threshold, policy.batch_ceiling) == (8000, 2**18, 2**21)


@pytest.mark.parametrize(
    ("written", "parsed"),
    [
        ("512KB", 524_288),
        ("1mb", 1_048_576),
        (" 1.5 Mb ", 1_572_864),
        ("1KiB", 1024),
        ("2GB", 2**31),
        ("2048", 2048),
        ("2048B", 2048),
        (1024, 1024),
        ("Unlimited", "unlimited"),
    ],
)
def test_sizes(written, parsed):
    assert Policy(size_threshold=written).size_threshold == parsed


@pytest.mark.parametrize("size", [1023, "1023", "0.5KB", 0, -1, "-1KB", "", "KB", "9XB", "1,024KB"])
def test_a_size_that_is_too_small_or_unreadable_is_refused(size):
    with pytest.raises(ValueError, match="size_threshold"):
        Policy(size_threshold=size)
    with pytest.raises(ValueError, match="batch_ceiling"):
        Policy(batch_ceiling=size)
    with pytest.raises(ValueError, match=r"tools\['x'\]: size_threshold"):
        Policy(tools={"x": {"size_threshold": size}})


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"bugdet": 1}, "bugdet"),
        ({"budget": 0}, "budget"),
        ({"budget": "many"}, "budget"),
        ({"size_threshold": True}, "size_threshold"),
        ({"size_threshold": None}, "size_threshold"),
        ({"unit": "words"}, "unit"),
        ({"tokenizer": "gpt2"}, "tokenizer"),
        ({"layout": "table"}, "layout"),
        ({"related_share": 2}, "related_share"),
        ({"keep": 5}, "keep"),
        ({"drop": [5]}, "drop"),
        ({"hint": 5}, "hint"),
        ({"cache_size": "unlimited"}, "cache_size"),
        ({"use_question": "no"}, "use_question"),
        ({"detect_formats": 0}, "detect_formats"),
        ({"read_back": "on"}, "read_back"),
        ({"read_back": True}, "read_back"),
        ({"tools": ["x"]}, "tools"),
        ({"tools": {"": {}}}, "tools"),
        ({"tools": {"x": 500}}, r"tools\['x'\]"),
        ({"tools": {"x": {"limit": 1}}}, r"tools\['x'\]: unknown key 'limit'"),
        ({"tools": {"x": {"budget": 0}}}, r"tools\['x'\]: budget"),
        ({"tools": {"x": {"verbatim": "yes"}}}, r"tools\['x'\]: verbatim"),
        ({"tools": {"x": {"keep": [1]}}}, r"tools\['x'\]: .*keep"),
    ],
)
def test_an_unknown_key_or_a_bad_value_is_refused_by_name(settings, name):
    with pytest.raises((TypeError, ValueError), match=name):
        Policy(**settings)


def test_immutable_all_the_way_down():
    tools = {"x": {"keep": ["id"]}}
    policy = Policy(tools=tools)
    tools["x"]["keep"].append("name")
    assert policy.tools["x"]["keep"] == ("id",)
    with pytest.raises(AttributeError):
        policy.budget = 1
    with pytest.raises(TypeError):
        policy.tools["y"] = {}
    with pytest.raises(TypeError):
        policy.tools["x"]["budget"] = 1


def test_pickles_copies_and_hashes():
    policy = Policy(**SAME_IN_CODE)
    twins = {pickle.loads(pickle.dumps(policy)), copy.deepcopy(policy), dataclasses.replace(policy)}
    assert twins == {policy}
    assert dataclasses.replace(policy, tools={}) != policy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_means_what_the_same_arguments_mean(tmp_path, encoding, newline):
    path = tmp_path / "policy.toml"
    path.write_text(EVERY_KEY, encoding=encoding, newline=newline)
    assert Policy.from_toml(path) == Policy.from_toml(str(path)) == Policy(**SAME_IN_CODE)


def test_an_empty_file_is_the_default_policy(tmp_path):
    (tmp_path / "policy.toml").touch()
    assert Policy.from_toml(tmp_path / "policy.toml") == Policy()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"bugdet = 1", "unknown key 'bugdet'"),
        (b'budget = "1"', "budget"),
        (b"budget = ", "line 1|end of document"),
        (b"[tools.crm.search]\nbudget = 1", r'\[tools\."crm\.search"\]'),
        (b'hint = "\xe9"', "utf-8"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "policy.toml"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=rf"policy\.toml: .*({cause})"):
        Policy.from_toml(path)
