"""Which limits a policy applies to which call."""

import json

import pytest

from snugjson import Policy, count_tokens, trim_request

from .histories import listing, note, one_call, records, size, source_file
from .sdk_bodies import ANTHROPIC, CHAT, CONVERSE, GEMINI, every_format

SOURCE = source_file()


def trimmed(policy, output, name="search", arguments=None):
    """Return one call's result, and the limit that cut it."""
    request = trim_request(CHAT.body(one_call(output, name, arguments)), policy)
    (result,) = CHAT.results(request.body)
    assert len(request.notices) == (result != output)
    return result, next(((n.limit, n.limit_value) for n in request.notices), None)


@pytest.mark.parametrize(
    ("name", "budget"),
    [
        ("search", 101),
        ("mcp__crm__search", 101),
        ("crm.search", 101),
        ("mcp_crm_search", 101),
        ("mcp_crm_web_search", 100),
        ("mcp__git__search", 102),
        ("mcp__git__log", 103),
        ("mcp__crm__log", 104),
        ("mcp__crm__list_deals", 105),
        ("web_search", 100),
        ("no_budget", 100),
    ],
)
def test_a_name_beats_a_glob_and_a_longer_glob_a_shorter(name, budget):
    tools = {
        "mcp__*": {"budget": 104},
        "search": {"budget": 101},
        "mcp__git__*": {"budget": 103},
        "mcp__git__search": {"budget": 102},
        "list_de?ls": {"budget": 105},
        "no_budget": {"size_threshold": "1MB"},
    }
    for rules in (tools, dict(reversed(tools.items()))):
        assert trimmed(Policy(100, tools=rules), listing(), name)[1] == ("budget", budget)


def test_keep_and_drop_come_from_the_rule_or_else_the_policy():
    wide = json.dumps([{**record, "grade": f"g{record['id']}x"} for record in records(20)])
    policy = Policy(500, drop=["grade"], tools={"grades": {"keep": ["grade"], "drop": ["name"]}})
    default, _ = trimmed(policy, wide)
    by_rule, _ = trimmed(policy, wide, "grades")
    assert "sample-10" in default
    assert "g7010x" not in default
    assert "g7010x" in by_rule
    assert "sample-10" not in by_rule


def test_the_hint_and_the_unit_reach_the_compactor():
    result, _ = trimmed(Policy(900, unit="chars", hint="Ask for page two."), listing())
    assert "Ask for page two." in result
    assert len(result) <= 900


@pytest.mark.parametrize("budget", range(250, 800, 45))
def test_both_the_budget_and_the_byte_cap_hold(budget):
    result, _ = trimmed(Policy(budget, size_threshold=1400), listing(200), arguments={"q": "jade"})
    assert count_tokens(result) <= budget
    assert size(result) <= 1400
    assert isinstance(json.loads(result), list)


def test_a_short_result_still_meets_a_tight_rule():
    tight = Policy(tools={"search": {"budget": 20}})
    assert trimmed(tight, note(1))[1] == ("budget", 20)
    assert trimmed(Policy(size_threshold="1KB"), "🦉" * 257)[1] == ("size_threshold", 1024)
    assert trimmed(Policy(size_threshold="1KB"), "🦉" * 256)[1] is None
    assert trimmed(Policy(200, tokenizer=lambda text: 3 * len(text)), "ab " * 40)[1]


def test_the_tighter_limit_is_the_one_reported():
    assert trimmed(Policy(2000, size_threshold="1KB"), listing())[1] == ("size_threshold", 1024)
    assert trimmed(Policy(50, size_threshold="1KB"), listing())[1] == ("budget", 50)


def test_unlimited_lifts_only_the_byte_cap():
    policy = Policy(1000, size_threshold="1KB", tools={"search": {"size_threshold": "unlimited"}})
    result, limit = trimmed(policy, listing())
    assert size(result) > 1024
    assert limit == ("budget", 1000)


def test_rules_switch_verbatim_on_and_off():
    tools = {
        "fetch": {"verbatim": True},
        "sh": {"verbatim": False},
        "view": {"budget": 70},
        "*": {"budget": 80},
    }
    policy, cat = Policy(100, tools=tools), {"command": "cat a"}
    assert trimmed(policy, SOURCE, "fetch")[1] is None
    assert trimmed(policy, SOURCE, "sh", cat)[1] == ("budget", 100)
    assert trimmed(policy, SOURCE, "view")[1] == ("budget", 70)
    assert trimmed(policy, SOURCE, "read_file")[1] is None
    assert trimmed(policy, SOURCE, "Bash", cat)[1] is None


