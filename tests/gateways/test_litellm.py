import json
import os
import sys
import sysconfig
from pathlib import Path

import pytest

from snugjson import Policy, trim_request

from . import clients, samples
from .read_back import assert_recovers_a_cut_value
from .samples import BUDGET, CHAT, ORDERS, POISON, POLICY_HEADER, assert_trimmed, documented
from .servers import HTTP, gateway

pytestmark = pytest.mark.one_backend

HOOKS = f"{__package__}.litellm_hooks"


def start_litellm(directory, url, config, **variables):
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
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path]),
        **variables,
    }
    command = [program, "--config", "config.yaml", "--host", "127.0.0.1"]
    return gateway(command, directory, health="/health/liveliness", env=env)


def posted(upstream):
    """The one body that arrived. LiteLLM also sends GET requests of its own."""
    [request] = [request for request in upstream.received if request.method == "POST"]
    return request.json()


def post(litellm, path, body, policy=None):
    headers = {"authorization": f"Bearer {clients.KEY}"} | (
        {POLICY_HEADER: policy} if policy else {}
    )
    HTTP.post(litellm.url + path, json=body, headers=headers).raise_for_status()


@pytest.fixture(scope="module")
def litellm(running_upstream, tmp_path_factory):
    """The documented callback in shadow mode, and after it one that chooses by a header.

    One server does for both, since LiteLLM takes many seconds to start.
    """
    directory = tmp_path_factory.mktemp("litellm")
    config = documented("yaml").replace("]", f", {HOOKS}.by_header]")
    with start_litellm(directory, running_upstream.url, config, SNUGJSON_SHADOW="1") as running:
        yield running


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_get_their_answer(litellm, upstream, api, stream):
    ask, result_in = clients.APIS[api]
    assert ask(litellm.url, stream) == "Hello"
    assert_trimmed(result_in(posted(upstream)))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("mode", ["client", "gateway"])
@pytest.mark.parametrize("api", clients.APIS)
def test_real_clients_read_back_a_cut_value(litellm, upstream, api, mode, stream):
    assert_recovers_a_cut_value(litellm.url, upstream, api, mode, stream)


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
    post(litellm, path, body)
    assert posted(upstream)[key] == trim_request(body, Policy(budget=BUDGET)).body[key] != body[key]


def test_shadow_mode_changes_nothing_and_logs_what_it_would_cut(litellm, upstream):
    messages = samples.chat_messages(tool="watched")
    post(litellm, CHAT, {"model": "gpt", "messages": messages}, "whole")
    assert posted(upstream)["messages"][-1]["content"] == ORDERS
    [notice] = trim_request({"messages": messages}, Policy(budget=BUDGET)).notices
    assert any(
        "shadow" in line and str(notice) in line for line in litellm.log.read_text().splitlines()
    )


def test_a_failure_stays_in_its_result(litellm, upstream):
    poisoned = json.dumps(samples.orders(POISON))
    post(
        litellm,
        CHAT,
        {"model": "gpt", "messages": samples.chat_messages(poisoned, ORDERS)},
        "fragile",
    )
    failed, trimmed = (message["content"] for message in posted(upstream)["messages"][2:])
    assert failed == poisoned
    assert len(trimmed) < len(ORDERS) // 10
    assert "trimming failed with RuntimeError" in litellm.log.read_text()


REDACTOR_FIRST = f"""guardrails:
  - guardrail_name: redactor
    litellm_params: {{guardrail: {HOOKS}.Redactor, mode: pre_call, default_on: true}}
"""


def test_as_a_guardrail_it_trims_after_a_redactor(upstream, tmp_path):
    config = documented("yaml", 1).replace("guardrails:\n", REDACTOR_FIRST)
    with start_litellm(tmp_path, upstream.url, config) as litellm:
        assert clients.chat(litellm.url) == "Hello"
    result = posted(upstream)["messages"][-1]["content"]
    assert_trimmed(result)
    assert json.loads(result)["customer"] == len(samples.ORDERS)
