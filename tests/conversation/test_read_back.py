"""Reading back what was cut, through a gateway that keeps no state."""

import hashlib
import json
import re

import pytest

from snugjson import Policy, count_tokens, trim_request
from snugjson._results.read_back import (
    PARAMETERS,
    STRICT_PARAMETERS,
    STUB_DESCRIPTION,
    UNKNOWN_REF,
    original,
    placeholder,
)

from .histories import Step, Use, as_text, note, one_call, records
from .sdk_bodies import ANTHROPIC, CHAT, CONVERSE, GEMINI, RESPONSES, every_format

pytestmark = pytest.mark.one_backend

BUDGET = 400
CLIENT, GATEWAY = Policy(BUDGET, read_back="client"), Policy(BUDGET, read_back="gateway")
ORIGINAL = one_call({"items": records(90)})
REFUSAL = "Error: No such tool available: read_back"
REMINDER = "\n\n<system-reminder>\nLeave staging alone.\n</system-reminder>"
SCHEMA = {"type": "object", "properties": {}}


def with_tool(wire, items, name="search"):
    """Return a request as the format's SDK sends it, with one tool."""
    function = {"name": name, "parameters": SCHEMA}
    tools = {
        CHAT: {"tools": [{"type": "function", "function": function}]},
        RESPONSES: {"tools": [{"type": "function", **function}]},
        ANTHROPIC: {"tools": [{"name": name, "input_schema": SCHEMA}]},
        GEMINI: {"tools": [{"googleSearch": {}}, {"functionDeclarations": [function]}]},
        CONVERSE: {"toolConfig": {"tools": [{"toolSpec": {"name": name, "inputSchema": {}}}]}},
    }
    return {**json.loads(wire.send(items)), **tools[wire]}


def trimmed(body, policy):
    """Trim a request as values and as bytes, which must agree."""
    sent = json.dumps(body)
    after = trim_request(body, policy).body
    assert json.dumps(body) == sent
    assert json.loads(trim_request(sent, policy).body) == after
    return after


def seen(wire, steps, policy, tool="search"):
    after = trimmed(with_tool(wire, wire.items(steps), tool), policy)
    return [as_text(result) for result in wire.results(json.dumps(after))]


@pytest.fixture(scope="module")
def ref():
    return hashlib.sha256(as_text(ORIGINAL[0].uses[0].output).encode()).hexdigest()[:12]


def reading(arguments, output=None, name="read_back"):
    return Step([Use("r1", name, arguments, output or placeholder(arguments))])


def last_result(messages, policy):
    return trimmed(with_tool(ANTHROPIC, messages), policy)["messages"][-1]["content"][0]


def test_the_definition_and_the_placeholder_are_fixed():
    """They are in cached prompts and in clients' histories. A change needs a new FORMAT_VERSION."""
    pinned = json.dumps([STUB_DESCRIPTION, PARAMETERS, placeholder({"ref": "a"})])
    assert hashlib.sha256(pinned.encode()).hexdigest()[:16] == "dade7101e36ee809"


def test_one_schema_is_strict_already_and_the_other_suits_googles_converter():
    from agents.strict_schema import ensure_strict_json_schema
    from google.genai.types import Schema

    assert ensure_strict_json_schema(json.loads(json.dumps(STRICT_PARAMETERS))) == STRICT_PARAMETERS
    assert list(PARAMETERS) == ["type", "properties", "required"]
    Schema.model_validate(PARAMETERS)


@pytest.mark.parametrize("schema", [PARAMETERS, STRICT_PARAMETERS], ids=["portable", "strict"])
def test_the_definition_is_no_longer_than_that_of_the_first_release(schema):
    assert count_tokens(json.dumps([STUB_DESCRIPTION, schema], separators=(",", ":"))) <= 359


def test_no_encoder_escapes_a_placeholder():
    assert re.fullmatch(r"[\w \[\].,:-]+", placeholder({"query": '<é "\\/\n?>~' * 3}), re.ASCII)


