"""Which words of the person a result learns of."""

import json

import pytest

from snugjson._wire import find_steps
from snugjson._wire.question import typed_words

from .histories import conversation
from .sdk_bodies import ANTHROPIC, CHAT, CONVERSE, GEMINI, RESPONSES

pytestmark = pytest.mark.one_backend

ASKED = "Which sample is the heaviest?\n\nGive its id."
REMINDER = "<system-reminder>\nPlan mode is on.\n</system-reminder>"
CALL = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "search"}]}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "The user wants jade."}


def text(words):
    return {"type": "text", "text": words}


def user(content):
    return {"role": "user", "content": content}


def questions(**body):
    return [result.question for step in find_steps(body) for result in step]


@pytest.mark.parametrize(
    "content",
    [
        ASKED,
        [ASKED],
        [{**text(ASKED), "cache_control": {"type": "ephemeral"}}],
        [text(REMINDER), text(ASKED), {"type": "image", "source": {}}, text(REMINDER)],
        f"{REMINDER}\n{ASKED}\n\n{REMINDER}<hook_context>on call</hook_context>",
        [text("[Request interrupted by user]"), text(ASKED)],
        f"[Request interrupted by user for tool use]\n{ASKED}",
        [text(ASKED), text("Base directory for this skill: /skills/weigh\n\nWeigh twice.")],
        f"<command-name>/ask</command-name>\n<command-args>{ASKED}</command-args>",
        f"The user sent a new message while you were working:\n{ASKED}",
        f"<system-reminder>\nThe user sent a new message while you were working:\n{ASKED}\n\n"
        "IMPORTANT: After completing your current task, reply.\n</system-reminder>",
        f"<system-reminder>\nThe user sent the following message:\n{ASKED}\n\n"
        "Please address this message and continue with your tasks.\n</system-reminder>",
    ],
)
def test_a_message_reads_the_same_however_a_client_dresses_it(content):
    assert typed_words(content) == ASKED


@pytest.mark.parametrize(
    "content",
    [
        None,
        " \n",
        [7, {"type": "text", "text": None}],
        REMINDER,
        "Please continue.",
        "# AGENTS.md instructions for /srv\n<skill>a</skill> Use tabs.",
        "<environment_context>\n<cwd>/srv</cwd>\n</environment_context>",
        "This session is being continued from an earlier one. It was about jade.",
    ],
)
def test_a_message_may_hold_no_word_of_the_person(content):
    assert typed_words(content) is None


@pytest.mark.parametrize(
    "typed",
    ["What is <skill> for?", "Please continue. Then stop.", "<skill> " * 100_000 + "x"],
    ids=["tag", "stock line", "many tags"],
)
def test_what_only_resembles_a_mark_stays(typed):
    assert typed_words(typed) == typed


@pytest.mark.parametrize("wire", [CHAT, RESPONSES, ANTHROPIC, GEMINI, CONVERSE])
def test_each_result_has_the_nearest_earlier_question(wire):
    body = json.loads(wire.body(conversation(turns=2, steps=2, parallel=2, output="ok")))
    assert questions(**body) == ["question 0"] * 4 + ["question 1"] * 4


def test_questions_in_flat_histories():
    result = {"type": "function_result", "call_id": "a", "result": "ok"}
    assert questions(input=[{"type": "user_input", "content": [text(ASKED)]}, result]) == [ASKED]
    result = {"type": "function.result", "tool_call_id": "a", "result": "ok"}
    assert questions(inputs=[{"type": "message.input", **user(ASKED)}, result]) == [ASKED]


def test_only_the_person_is_heard():
    others = [{"role": role, "content": "jade"} for role in ("system", "developer", "assistant")]
    messages = [user(ASKED), *others, user(REMINDER), CALL, user([RESULT]), CALL, user([RESULT])]
    assert questions(messages=messages) == [ASKED, ASKED]


def test_words_beside_a_result_count_only_for_later_ones():
    messages = [user(ASKED), CALL, user([RESULT, text("And flint?")]), CALL, user([RESULT])]
    assert questions(messages=messages) == [ASKED, "And flint?"]


def test_nothing_is_heard_across_a_compaction():
    summary = {"role": "assistant", "content": [{"type": "compaction", "content": "Jade."}]}
    step = [CALL, user([RESULT])]
    assert questions(messages=[user(ASKED), *step, summary, *step]) == [ASKED, None]
    result = {"type": "function_call_output", "call_id": "a", "output": "ok"}
    assert questions(input=[user(ASKED), {"type": "compaction"}, result]) == [None]
