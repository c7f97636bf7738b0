import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from snugjson import Policy, trim_request

from . import clients, samples
from .samples import BUDGET, assert_trimmed, documented
from .servers import PATIENCE, gateway

pytestmark = pytest.mark.one_backend


def start_litellm(directory, url, config):
    aws = {
        "aws_access_key_id": "id",
        "aws_secret_access_key": "secret",
        "aws_region_name": "us-east-1",
        "aws_bedrock_runtime_endpoint": url,
    }
    models = {
        "gpt": {"model": "openai/gpt-4o", "api_base": f"{url}/v1", "api_key": "k"},
        "claude": {"model": "anthropic/claude-sonnet-4-5", "api_base": url, "api_key": "k"},
        "gemini": {"model": "gemini/gemini-2.5-pro", "api_base": url, "api_key": "k"},
        "nova": {"model": "bedrock/amazon.nova-pro-v1:0", "api_base": url, **aws},
    }
    model_list = [{"model_name": name, "litellm_params": models[name]} for name in models]
    (directory / "config.yaml").write_text(f"model_list: {json.dumps(model_list)}\n{config}")
    (directory / "policy.toml").write_text(f"budget = {BUDGET}")
    program = Path(sysconfig.get_path("scripts"), "litellm")
    env = {
        "SNUGJSON_POLICY": "policy.toml",
        "LITELLM_MASTER_KEY": clients.KEY,
        **{f"{provider}_API_BASE": url for provider in ("OPENAI", "ANTHROPIC", "GEMINI")},
        "ANTHROPIC_API_KEY": "k",
    }
    command = [program, "--config", "config.yaml", "--host", "127.0.0.1"]
    return gateway(command, directory, health="/health/liveliness", env=env)


def posted(upstream):
    """The one body that arrived. LiteLLM also sends GET requests of its own."""
    [request] = [request for request in upstream.received if request.method == "POST"]
    return request.json()


@pytest.fixture(scope="module")
def litellm(running_upstream, tmp_path_factory):
    directory = tmp_path_factory.mktemp("litellm")
    with start_litellm(directory, running_upstream.url, documented("yaml")) as running:
        yield running


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_get_their_answer(litellm, upstream, api, stream):
    ask, result_in = clients.APIS[api]
    assert ask(litellm.url, stream) == "Hello"
    assert_trimmed(result_in(posted(upstream)))


@pytest.mark.parametrize(
    ("path", "key", "history"),
    [
        ("/v1beta/models/gemini:generateContent", "contents", samples.gemini_contents),
        ("/bedrock/model/nova/converse", "messages", samples.converse_messages),
        ("/anthropic/v1/messages", "messages", samples.anthropic_messages),
    ],
)
def test_native_and_pass_through_routes_are_trimmed(litellm, upstream, path, key, history):
    body = {key: history()}
    headers = {"authorization": f"Bearer {clients.KEY}"}
    httpx.post(litellm.url + path, json=body, headers=headers, timeout=PATIENCE).raise_for_status()
    assert posted(upstream)[key] == trim_request(body, Policy(budget=BUDGET)).body[key] != body[key]


REDACTOR = """
from litellm.integrations.custom_guardrail import CustomGuardrail

class Redactor(CustomGuardrail):
    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        result = data["messages"][-1]
        # What it writes shows whether it saw the whole result.
        result["content"] = result["content"].replace('"ana"', str(len(result["content"])))
        return data
"""
REDACTOR_FIRST = """guardrails:
  - guardrail_name: redactor
    litellm_params: {guardrail: redactor.Redactor, mode: pre_call, default_on: true}
"""


def test_as_a_guardrail_it_trims_after_a_redactor(upstream, tmp_path):
    (tmp_path / "redactor.py").write_text(REDACTOR)
    config = documented("yaml", 1).replace("guardrails:\n", REDACTOR_FIRST)
    with start_litellm(tmp_path, upstream.url, config) as litellm:
        assert clients.chat(litellm.url) == "Hello"
    result = posted(upstream)["messages"][-1]["content"]
    assert_trimmed(result)
    assert json.loads(result)["customer"] == len(samples.ORDERS)


# LiteLLM changes the environment when it is imported, so this runs in a process of its own.
SUBCLASS_WITH_A_FAILING_RESULT = """
import asyncio, json
import litellm
from litellm.caching import DualCache
from litellm.proxy._types import UserAPIKeyAuth
from litellm.proxy.utils import ProxyLogging
from gateways.samples import FRAGILE_POLICY, ORDERS, POISON, chat_messages, orders
from snugjson.integrations.litellm import TrimCallback

class Mine(TrimCallback):
    pass

notices = []
litellm.callbacks = [callback := Mine(FRAGILE_POLICY, on_notice=notices.append)]
poisoned = json.dumps(orders(POISON))
data = {"model": "gpt", "messages": chat_messages(poisoned, ORDERS)}
data = asyncio.run(ProxyLogging(DualCache()).pre_call_hook(UserAPIKeyAuth(), data, "acompletion"))
assert data["messages"][2]["content"] == poisoned
assert len(data["messages"][3]["content"]) < len(ORDERS) // 10
assert [notice.kind for notice in notices] == ["failed", "trimmed"]
assert callback.notice_counts == {"failed": 1, "trimmed": 1}
"""


def test_a_subclass_is_called_and_a_failure_stays_in_its_result():
    ended = subprocess.run(
        [sys.executable, "-c", SUBCLASS_WITH_A_FAILING_RESULT],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stderr
    assert "trimming failed with RuntimeError" in ended.stderr