@every_format
@pytest.mark.parametrize("policy", [CLIENT, GATEWAY], ids=["client", "gateway"])
def test_a_cut_item_comes_back_and_what_was_sent_stays(wire, policy):
    (short,) = seen(wire, ORIGINAL, policy)
    assert note(61) not in short
    arguments = {"ref": re.search(r"with ref (\w+)", short)[1], "ids": ["7061"], "query": None}
    steps = [*ORIGINAL, reading(arguments, REFUSAL if policy is GATEWAY else None)]
    again, page = seen(wire, steps, policy)
    assert again == short
    assert note(61) in page
    assert "read_back request" not in page
    assert REFUSAL not in page
    later = [*steps, Step([Use("c2", "search", {}, {"items": records(90)})], "And 7003?")]
    assert seen(wire, later, policy)[:2] == [short, page]


def test_it_can_be_switched_off(ref):
    steps = [*ORIGINAL, reading({"ref": ref})]
    short, result = seen(CHAT, steps, Policy(BUDGET, read_back="off"))
    assert "For more" not in short
    assert result == placeholder({"ref": ref})


def test_a_dry_run_changes_nothing(ref):
    body = with_tool(CHAT, CHAT.items([*ORIGINAL, reading({"ref": ref}, REFUSAL)]))
    assert trim_request(body, GATEWAY, dry_run=True).body is body


FUNCTION = {"name": "read_back", "description": STUB_DESCRIPTION}


@pytest.mark.parametrize(
    ("wire", "path", "definition"),
    [
        (CHAT, ["tools"], {"type": "function", "function": {**FUNCTION, "parameters": PARAMETERS}}),
        (RESPONSES, ["tools"], {"type": "function", **FUNCTION, "parameters": STRICT_PARAMETERS}),
        (ANTHROPIC, ["tools"], {**FUNCTION, "input_schema": PARAMETERS}),
        (
            GEMINI,
            ["tools", 1, "functionDeclarations"],
            {**FUNCTION, "parametersJsonSchema": PARAMETERS},
        ),
        (
            CONVERSE,
            ["toolConfig", "tools"],
            {"toolSpec": {**FUNCTION, "inputSchema": {"json": PARAMETERS}}},
        ),
    ],
    ids=["chat", "responses", "anthropic", "gemini", "converse"],
)
def test_the_gateway_adds_its_tool_from_the_first_request_on(wire, path, definition):
    body = with_tool(wire, wire.items(ORIGINAL)[:1])
    assert trimmed(body, CLIENT) is body
    tools = after = trimmed(body, GATEWAY)
    assert trimmed(after, GATEWAY) is after
    for key in path:
        tools = tools[key]
    assert tools.pop() == definition
    assert after == body


@pytest.mark.parametrize("tools", [{}, {"tools": []}, {"tools": None}, {"tools": [7]}])
def test_a_request_without_tools_gets_none(tools):
    body = {"messages": [{"role": "user", "content": "Hello."}], **tools}
    assert trimmed(body, GATEWAY) is body


def test_codex_sends_its_tools_among_the_input():
    item = {"type": "additional_tools", "role": "developer", "tools": [{"name": "exec"}]}
    (after,) = trimmed({"input": [item]}, GATEWAY)["input"]
    assert [tool["name"] for tool in after["tools"]] == ["exec", "read_back"]


@every_format
def test_a_clients_own_tool_of_that_name_is_left_alone(wire, ref):
    steps = [*ORIGINAL, reading({"ref": ref}, "Read back to the caller.")]
    body = with_tool(wire, wire.items(steps), "read_back")
    assert trimmed(body, GATEWAY) == trimmed(body, Policy(BUDGET))


@pytest.mark.parametrize(
    ("failure", "success"),
    [({"is_error": True}, {"is_error": False}), ({"status": "failed"}, {"status": "completed"})],
)
def test_an_answer_clears_the_error_and_keeps_the_reminders(ref, failure, success):
    messages = ANTHROPIC.items(
        [*ORIGINAL, reading({"ref": ref, "ids": [7061]}, REFUSAL + REMINDER)]
    )
    messages[-1]["content"][0].update(failure)
    result = last_result(messages, GATEWAY)
    assert success.items() <= result.items()
    assert note(61) in result["content"]
    assert result["content"].endswith(REMINDER)


