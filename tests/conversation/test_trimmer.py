"""The trimmer's hard budget, and what it adds to the SDK's."""

import asyncio
import json
import re
import subprocess
import sys
from itertools import pairwise

import pytest
from agents import Agent, RunConfig, Runner, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

from snugjson import ToolOutputTrimmer

from .histories import Step, Use, conversation, listing, note, one_call
from .sdk_bodies import PNG_BASE64, RESPONSES

LATER = [
    {"role": "assistant", "content": "done"},
    {"role": "user", "content": "thanks"},
    {"role": "user", "content": "and then?"},
]
CAPTIONED_IMAGE = [
    {"type": "input_image", "image_url": f"data:image/png;base64,{PNG_BASE64}"},
    {"type": "input_text", "text": "peak at 14:00"},
]


def outputs(items):
    return [item["output"] for item in items if "output" in item]


def aged(output, arguments=None, **settings):
    *items, result = RESPONSES.items(one_call("", arguments=arguments))
    return outputs(
        ToolOutputTrimmer(**settings).trim([*items, {**result, "output": output}, *LATER])
    )[0]


def was_trimmed(trimmer, items):
    return [
        new != old for new, old in zip(outputs(trimmer.trim(items)), outputs(items), strict=True)
    ]


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (100, "[Trimmed: search output — 6000 chars → 41 char preview]\n" + "x" * 41 + "..."),
        (59, "[Trimmed: search output — 6000 chars → 1 char preview]\nx..."),
        (58, "[Trimmed: search output — 6000 chars → 0 char preview]"),
        (53, "[Trimmed: 6000 chars → 10 char preview]\n" + "x" * 10 + "..."),
        (38, "[Trimmed: 6000 chars → 0 char preview]"),
        (37, "[Trimmed]"),
        (4, "[Tri"),
    ],
)
def test_each_form_gives_way_to_a_shorter_one(budget, expected):
    assert aged("x" * 6000, max_output_chars=budget, preview_chars=5000) == expected


@pytest.mark.parametrize("compact", [False, True])
def test_the_budget_is_hard_for_plain_structured_and_tool_search_text(compact):
    legacy = {"type": "tool_search_output", "results": [{"text": "x" * 6000}]}
    for budget in range(1, 260):
        settings = {"max_output_chars": budget, "preview_chars": 5000, "compact": compact}
        found = ToolOutputTrimmer(**settings).trim([legacy, *LATER])[0]
        assert 0 < len(found["results"][0]["text"]) <= budget
        assert 0 < len(aged("x" * 6000, **settings)) <= budget
        assert 0 < len(aged(CAPTIONED_IMAGE, **settings)) <= budget


def test_the_header_reports_the_real_preview_and_no_room_is_wasted():
    for budget in range(59, 1200):
        short = aged("x" * 6000, max_output_chars=budget, preview_chars=5000)
        assert int(re.search(r"(\d+) char preview", short)[1]) == short.count("x")
        assert budget - 1 <= len(short) <= budget


@pytest.mark.parametrize("compact", [False, True])
def test_an_image_before_its_caption_is_named_and_never_previewed(compact):
    items = RESPONSES.items(one_call(""))
    items[-1]["output"] = CAPTIONED_IMAGE
    later = LATER if compact else LATER[1:]
    (short,) = outputs(ToolOutputTrimmer(compact=compact).trim([*items, *later]))
    assert "peak at 14:00" in short
    assert "dropped 1 input_image" in short
    assert PNG_BASE64[:12] not in short


def test_the_compactor_keeps_what_the_call_asked_for():
    assert note(41) not in aged(listing(), {"q": "sample-41"}, max_output_chars=900)
    short = aged(listing(), {"q": "sample-41"}, max_output_chars=900, compact=True)
    assert note(41) in short
    assert isinstance(json.loads(short), list)


def test_a_reused_id_takes_its_query_from_the_call_before_it():
    steps = [Step([Use("c", "search", {"q": f"sample-{n}"}, listing())], "go") for n in (23, 41)]
    trimmer = ToolOutputTrimmer(max_output_chars=900, compact=True)
    first, second = outputs(trimmer.trim(RESPONSES.items(steps) + LATER))
    assert note(23) in first
    assert note(41) in second


