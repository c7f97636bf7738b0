"""What all adapters have in common, shown on one of them."""

import logging
import threading

import pytest
from agents import Agent
from agents.run_config import CallModelData, ModelInputData

from snugjson import Policy
from snugjson.integrations.openai_agents import TrimFilter

from .samples import BUDGET, ORDERS, POLICY, assert_trimmed, responses_input

pytestmark = [pytest.mark.anyio, pytest.mark.one_backend]


class Store:
    def __init__(self):
        self.records, self.threads = {}, set()

    def get(self, key):
        self.threads.add(threading.current_thread())
        return self.records.get(key)

    def put_if_absent(self, key, record):
        self.threads.add(threading.current_thread())
        return self.records.setdefault(key, record)


async def sent(trim, context=None):
    data = CallModelData(ModelInputData(responses_input(), None), Agent(name="Support"), context)
    return (await trim(data)).input[-1]["output"]


async def test_shadow_mode_says_what_it_would_have_cut(caplog):
    caplog.set_level(logging.INFO, "snugjson")
    real, shadowed = [], []
    assert_trimmed(await sent(TrimFilter(POLICY, on_notice=real.append)))
    trim = TrimFilter(POLICY, shadow=True, on_notice=shadowed.append)
    assert await sent(trim) == ORDERS
    assert shadowed == real
    assert caplog.messages == [str(real[0]), f"in shadow mode, would have: {real[0]}"]
    assert trim.seconds_trimming > 0


async def test_with_a_store_the_end_of_shadow_mode_changes_nothing_and_the_loop_never_waits():
    store = Store()
    assert await sent(TrimFilter(Policy(budget=BUDGET, store=store), shadow=True)) == ORDERS
    assert await sent(TrimFilter(Policy(budget=BUDGET, store=store))) == ORDERS
    assert store.threads
    assert threading.current_thread() not in store.threads


async def test_a_function_chooses_the_policy_and_none_means_the_default():
    trim = TrimFilter(lambda data: {"small": POLICY}.get(data.context))
    assert_trimmed(await sent(trim, "small"))
    assert await sent(trim, "other") == await sent(TrimFilter()) != ORDERS


@pytest.mark.parametrize(
    ("choose", "cause"),
    [(lambda data: {}[data.context], "KeyError"), (lambda data: data.context, "TypeError")],
    ids=["raises", "gives no policy"],
)
async def test_a_function_that_fails_is_reported_and_the_request_goes_on(choose, cause, caplog):
    notices = []
    assert await sent(TrimFilter(choose, on_notice=notices.append), "sk-secret") == ORDERS
    assert [(notice.kind, notice.error) for notice in notices] == [("failed", cause)]
    assert f"choosing the policy failed with {cause}" in caplog.text
    assert "sk-secret" not in caplog.text


async def choose_later(request):
    return POLICY


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"policy": choose_later}, "async"),
        ({"policy": "a.toml"}, "str"),
        ({"shadow": "no"}, "'no'"),
    ],
)
def test_a_bad_option_is_refused_at_once(options, cause):
    with pytest.raises(TypeError, match=cause):
        TrimFilter(**options)
