import asyncio
import json

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.messages.content import create_text_block
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from snugjson import Policy, count_tokens
from snugjson._results.read_back import PARAMETERS
from snugjson.integrations.langchain import TrimMiddleware

from .samples import (
    AGEING_POLICY,
    BUDGET,
    BY_CODE,
    CUSTOMERS,
    FRAGILE_POLICY,
    ORDERS,
    POISON,
    POLICY,
    WANTED,
    WORKFLOW,
    assert_aged,
    few_orders,
    order,
    orders,
    ref_in,
)

HI = {"messages": [{"role": "user", "content": "Hi"}]}
IMAGE = {"type": "image", "base64": "AAAA" * 5000, "mime_type": "image/png"}


class ScriptedModel(BaseChatModel):
    """Each step turns the results that the model sees into its tool calls."""

    steps: list
    seen: list
    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        self.seen.append(results(messages))
        calls = self.steps.pop(0)(self.seen[-1])
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def list_orders(customer: str):
    """List a customer's orders."""
    return orders(customer)


def results(messages):
    return [message.content for message in messages if isinstance(message, ToolMessage)]


def listing(*customers):
    return lambda seen: [
        {"name": "list_orders", "args": {"customer": name}, "id": f"list{n}"}
        for n, name in enumerate(customers)
    ]


def reading(ref=None, **selection):
    return lambda seen: [
        {"name": "read_back", "args": {"ref": ref or ref_in(seen[0]), **selection}, "id": "read"}
    ]


def done(seen):
    return []


def support(middleware, *steps, **options):
    model = ScriptedModel(steps=list(steps), seen=[])
    return model, create_agent(model, [list_orders], middleware=[middleware], **options)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_the_model_reads_back_a_dropped_item_by_its_id(mode):
    model, agent = support(TrimMiddleware(POLICY), listing("ana"), reading(ids=[WANTED]), done)
    state = agent.invoke(HI) if mode == "sync" else asyncio.run(agent.ainvoke(HI))

    short, read = model.seen[2]
    assert model.seen[1] == [short]
    assert count_tokens(short) <= BUDGET
    assert f"parcel {WANTED * WANTED}" not in short
    assert order(WANTED)["note"] in read
    assert results(state["messages"]) == [ORDERS, read]


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({"query": f"parcel {WANTED * WANTED}"}, order(WANTED)["note"]),
        ({"ids": [str(WANTED)], "path": "", "fields": [], "offset": None}, order(WANTED)["note"]),
        ({"path": "/orders", "fields": ["id"], "offset": 1190}, "8195"),
        ({"path": ""}, '"customer":"ana"'),
        ({"path": "/no/such/place"}, "/no/such/place"),
        ({"offset": -1}, "offset"),
    ],
    ids=["query", "unused arguments", "page", "root", "wrong path", "wrong offset"],
)
def test_every_read_gets_an_answer_within_the_budget(selection, expected):
    model, agent = support(TrimMiddleware(POLICY), listing("ana"), reading(**selection), done)
    agent.invoke(HI)
    assert expected in model.seen[2][1]
    assert count_tokens(model.seen[2][1]) <= BUDGET


def test_without_the_tool_the_notice_does_not_name_it():
    middleware = TrimMiddleware(POLICY, read_back=False)
    model, agent = support(middleware, listing("ana"), done)
    agent.invoke(HI)
    [short] = model.seen[1]
    assert count_tokens(short) <= BUDGET
    assert "read_back" not in short
    assert middleware.tools == []


def test_a_thread_reads_its_own_results_and_no_other_thread_can():
    model, agent = support(
        TrimMiddleware(POLICY), listing("ana"), done, checkpointer=InMemorySaver()
    )
    agent.invoke(HI, {"configurable": {"thread_id": "ana"}})
    read = reading(ref_in(model.seen[1][0]), ids=[WANTED])

    model.steps += [listing("bo"), read, done, read, done]
    agent.invoke(HI, {"configurable": {"thread_id": "bo"}})
    assert model.seen[-1][1].startswith("No result in this conversation")
    agent.invoke(HI, {"configurable": {"thread_id": "ana"}})
    assert order(WANTED)["note"] in model.seen[-1][1]


