"""What an operator might put beside LiteLLM's config. Only the LiteLLM server imports this."""

import logging

from litellm.integrations.custom_guardrail import CustomGuardrail

from snugjson import Policy
from snugjson.integrations.litellm import TrimCallback

from .samples import FRAGILE_POLICY, NAMED_POLICIES, POLICY, POLICY_HEADER

logging.getLogger("snugjson").addHandler(logging.StreamHandler())
logging.getLogger("snugjson").setLevel(logging.INFO)

POLICIES = {
    **{name: Policy(**settings) for name, settings in NAMED_POLICIES.items()},
    "fragile": FRAGILE_POLICY,
    "whole": Policy(tools={"*": {"verbatim": True}}),
    None: POLICY,
}


def policy_by_header(data):
    headers = data.get("proxy_server_request", {}).get("headers", {})
    return POLICIES[headers.get(POLICY_HEADER.lower())]


class InheritsTheHook(TrimCallback):
    pass


by_header = InheritsTheHook(policy_by_header)


class Redactor(CustomGuardrail):
    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        result = data["messages"][-1]
        # What it writes shows whether it saw the whole result.
        result["content"] = result["content"].replace('"ana"', str(len(result["content"])))
        return data