def test_compaction_goes_by_the_question_before_each_result():
    steps = [Step([Use(f"c{n}", "search", {}, listing())], f"Show sample-{n}.") for n in (23, 41)]
    items = RESPONSES.items(steps) + LATER
    first, second = outputs(ToolOutputTrimmer(max_output_chars=900, compact=True).trim(items))
    assert (note(23) in first, note(41) in first, note(41) in second) == (True, False, True)
    deaf = ToolOutputTrimmer(max_output_chars=900, compact=True, use_question=False)
    assert len(set(outputs(deaf.trim(items)))) == 1


def test_old_steps_are_trimmed_though_there_is_one_user_turn():
    items = RESPONSES.items(conversation(1, steps=60))
    assert not any(was_trimmed(ToolOutputTrimmer(), items))
    assert was_trimmed(ToolOutputTrimmer(recent_steps=3), items) == [True] * 57 + [False] * 3


@pytest.mark.parametrize(
    "settings",
    [{"recent_steps": 1}, {"recent_turns": 1, "compact": True}, {"advance_every": 2}],
)
@pytest.mark.parametrize("interruptions", [0, 5])
def test_results_that_the_model_has_not_seen_are_never_trimmed(settings, interruptions):
    items = RESPONSES.items(conversation(4, parallel=14))
    items += [{"role": "user", "content": "one more thing"}] * interruptions
    trimmed = was_trimmed(ToolOutputTrimmer(**settings), items)
    assert all(trimmed[:14])
    assert not any(trimmed[-14:])


@pytest.mark.parametrize("age", ["recent_turns", "recent_steps"])
def test_the_prefix_changes_once_a_batch(age):
    steps = conversation(40)

    def turns_that_change_it(advance_every):
        trimmer = ToolOutputTrimmer(**{age: 2}, advance_every=advance_every)
        sent = [trimmer.trim(RESPONSES.items(steps[:turns])) for turns in range(1, 41)]
        return [n for n, (old, new) in enumerate(pairwise(sent), 2) if new[: len(old)] != old]

    assert turns_that_change_it(1) == list(range(3, 41))
    assert turns_that_change_it(10) == [12, 22, 32]


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"recent_steps": 0}, ValueError),
        ({"recent_steps": 1.5}, TypeError),
        ({"advance_every": 0}, ValueError),
        ({"advance_every": None}, TypeError),
        ({"compact": "yes"}, TypeError),
    ],
)
def test_a_bad_addition_is_named(settings, error):
    with pytest.raises(error, match=next(iter(settings))):
        ToolOutputTrimmer(**settings)


def test_as_the_filter_of_a_real_run():
    @function_tool
    def search(q: str) -> str:
        return listing()

    calls = [[function_call("search", {"q": "x"}, call_id=f"c{n}")] for n in range(3)]
    model = ScriptedModel([*calls, [assistant_message("done")]])
    trimmer = ToolOutputTrimmer(recent_steps=1)
    config = RunConfig(call_model_input_filter=trimmer, tracing_disabled=True)
    agent = Agent(name="a", model=model, tools=[search])
    run = asyncio.run(Runner.run(agent, "go", run_config=config))

    *old, newest = outputs(model.last_call.input)
    assert [text[:23] for text in old] == ["[Trimmed: search output"] * 2
    assert newest == listing()
    assert outputs(run.to_input_list()) == [listing()] * 3


def test_a_plain_list_needs_no_sdk():
    program = (
        "import sys; sys.modules['agents'] = None; from snugjson import ToolOutputTrimmer;"
        "items = [{'type': 'function_call_output', 'output': 'x' * 99}, {'role': 'user'}];"
        "print(ToolOutputTrimmer(1, 9).trim(items)[0]['output'])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[Trimmed]\n"


def test_compact_keeps_what_a_client_appended():
    typed = "\n\n<system-reminder>\nThe user says: never touch bay 7.\n</system-reminder>"
    output = json.dumps([{"id": n, "site": f"Bay {n}"} for n in range(400)]) + typed
    items = [
        {"type": "function_call", "call_id": "c1", "name": "search", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": output},
        {"role": "assistant", "content": "Seen."},
    ]
    short = ToolOutputTrimmer(compact=True, recent_steps=1).trim(items)[1]["output"]
    assert (short.endswith(typed), len(short) <= 500) == (True, True)
