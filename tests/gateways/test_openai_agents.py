import asyncio
import json
from copy import deepcopy

import pytest
from agents import Agent, RunConfig, Runner, SQLiteSession, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

from snugjson import Policy, count_tokens
from snugjson._results.read_back import STRICT_PARAMETERS, ref_of
from snugjson.integrations.openai_agents import TrimFilter

from .samples import (
    AGEING_POLICY,
    BUDGET,
    CUSTOMERS,
    FRAGILE_POLICY,
    ORDERS,
    POISON,
    POLICY,
    SOURCE,
    WANTED,
    WORKFLOW,
    assert_aged,
    few_orders,
    order,
    orders,
    ref_in,
)

DONE = [assistant_message("Done")]


@function_tool
def list_orders(customer: str) -> str:
    return json.dumps(orders(customer))


def listing(customer="ana", call_id="list"):
    return [function_call("list_orders", {"customer": customer}, call_id=call_id)]


def reading(ref=None, **selection):
    """A step that reads back with this ref, or with the one in the first result's notice."""

    def respond(call):
        arguments = {"ref": ref or ref_in(outputs(call.input)[0]), **selection}
        return [function_call("read_back", arguments, call_id="read")]

    return ModelStep.respond(respond)


def outputs(items):
    return [item["output"] for item in items if item.get("type") == "function_call_output"]


def support(trim, *steps):
    return Agent(name="Support", model=ScriptedModel(steps), tools=[list_orders, trim.read_back])


def seen(agent):
    return outputs(agent.model.last_call.input)


def run(agent, trim, **options):
    return Runner.run(agent, "Hi", run_config=RunConfig(call_model_input_filter=trim), **options)


async def run_streamed(agent, config):
    result = Runner.run_streamed(agent, "Hi", run_config=config)
    async for _ in result.stream_events():
        pass
    return result