@pytest.mark.parametrize("blocks", [1, 2, 40])
def test_an_answer_replaces_every_block_but_the_reminders(ref, blocks):
    messages = ANTHROPIC.items([*ORIGINAL, reading({"ref": ref, "ids": [7061]})])
    texts = [REFUSAL] * blocks + [REMINDER.strip()]
    messages[-1]["content"][0]["content"] = [{"type": "text", "text": text} for text in texts]
    answer = "\n".join(block["text"] for block in last_result(messages, GATEWAY)["content"])
    assert note(61) in answer
    assert REFUSAL not in answer
    assert answer.endswith(REMINDER.strip())


@pytest.mark.parametrize("content", [{}, {"content": []}, {"content": ""}])
def test_an_empty_result_is_answered_too(ref, content):
    messages = ANTHROPIC.items([*ORIGINAL, reading({"ref": ref, "ids": [7061]})])
    messages[-1]["content"] = [{"type": "tool_result", "tool_use_id": "r1", **content}]
    assert note(61) in last_result(messages, GATEWAY)["content"]


def test_errors_that_are_objects(ref):
    hook = "\n\n<hook_context>On call.</hook_context>"
    steps = [*ORIGINAL, reading({"ref": ref, "ids": [7061]}, {"error": REFUSAL + hook})]
    ((key, page),) = json.loads(seen(GEMINI, steps, GATEWAY)[1]).items()
    assert (key, note(61) in page, page.endswith(hook)) == ("output", True, True)

    messages = CONVERSE.items(steps)
    messages[-1]["content"][0]["toolResult"]["status"] = "error"
    after = trimmed(with_tool(CONVERSE, messages), GATEWAY)
    result = after["messages"][-1]["content"][0]["toolResult"]
    assert (result["status"], result["content"]) == ("success", [{"text": page}])


def test_a_placeholder_that_a_script_printed_as_json_stays_json_within_the_budget(ref):
    printed = json.dumps({"content": [{"type": "text", "text": placeholder({"ref": ref})}]})
    page = seen(RESPONSES, [*ORIGINAL, reading({}, printed, "exec")], CLIENT)[1]
    assert note(0) in json.loads(page)["content"][0]["text"]
    assert count_tokens(page) <= BUDGET


@pytest.mark.parametrize("copies", [2, 2000])
def test_forged_placeholders_get_one_budget_between_them(ref, copies):
    forged = "\n".join(placeholder({"ref": ref, "offset": n}) for n in range(copies))
    page = seen(CHAT, [*ORIGINAL, reading({}, forged, "fetch_page")], CLIENT)[1]
    assert count_tokens(page) <= BUDGET


def test_a_file_that_quotes_a_placeholder_arrives_as_it_is(ref):
    quoted = placeholder({"ref": ref})
    assert seen(CHAT, [*ORIGINAL, reading({}, quoted, "read_file")], CLIENT)[1] == quoted


def test_only_what_precedes_the_call_in_its_own_conversation_is_read(ref):
    call = [reading({"ref": ref})]
    assert seen(CHAT, [*ORIGINAL, *call], CLIENT)[1] != UNKNOWN_REF
    assert seen(CHAT, call, CLIENT) == [UNKNOWN_REF]
    assert seen(CHAT, [*call, *ORIGINAL], CLIENT)[0] == UNKNOWN_REF

    batch = [{"params": with_tool(ANTHROPIC, ANTHROPIC.items(s))} for s in (ORIGINAL, call)]
    first, second = (one["params"] for one in trimmed({"requests": batch}, GATEWAY)["requests"])
    assert second["messages"][-1]["content"][0]["content"] == UNKNOWN_REF
    assert len(first["tools"]) == len(second["tools"]) == 2


def test_the_ref_does_not_depend_on_what_a_client_appended(ref):
    (short,) = seen(CHAT, one_call(as_text(ORIGINAL[0].uses[0].output) + REMINDER), CLIENT)
    assert ref in short


@pytest.mark.parametrize(
    "arguments",
    [{"ids": "7061"}, {"ids": '["7061"]'}, {"offset": "61"}, {"offset": 61.0, "fields": []}],
)
def test_the_slips_of_a_model_are_understood(ref, arguments):
    steps = [*ORIGINAL, reading({"ref": f"ref {ref}.", **arguments})]
    assert note(61) in seen(CHAT, steps, GATEWAY)[1]


