"""The trimmer against the one in the installed OpenAI Agents SDK."""

import copy
import dataclasses
import inspect
import random

import pytest
from agents.extensions import ToolOutputTrimmer as SdkTrimmer
from agents.run_config import CallModelData, ModelInputData

from snugjson import ToolOutputTrimmer

# Nothing here reaches the compactor.
pytestmark = pytest.mark.one_backend

NAMES = ["search", "run", "n" * 70, "", None]
NAMESPACES = [None, None, "crm", "search", ""]
KEYWORDS = [
    *("$comment", "$defs", "additionalItems", "additionalProperties", "allOf", "anyOf", "const"),
    *("contains", "contentSchema", "default", "definitions", "dependencies", "dependentSchemas"),
    *("description", "else", "examples", "if", "items", "not", "oneOf", "patternProperties"),
    *("prefixItems", "properties", "propertyNames", "then", "title", "unevaluatedItems"),
    "unevaluatedProperties",
]


def text(rng):
    return "".join(rng.choices('ab \n"é語🦉', k=rng.choice([0, 5, 60, 120, 499, 501, 1500])))


def part(rng):
    if rng.random() < 0.1:
        return rng.choice(
            [
                "bare",
                {"type": ["input_text"]},
                {"type": "input_audio", "data": text(rng)},
                {"type": "input_text"},
                {"type": "input_text", "text": text(rng), "prompt_cache_breakpoint": {}},
                {"type": "input_text", "text": text(rng), "detail": "low"},
                {"type": "input_image", "image_url": text(rng), "detail": "original"},
                {"type": "input_image", "image_url": text(rng), "file_id": None},
                {"type": "input_file", "filename": text(rng)},
            ]
        )
    return rng.choice(
        [
            {"type": "input_text", "text": text(rng)},
            {"type": "input_image", "image_url": text(rng), "detail": "high"},
            {"type": "input_image", "file_id": "f1"},
            {"type": "input_file", "file_data": text(rng), "filename": "a.pdf"},
        ]
    )


def schema(rng, depth=4):
    if not depth or rng.random() < 0.1:
        return rng.choice([True, "some prose"])
    if rng.random() < 0.3:
        return [schema(rng, depth - 1), schema(rng, depth - 1)]
    return {key: schema(rng, depth - 1) for key in rng.sample(KEYWORDS, 3)}


def tool(rng):
    kind = rng.choice(["function", "function", "namespace", "mcp"])
    found = {"type": kind, "description": text(rng), "parameters": schema(rng)}
    return {**found, "tools": [tool(rng), "bare"]} if kind == "namespace" else found


def item(rng):
    link = {rng.choice(["call_id", "call_id", "id"]): rng.choice(["a", "b", "c", 7, None])}
    output = {"type": "function_call_output", **link}
    found = {"type": "tool_search_output", **link}
    call = {"name": rng.choice(NAMES), "namespace": rng.choice(NAMESPACES), "arguments": "{}"}
    makers = [
        lambda: {"role": "user", "content": text(rng)},
        lambda: {"role": rng.choice(["user", "assistant", "system"]), "content": text(rng)},
        lambda: {"type": "function_call", **link, **call},
        lambda: {"type": "function_call", **link, **call},
        lambda: {**output, "output": text(rng)},
        lambda: {**output, "output": [part(rng) for _ in range(rng.randrange(4))]},
        lambda: rng.choice([output, {**output, "output": {"k": text(rng)}}, "bare"]),
        lambda: {"type": "tool_search_call", **link},
        lambda: {**found, "tools": [tool(rng) for _ in range(rng.randrange(3))]},
        lambda: {**found, "results": [{"text": text(rng), "at": rng.choice([1, {2}, {3: 4}])}]},
    ]
    return rng.choice(makers)()


def filtered(trimmer, items):
    model_data = ModelInputData(input=items, instructions="be brief")
    result = trimmer(CallModelData(model_data=model_data, agent=None, context=None))
    assert isinstance(result, ModelInputData)
    assert result.instructions == "be brief"
    return result.input


def free_text(entry):
    """Return the text that `max_output_chars` bounds in an item that was trimmed."""
    return entry["results"][0]["text"] if "results" in entry else entry.get("output", "")


def has_free_text(entry):
    return "results" in entry or not isinstance(entry["output"], list)


def test_identical_wherever_the_sdk_fits_and_within_the_budget_elsewhere():
    identical = tighter = 0
    for seed in range(1500):
        rng = random.Random(seed)
        items = [item(rng) for _ in range(rng.randrange(40))]
        before = copy.deepcopy(items)
        budget = rng.choice([500, 500, rng.randrange(1, 130), rng.randrange(1, 700)])
        preview = rng.choice([200, 0, 20, 5000])
        tools = rng.choice([None, None, "search", ["crm.run", "tool_search"], {"run"}, []])
        settings = (rng.randrange(1, 4), budget, preview, tools)
        ours = filtered(ToolOutputTrimmer(*settings), items)
        theirs = filtered(SdkTrimmer(*settings), items)
        # With no preview and a budget of 1, the SDK shows which outputs it deems old and eligible.
        eligible = filtered(SdkTrimmer(settings[0], 1, 0, tools), list(map(lengthened, items)))

        assert items == before
        for old, mine, sdk, probe in zip(items, ours, theirs, eligible, strict=True):
            if sdk is not old and len(free_text(sdk)) <= budget:
                assert repr(mine) == repr(sdk), seed
                identical += 1
            elif mine is not old:
                assert len(free_text(mine)) <= budget, seed
                assert free_text(probe).startswith("[Trimmed"), seed
                assert has_free_text(old), seed
                tighter += 1
            else:
                assert sdk is old, seed
    assert identical > 300
    assert tighter > 100


def lengthened(entry):
    """Return an item whose free text is long enough for the SDK to gain by trimming it."""
    if isinstance(entry, dict) and "results" in entry:
        return {**entry, "results": [{"text": "x" * 999}]}
    if isinstance(entry, dict) and "output" in entry:
        return {**entry, "output": "x" * 999}
    return entry


def test_same_arguments_defaults_and_attributes():
    ours = inspect.signature(ToolOutputTrimmer).parameters.values()
    theirs = inspect.signature(SdkTrimmer).parameters.values()
    positional = [(p.name, p.default) for p in ours if p.kind is not p.KEYWORD_ONLY]
    assert positional == [(p.name, p.default) for p in theirs]
    for tools in (None, "search", ["a", "b"], frozenset("ab"), {"a": 1}):
        expected = dataclasses.asdict(SdkTrimmer(3, 40, 0, tools))
        assert expected.items() <= dataclasses.asdict(ToolOutputTrimmer(3, 40, 0, tools)).items()


@pytest.mark.parametrize(
    "settings",
    [
        {"recent_turns": 0},
        {"recent_turns": "2"},
        {"max_output_chars": 0},
        {"preview_chars": -1},
        {"trimmable_tools": b"search"},
        {"trimmable_tools": 5},
    ],
)
def test_same_validation(settings):
    with pytest.raises((TypeError, ValueError)) as theirs:
        SdkTrimmer(**settings)
    with pytest.raises(theirs.type) as ours:
        ToolOutputTrimmer(**settings)
    assert str(ours.value) == str(theirs.value)