def test_a_list_of_strings_is_bounded_and_its_image_is_kept():
    result = ToolMessage([*map(json.dumps, orders()["orders"]), IMAGE], tool_call_id="list0")
    model, agent = support(TrimMiddleware(POLICY), done)
    agent.invoke({"messages": ["Hi", AIMessage("", tool_calls=listing("ana")([])), result]})
    [[text, image]] = model.seen[0]
    assert count_tokens(text["text"]) <= BUDGET
    assert image == IMAGE


@pytest.mark.parametrize(
    ("blocks", "key"),
    [
        ([create_text_block(json.dumps(one)) for one in orders()["orders"]], "text"),
        ([{"type": "json", "json": orders()}], "json"),
        ([{"type": "custom_tool_call_output", "output": ORDERS}], "output"),
    ],
    ids=["a block with an id for each item", "json", "custom tool"],
)
def test_each_kind_of_block_is_bounded_and_keeps_the_related_item(blocks, key):
    call = {"name": "list_orders", "args": {"order": WANTED}, "id": "list0"}
    result = ToolMessage(blocks, tool_call_id="list0")
    model, agent = support(TrimMiddleware(POLICY), done)
    agent.invoke({"messages": ["Hi", AIMessage("", tool_calls=[call]), result]})
    [[block]] = model.seen[0]
    short = block[key]
    if key == "json":
        short = json.dumps(short, ensure_ascii=False, separators=(",", ":"))
    assert count_tokens(short) <= BUDGET
    assert order(WANTED)["note"] in short


def test_a_failure_stays_in_its_result_and_is_counted():
    middleware = TrimMiddleware(FRAGILE_POLICY)
    model, agent = support(middleware, listing(POISON, "ana"), done)
    agent.invoke(HI)
    failed, short = model.seen[1]
    assert json.loads(failed) == orders(POISON)
    assert len(short) < len(ORDERS) // 10
    assert middleware.notice_counts == {"failed": 1, "trimmed": 1}


def test_a_result_that_has_no_ref_fails_alone():
    middleware = TrimMiddleware(POLICY)
    odd = ToolMessage([{"json": {"tags": {"a set"}}}], tool_call_id="list0")
    step = [AIMessage("", tool_calls=listing("bo", "ana")([])), odd]
    model, agent = support(middleware, done)
    agent.invoke({"messages": ["Hi", *step, ToolMessage(ORDERS, tool_call_id="list1")]})
    assert model.seen[0][0] == odd.content
    assert ref_in(model.seen[0][1])
    assert middleware.notice_counts == {"failed": 1, "trimmed": 1}


@pytest.mark.one_backend
def test_the_question_chooses_what_stays_and_a_later_one_changes_nothing():
    model, agent = support(TrimMiddleware(POLICY), listing("ana"), done, done)
    state = agent.invoke({"messages": [HumanMessage([f"Where is order {WANTED}?", IMAGE])]})
    agent.invoke({"messages": [*state["messages"], "And order 7777?"]})
    assert order(WANTED)["note"] in model.seen[1][0]
    assert model.seen[2] == model.seen[1]


@pytest.mark.one_backend
def test_a_summary_is_not_taken_for_the_question():
    summary = HumanMessage(f"order {WANTED}", additional_kwargs={"lc_source": "summarization"})
    model, agent = support(TrimMiddleware(POLICY), listing("ana"), done)
    agent.invoke({"messages": [summary]})
    assert order(WANTED)["note"] not in model.seen[1][0]


@pytest.mark.one_backend
def test_the_model_gets_the_shared_definition_of_the_tool():
    [tool] = TrimMiddleware().tools
    assert convert_to_openai_tool(tool)["function"]["parameters"] == PARAMETERS