@every_format
@pytest.mark.parametrize("limit", ["size_threshold", "batch_ceiling"])
def test_a_byte_cap_cuts_a_file_by_whole_lines(wire, limit):
    request = trim_request(wire.body(one_call(SOURCE, "read_file")), Policy(10, **{limit: "4KB"}))
    (result,) = wire.results(request.body)
    text = result["output"] if isinstance(result, dict) else result
    lines = text.splitlines(keepends=True)
    kept = [line for line in lines if "depth_" in line]
    assert 3000 < size(result) <= 4096
    assert set(kept) <= set(SOURCE.splitlines(keepends=True))
    assert len(lines) > len(kept)
    assert request.notices[0].limit == limit


@pytest.mark.parametrize(
    ("wire", "wrapped"),
    [(CHAT, False), (GEMINI, False), (CONVERSE, True)],
    ids=["text", "output", "fields"],
)
def test_source_that_holds_json_is_still_cut_by_lines(wire, wrapped):
    source = "SAMPLES = " + json.dumps(records(100), indent=2) + "\n"
    output = {"path": "samples.py", "output": source, "lines": 502} if wrapped else source
    body = wire.body(one_call(output, "read_file"))
    (result,) = wire.results(trim_request(body, Policy(size_threshold="2KB")).body)
    assert size(result) <= 2048
    text = result if isinstance(result, str) else result["output"]
    kept = [line for line in text.splitlines() if '"id"' in line]
    assert kept
    assert set(kept) <= set(source.splitlines())


def test_a_file_deep_in_an_object_is_cut_as_one_at_its_top():
    output = {"result": {"content": [{"type": "text", "text": SOURCE}], "isError": False}}
    body = GEMINI.body(one_call(output, "read_file"))
    (result,) = GEMINI.results(trim_request(body, Policy(size_threshold="2KB")).body)
    lines = result["result"]["content"][0]["text"].splitlines()
    assert 1500 < size(result) <= 2048
    assert all(line.startswith("… [") for line in set(lines) - set(SOURCE.splitlines()))


def test_a_line_longer_than_the_cap_is_cut_inside_and_marked():
    line = note(1, 3000)
    result, _ = trimmed(Policy(size_threshold="1KB"), line, "read_file")
    assert result.startswith(line[:100])
    assert "…" in result
    assert size(result) <= 1024


def test_a_json_file_past_the_cap_is_compacted_as_json():
    policy = Policy(size_threshold="2KB")
    document, _ = trimmed(policy, json.dumps({"items": records(200)}, indent=2), "read_file")
    assert json.loads(document)["items"]
    lines, limit = trimmed(policy, "\n".join(map(json.dumps, records(200))), "read_file")
    assert all(json.loads(line) for line in lines.splitlines())
    assert limit == ("size_threshold", 2048)


@pytest.mark.parametrize("name", ["read_back", "mcp__gate__read_back", "gate_read_back"])
def test_what_is_read_back_is_not_shortened_again(name):
    policy = Policy(100, size_threshold="1KB", tools={"*": {"budget": 50, "verbatim": False}})
    assert trimmed(policy, listing(), name) == (listing(), None)
    assert trimmed(policy, listing(), "search")[1] == ("budget", 50)


@pytest.mark.parametrize("limit", [{"budget": 600}, {"size_threshold": 2000}])
@pytest.mark.parametrize("blocks", [3, 32, 300])
def test_the_text_blocks_of_a_result_share_its_limits(limit, blocks):
    messages = ANTHROPIC.items(one_call(""))
    texts = ["exit 0", *[listing(30)] * (blocks - 1)]
    messages[-1]["content"][0]["content"] = [{"type": "text", "text": text} for text in texts]
    policy = Policy(**limit)
    (result,) = ANTHROPIC.results(trim_request(ANTHROPIC.send(messages), policy).body)
    assert "exit 0" in result[0]["text"]
    assert len(result) == (blocks if blocks <= 32 else 1)
    assert sum(count_tokens(block["text"]) for block in result) <= policy.budget
    assert sum(size(block["text"]) for block in result) <= policy.size_threshold
