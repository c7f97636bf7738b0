import asyncio
import json

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, BinaryContent, ModelRetry
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from snugjson import Policy, count_tokens
from snugjson._results.read_back import PARAMETERS
from snugjson.integrations.pydantic_ai import TrimCapability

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

pytestmark = pytest.mark.one_backend

IMAGE = BinaryContent(b"\x89PNG" * 5000, media_type="image/png")


class Orders(BaseModel):
    customer: str
    orders: list[dict]


def list_orders(customer: str) -> Orders:
    return Orders(**orders(customer))


def returns(messages):
    return [part for m in messages for part in m.parts if isinstance(part, ToolReturnPart)]


class Script:
    """A model whose every step turns the results that it sees into one call, until it has none."""

    def __init__(self, *steps):
        self.steps = list(steps)

    @property
    def seen(self):
        return [part.model_response_str(wrap_if_error=False) for part in self.parts]

    def respond(self, messages, info):
        self.parts, self.tools = returns(messages), {t.name: t for t in info.function_tools}
        part = ToolCallPart(*self.steps.pop(0)(self.seen)) if self.steps else TextPart("Done")
        return ModelResponse([part])

    async def stream(self, messages, info):
        [part] = self.respond(messages, info).parts
        is_text = isinstance(part, TextPart)
        yield part.content if is_text else {0: DeltaToolCall(part.tool_name, json.dumps(part.args))}

    def agent(self, trim, tool=list_orders):
        model = FunctionModel(self.respond, stream_function=self.stream)
        return Agent(model, tools=[tool], capabilities=[trim])


def listing(customer="ana", tool="list_orders"):
    return lambda seen: (tool, {"customer": customer})


def reading(ref=None, **selection):
    return lambda seen: ("read_back", {"ref": ref or ref_in(seen[0]), **selection})


async def run_streamed(agent):
    async with agent.run_stream("Hi") as result:
        await result.get_output()
    return result


@pytest.mark.parametrize("mode", ["whole", "streamed"])
def test_the_model_reads_back_a_dropped_item_and_the_history_keeps_the_original(mode):
    script = Script(listing(), reading(where=[f"id = {WANTED}"]))
    agent = script.agent(TrimCapability(POLICY))
    result = asyncio.run(agent.run("Hi") if mode == "whole" else run_streamed(agent))

    short, read = script.seen
    assert count_tokens(short) <= BUDGET
    assert f"parcel {WANTED * WANTED}" not in short
    assert order(WANTED)["note"] in read
    assert script.tools["read_back"].parameters_json_schema == PARAMETERS
    assert returns(result.all_messages())[0].content == list_orders("ana")


def test_the_question_chooses_what_stays_and_a_later_one_changes_nothing():
    script = Script(listing())
    agent = script.agent(TrimCapability(POLICY))
    first = asyncio.run(agent.run([f"Where is order {WANTED}?", IMAGE]))
    [short] = script.seen
    assert order(WANTED)["note"] in short

    script.steps.append(reading(ids=["7777"]))
    history = first.all_messages()
    asyncio.run(agent.run("And order 7777?", message_history=history))
    assert script.seen[0] == short
    assert order(7777)["note"] in script.seen[1]


def test_a_run_cannot_read_another_run_even_with_its_ref():
    script = Script(listing("ana"))
    agent = script.agent(TrimCapability(POLICY))
    asyncio.run(agent.run("Hi"))
    script.steps += [listing("bo"), reading(ref_in(script.seen[0]))]
    asyncio.run(agent.run("Hi"))
    assert script.seen[1].startswith("No result in this conversation")


def test_a_file_is_kept_and_the_text_beside_it_is_bounded_as_it_is_sent():
    def export(customer: str):
        return [orders(customer), IMAGE]

    script = Script(listing(tool="export"))
    asyncio.run(script.agent(TrimCapability(POLICY), export).run("Hi"))
    [part] = script.parts
    assert part.files == [IMAGE]
    # The framework adds a reference to the file.
    assert count_tokens(part.model_response_str_and_user_content()[0]) <= BUDGET + 20


