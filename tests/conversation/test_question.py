"""Which words of the person a result learns of."""

import json

import pytest

from snugjson._wire import find_steps
from snugjson._wire.typed import typed_words

from .histories import conversation
from .sdk_bodies import ANTHROPIC, CHAT, CONVERSE, GEMINI, RESPONSES

pytestmark = pytest.mark.one_backend

ASKED = "Which sample is the heaviest?\n\nGive its id."
THEN = "\n\f\n"
REMINDER = "<system-reminder>\nPlan mode is on.\n</system-reminder>"
CALL = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "search"}]}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "The user wants jade."}


def text(words):
    return {"type": "text", "text": words}


def user(content):
    return {"role": "user", "content": content}


def questions(**body):
    return [result.question.text or None for step in find_steps(body) for result in step]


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


def test_no_instructions_are_heard():
    others = [{"role": role, "content": "jade"} for role in ("system", "developer")]
    messages = [user(ASKED), *others, user(REMINDER), CALL, user([RESULT]), CALL, user([RESULT])]
    assert questions(messages=messages) == [ASKED, ASKED]


def test_words_beside_a_result_count_only_for_later_ones():
    messages = [user(ASKED), CALL, user([RESULT, text("And flint?")]), CALL, user([RESULT])]
    assert questions(messages=messages) == [ASKED, f"And flint?{THEN}{ASKED}"]


def test_nothing_is_heard_across_a_compaction():
    summary = {"role": "assistant", "content": [{"type": "compaction", "content": "Jade."}]}
    step = [CALL, user([RESULT])]
    assert questions(messages=[user(ASKED), *step, summary, *step]) == [ASKED, None]
    result = {"type": "function_call_output", "call_id": "a", "output": "ok"}
    assert questions(input=[user(ASKED), {"type": "compaction"}, result]) == [None]


def model(content):
    return {"role": "assistant", "content": content}


def asked_in(*turns):
    """The parts of the question of a call that follows these turns, which start at the person's."""
    messages = [(model if n % 2 else user)(turn) for n, turn in enumerate(turns)]
    return questions(messages=[*messages, CALL, user([RESULT])])[0].split(THEN)


@pytest.mark.parametrize(
    "reply",
    ["Yes, do it", "ok go ahead", "and the other one?", "Sort them by price.", "Only jade"],
)
def test_a_turn_that_leans_on_earlier_ones_brings_them(reply):
    assert asked_in("Hello.", "Hi.", ASKED, "There are many.", reply) == [reply, ASKED]


@pytest.mark.parametrize("reply", ["Which one is the oldest?", "And " + "more words " * 20])
def test_a_turn_that_stands_by_itself_brings_none(reply):
    assert asked_in(ASKED, "Sample 7.", reply) == [reply.strip()]


@pytest.mark.parametrize("failure", ["The call timed out.", "I couldn't.", "It gave a 503."])
def test_a_retry_brings_the_question_that_was_not_answered(failure):
    assert asked_in(ASKED, failure, "try once more") == ["try once more", ASKED]
    assert asked_in(ASKED, failure, "List the quarries") == ["List the quarries"]
    assert asked_in(ASKED, "Sample 7.", "List the samples again") == ["List the samples again"]


def test_a_pronoun_brings_the_models_last_reply_and_nothing_before_it():
    assert asked_in(ASKED, "Sample 7.", "Who found it?") == ["Who found it?", "Sample 7."]


def test_a_short_answer_brings_what_it_answers_in_any_language():
    assert asked_in(ASKED, "Nur aus Jade?", "ja") == ["ja", "Nur aus Jade?", ASKED]


def test_a_new_question_is_no_answer_to_the_models():
    assert asked_in(ASKED, "Anything else?", "Where is the quarry?") == ["Where is the quarry?"]


def test_a_long_run_of_agreement_keeps_the_question_that_began_it():
    parts = asked_in(ASKED, *["Done.", "Go on."] * 30)
    assert (len(parts), parts[-1]) == (5, ASKED)


SAID = "Next I need the jade samples."
BLOCKS = [{"type": "thinking", "thinking": "Or flint."}, text(SAID), *CALL["content"]]
FUNCTION = {"type": "function_call", "call_id": "a", "name": "search"}
OUTPUT = {"type": "function_call_output", "call_id": "a", "output": "ok"}
REASONING = {"type": "reasoning", "content": [text("Or flint.")]}
PARTS = [{"text": SAID}, {"text": "Or flint.", "thought": True}, {"functionCall": {"name": "s"}}]
ANSWER = {"parts": [{"functionResponse": {"name": "s", "response": {}}}]}


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [user(ASKED), model(BLOCKS), user([RESULT])]},
        {"messages": [user(ASKED), model(SAID), {"role": "tool", "content": "ok"}]},
        {"input": [user(ASKED), model([text(SAID)]), REASONING, FUNCTION, OUTPUT]},
        {"contents": [{"parts": [{"text": ASKED}]}, {"role": "model", "parts": PARTS}, ANSWER]},
    ],
    ids=["anthropic", "chat", "responses", "gemini"],
)
def test_what_the_model_says_as_it_calls_is_heard_and_its_thinking_is_not(body):
    assert questions(**body) == [f"{ASKED}{THEN}{SAID}"]


def test_the_models_words_count_for_their_own_step_and_only_their_end():
    first = model([text("The flint was dull. " * 30 + SAID), *CALL["content"]])
    said, later = questions(messages=[user(ASKED), first, user([RESULT]), CALL, user([RESULT])])
    assert said.endswith(SAID)
    assert len(said) < 300
    assert later == ASKED


def test_a_long_turn_keeps_its_ends_and_the_words_between_them():
    pasted = "the same line again\n" * 500
    (kept,) = asked_in(f"Look at this.\n{pasted}order X-7612 has a trilobite\n{pasted}Why?")
    assert len(kept) < 2100
    assert all(word in kept for word in ("Look at this.", "X-7612", "trilobite", "Why?"))