RUNNERS = {
    "sync": lambda agent, config: Runner.run_sync(agent, "Hi", run_config=config),
    "async": lambda agent, config: asyncio.run(Runner.run(agent, "Hi", run_config=config)),
    "streamed": lambda agent, config: asyncio.run(run_streamed(agent, config)),
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_the_model_reads_back_a_dropped_item_by_its_id(runner):
    trim = TrimFilter(POLICY)
    agent = support(trim, listing(), reading(ids=[WANTED]), DONE)
    result = RUNNERS[runner](agent, RunConfig(call_model_input_filter=trim))

    short, read = seen(agent)
    assert outputs(agent.model.calls[1].input) == [short]
    assert count_tokens(short) <= BUDGET
    assert f"parcel {WANTED * WANTED}" not in short
    assert order(WANTED)["note"] in read
    assert outputs(result.to_input_list()) == [ORDERS, read]


@pytest.mark.anyio
async def test_the_notice_names_no_tool_that_the_agent_lacks():
    agent = Agent(name="Support", model=ScriptedModel([listing(), DONE]), tools=[list_orders])
    await run(agent, TrimFilter(POLICY))
    [short] = seen(agent)
    assert count_tokens(short) <= BUDGET
    assert "read_back" not in short


@pytest.mark.anyio
async def test_a_later_run_of_the_same_session_can_read_back():
    trim, session = TrimFilter(POLICY), SQLiteSession("ana")
    first, later = support(trim, listing(), DONE), support(trim, reading(ids=[WANTED]), DONE)
    await run(first, trim, session=session)
    await run(later, trim, session=session)
    session.close()
    assert seen(later)[0] == seen(first)[0]
    assert order(WANTED)["note"] in seen(later)[1]


@pytest.mark.anyio
async def test_concurrent_runs_with_the_same_call_ids_read_their_own_results():
    trim, customers = TrimFilter(POLICY), ["ana", "bo", "cy"]
    everyone = asyncio.Barrier(len(customers))

    async def in_step(data):
        trimmed = await trim(data)
        await everyone.wait()
        return trimmed

    agents = [support(trim, listing(name), reading(ids=[WANTED]), DONE) for name in customers]
    await asyncio.gather(*(run(agent, in_step) for agent in agents))
    for name, agent in zip(customers, agents, strict=True):
        assert order(WANTED, name)["note"] in seen(agent)[1]


@pytest.mark.anyio
@pytest.mark.parametrize("second_filter", ["same", "none", "unrelated"])
async def test_a_run_cannot_read_another_run_even_with_its_ref(second_filter):
    trim = TrimFilter(POLICY)
    first = support(trim, listing("ana"), DONE)
    await run(first, trim)
    second = support(trim, listing("bo"), reading(ref_in(seen(first)[0]), ids=[WANTED]), DONE)
    filters = {"same": trim, "none": None, "unrelated": lambda data: data.model_data}
    await run(second, filters[second_filter])
    assert seen(second)[1].startswith("No result in this conversation")


@pytest.mark.anyio
async def test_a_failure_stays_in_its_result_and_is_counted():
    trim = TrimFilter(FRAGILE_POLICY)
    agent = support(trim, listing(POISON, "a") + listing("ana", "b"), DONE)
    await run(agent, trim)
    failed, short = seen(agent)
    assert json.loads(failed) == orders(POISON)
    assert len(short) < len(ORDERS) // 10
    assert trim.notice_counts == {"failed": 1, "trimmed": 1}


@pytest.mark.anyio
@pytest.mark.one_backend
async def test_the_question_chooses_what_stays():
    trim = TrimFilter(POLICY)
    agent = support(trim, listing(), DONE)
    config = RunConfig(call_model_input_filter=trim)
    await Runner.run(agent, f"Where is order {WANTED}?", run_config=config)
    assert order(WANTED)["note"] in seen(agent)[0]


@pytest.mark.anyio
@pytest.mark.one_backend
async def test_the_shared_definition_is_strict_and_sorts_within_the_runs_own_budget():
    trim = TrimFilter(lambda data: Policy(budget=data.context))
    agent = support(trim, listing(), reading(sort="-id", where=["id < 7700"]), DONE)
    await run(agent, trim, context=300)
    assert trim.read_back.strict_json_schema
    assert trim.read_back.params_json_schema == STRICT_PARAMETERS
    assert order(7699)["note"] in seen(agent)[1]
    assert count_tokens(seen(agent)[1]) <= 300


@pytest.mark.anyio
@pytest.mark.one_backend
@pytest.mark.parametrize("arguments", ['{"ref": ', "[]"])
async def test_broken_arguments_do_not_end_the_run(arguments):
    trim = TrimFilter(POLICY)
    agent = support(trim, [function_call("read_back", arguments, call_id="read")], DONE)
    await run(agent, trim)
    assert seen(agent) == ["Could not read that: the arguments must be a JSON object"]


@pytest.mark.anyio
@pytest.mark.one_backend
async def test_an_unexpected_error_in_a_read_does_not_end_the_run():
    trim = TrimFilter(FRAGILE_POLICY)
    ref = ref_of(json.dumps(orders(POISON)).encode())
    agent = support(trim, listing(POISON), reading(ref), DONE)
    await run(agent, trim)
    assert seen(agent)[1] == "Could not read that: it failed with RuntimeError"


@pytest.mark.anyio
@pytest.mark.one_backend
async def test_shadow_mode_hides_the_tool():
    trim = TrimFilter(POLICY, shadow=True)
    agent = support(trim, listing(), DONE)
    await run(agent, trim)
    assert [tool.name for tool in agent.model.last_call.tools] == ["list_orders"]


def tool_that_gives(name, result):
    def run(anything: list[str] | None = None) -> str:
        return result

    return function_tool(run, name_override=name)


def calling(name):
    return [function_call(name, {"anything": None}, call_id=name)]


@pytest.mark.anyio
@pytest.mark.one_backend
@pytest.mark.parametrize("options", [{}, {"previous_response_id": "r"}], ids=["whole", "continued"])
@pytest.mark.parametrize(
    ("names", "result", "is_whole"),
    [
        (["read_file", "list_orders"], SOURCE, True),
        (["list_orders", "read_file"], ORDERS, False),
        (["get_workflow", "update_workflow"], WORKFLOW, True),
        (["get_workflow"], WORKFLOW, False),
    ],
    ids=["file", "records", "document to write back", "document"],
)
async def test_what_the_agent_edits_stays_whole(names, result, is_whole, options):
    tools = [tool_that_gives(name, result) for name in names]
    agent = Agent(name="Coder", model=ScriptedModel([calling(names[0]), DONE]), tools=tools)
    await run(agent, TrimFilter(POLICY), **options)
    assert (seen(agent) == [result]) is is_whole


@pytest.mark.anyio
@pytest.mark.one_backend
@pytest.mark.parametrize("is_streamed", [False, True])
async def test_a_run_whose_history_is_with_the_provider_reads_back_any_of_its_steps(is_streamed):
    trim = TrimFilter(POLICY)
    read = reading(ref_of(ORDERS.encode()), ids=[WANTED])
    agent = support(trim, listing("ana", "a"), listing("bo", "b"), read, DONE)
    options = {"run_config": RunConfig(call_model_input_filter=trim), "previous_response_id": "r"}
    if is_streamed:
        async for _ in Runner.run_streamed(agent, "Hi", **options).stream_events():
            pass
    else:
        await Runner.run(agent, "Hi", **options)
    [page] = seen(agent)
    assert order(WANTED)["note"] in page


@pytest.mark.anyio
@pytest.mark.one_backend
@pytest.mark.parametrize("is_enabled", [False, True])
async def test_the_notice_names_the_tool_only_while_it_is_enabled(is_enabled):
    async def by_context(context, agent):
        return context.context

    trim = TrimFilter(POLICY)
    trim.read_back.is_enabled = by_context
    agent = support(trim, listing(), DONE)
    await run(agent, trim, context=is_enabled)
    assert ("read_back" in seen(agent)[0]) is is_enabled


def long_history(*thinking):
    items = [{"role": "user", "content": "Hi"}]
    for name in CUSTOMERS:
        call = {"type": "function_call", "call_id": name, "name": "list_orders", "arguments": "{}"}
        result = {"type": "function_call_output", "call_id": name, "output": few_orders(name)}
        items += [*deepcopy(thinking), call, result]
    return items


@pytest.mark.anyio
@pytest.mark.one_backend
async def test_old_results_age_and_can_be_read_back_unless_claude_signed_them():
    trim = TrimFilter(AGEING_POLICY)
    config = RunConfig(call_model_input_filter=trim)
    agent = support(trim, reading(ids=[7013]), DONE)
    await Runner.run(agent, long_history(), run_config=config)
    assert_aged(outputs(agent.model.calls[0].input))
    assert order(7013)["note"] in seen(agent)[-1]

    signed = {"thinking_blocks": [{"type": "thinking", "thinking": "", "signature": "s"}]}
    thought = {"type": "reasoning", "summary": [], "provider_data": signed}
    agent = support(trim, DONE)
    await Runner.run(agent, long_history(thought), run_config=config)
    assert seen(agent) == list(map(few_orders, CUSTOMERS))