def test_a_long_request_to_retry_is_bounded_and_stays_one():
    def fail(customer: str):
        raise ModelRetry(json.dumps(orders(customer)))

    script = Script(listing(tool="fail"))
    asyncio.run(script.agent(TrimCapability(POLICY), fail).run("Hi"))
    assert script.parts[0].outcome == "retried"
    assert count_tokens(script.seen[0]) <= BUDGET


def test_without_the_tool_the_notice_does_not_name_it():
    script = Script(listing())
    asyncio.run(script.agent(TrimCapability(POLICY, read_back=False)).run("Hi"))
    assert count_tokens(script.seen[0]) <= BUDGET
    assert "read_back" not in [*script.tools, *script.seen[0].split()]


def test_shadow_mode_gives_the_same_notices_and_changes_nothing():
    notices = {False: [], True: []}
    for shadow, given in notices.items():
        script = Script(listing())
        trim = TrimCapability(POLICY, shadow=shadow, on_notice=given.append)
        asyncio.run(script.agent(trim).run("Hi"))
    assert json.loads(script.seen[0]) == orders()
    assert list(script.tools) == ["list_orders"]
    assert [n.bytes_after for n in notices[True]] == [n.bytes_after for n in notices[False]] != []


def test_each_run_has_the_policy_of_its_deps_for_results_and_pages():
    trim = TrimCapability(lambda context: Policy(budget=context.deps))
    for budget in (300, 3000):
        script = Script(listing(), reading())
        asyncio.run(script.agent(trim).run("Hi", deps=budget))
        assert [budget // 3 < count_tokens(text) <= budget for text in script.seen] == [True] * 2


def test_a_failure_lets_the_result_through_and_is_counted():
    script, trim = Script(listing(POISON)), TrimCapability(FRAGILE_POLICY)
    asyncio.run(script.agent(trim).run("Hi"))
    assert json.loads(script.seen[0]) == orders(POISON)
    assert trim.notice_counts == {"failed": 1}


def step(call_id, result, *parts, tool="list_orders", details=None):
    call = ToolCallPart(tool, {}, call_id, provider_details=details)
    return [ModelResponse([*parts, call]), ModelRequest([ToolReturnPart(tool, result, call_id)])]


def seen_after(history, *steps, policy=POLICY, tool=list_orders):
    script = Script(*steps)
    history = [ModelRequest.user_text_prompt("Hi"), *history]
    asyncio.run(script.agent(TrimCapability(policy), tool).run(message_history=history))
    return script.seen


def test_a_result_for_the_models_own_code_stays_whole():
    assert seen_after(step("c", ORDERS, details={"anthropic_caller": BY_CODE})) == [ORDERS]
    assert seen_after(step("c", ORDERS, details={"anthropic_caller": {"type": "direct"}})) != [
        ORDERS
    ]


def test_a_document_stays_whole_beside_a_tool_that_replaces_it():
    def update_workflow(workflow: dict):
        pass

    history = step("c", WORKFLOW, tool="get_workflow")
    assert seen_after(history) != seen_after(history, tool=update_workflow) == [WORKFLOW]


def test_what_the_model_says_as_it_calls_chooses_what_stays():
    [short] = seen_after(step("c", ORDERS, TextPart(f"I will look for order {WANTED}.")))
    assert order(WANTED)["note"] in short


def test_old_results_age_and_can_be_read_back_unless_claude_signed_them():
    def history(provider):
        thought = ThinkingPart("", signature="s", provider_name=provider)
        return [message for name in CUSTOMERS for message in step(name, few_orders(name), thought)]

    assert_aged(seen_after(history("google"), policy=AGEING_POLICY))
    page = seen_after(history("google"), reading(ids=[7013]), policy=AGEING_POLICY)[-1]
    assert order(7013)["note"] in page
    assert seen_after(history("anthropic"), policy=AGEING_POLICY) == list(
        map(few_orders, CUSTOMERS)
    )
