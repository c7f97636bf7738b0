import json
import os
import re
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from snugjson import Policy, count_tokens, trim_request

from . import clients, samples
from .read_back import assert_recovers_a_cut_value
from .samples import (
    BUDGET,
    CHAT,
    ORDERS,
    POISON,
    POLICY_HEADER,
    SECRET,
    SECRET_PATTERN,
    STAFF,
    assert_trimmed,
    documented,
)
from .servers import HTTP, gateway

pytestmark = pytest.mark.one_backend

HOOKS = f"{__package__}.litellm_hooks"
# The documented callback leaves the results of this tool to the one that a header chooses.
OWN_TOOL = "by_header"
DOCUMENTED_URL = "http://127.0.0.1:8787"


def guardrail(name, kind, **settings):
    settings = {"guardrail": kind, "mode": "pre_call", **settings}
    return {"guardrail_name": name, "litellm_params": settings}


@pytest.fixture(scope="module")
def litellm(running_upstream, service, tmp_path_factory):
    """The documented callback, after two others. A request names the guardrails that it wants.

    One server does for every test, since LiteLLM takes many seconds to start.
    """
    directory, url = tmp_path_factory.mktemp("litellm"), running_upstream.url
    aws = {
        "aws_access_key_id": "id",
        "aws_secret_access_key": "secret",
        "aws_region_name": "us-east-1",
        "aws_bedrock_runtime_endpoint": url,
    }
    gpt = {"model": "openai/gpt-4o", "api_base": f"{url}/v1", "api_key": "k"}
    models = {
        "gpt": gpt,
        "claude": {"model": "anthropic/claude-sonnet-4-5", "api_base": url, "api_key": "k"},
        "gemini": {"model": "gemini/gemini-2.5-pro", "api_base": url, "api_key": "k"},
        "nova": {"model": "bedrock/amazon.nova-pro-v1:0", "api_base": url, **aws},
        "down": {**gpt, "mock_response": "litellm.RateLimitError"},
        "masked": {**gpt, "guardrails": ["filter"]},
    }
    rule = {"pattern_type": "regex", "name": "own", "pattern": SECRET_PATTERN, "action": "MASK"}
    config = yaml.safe_load(documented("yaml"))
    config["litellm_settings"]["callbacks"][:0] = [f"{HOOKS}.shadow", f"{HOOKS}.by_header"]
    config |= {
        "model_list": [{"model_name": name, "litellm_params": models[name]} for name in models],
        "router_settings": {"num_retries": 0, "fallbacks": [{"down": ["masked"]}]},
        "guardrails": [
            guardrail("filter", "litellm_content_filter", patterns=[rule]),
            guardrail("redactor", f"{HOOKS}.Redactor"),
            guardrail("snugjson", "snugjson.integrations.litellm.TrimGuardrail"),
            yaml.safe_load(documented("yaml", 1).replace(DOCUMENTED_URL, service.url))[
                "guardrails"
            ][0],
            guardrail("afterwards", f"{HOOKS}.Redactor"),
        ],
    }
    for entry in config["guardrails"]:
        entry["litellm_params"]["default_on"] = False
    (directory / "config.yaml").write_text(json.dumps(config))
    policy = f"budget = {BUDGET}\n[tools.{OWN_TOOL}]\nverbatim = true"
    (directory / "policy.toml").write_text(policy)
    env = {
        "SNUGJSON_POLICY": "policy.toml",
        "LITELLM_MASTER_KEY": clients.KEY,
        **{f"{provider}_API_BASE": url for provider in ("OPENAI", "ANTHROPIC", "GEMINI")},
        "ANTHROPIC_API_KEY": "k",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path]),
    }
    program = Path(sysconfig.get_path("scripts"), "litellm")
    command = [program, "--config", "config.yaml", "--host", "127.0.0.1"]
    with gateway(command, directory, health="/health/liveliness", env=env) as running:
        yield running


def set_guardrails(litellm, *, on):
    HTTP.post(f"{litellm.url}/set-guardrails", params={"on": on}).raise_for_status()


def posted(upstream):
    """The one body that arrived. LiteLLM also sends GET requests of its own."""
    [request] = [request for request in upstream.received if request.method == "POST"]
    return request.json()


def post(litellm, path, body, policy=None):
    headers = {"authorization": f"Bearer {clients.KEY}"} | (
        {POLICY_HEADER: policy} if policy else {}
    )
    HTTP.post(litellm.url + path, json=body, headers=headers).raise_for_status()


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