@pytest.mark.one_backend
def test_shadow_mode_changes_nothing_and_adds_no_tool():
    middleware = TrimMiddleware(POLICY, shadow=True)
    model, agent = support(middleware, listing("ana"), done)
    agent.invoke(HI)
    assert model.seen[1] == [ORDERS]
    assert middleware.tools == []
    assert middleware.notice_counts == {"trimmed": 1}


@pytest.mark.one_backend
@pytest.mark.parametrize("budget", [300, 3000])
def test_each_run_has_the_policy_of_its_context_for_results_and_pages(budget):
    middleware = TrimMiddleware(lambda request: Policy(budget=request.runtime.context["budget"]))
    model, agent = support(middleware, listing("ana"), reading(), done)
    agent.invoke(HI, context={"budget": budget})
    assert [budget // 3 < count_tokens(text) <= budget for text in model.seen[2]] == [True] * 2


def step(call_id, result, blocks="", tool="list_orders", **fields):
    call = {"name": tool, "args": {}, "id": call_id}
    return [
        AIMessage(blocks, tool_calls=[call], **fields),
        ToolMessage(result, tool_call_id=call_id),
    ]


def seen_after(history, policy=POLICY, tools=(), script=(done,)):
    model = ScriptedModel(steps=list(script), seen=[])
    agent = create_agent(model, [list_orders, *tools], middleware=[TrimMiddleware(policy)])
    agent.invoke({"messages": ["Hi", *history]})
    return model.seen[-1]


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("fields", "is_whole"),
    [
        ({"blocks": [{"type": "tool_use", "id": "c", "caller": BY_CODE}]}, True),
        ({"blocks": [{"type": "tool_call", "id": "c", "extras": {"caller": BY_CODE}}]}, True),
        ({"blocks": [{"id": "fc", "call_id": "c", "caller": {"type": "program"}}]}, True),
        ({"additional_kwargs": {"tool_calls": [{"id": "c", "caller": BY_CODE}]}}, True),
        ({"blocks": [{"type": "tool_use", "id": "c", "caller": {"type": "direct"}}]}, False),
        ({"blocks": [{"type": "tool_use", "id": "other", "caller": BY_CODE}]}, False),
    ],
)
def test_a_result_for_the_models_own_code_stays_whole(fields, is_whole):
    assert (seen_after(step("c", ORDERS, **fields)) == [ORDERS]) is is_whole


@pytest.mark.one_backend
def test_a_document_stays_whole_beside_a_tool_that_replaces_it():
    def update_workflow(workflow: dict):
        """Replace a workflow."""

    history = step("c", WORKFLOW, tool="get_workflow")
    assert seen_after(history) != [WORKFLOW]
    for tool in (update_workflow, convert_to_openai_tool(update_workflow)):
        assert seen_after(history, tools=[tool]) == [WORKFLOW]


@pytest.mark.one_backend
def test_what_the_model_says_as_it_calls_chooses_what_stays():
    [short] = seen_after(step("c", ORDERS, f"I will look for order {WANTED}."))
    assert order(WANTED)["note"] in short


@pytest.mark.one_backend
def test_old_results_age_and_can_be_read_back():
    history = [message for name in CUSTOMERS for message in step(name, few_orders(name))]
    assert_aged(seen_after(history, AGEING_POLICY))
    seen = seen_after(history, AGEING_POLICY, script=(reading(ids=[7013]), done))
    assert order(7013)["note"] in seen[-1]


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("block", "provider", "binds"),
    [
        ({"type": "thinking", "thinking": "", "signature": "s"}, "anthropic", True),
        ({"type": "reasoning", "extras": {"signature": "s"}}, "bedrock_converse", True),
        ({"type": "reasoning", "extras": {"signature": "s"}}, "google_genai", False),
    ],
)
def test_nothing_before_claudes_signed_thinking_ages(block, provider, binds):
    fields = {"blocks": [block], "response_metadata": {"model_provider": provider}}
    history = [message for name in CUSTOMERS for message in step(name, few_orders(name), **fields)]
    assert (seen_after(history, AGEING_POLICY) == list(map(few_orders, CUSTOMERS))) is binds
