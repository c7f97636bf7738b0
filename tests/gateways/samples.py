"""A large tool result, and requests that carry it."""

import json
import re
from pathlib import Path

from snugjson import Policy, count_tokens

BUDGET = 2000
POLICY = Policy(budget=BUDGET)
WANTED = 7613
ARGUMENTS = {"order": WANTED}
POISON = "poisoned"
POLICY_HEADER = "X-Trim-Policy"
NAMED_POLICIES = {
    "small": {"budget": 300},
    "client": {"budget": BUDGET, "read_back": "client"},
    "gateway": {"budget": BUDGET, "read_back": "gateway"},
}


def order(number, customer="ana"):
    note = f"Leave parcel {number * number} with the porter of {customer}. " * 3
    return {"id": number, "state": "paid", "note": note}


def orders(customer="ana"):
    return {"customer": customer, "orders": [order(n, customer) for n in range(7000, 8200)]}


ORDERS = json.dumps(orders())
# A guardrail knows these values only by their key, which a cut into rows writes once.
SECRET = "fake-secret"
SECRET_PATTERN = r'"name": ?"[^"]*"'
STAFF = json.dumps(
    [{"id": n * n, "name": f"{SECRET}-{n}", "team": f"crew {n}"} for n in range(1500)]
)


def assert_trimmed(text):
    """It is ORDERS, within the budget, with the order that the call asked for."""
    assert count_tokens(text) <= BUDGET < count_tokens(ORDERS)
    assert order(WANTED) in json.loads(text)["orders"]


def fragile_counter(text):
    """A token counter that fails on the result of `orders(POISON)`, and on no other."""
    if POISON in text:
        raise RuntimeError(f"cannot count {text}")
    return len(text) // 4


FRAGILE_POLICY = Policy(budget=BUDGET, tokenizer=fragile_counter)


def chat_messages(*results, tool="list_orders"):
    results = results or (ORDERS,)
    function = {"name": tool, "arguments": json.dumps(ARGUMENTS)}
    calls = [{"id": f"c{n}", "type": "function", "function": function} for n in range(len(results))]
    return [
        {"role": "user", "content": "Where is my order?"},
        {"role": "assistant", "tool_calls": calls},
        *({"role": "tool", "tool_call_id": f"c{n}", "content": r} for n, r in enumerate(results)),
    ]


def responses_input(output=ORDERS):
    call = {"call_id": "c0", "name": "list_orders", "arguments": json.dumps(ARGUMENTS)}
    return [
        {"role": "user", "content": "Where is my order?"},
        {"type": "function_call", **call},
        {"type": "function_call_output", "call_id": "c0", "output": output},
    ]


def anthropic_messages(tool="list_orders", arguments=ARGUMENTS, output=ORDERS):
    use = {"type": "tool_use", "id": "c0", "name": tool, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "c0", "content": output}
    return [
        {"role": "user", "content": "Where is my order?"},
        {"role": "assistant", "content": [use]},
        {"role": "user", "content": [result]},
    ]


def gemini_contents(output=ORDERS):
    result = {"name": "list_orders", "response": {"output": output}}
    return [
        {"role": "user", "parts": [{"text": "Where is my order?"}]},
        {"role": "model", "parts": [{"functionCall": {"name": "list_orders", "args": ARGUMENTS}}]},
        {"role": "user", "parts": [{"functionResponse": result}]},
    ]


def converse_messages():
    use = {"toolUseId": "c0", "name": "list_orders", "input": ARGUMENTS}
    result = {"toolUseId": "c0", "content": [{"text": ORDERS}]}
    return [
        {"role": "user", "content": [{"text": "Where is my order?"}]},
        {"role": "assistant", "content": [{"toolUse": use}]},
        {"role": "user", "content": [{"toolResult": result}]},
    ]


def interactions_input():
    return [
        {"type": "function_call", "id": "c0", "name": "list_orders", "arguments": ARGUMENTS},
        {"type": "function_result", "call_id": "c0", "result": ORDERS},
    ]


def mistral_inputs():
    call = {"tool_call_id": "c0", "name": "list_orders", "arguments": json.dumps(ARGUMENTS)}
    return [
        {"type": "function.call", **call},
        {"type": "function.result", "tool_call_id": "c0", "result": ORDERS},
    ]


CHAT = "/v1/chat/completions"
BODY = json.dumps({"messages": chat_messages()}).encode()


# One document, which an agent changes and hands to `update_workflow` whole.
WORKFLOW = json.dumps({"id": "wf", "steps": {f"step {n}": order(n) for n in range(100)}})
SOURCE = "".join(f"def step_{n}(x):\n    return x * {n * 7} + {n}\n" for n in range(900))
BY_CODE = {"type": "code_execution_20260120", "tool_id": "srvtoolu_1"}
# Each of these results is within the budget, and three of them are past the history's.
AGEING_POLICY = Policy(budget=BUDGET, history_budget=2 * BUDGET)
CUSTOMERS = ("ana", "bo", "cy", "di", "ed", "flo", "gus", "hal")


def few_orders(customer):
    return json.dumps([order(n, customer) for n in range(7000, 7027)])


def assert_aged(seen):
    """These are the `few_orders` of `CUSTOMERS`, with only the oldest cut."""
    assert sum(map(count_tokens, seen)) <= AGEING_POLICY.history_budget
    assert order(7013)["note"] not in seen[0]
    assert seen[-1] == few_orders(CUSTOMERS[-1])


def tool_in(text):
    return re.search(r"call (\w*read_back) with", text)[1]


def ref_in(text):
    return re.search(r"call \w*read_back with ref (\w+)", text)[1]


def documented(language, position=0):
    """One of the manual's code blocks in this language."""
    page = (Path(__file__).parents[2] / "docs" / "gateways.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[position]