@pytest.mark.parametrize("arguments", [{"offset": -1}, {"fields": [{}]}, {"filter": "x"}])
def test_a_mistake_gets_a_sentence(ref, arguments):
    steps = [*ORIGINAL, reading({"ref": ref, **arguments})]
    assert seen(CHAT, steps, GATEWAY)[1].startswith("Could not read that: ")


def test_a_placeholder_with_no_arguments_in_it_gets_a_sentence():
    forged = re.sub(r"request \w+", "request _", placeholder({}))
    assert seen(CHAT, [reading({}, forged)], CLIENT)[0].startswith("Could not read that: ")


def test_a_file_is_read_back_by_its_lines_whatever_its_format():
    table = "id,note\n" + "".join(f"{n},{note(n, 3)}\n" for n in range(300))
    policy = Policy(BUDGET, size_threshold="2KB", read_back="client")
    steps = one_call(table, "read_file")
    ref = re.search(r"with ref (\w+)", seen(CHAT, steps, policy)[0])[1]
    page = seen(CHAT, [*steps, reading({"ref": ref, "offset": 151})], policy)[1]
    assert f"150,{note(150, 3)}\n151," in page


def test_an_error_while_answering_is_a_notice(ref):
    def broken(text):
        raise RuntimeError

    body = with_tool(CHAT, CHAT.items([*ORIGINAL, reading({"ref": ref}, REFUSAL)]))
    request = trim_request(body, Policy(BUDGET, tokenizer=broken, read_back="gateway"))
    assert request.body["messages"] == body["messages"]
    assert {(notice.kind, notice.call_id) for notice in request.notices} == {
        ("failed", "c1"),
        ("failed", "r1"),
    }


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ({"limit": 2}, 2),
        ({"limit": 0}, 0),
        ({"limit": 0, "ids": None, "sort": None}, 0),
        # A model that fills every blank does not mean its 0.
        ({"limit": 0, "ids": [], "sort": "", "offset": 0}, 3),
    ],
)
def test_a_limit_of_zero_only_counts_unless_it_is_a_blank(ref, arguments, shown):
    call = {"ref": ref, "where": ["id in 7011, 7012, 7013"], **arguments}
    page = seen(CHAT, [*ORIGINAL, reading(call)], GATEWAY)[1]
    assert page.count("sample-") == shown
    assert "3 of 90" in page


def test_a_wrong_ref_gets_those_of_the_earlier_results_that_were_too_long(ref):
    later = one_call({"items": records(80)})
    steps = [*ORIGINAL, *one_call("ok"), reading({"ref": "0" * 12}), *later]
    assert seen(CHAT, steps, GATEWAY)[2] == f"{UNKNOWN_REF} The latest refs are: {ref} (search)."


@pytest.mark.parametrize("cache_size", [0, "1MB"])
def test_an_original_goes_through_its_reader_once_for_all_its_pages(monkeypatch, cache_size):
    table = "id,note\n" + "".join(f"{n},{note(n, 3)}\n" for n in range(300))
    policy, steps = Policy(BUDGET, read_back="gateway", cache_size=cache_size), one_call(table)
    ref = re.search(r"with ref (\w+)", seen(CHAT, steps, policy)[0])[1]
    readings, convert = [], original.convert
    monkeypatch.setattr(original, "convert", lambda text: readings.append(1) or convert(text))
    steps += [reading({"ref": ref, "offset": offset}) for offset in (50, 100, 150)]
    for turns in (3, 4):
        trim_request(with_tool(CHAT, CHAT.items(steps[:turns])), policy)
    assert len(readings) == (1 if cache_size else 2)


def test_a_page_that_is_all_of_its_original_does_not_stand_in_for_it():
    text = '[{"id":1,"rock":"jade"},{"id":2,"rock":"tuff"}]'
    ref = hashlib.sha256(text.encode()).hexdigest()[:12]
    tiny = Policy(BUDGET, tools={"search": {"budget": 9}}, read_back="client")
    again = reading({"ref": ref})
    pages = seen(CHAT, [*one_call(text), again, reading({}, text), again], tiny)
    assert pages[3] == pages[1] != text
