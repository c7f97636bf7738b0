"""What an operator might put beside LiteLLM's config. Only the LiteLLM server imports this."""

import json
import os
import re
from unittest.mock import patch

import litellm
from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.proxy.proxy_server import app

from snugjson import Policy
from snugjson.integrations.litellm import TrimCallback, _from_environment

from .samples import FRAGILE_POLICY, NAMED_POLICIES, POLICY_HEADER, SECRET_PATTERN

POLICIES = {
    **{name: Policy(**settings) for name, settings in NAMED_POLICIES.items()},
    "fragile": FRAGILE_POLICY,
    None: Policy(size_threshold="unlimited", tools={"*": {"verbatim": True}}),
}


def policy_by_header(data):
    headers = data.get("proxy_server_request", {}).get("headers", {})
    return POLICIES[headers.get(POLICY_HEADER.lower())]


class InheritsTheHook(TrimCallback):
    pass


by_header = InheritsTheHook(policy_by_header)

# What `trimmer` is in shadow mode. A second server would take many seconds to start.
with patch.dict(os.environ, SNUGJSON_SHADOW="1", SNUGJSON_POLICY=""):
    shadow = _from_environment()


class Redactor(CustomGuardrail):
    """Masks on every route. LiteLLM's own filter reads no result on some of them."""

    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        for key in data.keys() & {"messages", "input", "contents"}:
            data[key] = json.loads(json.dumps(data[key]), object_hook=_masked)
        return data


def _masked(members):
    return {
        key: re.sub(SECRET_PATTERN, '"name":null', value) if isinstance(value, str) else value
        for key, value in members.items()
    }


_guardrails = []


@app.post("/set-guardrails")
async def set_guardrails(on: bool):
    """Take every guardrail away, or add them all at the end, where LiteLLM puts a new one."""
    _guardrails.extend(one for one in litellm.callbacks if isinstance(one, CustomGuardrail))
    litellm.callbacks = [one for one in litellm.callbacks if one not in _guardrails]
    while on and _guardrails:
        litellm.callbacks.append(_guardrails.pop(0))