ROUTES = {
    "chat": (CHAT, {"model": "gpt", "messages": samples.chat_messages(STAFF)}),
    "responses": ("/v1/responses", {"model": "gpt", "input": samples.responses_input(STAFF)}),
    "messages": (
        "/v1/messages",
        {"model": "claude", "max_tokens": 9, "messages": samples.anthropic_messages(output=STAFF)},
    ),
    "messages as responses": (
        "/v1/messages",
        {"model": "gpt", "max_tokens": 99, "messages": samples.anthropic_messages(output=STAFF)},
    ),
    "gemini": (
        "/v1beta/models/gemini:generateContent",
        {"contents": samples.gemini_contents(STAFF)},
    ),
    "pass-through": (
        "/anthropic/v1/messages",
        {"model": "claude", "messages": samples.anthropic_messages(output=STAFF)},
    ),
}


def arrives(litellm, upstream, route, *guardrails):
    """Send a route's request with these guardrails, and return the text that the provider gets."""
    path, body = ROUTES[route]
    upstream.reset()
    post(litellm, path, {**body, "guardrails": guardrails})
    return json.dumps(posted(upstream))


def assert_cut(sent):
    assert re.search(f"crew |{SECRET}", sent)
    assert len(sent) < len(STAFF) // 3


@pytest.mark.parametrize(
    ("route", "mask"),
    [*((route, "redactor") for route in ROUTES), ("chat", "filter"), ("messages", "filter")],
)
def test_what_a_guardrail_masks_stays_masked(litellm, upstream, route, mask):
    set_guardrails(litellm, on=True)
    # The first request meets the guardrail behind the callback, as after a start.
    for _ in range(2):
        sent = arrives(litellm, upstream, route, mask)
        assert SECRET not in sent
        assert_cut(sent)
    assert SECRET in arrives(litellm, upstream, route)


def test_the_guardrail_of_a_fallback_model_sees_the_whole_result(litellm, upstream):
    post(litellm, CHAT, {**ROUTES["chat"][1], "model": "down"})
    sent = json.dumps(posted(upstream))
    assert SECRET not in sent
    assert_cut(sent)


@pytest.mark.parametrize("route", ROUTES)
def test_a_server_with_no_guardrails_sends_the_same(litellm, upstream, route):
    path, body = ROUTES[route]
    for on in (False, True):
        set_guardrails(litellm, on=on)
        post(litellm, path, body)
    without, with_idle_ones = (r.body for r in upstream.received if r.method == "POST")
    assert without == with_idle_ones
    assert_cut(without.decode())


def test_as_a_guardrail_it_trims_at_its_place_in_the_list(litellm, upstream):
    assert SECRET not in arrives(litellm, upstream, "chat", "redactor", "snugjson")
    assert SECRET in arrives(litellm, upstream, "chat", "snugjson", "afterwards")


@pytest.mark.parametrize("route", ["chat", "messages as responses"])
def test_shadow_mode_logs_each_cut_once(litellm, upstream, route):
    logged = len(litellm.log.read_text())
    arrives(litellm, upstream, route)
    [notice] = trim_request(ROUTES[route][1]).notices
    assert litellm.log.read_text()[logged:].count(f"in shadow mode, would have: {notice}") == 1


def test_shadow_mode_changes_nothing(litellm, upstream):
    post(litellm, CHAT, {"model": "gpt", "messages": samples.chat_messages(tool=OWN_TOOL)})
    assert posted(upstream)["messages"][-1]["content"] == ORDERS
    assert f"would have: trimmed result 0 of {OWN_TOOL!r}" in litellm.log.read_text()


def test_the_headroom_guardrail_has_the_service_cut_all_but_the_newest_results(litellm, upstream):
    first = samples.chat_messages(tool=OWN_TOOL)
    second = json.loads(json.dumps(first[1:]).replace('"c0"', '"c1"'))
    for messages in (first, first + second):
        post(litellm, CHAT, {"model": "gpt", "messages": messages, "guardrails": ["compress"]})
    once, twice = (r.json()["messages"] for r in upstream.received if r.method == "POST")
    assert once[2]["content"] == twice[4]["content"] == ORDERS
    assert count_tokens(twice[2]["content"]) <= BUDGET
    assert json.loads(twice[2]["content"])["customer"] == "ana"


def test_a_failure_stays_in_its_result(litellm, upstream):
    poisoned = json.dumps(samples.orders(POISON))
    messages = samples.chat_messages(poisoned, ORDERS, tool=OWN_TOOL)
    post(litellm, CHAT, {"model": "gpt", "messages": messages}, "fragile")
    failed, trimmed = (message["content"] for message in posted(upstream)["messages"][2:])
    assert failed == poisoned
    assert len(trimmed) < len(ORDERS) // 10
    assert "trimming failed with RuntimeError" in litellm.log.read_text()
